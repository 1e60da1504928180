"""Local search and the search-free bounds, on large networks.

Usage: large_n.py [brackets] [sooner] [structured] [optimum] [million] [peers]

Without arguments it runs all but `peers`, which takes two minutes more.

`peers` needs KaMIS and CHILS: pip install chszlablib numpy
"""

import csv
import json
import math
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from harness import Run, print_table, stroop

Row = list[object]

PEER_SECONDS = 6.0
MOST_PEER_SECONDS = 15


def solve(files: list[Path], flags: str) -> tuple[list[dict[str, Any]], Run]:
    """Solve networks on one thread."""
    names = " ".join(file.name for file in files)
    run = stroop(f"solve {names} --json --threads 1 {flags}", files[0].parent)
    return [json.loads(line) for line in run.stdout.splitlines()], run


def sweep(folder: Path, flags: str) -> tuple[list[dict[str, str]], Run]:
    """Run a fresh sweep on one thread, and return its cells."""
    (folder / "sweep.h5").unlink(missing_ok=True)
    run = stroop(f"sweep --threads 1 -o sweep.h5 {flags}", folder)
    table = stroop("report sweep.h5 --csv", folder).stdout
    return list(csv.DictReader(table.splitlines())), run


def peer_solvers(dimacs: str) -> dict[str, Callable[[float], tuple[int, float]]]:
    """For each peer, a function from a time limit to its result and CPU seconds."""
    import chszlablib

    lines = [line.split() for line in dimacs.splitlines()]
    vertices = next(int(words[2]) for words in lines if words[0] == "p")
    graph = chszlablib.Graph(vertices)
    for words in lines:
        if words[0] == "e":
            graph.add_edge(int(words[1]) - 1, int(words[2]) - 1)
    graph.finalize()

    def timed(method: str, **options: int) -> Callable[[float], tuple[int, float]]:
        def search(limit: float, results: Any) -> None:
            # ReduMIS can overrun its limit by minutes. It is then stopped, with no result.
            resource.setrlimit(resource.RLIMIT_CPU, (MOST_PEER_SECONDS,) * 2)
            peer = getattr(chszlablib.IndependenceProblems, method)
            size = peer(graph, time_limit=limit, **options).size
            results.put((size, time.process_time()))

        def solver(limit: float) -> tuple[int, float]:
            context = multiprocessing.get_context("fork")
            results = context.SimpleQueue()
            child = context.Process(target=search, args=(limit, results))
            child.start()
            child.join()
            return (0, math.inf) if results.empty() else results.get()

        return solver

    return {
        "ReduMIS": timed("redumis"),
        "OnlineMIS": timed("online_mis"),
        "CHILS": timed("chils", num_concurrent=1),
    }


def race(folder: Path, p: int) -> Row:
    """The peers get the interference graph for free; stroop's whole process is timed."""
    generate = f"generate --n 2000 --p {p} --format"
    file = folder / "edges.csv"
    file.write_text(stroop(f"{generate} edges").stdout)
    solvers = peer_solvers(stroop(f"{generate} dimacs").stdout)
    results = {name: solver(PEER_SECONDS) for name, solver in solvers.items()}
    leader = max(results, key=lambda name: (results[name][0], -results[name][1]))
    target, peer_seconds = results[leader]
    # The leader may have had its result long before its time ran out.
    for halvings in range(1, 6):
        size, seconds = solvers[leader](PEER_SECONDS / 2**halvings)
        if size < target:
            break
        peer_seconds = min(peer_seconds, seconds)

    def ours(effort: int) -> tuple[int, float]:
        (result,), run = solve([file], f"--format edges --budget 0 --effort {effort}")
        return result["lower"], run.cpu_seconds

    efforts = [64]
    runs = [ours(64)]
    while (runs[-1][0] < target or runs[-1][1] < peer_seconds / 2.2) and (
        runs[-1][1] < PEER_SECONDS
    ):
        efforts.append(2 * efforts[-1])
        runs.append(ours(efforts[-1]))
    matched = [at for at, (size, _) in enumerate(runs) if size >= target]
    whole = runs[matched[0]][1] if matched else math.nan
    # The rest of the process, mostly the spectral bound, does not grow with the effort.
    alone = math.nan
    if matched and len(runs) > 1:
        per_sweep = (runs[-1][1] - runs[0][1]) / (efforts[-1] - efforts[0])
        alone = per_sweep * efforts[matched[0]]
    in_time = [run for run in runs if run[1] <= peer_seconds] or runs[:1]
    sizes = [size or "no result" for size, _ in results.values()]
    sooner = [peer_seconds / whole, peer_seconds / alone]
    return [p, *sizes, peer_seconds, whole, *sooner, in_time[-1][0]]


def peers(folder: Path) -> None:
    header = ["P", "ReduMIS", "OnlineMIS", "CHILS", "best peer, s", "stroop, s"]
    header += ["times sooner", "by local search alone", "stroop in equal time"]
    print_table(header, (race(folder, p) for p in (3, 6, 10)))


def brackets(folder: Path) -> None:
    def row(p: int) -> Row:
        (cell,), run = sweep(folder, f"--n 10000 --p {p} --samples 1")
        lower, bound = float(cell["lower_mean"]), float(cell["ensemble_upper"])
        ratio = f"{bound / lower:.3f}"
        return [p, round(lower), f"{bound:.1f}", ratio, run.cpu_seconds]

    header = ["P", "lower", "bound", "bound / lower", "seconds"]
    print_table(header, map(row, (3, 6, 10, 100, 1000, 5000, 9900)))


def sooner(folder: Path) -> None:
    """The time to reach given sizes, with the effort doubling from the default."""

    def row(p: int, size: int) -> Row:
        for effort in (1000 << doublings for doublings in range(9)):
            flags = f"--n 10000 --p {p} --samples 1 --budget 0 --effort {effort}"
            (cell,), run = sweep(folder, flags)
            lower = round(float(cell["lower_mean"]))
            if lower >= size:
                break
        return [p, size, effort, lower, run.cpu_seconds]

    header = ["P", "size wanted", "effort", "lower", "seconds"]
    print_table(header, [row(3, 5553), row(10, 3146)])


def structured(folder: Path) -> None:
    def row(ensemble: str, p: int) -> Row:
        (cell,), run = sweep(folder, f"--ensemble {ensemble} --n 10000 --p {p}")
        bracket = [round(float(cell[key])) for key in ("lower_mean", "upper_mean")]
        return [ensemble, p, *bracket, run.cpu_seconds]

    rows = (row(name, p) for name in ("ring", "hub") for p in (3, 10, 100, 1000))
    print_table(["ensemble", "P", "lower", "upper", "seconds"], rows)


def optimum(folder: Path, samples: int = 20) -> None:
    def row(n: int, p: int) -> Row:
        files = [folder / f"{sample}.csv" for sample in range(samples)]
        for sample, file in enumerate(files):
            generate = f"generate --n {n} --p {p} --seed 60 --sample {sample}"
            file.write_text(stroop(generate).stdout)
        alone, run = solve(files, "--budget 0")
        exact, _ = solve(files, "")
        hits = sum(a["lower"] == b["upper"] for a, b in zip(alone, exact, strict=True))
        return [n, p, f"{hits} of {samples}", 1000 * run.cpu_seconds / samples]

    cells = [(30, 6), (45, 4), (45, 12), (60, 3), (60, 8), (60, 16), (60, 25), (60, 40)]
    print_table(["N", "P", "optimum found", "ms each"], (row(*cell) for cell in cells))


def million(folder: Path) -> None:
    def rows() -> Iterator[Row]:
        for n in (100_000, 1_000_000):
            (cell,), run = sweep(folder, f"--n {n} --p 10 --samples 1")
            share = float(cell["lower_mean"]) / float(cell["ensemble_upper"])
            per_task = 1e6 * run.cpu_seconds / (10 * n)
            yield [n, f"{share:.1%}", run.cpu_seconds, per_task, run.peak_megabytes]

    print_table(["N", "lower / bound", "seconds", "µs a task", "peak MB"], rows())


def main() -> None:
    parts = (brackets, sooner, structured, optimum, million, peers)
    named: dict[str, Callable[[Path], None]] = {part.__name__: part for part in parts}
    if not set(sys.argv[1:]) <= set(named):
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or list(named)[:-1]:
            print(f"\n### {name}\n")
            named[name](Path(folder))


if __name__ == "__main__":
    main()
