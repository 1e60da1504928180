"""The peak of γ·p_γ from `stroop profile`, beside plain sampling in NumPy.

Both run on one core, and are compared by CPU time. Usage: profile_estimates.py [SEED]
"""

import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import print_table, stroop
from numpy.typing import NDArray

CASES = [
    ("regular", 1000, 10),
    ("bernoulli", 1000, 10),
    ("power-law:2.5", 1000, 10),
    ("regular", 10000, 10),
]
OPTIONS = [
    ("regular", 40, 8, ""),
    ("regular", 60, 3, ""),
    ("regular", 100000, 10, ""),
    ("regular", 20, 4, "--null 1000"),
    ("regular", 1000, 10, "--null 20"),
    ("regular", 30, 6, "--what-if"),
    ("bernoulli", 1000, 1, "--what-if"),
]
BATCH = 20_000
SAMPLING_SECONDS = 1.0


def save(folder: Path, ensemble: str, n: int, p: int, seed: int) -> NDArray[np.int64]:
    """Save a network as tasks.csv, and return its tasks."""
    flags = f"--ensemble {ensemble} --n {n} --p {p} --seed {seed} --format edges"
    edges = stroop(f"generate {flags}").stdout
    (folder / "tasks.csv").write_text(edges)
    lines = edges.removeprefix("input,output").split()
    return np.loadtxt(lines, delimiter=",", dtype=np.int64)


def profile(folder: Path, flags: str = "") -> tuple[Any, float]:
    """The result and CPU time of the whole command."""
    done = stroop(f"profile tasks.csv --json --no-pairs --threads 1 {flags}", folder)
    return json.loads(done.stdout), done.cpu_seconds


def plain_sampling(
    tasks: NDArray[np.int64], size: int, seed: int
) -> tuple[float, float, float]:
    """Draw random sets of one size, and return γ·p_γ, its error and the CPU time."""
    width = int(tasks.max()) + 1
    feeds = np.zeros(width * width, dtype=bool)
    rows, outputs = tasks[:, 0] * width, tasks[:, 1].copy()
    feeds[rows + outputs] = True
    generator = np.random.default_rng(seed)
    drawn = independent = 0
    start = time.process_time()
    while time.process_time() - start < SAMPLING_SECONDS:
        sets = np.sort(generator.integers(len(tasks), size=(BATCH, size)))
        sets = sets[(sets[:, 1:] != sets[:, :-1]).all(axis=1)]
        links = feeds[rows[sets][:, :, None] + outputs[sets][:, None, :]]
        drawn += len(sets)
        independent += int((np.count_nonzero(links, axis=(1, 2)) == size).sum())
    chance = independent / drawn
    sem = (chance * (1 - chance) / drawn) ** 0.5
    return size * chance, size * sem, time.process_time() - start


def compared(folder: Path, seed: int) -> Iterator[list[object]]:
    """Time both, and check that they agree."""
    for case in CASES:
        tasks = save(folder, *case, seed)
        result, seconds = profile(folder)
        value, size, sem = (result["peak"][key] for key in ("value", "size", "sem"))
        peer, peer_sem, peer_seconds = plain_sampling(tasks, size, seed)
        if abs(value - peer) > 5 * (sem**2 + peer_sem**2) ** 0.5:
            raise SystemExit(f"the estimates differ for {case}")
        # The variance of plain sampling falls in proportion to its time.
        equal = peer_seconds * (peer_sem / sem) ** 2 if sem else float("inf")
        error = f"{100 * sem / value:.4f}%"
        yield [*case, value, size, error, seconds, equal, equal / seconds]


def alone(folder: Path, seed: int) -> Iterator[list[object]]:
    """Time other sizes and options."""
    for ensemble, n, p, flags in OPTIONS:
        save(folder, ensemble, n, p, seed)
        result, seconds = profile(folder, flags)
        capacity = result["capacity"] or f"{result['lower']} to {result['upper']}"
        sizes = [result["exact_up_to"], len(result["p_gamma"]) - 1]
        yield [ensemble, n, p, flags, capacity, *sizes, seconds]


if __name__ == "__main__":
    chosen = int(sys.argv[1]) if sys.argv[1:] else random.randrange(10**6)
    print(f"Seed {chosen}\n")
    header = ["ensemble", "N", "P"]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            [*header, "peak", "γ", "error", "stroop, s", "NumPy, s", "ratio"],
            compared(Path(scratch), chosen),
        )
        print()
        print_table(
            [*header, "flags", "capacity", "exact to γ", "estimated to γ", "seconds"],
            alone(Path(scratch), chosen),
        )
