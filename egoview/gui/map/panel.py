"""The map with its controls."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QWidget

from egoview.gui.common import Keys, Panel, QtSession, bind, widgets
from egoview.gui.common.files import save_picture
from egoview.gui.common.keys import chord
from egoview.gui.map.canvas import MapCanvas
from egoview.gui.map.colouring import COLOURINGS
from egoview.session.editing import Editing
from egoview.wording import length

_HELP = """Each dot is a moment, and like moments lie close together.
Click a dot to see it. Drag around dots to select them; with Shift to add, with Ctrl to take away.
The wheel zooms, and the right button drags the map."""


class MapPanel(Panel):
    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "chart-scatter-plot")
        self.canvas = MapCanvas(session)
        self.colours = widgets.configure(
            QComboBox(), accessibleName="Colour the map", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.colours.addItems(list(COLOURINGS))
        self.hint = widgets.ElidedLabel("muted")
        self.field = widgets.LabelField(session)
        plot = self.canvas.plot
        self.fit_button = widgets.tool_button("fit-to-screen-outline", "Show the whole map (Home)", plot.view.show_all)
        self.save_button = widgets.tool_button("content-save-outline", "Save the map as a picture", self.save_picture)
        header = widgets.row_of(
            self.colours, self.hint, self.field, self.fit_button, self.save_button, stretch=self.hint
        )
        header.setStretchFactor(self.field, 1)
        self.column.setContentsMargins(widgets.MARGIN, widgets.GAP, widgets.MARGIN, 0)
        widgets.pack(self.column, header, self.canvas, stretch=self.canvas)
        self.setFocusProxy(self.canvas)
        bind(self.field, {})
        Keys(self.canvas, lambda event: self.field.setFocus if chord(event) == "Return" and self._selects() else None)
        self.colours.currentTextChanged.connect(lambda name: plot.recolour(COLOURINGS[name]))
        self.field.entered.connect(self._label)
        for changed in (session.analysis_changed, session.edited, session.selection.changed):
            changed.connect(self.invalidate)

    def save_picture(self) -> None:
        if notice := self.missing():
            self.session.told.emit(notice[1])
        else:
            save_picture(self, self.session, self.canvas.plot.picture(), "map.png")

    def missing(self) -> tuple[str, str] | None:
        return self.awaited_analysis("No map yet", "The analysis draws a dot for each moment.")

    def refresh(self) -> None:
        analysis, rows = self.session.analysis, self.session.selection.rows
        assert analysis is not None
        if self.field.hasFocus() and not len(rows):
            self.canvas.setFocus()
        seconds = float((analysis.moments.end[rows] - analysis.moments.start[rows]).sum())
        self.field.setPlaceholderText(f"Label these {length(seconds)}")
        self.field.setVisible(self._selects())
        self.hint.setVisible(not self._selects())
        self.hint.setText("Provisional, from keyframes" if analysis.provisional else "Drag around dots to label them")
        self.hint.setToolTip(widgets.tooltip(_HELP))

    def _selects(self) -> bool:
        return len(self.session.selection.rows) > 0

    def _label(self, name: str) -> None:
        self.field.clear()
        Editing(self.session).label_selection(name)
