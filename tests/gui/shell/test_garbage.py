import gc
import sys
import threading
import weakref

import pytest
from PySide6.QtCore import QTimer

from egoview.gui.shell.application import prepare_process


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def collect(user, monkeypatch):
    """Sets the process up as the application does, with a project open. Returns a function that runs the timer."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    interval, others = sys.getswitchinterval(), user.window.findChildren(QTimer)
    prepare_process(user.window)
    (timer,) = set(user.window.findChildren(QTimer)) - set(others)
    del others
    timer.stop()

    def collect(seconds):
        for _ in range(1000 * seconds // timer.interval()):
            timer.timeout.emit()

    yield collect
    sys.setswitchinterval(interval)
    gc.unfreeze()
    gc.enable()


def test_a_cycle_that_lived_through_collections_is_freed(collect):
    cycle = Cycle()
    reference = weakref.ref(cycle)
    collect(seconds=60)
    del cycle
    assert reference() is not None
    collect(seconds=60)
    assert reference() is None


def test_a_closed_project_is_freed_with_its_workspace_and_analysis(user, collect):
    references = [weakref.ref(part) for part in (user.space, user.session, user.project, user.session.analysis)]
    collect(seconds=2)
    user.press("Ctrl+W")
    user.settle()
    collect(seconds=2)
    assert [reference() for reference in references] == [None] * 4


def test_a_worker_that_makes_garbage_frees_none(collect):
    freed_on = []

    def work():
        for _ in range(10_000):
            weakref.finalize(Cycle(), lambda: freed_on.append(threading.current_thread()))

    worker = threading.Thread(target=work)
    worker.start()
    worker.join()
    collect(seconds=1)
    assert freed_on == [threading.main_thread()] * 10_000
