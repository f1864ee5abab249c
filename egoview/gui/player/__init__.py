"""A frame-exact video player, and the panel that shows it."""

from egoview.gui.player.picture import Picture
from egoview.gui.player.playback import Playback
from egoview.gui.player.view import PictureView

__all__ = ["Picture", "PictureView", "Playback"]
