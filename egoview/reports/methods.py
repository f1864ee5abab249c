"""The report's note on how its numbers came about, for a paper's methods section."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import NamedTuple

from egoview.options import Options
from egoview.reports.budget import time_budget
from egoview.reports.correction import FEWEST_CHECKS
from egoview.reports.findings import Findings
from egoview.reports.observed import Comparison
from egoview.reports.tables import agreement_sentences
from egoview.wording import counted, length

_DEFINITIONS = (
    "Observed time is all the footage that was not excluded, whether or not it was coded. A share is of that time, "
    "and a rate is per minute of it. An action that excluded time interrupts counts once. SD is the sample standard "
    "deviation. Latency is the observed time before a label first occurs, averaged over the videos in which it does. "
    "A transition may pass over uncoded time, but not over excluded time."
)


class Study(NamedTuple):
    options: Options | None
    """Of the analysis, if there is one."""
    videos: int


def methods_note(study: Study, findings: Sequence[Findings]) -> str:
    options = study.options and ", ".join(f"{name} {value}" for name, value in asdict(study.options).items())
    analysed = f"The footage was analysed with these options: {options}." if options else "There was no analysis."
    paragraphs = [f"Coded with egoview {version('egoview')}. {analysed}"]
    for own in findings:
        paragraphs += [f"Track: {own.observed.track.name}", " ".join(_coding(own, study)), " ".join(_shares(own))]
        paragraphs += [*(" ".join(_agreement(comparison)) for comparison in own.comparisons), *own.problems]
    paragraphs += ["Definitions", _DEFINITIONS]
    return "\n\n".join(textwrap.fill(text, 100, break_on_hyphens=False) for text in paragraphs if text) + "\n"


def _coding(found: Findings, study: Study) -> Iterator[str]:
    videos, answers = found.observed.videos, found.answers
    seconds, checked = sum(video.seconds for video in videos), sum(video.checked_seconds for video in videos)
    if not seconds:
        yield "None of the chosen footage was observed in this track."
        return
    draft = found.observed.draft_share
    yield f"The observed time is {length(seconds)}, in {len(videos):,} of {counted(study.videos, 'video')}."
    yield (
        f"Of that, {checked / seconds:.1%} was checked by a coder, {draft:.1%} has a draft label, and "
        f"{max(1 - checked / seconds - draft, 0):.1%} has neither."
    )
    if empty := sum(not (video.actions or video.checked_seconds) for video in videos):
        yield f"Nothing was coded in {counted(empty, 'video')}, whose time counts as observed and uncoded."
    yield f"The model's suggestions are {'included' if found.suggested else 'left out'}."
    given = [answer for answer in answers if answer.label]
    yield (
        f"The coder gave {counted(len(given), 'answer')}, {sum(answer.random for answer in given):,} of them at "
        f"spot checks drawn at random, and skipped {counted(len(answers) - len(given), 'question')}."
    )
    if estimate := found.estimate:
        yield (
            f"The spot checks estimate that {estimate.right:.0%} of the analysed time is labelled correctly "
            f"(90% interval {estimate.low:.0%} to {estimate.high:.0%})."
        )
    elif draft:
        yield "There is no estimate of the draft's accuracy."


def _shares(found: Findings) -> Iterator[str]:
    rows = [row for row in time_budget(found.observed, None, None, found.checks) if row.basis != "checked"]
    if not rows:
        return
    if found.checks and rows[0].basis == "corrected":
        yield (
            f"Shares of time were corrected by the {rows[0].spot_checks:,} spot checks in unchecked time, using "
            "cross-prediction-powered inference with five folds, and have 90% intervals. A video or a group with "
            f"fewer than {FEWEST_CHECKS} of those checks is not corrected, and is marked so."
        )
        if skipped := int((found.checks.answers < 0).sum()):
            yield f"Skipped spot checks ({skipped}) count as time without a label, and raise the intervals' upper ends."
        if found.checks.unreached:
            yield "Some unchecked time was not open to these checks, which widens the intervals."
    elif found.checks:
        yield f"Shares of time are uncorrected: too few spot checks ({rows[0].spot_checks} of {FEWEST_CHECKS})."
    else:
        yield "Shares of time hold draft time, and are uncorrected."
    yield "Counts, lengths, rates, latencies and transitions hold draft actions, and are uncorrected."


def _agreement(comparison: Comparison) -> Iterator[str]:
    found, second = comparison.agreement, comparison.second
    yield f"Agreement with {second.track.name} was measured on {counted(len(found.videos), 'video')},"
    yield "over continuous time, with no label as one more category."
    yield from agreement_sentences(found, comparison.names)
    if second.track.blind:
        yield "The second coder has not yet ended their blind coding."
    if empty := sum(not video.actions for video in second.videos):
        yield f"The second coding has no action in {empty:,} of these videos."
