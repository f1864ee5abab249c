from PySide6.QtCore import QPoint

from egoview import NOTHING
from egoview.gui.common.theme import theme
from tests.gui.acting import edit


def pixel(user, point):
    return user.timeline.grab().toImage().pixelColor(point)


def test_answers_blanks_and_point_events_are_drawn(user):
    user.given((0, 2, "take"))
    question = user.project.next_question()
    video, time = question.video, question.time
    other = 4 if time > 12 else 18
    edit(user, lambda project: project.answer(question, "pour"))
    edit(user, lambda project: project.set_label(video, other, other + 2, NOTHING))
    edit(user, lambda project: project.add_point(video, other + 3, "drop"))
    user.playhead.seek(video, 1)
    user.settle()
    row = next(strip for strip in user.timeline.strips if strip.track)
    assert pixel(user, QPoint(user.point(time).x(), row.top + 2)) == theme.colours.text
    assert pixel(user, user.point(other + 1)) == theme.colours.muted
    diamond = QPoint(user.point(other + 3).x(), row.top + row.height - 6)
    assert pixel(user, diamond).name() == user.session.label_colours()["drop"]


def test_the_note_dialog_sets_a_modifier(user):
    user.given((0, 2, "take"))
    edit(user, lambda project: project.set_modifier("hand", ["left", "right"]))
    user.press("N")
    user.dialog.modifiers["hand"].setCurrentText("right")
    user.click(user.dialog.ok)
    assert user.stored("modifiers") == [(0, 2, "take", {"hand": "right"})]


def test_an_action_that_is_being_coded_live_grows_to_the_playhead_in_its_colour(user):
    def coloured():
        return [time for time in (3, 7, 11) if pixel(user, user.point(time)).name() == colour]

    edit(user, lambda project: project.add_class("stir"))
    video, colour = user.playhead.video, user.session.label_colours()["stir"]
    user.session.selection.set_mark(video, 4, "stir")
    user.playhead.seek(video, 8)
    assert coloured() == [7]
    user.playhead.seek(video, 12)
    assert coloured() == [7, 11]


def test_a_line_under_a_videos_strip_marks_what_is_checked(user):
    user.given((0, 6, "take"), (6, 12, NOTHING))
    user.given((12, 18, "take"), bulk=True)
    user.press("V")
    overview = user.space.strips.overview
    area, image = overview.area_of(0), overview.grab().toImage()
    under = [
        image.pixelColor(int(area.left() + area.width() * time / 24), int(area.bottom()) + 1) for time in (3, 9, 15)
    ]
    assert [colour == theme.colours.muted for colour in under] == [True, True, False]
