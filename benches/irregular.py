"""Time `stroop solve` beside CP-SAT on irregular networks and graphs, on one thread.

It needs `ortools`, and stops if the two solvers' bounds contradict each other.
"""

import argparse
import json
import math
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from families import GRAPHS, draw, write
from harness import print_table, stroop
from ortools.sat.python import cp_model

CASES = [
    "web 100 400 1.0",
    "web 140 700 0.9",
    "web 200 800 1.3",
    "power-law 500 4",
    "power-law 5000 2.5",
    "sparse 1000 2.3",
    "sparse 5000 2",
    "sparse 20000 1.9",
    "modules 30 8 0.5 30",
    "modules 8 14 0.4 16",
    "intervals 250 24",
    "intervals 600 12",
    "geometric 150 10 1",
    "geometric 300 5 2",
    "edited-ring 100 10 3 0",
    "edited-ring 120 6 0 8",
    "nested 50 0.01",
    "line-graph 101 4",
    "linked-blocks 17 11 360",
    "sparse-graph 6000 8700",
]

Pairs = Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Bounds:
    """What a solver proved, and the seconds of its search."""

    lower: int
    upper: int
    seconds: float

    def __str__(self) -> str:
        exact = self.lower == self.upper
        return str(self.lower) if exact else f"{self.lower}–{self.upper}"


def network_model(tasks: Pairs) -> cp_model.CpModel:
    """A component is used by one task at most; a task between used ones is taken."""
    model = cp_model.CpModel()
    taken = {task: model.new_bool_var("") for task in tasks}
    at = defaultdict(list)
    for task, variable in taken.items():
        for end in enumerate(task):
            at[end].append(variable)
    used = {end: model.new_bool_var("") for end in at}
    for end, variables in at.items():
        model.add(used[end] == sum(variables))
    for (source, target), variable in taken.items():
        model.add(used[0, source] + used[1, target] - variable <= 1)
    model.maximize(sum(taken.values()))
    return model


def graph_model(edges: Pairs, vertices: int) -> cp_model.CpModel:
    """At most one end of each edge is taken."""
    model = cp_model.CpModel()
    taken = [model.new_bool_var("") for _ in range(vertices)]
    for a, b in edges:
        model.add_at_most_one(taken[a], taken[b])
    model.maximize(sum(taken))
    return model


def by_cp_sat(model: cp_model.CpModel, limit: float) -> Bounds:
    """Solve on one worker, with the full linear relaxation."""
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_time_in_seconds = limit
    start = time.process_time()
    status = solver.solve(model)
    seconds = time.process_time() - start
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return Bounds(0, len(model.proto.variables), seconds)
    upper = math.floor(solver.best_objective_bound + 1e-6)
    return Bounds(round(solver.objective_value), upper, seconds)


def compare(case: str, seed: int, limit: float) -> tuple[Bounds, Bounds, str]:
    """The bounds of stroop and of CP-SAT, and what proved stroop's upper bound."""
    pairs = draw(case, seed)
    if case.split()[0] in GRAPHS:
        model = graph_model(pairs, 1 + max(map(max, pairs)))
    else:
        model = network_model(pairs)
    with tempfile.TemporaryDirectory() as folder:
        flag = write(case, pairs, Path(folder, "case.txt"))
        done = stroop(f"solve case.txt {flag} --json --threads 1", Path(folder))
    answer = json.loads(done.stdout)
    ours = Bounds(answer["lower"], answer["upper"], answer["seconds"])
    theirs = by_cp_sat(model, limit)
    if max(ours.lower, theirs.lower) > min(ours.upper, theirs.upper):
        raise SystemExit(f"{case}, seed {seed}: stroop has {ours}, CP-SAT {theirs}")
    return ours, theirs, answer["upper_method"]


def rows(cases: Sequence[str], seed: int, limit: float) -> Iterator[Sequence[object]]:
    """A row for each case, then the mean ratio over those that both solvers prove."""
    ratios = []
    for case in cases:
        ours, theirs, method = compare(case, seed, limit)
        ratio: float | str = ""
        if ours.lower == ours.upper and theirs.lower == theirs.upper:
            ratios.append(ratio := theirs.seconds / ours.seconds)
        yield case, ours, method, ours.seconds, theirs, theirs.seconds, ratio
    if ratios:
        yield "geometric mean", *[""] * 5, statistics.geometric_mean(ratios)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help="see families.py")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=4, help="CP-SAT's seconds")
    args = parser.parse_args()
    print(f"seed {args.seed}\n")
    header = ["case", "stroop", "proved by", "stroop (s)", "CP-SAT", "CP-SAT (s)"]
    print_table([*header, "ratio"], rows(args.cases, args.seed, args.limit))


if __name__ == "__main__":
    main()
