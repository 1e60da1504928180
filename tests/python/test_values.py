"""Values reach the solver as their users see them, from files and from Python's objects."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from pathlib import Path
from typing import Any

import h5py
import networkx as nx
import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse
import stroop

pytestmark = pytest.mark.filterwarnings("ignore:every task has weight 1")

# The two tasks on the diagonal run together just if the other weight is within the tolerance.
TIE = [[1, 0.3, 0, 0], [0, 1, 0, 0]]
TABLE = [["input", "output"], ["hue", "say"], ["word", "key"], ["tone", "look"]]


def assert_ties(network: Any) -> None:
    found = stroop.solve(network, format="matrix", tolerance=[0.3, 0.29999999])
    assert [each.lower for each in found] == [2, 1]


def save_7_3(path: Path, matrix: Any) -> None:
    with h5py.File(path, "w", userblock_size=512) as file:
        file["A"] = matrix.T
    with path.open("r+b") as start:
        start.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


@pytest.mark.parametrize("dtype", ["f2", ">f2", "f4", ">f4"])
def test_short_floats_are_their_shortest_decimals(tmp_path: Path, dtype: str) -> None:
    array = np.array(TIE, dtype)
    np.save(tmp_path / "a.npy", array)
    np.savez(tmp_path / "a.npz", array)
    scalars = [[1, array[0, 1], 0, 0], TIE[1]]
    for form in [array, list(array), [array[0], TIE[1]], np.ma.array(array), scalars]:
        assert_ties(form)
    for form in [np.array(scalars, object), *tmp_path.iterdir()]:
        assert_ties(form)
    found = stroop.solve_many([array, np.array(TIE)], tolerance=0.3)
    assert [each.lower for each in found] == [2, 2]


def test_singles_in_other_containers(tmp_path: Path) -> None:
    array = np.array(TIE, "f4")
    sparse = scipy.sparse.csr_array(array)
    scipy.sparse.save_npz(tmp_path / "a.npz", sparse)
    scipy.io.savemat(tmp_path / "5.mat", {"A": array})
    save_7_3(tmp_path / "7.mat", array)
    for form in [sparse, *tmp_path.iterdir()]:
        assert_ties(form)
    graph = nx.DiGraph([("hue", "say", {"weight": array[0, 1]})])
    assert stroop.solve(graph, threshold=0.3).lower == 0


def test_every_half_is_read_as_numpy_prints_it() -> None:
    halves = np.arange(1, 0x7C00, dtype="u2").view("f2")
    stack = np.zeros((len(halves), 1, 4), "f2")
    stack[:, 0, 0] = halves
    found = stroop.solve_many(stack, values=True)
    assert [each.lower for each in found] == [float(str(half)) for half in halves]


@pytest.mark.parametrize(
    ("repeats", "total"),
    [(np.array([True, True]), 1), (np.array([1, 1]), 2), (np.float32([0.1, 0.2]), 0.3)],
)
def test_repeats_add_up_as_in_scipy(tmp_path: Path, repeats: Any, total: float) -> None:
    for matrix in [
        scipy.sparse.coo_array((repeats, ([0, 0], [1, 1])), (2, 4)),
        scipy.sparse.csr_array((repeats, [1, 1], [0, 2, 2]), (2, 4)),
    ]:
        scipy.sparse.save_npz(tmp_path / "a.npz", matrix)
        for form in [matrix, tmp_path / "a.npz"]:
            assert stroop.solve(form, values=True).lower == total
        assert len(matrix.data) == 2


def test_a_repeat_in_a_pattern_is_one(tmp_path: Path) -> None:
    path = tmp_path / "a.mtx"
    path.write_text(
        "%%MatrixMarket matrix coordinate pattern general\n2 4 2\n1 2\n1 2\n"
    )
    assert stroop.solve(path, threshold=1).lower == 0


@pytest.mark.parametrize("order", "<>=")
@pytest.mark.parametrize("code", "?bBhHiIlLqQefdg")
def test_any_byte_order_and_alignment(order: str, code: str) -> None:
    array = np.eye(3, 4).astype(np.dtype(code).newbyteorder(order))
    shifted = np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1)
    for form in [array, shifted.reshape(3, 4)]:
        assert stroop.solve(form, values=True).lower == 3


def test_arrays_from_loadmat_and_h5py(tmp_path: Path) -> None:
    scipy.io.savemat(tmp_path / "5.mat", {"A": TIE, "S": scipy.sparse.csc_array(TIE)})
    save_7_3(tmp_path / "7.mat", np.array(TIE).T)
    loaded = scipy.io.loadmat(tmp_path / "5.mat")
    with h5py.File(tmp_path / "7.mat") as file:
        for form in [loaded["A"], loaded["S"], file["A"], file["A"][:]]:
            assert_ties(form)


def test_masks_are_never_lost() -> None:
    masked = np.ma.masked_equal([[1, 9, 0, 0], [0, 1, 0, 0]], 9)
    for form in [masked, list(masked), tuple(masked), [list(row) for row in masked]]:
        with pytest.raises(ValueError, match="row 1, column 2: `NaN`"):
            stroop.solve(form)
        with pytest.raises(ValueError, match=r"networks\[1\]: row 1, column 2: `NaN`"):
            stroop.solve_many([masked.data, form])


def test_an_edge_of_a_graph_is_an_edge_whatever_its_weight() -> None:
    graph = nx.Graph([(0, 1, {"weight": 0}), (2, 3, {"weight": 2})])
    assert stroop.solve_graph(graph).lower == 2
    assert stroop.solve_graph(graph.subgraph([0, 1]), clique=True).lower == 2
    assert [each.lower for each in stroop.solve_graph(graph, threshold=[0, 2])] == [
        3,
        4,
    ]


def test_an_error_in_a_batch_names_its_item_and_its_file(tmp_path: Path) -> None:
    stack, bad, eye = tmp_path / "stack.npy", tmp_path / "bad.npy", np.eye(3, 4)
    np.save(stack, [eye, eye, eye])
    np.save(bad, eye * np.nan)
    for item, kind, cause in [
        (bad, ValueError, r".*bad\.npy: row 1"),
        (tmp_path / "absent", ValueError, "cannot read .*absent"),
        (eye * np.nan, ValueError, "row 1"),
        ([1, 0], ValueError, "the array must have 2 axes"),
        (eye * 1j, TypeError, ".*complex"),
        (nx.Graph([(0, 1, {"weight": None})]), TypeError, "the edge between `0`"),
    ]:
        for first in [stack, eye]:
            with pytest.raises(kind, match=rf"^networks\[1\]: {cause}"):
                stroop.solve_many([first, item])


def test_an_error_after_reading_names_its_file(tmp_path: Path) -> None:
    large = np.ones((300, 300), bool)
    np.save(tmp_path / "a.npy", [np.eye(300, dtype=bool), large])
    with pytest.raises(ValueError, match=r"^networks\[1\]: .*a\.npy: matrix 1 of"):
        stroop.solve_many([np.eye(3), tmp_path / "a.npy"], kernel="graph")


def sheet(folder: Path, rows: list[Any], *merged: str, **parts: str) -> Path:
    """A workbook, in whose XML each value of `parts` replaces the element of its name."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(folder / "plain.xlsx")
    with (
        zipfile.ZipFile(folder / "plain.xlsx") as plain,
        zipfile.ZipFile(folder / "a.xlsx", "w") as edited,
    ):
        for name in plain.namelist():
            xml = plain.read(name).decode()
            for tag, element in parts.items():
                xml = re.sub(rf"<{tag}\b[^>]*/>|<{tag}></{tag}>", element, xml)
            edited.writestr(name, xml)
    return folder / "a.xlsx"


def test_a_formula_counts_only_once_it_is_calculated(tmp_path: Path) -> None:
    rows = [[1, 0, 0, 0], [0, 1, 0, "=A1-1"], [0, 0, 0, 1]]
    assert stroop.solve(sheet(tmp_path, rows, v="<v>0</v>", calcPr="")).lower == 3
    assert stroop.solve(sheet(tmp_path, rows, v="<v>1</v>")).lower == 2
    # XlsxWriter leaves a 0, and asks Excel to calculate on loading.
    for value in ["<v/>", "<v>0</v>"]:
        with pytest.raises(ValueError, match="cell D2 .* never calculated"):
            stroop.solve(sheet(tmp_path, rows, v=value))
    with pytest.raises(ValueError, match="cell AB1 "):
        stroop.solve(sheet(tmp_path, [[None] * 27 + ["=1"]]))


def test_a_merged_cell_fills_its_range_unless_it_is_a_title(tmp_path: Path) -> None:
    rows = [["Our tasks"], [], *TABLE, [None, "nod"]]
    found = stroop.profile(sheet(tmp_path, rows, "A1:B2", "A6:A7"))
    expected = [*map(tuple, TABLE[1:]), ("tone", "nod")]
    assert sorted(found.tasks) == sorted(expected)


def test_merged_ranges_hide_values_and_keep_within_limits(tmp_path: Path) -> None:
    def merged(rows: list[Any], cells: str) -> Path:
        element = f'<mergeCells><mergeCell ref="{cells}"/></mergeCells>'
        return sheet(tmp_path, rows, pageMargins=element)

    assert stroop.solve(merged([[1, 0, 0, 0], [0, 1, 0, 0]], "A1:B1")).lower == 1
    assert stroop.solve(merged([["Our tasks"], *TABLE], "A1:XFD1")).lower == 3
    with pytest.raises(ValueError, match="limit of 250000000"):
        stroop.solve(merged([[1]], "A1:XFD1048576"))


def test_labels_in_a_sheet_may_hold_separators(tmp_path: Path) -> None:
    tasks = [("hue, dark", 'say "a"'), ("word; long", "key # 1"), ("tone|low", "look")]
    assert stroop.solve(sheet(tmp_path, [TABLE[0], *tasks])).tasks == tasks


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files(tmp_path: Path, module: Any) -> None:
    path = tmp_path / "packed"
    streams = [module.compress(f"{a},{b}\n".encode()) for a, b in TABLE]
    path.write_bytes(b"".join(streams))
    assert stroop.solve(path).lower == 3
    np.save(tmp_path / "a.npy", TIE)
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "a.npy", "a.npy")
    for name, kind in [("a.npy", "a compressed .npy"), ("a.tar", "a tar archive")]:
        path.write_bytes(module.compress((tmp_path / name).read_bytes()))
        with pytest.raises(ValueError, match=kind):
            stroop.solve(path)


@pytest.mark.parametrize("size", [2, 9, 62, 63, 100])
@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("kind", ["graph6", "sparse6"])
def test_graph6_is_named(tmp_path: Path, size: int, header: bool, kind: str) -> None:
    graph = nx.gnp_random_graph(size, 0.9, seed=1)
    getattr(nx, f"write_{kind}")(graph, tmp_path / "a", header=header)
    with pytest.raises(ValueError, match=f"nx.read_{kind}"):
        stroop.solve_graph(tmp_path / "a")


def test_a_number_beside_a_cell_array_is_not_the_network(tmp_path: Path) -> None:
    path, cells = tmp_path / "a.mat", np.array([np.eye(2), np.eye(3)], object)
    scipy.io.savemat(path, {"nets": cells, "n": 1, "kept": [1, 0]})
    for name in [path, f"{path}:nets"]:
        with pytest.raises(ValueError, match=r"cell array.*cat\(3, nets\{:\}\)"):
            stroop.solve(name)
    scipy.io.savemat(path, {"nets": cells, "A": np.eye(3)})
    assert stroop.solve(path).lower == 3
