"""Reduces users' objects to the plain forms of `python/src/data.rs`.

pandas, SciPy and NetworkX are never imported here. An object of theirs can only exist once
the user has imported them.
"""

import os
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._results import Labels

Data = tuple[str, Any]
NO_NAMES = (None, None)
NATIVE_TYPES = frozenset(map(np.dtype, (np.float64, np.int64, np.uint8)))


class Network(np.ndarray[Any, Any]):
    """An array that is known to have a row per input, even if it happens to be symmetric."""

    def __array_wrap__(
        self, array: Any, context: Any = None, scalar: bool = False
    ) -> Any:
        # Arithmetic on a network gives an ordinary array.
        plain = np.asarray(array)
        return plain[()] if plain.ndim == 0 else plain


def network(shape: tuple[int, int], tasks: NDArray[Any]) -> NDArray[np.int64]:
    matrix = np.zeros(shape, np.int64)
    matrix[tasks[:, 0], tasks[:, 1]] = 1
    return matrix.view(Network)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_a(value: object, module: str, *names: str) -> bool:
    loaded = sys.modules.get(module)
    return isinstance(value, tuple(getattr(loaded, name, ()) for name in names))


def read(
    value: Any, axes: tuple[int, ...] = (2,), format: str | None = None
) -> tuple[Data, Labels | None]:
    """The plain form of `value`, and its labels. An array must have one of these numbers of `axes`."""
    if not isinstance(value, np.ndarray):
        if is_path(value):
            return ("path", os.fspath(value)), None
        if is_a(value, "networkx", "Graph"):
            return read_graph(value)
        if is_a(value, "pandas", "DataFrame"):
            return read_frame(value, format)
        if is_a(value, "scipy.sparse", "spmatrix", "sparray"):
            return read_sparse(value, NO_NAMES), None
    array = numbers(value)
    check_axes(array.ndim, axes)
    return ("dense", (array, NO_NAMES, type(value) is Network)), None


def check_axes(count: int, axes: tuple[int, ...]) -> None:
    if count not in axes:
        advice = "; solve_many takes a stack of networks" if count == 3 else ""
        wanted = " or ".join(map(str, axes))
        raise ValueError(f"the array must have {wanted} axes, not {count}{advice}")


def numbers(value: Any) -> NDArray[Any]:
    """An array of a type that the native module reads, copied only if it must be."""
    if type(value) is not np.ndarray and is_a(value, "numpy.ma", "MaskedArray"):
        value = value.astype(float).filled(np.nan)
    array = np.asarray(value, order="C")
    kind = array.dtype.kind
    if array.dtype in NATIVE_TYPES and array.ndim and array.flags.aligned:
        return array
    if kind not in "biufO" or array.ndim == 0:
        what = f"{array.dtype.name} entries" if array.ndim else type(value).__name__
        raise TypeError(
            "expected an array or nested lists of real numbers, a sparse matrix, a data"
            f" frame, a NetworkX graph or a path, not {what}"
        )
    return array.view(np.uint8) if kind == "b" else array.astype(np.float64)


def by_text(labels: Iterable[Any]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for label in labels:
        if table.setdefault(str(label), label) not in (label,):
            raise ValueError(f"two different labels are both written `{label}`")
    return table


def read_sparse(matrix: Any, names: Any) -> Data:
    check_axes(matrix.ndim, (2,))
    entries = matrix.tocoo()
    rows, columns = (np.array(ends, np.int64) for ends in (entries.row, entries.col))
    return "sparse", (matrix.shape, (rows, columns, numbers(entries.data)), names)


def read_frame(frame: Any, format: str | None) -> tuple[Data, Labels]:
    if format == "edges" or (format == "undirected" and len(set(frame.shape)) > 1):
        return read_edge_frame(frame, "tasks" if format == "edges" else format)
    # pandas numbers the rows and columns that have no names.
    sides = [
        None if list(axis) == list(range(len(axis))) else axis.tolist()
        for axis in frame.axes
    ]
    names = [side and [str(label) for label in side] for side in sides]
    inputs, outputs = (by_text(side) if side else None for side in sides)
    if frame.size and all(getattr(kind, "fill_value", 1) == 0 for kind in frame.dtypes):
        return read_sparse(frame.sparse.to_coo(), names), (inputs, outputs)
    array = frame.to_numpy()
    try:
        array = numbers(
            np.where(frame.isna(), np.nan, array) if array.dtype == object else array
        )
    except (TypeError, ValueError) as cause:
        raise ValueError(
            f"the frame holds something other than numbers ({cause}); move the inputs'"
            ' labels to its index, or pass format="edges" if it has a row per task'
        ) from None
    if format is None and could_list_tasks(frame, array):
        raise ValueError(
            "the first two columns hold whole numbers, which may name inputs and outputs;"
            ' pass format="edges" if they do, and otherwise format="matrix"'
        )
    return ("dense", (array, names, False)), (inputs, outputs)


def could_list_tasks(frame: Any, array: NDArray[Any]) -> bool:
    """Whether a frame with numbered rows and named columns may have a row per task."""
    if (
        frame.index.dtype.kind != "i"
        or frame.columns.dtype.kind == "i"
        or not frame.size
    ):
        return False
    is_headed = str(frame.columns[0]).lower() in ("source", "from", "input")
    ends = array[:, :2]
    is_narrow = frame.shape[1] in (2, 3) and ends.max() > 1
    return bool((is_headed or is_narrow) and np.array_equal(ends, ends.round()))


def read_edge_frame(frame: Any, kind: str) -> tuple[Data, Labels]:
    columns = [column.tolist() for _, column in frame.items()]
    if len(columns) not in (2, 3) or frame.isna().to_numpy().any():
        raise ValueError(
            "a frame of edges has a column of inputs, a column of outputs and perhaps"
            " a column of weights, with no missing values"
        )
    weights = columns[2] if len(columns) == 3 else [1] * len(frame)
    edges = [(str(a), str(b), weight) for a, b, weight in zip(*columns[:2], weights)]
    labels = by_text(columns[0] + columns[1])
    return (kind, ([], edges)), (labels, labels)


def read_graph(graph: Any) -> tuple[Data, Labels]:
    """A graph's inputs are the nodes whose `bipartite` is 0, or else the tails of its arrows."""
    labels = by_text(graph)
    side = dict(graph.nodes(data="bipartite"))
    edges = list(graph.edges(data="weight", default=1))
    kind = "directed" if graph.is_directed() else "undirected"
    if all({side[a], side[b]} == {0, 1} for a, b, _ in edges):
        kind = "tasks"
        edges = [(b, a, w) if side[a] else (a, b, w) for a, b, w in edges]
    named = [(str(a), str(b), weight) for a, b, weight in edges]
    return (kind, (list(labels), named)), (labels, labels)


def stacked(networks: list[Any]) -> NDArray[Any] | None:
    """Small arrays of one shape as a single stack, which is much quicker to pass."""
    kinds = set(map(type, networks))
    if kinds not in ({np.ndarray}, {Network}):
        return None
    first = networks[0]
    if (
        first.ndim != 2
        or first.size > 1024
        or len({each.shape for each in networks}) > 1
    ):
        return None
    stack: NDArray[Any] = np.array(networks).view(type(first))
    return stack
