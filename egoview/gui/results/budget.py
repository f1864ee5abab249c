"""The time budget, as a table beside its figure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtWidgets import QSplitter

from egoview.gui.common import QtSession, widgets
from egoview.gui.dialogs.forms import choice
from egoview.gui.results.figure import FigureView, Request
from egoview.gui.results.pages import Page, Scope, refill
from egoview.gui.results.table import ResultTable, Rows
from egoview.project import Project
from egoview.reports.budget import BY_VIDEO, BudgetRow
from egoview.reports.correction import FEWEST_CHECKS
from egoview.wording import counted, length

_NUMBERS = "Share", "90% interval", "Count", "Time", "Mean", "SD", "Per min", "Latency"
_OF_A_GROUP = "Observed", "Uncoded"
_NO_INTERVAL = {"checked": "checked", "too few spot checks": "too few checks", "uncorrected": "uncorrected"}


class _Shown(NamedTuple):
    rows: Rows
    note: str


class BudgetPage(Page):
    def __init__(self, session: QtSession, scope: Scope) -> None:
        super().__init__(session, scope)
        self.by = widgets.configure(choice({}), accessibleName="Group the videos", minimumContentsLength=16)
        self.modifier = widgets.configure(choice({}), accessibleName="Split by a modifier")
        self.note = widgets.text_label(role="muted", wrap=True)
        self.table, self.figure = ResultTable("Table of the time budget"), FigureView(session, "Time budget")
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(self.table)
        halves.addWidget(self.figure)
        halves.setSizes([690, 420])
        head = widgets.row_of(self.by, self.modifier, self.note, spacing=10, stretch=self.note)
        widgets.column_in(self, head, halves, stretch=halves)
        for box in (self.by, self.modifier):
            box.activated.connect(self.refresh)

    def request(self) -> Request:
        return {"kind": "time-budget", **self._options()}

    def refresh(self) -> None:
        state = self.session.snapshot
        fields = sorted({name for video in state.videos for name in video.fields})
        refill(self.by, {None: "All videos together", **{by: f"By {by}" for by in (BY_VIDEO, *fields)}})
        modifiers = {own.name: f"Split by {own.name}" for own in state.track(self.session.track).modifiers}
        refill(self.modifier, {None: "Not split", **modifiers})
        self.modifier.setVisible(bool(modifiers))
        options, colours = self._options(), self.session.label_colours()
        by, modifier = options["by"], options["modifier"]
        names = [name for name in (by and by.capitalize(), "Label", modifier and modifier.capitalize()) if name]

        def read(project: Project) -> _Shown:
            rows = project.time_budget(**options)
            return _Shown([_cells(row) for row in rows], " ".join([*_totals(rows), _note(rows)]))

        def show(shown: _Shown) -> None:
            self.table.show_rows(
                [*names, *_NUMBERS, *(_OF_A_GROUP if by else ())], shown.rows, len(names), {int(bool(by)): colours}
            )
            self.note.setText(shown.note)
            # Asked for only now, so that the two share the models that the spot checks need.
            self.figure.show_figure(self.request())

        self.session.query("time budget", read, show)

    def _options(self) -> dict[str, Any]:
        return {**self.scope(), "by": self.by.currentData(), "modifier": self.modifier.currentData()}


def _cells(row: BudgetRow) -> list[str]:
    names = [name or "(none)" for name in (row.group, row.label, row.value) if name is not None]
    times = row.seconds, row.mean_seconds, row.sd_seconds, row.latency, row.observed_seconds, row.uncoded_seconds
    written = ["" if time is None else length(time) for time in times]
    interval = _NO_INTERVAL.get(row.basis) or f"{100 * (row.low or 0):.1f}–{row.high:.1%}"
    return [*names, f"{row.share:.1%}", interval, f"{row.count:,}", *written[:3], f"{row.per_minute:.2f}", *written[3:]]


def _totals(rows: Sequence[BudgetRow]) -> list[str]:
    whole = (row for row in rows[:1] if row.group is None)
    return [f"Observed {length(row.observed_seconds)}, uncoded {length(row.uncoded_seconds)}." for row in whole]


def _note(rows: Sequence[BudgetRow]) -> str:
    bases, checks = {row.basis for row in rows}, sum({row.group: row.spot_checks for row in rows}.values())
    rest = "Counts, times and lengths hold drafts, and are uncorrected."
    if "too few spot checks" in bases:
        each = " in its group" * (rows[0].group is not None)
        return f"Correcting a share takes {FEWEST_CHECKS} spot checks{each}, and there are {checks:,} in all. {rest}"
    if "corrected" in bases:
        return f"The shares are corrected by {counted(checks, 'spot check')}. {rest}"
    if "uncorrected" in bases:
        return (
            "These numbers hold drafts, and are uncorrected. Spot checks correct the unsplit shares with suggestions."
        )
    return "Every action here is checked." if any(row.count for row in rows) else ""
