"""What a sweep costs besides its searches, and how it scales.

Usage: sweep.py [scaling] [projection] [throughput] [large] [networks] [shards]
"""

import heapq
import random
import re
import shlex
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
from harness import OPEN_MPI, ROOT, STROOP, Run, print_table, run, stroop

FIGURE3 = shlex.quote(str(ROOT / "jobs" / "figure3.toml"))


def sweep(folder: Path, job: str, ranks: int = 1) -> Run:
    """Sweep into a fresh out.h5. The log is part of the output."""
    (folder / "out.h5").unlink(missing_ok=True)
    launcher = f"mpirun -n {ranks} " if ranks > 1 else ""
    line = f"exec {launcher}{shlex.quote(STROOP)} -v sweep {job} -o out.h5 2>&1"
    return run(["sh", "-c", line], folder, OPEN_MPI)


def saving_seconds(done: Run) -> list[float]:
    """How long each save took."""
    return [float(time) for time in re.findall(r"saved in (\S+) s", done.stdout)]


def column(folder: Path, name: str) -> list[float]:
    """One column of out.h5's samples."""
    with h5py.File(folder / "out.h5") as file:
        return list(file["samples"][name][:].tolist())


def scaling(folder: Path) -> None:
    """Figure 3 on threads and on ranks."""
    ways = {"1 thread": (1, 1), "2 threads": (2, 1), "2 one-thread ranks": (1, 2)}
    runs = {
        name: sweep(folder, f"{FIGURE3} --threads {threads}", ranks)
        for name, (threads, ranks) in ways.items()
    }
    alone = runs["1 thread"].wall_seconds
    rows = [
        (name, done.cpu_seconds, done.wall_seconds, alone / done.wall_seconds)
        for name, done in runs.items()
    ]
    print_table(["Figure 3 on", "CPU s", "wall s", "speed-up"], rows)


def makespan(
    cells: list[list[float]], samples: int, cores: int, per_batch: float
) -> float:
    """Simulate one-thread ranks that are served in turn, by the scheduler's rule."""
    lasting, part_of_share, latency = max(0.1, 1e-3 * cores), 0.25, 2e-3
    draw = random.Random(0)
    means = sorted(((sum(cell) / len(cell), cell) for cell in cells), reverse=True)
    left = samples * sum(mean for mean, _ in means)
    free_at, coordinator = [0.0] * cores, 0.0
    for mean, recorded in means:
        pending = samples
        while pending:
            seconds = min(lasting, max(lasting / 50, part_of_share * left / cores))
            count = min(pending, max(1, int(seconds / mean)))
            coordinator = max(coordinator, free_at[0]) + per_batch
            work = count * draw.choice(recorded)
            heapq.heapreplace(free_at, coordinator + latency + work)
            pending, left = pending - count, left - count * mean
    return max(free_at)


def projection(folder: Path) -> None:
    """Measure what rank 0 spends on a batch and on saving, and project from that."""
    done = sweep(folder, "--n 40,48,56 --p 3:20 --samples 4 --threads 1", ranks=2)
    served = re.findall(r"served (\d+) batches in (\S+) s", done.stdout)[0]
    per_batch = float(served[1]) / int(served[0])
    costs = defaultdict(list)
    for n, p, seconds in zip(*(column(folder, key) for key in ["n", "p", "seconds"])):
        costs[n, p].append(seconds)
    cells = list(costs.values())
    many = 1_000_000
    per_saved = sum(saving_seconds(sweep(folder, f"--n 4 --p 2 --samples {many}"))[-1:])
    per_saved /= many
    print_table(
        ["rank 0 spends on", "µs"],
        [("a batch", 1e6 * per_batch), ("saving a sample", 1e6 * per_saved)],
    )
    print()

    def rows() -> Iterator[tuple[object, ...]]:
        for samples in [10_000, 100_000, 1_000_000]:
            work = samples * sum(sum(cell) / len(cell) for cell in cells)
            for cores in [1_000, 10_000]:
                wall = makespan(cells, samples, cores, per_batch)
                wall += per_saved * samples * len(cells)
                efficiency = f"{work / cores / wall:.0%}"
                yield f"{samples:,}", work / 3600, f"{cores:,}", wall, efficiency

    header = ["samples a cell", "core-hours", "cores", "wall s", "projected efficiency"]
    print_table(header, rows())


def throughput(folder: Path) -> None:
    """Whole samples a second on one thread. At P = 2 there is no search."""

    def rows() -> Iterator[tuple[object, ...]]:
        for n, samples in [(10, 10_000), (20, 1_000), (30, 200)]:
            done = sweep(folder, f"--n {n} --samples {samples} --threads 1")
            outside = 1 - sum(column(folder, "seconds")) / done.wall_seconds
            unsearched = sweep(folder, f"--n {n} --p 2 --samples 100000 --threads 1")
            rates = n * samples / done.cpu_seconds, 100_000 / unsearched.cpu_seconds
            yield n, *(f"{rate:,.0f}" for rate in rates), f"{outside:.1%}"

    header = ["N", "samples a second, every P", "at P = 2", "bookkeeping, every P"]
    print_table(header, rows())


def large(folder: Path) -> None:
    """Many samples, and many cells."""
    jobs = {
        "10,000,000 samples": "--n 2:6 --p 1,2 --samples 1000000",
        "100,000 cells": "--ensemble ring,hub --n 1:1025 --p 1:50 --budget 1e4",
    }

    def rows() -> Iterator[tuple[object, ...]]:
        for name, job in jobs.items():
            done = sweep(folder, job)
            saves = saving_seconds(done)
            again = stroop(f"sweep {job} -o out.h5", folder)
            size = (folder / "out.h5").stat().st_size / 1e6
            peak = max(done.peak_megabytes, again.peak_megabytes)
            timings = done.wall_seconds, sum(saves[:-1]), saves[-1], again.wall_seconds
            yield name, *timings, round(peak), size

    header = ["job", "wall s", "checkpoints s", "last save s", "run again s"]
    print_table([*header, "peak MB", "file MB"], rows())


def networks(folder: Path) -> None:
    """One sample at each corner of the size limit, with the least search."""

    def rows() -> Iterator[tuple[object, ...]]:
        for n, p in [(1_000_000, 10), (10_000, 500), (10_000, 5_000), (10_000, 9_999)]:
            done = sweep(folder, f"--n {n} --p {p} --samples 1 --effort 1 --budget 0")
            yield f"{n:,}", f"{p:,}", done.cpu_seconds, round(done.peak_megabytes)

    print_table(["N", "P", "CPU s", "peak MB"], rows())


def shards(folder: Path) -> None:
    """`status` and `merge` on 1,000 shards of a million samples."""
    count = 1000
    (folder / "job.toml").write_text('n = "2:26"\np = "1:2"\nsamples = 20000\n')

    def make(index: int) -> None:
        stroop(f"sweep job.toml --threads 1 --shard {index}/{count} -o {index}", folder)

    # Each is made under a name of its own, so that it does not read the others.
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(make, range(count)))
    parts = [f"job.shard-{index}-of-{count}.h5" for index in range(count)]
    for index, part in enumerate(parts):
        (folder / part.replace("job", str(index))).rename(folder / part)
    commands = {"status": "job.toml", "merge": " ".join(parts) + " -o job.h5"}
    runs = ((name, stroop(f"{name} {rest}", folder)) for name, rest in commands.items())
    rows = (
        (name, done.cpu_seconds, done.wall_seconds, done.peak_megabytes)
        for name, done in runs
    )
    print_table(["on 1,000 shards", "CPU s", "wall s", "peak MB"], rows)


def main() -> None:
    """Run the named benchmarks, or all."""
    benchmarks = [scaling, projection, throughput, large, networks, shards]
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    if not set(sys.argv[1:]) <= set(by_name):
        raise SystemExit(__doc__)
    for name in sys.argv[1:] or by_name:
        with tempfile.TemporaryDirectory() as folder:
            by_name[name](Path(folder))
        print()


if __name__ == "__main__":
    main()
