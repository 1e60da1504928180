"""Progress and warnings, which the native module sends here."""

import os
import shutil
import sys
import warnings

FIRST_BAR_SECONDS = 0.5
BAR_WIDTH = 20


class Bar:
    """One line of progress in a terminal or a notebook, redrawn in place."""

    def __init__(self) -> None:
        self.stream = sys.stderr
        self.length = 0
        if type(self.stream).__module__.startswith(("ipykernel", "google.colab")):
            # Notebooks colour standard error as a failure.
            self.stream, self.columns = sys.stdout, 120
        elif getattr(self.stream, "isatty", bool)():
            self.columns = shutil.get_terminal_size().columns - 1
        else:
            self.columns = 0

    def show(self, seconds: float, fraction: float, message: str) -> None:
        if self.columns and seconds >= FIRST_BAR_SECONDS:
            bar = ("#" * int(fraction * BAR_WIDTH)).ljust(BAR_WIDTH, "-")
            line = f"[{bar}] {fraction:4.0%}  {message}"
            self.draw(line if message else f"working for {seconds:.0f} s")

    def clear(self) -> None:
        if self.length:
            self.draw("", end="\r")

    def draw(self, line: str, end: str = "") -> None:
        line = line[: self.columns]
        print("\r" + line.ljust(self.length), end=end, file=self.stream, flush=True)
        self.length = len(line)


def warn(message: str) -> None:
    """Warn at the line of the user's own code."""
    level, package = 1, os.path.dirname(__file__)
    frame = sys._getframe()
    while os.path.dirname(frame.f_code.co_filename) == package and frame.f_back:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)
