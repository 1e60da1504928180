"""One hard network: on two ranks, interrupted by TERM, and projected to thousands of cores.

Usage: stealing.py [N [P]]

The default network takes about half a minute on one thread, and the script about two minutes.
"""

import json
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

from harness import OPEN_MPI, ROOT, STROOP, Run, print_table, run, stroop

SECONDS_BETWEEN_TERMS = 3


def solve(folder: Path, prefix: str = "", flags: str = "") -> Run:
    """Solve net.csv with one thread in each process. The log goes to the file `log`."""
    command = f"{shlex.quote(STROOP)} -v solve net.csv --json --threads 1 --budget 1e14"
    line = f"exec {prefix} {command} {flags} 2>log"
    return run(["sh", "-c", line], folder, OPEN_MPI, check=not flags)


def interrupted(folder: Path) -> list[Run]:
    """All the runs that one solve takes when each is ended by TERM."""
    timeout = f"timeout --preserve-status {SECONDS_BETWEEN_TERMS}"
    runs: list[Run] = []
    while not runs or runs[-1].status == 75:
        runs.append(solve(folder, timeout, "--checkpoint search.checkpoint"))
    return runs


def answer(done: Run) -> list[int]:
    """The bounds and the nodes."""
    return [json.loads(done.stdout)[key] for key in ("lower", "upper", "nodes")]


def main(n: str = "84", p: str = "10") -> None:
    """Print the tables."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "net.csv").write_text(stroop(f"generate --n {n} --p {p}").stdout)
        alone, ranks = solve(folder), solve(folder, "mpirun -n 2")
        pattern = r"(\d+) messages with subtrees: (\d+) bytes in (\S+) s"
        traffic = re.findall(pattern, (folder / "log").read_text())
        terms = interrupted(folder)
        kilobytes = (folder / "search.checkpoint").stat().st_size / 1e3

    def row(name: str, runs: list[Run]) -> list[object]:
        cpu = sum(done.cpu_seconds for done in runs)
        wall = sum(done.wall_seconds for done in runs)
        same = "yes" if answer(runs[-1]) == answer(alone) else "NO"
        return [
            name,
            cpu,
            cpu / alone.cpu_seconds,
            wall,
            alone.wall_seconds / wall,
            same,
        ]

    ways = {
        "1 thread": [alone],
        "2 one-thread ranks": [ranks],
        f"1 thread, {len(terms) - 1} TERMs": terms,
    }
    header = [f"N = {n}, P = {p} on", "CPU s", "CPU ratio", "wall s", "speed-up"]
    print_table([*header, "same bounds and nodes"], map(row, ways, ways.values()))
    count, size, seconds = (sum(map(float, column)) for column in zip(*traffic))
    microseconds = 1e6 * seconds / count
    print()
    print_table(
        ["messages with subtrees", "mean kB", "mean µs", "last checkpoint, kB"],
        [(round(count), size / count / 1e3, microseconds, kilobytes)],
    )
    program = os.environ.get("PROJECTION", "cargo bench -q --bench projection --")
    print("\n" + run([*shlex.split(program), microseconds], ROOT).stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
