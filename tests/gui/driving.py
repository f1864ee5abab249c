"""Working the real window with mouse and key events."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

NONE = Qt.KeyboardModifier.NoModifier
LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 600_000


class User:
    def __init__(self, qtbot):
        from egoview.gui.shell.window import MainWindow

        self.qtbot = qtbot
        self.window = MainWindow()
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1366, 730)
        self.complaints = []
        self.window.notice.complained.connect(self.complaints.append)
        self.window.show()
        self.activate()

    space = property(lambda self: self.window.workspace)
    session = property(lambda self: self.space.session)
    project = property(lambda self: self.session.project)
    playhead = property(lambda self: self.session.playhead)
    timeline = property(lambda self: self.space.strips.timeline)
    view = property(lambda self: self.space.context.view)
    dialog = property(lambda self: QApplication.activeModalWidget())

    def wait(self, condition):
        """Gives up as soon as the window complains."""
        self.qtbot.waitUntil(lambda: bool(condition() or self.complaints), timeout=PATIENCE_MS)
        assert condition(), self.complaints

    def activate(self):
        target = self.dialog or self.window
        if QApplication.activeWindow() is not target:
            with self.qtbot.waitActive(target):
                target.activateWindow()

    def open(self, *paths):
        self.window.open_paths(paths)
        self.settle()

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.window.opening, timeout=PATIENCE_MS)
        if self.space:
            self.session.settle()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.activate()

    def press(self, keys, settle=True):
        """Keys parted by spaces, with no pause between them."""
        for name in keys.split():
            chord = QKeySequence(name)[0]
            QTest.keyClick(QApplication.focusWidget() or self.window, chord.key(), chord.keyboardModifiers())
        if settle:
            self.settle()

    def type(self, text):
        assert QApplication.focusWidget()
        for character in text:
            QTest.keyClick(QApplication.focusWidget(), character)

    def enter(self, text):
        self.type(text)
        self.press("Return")

    def choose(self, command):
        """Click a command in the menu bar."""
        action = {**self.window.named, **(self.space.named if self.space else {})}[command]
        bar = self.window.menuBar()
        title = next(title for title in bar.actions() if action in title.menu().actions())
        self.click(bar, bar.actionGeometry(title).center(), settle=False)
        self.click(title.menu(), title.menu().actionGeometry(action).center())

    def click(self, widget, point=None, modifiers=NONE, button=LEFT, settle=True):
        QTest.mouseClick(widget, button, modifiers, point or widget.rect().center())
        if settle:
            self.settle()

    def point(self, time, row="action", video=None):
        """Where a time lies in a row of the timeline: a track's name, "ruler", "film" or "clusters"."""
        strip = next(strip for strip in self.timeline.strips if (strip.track or strip.kind) == row)
        offset = self.space.context.bands.axis.offsets[video or self.playhead.video]
        return QPoint(round(self.view.x_of(offset + time)), strip.top + strip.height // 2)

    def click_at(self, time, row="action", modifiers=NONE):
        self.click(self.timeline, self.point(time, row), modifiers)

    def drag(self, widget, start, end, modifiers=NONE, button=LEFT):
        QTest.mousePress(widget, button, modifiers, start)
        for point in ((start + end) / 2, end):
            QTest.mouseEvent(QTest.MouseAction.MouseMove, widget, Qt.MouseButton.NoButton, modifiers, point)
        QTest.mouseRelease(widget, button, modifiers, end)
        self.settle()

    def drag_time(self, start, end, row="action", modifiers=Qt.KeyboardModifier.AltModifier):
        self.drag(self.timeline, self.point(start, row), self.point(end, row), modifiers)

    def wheel(self, point, notches, modifiers=NONE):
        place, phase = QPointF(point), Qt.ScrollPhase.NoScrollPhase
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(place, place, QPoint(), turn, Qt.MouseButton.NoButton, modifiers, phase, False)
        QApplication.sendEvent(self.timeline, event)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(self.window, kind(QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, NONE))
        self.settle()

    def will_pick(self, path):
        """Type a path into the next file dialog."""

        def pick():
            field = self.dialog.findChild(QLineEdit, "fileNameEdit")
            field.setText(str(path))
            self.dialog.accept()

        timer = QTimer(self.window, interval=10)
        timer.timeout.connect(lambda: self.dialog and self.dialog.inherits("QFileDialog") and (timer.stop(), pick()))
        timer.start()

    def given(self, *spans, bulk=False):
        """Store (start, end, label) in the playhead's video."""
        video = self.playhead.video
        for start, end, label in spans:
            self.project.label_spans([(video, start, end)], label, bulk=bulk)
        self.session.refresh()
        self.settle()

    def stored(self, *fields, track=None):
        """The segments in the store on disk, as (start, end, label, *fields)."""
        with type(self.project).open(self.project.path, read_only=True) as reader:
            return [
                (round(s.start, 3), round(s.end, 3), s.label, *(getattr(s, field) for field in fields))
                for s in reader.labels(track=track)
            ]
