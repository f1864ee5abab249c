"""The report: every table and figure, and the note on the methods, as files."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from egoview.formats import safe_names
from egoview.formats.table import dump_table
from egoview.progress import Tick, ignore_tick
from egoview.reports import tables
from egoview.reports.budget import BY_VIDEO, BudgetRow, time_budget
from egoview.reports.correction import FEWEST_CHECKS
from egoview.reports.figures.catalogue import NothingToDraw, of_coding, of_comparison
from egoview.reports.figures.page import Drawing, render
from egoview.reports.findings import Findings
from egoview.reports.look import FIGURE_FORMATS, FigureKind, Look
from egoview.reports.methods import Study, methods_note
from egoview.reports.observed import Comparison, Observed
from egoview.reports.transitions import transitions

_STRIPS_ON_A_PAGE = 24
_MOST_FIELD_FIGURES = 8


def report_files(study: Study, findings: Sequence[Findings], tick: Tick) -> dict[str, bytes]:
    """By name. The tables hold every track. Of several tracks or second codings, each has figures named after it."""
    sheets = {
        "time-budget": tables.budget_table(row for own in findings for row in _with_videos(own)),
        "time-budget-by-field": tables.field_budget_table(
            (name, row)
            for own in findings
            for name in _fields(own.observed)
            for row in time_budget(own.observed, name, None, own.checks)
        ),
        "time-budget-by-modifier": tables.modifier_budget_table(
            (modifier.name, row)
            for own in findings
            for modifier in own.observed.track.modifiers
            for row in _with_videos(own, modifier.name)
            if modifier.applies_to(row.label)
        ),
        "transitions": tables.transition_table(
            (name, row)
            for own in findings
            for name, videos in ((None, own.observed.videos), *((v.name, [v]) for v in own.observed.videos))
            for row in transitions(replace(own.observed, videos=videos))
        ),
    }
    sheets = {name: table for name, table in sheets.items() if table[1:] or "-by-" not in name}
    drawings: dict[str, Drawing] = {}
    for number, own in enumerate(findings):
        ending = f"-{own.observed.track.name}" * bool(number)
        drawings |= {name + ending: drawing for name, drawing in _drawings(own)}
    comparisons = [comparison for own in findings for comparison in own.comparisons]
    for comparison in comparisons:
        ending = f"-{comparison.names[1]}" * (len(comparisons) > 1)
        sheets |= {name + ending: table for name, table in tables.agreement_tables(comparison.agreement).items()}
        drawings |= {name + ending: drawing for name, drawing in comparison_drawings(comparison)}
    return {"methods.txt": methods_note(study, findings).encode(errors="replace"), **files_of(sheets, drawings, tick)}


def files_of(
    sheets: Mapping[str, tables.Table], drawings: Mapping[str, Drawing], tick: Tick = ignore_tick
) -> dict[str, bytes]:
    """Each table as CSV, and each figure in every format."""
    names = safe_names([*sheets, *drawings])
    files = {
        f"{names[name]}.csv": dump_table([*map(str, own[0])], own[1:]).encode(errors="replace")
        for name, own in sheets.items()
    }
    for done, (name, drawing) in enumerate(drawings.items()):
        tick("Drawing figures", done, len(drawings))
        files |= {f"{names[name]}.{format}": render(drawing, Look(), format) for format in FIGURE_FORMATS}
    return files


def comparison_drawings(comparison: Comparison) -> Iterator[tuple[str, Drawing]]:
    yield "confusion", of_comparison("confusion", comparison)
    for (page, first), (_, second) in zip(_pages(comparison.first, 2), _pages(comparison.second, 2), strict=True):
        yield f"codings{page}", of_comparison("codings", replace(comparison, first=first, second=second))


def warnings_of(findings: Sequence[Findings]) -> Iterator[str]:
    """What whoever wrote the report should know before they use it."""
    for own in findings:
        yield from own.problems
        name = own.observed.track.name
        if not own.observed.actions:
            yield f"{name} has no actions there, so it has no figures."
        bare = next((row for row in time_budget(own.observed, None, None, own.checks) if row.low is None), None)
        if bare:
            lacking = f"{FEWEST_CHECKS} spot checks in unchecked time, and it has {bare.spot_checks}"
            needed = lacking if own.checks else "suggestions and spot checks"
            yield f"The shares of {name} are an uncorrected draft. Correcting them takes {needed}."


def _with_videos(found: Findings, modifier: str | None = None) -> list[BudgetRow]:
    return [row for by in (None, BY_VIDEO) for row in time_budget(found.observed, by, modifier, found.checks)]


def _fields(observed: Observed) -> list[str]:
    return sorted({name for video in observed.videos for name in video.fields} - {BY_VIDEO})


def _drawings(found: Findings) -> Iterator[tuple[str, Drawing]]:
    wanted: list[tuple[str, FigureKind, Findings, str | None]] = [
        *((kind, kind, found, None) for kind in ("time-budget", "transitions", "map")),
        *((f"ethogram{page}", "ethogram", replace(found, observed=own), None) for page, own in _pages(found.observed)),
    ]
    for by in [BY_VIDEO] * (len(found.observed.videos) > 1) + _fields(found.observed)[:_MOST_FIELD_FIGURES]:
        wanted.append((f"time-budget-by-{by}", "time-budget", found, by))
    for name, kind, own, grouping in wanted if found.observed.actions else ():
        with suppress(NothingToDraw):
            yield name, of_coding(kind, own, grouping)


def _pages(observed: Observed, codings: int = 1) -> Iterator[tuple[str, Observed]]:
    """The videos in groups that fit on a page, each with what its file's name ends in."""
    count = _STRIPS_ON_A_PAGE // codings
    for number, first in enumerate(range(0, len(observed.videos), count), 1):
        yield f"-{number}" * (number > 1), replace(observed, videos=observed.videos[first : first + count])
