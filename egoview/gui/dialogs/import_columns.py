"""A table's first rows, under a choice of what each column holds."""

from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QSizePolicy,
    QSpinBox,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from egoview.formats import TableMapping, TablePreview
from egoview.formats.tables.mapping import ROLES, SEVERAL
from egoview.gui.common import widgets
from egoview.gui.common.theme import theme
from egoview.gui.dialogs.forms import choice

_ROLES = {
    "": "Attribute",
    **{"label": "Label", "start": "Start", "end": "End", "duration": "Duration", "video": "Video", "track": "Track"},
    **{"modifiers": "Modifier", "event": "Start or stop", "note": "Note", "coder": "Coder", "ignore": "Leave out"},
}
_OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "rows": (
        "Each row is",
        {
            "spans": "A whole action",
            "events": "A start or a stop",
            "samples": "A sample of time",
            "changes": "A change of label",
            "points": "A point event",
        },
    ),
    "unit": (
        "Times are",
        {
            "seconds": "Seconds, 1:02.5",
            "milliseconds": "Milliseconds",
            "microseconds": "Microseconds",
            "minutes": "Minutes",
            "hours": "Hours, 1:30",
            "days": "Days, as in Excel",
            "frames": "Frames",
            "clock": "Times of day",
            "mm:ss": "mm:ss as hh:mm",
            "mm.ss": "Minutes.seconds",
        },
    ),
    "first_frame": ("The first frame is", {0: "Frame 0", 1: "Frame 1"}),
    "end_frame": ("An end frame is", {"included": "The action's last", "excluded": "After the action"}),
    "decimal": ("Decimals follow", {".": "A point", ",": "A comma"}),
    "sheet": ("Sheet", {}),
    "encoding": (
        "Letters are",
        {
            **{"cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek"},
            **{"cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp932": "Japanese", "cp949": "Korean"},
            **{"gb18030": "Simplified Chinese", "cp950": "Traditional Chinese", "mac_roman": "From an old Mac"},
        },
    ),
}
_MAX_COLUMNS = 100
_COLUMN_WIDTH = 124


class ColumnChoices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.given: dict[str, Any] = {}
        """The user's own choices. The rest are proposed anew each time."""
        self.roles: dict[str, QComboBox] = {}
        self._preview: TablePreview | None = None
        self._asked = ""
        self.table = widgets.configure(QTableWidget(), minimumHeight=140, tabKeyNavigation=False, wordWrap=False)
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.setAccessibleName("The file's first rows")
        self.table.setProperty("role", "boxed")
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(24)
        self.table.horizontalHeader().setDefaultSectionSize(_COLUMN_WIDTH)
        self.header = widgets.configure(QSpinBox(maximum=200), specialValueText="None", keyboardTracking=False)
        self.header.valueChanged.connect(partial(self._choose, "header"))
        self.options = {name: choice(offered) for name, (_, offered) in _OPTIONS.items()}
        self._fields: dict[str, QWidget] = {}
        for name, box in self.options.items():
            widgets.configure(box, placeholderText="Choose…", minimumContentsLength=12)
            box.activated.connect(lambda _, name=name, box=box: self._choose(name, box.currentData()))
            self._fields[name] = _captioned(_OPTIONS[name][0], box)
        self._fields["header"] = _captioned("Header row", self.header)
        for field in self._fields.values():
            field.hide()
        widgets.column_in(
            self, self.table, widgets.row_of(*self._fields.values(), None, spacing=10), stretch=self.table
        )

    def take(self, mapping: TableMapping) -> None:
        self.given = mapping.choices()
        self.changed.emit()

    def show_table(self, preview: TablePreview | None, asked: str) -> None:
        """`asked` is the choice that the import waits for, if any."""
        old, self._preview, self._asked = self._preview, preview, asked
        self.table.setVisible(preview is not None)
        if preview and not (old and (old.columns, old.rows) == (preview.columns, preview.rows)):
            self._fill(preview)
        mapping = preview.mapping if preview else TableMapping.of(self.given)
        roles, chosen = mapping.roles(), {"unit": "seconds", **mapping.choices()}
        for column, box in self.roles.items():
            box.setCurrentIndex(box.findData(roles.get(column, "")))
        self._dim_unused(roles)
        frames = mapping.unit == "frames"
        shown = {"rows": True, "unit": True, "header": True, "first_frame": frames, "end_frame": frames and mapping.end}
        if preview:
            shown |= {"sheet": len(preview.sheets) > 1, "encoding": preview.encoding != ""}
            chosen = {"sheet": "".join(preview.sheets[:1]), "encoding": preview.encoding} | chosen
            with QSignalBlocker(self.header):
                self.header.setValue(preview.header_row)
        for name, field in self._fields.items():
            field.setVisible(name == asked or name in self.given or bool(preview and shown.get(name)))
        for name, box in self.options.items():
            box.setCurrentIndex(-1 if name == asked or name not in chosen else box.findData(chosen[name]))
        self.setVisible(bool(preview or asked or "encoding" in self.given))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the rows, and must not change the choice that passes under the pointer."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
        return event.type() == QEvent.Type.Wheel

    def _fill(self, preview: TablePreview) -> None:
        columns = preview.columns[:_MAX_COLUMNS]
        self.table.clear()
        widgets.configure(self.table, columnCount=len(columns), rowCount=len(preview.rows) + 1)
        self.table.setHorizontalHeaderLabels([" ".join(column.split()) for column in columns])
        self.table.setRowHeight(0, 34)
        self.roles = {column: widgets.configure(choice(_ROLES), accessibleName=column) for column in columns}
        for place, (column, box) in enumerate(self.roles.items()):
            box.activated.connect(lambda _, column=column, box=box: self._assign(column, box.currentData()))
            box.installEventFilter(self)
            self.table.setCellWidget(0, place, box)
            for row, cells in enumerate(preview.rows, 1):
                self.table.setItem(row, place, QTableWidgetItem(" ".join(cells[place][:200].split())))
        order = [self.table, *self.roles.values()]
        for first, second in pairwise(order):
            self.setTabOrder(first, second)
        self.options["sheet"].clear()
        for sheet in preview.sheets:
            self.options["sheet"].addItem(sheet, sheet)

    def _dim_unused(self, roles: dict[str, str]) -> None:
        for place, column in enumerate(self.roles):
            colour = {"ignore": theme.colours.faint, None: theme.colours.muted}.get(
                roles.get(column), theme.colours.text
            )
            for item in filter(None, (self.table.item(row, place) for row in range(self.table.rowCount()))):
                item.setForeground(colour)

    def _assign(self, column: str, role: str) -> None:
        """Once one column is chosen, the others keep the roles that they show."""
        shown = self._preview.mapping if self._preview else TableMapping()
        for name in ROLES:
            others = tuple(own for own in shown.columns(name) if own != column)
            self.given[name] = (*others, column) if name == role else others
            if name not in SEVERAL:
                self.given[name] = "".join(self.given[name][-1:])
        if shown.video is None and self._asked != "video" and role != "video":
            del self.given["video"]  # That question is still to come.
        self.changed.emit()

    def _choose(self, name: str, value: object) -> None:
        if name in ("sheet", "header", "encoding"):
            # The columns may now have other names.
            self.given = {own: kept for own, kept in self.given.items() if own not in ROLES}
        self.given[name] = value
        self.changed.emit()


def _captioned(caption: str, field: QWidget) -> QWidget:
    label = widgets.text_label(caption, "muted")
    label.setBuddy(field)
    field.setAccessibleName(caption)
    widgets.column_in(holder := QWidget(), label, field).setSpacing(2)
    return holder
