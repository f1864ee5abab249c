"""Time, count and mean length per label."""

from collections import Counter, defaultdict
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
    """A tally per label over all videos, then one per video and label.

    An action that excluded time interrupts counts once, and a point event counts with no time.
    """
    lengths: defaultdict[tuple[str | None, str, str], Counter[object]] = defaultdict(Counter)
    for segment in segments:
        for video in (None, segment.video):
            lengths[video, segment.track, segment.label][segment.id or segment] += segment.end - segment.start  # type: ignore[assignment]
    tallies = [Tally(*key, sum(actions.values()), len(actions)) for key, actions in lengths.items()]
    return sorted(tallies, key=lambda tally: (tally.video is not None, tally.video or "", tally.track, -tally.seconds))
