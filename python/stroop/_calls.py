"""The package's functions. Each passes its data and its keywords to the command of its name."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from . import _data, _frames, _keywords, _native
from ._figures import RESULTS
from ._keywords import Path, Several, Task, spelt_out
from ._native import Solution
from ._results import Labels, Record, decode, name_tasks
from ._words import is_several, word, words

if TYPE_CHECKING:
    import networkx
    import xarray


class Profile(Record):
    """The keys of `stroop profile --json`. Lists by size start at 0 tasks."""

    capacity: int | None
    lower: int
    upper: int
    exact: bool
    exact_up_to: int
    peak: dict[str, Any]
    tasks: list[Task]
    sets_by_size: list[int]
    p_gamma: list[float]
    p_gamma_sem: list[float]
    log10_p_gamma: list[float]
    p_gamma_relative_sem: list[float]
    effective_capacity: list[float]
    expected_capacity: list[float]
    expected_capacity_sem: list[float]
    expected_capacity_exact: bool
    within: list[dict[str, Any]]
    null: dict[str, Any]
    what_if: list[dict[str, Any]]
    pair_counts: Any


class Verdict(Record):
    """Whether some tasks can run together: the keys of `stroop profile --check --json`."""

    tasks: list[Task]
    independent: bool
    conflicts: list[dict[str, Any]]


class Extraction(Record):
    """The keys of `stroop extract --json`."""

    tasks: list[Task]
    names: list[str]
    capacity: int | None
    lower: int
    upper: int
    witness: list[int]
    clear: bool
    warnings: list[str]

    @property
    def network(self) -> NDArray[np.int64]:
        """The network that was found, as a matrix for `solve` and `profile`."""
        tasks: NDArray[np.int64] = np.array(self.tasks)
        return _data.network(tuple(tasks.max(axis=0) + 1), tasks)


class Experiment(Record):
    """The keys of `stroop simulate --json`."""

    networks: int
    converged: int
    recovered: int
    unclear: int
    epochs: list[int]
    sizes: list[dict[str, Any]]


class Cost(Record):
    """The keys of `stroop cost --json`, which depend on what was asked."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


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


solver = lru_cache(maxsize=64)(_native.Solver)


def read_subject(value: Any, keywords: Mapping[str, Any], axes: tuple[int, ...]) -> Any:
    is_graph = keywords.get("graph") or keywords.get("clique")
    if isinstance(value, InterferenceGraph):
        if not is_graph:
            raise TypeError("this is an interference graph; pass it to solve_graph")
        data, _ = _data.read(value.matrix)
        return data, ({str(at): task for at, task in enumerate(value.tasks)}, None)
    if _data.is_frame(value):
        return _frames.read(value, keywords, bool(is_graph))
    # In a graph, weights serve only for a threshold.
    weighted = not is_graph or keywords.get("threshold") is not None
    return _data.read(value, axes, weighted)


def spelled(tasks: Any, labels: Labels | None) -> Any:
    """Pairs of the user's own labels, as the network spells them."""
    if labels is None or not is_several(tasks):
        return tasks
    sides = [{label: name for name, label in (side or {}).items()} for side in labels]
    return [
        [side.get(end, end) for side, end in zip(sides, task, strict=True)]
        if is_several(task)
        else task
        for task in tasks
    ]


def asks_several(keywords: Mapping[str, Any]) -> bool:
    return is_several(keywords.get("threshold")) or is_several(
        keywords.get("tolerance")
    )


@overload
def solve(
    network: Any,
    *,
    threshold: float | None = None,
    tolerance: float | None = None,
    **keywords: Unpack[_keywords.Solve],
) -> Solution: ...
@overload
def solve(
    network: Any,
    *,
    threshold: Several,
    tolerance: float | Several | None = None,
    **keywords: Unpack[_keywords.Solve],
) -> list[Solution]: ...
@overload
def solve(
    network: Any,
    *,
    threshold: float | None = None,
    tolerance: Several,
    **keywords: Unpack[_keywords.Solve],
) -> list[Solution]: ...
@spelt_out
def solve(
    network: Any, **keywords: Unpack[_keywords.SolveEach]
) -> Solution | list[Solution]:
    """Find how many tasks a network can perform at once.

    Keywords:
        budget: the most search nodes to spend (1e9); beyond it you get bounds.
        effort: sweeps of local search for the lower bound (1000).
        threads: the threads to use (all); the result does not depend on it.
        threshold: keep only the weights whose size is above this.
        tolerance: let a task take interference of up to this multiple of its own weight.
        values: maximise the tasks' total weight, not their number.
        checkpoint: a file in which to save the search, and from which to resume it.
        format, columns, header, row_labels, kernel: see `stroop help solve`.

    A list for `threshold` or `tolerance` gives a list of solutions.

    >>> found = solve([[1, 0], [1, 1], [0, 1]])
    >>> found.lower, found.exact, found.tasks
    (2, True, [(0, 0), (2, 1)])
    >>> [found.lower for found in solve([[1, 0.2], [0.3, 1]], tolerance=[0, 0.5])]
    [1, 2]
    """
    if not keywords:
        return solver(()).solve(*read_subject(network, keywords, (2,)))[0]
    found = solver(words(keywords)).solve(*read_subject(network, keywords, (2,)))
    return found if len(found) > 1 or asks_several(keywords) else found[0]


@spelt_out
def solve_graph(graph: Any, **keywords: Unpack[_keywords.SolveGraph]) -> Any:
    """Find the largest independent set of an interference graph, as a `Solution`.

    The graph is a NetworkX graph, a symmetric matrix, the result of `interference_graph`
    or a path. `clique=True` finds the largest clique. Other keywords are as for `solve`.

    >>> solve_graph([[0, 1, 0], [1, 0, 1], [0, 1, 0]]).tasks
    [0, 2]
    """
    flags: dict[str, Any] = {"graph": not keywords.get("clique"), **keywords}
    return solve(graph, **flags)


@spelt_out
def solve_many(networks: Any, **keywords: Unpack[_keywords.SolveEach]) -> list[Any]:
    """Solve many networks in parallel, and give what `solve` would give for each.

    `networks` is a list, an array of networks × inputs × outputs, or a file that holds
    such an array. The keywords are those of `solve`.

    >>> [found.lower for found in solve_many(generate("ring", n, 1) for n in (2, 3, 4))]
    [2, 3, 4]
    """
    request = solver(words(keywords))
    if _data.is_path(networks) or hasattr(networks, "shape"):
        items = [read_subject(networks, keywords, (3,))]
        if not _data.is_path(networks):
            _data.check_axes(len(networks.shape), (3,))
    else:
        networks = list(networks)
        if (stack := _data.stacked(networks)) is not None:
            items = [_data.read(stack, (3,))]
        else:
            items = _data.read_each(
                networks, lambda one: read_subject(one, keywords, (2,))
            )
    found = request.solve_many(
        [data for data, _ in items], [names for _, names in items]
    )
    each = request.question_count
    if each > 1 or asks_several(keywords):
        return [found[at : at + each] for at in range(0, len(found), each)]
    return found


@overload
def profile(network: Any, **keywords: Unpack[_keywords.Profile]) -> Profile: ...
@overload
def profile(
    network: Any, *, check: Iterable[str | Task], **keywords: Unpack[_keywords.Profile]
) -> Verdict: ...
@overload
def profile(
    network: Any, *, maximal: bool, **keywords: Unpack[_keywords.Profile]
) -> Any: ...
@spelt_out
def profile(network: Any, **keywords: Unpack[_keywords.ProfileOrPart]) -> Any:
    """Find which of a network's tasks can be done together, and its effective capacity.

    Keywords:
        null: compare with this many random networks that have the same degrees.
        what_if: rank the changes that raise capacity.
        within: also estimate the expected capacity within these numbers of random tasks.
        check: say only whether these tasks can run together, as a `Verdict`.
        maximal: list only the sets to which no task can be added.
        draw, heat_map: files in which to draw the graphs and the pair counts.
        no_pairs, seed, states, threshold, budget and more: see `stroop help profile`.

    >>> ring = generate("ring", 3, 2)
    >>> profile(ring).p_gamma
    [1.0, 1.0, 0.2]
    >>> profile([[1, 1], [0, 1]], check=[(0, 0), (1, 1)]).conflicts[0]["kind"]
    'indirect'
    """
    data, labels = read_subject(network, keywords, (2,))
    check = spelled(keywords.get("check"), labels)
    text = _native.profile(data, words({**keywords, "check": check}))
    if keywords.get("maximal"):
        return [name_tasks(json.loads(line), labels) for line in text.splitlines()]
    fields = decode(text, labels)
    return Verdict(fields) if "conflicts" in fields else Profile(fields)


@spelt_out
def interference_graph(
    network: Any, **keywords: Unpack[_keywords.Reading]
) -> InterferenceGraph:
    """The graph that has a vertex for each task, and joins the tasks that interfere.

    The keywords say how the network is read: `threshold`, `format`, `columns`, `header`
    and `row_labels`.

    >>> interference_graph(generate("ring", 3, 2))
    InterferenceGraph(6 tasks, 12 interfering pairs)
    """
    data, labels = read_subject(network, keywords, (2,))
    tasks, bits = _native.interference_graph(data, words(keywords))
    return InterferenceGraph(name_tasks(json.loads(tasks), labels), bits)


def generate(
    ensemble: str,
    n: int,
    p: int,
    seed: int = 0,
    sample: int = 0,
    format: str = "matrix",
) -> NDArray[np.int64]:
    """Draw the network that a sweep with this `seed` solves as its `sample`.

    The ensembles are regular, ring, hub, out-regular, bernoulli and power-law:EXPONENT.
    With `format="edges"` the array has a row for each task, which suits a large `n`.

    >>> generate("regular", 5, 2).sum(axis=0).tolist()
    [2, 2, 2, 2, 2]
    """
    if word(format).lower() == "dimacs":
        raise ValueError(
            "for a network's graph, call interference_graph(generate(...))"
        )
    keywords = {"ensemble": ensemble, "n": n, "p": p, "seed": seed, "sample": sample}
    size, ends = _native.generate(words({**keywords, "format": format}))
    tasks = np.frombuffer(ends, np.uint32).reshape(-1, 2).astype(np.int64)
    return (
        tasks if word(format).lower() == "edges" else _data.network((size, size), tasks)
    )


def ensemble_upper(ensemble: str, n: int, p: int) -> float | None:
    """A proved upper bound on the mean capacity of an ensemble's networks.

    Only regular, bernoulli and out-regular have one; the others give None.

    >>> int(ensemble_upper("regular", 10_000, 100))
    762
    """
    return _native.ensemble_bound(False, words({"ensemble": ensemble, "n": n, "p": p}))


def ensemble_lower(ensemble: str, n: int, p: int) -> float | None:
    """A proved lower bound on the mean capacity of an ensemble's networks.

    Only bernoulli has one, where its upper bound is below 4,000; otherwise it is None.

    >>> int(ensemble_lower("bernoulli", 10_000, 1000))
    116
    """
    return _native.ensemble_bound(True, words({"ensemble": ensemble, "n": n, "p": p}))


@spelt_out
def sweep(
    job: Path | None = None,
    *,
    output: Path | None = None,
    **keywords: Unpack[_keywords.Sweep],
) -> xarray.Dataset:
    """Find the capacity of a grid of random networks, over (ensemble, n, p).

    With an `output`, the samples are saved in that HDF5 file, even after Ctrl-C, and a
    later call computes only what the file lacks. Without one, no file is written.

    Keywords, which override those of the `job` file:
        ensemble, n, p, density: a value or several each; `p` may be "all".
        samples, seed: the networks in each cell (30), and their seed (0).
        measure: ["capacity", "effective"] also finds each network's effective capacity.
        budget, effort, threads, kernel, shard: see `stroop help sweep`.

    >>> grid = sweep(ensemble="ring", n=range(4, 7), p=[1, 3])
    >>> float(grid.capacity_mean.sel(ensemble="ring", n=6, p=3))
    3.0
    """
    try:
        import xarray
    except ImportError as cause:
        raise ImportError("stroop.sweep needs xarray: pip install xarray") from cause
    header, variables, results = _native.sweep(
        job, words({**keywords, "output": output})
    )
    axes, attributes = json.loads(header)
    names = ("ensemble", "n", "p")

    def variable(name: str, values: bytearray) -> tuple[tuple[str, ...], NDArray[Any]]:
        array = np.frombuffer(values).reshape([len(axes[axis]) for axis in names])
        return names, array.astype(np.int32) if name.endswith("_count") else array

    arrays = {name: variable(name, values) for name, values in variables.items()}
    grid = xarray.Dataset(arrays, axes, attributes)
    grid.encoding[RESULTS] = results
    return grid


@spelt_out
def extract(
    hidden: Any, output: Any, **keywords: Unpack[_keywords.Extract]
) -> Extraction:
    """Find the network of tasks in the activity of a hidden and an output layer.

    Each layer is tasks × units or runs × tasks × units: an array, a frame or a path.

    Keywords:
        similarity: the layers hold correlations between tasks, not activity.
        units: the number of units behind those correlations.
        threshold: group tasks by correlations above this; the paper used 0.8.
        guess: take the likeliest network even where the grouping is not clear.
        plot: a file in which to draw the similarities and the network.

    >>> color, word = [0.9, 0.8, 0.1, 0.1, 0.2, 0.1], [0.1, 0.2, 0.9, 0.8, 0.1, 0.1]
    >>> speech, hand = [0.5, 0.5, 0, 0, 0, 0], [0, 0, 0, 0, 0.5, 0.5]
    >>> extract([color, word, word], [speech, speech, hand]).network.tolist()
    [[1, 0], [1, 1]]
    """
    layers = [
        _frames.read_layer(layer)
        if _data.is_frame(layer)
        else _data.read(layer, (2, 3))[0]
        for layer in (hidden, output)
    ]
    return Extraction(decode(_native.extract(layers[0], layers[1], words(keywords))))


@spelt_out
def simulate(
    job: Path | None = None,
    *,
    output: Path | None = None,
    **keywords: Unpack[_keywords.Simulate],
) -> Experiment:
    """Train networks, extract their graphs, and test their multitasking (Figures 5 to 7).

    With an `output`, the results go into that HDF5 file and the figures beside it.
    The keywords override those of the `job` file: `networks`, `n`, `p`, `seed`, `hidden`,
    `epochs`, `threshold` and the others of `stroop help simulate`.

    >>> simulate(networks=2).recovered
    2
    """
    return Experiment(
        decode(_native.simulate(job, words({**keywords, "output": output})))
    )


@spelt_out
def cost(model: Any, **keywords: Unpack[_keywords.Cost]) -> Cost:
    """Work out the cost of control in a model, or of performing some tasks of a network.

    A model is the path of a TOML file, or a dict with the same keys. Its keywords are
    `rest_gain`, `plot`, `train`, `networks` and `seed`.

    With `tasks`, a list of (input, output) pairs, the first argument is a network. The other
    keywords are then `weight`, `no_response` and those that say how a network is read.

    >>> cost([[1, 1], [0, 1]], tasks=[(0, 0), (1, 1)]).independent
    False
    """
    if keywords.get("tasks") is not None:
        data, labels = read_subject(model, keywords, (2,))
        flags = words({**keywords, "tasks": spelled(keywords["tasks"], labels)})
        return Cost(decode(_native.task_set_cost(data, flags), labels))
    if isinstance(model, Mapping):
        model = json.dumps(dict(model), default=as_list, allow_nan=False).encode()
    elif not _data.is_path(model):
        raise TypeError("a model is a path or a dict; for a network, name its `tasks`")
    return Cost(decode(_native.model_cost(model, words(keywords))))


def as_list(value: object) -> Any:
    if not hasattr(value, "__array__"):
        raise TypeError(f"a model cannot hold a {type(value).__name__}")
    return np.asarray(value).tolist()
