"""Figures and reports of a sweep."""

from __future__ import annotations

import json
import struct
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import numpy as np

from . import _data, _keywords, _native
from ._keywords import Path, spelt_out
from ._results import Record
from ._words import words

if TYPE_CHECKING:
    import xarray

# Where a dataset keeps the samples behind its means.
RESULTS = "stroop_results"
# A figure has about three pixels for each of a screen's.
SHARPNESS = 3


class Figure:
    """A figure, which shows itself in a notebook."""

    def __init__(self, results: _native.Results, keywords: Mapping[str, Any]) -> None:
        self._results, self._keywords = results, words(keywords)

    @cached_property
    def png(self) -> bytes:
        """The figure as the contents of a PNG file."""
        return self._results.plot(None, self._keywords)

    def save(self, path: Path) -> None:
        """Write a .png, .svg or .pdf file, or an .html page that shows values on hover."""
        self._results.plot(path, self._keywords)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        (width,) = struct.unpack_from(">I", self.png, 16)
        return self.png, {"width": width // SHARPNESS}

    def __repr__(self) -> str:
        return "<stroop.Figure: show it in a notebook, or call save(path)>"


class Report(Record):
    """The keys of `stroop report --json`. It prints as the command's report."""

    __slots__ = ("_text",)

    answer: list[str]
    cells: str
    findings: list[dict[str, Any]]
    methods: str

    def __init__(self, fields: Mapping[str, Any], text: str) -> None:
        super().__init__(fields)
        self._text = text

    def __repr__(self) -> str:
        return self._text


def select(
    results: Any, keywords: Mapping[str, Any]
) -> tuple[_native.Results, dict[str, Any]]:
    """The samples behind `results`, and the keywords with any selection from a dataset."""
    if _data.is_path(results):
        return _native.Results(results), dict(keywords)
    encoding = getattr(results, "encoding", {})
    if not _data.is_a(results, "xarray", "Dataset") or not (
        RESULTS in encoding or "source" in encoding
    ):
        raise TypeError(
            "pass the path of a results file, or a dataset that stroop.sweep gave or"
            " xarray opened; it may be cut with sel(), but not combined or computed with"
        )
    samples = encoding.get(RESULTS) or _native.Results(encoding["source"])
    chosen = dict(keywords)
    for axis, whole in json.loads(samples.axes()).items():
        kept = np.ravel(results[axis]).tolist()
        if kept != whole and chosen.get(axis) is None:
            chosen[axis] = kept
    return samples, chosen


@spelt_out
def plot(
    results: Path | xarray.Dataset,
    output: Path | None = None,
    **keywords: Unpack[_keywords.Plot],
) -> Figure:
    """Draw the capacities in a results file, or in what `sweep` gave.

    With an `output`, the figure is also saved there.

    Keywords:
        kind: what to draw; see `stroop help plot`. The default suits the grid.
        ensemble, n, p, density, measure: draw only these.
        width, no_caption: the printed width, such as "89mm"; leave the caption out.

    >>> from stroop import sweep
    >>> plot(sweep(ensemble="ring", n=range(1, 9))).png[1:4]
    b'PNG'
    """
    figure = Figure(*select(results, keywords))
    if output is None:
        # It is drawn now, so that an error comes from this call.
        _ = figure.png
    else:
        figure.save(output)
    return figure


@overload
def report(
    results: Path | xarray.Dataset, **keywords: Unpack[_keywords.Cells]
) -> Report: ...
@overload
def report(
    results: Path | xarray.Dataset,
    *,
    csv: Literal[True],
    fits: bool = False,
    **keywords: Unpack[_keywords.Cells],
) -> str: ...
@overload
def report(
    results: Path | xarray.Dataset,
    *,
    methods: Literal[True],
    **keywords: Unpack[_keywords.Cells],
) -> str: ...
@spelt_out
def report(
    results: Path | xarray.Dataset, **keywords: Unpack[_keywords.ReportText]
) -> Report | str:
    """Say how capacity grows with N, in a results file or in what `sweep` gave.

    Keywords:
        ensemble, n, p, density, measure: use only these.
        csv, fits, methods: give the text that the command prints with these flags.

    >>> from stroop import sweep
    >>> report(sweep(ensemble="ring", n=[20, 40, 80], p=3)).findings[0]["formula"]
    '⌊2N/(P+1)⌋'
    """
    samples, chosen = select(results, keywords)
    text, fields = samples.report(words(chosen))
    return text if fields is None else Report(json.loads(fields), text)
