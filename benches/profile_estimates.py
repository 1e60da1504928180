"""The peak of γ·p_γ from `stroop profile`, beside plain sampling in NumPy.

Both run on one core, and are compared by CPU time. The last table checks the stated errors
against exact counts. Usage: profile_estimates.py [SEED]
"""

import functools
import json
import math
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
# Each block is (inputs, outputs that they all feed, whether each also has its own).
STARS = [(1, 1000 // rank, False) for rank in range(1, 151)]
JOINED = {
    "150 stars": STARS,
    "3 cores of 20 by 150": [(20, 150, True)] * 3,
    "2 cores of 50 by 400": [(50, 400, True)] * 2,
    "12 cores of 8 by 30": [(8, 30, True)] * 12,
    "8 cores and 31 stars": [(3 * k, 200 // k, True) for k in range(1, 9)]
    + STARS[9:40],
}
COUNTABLE = [
    ("hub", 100, 8),
    ("power-law:1.8", 90, 3),
    ("power-law:2.2", 120, 2),
    ("power-law:2.5", 80, 2),
    ("bernoulli", 70, 2),
    ("regular", 33, 3),
]
RUNS = 50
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


def save_joined(folder: Path, blocks: list[tuple[int, int, bool]]) -> list[int]:
    """Save blocks whose first inputs all feed output 0, and return the sets by size."""
    lines, inputs, outputs = ["input,output"], 0, 1
    one, task = (np.poly1d(np.array(terms, dtype=object)) for terms in ([1], [1, 0]))
    # The sets without a task of output 0, those with one, and those that avoid its inputs.
    without, with_one, avoiding = one, one - one, one
    for count, shared, has_own in blocks:
        lines.append(f"{inputs},0")
        for row in range(count):
            fed = [*range(shared), *[shared + row] * has_own]
            lines += [f"{inputs + row},{outputs + output}" for output in fed]
        inputs, outputs = inputs + count, outputs + shared + count
        # A set has any of a block's own tasks, or else one shared task.
        factor = one + task * int(has_own)
        own = functools.reduce(np.polymul, [factor] * (count - 1), one)
        others = own + task * ((count - 1) * shared)
        with_one = with_one * others + avoiding * own * task
        avoiding *= others
        without *= own * factor + task * (count * shared)
    (folder / "tasks.csv").write_text("\n".join(lines))
    return list((without + with_one).coeffs[::-1])


def misses(folder: Path, sets: list[int], seed: int) -> list[object]:
    """The capacity, the mean last size, the estimates, and the share three errors off."""
    last, off = 0, []
    for run in range(RUNS):
        result, _ = profile(folder, f"--states 0 --seed {seed * RUNS + run}")
        last += len(result["p_gamma"]) - 1
        for size in range(result["exact_up_to"] + 1, len(result["p_gamma"])):
            truth = math.log10(sets[size]) - math.log10(math.comb(sets[1], size))
            miss = 10 ** (truth - result["log10_p_gamma"][size]) - 1
            off.append(abs(miss) > 3 * result["p_gamma_relative_sem"][size] + 1e-9)
    return [len(sets) - 1, last / RUNS, len(off), f"{sum(off) / len(off):.1%}"]


def calibrated(folder: Path, seed: int) -> Iterator[list[object]]:
    """Compare estimates with exact counts."""
    for name, blocks in JOINED.items():
        yield [name, *misses(folder, save_joined(folder, blocks), seed)]
    for ensemble, n, p in COUNTABLE:
        save(folder, ensemble, n, p, seed)
        result, _ = profile(folder, "--states 1e8")
        if result["exact"]:
            name = f"{ensemble}, N = {n}, P = {p}"
            yield [name, *misses(folder, result["sets_by_size"], seed)]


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
        print()
        print_table(
            ["network", "capacity", "estimated to γ", "estimates", "three errors off"],
            calibrated(Path(scratch), chosen),
        )
