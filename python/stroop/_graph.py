"""A network's interference graph."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._keywords import Task

if TYPE_CHECKING:
    import networkx


class InterferenceGraph:
    """A graph with a vertex for each of `tasks`, which joins those that interfere.

    `solve_graph` takes it, and NumPy reads it as its `matrix`.
    """

    def __init__(self, tasks: list[Task], bits: bytes) -> None:
        self.tasks = tasks
        self._bits = bits

    @property
    def matrix(self) -> NDArray[np.bool_]:
        """The symmetric adjacency matrix, in the order of `tasks`."""
        count = len(self.tasks)
        rows = np.frombuffer(self._bits, np.uint8).reshape(count, -(-count // 64) * 8)
        return np.unpackbits(rows, axis=1, count=count, bitorder="little").view(
            np.bool_
        )

    def to_networkx(self) -> networkx.Graph[Task]:
        """The same graph in NetworkX, with the tasks as nodes.

        Each edge's `kind` is "divergent" if its tasks share an input, "convergent" if they
        share an output, and otherwise "indirect".
        """
        import networkx

        graph: networkx.Graph[Task] = networkx.Graph()
        graph.add_nodes_from(self.tasks)
        edges = np.argwhere(np.triu(self.matrix)).tolist()
        for first, second in ((self.tasks[a], self.tasks[b]) for a, b in edges):
            shared = "convergent" if first[1] == second[1] else "indirect"
            kind = "divergent" if first[0] == second[0] else shared
            graph.add_edge(first, second, kind=kind)
        return graph

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.matrix, dtype)

    def __repr__(self) -> str:
        edges = int.from_bytes(self._bits).bit_count() // 2
        return f"InterferenceGraph({len(self.tasks)} tasks, {edges} interfering pairs)"
