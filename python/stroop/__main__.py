"""The `stroop` command."""

import os
import signal
import sys

from . import _native


def main(script: str | None = None) -> None:
    """Run the command and exit. Batch scripts will call `script`, or else the running one."""
    # Python changes these two at start-up, and the command expects what it inherited.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    _native.main(["stroop", *sys.argv[1:]], os.path.abspath(script or sys.argv[0]))


if __name__ == "__main__":
    from importlib import metadata

    files = metadata.files("stroop-capacity") or []
    main(next(str(file.locate()) for file in files if file.name == "stroop"))
