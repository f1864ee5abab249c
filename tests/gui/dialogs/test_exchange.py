"""Labels and models in and out, through their dialogs."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from egoview.formats import FORMATS
from egoview.gui.common.preferences import preferences
from egoview.project import MEDIA_FORMATS
from tests.formats.samples import read_segments


@pytest.fixture
def labelled(user):
    user.given((1, 2, "take"), (3, 4, "pour"))
    return user


def export(user, path=None, **choices):
    user.press("Ctrl+E")
    dialog = user.dialog
    for name, value in choices.items():
        box = getattr(dialog, name)
        box.setChecked(value) if value is True else box.setCurrentIndex(box.findData(value))
    if path:
        dialog.place.setText(str(path))
    user.click(dialog.ok)
    user.wait(lambda: user.dialog is not dialog or not dialog.working)
    user.settle()


def test_every_format_exports_to_the_place_offered(labelled, tmp_path):
    for name in [*FORMATS, *MEDIA_FORMATS]:
        preferences().folder = str(folder := tmp_path / name)
        folder.mkdir()
        export(labelled, format=name)
        assert labelled.dialog is None
        assert any(path.is_file() and path.stat().st_size for path in folder.rglob("*")), name


def test_the_export_is_what_shows_or_else_the_checked_actions_or_the_clusters(labelled, tmp_path):
    export(labelled, tmp_path / "off.csv")
    assert len(read_segments(tmp_path / "off.csv")) == 2
    labelled.press("H")
    for name, choices in {"plain": {"checked_only": True}, "more": {}, "clusters": {"content": "clusters"}}.items():
        export(labelled, tmp_path / f"{name}.csv", **choices)
    assert len(read_segments(tmp_path / "plain.csv")) == 2
    more = sorted(read_segments(tmp_path / "more.csv"), key=lambda segment: segment.video)
    assert "suggested" in {segment.source for segment in more}
    assert [segment.label for segment in more] == [segment.label for segment in labelled.session.labels()]
    assert (
        len({segment.label for segment in read_segments(tmp_path / "clusters.csv")}) == labelled.session.clusters.count
    )


def test_a_file_is_replaced_only_on_the_users_word(labelled, tmp_path):
    (path := tmp_path / "mine.csv").write_text("mine")
    export(labelled, path)
    labelled.press("Return")
    assert path.read_text() == "mine"
    labelled.click(labelled.dialog.ok)
    labelled.click(labelled.dialog.ok)
    labelled.wait(lambda: not labelled.dialog)
    assert len(read_segments(path)) == 2


def test_footage_is_never_offered_for_replacing(labelled, sample):
    export(labelled, sample[0])
    assert "never replaced" in labelled.dialog.problem.text()


def test_writing_clips_can_be_cancelled(user, tmp_path):
    user.given(*((start, start + 1, "take") for start in range(24)))
    user.press("Ctrl+E")
    dialog = user.dialog
    dialog.format.setCurrentIndex(dialog.format.findData("clips"))
    dialog.place.setText(str(tmp_path / "clips"))
    user.click(dialog.ok, settle=False)
    user.session.settle()
    user.click(dialog.cancel, settle=False)
    user.wait(lambda: not dialog.working)
    assert dialog.problem.text() == "Cancelled. No file was changed."
    assert not list(tmp_path.rglob("*.mp4"))


def words(dialog):
    return " ".join(label.text() for label in dialog.findChildren(QLabel))


def test_a_folder_is_replaced_as_the_question_says_and_edits_need_a_second_yes(labelled, tmp_path):
    edited = labelled.project.export(tmp_path / "elan", "eaf")[0]
    edited.write_text("corrected")
    export(labelled, tmp_path / "elan", format="eaf")
    assert "as a whole" in words(labelled.dialog)
    labelled.click(labelled.dialog.ok)
    labelled.wait(lambda: edited.name in words(labelled.dialog))
    assert edited.read_text() == "corrected"
    labelled.click(labelled.dialog.ok)
    labelled.wait(lambda: not labelled.dialog)
    assert len(read_segments(edited)) == 2


def test_what_an_export_leaves_out_is_shown(user, tmp_path):
    user.given((1, 2, "brief"))
    user.session.edit(lambda project: project.exclude(project.videos[0], 1.01, 3))
    user.settle()
    export(user, tmp_path / "clips", format="clips")
    assert "brief" in words(user.dialog)
    user.click(user.dialog.ok)
    assert user.dialog is None


def test_import_shows_its_plan_takes_chosen_tracks_and_undoes_in_one_step(user, tmp_path):
    video = user.playhead.video
    rows = [f"{video},1,2,take,action", f"{video},1,5,sit,posture", f"{video},90,95,late,action"]
    (path := tmp_path / "theirs.csv").write_text("\n".join(["video,start,end,label,track", *rows]))
    user.drop(path)
    dialog = user.dialog
    assert "2 actions" in dialog.preview.toPlainText()
    assert "to check" in dialog.preview.toPlainText()
    assert user.stored() == []
    dialog.tracks.item(1).setCheckState(Qt.CheckState.Unchecked)
    user.settle()
    user.click(dialog.ok)
    assert user.stored("source") == [(1, 2, "take", "imported")]
    assert user.project.tracks == ["action"]
    user.press("Ctrl+Z")
    assert user.stored() == []


def test_import_asks_for_the_video_that_a_file_does_not_name(user, tmp_path):
    (path := tmp_path / "unnamed.csv").write_text("start,end,label\n1,2,take\n")
    user.will_pick(path)
    user.press("Ctrl+I")
    assert "unnamed.csv" in user.dialog.problem.text()
    assert not user.dialog.ok.isEnabled()
    user.press("Down Down")
    user.click(user.dialog.ok)
    assert user.stored("video") == [(1, 2, "take", user.project.videos[1])]


def test_import_asks_for_the_rate_of_a_file_that_counts_frames(user, sample, tmp_path):
    (path := tmp_path / f"{sample[0].stem}.txt").write_text("take\n" * 10 + "pour\n" * 20)
    user.drop(path)
    assert user.dialog.frame_rate.isVisible()
    user.dialog.frame_rate.setValue(5)
    user.settle()
    user.click(user.dialog.ok)
    assert user.stored() == [(0, 2, "take"), (2, 6, "pour")]


def test_a_saved_model_suggests_labels_in_another_project(labelled, sample, tmp_path):
    labelled.will_pick(tmp_path / "kitchen")
    labelled.choose("save model")
    labelled.wait(lambda: labelled.space.analyser.saving is None)
    labelled.will_pick(tmp_path / "other.egoview")
    labelled.press("Ctrl+N")
    labelled.will_pick(tmp_path / "kitchen.egomodel")
    labelled.choose("apply model")
    labelled.drop(sample[1])
    labelled.wait(lambda: labelled.session.labels())
    assert {(s.label, s.source) for s in labelled.session.labels()} <= {("take", "suggested"), ("pour", "suggested")}


def test_a_folder_with_dots_in_its_name_stays_as_typed(user, tmp_path):
    user.press("Ctrl+E")
    user.dialog.place.setText(str(tmp_path / "2027.01.02"))
    user.dialog.format.setCurrentText("ELAN")
    assert user.dialog.place.text() == str(tmp_path / "2027.01.02")


def test_a_dialog_grows_to_show_a_long_problem(user):
    user.press("Ctrl+E")
    problem = user.dialog.problem
    user.dialog.complain("A sentence that goes on. " * 20)
    user.settle()
    assert problem.height() >= problem.heightForWidth(problem.width())
