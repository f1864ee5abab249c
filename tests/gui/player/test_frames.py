"""Every seek, step and edge shows the frame that it claims, on clips that have their frame number drawn in."""

import numpy as np
import pytest
from PySide6.QtGui import QImage

from egoview import Project
from egoview.session.analyser import Analyser
from tests.video.numbered import AWKWARD_CLIPS, read_number, write_numbered


def number_in(picture):
    image = picture.image.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)
    return read_number(rows[:, : 3 * image.width()].reshape(image.height(), -1, 3))


def number_on_screen(user):
    view = user.space.player.view
    user.wait(lambda: view.picture is not None and view.picture.index == user.playhead.frame)
    number = number_in(view.picture)
    assert user.space.player.place.text().startswith(f"frame {number}")
    return number


@pytest.mark.parametrize("name", AWKWARD_CLIPS)
def test_edges_show_their_frames(open_window, tmp_path, monkeypatch, name):
    monkeypatch.setattr(Analyser, "start", lambda self: None)
    write_numbered(tmp_path / name, **AWKWARD_CLIPS[name])
    with Project.create(tmp_path / "numbered.egoview") as project:
        project.add_videos(tmp_path / name, scan=False)
    user = open_window(tmp_path / "numbered.egoview")
    user.wait(lambda: user.playhead.table)
    edges = user.playhead.table.edges

    user.press("G")
    user.enter("f17")
    user.press("I" + " Right" * 24 + " Left")
    assert number_on_screen(user) == 40
    user.press("O L")
    user.enter("take")
    (segment,) = user.project.labels()
    assert (segment.start, segment.end) == (edges[17], edges[41])

    user.press("Home Tab")
    assert number_on_screen(user) == 17
    user.press("Ctrl+Right")
    assert number_on_screen(user) == 41
    user.drag_time(edges[41], edges[53])
    assert number_on_screen(user) == 52
    user.drag_time(edges[17], edges[8])
    assert number_on_screen(user) == 8
    (segment,) = user.project.labels()
    assert (segment.start, segment.end) == (edges[8], edges[53])

    seen = []
    user.playhead.playback.shown.connect(lambda picture: seen.append((number_in(picture), user.playhead.frame)))
    user.press(". . . . Space")
    user.wait(lambda: not user.playhead.playing)
    assert seen
    assert all(drawn == claimed for drawn, claimed in seen)
