"""How quickly the window starts and answers: on 1080p while an analysis runs, and on a ten-hour project.

Run: python -m tests.benchmarks.window [--only start|analysis|long] [--project TEN_HOUR_PROJECT]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from egoview import Project
from egoview.gui.shell.application import start
from tests.benchmarks.footage import write_hd
from tests.benchmarks.projects import long_project

REPEATS = 40
BARE = "window = QMainWindow(); window.show()"
OURS = "from egoview.gui.shell.application import start; window = start([])"
STARTER = """
import os, sys
from PySide6.QtWidgets import QApplication, QMainWindow
application = QApplication()
{}
window.grab()
print(*(name for name in ("torch", "sklearn", "scipy", "matplotlib", "pyqtgraph") if name in sys.modules), flush=True)
os._exit(0)
"""


def wait(condition):
    loop, poll = QEventLoop(), QTimer(interval=2)
    poll.timeout.connect(lambda: condition() and loop.quit())
    poll.start()
    loop.exec()
    poll.stop()


def start_up():
    for name, code in (("an empty Qt window", BARE), ("egoview's window", OURS)):
        seconds = []
        for _ in range(3):
            began = time.perf_counter()
            heavy = subprocess.run(
                [sys.executable, "-c", STARTER.format(code)], capture_output=True, text=True, check=True
            )
            seconds.append(time.perf_counter() - began)
        print(f"{name} on screen: {np.median(seconds):.2f} s; heavy imports: {heavy.stdout.strip() or 'none'}")


def opened(window, path, name):
    began = time.perf_counter()
    window.open_paths([path])
    wait(lambda: window.workspace and window.workspace.player.view.picture)
    window.repaint()
    print(f"{name}: {time.perf_counter() - began:.2f} s")
    return window.workspace


def stalls(name, until):
    beats, timer = [time.perf_counter()], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    wait(until)
    timer.stop()
    gaps = 1000 * np.diff(beats)
    print(
        f"event loop {name} ({beats[-1] - beats[0]:.1f} s): 99th percentile {np.percentile(gaps, 99):.0f} ms, "
        f"longest {gaps.max():.0f} ms, {np.sum(gaps > 100)} over 100 ms"
    )


def during_analysis(window, folder, seconds):
    write_hd(folder / "hd.mp4", seconds)
    space = opened(window, folder / "hd.mp4", "first picture of 1080p30, in a new project")
    wait(lambda: space.analyser.running)
    stalls("during the analysis", lambda: not space.analyser.running and not space.session.busy)
    end = time.perf_counter() + 3
    stalls("at rest", lambda: time.perf_counter() > end)


def measure(name, action):
    """Each action with the painting that it causes."""
    wall, cpu = [], []
    for index in range(REPEATS):
        began = time.perf_counter(), time.thread_time()
        action(index)
        for _ in range(2):
            QApplication.processEvents()
        wall.append(1000 * (time.perf_counter() - began[0]))
        cpu.append(1000 * (time.thread_time() - began[1]))
    print(f"{name:42} median {np.median(wall):5.1f} ms (CPU {np.median(cpu):5.1f}), longest {max(wall):5.1f} ms")


def lasso(canvas, index):
    middle, angles = canvas.rect().center(), np.linspace(0, 2 * np.pi, 24)
    radius = min(canvas.width(), canvas.height()) * (0.2 + index / 200)
    path = [middle + QPoint(round(radius * np.cos(angle)), round(radius * np.sin(angle))) for angle in angles]
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=path[0])
    for point in path:
        QTest.mouseMove(canvas, point)
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, pos=path[-1])


def turn_wheel(canvas, notches):
    place, turn = QPointF(canvas.rect().center()), QPoint(0, 120 * notches)
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(canvas, QWheelEvent(place, place, QPoint(), turn, *plain))


def on_long_project(window, path):
    space = opened(window, path, "reopening, to the first picture")
    session, view, timeline = space.session, space.context.view, space.strips.timeline
    session.settle()
    print(f"{space.context.bands.axis.length / 3600:.0f} h, {len(session.labels()):,} segments")
    measure("baseline: repaint with nothing changed", lambda index: window.repaint())
    measure("slider step, all views", lambda index: space.steps.explore.slider.slider.setValue(20 + index))
    for span in (36000, 3600, 600, 120, 10):
        view.show(0, span)
        measure(f"pan, {span} s in view", lambda index, span=span: view.show(view.start + span / 50, span))
    view.fit_all()
    measure("zoom, from all the footage to frames", lambda index: view.zoom(1.35, 18000))
    view.fit_all()
    row = timeline.strips[-1].top + 5
    measure("hover on the timeline", lambda index: QTest.mouseMove(timeline, QPoint(200 + 9 * index, row)))
    canvas = space.steps.explore.map.childAt(space.steps.explore.map.rect().center()) or space.steps.explore.map
    measure("hover on the map", lambda index: QTest.mouseMove(canvas, canvas.rect().center() + QPoint(index, 0)))
    measure("zoom on the map, in and out", lambda index: turn_wheel(canvas, 1 if index % 10 < 5 else -1))
    turn_wheel(canvas, 3)
    middle = canvas.rect().center()
    QTest.mousePress(canvas, Qt.MouseButton.RightButton, pos=middle)
    measure("pan on the map", lambda index: QTest.mouseMove(canvas, middle + QPoint(2 * index + 2, 0)))
    QTest.mouseRelease(canvas, Qt.MouseButton.RightButton, pos=middle)
    turn_wheel(canvas, -10)
    measure("lasso, all views", lambda index: lasso(canvas, index))
    print(f"the last lasso held {len(session.selection.rows):,} moments")

    def label(index):
        session.selection.select_span(session.playhead.video, 10 * index, 10 * index + 4)
        space.editing.apply_label(session.classes()[index].name)
        session.finish_edits()

    measure("label a span: stored and drawn", label)
    session.show_suggestions(True)
    stalls("until the first suggestions show", lambda: not session.busy)
    label(REPEATS)
    stalls("until suggestions follow an edit", lambda: not session.busy)
    guided = space.guided
    space.named["pass"].trigger()
    stalls("until the guided pass shows its first action", lambda: guided.takes_keys)
    measure("move an onset in the pass", lambda index: guided.nudge_onset(1 if index % 2 else -1))
    measure("correct a label in the pass", lambda index: guided.set_label(session.classes()[index].name))
    waits = []
    for _ in range(10):
        wait(lambda: guided.takes_keys and not session.busy)
        shown, began = guided.action, time.perf_counter()
        guided.confirm(), guided.confirm()
        wait(lambda shown=shown: guided.action is not shown)
        waits.append(1000 * (time.perf_counter() - began))
    print(f"from Enter to the next action, redrafted: median {np.median(waits):.0f} ms, longest {max(waits):.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("start", "analysis", "long"))
    parser.add_argument("--project", type=Path, help="a ten-hour project to copy, in place of generating one")
    parser.add_argument("--seconds", type=int, default=60, help="of 1080p footage to analyse")
    given = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["EGOVIEW_HOME"] = str(folder / "home")
        if given.only in (None, "start"):
            start_up()
        QApplication()
        window = start([])
        window.showNormal()
        window.resize(1366, 740)
        if given.only in (None, "analysis"):
            during_analysis(window, folder, given.seconds)
        if given.only in (None, "long"):
            copy = given.project and shutil.copytree(given.project, folder / "long.egoview")
            # The generated project has no weights, so the window would otherwise start to analyse all ten hours.
            with mock.patch.object(Project, "needs_analysis", False):
                on_long_project(window, copy or long_project(folder, 10, 20_000))
        window.close()


if __name__ == "__main__":
    main()
