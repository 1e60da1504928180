"""The build's scripts on a mock of a Mac, and the notices that the wheel ships."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def mac(tmp_path):
    """Runs a script with a PATH that has mocks of the Mac's tools and no others."""
    mocks = {
        "uname": "echo Darwin",
        "brew": f'echo "{tmp_path}/opt/$2"',
        "cc": "exit 0",
        "cargo": 'echo "$* $HDF5_DIR $LIBCLANG_PATH $(command -v mpicc)"',
    }
    for name, body in mocks.items():
        program(tmp_path / "bin" / name, body)
    (tmp_path / "bin" / "dirname").symlink_to(shutil.which("dirname"))

    def run(script, *words):
        return subprocess.run(
            [ROOT / "scripts" / script, *words],
            env={"PATH": str(tmp_path / "bin")},
            capture_output=True,
            text=True,
            check=False,
        )

    return run


def program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_homebrews_libraries_are_found(mac, tmp_path):
    opt = tmp_path / "opt"
    for path in [
        "hdf5/include/hdf5.h",
        "llvm/lib/libclang.dylib",
        "open-mpi/bin/mpirun",
    ]:
        program(opt / path, "")
    program(opt / "open-mpi/bin/mpicc", "echo cc")
    assert mac("packages.sh", "build", "mpi").returncode == 0
    found = f"build {opt}/hdf5 {opt}/llvm/lib {opt}/open-mpi/bin/mpicc\n"
    assert mac("cargo.sh", "build").stdout == found


def test_a_mac_is_told_what_to_install(mac):
    done = mac("packages.sh", "mpi")
    assert done.returncode == 1
    assert "brew install open-mpi" in done.stderr and "apt-get" not in done.stderr


def test_the_notices_name_every_crate_in_the_wheel():
    tree = "cargo tree --locked -p stroop-python --features bundled-hdf5 -e normal,no-proc-macro --prefix none"
    listed = subprocess.run(
        tree.split(), cwd=ROOT, capture_output=True, text=True, check=True
    )
    crates = re.findall(r"^(?!stroop)(\S+) v(\S+)", listed.stdout, re.MULTILINE)
    notices = (ROOT / "THIRD-PARTY-NOTICES.txt").read_text()
    missing = {name for name, version in crates if f"{name} {version}" not in notices}
    assert len(crates) > 100 and not missing, "run `make notices`"
    assert all(name in notices for name in ["The HDF Group", "Mark Adler", "Bitstream"])
