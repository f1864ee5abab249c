from string import ascii_lowercase

from tests.gui.acting import edit


def names(user):
    return [label.name for label in user.session.classes()]


def test_a_name_typed_after_a_drag_labels_that_span_and_runs_no_command(user):
    user.given((10, 20, "take"))
    user.drag_time(2, 4)
    user.enter("mustard")
    assert user.stored() == [(2, 4, "mustard"), (10, 20, "take")]


def test_after_a_drag_a_letter_key_labels_unless_it_starts_a_word(user):
    edit(user, lambda project: (project.add_class("mix"), project.edit_class("mix", key="m")))
    user.drag_time(2, 4)
    user.press("M")
    user.drag_time(6, 8)
    user.enter("mustard")
    assert user.stored() == [(2, 4, "mix"), (6, 8, "mustard")]


def test_enter_takes_the_completion_and_backspace_drops_it(user):
    user.given((0, 1, "stir"), (1, 2, "put down"))
    for start, typed, keys in ((4, "sti", ""), (8, "put", "Backspace"), (12, "Sting", ""), (16, "STIR", "")):
        user.drag_time(start, start + 2)
        user.type(typed)
        user.press(f"{keys} Return")
    assert [label for *_, label in user.stored()[2:]] == ["stir", "put", "Sting", "stir"]


def test_a_typo_leaves_the_scheme_when_it_is_corrected_and_undo_brings_it_back(user):
    user.given((0, 1, "stir"), (10, 12, "pour"))
    user.drag_time(4, 6)
    user.enter("stri")
    user.click_at(5)
    user.press("1")
    user.click_at(11)
    user.press("1")
    assert names(user) == ["stir", "pour"]
    user.press("Ctrl+Z Ctrl+Z")
    assert user.stored()[1] == (4, 6, "stri")


def test_every_letter_can_be_a_label_s_key(user):
    def scheme(project):
        for letter in ascii_lowercase:
            project.add_class(letter * 2)
            project.edit_class(letter * 2, key=letter)

    edit(user, scheme)
    user.given((0, 4, "aa"))
    for letter in ascii_lowercase[::-1]:
        user.press(letter.upper())
        assert [segment.label for segment in user.session.labels()] == [letter * 2]
    user.press("Shift+Right Alt+Shift+S")
    assert user.stored() == [(0, 1, "aa"), (1, 4, "aa")]
    assert user.space.named["split"].shortcut().toString() == "Alt+Shift+S"


def test_a_command_gets_its_letter_back_in_a_track_that_does_not_use_it(user):
    edit(user, lambda project: (project.add_class("open"), project.edit_class("open", key="o"), project.add_track("b")))
    user.press("Down I Shift+Right O")
    assert user.session.selection.span is not None and user.stored() == []


def test_merging_many_labels_is_refused_with_a_reason(user):
    user.given((0, 2, "take"), (2, 4, "pour"), (4, 6, "take"))
    user.press("Ctrl+A M")
    assert len(user.stored()) == 3 and "2 different labels" in user.window.notice.label.text()


def test_down_keeps_the_selected_span(user):
    user.given((2, 4, "take"))
    edit(user, lambda project: project.add_track("object"))
    user.click_at(3)
    user.press("Down L")
    user.enter("cup")
    assert user.stored(track="object") == [(2, 4, "cup")]
