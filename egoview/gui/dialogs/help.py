"""The guide, the sheet of keys, and About."""

from collections.abc import Iterable
from importlib.metadata import version
from importlib.resources import files
from itertools import groupby

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QIcon, QKeySequence
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QScrollArea, QTextBrowser, QVBoxLayout, QWidget

from egoview.folders import data_folder
from egoview.gui.commands.command import Command
from egoview.gui.dialogs.forms import Form
from egoview.gui.theme import RESOURCES
from egoview.gui.widgets import button, row_of, text_label

FIRST_PAGE = "first-job.md"
_COLUMN_ROWS = 24
_OTHER_KEYS = (
    ("Also", "Apply that label", "1 … 9, 0"),
    ("Also", "Zoom the timeline", "Wheel"),
    ("Also", "Pan the timeline", "Shift+Wheel"),
    ("Also", "Select several", "Ctrl or Shift+Click"),
    ("Also", "Drag without snapping", "Alt+Drag"),
)


class _Sheet(Form):
    def __init__(self, parent: QWidget, title: str, width: int = 440) -> None:
        super().__init__(parent, title, "Close", width=width)
        self.cancel.hide()


class GuideDialog(_Sheet):
    """Shows the installed manual. It follows links between pages, and no others."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Guide", 860)
        self._folder = files("egoview.docs")
        self.page = QTextBrowser(openLinks=False)
        self.page.setMinimumHeight(480)
        self.page.document().setDocumentMargin(4)
        self.page.anchorClicked.connect(self._follow)
        pages = sorted(entry.name for entry in self._folder.iterdir() if entry.name.endswith(".md"))
        contents = QVBoxLayout()
        for name in sorted(pages, key=lambda name: name != FIRST_PAGE):
            title = name.removesuffix(".md").replace("-", " ").capitalize()
            contents.addWidget(button(title, lambda name=name: self._follow(QUrl(name))))  # type: ignore[misc]
        contents.addStretch(1)
        both = QHBoxLayout()
        both.setSpacing(20)
        both.addLayout(contents)
        both.addWidget(self.page, 1)
        self.fields.addRow(both)
        self._follow(QUrl(FIRST_PAGE))

    def _follow(self, link: QUrl) -> None:
        page = self._folder / link.fileName()
        if link.isRelative() and link.fileName().endswith(".md") and page.is_file():
            self.page.setSource(QUrl.fromLocalFile(str(page)))


class KeysDialog(_Sheet):
    def __init__(self, parent: QWidget, commands: Iterable[Command]) -> None:
        super().__init__(parent, "Keys", 1260)
        rows = [
            (command.menu, command.text.rstrip("…"), ", ".join(map(_native, command.keys[:2])))
            for command in commands
            if command.keys
        ]
        content = QWidget()
        grid = QGridLayout(content)
        grid.setContentsMargins(0, 0, 8, 0)
        grid.setVerticalSpacing(3)
        row = column = 0
        for menu, group in groupby([*rows, *_OTHER_KEYS], key=lambda entry: entry[0]):
            entries = list(group)
            if row and row + len(entries) > _COLUMN_ROWS:
                grid.setColumnMinimumWidth(column + 2, 20)
                row, column = 0, column + 3
            grid.addWidget(text_label(menu, "heading"), row, column, Qt.AlignmentFlag.AlignBottom)
            for row, (_, text, keys) in enumerate(entries, row + 1):  # noqa: B020
                grid.addWidget(text_label(text), row, column)
                grid.addWidget(text_label(keys, "muted"), row, column + 1, Qt.AlignmentFlag.AlignRight)
            row += 2
        scroller = QScrollArea(widgetResizable=True)
        scroller.setMinimumHeight(540)
        scroller.setWidget(content)
        self.fields.addRow(scroller)
        self.fields.addRow(
            text_label("The tabs on the right have keys of their own: see Window in the Guide.", "muted")
        )


class AboutDialog(_Sheet):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About egoview")
        self.fields.addRow(row_of(logo(56), 8, text_label(f"egoview {version('egoview')}", "title"), None))
        for line in (
            "Turns first-person video into labelled action segments, on your own computer.",
            "MIT licence. Built on Qt for Python, FFmpeg through PyAV, PyTorch and scikit-learn.",
            f"Settings, the log and projects without a place of their own are in {data_folder()}",
        ):
            self.fields.addRow(text_label(line, wrap=True))


def logo(side: int) -> QLabel:
    label = QLabel()
    label.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(side))
    return label


def _native(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
