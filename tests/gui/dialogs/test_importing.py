"""The import dialog's questions."""

import json

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


def pick(user, box, value):
    """With the arrow keys, as the dialog heeds only what a user chooses."""
    box.setFocus()
    while box.currentData() != value:
        QTest.keyClick(box, Qt.Key.Key_Down if box.findData(value) > box.currentIndex() else Qt.Key.Key_Up)
    user.settle()


def test_a_sheet_with_odd_headings_is_mapped_by_hand_and_the_mapping_is_used_again(user, sample, tmp_path):
    path = tmp_path / f"{sample[0].stem}.csv"
    path.write_text("Los geht's;Schluss;Wer;Was\n1000;2000;P1;take\n3000;4500;P1;pour\n")
    user.drop(path)
    dialog = user.dialog
    assert (dialog.columns.table.item(2, 3).text(), dialog.ok.isEnabled()) == ("pour", False)
    assert "holds the label" in dialog.problem.text()
    pick(user, dialog.columns.roles["Was"], "label")
    assert "no unit" in dialog.problem.text()
    pick(user, dialog.columns.options["unit"], "milliseconds")
    [strip] = dialog.timeline.strips
    assert ([(s.start, s.end) for s in strip.new], user.stored()) == ([(1, 2), (3, 4.5)], [])
    user.will_pick(tmp_path / "ours.json")
    user.click(dialog.keep)
    assert json.loads((tmp_path / "ours.json").read_text())["label"] == ["Was"]
    user.click(dialog.cancel)

    user.drop(path)
    user.will_pick(tmp_path / "ours.json")
    user.click(user.dialog.load)
    user.click(user.dialog.ok)
    assert user.stored() == [(1, 2, "take"), (3, 4.5, "pour")]


def test_choosing_the_label_leaves_the_question_of_the_video_open(user, sample, tmp_path):
    (path := tmp_path / f"{sample[0].stem}.csv").write_text("Session;Start;End;Wer;Was\ns1;1;2;A;take\ns2;3;4;A;pour\n")
    user.drop(path)
    pick(user, user.dialog.columns.roles["Was"], "label")
    assert "several videos" in user.dialog.problem.text()
    pick(user, user.dialog.columns.roles["Session"], "ignore")
    user.click(user.dialog.ok)
    assert user.stored() == [(1, 2, "take"), (3, 4, "pour")]


def test_labels_that_cover_mine_go_to_a_second_coding_unless_i_say_otherwise(user, sample, tmp_path):
    user.given((1, 2, "take"))
    (path := tmp_path / f"{sample[0].stem}.csv").write_text("start,end,label\n1,3,pour\n")
    user.drop(path)
    assert "1 checked action" in user.dialog.question.text()
    user.click(user.dialog.ok)
    assert (user.stored(track="action"), user.stored(track="action (Coder 2)")) == ([(1, 2, "take")], [(1, 3, "pour")])

    user.drop(path)
    pick(user, user.dialog.destination, "own")
    assert user.dialog.ok.text() == "Replace 1 checked action"
    user.click(user.dialog.ok)
    assert user.stored(track="action") == [(1, 3, "pour")]
