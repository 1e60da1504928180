"""Hands a pandas frame to the library's model of a table, cell for cell."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from . import _data, _native
from ._results import Labels
from ._words import words

READING = ("format", "columns", "header", "row_labels")


def read(
    frame: Any, keywords: Mapping[str, Any], is_graph: bool, has_rewards: bool = False
) -> tuple[_data.Data, Labels]:
    """The frame in the one reading that it has, and its own objects for the labels of that."""
    if is_sparse(frame) and keywords.get("columns") is None:
        names, labels = axis_names(frame)
        return _data.read_sparse(frame.sparse.to_coo(), names), labels
    index, headings = (levels(axis) for axis in frame.axes)
    corner = ["" if level.name is None else str(level.name) for level in index]
    header = [
        [*(corner if level is headings[-1] else [""] * len(index)), *map(str, level)]
        for level in headings
    ]
    if len(set(frame.dtypes)) == 1 and is_numeric(frame.dtypes.iloc[0]):
        blocks: list[Any] = [_data.numbers(frame.to_numpy())]
    else:
        blocks = [block(column) for _, column in frame.items()]
    table = _native.Table(
        header,
        [*map(block, index), *blocks],
        (len(frame), len(index)),
        words({name: keywords.get(name) for name in READING}),
        is_graph,
        has_rewards,
    )

    @cache
    def objects(column: int) -> Any:
        if column < len(index):
            return index[column].tolist()
        return frame.iloc[:, column - len(index)].tolist()

    titles = frame.columns.tolist()

    def label(row: int, start: int, end: int) -> Any:
        if row < len(header):
            return corner[start] if start < len(index) else titles[start - len(index)]
        if end > start + 1:
            return tuple(label(row, at, at + 1) for at in range(start, end))
        return objects(start)[row - len(header)]

    inputs, outputs = (
        {name: label(row, start, end) for name, row, start, end in table.sources(side)}
        for side in (0, 1)
    )
    if not table.is_matrix or keywords.get("format") == "undirected":
        # In one graph, a name may end up on either side.
        inputs, outputs = outputs | inputs, inputs | outputs
    return ("table", table), (inputs or None, outputs or None)


def read_layer(frame: Any) -> _data.Data:
    """A frame of activity, in which every column is a unit."""
    if not all(map(is_numeric, frame.dtypes)):
        try:
            frame = frame.astype(float)
        except (TypeError, ValueError) as cause:
            raise ValueError(
                f"the frame holds something other than numbers ({cause}); move the tasks'"
                " labels to its index"
            ) from None
    return "dense", (_data.numbers(frame.to_numpy()), axis_names(frame)[0], False)


def is_default(axis: Any) -> bool:
    """Whether pandas has only numbered the rows or the columns."""
    return bool(axis.dtype.kind == "i" and axis.tolist() == list(range(len(axis))))


def levels(axis: Any) -> list[Any]:
    if is_default(axis):
        return []
    return [axis.get_level_values(level) for level in range(axis.nlevels)]


def axis_names(frame: Any) -> tuple[list[list[str] | None], Labels]:
    sides: list[list[Any]] = [
        [] if is_default(axis) else axis.tolist() for axis in frame.axes
    ]
    inputs, outputs = (_data.by_text(side) or None for side in sides)
    return [list(map(str, side)) or None for side in sides], (inputs, outputs)


def is_sparse(frame: Any) -> bool:
    fills = (getattr(kind, "fill_value", 1) for kind in frame.dtypes)
    return bool(frame.size) and all(fill == 0 for fill in fills)


def is_numeric(kind: Any) -> bool:
    return _data.is_a(kind, "numpy", "dtype") and kind.kind in "biuf"


def block(column: Any) -> Any:
    """A column as an array of numbers, or else as it prints."""
    if is_numeric(column.dtype):
        return _data.numbers(column.to_numpy()[:, None])
    if getattr(column.dtype, "numpy_dtype", None) == "float32":
        singles = column.to_numpy("float32", na_value=float("nan"))
        return _data.numbers(singles[:, None])
    cells = zip(column.to_numpy(object), column.isna().tolist())
    return [None if is_missing else str(cell) for cell, is_missing in cells]
