"""The scheme's editor, by keys and clicks."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from egoview import Project
from tests.gui.acting import edit

VERBS = dict(
    zip(
        ["take", "open", "pour", "close", "shake", "scoop", "stir", "put", "fold", "spread", "wait"],
        "topchsrufdw",
        strict=True,
    )
)


def stored(user):
    with Project.open(user.project.path, read_only=True) as reader:
        return reader.snapshot.track()


def names(user):
    return [label.name for label in stored(user).classes]


def open_editor(user):
    user.click(user.space.labels.scheme)
    return user.dialog


def click_cell(user, items, row, column):
    user.click(items.viewport(), items.visualRect(items.cells.index(row, column)).center())


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def said(dialog):
    return " ".join(label.text() for label in dialog.findChildren(QLabel) if label.isVisible())


@pytest.fixture
def editor(user):
    """Over three labels in use, of which two have an object, and the typo "sti"."""
    user.given((1, 2, "take"), (3, 4, "pour"), (5, 6, "stir"))

    def prepare(project):
        project.add_class("sti")
        project.set_modifier("object", ["cup", "cupp", "jar"])
        for action, value in zip(project.labels(), ("cup", "cupp"), strict=False):
            project.annotate(action, modifiers={"object": value})

    edit(user, prepare)
    return open_editor(user)


def test_a_whole_scheme_is_typed_without_a_pause(user):
    user.click(user.space.labels.begin)
    objects = [f"object {number}" for number in range(15)]
    for name, key in VERBS.items():
        user.type(name)
        user.press(f"Tab {key} Return", settle=False)
    user.press("Ctrl+Tab", settle=False)
    for name in ("object", *objects):
        user.type(name)
        user.press("Return", settle=False)
    user.settle()
    assert {label.name: label.key for label in stored(user).classes} == VERBS
    assert [(own.name, own.values, own.labels) for own in stored(user).modifiers] == [("object", tuple(objects), None)]
    user.press("Ctrl+Tab")
    assert "Alt+Shift with their letter: O (" in said(user.dialog)


def test_pasted_lists_are_added_in_one_step_each(user):
    editor = open_editor(user)
    paste(user, "take\tT\tThe hand closes\r\nspill\t\tpoint\r\n\r\ncut, slice\r\n")
    assert [(own.name, own.key, own.kind, own.definition) for own in stored(user).classes] == [
        ("take", "t", "state", "The hand closes"),
        ("spill", "1", "point", ""),
        ("cut, slice", "2", "state", ""),
    ]
    user.press("Ctrl+Tab")
    user.enter("hand")
    paste(user, "left\tright\nboth\nleft")
    assert stored(user).modifiers[0].values == ("left", "right", "both")
    user.press("Ctrl+Z")
    assert stored(user).modifiers[0].values == ()
    user.press("Ctrl+Z Ctrl+Z")
    assert names(user) == [] and editor.labels.list.cells.rowCount() == 0
    user.press("Ctrl+Y")
    assert len(names(user)) == 3


def test_undo_stops_at_the_coding_behind_the_editor(user, editor):
    before = stored(user), user.stored("modifiers")
    user.enter("fold")
    user.press("Ctrl+Z Ctrl+Z Ctrl+Z")
    assert (stored(user), user.stored("modifiers")) == before


def test_a_row_is_edited_cell_by_cell(user, editor):
    click_cell(user, editor.labels.list, 0, 1)
    for text in ("grab", "g", "The hand closes"):
        user.type(text)
        user.press("Tab", settle=False)
    user.settle()
    first = stored(user).classes[0]
    assert (first.name, first.key, first.definition) == ("grab", "g", "The hand closes")
    assert user.stored()[0] == (1, 2, "grab")


def test_closing_loses_nothing_that_was_typed(user, editor):
    user.type("fold")
    click_cell(user, editor.labels.list, 0, 5)
    user.type("The hand closes")
    user.click(editor.ok)
    assert user.dialog is None and names(user)[-1] == "fold" and stored(user).classes[0].definition == "The hand closes"
    open_editor(user)
    user.type("wipe")
    user.press("Return Esc")
    assert user.dialog is None and names(user)[-1] == "wipe"


def test_keys_are_one_press_each_and_one_that_is_taken_away_is_named(user, editor):
    click_cell(user, editor.labels.list, 0, 2)
    user.press("T P T")
    assert [label.key for label in stored(user).classes] == ["", "p", "t", "4"]
    assert editor.told.text() == "“take” lost its key T."
    user.press("Del")
    user.type("[")
    assert editor.problem.text() == "A key is one letter or digit, not “[”."
    assert [(label.name, label.key) for label in stored(user).classes][-1] == ("sti", "")


def test_order_colour_and_kind(user, editor):
    labels = editor.labels.list
    click_cell(user, labels, 3, 3)
    user.press("Alt+Up Alt+Up")
    assert [(own.name, own.kind) for own in stored(user).classes][:2] == [("take", "state"), ("sti", "point")]
    user.press("Up Space")
    assert editor.problem.text() == "'take' is in use, so it stays a state."
    click_cell(user, labels, 0, 0)
    user.dialog.setCurrentColor(QColor("#102030"))
    user.press("Return")
    assert stored(user).classes[0].colour == "#102030"


def test_merging_and_deleting_what_is_used_ask_first(user, editor):
    click_cell(user, editor.labels.list, 1, 1)
    user.enter("take")
    assert "“take” exists already" in said(user.dialog)
    user.press("Esc")
    assert editor.labels.list.currentIndex().data() == "pour" == names(user)[1]
    user.enter("take")
    user.press("Return")
    user.press("Up Del")
    assert "with its 2 actions" in said(user.dialog)
    user.press("Return")
    assert user.stored() == [(5, 6, "stir")]


def test_a_typo_shows_as_unused_and_goes_in_two_clicks(user, editor):
    cells = editor.labels.list.cells
    assert [cells.index(row, 4).data() for row in range(4)] == ["1", "1", "1", "unused"]
    user.click(editor.labels.tidy)
    assert "Nothing uses “sti”." in said(user.dialog)
    user.click(user.dialog.ok)
    assert names(user) == ["take", "pour", "stir"] and not editor.labels.tidy.isVisible()


def test_modifiers_and_values_are_renamed_merged_moved_and_deleted(user, editor):
    user.press("Ctrl+Tab")
    page = editor.modifiers
    click_cell(user, page.values, 1, 0)
    user.press("Del")
    assert "“cupp” is on 1 action" in editor.problem.text()
    user.enter("cup")
    user.press("Return")
    user.press("Alt+Up")
    click_cell(user, page.list, 0, 0)
    user.enter("thing")
    assert [(own.name, own.values) for own in stored(user).modifiers] == [("thing", ("jar", "cup"))]
    assert [row[3] for row in user.stored("modifiers")] == [{"thing": "cup"}, {"thing": "cup"}, {}]
    click_cell(user, page.values, 0, 0)
    user.press("Del")
    assert stored(user).modifiers[0].values == ("cup",)
    click_cell(user, page.list, 0, 0)
    user.press("Del")
    assert "from 2 actions" in said(user.dialog)
    user.press("Return")
    assert stored(user).modifiers == () and page.values.cells.rowCount() == 0


def test_a_modifier_is_asked_of_chosen_labels(user, editor):
    user.press("Ctrl+Tab")
    page = editor.modifiers
    click_cell(user, page.asked, 3, 0)
    assert stored(user).modifiers[0].labels == ("take", "pour", "stir") and not page.every.isChecked()
    user.press("Up Space Up Space")
    assert stored(user).modifiers[0].labels == ("take", "pour") and "has the object 'cupp'" in editor.problem.text()
    user.click(page.every, QPoint(8, page.every.height() // 2))
    assert stored(user).modifiers[0].labels is None


def test_the_lock_keeps_names_and_leaves_keys_free(user, editor):
    user.click(editor.lock)
    assert stored(user).locked and not editor.labels.name.isEnabled() and not editor.modifiers.value.isEnabled()
    click_cell(user, editor.labels.list, 3, 1)
    user.enter("stirr")
    assert "locked" in editor.problem.text()
    user.press("Esc Del Right K")
    assert [(own.name, own.key) for own in stored(user).classes][-1] == ("sti", "k")


def test_a_scheme_goes_to_another_track_as_a_spreadsheet(user, editor, tmp_path):
    user.will_pick(tmp_path / "scheme.xlsx")
    user.click(editor.export)
    user.click(editor.ok)
    user.press("Ctrl+T")
    user.enter("again")
    editor = open_editor(user)
    user.will_pick(tmp_path / "scheme.xlsx")
    user.click(editor.load)
    assert editor.told.text() == "Loaded scheme.xlsx: 4 new labels and 1 new modifier."
    first, second = user.project.snapshot.tracks
    assert [own.name for own in second.classes] == names(user) and second.modifiers == first.modifiers


def test_a_blind_coder_learns_nothing_of_the_first_coding_and_cannot_harm_it(user, editor):
    user.click(editor.ok)
    user.session.edit(lambda project: project.begin_blind_coding("second"), user.session.set_track)
    user.settle()
    editor = open_editor(user)
    assert {editor.labels.list.cells.index(row, 4).data() for row in range(4)} == {"0"}
    click_cell(user, editor.labels.list, 0, 1)
    user.press("Del")
    assert "first coding" in editor.problem.text() and len(user.stored()) == 3


def test_the_buttons_add_move_and_delete(user, editor):
    page = editor.labels
    buttons = {button.accessibleName(): button for button in page.findChildren(QToolButton)}
    user.type("fold")
    user.click(page.add)
    click_cell(user, page.list, 4, 1)
    user.click(buttons["Move the label up (Alt+Up)"])
    assert names(user)[3:] == ["fold", "sti"]
    user.click(buttons["Delete the label (Del)"])
    assert names(user)[3:] == ["sti"]
