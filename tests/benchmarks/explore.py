"""What the cards' clips and the waveform cost the window's thread, on a ten-hour project.

Run: python -m tests.benchmarks.explore
"""

import os
import tempfile
import time
from pathlib import Path
from unittest import mock

from PySide6.QtWidgets import QApplication

from egoview import Project
from egoview.gui.shell.application import start
from tests.benchmarks.projects import long_project
from tests.benchmarks.window import measure, opened, stalls


def run(window, path):
    space = opened(window, path, "reopening, to the first picture")
    cards, view = space.steps.explore.cards, space.context.view
    for name, enlarged in (("the grid of cards", False), ("an enlarged card", True)):
        cards.grid.enlarge(enlarged)
        end = time.perf_counter() + 5
        stalls(f"while {name} is decoded", lambda end=end: time.perf_counter() > end)
        measure(f"one frame of {name}", lambda index: cards.grid.content.update())
    cards.player.beat.stop()
    for name in ("without", "with"):
        for span in (7000, 120):
            view.show(0, span)
            space.session.settle()
            measure(f"pan, {span} s, {name} the waveform", lambda index, span=span: view.show(index * span / 50, span))
        space.strips.toggle_waveform()


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["EGOVIEW_HOME"] = str(Path(scratch, "home"))
        QApplication()
        window = start([])
        window.showNormal()
        window.resize(1366, 740)
        # The generated project has no weights, so the window would otherwise start to analyse all ten hours.
        with mock.patch.object(Project, "needs_analysis", False):
            run(window, long_project(scratch))
        window.close()


if __name__ == "__main__":
    main()
