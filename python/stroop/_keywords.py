"""The keywords of each function, for editors and `help`. The command's parser checks them."""

import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypedDict, TypeVar, get_args

from numpy.typing import NDArray

Path: TypeAlias = str | os.PathLike[str]
Task: TypeAlias = tuple[Any, ...]
Several: TypeAlias = Sequence[float] | NDArray[Any]
Numbers: TypeAlias = float | str | Iterable[float]
Names: TypeAlias = str | Iterable[str]
Function = TypeVar("Function", bound=Callable[..., Any])


class Layout(TypedDict, total=False):
    format: str | None
    columns: str | Sequence[str | int] | None
    header: bool | int | str | None
    row_labels: bool | int | str | None
    separator: str | None


class Reading(Layout, total=False):
    threshold: float | None


class Solver(TypedDict, total=False):
    budget: float | None
    effort: float | None
    kernel: str | None
    threads: int | None


class Style(TypedDict, total=False):
    width: str | None
    no_caption: bool | None


class Search(Solver, Layout, total=False):
    clique: bool | None
    checkpoint: Path | None
    without: Names | None


class SolveGraph(Search, total=False):
    threshold: float | Several | None


class Subject(TypedDict, total=False):
    graph: bool | None
    layers: Any


class Solve(Search, Subject, total=False):
    values: bool | None
    among: Any


class SolveEach(Solve, total=False):
    threshold: float | Several | None
    tolerance: float | Several | None


class Rounds(Reading, Subject, total=False):
    budget: float | None
    effort: float | None
    threads: int | None


class Profile(Reading, Solver, Subject, Style, total=False):
    null: int | None
    what_if: bool | None
    within: Numbers | None
    no_pairs: bool | None
    seed: int | None
    states: float | None
    draw: Path | None
    heat_map: Path | None


class ProfileOrPart(Profile, total=False):
    check: Iterable[str | Task] | None
    maximal: bool | None


class Cells(TypedDict, total=False):
    ensemble: Names | None
    n: Numbers | None
    p: Numbers | None
    density: Numbers | None
    measure: Names | None


class Sweep(Cells, Solver, total=False):
    samples: float | None
    seed: int | None
    shard: str | None


class Plot(Cells, Style, total=False):
    kind: str | None


class ReportText(Cells, total=False):
    csv: bool | None
    fits: bool | None
    methods: bool | None


class Extract(Solver, Style, total=False):
    similarity: bool | None
    units: int | None
    threshold: float | None
    guess: bool | None
    plot: Path | None


class Simulate(Style, total=False):
    networks: int | None
    n: int | None
    p: int | None
    seed: int | None
    features: int | None
    hidden: int | None
    rate: float | None
    bias: float | None
    weight_range: float | None
    task_weight_range: float | None
    stop_mse: float | None
    epochs: int | None
    stimuli: int | str | None
    threshold: float | None
    true_graph: bool | None
    untrained: bool | None
    sets: int | None
    figures: str | None
    threads: int | None
    force: bool | None


class Cost(Reading, Style, total=False):
    rest_gain: float | None
    plot: Path | None
    train: bool | None
    networks: int | None
    seed: int | None
    tasks: Iterable[str | Task] | None
    weight: float | None
    no_response: float | None


def spelt_out(function: Function) -> Function:
    """Put each of the function's `**keywords` in the signature that `help` and IPython read.

    The function itself stays as it is, so a call costs nothing more.
    """
    signature = inspect.signature(function)
    *named, keywords = signature.parameters.values()
    (table,) = get_args(eval(keywords.annotation, function.__globals__))
    named += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
        for name in table.__annotations__
    ]
    function.__dict__["__signature__"] = signature.replace(parameters=named)
    return function
