"""A second coder's work: coding blind, and settling the disagreements afterwards."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from egoview.errors import InputError
from egoview.evaluation import Disagreement
from egoview.labels import NOTHING, Segment, Span, Track
from egoview.labels.lanes import erase, new_id, paint, segment_at, spans_of
from egoview.labels.selecting import by_video, within
from egoview.labels.spans import total_seconds, union
from egoview.project import observing
from egoview.project.coding import Coding
from egoview.project.edits import Edits
from egoview.project.history import History
from egoview.project.schemes import Schemes
from egoview.project.snapshot import ComparisonLayer, VideoEntry
from egoview.project.transaction import Transaction, clean_name

_STRETCHES = 10
_SHORTEST_STRETCH, _LONGEST_STRETCH = 10.0, 60.0
"""Seconds. A random share comes in about `_STRETCHES` stretches or more, each long enough to follow the action."""
_TOUCHING = 0.002
"""Seconds. Label files round to a millisecond, so actions this close touch."""


class SecondCodings:
    def __init__(self, history: History, schemes: Schemes, edits: Edits, coding: Coding) -> None:
        self._history = history
        self._schemes = schemes
        self._edits = edits
        self._coding = coding

    def begin_blind_coding(
        self, coder: str, track: str | None = None, videos: Iterable[str] | None = None, share: float | None = None
    ) -> str:
        """Give a second coder time to code without sight of the other codings. Returns the name of their track.

        The time is the `videos`, by default all, or a random `share` of them, from 0 to 1, in stretches. Agreement is
        measured on it. A coder who has been here before keeps their track and their time, and gains any that is chosen.
        """
        if share is not None and not 0 < share <= 1:
            raise InputError(f"A share of the footage is above 0 and at most 1, not {share}.")
        with self._history.step("Begin blind coding") as edit:
            coder, state = clean_name(coder, "coder"), edit.state
            earlier = next((own.name for own in state.codings(track)[1:] if own.coder == coder), None)
            name = earlier or self._schemes.add_second_coding(coder, track)
            edit.update_track(name, blind=True)
            if videos is None and share is None and state.assigned(name):
                return name
            names = [videos] if isinstance(videos, str) else videos
            chosen = state.videos if names is None else [state.video(video) for video in dict.fromkeys(names)]
            if not any(video.included for video in chosen):
                raise InputError("There is no footage to code. Choose at least one video.")
            # A whole video has no end here, since its duration may still be the header's estimate.
            whole = {video.name: [(0.0, math.inf)] for video in chosen}
            for video, spans in (whole if share in (None, 1) else _random_stretches(chosen, share or 1)).items():
                _add_spans(edit, video, name, "assigned", spans)
        return name

    def end_blind_coding(self, track: str) -> None:
        """Let the second coder see the other codings. Their assigned time stays, and agreement is measured on it."""
        with self._history.step("End blind coding") as edit:
            edit.update_track(track, blind=False)

    def settle(
        self, disagreement: Disagreement, label: str, second: str | None = None, *, suggested: bool | None = False
    ) -> None:
        """Give a disagreement's time that label in the first coding, checked. An empty label leaves it blank.

        `second` and `suggested` are as for `agreement`, which gave the disagreement. The second coding never changes,
        and the first is put on record as it stood, so the figures of agreement stay those from before the settling.
        """
        with self._history.step("Settle disagreement") as edit:
            state, video = edit.state, disagreement.video
            first, other = observing.pair_of(state, None, second)
            if other.blind:
                raise InputError(f"{other.name!r} is still being coded blind. End that before you settle.")
            start, end = edit.checked_span(video, disagreement.start, disagreement.end)
            label = edit.ensure_class(label or NOTHING, first.name)
            present, theirs = (self._coding.of(state, own.name, suggested) for own in (first, other))
            _record_first_coding(edit, first, other, present, theirs)

            recorded = edit.state.comparison(video, other.name, "compared")
            said = recorded if label == disagreement.first else theirs
            models = [s for s in said if (s.video, s.label) == (video, label) and s.start < end and start < s.end]
            # The drafts on record, since those that show change as the model learns from the settling.
            unchecked = erase(recorded, spans_of(state.lane(video, first.name, "checked")))
            drafts = [Segment(video, s.start, s.end, s.label, "accepted", first.name) for s in unchecked]
            settled = Segment(video, start, end, label, track=first.name)
            for model in [model for model in models if not model.is_point] or [settled]:
                self._take_over(edit, settled, model, drafts)
            marks = edit.state.comparison(video, other.name, "settled")
            mark = replace(settled, source="accepted", track=other.name, id=new_id())
            edit.set_comparison(video, other.name, "settled", paint(marks, [mark]))

    def _take_over(self, edit: Transaction, settled: Segment, model: Segment, drafts: Sequence[Segment]) -> None:
        """Check the part of a coder's action, `model`, that lies in the settled span.

        It joins the actions of its label that the model runs on into, so that settling an edge only moves that edge.
        """
        video, track, start, end = (
            settled.video,
            settled.track,
            max(settled.start, model.start),
            min(settled.end, model.end),
        )
        standing = segment_at(edit.state.lane(video, track, "checked"), start)
        if standing and standing.label == settled.label and end <= standing.end:
            return
        edit.store([replace(settled, start=start, end=end, modifiers=model.modifiers)])
        checked = edit.state.lane(video, track, "checked")
        parts = [segment_at(checked, start)]
        for beside, outer in ((start - _TOUCHING, (model.start, start)), (end + _TOUCHING, (end, model.end))):
            # Of a draft, only what the coder's action vouches for is checked.
            own = segment_at(checked, beside) or segment_at(within(drafts, [outer]), beside)
            if own and own.label == settled.label and outer[0] < beside < outer[1]:
                parts.append(own)
        if parts[1:] and settled.label != NOTHING:
            self._edits.merge(filter(None, parts))


def _record_first_coding(
    edit: Transaction, first: Track, second: Track, present: Sequence[Segment], theirs: Sequence[Segment]
) -> None:
    """In every compared video at once, since settling teaches the model, which changes the drafts everywhere."""
    now = by_video(present)
    for video in observing.compared_time(edit.state, first, second, (present, theirs)):
        if not edit.state.comparison(video, second.name, "compared"):
            copies = [
                Segment(video, s.start, s.end, s.label, "accepted", second.name, new_id(), confirmed=s.checked)
                for s in now.get(video, ())
            ]
            blank = Segment(video, 0, math.inf, NOTHING, "accepted", second.name, new_id())
            edit.set_comparison(video, second.name, "compared", tuple(s for s in copies if not s.is_point) or (blank,))
            edit.set_comparison(video, second.name, "compared points", tuple(s for s in copies if s.is_point))


def _random_stretches(videos: Sequence[VideoEntry], share: float) -> dict[str, list[Span]]:
    """The draw is the same for the same footage, so that a poor figure cannot be drawn again."""
    wanted = share * sum(total_seconds(video.included) for video in videos)
    length = min(max(wanted / _STRETCHES, _SHORTEST_STRETCH), _LONGEST_STRETCH)
    stretches = []
    for video in videos:
        for start, end in video.included:
            count = max(round((end - start) / length), 1)
            cuts = [start, *(float(round(start + (end - start) * n / count)) for n in range(1, count)), end]
            stretches += [(video.name, span) for span in pairwise(cuts)]
    random.Random(0).shuffle(stretches)
    drawn = defaultdict(list)
    for name, (start, end) in stretches:
        if wanted <= 0:
            break
        drawn[name].append((start, end))
        wanted -= end - start
    return drawn


def _add_spans(edit: Transaction, video: str, track: str, layer: ComparisonLayer, spans: Iterable[Span]) -> None:
    joined = union([*spans_of(edit.state.comparison(video, track, layer)), *spans])
    lane = tuple(Segment(video, start, end, NOTHING, "accepted", track, new_id()) for start, end in joined)
    edit.set_comparison(video, track, layer, lane)
