"""What the things on screen share: widgets, painting, key routing, the theme and the session on Qt."""

from egoview.gui.common.keys import Action, Command, Keys, bind
from egoview.gui.common.panel import Panel
from egoview.gui.common.preferences import preferences
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import icon, theme

__all__ = ["Action", "Command", "Keys", "Panel", "QtSession", "bind", "icon", "preferences", "theme"]
