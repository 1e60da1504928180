"""What a call is about: a network, a deep one or a graph, and the tasks that it names."""

from collections.abc import Mapping
from typing import Any

from . import _data, _frames
from ._graph import InterferenceGraph
from ._results import Labels, by_level
from ._words import is_several


def read_subject(value: Any, keywords: Mapping[str, Any], axes: tuple[int, ...]) -> Any:
    """The plain form of `value`, and its labels."""
    if keywords.get("layers"):
        return read_layers(value, {**keywords, "layers": None})
    is_graph = keywords.get("graph") or keywords.get("clique")
    if isinstance(value, InterferenceGraph):
        if not is_graph:
            raise TypeError(
                "this is an interference graph; pass it to solve_graph, or add graph=True"
            )
        data, _ = _data.read(value.matrix)
        return data, ({str(at): task for at, task in enumerate(value.tasks)}, None)
    if _data.is_frame(value):
        return _frames.read(value, keywords, bool(is_graph))
    # In a graph, weights serve only for a threshold.
    weighted = not is_graph or keywords.get("threshold") is not None
    return _data.read(value, axes, weighted)


def subject_of(network: Any, keywords: Any) -> Any:
    """The first argument or, if the `layers` keyword holds them instead, those. It is then true."""
    layers = keywords.get("layers")
    is_flag = layers is None or not (is_several(layers) or _data.is_path(layers))
    if is_flag == (network is None):
        raise TypeError(
            "give either a network, or the layers of a deep one as `layers`"
        )
    if is_flag:
        return network
    keywords["layers"] = True
    return layers


def read_layers(layers: Any, keywords: Mapping[str, Any]) -> tuple[_data.Data, Labels]:
    if _data.is_path(layers) or _data.is_frame(layers):
        layers = [layers]
    read = _data.read_each(
        list(layers), lambda layer: read_subject(layer, keywords, (2,)), "layers"
    )
    levels: list[Any] = [None]
    for _, labels in read:
        inputs, outputs = labels or (None, None)
        levels[-1:] = [levels[-1] or inputs, outputs]
    return ("layers", [data for data, _ in read]), tuple(levels)


def spelled(tasks: Any, labels: Labels | None) -> Any:
    """Tasks in the user's own labels, as the network spells them."""
    if labels is None or not is_several(tasks):
        return tasks
    names = tuple(
        {label: name for name, label in (level or {}).items()} for level in labels
    )

    def spell(task: Any) -> Any:
        if labels[-1] is None and isinstance(task, tuple) and task in names[0]:
            # The vertices of an `InterferenceGraph` are tasks.
            return names[0][task]
        if not is_several(task):
            return task
        levels = by_level(names, len(task))
        return [level.get(end, end) for level, end in zip(levels, task, strict=False)]

    return list(map(spell, tasks))


def read_among(among: Any, labels: Labels | None, has_rewards: bool) -> Any:
    """Tuples are tasks, and a dict gives each its reward. Anything else is read as a network is."""
    if _data.is_frame(among):
        return _frames.read(among, {}, False, has_rewards)[0]
    is_collection = is_several(among) and not hasattr(among, "shape")
    if not is_collection or _data.is_a(among, "networkx", "Graph"):
        return _data.read(among)[0]
    tasks = list(among)
    if not all(
        isinstance(task, tuple) or is_several(task) and str in map(type, task)
        for task in tasks
    ):
        return _data.read(tasks)[0]
    rewards = among.values() if isinstance(among, Mapping) else [1] * len(tasks)
    return [
        (list(map(str, task)), float(reward))
        for task, reward in zip(spelled(tasks, labels), rewards, strict=True)
    ]
