"""Time the exact search of fresh `regular` networks: kernel.py [TABLE...] [--seed S].

Tables: cells, threads and hundred. `hundred` takes half an hour.
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness import STROOP, print_table, run, stroop

OVERLAPS = (3, 4, 6, 10, 16, 24, 40)
UNLIMITED = 10**15


@dataclass(frozen=True)
class Proof:
    """One exact solve."""

    capacity: int
    nodes: int
    seconds: float
    cpu_seconds: float


def prove(n: int, p: int, seed: int, threads: int = 1, count: int = 1) -> Proof:
    """Solve `count` networks of one cell in one process, and add up the results."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{sample}.csv" for sample in range(count)]
        for sample, path in enumerate(paths):
            cell = f"--n {n} --p {p} --seed {seed} --sample {sample}"
            path.write_text(stroop(f"generate {cell}").stdout)
        flags = ["--format", "matrix", "--threads", threads, "--budget", UNLIMITED]
        done = run([STROOP, "solve", *paths, "--json", *flags])
    results = [json.loads(line) for line in done.stdout.splitlines()]
    if not all(result["exact"] for result in results):
        raise SystemExit(f"N = {n}, P = {p} ended inexact")
    capacity, nodes, seconds = (
        sum(result[key] for result in results) for key in ("lower", "nodes", "seconds")
    )
    return Proof(capacity, nodes, seconds, done.cpu_seconds)


def cells(seed: int) -> None:
    """The mean search time of three networks in each cell."""
    overlaps = (3, 4, 6, 8, 12, 16, 24)

    def row(n: int) -> Sequence[object]:
        return [n, *(prove(n, p, seed, count=3).seconds / 3 for p in overlaps)]

    print_table(["N", *(f"P = {p}" for p in overlaps)], map(row, (30, 40, 50, 60, 70)))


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
    table.__name__: table for table in (cells, threads, hundred)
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
