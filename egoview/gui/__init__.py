"""The window. It holds widgets only: the rules are in `session` and `project`."""

import sys
from collections.abc import Sequence
from pathlib import Path


def run(paths: Sequence[Path], demo: bool = False) -> int:
    """Show the window on footage, a project or the generated sample. Returns the exit status once it closes."""
    if sys.platform == "win32":
        # On Windows, torch's libraries are reported to fail to load after Qt's, so torch goes first.
        import egoview.learn  # noqa: F401
    from egoview.gui.shell.application import main

    return main(paths, demo)
