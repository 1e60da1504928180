"""Online backpropagation in `stroop simulate`, beside the same rule in NumPy.

Both run on one core, and are compared by CPU time per trial. A second table counts
the trained graphs that extraction recovers. Usage: training.py
"""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
from harness import print_table, stroop

# N, P, hidden units, networks for stroop, epochs for NumPy.
CASES = [(4, 2, 50, 60, 300), (6, 2, 200, 20, 80), (8, 3, 1000, 1, 6)]

# Networks, and the flags that shape them.
RECOVERIES = [
    (100, "--n 6 --p 2"),
    (100, "--n 6 --p 2 --seed 1"),
    (20, "--n 6 --p 1"),
    (8, "--n 6 --p 3"),
    (3, "--n 6 --p 6"),
    (20, "--n 3 --p 2"),
    (3, "--n 10 --p 3"),
    (10, "--n 4 --p 2 --features 3"),
    (20, "--n 6 --p 2 --hidden 50"),
]


def numpy_seconds_per_trial(n: int, p: int, hidden: int, epochs: int) -> float:
    """Train one network, with the patterns built beforehand and untimed."""
    random = np.random.default_rng(0)
    tasks = [(i, (i + step) % n) for i in range(n) for step in range(p)]
    trials = []
    for (task, (source, sink)), shown in product(
        enumerate(tasks), product(range(2), repeat=n)
    ):
        units = np.zeros(2 * n + len(tasks))
        units[2 * np.arange(n) + shown] = units[2 * n + task] = 1
        target = np.zeros(2 * n)
        target[2 * sink + shown[source]] = 1
        trials.append((units, task, target))
    to_hidden = random.uniform(-0.1, 0.1, (hidden, 2 * n + len(tasks)))
    to_hidden[:, 2 * n :] /= 5
    to_output = random.uniform(-0.1, 0.1, (2 * n, hidden))
    task_to_output = random.uniform(-0.1, 0.1, (len(tasks), 2 * n))

    errors = []
    start = time.process_time()
    for _ in range(epochs):
        total = 0.0
        for trial in random.permutation(len(trials)).tolist():
            units, task, target = trials[trial]
            inner = 1 / (1 + np.exp(2 - to_hidden @ units))
            outer = 1 / (1 + np.exp(2 - to_output @ inner - task_to_output[task]))
            error = outer - target
            total += error @ error
            outer_step = 0.3 * error * outer * (1 - outer)
            inner_step = (outer_step @ to_output) * inner * (1 - inner)
            to_output -= outer_step[:, None] * inner
            task_to_output[task] -= outer_step
            to_hidden -= inner_step[:, None] * units
        errors.append(total)
    seconds = time.process_time() - start
    if errors[-1] > errors[0] / 2:
        raise SystemExit("the NumPy network did not learn")
    return seconds / (epochs * len(trials))


def rows(folder: Path) -> Iterator[list[object]]:
    """Time each case. stroop's time is its whole process, analysis included."""
    for n, p, hidden, networks, epochs in CASES:
        ours = stroop(
            f"simulate --n {n} --p {p} --hidden {hidden} --networks {networks} "
            "--threads 1 --figures none --force --json",
            folder,
        )
        trials = sum(json.loads(ours.stdout)["epochs"]) * n * p * 2**n
        per_trial = ours.cpu_seconds / trials
        peer = numpy_seconds_per_trial(n, p, hidden, epochs)
        per_network = ours.cpu_seconds / networks
        yield [n, p, hidden, per_network, 1e6 * per_trial, 1e6 * peer, peer / per_trial]


def recoveries(folder: Path) -> Iterator[list[object]]:
    """Run each experiment whole, with its figures."""
    for networks, flags in RECOVERIES:
        run = stroop(f"simulate {flags} --networks {networks} --force --json", folder)
        result = json.loads(run.stdout)
        counts = [result[key] for key in ["networks", "recovered", "unclear"]]
        yield [f"`{flags}`", *counts]


if __name__ == "__main__":
    header = ["N", "P", "hidden units", "stroop, s a network"]
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            [*header, "stroop, µs a trial", "NumPy, µs a trial", "ratio"],
            rows(Path(scratch)),
        )
        print()
        print_table(
            ["flags", "networks", "recovered", "unclear"],
            recoveries(Path(scratch)),
        )
