"""Results as rows for a CSV file, and as sentences."""

from collections.abc import Iterable, Sequence

from egoview.evaluation import Agreement
from egoview.reports.budget import ALL, BudgetRow
from egoview.reports.transitions import Transition
from egoview.wording import counted, length, percent

NO_LABEL = "(no label)"

Table = list[Sequence[object]]
"""The header, then the rows."""

_BUDGET_COLUMNS = (
    *("count", "seconds", "share", "low", "high", "share_basis", "corrected_seconds", "mean_seconds", "sd_seconds"),
    *("per_minute", "latency", "counts_basis", "observed_seconds", "uncoded_seconds", "draft_seconds", "spot_checks"),
)


def budget_table(rows: Iterable[BudgetRow]) -> Table:
    """Of the totals and of videos."""
    return [
        ("video", "track", "label", *_BUDGET_COLUMNS),
        *((_video(row.group), row.track, row.label, *_budget_cells(row)) for row in rows),
    ]


def field_budget_table(rows: Iterable[tuple[str, BudgetRow]]) -> Table:
    """Each row comes with the field by which it is grouped."""
    return [
        ("field", "value", "track", "label", *_BUDGET_COLUMNS),
        *((field, row.group, row.track, row.label, *_budget_cells(row)) for field, row in rows),
    ]


def modifier_budget_table(rows: Iterable[tuple[str, BudgetRow]]) -> Table:
    """Each row comes with the modifier by which it is split."""
    return [
        ("video", "track", "label", "modifier", "value", *_BUDGET_COLUMNS),
        *((_video(row.group), row.track, row.label, name, row.value, *_budget_cells(row)) for name, row in rows),
    ]


def transition_table(rows: Iterable[tuple[str | None, Transition]]) -> Table:
    """Each row comes with its video, or with None for the totals."""
    return [
        ("video", "track", "before", "after", "count", "share", "draft_count"),
        *((_video(video), t.track, t.before, t.after, t.count, round(t.share, 6), t.draft_count) for video, t in rows),
    ]


def agreement_tables(found: Agreement) -> dict[str, Table]:
    """By the name of their file."""
    events, labels = found.events, sorted({*found.confusion, *(b for row in found.confusion.values() for b in row)})
    columns = "video", "label", "kappa", "agreement", "seconds", "events_first", "events_second", "events_matched"
    overall = *_rounded(found.kappa, found.agreement, found.seconds), events.first, events.second, events.matched
    return {
        "agreement": [
            (*columns, "event_agreement", "tolerance", "draft_share_first", "draft_share_second"),
            (ALL, None, *overall, *_rounded(events.agreement, found.tolerance, *found.draft_shares)),
            *(
                (
                    *(ALL, own.label, *_rounded(own.kappa, None, None), own.events.first, own.events.second),
                    *(own.events.matched, *_rounded(own.events.agreement, found.tolerance, None, None)),
                )
                for own in found.by_label
            ),
            *((_video(v.video), None, *_rounded(v.kappa, v.agreement, v.seconds), *[None] * 7) for v in found.by_video),
        ],
        "confusion": [
            ("seconds: first (rows) against second (columns)", *(label or NO_LABEL for label in labels)),
            *((a or NO_LABEL, *(round(found.confusion.get(a, {}).get(b, 0), 3) for b in labels)) for a in labels),
        ],
        "disagreements": [
            ("video", "start", "end", "first", "second", "settled"),
            *(
                (
                    d.video,
                    round(d.start, 3),
                    round(d.end, 3),
                    d.first,
                    d.second,
                    NO_LABEL if d.settled == "" else d.settled,
                )
                for d in found.disagreements
            ),
        ],
    }


def agreement_sentences(found: Agreement, names: Sequence[str] = ("the first coding", "the second")) -> list[str]:
    """Agreement over time, then on events, then what else a reader must know."""
    kappa = "undefined, as both gave one label throughout" if found.kappa is None else f"{found.kappa:.2f}"
    events, (first, second) = found.events, map(percent, found.draft_shares)
    settled = sum(own.settled is not None for own in found.disagreements)
    return [
        f"Cohen's kappa is {kappa}: the codings agree on {found.agreement:.1%} of {length(found.seconds)}.",
        f"Of {events.first:,} and {events.second:,} onsets, {counted(events.matched, 'pair')} matched within "
        f"{found.tolerance:g} s" + ("." if events.agreement is None else f", which is {events.agreement:.1%}."),
        f"Draft time makes up {first} of {names[0]} and {second} of {names[1]}.",
        *[f"{settled:,} of {counted(len(found.disagreements), 'disagreement')} settled; the figures are from before."]
        * bool(settled),
    ]


def _budget_cells(row: BudgetRow) -> tuple[object, ...]:
    corrected = row.share * row.observed_seconds if row.basis == "corrected" else None
    return (
        *(row.count, *_rounded(row.seconds, row.share, row.low, row.high), row.basis),
        *_rounded(corrected, row.mean_seconds, row.sd_seconds, row.per_minute, row.latency),
        "checked" if row.basis == "checked" else "uncorrected",
        *(*_rounded(row.observed_seconds, row.uncoded_seconds, row.draft_seconds), row.spot_checks),
    )


def _video(name: str | None) -> str:
    """A video that is itself called "all" must not pass for the totals."""
    return ALL if name is None else f"{name} (video)" if name == ALL else name


def _rounded(*values: float | None) -> list[float | None]:
    return [value and round(value, 6) for value in values]
