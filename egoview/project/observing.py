"""From a snapshot to what results are computed from: a coding with its observed time, or two codings of one time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from egoview.errors import InputError
from egoview.evaluation import Disagreement, compare_coders
from egoview.labels import NOTHING, Segment, Span, Track
from egoview.labels.lanes import in_order, segment_at, spans_of
from egoview.labels.selecting import by_video
from egoview.labels.spans import intersect, total_seconds
from egoview.project.snapshot import Snapshot
from egoview.reports.observed import Comparison, Observed

Actions = Callable[[str], Sequence[Segment]]
"""Gives a track's coding, by its name."""


def observed_time(state: Snapshot, track: Track, videos: Iterable[str] | None = None) -> dict[str, list[Span]]:
    """By video, in the project's order: all that is not excluded, or else what a second coder was assigned."""
    wanted = (
        None if videos is None else {state.video(n).name for n in ([videos] if isinstance(videos, str) else videos)}
    )
    assigned = defaultdict(list)
    for video, start, end in state.assigned(track.name):
        assigned[video].append((start, end))
    spans = assigned or {video.name: video.included for video in state.videos}
    return {video: own for video, own in spans.items() if own and (wanted is None or video in wanted)}


def observe(state: Snapshot, track: Track, actions: Iterable[Segment], videos: Iterable[str] | None = None) -> Observed:
    described = []
    for video in Observed.of(track, actions, observed_time(state, track, videos)).videos:
        checked = total_seconds(intersect(spans_of(state.lane(video.name, track.name, "checked")), video.spans))
        described.append(replace(video, checked_seconds=checked, fields=state.video(video.name).fields))
    return Observed(track, described)


def pair_of(state: Snapshot, track: str | None, second: str | None) -> tuple[Track, Track]:
    """A first coding and a second one. Either names the pair, if it has only one second coding."""
    first, *others = state.codings(track or second)
    if second is None and not state.track(track).first_coding:
        if not others:
            raise InputError(f"{first.name!r} has no second coding. Import a colleague's labels, or code it blind.")
        if others[1:]:
            raise InputError(f"Name one of the second codings: {', '.join(repr(own.name) for own in others)}.")
        return first, others[0]
    one, other = (
        (first, state.track(track)) if second is None else (state.track(track or first.name), state.track(second))
    )
    if one is other:
        raise InputError(f"{one.name!r} cannot be compared with itself. Name its second coding.")
    if one.scheme_id != other.scheme_id:
        raise InputError(f"{other.name!r} is not a second coding of {one.name!r}.")
    return (other, one) if other is first else (one, other)


def compared_time(
    state: Snapshot, first: Track, second: Track, codings: Iterable[Iterable[Segment]]
) -> dict[str, list[Span]]:
    """The second coder's assigned time, or else the videos that both coded."""
    own = observed_time(state, first)
    spans = {video: intersect(time, own.get(video, ())) for video, time in observed_time(state, second).items()}
    if state.assigned(second.name):
        return spans
    for track, actions in zip((first, second), codings, strict=True):
        coded = {action.video for action in actions}
        spans = {v: time for v, time in spans.items() if v in coded or state.lane(v, track.name, "checked")}
    return spans


def before_settling(state: Snapshot, first: Track, second: Track, present: Iterable[Segment]) -> list[Segment]:
    """The first coding, with each video as it stood when the settling began."""
    now, actions = by_video(present), []
    for video in (video.name for video in state.videos):
        kept = () if first.first_coding else state.comparison(video, second.name, "compared")
        then = in_order(kept, state.comparison(video, second.name, "compared points"))
        actions += [action for action in then if action.label != NOTHING] if kept else now.get(video, [])
    return actions


def compare(
    state: Snapshot, first: Track, second: Track, actions: Actions, videos: Iterable[str] | None, tolerance: float
) -> Comparison:
    codings = before_settling(state, first, second, actions(first.name)), actions(second.name)
    every, wanted = compared_time(state, first, second, codings), observed_time(state, first, videos)
    spans = {video: time for video, time in every.items() if time and video in wanted}
    found = compare_coders(*codings, spans, videos=list(spans), tolerance=tolerance)
    coded = {action.video for own in codings for action in own}
    found = replace(
        found,
        left_out=() if state.assigned(second.name) else tuple(v for v in wanted if v in coded and v not in spans),
        disagreements=tuple(d if first.first_coding else _with_outcome(d, state, second) for d in found.disagreements),
    )
    return Comparison(Observed.of(first, codings[0], spans), Observed.of(second, codings[1], spans), found)


def _with_outcome(disagreement: Disagreement, state: Snapshot, second: Track) -> Disagreement:
    mark = segment_at(state.comparison(disagreement.video, second.name, "settled"), disagreement.start)
    if mark is None or mark.end < disagreement.end:
        return disagreement
    return replace(disagreement, settled="" if mark.label == NOTHING else mark.label)
