"""Time deep networks and rounds beside CP-SAT, on one thread.

It needs `ortools` and `networkx`, and stops if the two solvers' bounds contradict each other.
"""

import argparse
import itertools
import json
import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import networkx
from families import draw
from harness import print_table, stroop
from irregular import Bounds, Pairs, by_cp_sat
from ortools.sat.python import cp_model

# N, P and the number of layers.
DEPTH = [
    "10 3 2",
    "16 3 3",
    "20 3 2",
    "20 5 2",
    "20 3 5",
    "24 4 3",
    "30 3 2",
    "30 6 2",
    "30 8 3",
    "40 4 2",
]
ROUNDS = [
    *(
        f"regular {size}"
        for size in ("8 3", "12 3", "12 4", "20 3", "16 5", "40 3", "30 4")
    ),
    "web 15 40 1.0",
    "sparse 200 2",
    "modules 6 6 0.4 10",
    "geometric 60 4 2",
]


def deep_model(layers: Sequence[Pairs]) -> cp_model.CpModel:
    """Each layer is an induced matching, and uses the components that its neighbours do."""
    model = cp_model.CpModel()
    used: dict[tuple[int, int], cp_model.IntVar] = defaultdict(
        lambda: model.new_bool_var("")
    )
    for level, edges in enumerate(layers):
        at = defaultdict(list)
        for edge in edges:
            taken, ends = model.new_bool_var(""), list(enumerate(edge, level))
            model.add(used[ends[0]] + used[ends[1]] - taken <= 1)
            for end in ends:
                at[end].append(taken)
        for end, variables in at.items():
            model.add(used[end] == sum(variables))
    model.maximize(sum(variable for (level, _), variable in used.items() if level == 0))
    return model


def rounds_model(tasks: Pairs) -> tuple[cp_model.CpModel, int]:
    """Maximises the rounds that stay empty, of the number that a greedy schedule needs.

    The tasks at the two ends of a task are a clique, and the largest of those is put in order.
    """
    cliques = [
        [other for other in tasks if other[0] == a or other[1] == b] for a, b in tasks
    ]
    graph: networkx.Graph[tuple[int, int]] = networkx.Graph()
    graph.add_nodes_from(tasks)
    for clique in cliques:
        graph.add_edges_from(itertools.combinations(clique, 2))
    count = 1 + max(networkx.greedy_color(graph, "DSATUR").values())
    model = cp_model.CpModel()
    is_in = {task: [model.new_bool_var("") for _ in range(count)] for task in tasks}
    is_used = [model.new_bool_var("") for _ in range(count)]
    for choices in is_in.values():
        model.add_exactly_one(choices)
    for earlier, later in itertools.pairwise(is_used):
        model.add(later <= earlier)
    for clique, place in itertools.product(cliques, range(count)):
        model.add(sum(is_in[task][place] for task in clique) <= is_used[place])
    largest = max(cliques, key=len)
    for place, task in enumerate(largest):
        model.add(is_in[task][place] == 1)
    model.maximize(count - sum(is_used))
    return model, count


def by_stroop(command: str, files: Sequence[Pairs]) -> Bounds:
    """Run a command on a file for each of some networks."""
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{place}.csv" for place in range(len(files))]
        for name, pairs in zip(names, files, strict=True):
            lines = ["input,output", *(f"{a},{b}" for a, b in pairs)]
            Path(folder, name).write_text("\n".join(lines))
        done = stroop(f"{command} {' '.join(names)} --json --threads 1", Path(folder))
    answer = json.loads(done.stdout)
    return Bounds(answer["lower"], answer["upper"], answer["seconds"])


def depth(case: str, seed: int, limit: float) -> tuple[Bounds, Bounds]:
    """The capacity of a stack of regular layers, by each solver."""
    n, p, count = case.split()
    layers = [draw(f"regular {n} {p}", 100 * seed + at) for at in range(int(count))]
    return by_stroop("solve --layers", layers), by_cp_sat(deep_model(layers), limit)


def rounds(case: str, seed: int, limit: float) -> tuple[Bounds, Bounds]:
    """The fewest rounds of a network of families.py, by each solver."""
    tasks = draw(case, seed)
    model, count = rounds_model(tasks)
    empty = by_cp_sat(model, limit)
    theirs = Bounds(max(count - empty.upper, 0), count - empty.lower, empty.seconds)
    return by_stroop("rounds", [tasks]), theirs


def rows(
    cases: Sequence[str], compare: Callable[[str], tuple[Bounds, Bounds]]
) -> Iterator[Sequence[object]]:
    """A row for each case, then the mean ratio over those that both solvers prove."""
    ratios = []
    for case in cases:
        ours, theirs = compare(case)
        if max(ours.lower, theirs.lower) > min(ours.upper, theirs.upper):
            raise SystemExit(f"{case}: stroop has {ours}, CP-SAT {theirs}")
        ratio: float | str = ""
        if ours.lower == ours.upper and theirs.lower == theirs.upper:
            ratios.append(ratio := theirs.seconds / ours.seconds)
        yield case, ours, ours.seconds, theirs, theirs.seconds, ratio
    if ratios:
        yield "geometric mean", *[""] * 4, statistics.geometric_mean(ratios)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["depth", "rounds"])
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--limit", type=float, default=10, help="CP-SAT's seconds")
    args = parser.parse_args()
    compare, cases = (depth, DEPTH) if args.question == "depth" else (rounds, ROUNDS)
    print(f"seed {args.seed}\n")
    header = ["case", "stroop", "stroop (s)", "CP-SAT", "CP-SAT (s)", "ratio"]
    print_table(
        header,
        rows(args.cases or cases, lambda case: compare(case, args.seed, args.limit)),
    )


if __name__ == "__main__":
    main()
