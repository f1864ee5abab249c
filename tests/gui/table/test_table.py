from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from egoview.gui.table.panel import ActionTable


def test_a_cell_is_edited(session, show):
    video = session.playhead.video
    session.edit(lambda p: [p.set_label(video, 1, 2, "take"), p.set_label(video, 3, 4, "put")])
    session.settle()
    table = show(ActionTable(session, None), 330, 440)
    QTest.mouseClick(
        table.view.viewport(), Qt.MouseButton.LeftButton, pos=table.view.visualRect(table.model.index(1, 1)).center()
    )
    assert session.playhead.time == 3
    QTest.keyClick(table.view, Qt.Key.Key_F2)
    QTest.keyClicks(table.editor, "x")
    QTest.keyClick(table.editor, Qt.Key.Key_Return)
    session.settle()
    assert [action.label for action in session.labels()] == ["take", "x"]
