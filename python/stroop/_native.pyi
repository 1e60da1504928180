from collections.abc import Sequence
from os import PathLike
from typing import Any, ClassVar, NoReturn, Self, TypeAlias, final, type_check_only

from ._data import Data
from ._results import Labels, Record

_Path: TypeAlias = str | PathLike[str]
_Words: TypeAlias = Sequence[tuple[str, Sequence[str]]]

__all__ = [
    "Results",
    "Solution",
    "Solver",
    "Table",
    "__version__",
    "ensemble_bound",
    "extract",
    "generate",
    "interference_graph",
    "main",
    "model_cost",
    "profile",
    "rounds",
    "simulate",
    "sweep",
    "task_set_cost",
]
__version__: str

@type_check_only
class _Attributes:
    tasks: list[Any]
    upper_method: str
    budget_needed: int | None
    nodes: int
    seconds: float
    indices: list[tuple[int, ...]]
    threshold: float
    tolerance: float
    def to_dict(self) -> dict[str, Any]: ...

@final
class Solution(_Attributes):
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def __new__(cls, record: Record) -> Self: ...
    @property
    def lower(self) -> float: ...
    @property
    def upper(self) -> float: ...
    @property
    def exact(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Results:
    def __new__(cls, source: _Path | bytes) -> Self: ...
    def __deepcopy__(self, _memo: object) -> Self: ...
    def axes(self) -> str: ...
    def plot(self, output: _Path | None, keywords: _Words) -> bytes: ...
    def report(self, keywords: _Words) -> tuple[str, str | None]: ...

@final
class Solver:
    def __new__(cls, keywords: _Words, among: Any = None) -> Self: ...
    @property
    def question_count(self) -> int: ...
    def solve(self, data: Data, labels: Labels | None) -> list[Solution]: ...
    def solve_many(
        self, items: Sequence[Data], labels: Sequence[Labels | None]
    ) -> list[Solution]: ...

@final
class Table:
    def __new__(
        cls,
        header: Sequence[Sequence[str]],
        blocks: Sequence[Any],
        shape: tuple[int, int],
        keywords: _Words,
        is_graph: bool,
        has_rewards: bool,
    ) -> Self: ...
    @property
    def is_matrix(self) -> bool: ...
    def sources(self, side: int) -> list[tuple[str, int, int, int]]: ...

def main(arguments: Sequence[str], program: _Path) -> NoReturn: ...
def profile(network: Data, keywords: _Words) -> bytes: ...
def rounds(network: Data, keywords: _Words) -> str: ...
def interference_graph(network: Data, keywords: _Words) -> tuple[str, bytes]: ...
def generate(keywords: _Words) -> tuple[int, list[bytes]]: ...
def ensemble_bound(is_lower: bool, keywords: _Words) -> float | None: ...
def sweep(
    job: _Path | None, keywords: _Words
) -> tuple[str, dict[str, bytearray], Results]: ...
def extract(hidden: Data, output: Data, keywords: _Words) -> str: ...
def simulate(job: _Path | None, keywords: _Words) -> str: ...
def model_cost(model: _Path | bytes, keywords: _Words) -> str: ...
def task_set_cost(network: Data, keywords: _Words) -> str: ...
