"""Draw the README's picture of the window, on the synthetic demo.

Run: python packaging/screenshot.py
"""

import os
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from egoview import Project
from egoview.formats import read_truth
from egoview.gui.common.preferences import preferences
from egoview.gui.shell.application import start
from egoview.labels.lanes import segment_at

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "window.png"
SIZE = (1280, 720)
NAMED_CLUSTERS = 4


def wait(condition: Callable[[], object]) -> None:
    loop, poll = QEventLoop(), QTimer(interval=50)
    poll.timeout.connect(lambda: condition() and loop.quit())
    poll.start()
    loop.exec()
    poll.stop()


def label_from_truth(project: Project, count: int) -> None:
    """Name the first clusters after the sample's own labels, and copy those labels for half of its first video."""
    first = project.snapshot.videos[0]
    truth = read_truth(first.files[0].parent, project.videos)
    votes: dict[int, Counter[str]] = {}
    for run in project.clusters(count):
        if true := segment_at([s for s in truth if s.video == run.video], (run.start + run.end) / 2):
            votes.setdefault(int(run.label), Counter())[true.label] += round(100 * (run.end - run.start))
    for number in sorted(votes)[:NAMED_CLUSTERS]:
        project.name_cluster(count, number, votes[number].most_common(1)[0][0])
    for segment in truth:
        if segment.video == first.name and segment.end < first.duration / 2:
            project.set_label(segment.video, segment.start, segment.end, segment.label)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["EGOVIEW_HOME"] = home
        QApplication()
        preferences().theme = "dark"
        window = start([], demo=True)
        window.showNormal()
        window.resize(*SIZE)
        wait(lambda: not window.opening)
        space = window.workspace
        assert space is not None, window.notice.label.text()
        session = space.session
        session.settle()
        wait(lambda: not space.analyser.running and not session.busy)
        label_from_truth(session.project, session.clusters.count)
        session.refresh()
        session.show_suggestions(True)
        session.settle()
        space.moving.go_to(session.playhead.duration / 4)
        window.notice.hide()
        space.status.place.hide()
        shown = QTimer(singleShot=True, interval=1500)
        shown.start()
        wait(lambda: not shown.isActive())
        window.grab().save(str(PICTURE), "PNG", 0)
        window.close()
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
