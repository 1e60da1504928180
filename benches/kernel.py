"""Time the exact search of fresh `regular` networks: kernel.py [TABLE...] [--seed S].

Tables: dense, sparse, small, figure3, threads and hundred. The first four compare with
the binary that BASELINE names. `hundred` takes half an hour.
"""

import argparse
import json
import os
import statistics
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, STROOP, print_table, run, stroop

OVERLAPS = (3, 4, 6, 10, 16, 24, 40)
UNLIMITED = 10**15


@dataclass(frozen=True)
class Proof:
    """One exact solve."""

    capacity: int
    nodes: int
    seconds: float
    cpu_seconds: float


def prove(
    n: int, p: int, seed: int, threads: int = 1, binary: str = STROOP, count: int = 1
) -> Proof:
    """Solve `count` networks of one cell in one process, and add up the results."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{sample}.csv" for sample in range(count)]
        for sample, path in enumerate(paths):
            cell = f"--n {n} --p {p} --seed {seed} --sample {sample}"
            path.write_text(stroop(f"generate {cell}").stdout)
        flags = ["--format", "matrix", "--threads", threads, "--budget", UNLIMITED]
        done = run([binary, "solve", *paths, "--json", *flags])
    results = [json.loads(line) for line in done.stdout.splitlines()]
    if not all(result["exact"] for result in results):
        raise SystemExit(f"N = {n}, P = {p} ended inexact")
    capacity, nodes, seconds = (
        sum(result[key] for result in results) for key in ("lower", "nodes", "seconds")
    )
    return Proof(capacity, nodes, seconds, done.cpu_seconds)


def beside_baseline(cells: Sequence[tuple[int, int]], seed: int, count: int) -> None:
    """Each cell with both binaries, and the geometric mean of the ratios."""
    ratios = []

    def row(n: int, p: int) -> Sequence[object]:
        old = prove(n, p, seed, binary=os.environ["BASELINE"], count=count)
        new = prove(n, p, seed, count=count)
        if old.capacity != new.capacity:
            raise SystemExit(f"N = {n}, P = {p}: the capacities differ")
        ratios.append(old.seconds / new.seconds)
        return [n, p, old.seconds / count, new.seconds / count, ratios[-1]]

    header = ["N", "P", "baseline (s)", "stroop (s)", "ratio"]
    print_table(header, (row(*cell) for cell in cells))
    print(f"| geometric mean | | | | {statistics.geometric_mean(ratios):.3g} |")


def dense(seed: int) -> None:
    """Three networks in each cell, at densities from 0.19 to 0.35."""
    overlaps = {60: (12, 16, 21), 70: (14, 19, 24), 80: (16, 22, 28), 90: (24, 31)}
    cells = [(n, p) for n in overlaps for p in overlaps[n]]
    beside_baseline([*cells, (100, 30), (100, 35)], seed, 3)


def sparse(seed: int) -> None:
    """One network in each cell, at densities up to 0.15."""
    cells = [(72, 5), (72, 8), (72, 10), (80, 5), (80, 8), (80, 10), (80, 11), (80, 12)]
    beside_baseline(cells, seed, 1)


def small(seed: int) -> None:
    """Forty easy networks in each cell."""
    sizes = (10, 20, 30, 40, 50)
    cells = [(n, p) for n in sizes for p in (3, 4, 6, 8, 12, 24) if p < n]
    beside_baseline(cells, seed, 40)


def figure3(seed: int) -> None:
    """The processor time of the whole sweep."""
    seconds = []
    for binary in (os.environ["BASELINE"], STROOP):
        with tempfile.TemporaryDirectory() as folder:
            job = [ROOT / "jobs" / "figure3.toml", "--seed", seed, "--threads", 1]
            seconds.append(run([binary, "sweep", *job], Path(folder)).cpu_seconds)
    header = ["baseline (s)", "stroop (s)", "ratio"]
    print_table(header, [[*seconds, seconds[0] / seconds[1]]])


def threads(seed: int) -> None:
    """One hard network on one thread and on two."""

    def row(n: int, p: int) -> Sequence[object]:
        one, two = (
            min((prove(n, p, seed, count) for _ in range(3)), key=lambda x: x.seconds)
            for count in (1, 2)
        )
        if (one.capacity, one.nodes) != (two.capacity, two.nodes):
            raise SystemExit(f"N = {n}, P = {p} depends on the threads")
        return [n, p, one.nodes, one.seconds, two.seconds, one.seconds / two.seconds]

    cells = [(76, 6), (72, 8), (76, 16), (100, 40)]
    header = ["N", "P", "nodes", "1 thread (s)", "2 threads (s)", "ratio"]
    print_table(header, (row(*cell) for cell in cells))


def hundred(seed: int) -> None:
    """A proof at N = 100 for each P, on one thread."""
    proofs = ((p, prove(100, p, seed)) for p in OVERLAPS)
    rows = ([p, proof.capacity, proof.nodes, proof.cpu_seconds] for p, proof in proofs)
    print_table(["P", "capacity", "nodes", "seconds"], rows)


TABLES: dict[str, Callable[[int], None]] = {
    table.__name__: table for table in (dense, sparse, small, figure3, threads, hundred)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    if unknown := set(options.tables) - set(TABLES):
        parser.error(f"no table is called {min(unknown)}")
    for name in options.tables or TABLES:
        TABLES[name](options.seed)
        print()
