"""A session that runs on Qt's event loop."""

from egoview.session import Session


class QtSession(Session):
    """Adds what the window needs of Qt: threads, timers, the player and thumbnails."""
