"""What the pages of the Results step share, and the page that is only a figure."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from egoview.gui.common import QtSession, widgets
from egoview.gui.results.figure import FigureView, Request

Scope = Callable[[], dict[str, Any]]
"""Gives the `track`, `suggested` and `videos` that the results are about."""


class Page(QWidget):
    def __init__(self, session: QtSession, scope: Scope) -> None:
        super().__init__()
        self.session, self.scope = session, scope

    def request(self) -> Request | None:
        """The figure that shows, if any."""
        return None

    def refresh(self) -> None:
        """Called only while the page shows."""


class FigurePage(Page):
    def __init__(self, session: QtSession, scope: Scope, kind: str) -> None:
        super().__init__(session, scope)
        self._kind = kind
        self.figure = FigureView(session, kind.capitalize())
        widgets.column_in(self, self.figure)

    def request(self) -> Request:
        return {"kind": self._kind, **self.scope()}

    def refresh(self) -> None:
        self.figure.show_figure(self.request())


def refill(box: QComboBox, options: Mapping[Any, str]) -> None:
    """Give a box these values and texts, and keep its choice if that is among them."""
    if list(options.items()) != [(box.itemData(n), box.itemText(n)) for n in range(box.count())]:
        chosen = box.currentData()
        box.clear()
        for value, text in options.items():
            box.addItem(text, value)
        box.setCurrentIndex(list(options).index(chosen) if chosen in options else 0)
