"""The window's thread waits for no lock, reads no footage and fits no model."""

import threading

import pytest
from minisom import MiniSom
from sklearn.cluster import KMeans

from egoview import Project
from egoview.gui.dialogs.settings import SettingsDialog
from egoview.session import playhead
from tests.conftest import QUICK

DEADLOCK_SECONDS = 20


def note_threads(monkeypatch, owner, name, gate=None):
    """Returns a list that gets the thread of each call. Off the main thread, a call first waits for `gate`."""
    threads, original = [], getattr(owner, name)

    def noting(*arguments, **options):
        threads.append(threading.get_ident())
        if gate and threads[-1] != threading.main_thread().ident:
            gate.wait(DEADLOCK_SECONDS)
        return original(*arguments, **options)

    monkeypatch.setattr(owner, name, noting)
    return threads


def test_a_slow_edit_does_not_hold_up_the_window(user):
    entered, release, released = threading.Event(), threading.Event(), []

    def slow_edit(project):
        with project.step("Slow"):
            entered.set()
            released.append(release.wait(DEADLOCK_SECONDS))

    user.session.edit(slow_edit)
    entered.wait()
    user.space.videos.list.setCurrentRow(1)
    user.space.steps.explore.slider.slider.setValue(5)
    user.window.named["settings"].trigger()
    seen = user.playhead.video, user.session.clusters.numbers.max(), type(user.dialog)
    user.window.grab()
    release.set()
    user.settle()
    assert released == [True], "the window waited until the edit gave up"
    assert seen == (user.project.videos[1], 5, SettingsDialog)


def test_the_footage_is_checked_in_the_background(user, monkeypatch):
    threads = note_threads(monkeypatch, playhead, "require_ready")
    user.press("PgDown")
    user.wait(lambda: threads)
    assert threading.get_ident() not in threads


@pytest.mark.parametrize(("clusterer", "model", "fit"), [("kmeans", KMeans, "fit"), ("som", MiniSom, "train")])
def test_the_papers_clusters_are_fitted_in_the_background(
    open_window, analysed_path, monkeypatch, clusterer, model, fit
):
    with Project.open(analysed_path) as project:
        project.analyze(device="cpu", schedule=QUICK, method="paper", clusterer=clusterer)
    gate = threading.Event()
    threads = note_threads(monkeypatch, model, fit, gate)
    user = open_window()
    user.window.open_paths([analysed_path])
    user.wait(lambda: user.space and threads)
    user.space.steps.explore.slider.slider.setValue(3)
    user.window.grab()
    gate.set()
    user.settle()
    clusters, cards = user.session.clusters, user.space.steps.explore.cards
    assert cards.order == [1, 2, 3]
    user.press("Ctrl+1")
    user.press("Ctrl+D")
    assert cards.order == [1, 4, 2, 3]
    assert threading.get_ident() not in threads
    assert (clusters.numbers == user.session.analysis.cluster_numbers(3, [1])).all()
