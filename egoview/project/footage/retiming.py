"""Carrying what the user has said to a video's new times, when it is joined to others or given another frame rate."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from egoview.labels import Answer, Segment, Span
from egoview.labels.lanes import Lane
from egoview.labels.spans import union
from egoview.project.snapshot import Snapshot, VideoEntry

L = TypeVar("L")


class Move(NamedTuple):
    """Where a video's seconds lie in the video that takes its place."""

    video: VideoEntry
    offset: float = 0.0
    stretch: float = 1.0

    def time(self, seconds: float) -> float:
        # Frame tables are exact to the nanosecond, so this keeps a time on its frame's edge.
        return round(self.offset + min(seconds, self.video.duration) * self.stretch, 9)

    def span(self, span: Span) -> Span:
        return self.time(span[0]), self.time(span[1])


def moved_into(state: Snapshot, moves: Sequence[Move], new: VideoEntry) -> Snapshot:
    """With `new` in the place of the moved videos, holding their labels, answers and exclusions. Give them in order."""
    by_name = {move.video.name: move for move in moves}
    new = replace(new, excluded=tuple(union(move.span(span) for move in moves for span in move.video.excluded)))
    videos = (new if video is moves[0].video else video for video in state.videos)
    return replace(
        state,
        videos=tuple(video for video in videos if video is new or video.name not in by_name),
        lanes=_moved_lanes(state.lanes, by_name, new.name),
        comparisons=_moved_lanes(state.comparisons, by_name, new.name),
        answers=tuple(_moved_answer(a, by_name[a.video], new.name) if a.video in by_name else a for a in state.answers),
    )


def _moved_lanes(
    stored: Mapping[tuple[str, str, L], Lane], moves: Mapping[str, Move], name: str
) -> dict[tuple[str, str, L], Lane]:
    lanes = {key: lane for key, lane in stored.items() if key[0] not in moves}
    gathered: defaultdict[tuple[str, str, L], list[Segment]] = defaultdict(list)
    for video, track, layer in sorted(stored.keys() - lanes.keys(), key=lambda key: moves[key[0]].offset):
        move = moves[video]
        # A header may promise more footage than its file holds, and a label beyond the last frame is on none.
        within = (segment for segment in stored[video, track, layer] if segment.start < move.video.duration)
        gathered[name, track, layer] += (
            replace(segment, video=name, start=move.time(segment.start), end=move.time(segment.end))
            for segment in within
        )
    return lanes | {key: tuple(lane) for key, lane in gathered.items() if lane}


def _moved_answer(answer: Answer, move: Move, name: str) -> Answer:
    return replace(answer, video=name, time=move.time(answer.time), span=answer.span and move.span(answer.span))
