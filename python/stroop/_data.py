"""Reduces users' objects to the plain forms of `python/src/data.rs`.

pandas, SciPy and NetworkX are never imported here. An object of theirs can only exist once
the user has imported them.
"""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._results import Labels

Data = tuple[str, Any]
NO_NAMES = (None, None)
# The types that the native module reads, by kind and size. Any other becomes a float64.
NATIVE_TYPES = {
    (dtype.kind, dtype.itemsize): dtype
    for dtype in map(np.dtype, ("f8", "f4", "f2", "i8", "u1"))
}
PLAIN_NUMBERS = frozenset((bool, int, float))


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


def is_frame(value: object) -> bool:
    return type(value) is not np.ndarray and is_a(value, "pandas", "DataFrame")


def read(
    value: Any,
    axes: tuple[int, ...] = (2,),
    weighted: bool = True,
) -> tuple[Data, Labels | None]:
    """The plain form of `value`, and its labels. An array must have one of these numbers of `axes`.

    Unless it is `weighted`, every edge of a NetworkX graph has weight 1.
    """
    if not isinstance(value, np.ndarray):
        if is_path(value):
            return ("path", os.fspath(value)), None
        if is_a(value, "networkx", "Graph"):
            return read_graph(value, weighted)
        if is_a(value, "scipy.sparse", "spmatrix", "sparray"):
            return read_sparse(value, NO_NAMES), None
    array = numbers(value)
    check_axes(array.ndim, axes)
    return ("dense", (array, NO_NAMES, type(value) is Network)), None


def read_each(
    networks: list[Any], read: Callable[[Any], Any], name: str = "networks"
) -> list[Any]:
    """What `read` gives for each of a batch. An error names its item."""
    items: list[Any] = []
    try:
        for network in networks:
            items.append(read(network))
    except (TypeError, ValueError, OverflowError) as cause:
        kind = TypeError if isinstance(cause, TypeError) else ValueError
        raise kind(f"{name}[{len(items)}]: {cause}") from cause
    return items


def check_axes(count: int, axes: tuple[int, ...]) -> None:
    if count not in axes:
        advice = (
            "; solve_many takes a stack of networks, and `layers` a deep one"
            if count == 3
            else ""
        )
        wanted = " or ".join(map(str, axes))
        raise ValueError(f"the array must have {wanted} axes, not {count}{advice}")


def numbers(value: Any) -> NDArray[Any]:
    """An array of a type that the native module reads, copied only if it must be."""
    array = np.asarray(
        value if type(value) is np.ndarray else preserved(value), order="C"
    )
    kind = array.dtype.kind
    native = NATIVE_TYPES.get((kind, array.itemsize))
    if array.dtype is native and array.ndim and array.flags.aligned:
        return array
    if kind not in "biufO" or array.ndim == 0:
        what = f"{array.dtype.name} entries" if array.ndim else type(value).__name__
        raise TypeError(
            "expected an array or nested lists of real numbers, a sparse matrix, a data"
            f" frame, a NetworkX graph or a path, not {what}"
        )
    if kind == "b":
        return array.view(np.uint8)
    if kind == "O":
        return np.array(preserved(array.tolist()), np.float64).reshape(array.shape)
    if native is None:
        return array.astype(np.float64)
    # The view drops a byte order that is spelled out, as by h5py, which the native module refuses.
    return array.astype(native, copy=not array.flags.aligned).view(native)


def preserved(value: Any) -> Any:
    """`value` with what `np.asarray` would lose: masked entries as NaN, and decimals as they print."""
    if not isinstance(value, list | tuple):
        if is_a(value, "numpy.ma", "MaskedArray"):
            return (
                np.where(value.mask, np.nan, value.data)
                if np.ma.is_masked(value)
                else value.data
            )
        return value
    kinds = set(map(type, value))
    if kinds <= PLAIN_NUMBERS:
        return value
    parts = [preserved(part) for part in value]
    if kinds == {np.ndarray} and len({part.dtype for part in parts}) == 1:
        return parts
    return [widened(part) for part in parts]


def widened(value: Any) -> Any:
    """A float32 or float16 as its shortest decimal, for where it cannot keep its type."""
    if isinstance(value, np.ndarray | np.floating) and value.dtype.char in "ef":
        return np.asarray(value).astype(str).astype(np.float64)
    return value


def by_text(labels: Iterable[Any]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for label in labels:
        if table.setdefault(str(label), label) not in (label,):
            raise ValueError(f"two different labels are both written `{label}`")
    return table


def read_sparse(matrix: Any, names: Any) -> Data:
    check_axes(matrix.ndim, (2,))
    entries = matrix.tocoo()
    # The native module adds repeated entries as float64, which these types do not.
    if entries.dtype.char in "?f" and not getattr(matrix, "has_canonical_format", True):
        entries = entries.copy()
        entries.has_canonical_format = False
        entries.sum_duplicates()
    rows, columns = (np.array(ends, np.int64) for ends in (entries.row, entries.col))
    return "sparse", (matrix.shape, (rows, columns, numbers(entries.data)), names)


def read_graph(graph: Any, weighted: bool) -> tuple[Data, Labels]:
    """A graph's inputs are the nodes whose `bipartite` is 0, or else the tails of its arrows."""
    labels = by_text(graph)
    side = dict(graph.nodes(data="bipartite"))
    edges = list(graph.edges(data="weight", default=1))
    kind = "directed" if graph.is_directed() else "undirected"
    if all({side[a], side[b]} == {0, 1} for a, b, _ in edges):
        kind = "tasks"
        edges = [(b, a, w) if side[a] else (a, b, w) for a, b, w in edges]
    named = [
        (str(a), str(b), edge_weight(a, b, w) if weighted else 1) for a, b, w in edges
    ]
    return (kind, (list(labels), named)), (labels, labels)


def edge_weight(a: Any, b: Any, weight: Any) -> float:
    try:
        return float(weight if type(weight) in PLAIN_NUMBERS else widened(weight))
    except (TypeError, ValueError):
        raise TypeError(
            f"the edge between `{a}` and `{b}` has the weight {weight!r}, which is not a number"
        ) from None


def stacked(networks: list[Any]) -> NDArray[Any] | None:
    """Small arrays of one shape and type as a single stack, which is much quicker to pass."""
    kinds = set(map(type, networks))
    if kinds not in ({np.ndarray}, {Network}):
        return None
    first = networks[0]
    if (
        first.ndim != 2
        or first.size > 1024
        or first.dtype.kind not in "biuf"
        or len({(each.shape, each.dtype) for each in networks}) > 1
    ):
        return None
    stack: NDArray[Any] = np.array(networks).view(type(first))
    return stack
