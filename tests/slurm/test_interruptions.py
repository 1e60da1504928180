"""Whatever happens to its tasks, a job ends with the bounds of a plain sweep."""

import h5py
import pytest
from cluster import STROOP, Job, detail, drain, queue, run, wait_for, wrap


def test_cancelled_and_requeued_tasks_lose_nothing(job, work):
    job.write(work.endless, "array = 4")
    array, merge = job.submit()
    frozen = job.freeze_at_checkpoints(range(4), 4)
    assert f"job {array}, tasks 0-3: RUNNING" in job.stroop("status")
    job.shorten(work.grid)

    run("scancel", f"{array}_0")
    run("scontrol", "requeue", f"{array}_1")
    run("scancel", "--batch", "--signal=TERM", f"{array}_2")
    # The last task shares its id with the whole array.
    run("scancel", "--batch", "--signal=USR1", f"{array}_3")
    for index in (2, 3):
        frozen[index][0].thaw_once_signalled()
    drain()

    restarts = [detail(f"{array}_{index}", "Restarts") for index in range(4)]
    assert restarts == ["0", "1", "1", "1"], job.logs()
    assert detail(merge, "ExitCode") == "75:0"
    assert "missing" in job.logs("merge-*")
    assert "3 of 4 complete; unfinished: 0" in job.stroop("status")
    assert job.bounds().items() < work.bounds.items()

    job.write(work.grid, "array = 3\ncpus = 2")
    job.submit()
    drain()
    assert job.bounds() == work.bounds
    assert job.beside(".png").read_bytes().startswith(b"\x89PNG")
    assert "job.h5 is complete" in job.stroop("status")
    assert "are complete" in job.stroop("submit")
    assert not queue()


def test_a_preempted_task_comes_back(job, work):
    job.write(work.endless)
    array, _ = job.submit()
    job.freeze_at_checkpoints([0], 1)
    job.shorten(work.grid)
    run("srun", "--partition=urgent", "--nodes=2", "--cpus-per-task=4", "true")
    drain()
    assert "Pre-empted" in job.logs()
    assert detail(f"{array}_0", "Restarts") == "1"
    assert job.bounds() == work.bounds


def test_a_sample_that_outlasts_the_time_limit_finishes_through_requeues(job, tmp_path):
    grid = "n = 74\np = 8\nsamples = 1"
    job.write(grid, "time = 1")
    array, _ = job.submit()
    # It stands still until SLURM warns of the limit.
    [process] = job.freeze_at_checkpoints([0], 1)[0]
    with h5py.File(job.beside(".shard-0-of-1.h5")) as file:
        if "unfinished" not in file:
            pytest.skip("the sample was solved before its first checkpoint")
    assert "partly   sample 0" in job.stroop("status")
    process.thaw_once_signalled()
    drain()
    assert "Near the time limit" in job.logs()
    assert int(detail(f"{array}_0", "Restarts")) >= 1

    plain = Job(tmp_path / "plain.toml")
    plain.write(grid)
    plain.stroop("sweep")
    assert job.bounds() == plain.bounds()


def test_a_task_that_cannot_progress_does_not_requeue_for_ever(job):
    job.write("n = 3000\np = 6\nsamples = 1\neffort = 1e9", "time = 1")
    assert "time limit" in job.stroop("submit", status=2)
    assert not queue()

    array, _ = job.submit("--force")
    # The first runs may still save some of the short steps.
    for runs in range(1, 6):
        wait_for(lambda runs=runs: job.logs().count("solving 1 samples") == runs)
        run("scancel", "--batch", "--signal=USR1", f"{array}_0")
        wait_for(lambda runs=runs: job.logs().lower().count("requeueing") == runs)
        if "no progress" in job.logs():
            break
    drain()
    assert detail(f"{array}_0", "JobState") == "FAILED"


def test_a_controller_that_fails_to_answer_is_asked_again(job, work, tmp_path):
    first_of_each_fails = f"""
        mkdir '{tmp_path}'/asked-$1 2>/dev/null && echo 'Socket timed out' >&2 && exit 1
        exec $real "$@"
    """
    job.write(work.endless)
    array, _ = job.submit(env=wrap("scontrol", tmp_path, first_of_each_fails))
    [process] = job.freeze_at_checkpoints([0], 1)[0]
    job.shorten(work.grid)
    run("scancel", "--batch", "--signal=USR1", f"{array}_0")
    process.thaw_once_signalled()
    drain()
    assert job.logs().count("Socket timed out") == 2
    assert job.bounds() == work.bounds


def test_two_nodes_save_and_requeue_together(job, work):
    job.write(work.endless, "nodes = 2")
    array, _ = job.submit()
    ranks = job.freeze_at_checkpoints([0], 1)[0]
    job.shorten(work.grid)
    assert len(ranks) == 2
    assert detail(f"{array}_0", "NumNodes") == "2"
    run("scancel", "--batch", "--signal=USR1", f"{array}_0")
    for rank in ranks:
        rank.thaw_once_signalled()
    drain()
    assert detail(f"{array}_0", "Restarts") == "1", job.logs()
    assert job.bounds() == work.bounds


def test_a_dead_rank_ends_its_task(job, work):
    job.write(work.endless, "nodes = 2")
    array, _ = job.submit()
    ranks = job.freeze_at_checkpoints([0], 1)[0]
    run("bash", "-c", f"kill -KILL {ranks[1].pid}")
    drain()
    assert detail(f"{array}_0", "JobState") == "FAILED"
    assert job.bounds().items() < work.bounds.items()


def test_tasks_without_mpi_do_not_repeat_one_solve(tmp_path):
    for task in range(2):
        network = run(STROOP, "generate", "--n=12", "--p=3", f"--seed={task}")
        (tmp_path / f"{task}.csv").write_text(network)
    srun = ["srun", "--mpi=none", "--nodes=2", "--ntasks=2"]
    refusal = run(*srun, STROOP, "solve", "0.csv", status=2, cwd=tmp_path)
    assert "would do the same work" in refusal and "capacity" not in refusal
    own = f"{STROOP} solve $SLURM_PROCID.csv"
    assert run(*srun, "bash", "-c", own, cwd=tmp_path).count("capacity") == 2
