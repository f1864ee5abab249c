"""How far two coders agree: the numbers, beside both codings or their confusion table."""

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSplitter, QWidget

from egoview.evaluation import TOLERANCE, Agreement
from egoview.gui.common import QtSession, widgets
from egoview.gui.dialogs.forms import choice
from egoview.gui.results.blind import ask_blind_coding
from egoview.gui.results.comparison import ComparisonPage
from egoview.gui.results.figure import FigureView, Request
from egoview.gui.results.pages import Scope
from egoview.gui.results.table import ResultTable
from egoview.reports.tables import agreement_sentences
from egoview.wording import length


class AgreementPage(ComparisonPage):
    def __init__(self, session: QtSession, scope: Scope, second: QComboBox) -> None:
        super().__init__(session, scope, second)
        self.headline = widgets.text_label(role="heading", wrap=True)
        self.details = widgets.text_label(role="muted", wrap=True)
        self.rows = widgets.configure(choice({"label": "By label", "video": "By video"}), accessibleName="Rows")
        kinds = {"codings": "Both codings", "confusion": "Confusion table"}
        self.kind = widgets.configure(choice(kinds), accessibleName="Figure")
        self.tolerance = QDoubleSpinBox(prefix="Onsets within ", suffix=" s", decimals=1, singleStep=0.5, maximum=600)
        widgets.configure(self.tolerance, value=TOLERANCE, keyboardTracking=False, accessibleName="Tolerance of onsets")
        self.table, self.figure = ResultTable("Table of agreement"), FigureView(session, "Agreement")
        blind = widgets.button("Code blind…", lambda: ask_blind_coding(self, session))
        numbers, picture, halves = QWidget(), QWidget(), QSplitter(childrenCollapsible=False)
        controls = widgets.row_of(self.rows, self.tolerance, None)
        widgets.column_in(numbers, self.headline, self.details, controls, self.table, stretch=self.table)
        widgets.column_in(picture, widgets.row_of(self.kind, None, blind), self.figure, stretch=self.figure)
        halves.addWidget(numbers)
        halves.addWidget(picture)
        halves.setSizes([470, 640])
        widgets.column_in(self.body, halves)
        for signal in (self.rows.activated, self.kind.activated, self.tolerance.valueChanged):
            signal.connect(self.refresh)

    def request(self) -> Request | None:
        return {"kind": self.kind.currentData(), **self.options()} if self.names[1] else None

    def refresh(self) -> None:
        self.compare(self._show, self.tolerance.value())

    def _show(self, found: Agreement) -> None:
        headline, *details = agreement_sentences(found, self.names)
        left_out = [f"Videos that only one of them coded are left out ({len(found.left_out)})."] * bool(found.left_out)
        self.headline.setText(headline)
        self.details.setText(" ".join([*details, *left_out]))
        if self.rows.currentData() == "label":
            headings = ["Label", "Kappa", "Onsets: first", "Second", "Matched"]
            rows = [
                [
                    own.label,
                    _kappa(own.kappa),
                    *(f"{n:,}" for n in (own.events.first, own.events.second, own.events.matched)),
                ]
                for own in found.by_label
            ]
            self.table.show_rows(headings, rows, 1, {0: self.session.label_colours()})
        else:
            rows = [[v.video, _kappa(v.kappa), f"{v.agreement:.1%}", length(v.seconds)] for v in found.by_video]
            self.table.show_rows(["Video", "Kappa", "Agreement", "Time"], rows, 1, {})
        if request := self.request():
            self.figure.show_figure(request)


def _kappa(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
