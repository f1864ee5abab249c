"""The window. It has no logic of its own: every action is a call to `Project`."""

import sys
from collections.abc import Sequence
from pathlib import Path

__all__ = ["run"]


def run(paths: Sequence[Path], demo: bool = False) -> int:
    """Show the window on footage, a project or the generated sample. Returns the exit status once it closes."""
    if sys.platform == "win32":
        # There torch's libraries are reported to fail to start once Qt's are loaded.
        import egoview.learn  # noqa: F401
    from egoview.gui.shell.application import main

    return main(paths, demo)
