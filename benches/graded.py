"""Graded interference from `stroop solve`, beside CP-SAT, on one thread each."""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from harness import print_table, stroop
from numpy.typing import NDArray
from ortools.sat.python import cp_model

Weights = NDArray[np.int64]


def draw(n: int, degree: int | None, seed: int) -> Weights:
    """Log-normal weights in thousandths, since CP-SAT takes only integers."""
    random = np.random.default_rng([n, seed])
    weights = np.ceil(1000 * random.lognormal(size=(n, n))).astype(np.int64)
    if degree is not None:
        weights *= random.permuted(np.tile(np.arange(n) < degree, (n, 1)), axis=1)
    return weights


def cp_sat(
    weights: Weights, percent: int, values: bool, limit: float
) -> tuple[float, float, float]:
    """CP-SAT's bounds, and its processor time without building the model."""
    model = cp_model.CpModel()
    rows: list[list[int]] = weights.tolist()
    sides = range(len(rows))
    pairs = [(i, j) for i in sides for j in sides if rows[i][j]]
    tasks = {pair: model.new_bool_var("") for pair in pairs}
    inputs = [model.new_bool_var("") for _ in sides]
    for k in sides:
        model.add(sum(tasks[i, j] for i, j in pairs if i == k) == inputs[k])
        model.add_at_most_one(tasks[i, j] for i, j in pairs if j == k)
    for (i, j), task in tasks.items():
        others = sum(rows[k][j] * inputs[k] for k in sides if k != i and rows[k][j])
        model.add(others <= percent * rows[i][j] // 100).only_enforce_if(task)
    model.maximize(sum((rows[i][j] if values else 1) * tasks[i, j] for i, j in pairs))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    start = time.process_time()
    solver.parameters.max_time_in_seconds = limit
    status = solver.solve(model)
    seconds = time.process_time() - start
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return 0, float("inf"), seconds
    return solver.objective_value, solver.best_objective_bound, seconds


def compare(options: argparse.Namespace, ratios: list[float]) -> Iterator[list[object]]:
    """A row for each size and objective."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "weights.npy"
        for n in options.n:
            weights = draw(n, options.degree, options.seed)
            np.save(path, weights)
            for values in (False, True):
                flags = f"--tolerance {options.percent / 100}" + " --values" * values
                run = stroop(f"solve {path} {flags} --threads 1 --json")
                ours = json.loads(run.stdout)
                low, high, seconds = cp_sat(
                    weights, options.percent, values, options.limit
                )
                if low > ours["upper"] + 0.5 or high < ours["lower"] - 0.5:
                    raise SystemExit(f"N = {n}: {ours} contradicts {low} to {high}")
                ratios.append(seconds / run.cpu_seconds)
                more = "" if high - low < 0.5 else "> "
                yield [
                    n,
                    "weight" if values else "tasks",
                    f"{ours['lower']:.0f}" + ("" if ours["exact"] else " or more"),
                    run.cpu_seconds,
                    f"{more}{seconds:.2f}",
                    f"{more}{ratios[-1]:.0f}",
                ]


def main() -> None:
    """Print the table and the geometric mean of its ratios."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--n", type=int, nargs="+", default=[15, 20, 25, 30, 35, 40])
    add("--degree", type=int, help="tasks for each input; the default is a full matrix")
    add("--percent", type=int, default=50, help="the tolerance, in hundredths")
    add("--limit", type=float, default=4, help="CP-SAT's seconds for each problem")
    add("--seed", type=int, default=0)
    ratios: list[float] = []
    header = ["N", "maximised", "optimum", "`stroop`, s", "CP-SAT, s", "ratio"]
    print_table(header, compare(parser.parse_args(), ratios))
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.0f}")


if __name__ == "__main__":
    main()
