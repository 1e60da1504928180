"""Networks as NumPy, SciPy, pandas, h5py and NetworkX really save them."""

import fcntl
import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

# Rectangular, with an unused input and an unused output.
MATRIX = np.random.default_rng(6).random((7, 9)) < 0.35
MATRIX[4] = MATRIX[:, 8] = False
TASKS = np.argwhere(MATRIX).tolist()
FRAME = pd.DataFrame(MATRIX * 1, list("abcdefg"), [f"key {j}" for j in range(9)])
NAMED = [[FRAME.index[i], FRAME.columns[j]] for i, j in TASKS]
PAIRS = pd.DataFrame(NAMED, columns=["stimulus", "response"])

Writer = Callable[[Path], object]


def profile(file: object, *flags: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["STROOP"], "profile", str(file), "--json", *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def tasks(file: object, *flags: str) -> list[Any]:
    done = profile(file, *flags)
    assert done.returncode == 0, done.stderr
    return sorted(json.loads(done.stdout)["tasks"])


def refusal(file: object) -> str:
    done = profile(file)
    assert done.returncode == 2, done.stdout
    return done.stderr


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", ["?", "u1", "i2", ">i4", "i8", "f2", "f4", ">f8"])
def test_npy(tmp_path: Path, dtype: str, order: Any) -> None:
    np.save(tmp_path / "a.npy", np.array(MATRIX, dtype, order=order))
    assert tasks(tmp_path / "a.npy") == TASKS


def test_an_array_of_tasks_needs_its_flag(tmp_path: Path) -> None:
    np.save(tmp_path / "a.npy", TASKS)
    assert "--format edges" in refusal(tmp_path / "a.npy")
    assert tasks(tmp_path / "a.npy", "--format", "edges") == TASKS


@pytest.mark.parametrize(
    ("array", "phrase"),
    [
        (np.ones(3), "two dimensions"),
        (np.ones((2, 2, 2, 2)), "two dimensions"),
        (np.ones((0, 3)), "no data"),
        (np.eye(3) * 1j, "not real numbers"),
        (np.array([["a", "b"]]), "not real numbers"),
        (np.array([[1, 0, 0], [0, 1, np.nan]]), "row 2, column 3: `NaN`"),
        (np.array([[1, 2, -1, 3]], "i1"), "--threshold"),
    ],
)
def test_other_arrays_are_refused(tmp_path: Path, array: Any, phrase: str) -> None:
    np.save(tmp_path / "a.npy", array)
    assert phrase in refusal(tmp_path / "a.npy")


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("storage", [np.array, scipy.sparse.csc_matrix])
@pytest.mark.parametrize("dtype", ["?", "i4", "f8"])
def test_mat(tmp_path: Path, dtype: str, storage: Any, compressed: bool) -> None:
    workspace = {
        "n": 7,
        "note": "text",
        "A": storage(MATRIX.astype(dtype)),
        "s": {"x": 1},
    }
    scipy.io.savemat(tmp_path / "a.mat", workspace, do_compression=compressed)
    assert tasks(tmp_path / "a.mat") == TASKS


def test_a_variable_is_chosen_by_name(tmp_path: Path) -> None:
    path = tmp_path / "a.mat"
    sparse = scipy.sparse.csc_matrix(MATRIX)
    scipy.io.savemat(path, {"I": np.eye(3), "A": sparse, "note": "text"})
    assert "several matrices (I, A)" in refusal(path)
    assert tasks(f"{path}:A") == TASKS
    assert "no variable or sheet `B`" in refusal(f"{path}:B")
    assert "holds text" in refusal(f"{path}:note")
    scipy.io.savemat(path, {"A": MATRIX * 1.0}, format="4")
    assert "version 5 or later" in refusal(path)


def test_mat_of_version_7_3(tmp_path: Path) -> None:
    path = tmp_path / "a.mat"
    with h5py.File(path, "w", userblock_size=512) as file:
        full = file.create_dataset("full", data=MATRIX.T * 1.0, compression="gzip")
        full.attrs["MATLAB_class"] = np.bytes_("double")
        file["note"] = np.ones((4, 1), "u2")
        file["note"].attrs["MATLAB_class"] = np.bytes_("char")
        columns = scipy.sparse.csc_matrix(MATRIX * 1.0)
        group = file.create_group("sparse")
        group.attrs["MATLAB_sparse"] = np.uint64(len(MATRIX))
        file["run/nested/A"] = MATRIX.T * 2.5
        group.update(data=columns.data, ir=columns.indices, jc=columns.indptr)
    with path.open("r+b") as start:
        start.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    assert tasks(f"{path}:full") == tasks(f"{path}:sparse") == TASKS
    assert tasks(f"{path}:run.nested.A") == TASKS
    with path.open("rb") as locked:
        fcntl.flock(locked, fcntl.LOCK_EX)
        assert tasks(f"{path}:full") == TASKS
    assert "several matrices (full, sparse)" in refusal(path)
    path.write_bytes(path.read_bytes()[:1500])
    assert "cut short or damaged" in refusal(path)


def test_fields_of_structs_and_long_lists_of_variables(tmp_path: Path) -> None:
    path = tmp_path / "a.mat"
    inner = {"note": "text", "empty": [], "A": scipy.sparse.csc_matrix(MATRIX * 2.0)}
    scipy.io.savemat(path, {"run": {"n": 7, "net": inner}}, do_compression=True)
    assert tasks(f"{path}:run.net.A") == TASKS
    scipy.io.savemat(path, {f"A{at}": MATRIX for at in range(130)})
    assert "A99 and 30 more" in refusal(path)


@pytest.mark.parametrize("storage", ["csr", "csc", "coo", "dia"])
def test_npz(tmp_path: Path, storage: str) -> None:
    path = tmp_path / "a.npz"
    scipy.sparse.save_npz(path, scipy.sparse.coo_array(MATRIX * 0.5).asformat(storage))
    assert tasks(path) == TASKS
    np.savez(path, A=MATRIX, B=np.eye(3), n=7, names=["a"])
    assert "several matrices (A, B)" in refusal(path)
    assert tasks(f"{path}:A") == TASKS


def test_sheets(tmp_path: Path) -> None:
    path = tmp_path / "a.xlsx"
    with pd.ExcelWriter(path) as book:
        (FRAME * 3).to_excel(book, sheet_name="web", startrow=2, startcol=1)
        PAIRS.to_excel(book, sheet_name="all pairs", index=False)
        pd.DataFrame().to_excel(book, sheet_name="unused")
    assert "several matrices (web, all pairs)" in refusal(path)
    assert tasks(f"{path}:web") == tasks(f"{path}:all pairs") == NAMED


def test_a_stack_runs_first_in_numpy_and_last_in_matlab(tmp_path: Path) -> None:
    stack = np.array([np.eye(4, 5) * (np.arange(5) < size) for size in (3, 0, 4)])
    np.save(tmp_path / "c.npy", stack)
    np.save(tmp_path / "f.npy", np.asfortranarray(stack))
    scipy.io.savemat(tmp_path / "5.mat", {"nets": np.moveaxis(stack, 0, 2)})
    with h5py.File(tmp_path / "7.mat", "w", userblock_size=512) as file:
        file["nets"] = np.moveaxis(stack, 0, 2).T
    with (tmp_path / "7.mat").open("r+b") as start:
        start.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    for path in tmp_path.iterdir():
        printed = subprocess.check_output(
            [os.environ["STROOP"], "solve", path, "--json"]
        )
        answers = [json.loads(line) for line in printed.splitlines()]
        assert [(one["index"], one["lower"]) for one in answers] == [
            (0, 3),
            (1, 0),
            (2, 4),
        ]


def test_profile_describes_each_network_of_a_stack(tmp_path: Path) -> None:
    np.save(tmp_path / "a.npy", [np.eye(3), np.ones((3, 3))])
    lines = profile(tmp_path / "a.npy").stdout.splitlines()
    assert [json.loads(line)["capacity"] for line in lines] == [3, 1]


def write_market(matrix: Any) -> Writer:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            scipy.io.mmwrite(file, matrix)

    return write


TEXT_WRITERS: dict[str, tuple[Writer, list[Any]]] = {
    "savetxt": (lambda path: np.savetxt(path, MATRIX), TASKS),
    "savetxt header": (lambda path: np.savetxt(path, MATRIX, "%d", header="A"), TASKS),
    "savetxt tasks": (lambda path: np.savetxt(path, TASKS), TASKS),
    "counts": ((FRAME * np.arange(1, 10)).to_csv, NAMED),
    "weights": (lambda path: np.savetxt(path, MATRIX * -0.25), TASKS),
    "market": (write_market(scipy.sparse.coo_array(MATRIX * 3)), TASKS),
    "full market": (write_market(MATRIX * 0.5), TASKS),
    "frame": (FRAME.to_csv, NAMED),
    "frame of bool": (lambda path: FRAME.astype(bool).to_csv(path, sep="\t"), NAMED),
    "frame, as in R": (lambda path: FRAME.to_csv(path, index_label=False), NAMED),
    "frame, German": (
        lambda path: (FRAME / 1).to_csv(path, sep=";", decimal=","),
        NAMED,
    ),
    "unnamed frame": (pd.DataFrame(MATRIX * 1).to_csv, TASKS),
    "no index": (
        lambda path: pd.DataFrame(MATRIX * 1).to_csv(path, index=False),
        TASKS,
    ),
    "crosstab": (pd.crosstab(PAIRS.stimulus, PAIRS.response).to_csv, NAMED),
    "pairs": (PAIRS.to_csv, NAMED),
    "unnamed pairs": (pd.DataFrame(NAMED).to_csv, NAMED),
    "long form": (
        FRAME.rename_axis(index="input", columns="output")
        .stack()
        .rename("value")
        .to_csv,
        NAMED,
    ),
}


@pytest.mark.parametrize("name", TEXT_WRITERS)
def test_text(tmp_path: Path, name: str) -> None:
    write, expected = TEXT_WRITERS[name]
    write(tmp_path / "a.txt")
    assert tasks(tmp_path / "a.txt") == expected


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("sides_first", [False, True])
def test_networkx_agrees_on_its_own_edge_lists(
    tmp_path: Path, seed: int, sides_first: bool
) -> None:
    graph = nx.bipartite.random_graph(7, 9, 0.3, seed)
    if not sides_first:
        # Built edge by edge, a graph is written with its edges either way round.
        graph = nx.Graph(list(graph.edges))
    nx.write_edgelist(graph, tmp_path / "a.txt")
    interference = nx.power(nx.line_graph(graph), 2)
    sizes = [
        len(tasks) for tasks in nx.enumerate_all_cliques(nx.complement(interference))
    ]
    found = json.loads(profile(tmp_path / "a.txt").stdout)
    assert found["sets_by_size"] == np.bincount([0, *sizes]).tolist()
