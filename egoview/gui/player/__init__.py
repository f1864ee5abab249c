"""A frame-exact video player, with no knowledge of projects."""

from egoview.gui.player.picture import Picture
from egoview.gui.player.playback import Playback
from egoview.gui.player.view import PictureView

__all__ = ["Picture", "PictureView", "Playback"]
