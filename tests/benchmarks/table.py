"""How long the table of actions holds the window's thread, beside listing the same actions with no table.

Run: python -m tests.benchmarks.table [--actions N]
"""

import argparse
import os
import tempfile
from itertools import count, cycle
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from egoview import Project
from egoview.gui.common import QtSession, theme
from egoview.gui.player.playback import Playback
from egoview.gui.table.panel import ActionTable
from tests.benchmarks.editing import milliseconds
from tests.benchmarks.projects import long_project


def measure(session):
    table = ActionTable(session)
    table.resize(330, 440)
    table.videos.setCurrentIndex(1)
    table.show()
    QApplication.processEvents()
    header, rows, words = table.view.horizontalHeader(), count(0, 997), cycle(["1", "2"])
    calls = {
        "list the actions, no table": session.labels,
        "refresh, as after an edit": table.invalidate,
        "select a row": lambda: table.view.selectRow(next(rows) % len(table.model.rows)),
        "sort by label": lambda: header.sectionClicked.emit(1),
        "refresh while sorted": table.invalidate,
        "select all": lambda: (table.view.clearSelection(), table.view.selectAll()),
        "refresh with all selected": table.invalidate,
        "search": lambda: (session.selection.clear(), table.search.setText(next(words))),
    }
    print(f"{len(table.model.rows):,} rows; median in ms, with painting")
    for name, call in calls.items():
        print(f"{name:32}{milliseconds(lambda call=call: (call(), QApplication.processEvents())):8.1f}")
    table.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--work", type=Path, help="keeps the generated project between runs")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    theme.apply("light")
    with tempfile.TemporaryDirectory() as folder:
        path = long_project((arguments.work or Path(folder)) / "table", 10, arguments.actions, pictures=False)
        owner = QObject(application)
        session = QtSession(Project.open(path), Playback(owner), owner)
        try:
            measure(session)
        finally:
            session.close()


if __name__ == "__main__":
    main()
