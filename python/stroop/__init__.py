"""How many tasks can a network perform at once?

A network has a row for each input and a column for each output, and each entry that is not
zero is a task. It may be a NumPy array, nested lists, a SciPy sparse matrix, a pandas frame,
a bipartite NetworkX graph or the path of a file.

>>> import stroop
>>> stroop.solve([[1, 1, 0], [1, 0, 0], [0, 0, 1]]).lower
2

Each function is a `stroop` command, and its keywords are the command's flags.
"""

from typing import TYPE_CHECKING

from ._native import Solution, __version__

if TYPE_CHECKING:
    from ._calls import (
        Cost,
        Experiment,
        Extraction,
        Profile,
        Rounds,
        Verdict,
        cost,
        ensemble_lower,
        ensemble_upper,
        extract,
        generate,
        interference_graph,
        profile,
        rounds,
        simulate,
        solve,
        solve_graph,
        solve_many,
        sweep,
    )
    from ._figures import Figure, Report, plot, report
    from ._graph import InterferenceGraph
else:
    # NumPy is imported on first use, so that the `stroop` command starts without it.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'stroop' has no attribute {name!r}")
        from . import _calls, _figures

        module = _calls if hasattr(_calls, name) else _figures
        return globals().setdefault(name, getattr(module, name))

    def __dir__():
        return __all__


__all__ = [
    "Cost",
    "Experiment",
    "Extraction",
    "Figure",
    "InterferenceGraph",
    "Profile",
    "Report",
    "Rounds",
    "Solution",
    "Verdict",
    "__version__",
    "cost",
    "ensemble_lower",
    "ensemble_upper",
    "extract",
    "generate",
    "interference_graph",
    "plot",
    "profile",
    "report",
    "rounds",
    "simulate",
    "solve",
    "solve_graph",
    "solve_many",
    "sweep",
]
