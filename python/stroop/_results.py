"""Results: the keys of a command's `--json`, as attributes."""

import json
import reprlib
from collections.abc import Mapping
from typing import Any

Labels = tuple[Mapping[str, Any] | None, ...]
"""The user's own labels at each level from the inputs to the outputs, by their text."""

SHORT = reprlib.Repr()
SHORT.maxlevel = 3
SHORT.maxstring = 80


class Record:
    """Attributes that print briefly, compare by value and can be pickled."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self.__dict__.update(fields)

    def to_dict(self) -> dict[str, Any]:
        """The attributes, as a row for `pandas.DataFrame`."""
        return dict(self.__dict__)

    def __eq__(self, other: object) -> bool:
        def timeless(record: object) -> dict[str, Any]:
            return {**record.__dict__, "seconds": None}

        return type(other) is type(self) and timeless(self) == timeless(other)

    def __repr__(self) -> str:
        name = type(self).__name__
        parts = [f"{key}={SHORT.repr(value)}" for key, value in self.__dict__.items()]
        line = f"{name}({', '.join(parts)})"
        if len(line) <= 200:
            return line
        return f"{name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


class Solution(Record):
    """The attributes behind a `stroop.Solution`."""


def decode(text: str | bytes, labels: Labels | None = None) -> dict[str, Any]:
    """Read a command's JSON, and name each task by a tuple of the user's own labels."""

    def restore(fields: dict[str, Any]) -> dict[str, Any]:
        for key in ("tasks", "indices"):
            if key in fields:
                fields[key] = name_tasks(
                    fields[key], labels if key == "tasks" else None
                )
        for key in ("task", "through"):
            if fields.get(key):
                layer = fields.get("layer")
                own = labels and (labels[layer - 1 : layer + 1] if layer else labels)
                (fields[key],) = name_tasks([fields[key]], own)
        if "rounds" in fields:
            fields["rounds"] = [name_tasks(tasks, labels) for tasks in fields["rounds"]]
        return fields

    fields: dict[str, Any] = json.loads(text, object_hook=restore)
    return fields


def solution(text: str, labels: Labels | None) -> Solution:
    return Solution(decode(text, labels))


def by_level(labels: Labels | None, count: int) -> list[Mapping[str, Any]]:
    """The labels at each of `count` levels, where those of only the outer two may be known."""
    if labels and len(labels) == count:
        return [level or {} for level in labels]
    ends = (labels[0], labels[-1]) if labels else (None, None)
    return [ends[0] or {}, *[{}] * (count - 2), ends[1] or {}]


def name_tasks(tasks: Any, labels: Labels | None) -> Any:
    """Tuples, or a graph's vertices, in the user's own labels."""
    if not tasks or not isinstance(tasks, list):
        return tasks
    if not isinstance(tasks[0], list):
        names = labels and (labels[0] or labels[-1])
        return [names.get(str(vertex), vertex) for vertex in tasks] if names else tasks
    if not labels:
        return list(map(tuple, tasks))
    levels = by_level(labels, len(tasks[0]))
    return [
        tuple(level.get(str(end), end) for level, end in zip(levels, task, strict=True))
        for task in tasks
    ]
