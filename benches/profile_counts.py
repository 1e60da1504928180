"""`stroop profile` beside NetworkX's enumeration, on networks of about 100 tasks.

Both run on one core, and are compared by CPU time. Usage: profile_counts.py [SEED]
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import networkx as nx
from harness import STROOP, Run, print_table, run, stroop

CASES = [
    ("regular", 20, 5),
    ("out-regular", 20, 5),
    ("ring", 20, 5),
    ("regular", 17, 6),
]
# Too many sets for NetworkX to list.
LARGE_CASES = [
    ("regular", 25, 4),
    ("regular", 33, 3),
    ("regular", 30, 10),
    ("hub", 200, 10),
    ("ring", 100, 5),
]


def enumerate_sets(edges: str) -> tuple[list[int], float]:
    """Count the sets of each size. Building the graph is not timed."""
    lines = edges.removeprefix("input,output").split()
    tasks = [tuple(line.split(",")) for line in lines]
    present = set(tasks)
    compatible = nx.empty_graph(len(tasks))
    for (a, (i, j)), (b, (k, m)) in combinations(enumerate(tasks), 2):
        if (i, m) not in present and (k, j) not in present:
            compatible.add_edge(a, b)
    start = time.process_time()
    sizes = Counter(map(len, nx.enumerate_all_cliques(compatible)))
    return [1, *(sizes[size] for size in sorted(sizes))], time.process_time() - start


def sample(folder: Path, case: tuple[str, int, int], seed: int) -> str:
    """Save a network's edge list as tasks.csv, and return it."""
    ensemble, n, p = case
    flags = f"--ensemble {ensemble} --n {n} --p {p} --seed {seed} --format edges"
    edges = stroop(f"generate {flags}").stdout
    (folder / "tasks.csv").write_text(edges)
    return edges


def profile(folder: Path) -> Run:
    """The whole process, pair counts included."""
    command = [STROOP, "profile", "tasks.csv", "--json", "--threads", "1"]
    return run(command, folder)


def compared(folder: Path, seed: int) -> Iterator[list[object]]:
    """Time both programs, and check that their counts agree."""
    for case in CASES:
        by_size, peer = enumerate_sets(sample(folder, case, seed))
        runs = [profile(folder) for _ in range(5)]
        ours = statistics.median(each.cpu_seconds for each in runs)
        if json.loads(runs[0].stdout)["sets_by_size"] != by_size:
            raise SystemExit(f"the counts differ for {case}")
        yield [*case, f"{sum(by_size):,}", 1e3 * ours, 1e3 * peer, peer / ours]


def alone(folder: Path, seed: int) -> Iterator[list[object]]:
    """Time stroop on larger networks."""
    for case in LARGE_CASES:
        sample(folder, case, seed)
        ours = profile(folder)
        sets = f"{sum(json.loads(ours.stdout)['sets_by_size']):.1e}"
        yield [*case, sets, ours.cpu_seconds, ours.peak_megabytes]


if __name__ == "__main__":
    chosen = int(sys.argv[1]) if sys.argv[1:] else random.randrange(10**6)
    header = ["ensemble", "N", "P", "sets"]
    with tempfile.TemporaryDirectory() as scratch:
        # A child's peak memory starts from its parent's, which NetworkX raises.
        large = list(alone(Path(scratch), chosen))
        print(f"Seed {chosen}\n")
        print_table(
            [*header, "stroop, ms", "NetworkX, ms", "ratio"],
            compared(Path(scratch), chosen),
        )
        print()
        print_table([*header, "seconds", "peak MB"], large)
