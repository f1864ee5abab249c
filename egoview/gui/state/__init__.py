"""What every view of one open project shares."""

from egoview.gui.state.session import Session

__all__ = ["Session"]
