"""Saving and applying models in the window, and when it analyses."""

import zipfile

from egoview import Project
from egoview.gui.dialogs.settings import SettingsDialog
from egoview.session.analyser import Analyser


def test_a_save_after_an_exclusion_waits_for_new_training(user, tmp_path):
    analyser, old, stages = user.space.analyser, user.project.analysis.model, set()
    user.project.exclude(user.project.videos[0], 4, 9)
    stage = user.space.status.stage
    analyser.changed.connect(lambda: stages.add(stage.text()))
    user.will_pick(tmp_path / "kitchen")
    user.choose("save model")
    user.wait(lambda: "Saved" in user.space.status.remark.text())
    assert "Training on frames" in stages
    assert "trained again" in user.window.notice.label.text()
    with zipfile.ZipFile(tmp_path / "kitchen.egomodel") as archive:
        assert old.encode() not in archive.read("training.json")


def test_a_save_that_is_cancelled_says_so(user, tmp_path):
    user.project.exclude(user.project.videos[0], 4, 9)
    user.will_pick(tmp_path / "kitchen")
    user.choose("save model")
    user.space.analyser.cancel()
    user.wait(lambda: user.complaints)
    assert "not saved" in user.complaints.pop()
    assert not (tmp_path / "kitchen.egomodel").exists()


def test_the_window_asks_before_a_model_replaces_another(user, tmp_path):
    user.project.save_model(tmp_path / "kitchen.egomodel")
    user.will_pick(tmp_path / "kitchen.egomodel")
    user.choose("apply model")
    assert not list(user.project.path.glob("models/*/classifier*"))
    user.click(user.dialog.ok)
    assert list(user.project.path.glob("models/*/classifier*"))
    settings = SettingsDialog(user.window, user.space.analyser)
    settings.open()
    settings.seed.setValue(5)
    user.click(settings.ok)
    assert "applied model" in user.dialog.windowTitle()
    user.click(user.dialog.cancel)
    assert not user.space.analyser.running
    user.click(settings.cancel)


def test_a_project_that_is_only_read_is_never_analysed(open_session, project):
    session = open_session(Project.open(project.path, read_only=True))
    analyser = Analyser(session)
    session.settle()
    analyser.start()
    seen = analyser.needed, analyser.running
    analyser.stop()
    assert seen == (False, False)


def test_closing_asks_while_a_model_waits_to_be_saved(user, tmp_path):
    user.space.analyser.saving = tmp_path / "kitchen.egomodel"
    for keys, answer in (("Ctrl+Q", "cancel"), ("Ctrl+W", "cancel"), ("Ctrl+W", "ok")):
        assert user.space
        user.press(keys)
        user.click(getattr(user.dialog, answer))
    assert user.space is None
