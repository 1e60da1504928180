"""Drives `stroop` and the test cluster that slurm/test-cluster.sh starts."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import h5py

STROOP = os.environ["STROOP"]
PATIENCE_SECONDS = 300


def run(*words, status=0, **options):
    """Run a command, check its exit status, and return all that it printed."""
    done = subprocess.run(
        [str(word) for word in words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE_SECONDS,
        check=False,
        **options,
    )
    assert status is None or done.returncode == status, done.stdout
    return done.stdout


def path_with(folder):
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}


def wrap(program, folder, body):
    """An environment whose `program` is a shell script, in which $real is SLURM's."""
    wrapper = folder / program
    wrapper.write_text(f"#!/bin/bash\nreal={shutil.which(program)}\n{body}\n")
    wrapper.chmod(0o755)
    return path_with(folder)


def queue(field="%i"):
    """One field of every task in the queue."""
    return run("squeue", "--noheader", "--array", f"--format={field}").splitlines()


def detail(task, name):
    """One of the facts that SLURM keeps about a task, even a finished one."""
    return re.search(rf"\b{name}=(\S*)", run("scontrol", "show", "job", task))[1]


def wait_for(condition, pause=0.02):
    """Poll until `condition` gives something true, and return that."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, run("squeue", "--long")
        time.sleep(pause)
    return found


def drain():
    """Wait for an empty queue."""
    wait_for(lambda: not queue(), pause=0.3)


def bounds(path):
    """The bounds of every sample in a results file, by key."""
    with h5py.File(path) as file:
        names = file["ensemble"].asstr()[:]
        table = file["samples"]
        keys = zip(
            names[table["ensemble"][:]],
            table["n"][:],
            table["p"][:],
            table["sample"][:],
        )
        return dict(zip(keys, zip(table["lower"][:], table["upper"][:])))


@dataclass(frozen=True)
class Process:
    """A running sweep."""

    pid: int

    def freeze(self):
        """Hold it still, so that it takes no processor time while the test waits."""
        os.kill(self.pid, signal.SIGSTOP)

    def thaw_once_signalled(self):
        """Let it go on as soon as a USR1 is waiting for it."""

        def is_signalled():
            status = Path(f"/proc/{self.pid}/status").read_text()
            waiting = int(re.search(r"ShdPnd:\s*(\w+)", status)[1], 16)
            return waiting >> (signal.SIGUSR1 - 1) & 1

        # At the time limit itself, SLURM wakes it first.
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            wait_for(is_signalled, pause=0.1)
            os.kill(self.pid, signal.SIGCONT)


@dataclass(frozen=True)
class Job:
    """A job file in a folder of its own."""

    path: Path

    def write(self, grid, slurm=""):
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_text(f"{grid}\n[slurm]\n{slurm}\n")

    def shorten(self, grid):
        """Give the tasks that start from now on another grid."""
        [copy] = self.beside(".slurm").glob("job-*.toml")
        copy.write_text(grid)
        self.write(grid)

    def beside(self, ending):
        return self.path.with_name(self.path.stem + ending)

    def stroop(self, command, *flags, **options):
        return run(
            STROOP, command, self.path.name, *flags, cwd=self.path.parent, **options
        )

    def submit(self, *flags, **options):
        """Submit, and return the ids of the new jobs."""
        return re.findall(
            r"Submitted job (\d+)", self.stroop("submit", *flags, **options)
        )

    def logs(self, pattern="*"):
        logs = sorted(self.beside(".slurm").glob(f"{pattern}.log"))
        return "".join(log.read_text() for log in logs)

    def bounds(self):
        assert self.beside(".h5").exists(), self.logs()
        return bounds(self.beside(".h5"))

    def processes(self, shard):
        """The processes that are running one of this job's shards."""
        wanted = {b"sweep", shard.encode(), bytes(self.beside(".h5"))}
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                words = (process / "cmdline").read_bytes().split(b"\0")
                if wanted <= set(words) and (process / "exe").samefile(STROOP):
                    found.append(Process(int(process.name)))
        return found

    def freeze_at_checkpoints(self, indices, count):
        """Freeze the ranks of each of these shards once it has saved, and return them."""
        frozen = {}

        def all_frozen():
            for index in set(indices) - set(frozen):
                if self.beside(f".shard-{index}-of-{count}.h5").exists():
                    frozen[index] = self.processes(f"{index}/{count}")
                    assert frozen[index], f"shard {index} ended too soon: {self.logs()}"
                    for process in frozen[index]:
                        process.freeze()
            return len(frozen) == len(indices)

        wait_for(all_frozen)
        return frozen
