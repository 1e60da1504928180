"""What `submit` puts in the queue, and the batch scripts in slurm/."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cluster import STROOP, Job, bounds, detail, drain, path_with, queue, run, wrap

SCRIPTS = Path(__file__).resolve().parents[2] / "slurm"
HOLD = 'options = ["--hold"]'


def release():
    run("scontrol", "release", ",".join(set(queue("%F"))))
    drain()


def test_nothing_queued_is_submitted_again(job, work):
    work = work.cut(6)
    job.write(work.grid, f"array = 3\n{HOLD}")
    with ThreadPoolExecutor() as pool:
        racing = [pool.submit(job.submit) for _ in range(3)]
    array, merge = [id for submission in racing for id in submission.result()]
    assert len(queue()) == 4

    job.write(work.grid, f"array = 5\n{HOLD}")
    hiding = {**os.environ, "SQUEUE_STATES": "RUNNING", "SQUEUE_PARTITION": "urgent"}
    assert "already queued" in job.stroop("submit", env=hiding)

    run("scancel", f"{array}_1")
    again, new_merge = job.submit()
    assert set(queue()) == {f"{array}_0", f"{again}_1", f"{array}_2", new_merge}
    assert detail(merge, "JobState") == "CANCELLED"
    release()
    assert job.bounds() == work.bounds

    job.beside(".png").unlink()
    assert len(job.submit()) == 1
    release()
    assert job.beside(".png").exists()


def test_a_job_that_grows_waits_for_its_earlier_form(job, work):
    job.write(work.cut(3).grid, f"array = 2\n{HOLD}")
    first, _ = job.submit()
    job.write(work.cut(7).grid, "array = 3")
    second, _ = job.submit()
    assert f"afterany:{first}" in detail(second, "Dependency")
    job.path.write_text("queued tasks do not read this file")
    run("scontrol", "release", first)
    drain()
    assert job.bounds() == work.cut(7).bounds


@pytest.mark.parametrize(
    "name", ['it\'s "a" $HOME `b` $(touch c); %j #*|é', "-back\\slash"]
)
def test_hostile_paths_and_names_stay_text(tmp_path, work, name):
    work = work.cut(2)
    job = Job(tmp_path / name / f"x{name}.toml")
    job.write(work.grid, f"array = 2\nname = '''{name}'''\n{HOLD}")
    program = shutil.copy(STROOP, job.path.parent / "stroop")
    run(program, "submit", job.path, cwd=job.path.parent)
    assert set(queue("%j")) == {name, f"{name}-merge"}
    assert "already queued" in job.stroop("submit")

    # The saved script is complete without the options that `submit` repeats.
    [script] = job.beside(".slurm").glob("array-*.sbatch")
    run("scancel", "--me")
    run("sbatch", script)
    assert set(queue("%j")) == {name}
    assert len(job.submit()) == 1
    release()
    assert job.bounds() == work.bounds
    assert job.beside(".png").exists()
    assert job.logs("array*")
    assert not list(tmp_path.rglob("c"))


def test_the_sites_limits_are_respected(job, work, tmp_path):
    job.write(work.cut(4).grid, f"array = 50\n{HOLD}")
    assert "shards 0-11 of 12" in job.stroop("submit")
    run("scancel", "--me")

    # A quota needs an accounting database, so a wrapper plays that part.
    quota = """
        [[ $* =~ --array=0-([0-9]+) ]] && ((BASH_REMATCH[1] > 3)) &&
            echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2 && exit 1
        exec $real "$@"
    """
    assert "shards 0-2 of 3" in job.stroop(
        "submit", env=wrap("sbatch", tmp_path, quota)
    )


def test_a_full_quota_leaves_a_place_for_the_merge(job, work, tmp_path):
    job.write(work.cut(4).grid, f"array = 8\n{HOLD}")
    quota = """
        [[ $* =~ --array=0-([0-9]+) ]]
        (($(squeue --noheader --array | wc -l) + BASH_REMATCH[1] + 1 > 4)) &&
            echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2 && exit 1
        exec $real "$@"
    """
    said = job.stroop("submit", env=wrap("sbatch", tmp_path, quota))
    assert "shards 0-2 of 3" in said and "merges into" in said
    assert len(queue()) == 4


def test_a_submission_that_reports_failure_is_not_repeated(job, work, tmp_path):
    job.write(work.cut(2).grid, "array = 2\n" + HOLD)
    timeout = (
        '$real "$@" >/dev/null; echo "sbatch: error: Socket timed out" >&2; exit 1'
    )
    assert len(job.submit(env=wrap("sbatch", tmp_path, timeout))) == 2
    assert not job.submit()
    assert len(queue()) == 3


def test_a_job_can_submit_another(job, work):
    work = work.cut(2)
    job.write(work.grid, "nodes = 2\ncpus = 2\noptions = '--output=new/%j.out'")
    outer = [
        "srun",
        "--ntasks=1",
        "--cpus-per-task=1",
        "--mem=100",
        "--cpu-bind=mask_cpu:0x1",
    ]
    run(*outer, STROOP, "submit", job.path, cwd=job.path.parent)
    drain()
    assert job.bounds() == work.bounds
    assert len(list((job.path.parent / "new").iterdir())) == 2


def test_the_sites_refusal_and_a_failed_set_up_line_are_reported(job, work):
    job.write(work.cut(2).grid, 'partition = "absent"')
    assert "absent" in job.stroop("submit", status=1)
    assert not queue()

    job.write(work.cut(2).grid, 'setup = ["set -eu", "ls no-such-module"]')
    job.submit()
    drain()
    assert "a set-up line failed: ls no-such-module" in job.logs("array-*")
    assert "nothing is queued" in job.stroop("status")


def test_the_shipped_batch_scripts(job, work):
    work = work.cut(5)
    job.write(work.grid)

    def sbatch(*words):
        options = {"cwd": job.path.parent, "env": path_with(Path(STROOP).parent)}
        return run("sbatch", "--parsable", *words, **options).strip()

    array = sbatch("--cpus-per-task=1", SCRIPTS / "array.sbatch", "job.toml")
    sbatch(f"--dependency=afterany:{array}", SCRIPTS / "merge.sbatch", "job.h5")
    sbatch(SCRIPTS / "mpi.sbatch", "job.toml", "-o", "ranks.h5")
    drain()
    assert job.bounds() == bounds(job.path.parent / "ranks.h5") == work.bounds
    assert job.beside(".png").exists()


def test_srun_without_mpi_is_an_error(job, work):
    table = "array = 2\nnodes = 2\nlauncher = 'srun -K --mpi=none'"
    job.write(work.cut(2).grid, table)
    array, _ = job.submit()
    drain()
    assert detail(f"{array}_0", "JobState") == "FAILED"
    assert "--mpi" in job.logs("array-*")
