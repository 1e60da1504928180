"""Compares `stroop plan` with real runs: python benches/plan.py [FLAGS_OF_A_JOB...]"""

import json
import random
import sys
import tempfile
from pathlib import Path

import h5py
from harness import print_table, stroop

JOBS = [
    "--ensemble regular,ring --n 1:44 --samples 20",
    "--n 58,62 --p 3,5,9,14 --samples 2",
    "--ensemble bernoulli,out-regular --n 20:70:10 --p 2,3,5,9,20 --samples 4 --budget 3e6",
    "--n 300:30000:x10 --p 4,8 --samples 2 --effort 100",
    "--n 8:16 --samples 1000",
    "--n 20:36:4 --samples 4 --kernel graph",
    "--ensemble power-law:2.5 --n 50,200 --p 3,6 --samples 10 --budget 1e6 --measure capacity,effective",
]

Cell = tuple[str, int, int]


def inexact_cells(results: Path) -> set[Cell]:
    """The cells of a results file that have an inexact sample."""
    with h5py.File(results) as file:
        names, table = file["ensemble"].asstr()[:], file["samples"]
        inexact = table["lower"][:] < table["upper"][:]
        ensemble, n, p = (
            table[key][:][inexact].tolist() for key in ("ensemble", "n", "p")
        )
        return set(zip(names[ensemble], n, p, strict=True))


def compare(job: str) -> list[object]:
    """Plan a job and then run it, on one thread and a fresh seed."""
    flags = f"{job} --threads 1 --seed {random.randrange(10**9)}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pilot = stroop(f"plan --json {flags}", folder)
        real = stroop(f"sweep {flags}", folder)
        inexact = inexact_cells(folder / "sweep.h5")
    plan = json.loads(pilot.stdout)
    named, borderline = (
        {(cell["ensemble"], cell["n"], cell["p"]) for cell in plan[key]}
        for key in ("inexact", "borderline")
    )
    predicted = 3600 * plan["core_hours"]
    return [
        f"`{job}`",
        pilot.wall_seconds,
        predicted,
        real.cpu_seconds,
        predicted / real.cpu_seconds,
        f"{plan['memory_bytes'] >> 20} / {real.peak_megabytes:.0f}",
        f"{len(inexact & (named | borderline))} of {len(inexact)}",
        len(named - inexact),
    ]


if __name__ == "__main__":
    header = [
        "job",
        "pilot, s",
        "predicted, s",
        "real, s",
        "ratio",
        "MB allowed / used",
    ]
    header += ["inexact cells foreseen", "false alarms"]
    print_table(header, map(compare, sys.argv[1:] or JOBS))
