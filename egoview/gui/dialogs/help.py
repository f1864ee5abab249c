"""The guide, the sheet of keys, and About."""

from collections.abc import Iterable
from importlib.metadata import version
from importlib.resources import files
from itertools import groupby

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QLabel, QListWidget, QScrollArea, QTextBrowser, QWidget

from egoview.folders import data_folder
from egoview.gui.common import Command
from egoview.gui.common.keys import native
from egoview.gui.common.theme import RESOURCES
from egoview.gui.common.widgets import configure, row_of, text_label
from egoview.gui.dialogs.forms import Form

FIRST_PAGE = "first-job.md"
_COLUMN_ROWS = 24
_MORE_KEYS = "The tabs on the right have keys of their own: see Window in the Guide."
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
        super().__init__(parent, "Guide", 980)
        self._folder = files("egoview.docs")
        self.page = configure(QTextBrowser(), openLinks=False, minimumHeight=480)
        self.page.document().setDocumentMargin(4)
        self.page.anchorClicked.connect(self._follow)
        names = (entry.name for entry in self._folder.iterdir() if entry.name.endswith(".md"))
        self._names = sorted(names, key=lambda name: (name != FIRST_PAGE, name))
        self._contents = configure(QListWidget(), fixedWidth=140)
        self._contents.addItems([name.removesuffix(".md").replace("-", " ").capitalize() for name in self._names])
        self._contents.currentRowChanged.connect(self._show_page)
        self._contents.setCurrentRow(0)
        self.fields.addRow(row_of(self._contents, self.page, spacing=20))

    def _show_page(self, row: int) -> None:
        self.page.setSource(QUrl.fromLocalFile(str(self._folder / self._names[row])))

    def _follow(self, link: QUrl) -> None:
        if link.isRelative() and link.fileName() in self._names:
            self._contents.setCurrentRow(self._names.index(link.fileName()))


class KeysDialog(_Sheet):
    def __init__(self, parent: QWidget, commands: Iterable[Command]) -> None:
        super().__init__(parent, "Keys", 1260)
        rows = [
            (command.menu, command.text.rstrip("…"), ", ".join(map(native, command.keys[:2])))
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
        self.fields.addRow(configure(QScrollArea(), widgetResizable=True, minimumHeight=540, widget=content))
        self.fields.addRow(text_label(_MORE_KEYS, "muted"))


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
    return QLabel(pixmap=QIcon(str(RESOURCES / "icon.svg")).pixmap(side))
