"""What the two pages on a second coding share."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QComboBox, QStackedLayout, QWidget

from egoview.evaluation import TOLERANCE, Agreement
from egoview.gui.common import QtSession, widgets
from egoview.gui.common.panel import Placeholder
from egoview.gui.results.blind import ask_blind_coding
from egoview.gui.results.pages import Page, Scope

_NO_SECOND_CODING = (
    "No second coding yet",
    "Let a second coder code some of the footage here, without seeing your coding. "
    "Or import a colleague’s labels as a second coding, with File > Import labels.",
)


class ComparisonPage(Page):
    """Shows `body` while there is something to compare, and otherwise says why not."""

    def __init__(self, session: QtSession, scope: Scope, second: QComboBox) -> None:
        """`second` holds the chosen second coding."""
        super().__init__(session, scope)
        self._second = second
        self.begin = widgets.button("Code blind…", lambda: ask_blind_coding(self, session), primary=True)
        self.body, self.nothing = QWidget(), Placeholder("account-multiple-outline", self.begin)
        self._stack = QStackedLayout(self)
        for page in (self.nothing, self.body):
            self._stack.addWidget(page)

    @property
    def names(self) -> tuple[str, str]:
        """Of the first coding and the second."""
        return self.session.snapshot.codings(self.session.track)[0].name, self._second.currentData()

    def options(self) -> dict[str, Any]:
        """Whichever of the two is the current track, the first coding shows by its own switch."""
        return {**self.scope(), "suggested": None, "track": self.names[0], "second": self.names[1]}

    def compare(self, then: Callable[[Agreement], object], tolerance: float = TOLERANCE) -> None:
        def show(found: Agreement) -> None:
            self._stack.setCurrentWidget(self.body)
            then(found)

        options = self.options()
        if options["second"] is None:
            self.session.forget("agreement")
            self._explain(*_NO_SECOND_CODING)
            return
        self.session.query(
            "agreement",
            lambda project: project.agreement(tolerance=tolerance, **options),
            show,
            lambda sentence: self._explain("Nothing to compare", sentence),
        )

    def _explain(self, heading: str, text: str) -> None:
        self.nothing.say(heading, text)
        self._stack.setCurrentWidget(self.nothing)
