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
from ._graph import InterferenceGraph
from ._keywords import Path, Several, Task, spelt_out
from ._native import Solution
from ._results import Labels, Record, decode, name_tasks
from ._subjects import read_among, read_subject, spelled, subject_of
from ._words import is_several, word, words

if TYPE_CHECKING:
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


class Rounds(Record):
    """A schedule, and a bound on the best: the keys of `stroop rounds --json`."""

    lower: int
    upper: int
    exact: bool
    lower_method: str
    budget_needed: int | None
    nodes: int
    seconds: float
    rounds: list[list[Any]]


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


solver = lru_cache(maxsize=64)(_native.Solver)


def request_for(keywords: Mapping[str, Any], labels: Labels | None) -> _native.Solver:
    among = keywords.get("among")
    if among is None:
        return solver(words(keywords))
    flags = words({**keywords, "among": "among"})
    return _native.Solver(
        flags, read_among(among, labels, bool(keywords.get("values")))
    )


def asks_several(keywords: Mapping[str, Any]) -> bool:
    return is_several(keywords.get("threshold")) or is_several(
        keywords.get("tolerance")
    )


@overload
def solve(
    network: Any = None,
    *,
    threshold: float | None = None,
    tolerance: float | None = None,
    **keywords: Unpack[_keywords.Solve],
) -> Solution: ...
@overload
def solve(
    network: Any = None,
    *,
    threshold: Several,
    tolerance: float | Several | None = None,
    **keywords: Unpack[_keywords.Solve],
) -> list[Solution]: ...
@overload
def solve(
    network: Any = None,
    *,
    threshold: float | None = None,
    tolerance: Several,
    **keywords: Unpack[_keywords.Solve],
) -> list[Solution]: ...
@spelt_out
def solve(
    network: Any = None, **keywords: Unpack[_keywords.SolveEach]
) -> Solution | list[Solution]:
    """Find how many tasks a network can perform at once.

    Keywords:
        budget: the most search nodes to spend (1e9); beyond it you get bounds.
        effort: sweeps of local search for the lower bound (1000).
        threads: the threads to use (all); the result does not depend on it.
        threshold: keep only the weights whose size is above this.
        tolerance: let a task take interference of up to this multiple of its own weight.
        values: maximise the tasks' total weight, not their number.
        among: choose only among these tasks; a dict gives each its reward for `values`.
        layers: the layers of a deep network, in place of `network`. Its tasks are paths.
        checkpoint: a file in which to save the search, and from which to resume it.
        format, columns, header, row_labels, kernel: see `stroop help solve`.

    A list for `threshold` or `tolerance` gives a list of solutions.

    >>> found = solve([[1, 0], [1, 1], [0, 1]])
    >>> found.lower, found.exact, found.tasks
    (2, True, [(0, 0), (2, 1)])
    >>> [found.lower for found in solve([[1, 0.2], [0.3, 1]], tolerance=[0, 0.5])]
    [1, 2]
    >>> solve([[1, 0], [1, 1], [0, 1]], among=[(0, 0), (1, 1)]).lower
    1
    >>> solve(layers=[[[1, 0], [0, 1]], [[0, 1, 1], [1, 0, 1]]], format="matrix").tasks
    [(0, 0, 1), (1, 1, 0)]
    """
    if not keywords:
        return solver(()).solve(*read_subject(network, keywords, (2,)))[0]
    data, labels = read_subject(subject_of(network, keywords), keywords, (2,))
    found = request_for(keywords, labels).solve(data, labels)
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
    such an array. The keywords are those of `solve`; with `layers=True`, each network is a
    list of layers.

    >>> [found.lower for found in solve_many(generate("ring", n, 1) for n in (2, 3, 4))]
    [2, 3, 4]
    """
    request = request_for(keywords, None)
    if keywords.get("layers"):
        items = _data.read_each(
            list(networks), lambda one: read_subject(one, keywords, (2,))
        )
    elif _data.is_path(networks) or hasattr(networks, "shape"):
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
def profile(network: Any = None, **keywords: Unpack[_keywords.Profile]) -> Profile: ...
@overload
def profile(
    network: Any = None,
    *,
    check: Iterable[str | Task],
    **keywords: Unpack[_keywords.Profile],
) -> Verdict: ...
@overload
def profile(
    network: Any = None, *, maximal: bool, **keywords: Unpack[_keywords.Profile]
) -> Any: ...
@spelt_out
def profile(network: Any = None, **keywords: Unpack[_keywords.ProfileOrPart]) -> Any:
    """Find which of a network's tasks can be done together, and its effective capacity.

    Keywords:
        null: compare with this many random networks that have the same degrees.
        what_if: rank the changes that raise capacity.
        within: also estimate the expected capacity within these numbers of random tasks.
        check: say only whether these tasks can run together, as a `Verdict`.
        maximal: list only the sets to which no task can be added.
        draw, heat_map: files in which to draw the graphs and the pair counts.
        graph, layers: profile an interference graph, or a deep network's paths.
        no_pairs, seed, states, threshold, budget and more: see `stroop help profile`.

    >>> ring = generate("ring", 3, 2)
    >>> profile(ring).p_gamma
    [1.0, 1.0, 0.2]
    >>> profile([[1, 1], [0, 1]], check=[(0, 0), (1, 1)]).conflicts[0]["kind"]
    'indirect'
    """
    data, labels = read_subject(subject_of(network, keywords), keywords, (2,))
    check = spelled(keywords.get("check"), labels)
    text = _native.profile(data, words({**keywords, "check": check}))
    if keywords.get("maximal"):
        return [name_tasks(json.loads(line), labels) for line in text.splitlines()]
    fields = decode(text, labels)
    return Verdict(fields) if "conflicts" in fields else Profile(fields)


@spelt_out
def rounds(network: Any = None, **keywords: Unpack[_keywords.Rounds]) -> Rounds:
    """Put every task into one of the fewest rounds of tasks that can run together.

    Keywords:
        graph: the first argument is an interference graph.
        layers: the layers of a deep network, in place of `network`.
        budget, effort, threads, threshold, format and more: as for `solve`.

    >>> rounds([[1, 0], [1, 1], [0, 1]]).rounds
    [[(0, 0), (2, 1)], [(1, 0)], [(1, 1)]]
    """
    data, labels = read_subject(subject_of(network, keywords), keywords, (2,))
    return Rounds(decode(_native.rounds(data, words(keywords)), labels))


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
    layer: int | None = None,
) -> NDArray[np.int64]:
    """Draw the network that a sweep with this `seed` solves as its `sample`.

    The ensembles are regular, ring, hub, out-regular, bernoulli, power-law:EXPONENT and
    deep:LAYERS. With `format="edges"` the array has a row for each task, which suits a large
    `n`. A deep network is a stack with an array for each layer, unless you name one `layer`,
    from 1.

    >>> generate("regular", 5, 2).sum(axis=0).tolist()
    [2, 2, 2, 2, 2]
    """
    if word(format).lower() == "dimacs":
        raise ValueError(
            "for a network's graph, call interference_graph(generate(...))"
        )
    keywords = {"ensemble": ensemble, "n": n, "p": p, "seed": seed, "sample": sample}
    size, ends = _native.generate(words({**keywords, "format": format, "layer": layer}))
    layers = [
        np.frombuffer(each, np.uint32).reshape(-1, 2).astype(np.int64) for each in ends
    ]
    if word(format).lower() != "edges":
        layers = [_data.network((size, size), tasks) for tasks in layers]
    if layer is not None or not word(ensemble).strip().lower().startswith("deep"):
        return layers[0]
    stack: NDArray[np.int64] = np.array(layers).view(type(layers[0]))
    return stack


def ensemble_upper(ensemble: str, n: int, p: int) -> float | None:
    """A proved upper bound on the mean capacity of an ensemble's networks.

    Only regular, bernoulli, out-regular and deep have one; the others give None.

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
