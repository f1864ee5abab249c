import pytest
from PySide6.QtGui import QColor, QImage

from egoview.gui.player.view import PictureView
from egoview.gui.player.worker import Picture


@pytest.fixture
def view(qtbot):
    view = PictureView()
    qtbot.addWidget(view)
    view.resize(400, 200)
    image = QImage(50, 50, QImage.Format.Format_RGB32)
    image.fill(QColor("red"))
    view.show_picture(Picture(0, 0.0, image))
    return view


def count(view, colour):
    image = view.grab().toImage()
    return sum(image.pixelColor(x, y) == QColor(colour) for x in range(0, 400, 2) for y in range(0, 200, 2))


def test_the_picture_keeps_its_shape(view):
    assert count(view, "red") == 100 * 100
    assert view.grab().toImage().pixelColor(100, 0) == QColor("red")


def test_a_private_picture_hides_the_last_one_and_its_labels(view):
    view.set_caption([("pour", "#00ff00")])
    assert count(view, "#00ff00") > 0
    view.show_picture(Picture(1, 0.1, None))
    assert count(view, "red") == count(view, "#00ff00") == 0


def test_markup_in_a_caption_takes_room_as_text(view):
    view.set_caption([("a", "#00ff00")])
    plain = count(view, "#00ff00")
    view.set_caption([("<span>a</span>", "#00ff00")])
    assert count(view, "#00ff00") > 2 * plain


def test_it_reports_its_size(view, qtbot):
    view.show()
    with qtbot.waitSignal(view.resized) as signal:
        view.resize(320, 240)
    assert signal.args == [320, 240]
