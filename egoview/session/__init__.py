"""What the user is looking at and doing in one open project. It knows no Qt."""

from egoview.session.session import Session

__all__ = ["Session"]
