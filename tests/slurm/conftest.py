"""A job that can be made endless, and the bounds that a plain sweep gives it."""

from dataclasses import dataclass

import pytest
from cluster import Job, drain, run

# The budget leaves the largest networks inexact. Without it, their searches would take hours.
GRID = """
ensemble = "regular,ring"
n = "8,12,104"
p = "2,10"
seed = 11
budget = 20000
effort = 20
"""


@dataclass(frozen=True)
class Work:
    """A grid, and its bounds from a plain sweep."""

    samples: int
    bounds: dict

    @property
    def grid(self):
        return f"{GRID}samples = {self.samples}"

    @property
    def endless(self):
        """The same samples. No task can finish them before its test calls `Job.shorten`."""
        return self.grid.replace("20000", "1e18")

    def cut(self, samples):
        """The same with fewer samples."""
        kept = {key: pair for key, pair in self.bounds.items() if key[3] < samples}
        return Work(samples, kept)


@pytest.fixture(scope="session")
def work(tmp_path_factory):
    job = Job(tmp_path_factory.mktemp("plain") / "plain.toml")
    job.write(Work(8, {}).grid)
    job.stroop("sweep", "--threads", "1")
    bounds = job.bounds()
    assert {bool(lower == upper) for lower, upper in bounds.values()} == {True, False}
    return Work(8, bounds)


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path / "job.toml")


@pytest.fixture(autouse=True)
def empty_queue():
    """Leave the cluster idle for the next test, and never touch a real one."""
    config = run("scontrol", "show", "config")
    assert "/stroop-slurm." in config, "run these tests with `make test-slurm`"
    yield
    run("scancel", "--me")
    drain()
