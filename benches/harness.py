"""What the command-line benchmarks share: the binary, a timer and a table."""

import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STROOP = os.environ.get("STROOP", str(ROOT / "target" / "release" / "stroop"))
# Keeps Open MPI on this machine, and lets it run as root.
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


@dataclass(frozen=True)
class Run:
    """One finished command."""

    stdout: str
    status: int
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run(
    command: Sequence[object],
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    check: bool = True,
) -> Run:
    """Run a command to its end, with `env` added to the environment."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        child = subprocess.Popen(
            words, cwd=cwd, env={**os.environ, **(env or {})}, stdout=out, stderr=err
        )
        _, wait_status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(wait_status)
        out.seek(0)
        err.seek(0)
        if check and child.returncode:
            raise SystemExit(f"{shlex.join(words)} failed:\n{err.read()}")
        cpu = usage.ru_utime + usage.ru_stime
        return Run(out.read(), child.returncode, wall, cpu, usage.ru_maxrss / 1024)


def stroop(
    arguments: str, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> Run:
    """Run `stroop`, with `arguments` split as a shell would."""
    return run([STROOP, *shlex.split(arguments)], cwd, env)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        cells = (
            f"{float(f'{cell:.3g}'):g}" if isinstance(cell, float) else str(cell)
            for cell in row
        )
        print("| " + " | ".join(cells) + " |", flush=True)
