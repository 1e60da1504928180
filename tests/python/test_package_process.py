"""The Python package among threads, signals, forks, terminals and other libraries."""

import os
import pty
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import nbclient
import nbformat
import pytest
import stroop

NOTEBOOK = Path(__file__).parents[2] / "docs" / "examples" / "stroop.ipynb"
HOPELESS = "stroop.generate('regular', 104, 10), budget=1e18, effort=5"
# Only a test that hangs reaches this.
PATIENCE = 300


def python(code: str, folder: Path) -> None:
    subprocess.run(
        [sys.executable, "-c", code], cwd=folder, check=True, timeout=PATIENCE
    )


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def interrupted(
    call: str, folder: Path, is_ready: Callable[[], object] = object
) -> bytes:
    """Press Ctrl-C once a call shows progress in a terminal, and give what it showed."""
    code = f"""
import signal, stroop, numpy
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    {call}
except KeyboardInterrupt:
    print(stroop.solve(numpy.eye(40)).lower)
"""
    screen, terminal = pty.openpty()
    streams = {"stdout": subprocess.PIPE, "stderr": terminal}
    with subprocess.Popen([sys.executable, "-c", code], cwd=folder, **streams) as child:
        os.close(terminal)
        try:
            shown = os.read(screen, 4096)
            wait_until(is_ready)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=PATIENCE)[0] == b"40\n", shown
        finally:
            child.kill()
            os.close(screen)
    return shown


@pytest.mark.parametrize(
    "call",
    [
        f"stroop.solve({HOPELESS})",
        "stroop.solve_many([stroop.generate('regular', 104, 10)] * 9, budget=1e18)",
        "stroop.profile(stroop.generate('regular', 20, 3), null=10**7)",
        "stroop.profile(stroop.generate('regular', 60, 3), maximal=True)",
        "stroop.simulate(networks=10_000)",
    ],
)
def test_a_long_call_shows_progress_and_stops_on_ctrl_c(
    call: str, tmp_path: Path
) -> None:
    assert interrupted(call, tmp_path).startswith(b"\r")


def test_ctrl_c_keeps_saved_work(tmp_path: Path) -> None:
    job = "n=[10, 104], p=10, samples=2, budget=1e18, effort=5, output='kept.h5'"
    interrupted(f"stroop.sweep({job})", tmp_path, (tmp_path / "kept.h5").exists)
    kept = stroop.sweep(n=3, p=1, output=tmp_path / "kept.h5")
    assert 104 in kept.n and kept.sample_count.sel(n=3, p=1) == 30
    checkpoint = tmp_path / "search"
    interrupted(
        f"stroop.solve({HOPELESS}, checkpoint='search')", tmp_path, checkpoint.exists
    )
    assert checkpoint.stat().st_size > 0


def test_other_threads_run_during_a_call(tmp_path: Path) -> None:
    # The call ends only once this thread has written to the pipe that it reads.
    os.mkfifo(pipe := tmp_path / "network.csv")
    found = []
    thread = threading.Thread(target=lambda: found.append(stroop.solve(pipe)))
    thread.start()
    assert stroop.solve(stroop.generate("ring", 50, 3), threads=1).lower == 25
    pipe.write_text("input,output\nink,say\nword,point\n")
    thread.join()
    assert found[0].lower == 2


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_solve_after_their_parent_has(method: str, tmp_path: Path) -> None:
    code = f"""
import multiprocessing, stroop
networks = [stroop.generate("regular", n, 4) for n in (10, 30, 45)]
calls = [
    (stroop.solve, networks), (stroop.profile, networks[:1]), (stroop.solve_many, [networks])
]
expected = [list(map(*call)) for call in calls]
with multiprocessing.get_context("{method}").Pool(2) as pool:
    assert [pool.map(*call) for call in calls] == expected
"""
    python(code, tmp_path)


@pytest.mark.parametrize("order", ["stroop, h5py, netCDF4", "netCDF4, h5py, stroop"])
def test_three_copies_of_hdf5_share_a_process(order: str, tmp_path: Path) -> None:
    code = f"""
import {order}
for n in (5, 6):
    grid = stroop.sweep(n=n, output="a.h5")
    with h5py.File("a.h5") as first, netCDF4.Dataset("a.h5") as second:
        assert first["sample_count"][:].sum() == second["sample_count"][:].sum() > 0
        assert first["n"][-1] == n
"""
    python(code, tmp_path)


def test_only_numpy_is_needed(tmp_path: Path) -> None:
    code = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "scipy", "networkx", "xarray"]))
import stroop
assert "numpy" not in sys.modules
assert stroop.solve([[1, 0], [0, 1]]).lower == stroop.profile([[1, 0], [0, 1]]).capacity
try:
    stroop.sweep(n=3)
except ImportError as error:
    sys.exit("pip install xarray" not in str(error))
sys.exit(1)
"""
    python(code, tmp_path)


@pytest.fixture
def script(tmp_path: Path) -> Path:
    """The `stroop` command, as pip writes it."""
    path = tmp_path / "stroop"
    path.write_text(f"#!{sys.executable}\nfrom stroop.__main__ import main\nmain()\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    "words",
    ["--version", "", "solve absent.csv", "solve --budgt", "generate --n 9 --p 2"],
)
def test_the_command_behaves_like_the_binary(words: str, script: Path) -> None:
    ours, binary = (
        subprocess.run([program, *words.split()], capture_output=True, check=False)
        for program in (script, os.environ["STROOP"])
    )
    assert ours.returncode == binary.returncode
    assert (ours.stdout, ours.stderr) == (binary.stdout, binary.stderr)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_the_command_saves_on_a_signal(stop: signal.Signals, script: Path) -> None:
    words = ["sweep", "--n=104", "--p=10", "--budget=1e18", "--effort=5", "--threads=1"]
    with subprocess.Popen([script, *words], cwd=script.parent) as child:
        try:
            wait_until((script.parent / "sweep.h5").exists)
            child.send_signal(stop)
            assert child.wait(PATIENCE) == 75
        finally:
            child.kill()


def test_batch_scripts_call_the_command(script: Path) -> None:
    (script.parent / "job.toml").write_text('n = "1:5"\n[slurm]\narray = 2\n')
    words = ["./stroop", "submit", "job.toml", "--dry-run"]
    # With this PATH, SLURM's commands cannot be found.
    env = {**os.environ, "PATH": str(script.parent)}
    text = subprocess.check_output(words, cwd=script.parent, env=env, text=True)
    lines = [line for line in text.splitlines() if line.startswith("stroop=")]
    assert [shlex.split(line) for line in lines] == [[f"stroop={script}"]] * 2


def test_the_notebook_runs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    notebook = nbformat.read(NOTEBOOK, 4)
    sizes = next(
        cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])
    )
    sizes.source += "\nLARGEST_EXACT, LARGEST, SAMPLES = 12, 100, 3"
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    nbclient.execute(notebook, cwd=tmp_path, timeout=PATIENCE)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 4
