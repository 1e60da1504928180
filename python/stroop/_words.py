"""Spells keywords as they would be typed, for the command's own parser."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _data

Words: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]


def is_several(value: object) -> bool:
    if isinstance(value, int | float | str | None):
        return False
    return isinstance(value, Iterable) and getattr(value, "ndim", 1) != 0


def word(value: Any) -> str:
    """A value as it would be typed after a flag."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if is_several(value):
        # A task is a pair of labels.
        return "->".join(map(str, value))
    return os.fspath(value) if _data.is_path(value) else str(value)


def words(keywords: Mapping[str, Any]) -> Words:
    """The keywords as they would be typed. `None` leaves a flag at its default."""
    return tuple(
        (name, tuple(map(word, value)) if is_several(value) else (word(value),))
        for name, value in keywords.items()
        if value is not None
    )
