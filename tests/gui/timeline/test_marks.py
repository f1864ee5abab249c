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
