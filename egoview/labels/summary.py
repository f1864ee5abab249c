"""Time, count and mean length per label."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from egoview.labels.segment import Segment


@dataclass(frozen=True)
class Tally:
    video: str | None
    """None for the sum over all videos."""
    track: str
    label: str
    seconds: float
    count: int

    @property
    def mean_seconds(self) -> float:
        return self.seconds / self.count


def summarize(segments: Iterable[Segment]) -> list[Tally]:
    """A tally per label over all videos, then one per video and label. Ordered segments are expected.

    Touching pieces of one label that differ in source, such as an answer inside a named cluster, count as one.
    """
    bouts: defaultdict[tuple[str | None, str, str], list[float]] = defaultdict(list)
    before = None
    for segment in segments:
        continues = (
            before is not None
            and (before.video, before.track, before.label) == (segment.video, segment.track, segment.label)
            and before.end == segment.start
            and before.source != segment.source
        )
        for video in (None, segment.video):
            lengths = bouts[video, segment.track, segment.label]
            lengths.append(segment.end - segment.start + (lengths.pop() if continues else 0))
        before = segment
    tallies = [Tally(*key, sum(lengths), len(lengths)) for key, lengths in bouts.items()]
    return sorted(tallies, key=lambda tally: (tally.video is not None, tally.video or "", tally.track, -tally.seconds))
