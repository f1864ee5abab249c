"""The map with its controls."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

from egoview.gui.common import Action, Keys, Panel, QtSession, widgets
from egoview.gui.common.files import save_picture
from egoview.gui.common.keys import chord
from egoview.gui.map.canvas import MapCanvas
from egoview.gui.map.colouring import COLOURINGS

_HELP = """Each dot is a moment, and like moments lie close together.
Click a dot to see it. Drag around dots to select them; with Shift to add, with Ctrl to take away.
The wheel zooms, and the right button drags the map."""


class MapPanel(Panel):
    label_wanted = Signal()
    """Enter was pressed with moments selected."""

    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "chart-scatter-plot")
        self.canvas = MapCanvas(session)
        self.colours = widgets.configure(
            QComboBox(), accessibleName="Colour the map", focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.colours.addItems(list(COLOURINGS))
        self.hint = widgets.ElidedLabel("muted")
        plot = self.canvas.plot
        self.fit_button = widgets.tool_button("fit-to-screen-outline", "Show the whole map (Home)", plot.view.show_all)
        self.save_button = widgets.tool_button("content-save-outline", "Save the map as a picture", self.save_picture)
        header = widgets.row_of(self.colours, self.hint, self.fit_button, self.save_button, stretch=self.hint)
        self.column.setContentsMargins(widgets.MARGIN, widgets.GAP, widgets.MARGIN, 0)
        widgets.pack(self.column, header, self.canvas, stretch=self.canvas)
        self.setFocusProxy(self.canvas)
        Keys(self.canvas, self._action_for)
        self.colours.currentTextChanged.connect(lambda name: plot.recolour(COLOURINGS[name]))
        for changed in (session.analysis_changed, session.edited):
            changed.connect(self.invalidate)

    def save_picture(self) -> None:
        if notice := self.missing():
            self.session.told.emit(notice[1])
        else:
            save_picture(self, self.session, self.canvas.plot.picture(), "map.png")

    def missing(self) -> tuple[str, str] | None:
        return self.awaited_analysis("No map yet", "The analysis draws a dot for each moment.")

    def refresh(self) -> None:
        assert self.session.analysis is not None
        self.hint.setText("Provisional" if self.session.analysis.provisional else "Drag around dots to label them")
        self.hint.setToolTip(widgets.tooltip(_HELP))

    def _action_for(self, event: QKeyEvent) -> Action | None:
        return self.label_wanted.emit if chord(event) == "Return" and len(self.session.selection.rows) else None
