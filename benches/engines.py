"""Time `stroop solve` beside each of its engines alone, and with each turned off.

An engine alone keeps local search and the upper bounds, and reduction if it needs a graph.
"""

import argparse
import json
import math
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import families
from harness import STROOP, print_table, run

CASES = [
    "regular 20 6",
    "regular 66 12",
    "regular 70 4",
    "regular 100 3",
    "bernoulli 110 110 0.03",
    "bernoulli 40 200 0.1",
    "bernoulli 24 5000 0.3",
    "noisy-blocks 16 6 0.1",
    "nested 200 0.02",
    "web 200 800 1.3",
    "power-law 500 4",
    "sparse 1000 2.3",
    "modules 20 14 0.4 24",
    "geometric 600 7 2",
    "edited-ring 120 6 0 8",
    "band 5000 0 39",
    "dense-graph 300 0.3",
    "sparse-graph 300 750",
    "line-graph 301 4",
    "linked-blocks 17 11 360",
    "linked-blocks 40 11 700",
]

OF_NETWORKS = [
    "two-mask-search",
    "small-two-mask-search",
    "relaxation-search",
    "short-side-search",
]
OF_GRAPHS = ["elimination", "partition", "graph-relaxation-search", "general-search"]
ENGINES = OF_NETWORKS + OF_GRAPHS

# A run is stopped after this many times the default's seconds, and a tenth of a second.
PATIENCE = 4


def seconds(arguments: Sequence[object], without: Sequence[str], limit: float) -> float:
    """The least of two search times, or infinity if the bounds do not meet in time."""
    flags = [f"--without={engine}" for engine in without]
    solve = [STROOP, "solve", *arguments, *flags, "--json", "--threads", 1]
    times: list[float] = []
    for _ in range(2):
        done = run(["timeout", "-s", "INT", f"{limit:.3f}", *solve], check=False)
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        if done.status or not all(answer["exact"] for answer in answers):
            return math.inf
        times.append(min(answer["seconds"] for answer in answers))
    return min(times)


def measure(case: str, seed: int, folder: Path) -> Sequence[object]:
    """The default's time, the best engine alone, and the engines that are missed."""
    path = folder / "case.txt"
    flag = families.write(case, families.draw(case, seed), path)
    arguments: list[object] = [path, *flag.split()]
    default = seconds(arguments, [], 20)
    if default < 1e-3:
        # The first solve of a process also pays for warming up.
        arguments += [path] * 20
        default = seconds(arguments, [], 20)
    if math.isinf(default):
        return [case, "inexact", "", "", ""]
    limit = PATIENCE * default + 0.1
    engines = OF_GRAPHS if flag else ENGINES

    def alone(engine: str) -> float:
        others = [other for other in ENGINES if other != engine]
        return seconds(
            arguments, others + ["reduction"] * (engine in OF_NETWORKS), limit
        )

    least, best = min((alone(engine), engine) for engine in engines)
    losses = {name: seconds(arguments, [name], limit) / default for name in engines}
    missed = ", ".join(
        f"{name} ({f'over {PATIENCE}' if math.isinf(loss) else f'{loss:.1f}'}×)"
        for name, loss in losses.items()
        if loss >= 2
    )
    if math.isinf(least):
        return [case, default, "none in time", "", missed]
    return [case, default, best, default / least, missed]


def rows(cases: Sequence[str], seed: int) -> Iterator[Sequence[object]]:
    """A row for each case."""
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            yield measure(case, seed, Path(folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help="see families.py")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    header = ["case", "default (s)", "best alone", "default / best", "slower without"]
    print_table(header, rows(options.cases, options.seed))
