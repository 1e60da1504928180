"""Launchers and settings that differ from one site to the next."""

import os
import shutil

import pytest
from cluster import STROOP, bounds, drain, run, wrap


def test_an_inherited_terminal_port_does_not_turn_mpi_off(job, work):
    job.write(work.grid)
    inherited = {**os.environ, "SLURM_PTY_PORT": "1"}
    command = ["srun", "--mpi=pmix", "-N2", STROOP, "sweep", job.path]
    assert "ranks: 2" in run(*command, env=inherited, cwd=job.path.parent)
    assert job.bounds() == work.bounds


@pytest.mark.parametrize("plugin", ["pmix", "none"])
def test_tasks_with_shards_of_their_own_each_run_theirs(job, work, plugin):
    job.write(work.grid)
    script = '"$0" sweep job.toml --threads 1 --shard $SLURM_PROCID/3'
    command = ["srun", f"--mpi={plugin}", "-n3", "bash", "-c", script, STROOP]
    run(*command, cwd=job.path.parent)
    shards = [bounds(job.beside(f".shard-{index}-of-3.h5")) for index in range(3)]
    assert sum(map(len, shards)) == len(work.bounds)
    assert shards[0] | shards[1] | shards[2] == work.bounds


@pytest.mark.parametrize("chooser", ["nobody", "user", "site"])
def test_a_plugin_that_was_chosen_is_not_overridden(job, work, tmp_path, chooser):
    job.write(work.cut(1).grid, "nodes = 2")
    show = '[[ $1 == --mpi=list ]] && exec $real "$@"; echo "srun got $*"'
    environment = wrap("srun", tmp_path, show)
    if chooser == "user":
        environment["SLURM_MPI_TYPE"] = "pmi2"
    if chooser == "site":
        wrap("scontrol", tmp_path, '$real "$@" | sed "/^MpiDefault/s/=.*/= pmi2/"')
    job.submit(env=environment)
    drain()
    assert "srun got" in job.logs("array-*")
    assert ("--mpi=" in job.logs("array-*")) == (chooser == "nobody")


def test_the_set_up_reaches_the_ranks_where_nothing_is_exported(job, work):
    # Without these, Open MPI finds no network in the test cluster.
    needed = [f"export {k}={v}" for k, v in os.environ.items() if k.startswith("OMPI_")]
    job.write(work.grid, f"nodes = 2\nsetup = {[*needed, 'export STROOP_SIMD=mmx']}")
    job.submit(env={**os.environ, "SBATCH_EXPORT": "NONE"})
    drain()
    assert "STROOP_SIMD" in job.logs("array-*")


@pytest.mark.skipif(
    "STROOP_MPICH" not in os.environ,
    reason="set STROOP_MPICH to a stroop that was built with MPICC=mpicc.mpich",
)
def test_a_build_with_mpich(job, work):
    program, folder = os.environ["STROOP_MPICH"], job.path.parent
    job.write(work.grid, "nodes = 2")
    run(program, "submit", job.path, cwd=folder)
    drain()
    assert "ranks: 2" in job.logs("array-*")
    assert job.bounds() == work.bounds

    hydra = [shutil.which("mpiexec.hydra"), "-launcher", "fork", "-hosts", "127.0.0.1"]
    for name, options in {"plain.h5": [], "port.h5": ["-pmi-port"]}.items():
        sweep = [program, "sweep", job.path, "-o", name]
        assert "ranks: 3" in run(*hydra, *options, "-n", 3, *sweep, cwd=folder)
        assert bounds(folder / name) == work.bounds
