"""The window. It has no logic of its own: every action is a call to `Project`."""

from collections.abc import Sequence
from pathlib import Path

__all__ = ["run"]


def run(paths: Sequence[Path], demo: bool = False) -> int:
    """Show the window on footage, a project or the generated sample. Returns the exit status once it closes."""
    from egoview.gui.application import main

    return main(paths, demo)
