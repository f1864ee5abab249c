"""The guide, the sheet of keys, and About."""

from collections.abc import Container, Iterable, Sequence
from importlib.metadata import version
from importlib.resources import files
from itertools import groupby, pairwise

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QBoxLayout, QLabel, QListWidget, QScrollArea, QTextBrowser, QVBoxLayout, QWidget

from egoview.folders import data_folder
from egoview.gui.common import Command
from egoview.gui.common.keys import native
from egoview.gui.common.theme import RESOURCES
from egoview.gui.common.widgets import configure, pack, row_of, text_label
from egoview.gui.dialogs.forms import Form
from egoview.labels import LabelClass

FIRST_PAGE = "first-job.md"
KeyRow = tuple[str, str, Sequence[str]]
"""A heading, what the keys do, and the keys."""
_AROUND_KEYS = QSize(40, 50)
"""Room for the window's frame."""
_COLUMN_LETTERS = 40
_MOST_COLUMNS = 4
_IN_PASS = "While checking the draft"
_OWN_KEYS = "Your labels"
_MORE_KEYS = "The Guide (F1) explains them, and the keys of the cards, the table and the scheme’s editor."
_MOUSE = (
    ("Zoom the timeline", "Wheel"),
    ("Pan the timeline", "Shift+Wheel"),
    ("Select several", "Ctrl+Click", "Shift+Click"),
    ("Drag without snapping", "Alt+Drag"),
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
    """As many columns as the screen has room for. What does not fit below is reached by scrolling down."""

    def __init__(self, parent: QWidget, commands: Iterable[Command], labels: Iterable[LabelClass] = ()) -> None:
        room = parent.screen().availableSize().boundedTo(parent.size()) - _AROUND_KEYS
        super().__init__(parent, "Keys")
        own_keys = {label.key.upper(): label.name for label in labels if label.key}
        rows: list[KeyRow] = [(_OWN_KEYS, name, [key]) for key, name in own_keys.items()]
        rows += [
            (_IN_PASS if own.in_pass else own.menu, own.text.rstrip("…"), _keys_of(own, own_keys))
            for own in commands
            if own.keys
        ]
        rows += [("Mouse", text, keys) for text, *keys in _MOUSE]
        narrowest = _COLUMN_LETTERS * self.fontMetrics().averageCharWidth()
        count = min(max(room.width() // narrowest, 1), _MOST_COLUMNS)
        content = QWidget()
        content.setLayout(row_of(*map(_key_column, _columns(rows, count)), spacing=22))
        content.setContentsMargins(0, 0, 8, 0)
        self.sheet = configure(QScrollArea(), widgetResizable=True, widget=content, minimumHeight=200)
        self.sheet.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.fields.addRow(self.sheet)
        self.beside_buttons = (text_label(_MORE_KEYS, "muted"), None)
        width = min(room.width(), count * narrowest * 4 // 3)
        self.resize(width, min(room.height(), content.heightForWidth(width - 60) + 100))


def _keys_of(command: Command, lost: Container[str]) -> list[str]:
    """At most two. `lost` are the letters that labels have."""
    keys = (f"Alt+Shift+{own}" if own in lost else own.replace("Return", "Enter") for own in command.keys)
    return list(dict.fromkeys(map(native, keys)))[:2]


def _columns(rows: Sequence[KeyRow], count: int) -> list[Sequence[KeyRow]]:
    """Of about one length. A menu may run on into the next column, but leaves no single row on its own."""
    cuts = [round(len(rows) * number / count) for number in range(count + 1)]
    firsts = [number for number, row in enumerate(rows) if not number or row[0] != rows[number - 1][0]]
    cuts[1:-1] = [next((first for first in firsts if abs(first - cut) == 1), cut) for cut in cuts[1:-1]]
    return [rows[first:stop] for first, stop in pairwise(cuts)]


def _key_column(rows: Sequence[KeyRow]) -> QBoxLayout:
    column = QVBoxLayout()
    column.setSpacing(2)
    for menu, entries in groupby(rows, key=lambda row: row[0]):
        pack(column, 8 if column.count() else 0, text_label(menu, "heading"))
        for _, text, keys in entries:
            words = text_label(text, wrap=True)
            caps = (configure(text_label(key, "key"), fixedHeight=words.fontMetrics().height()) for key in keys)
            column.addLayout(row_of(words, *caps, spacing=4, stretch=words))
    column.addStretch(1)
    return column


class AboutDialog(_Sheet):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "About egoview")
        self.fields.addRow(row_of(logo(56), 8, text_label(f"egoview {version('egoview')}", "title"), None))
        for line in (
            "Turns first-person video into labelled actions, on your own computer.",
            "MIT licence. Built on Qt for Python, FFmpeg through PyAV, PyTorch and scikit-learn.",
            f"Settings, the log and projects without a place of their own are in {data_folder()}",
        ):
            self.fields.addRow(text_label(line, wrap=True))


def logo(side: int) -> QLabel:
    return QLabel(pixmap=QIcon(str(RESOURCES / "icon.svg")).pixmap(side))
