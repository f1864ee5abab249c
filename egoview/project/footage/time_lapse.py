"""A video whose analysis runs on another clock than its labels do."""

from dataclasses import dataclass, field, fields

from egoview.project.snapshot import VideoEntry
from egoview.video import Pace


@dataclass(frozen=True)
class TimeLapse(VideoEntry):
    """The pace comes from the frame table, so a snapshot's entries lack it. `Footage.with_whole_frames` adds it."""

    pace: Pace = field(default_factory=Pace, compare=False)

    @classmethod
    def of(cls, video: VideoEntry, pace: Pace) -> "TimeLapse":
        return cls(**{own.name: getattr(video, own.name) for own in fields(VideoEntry)}, pace=pace)


def pace_of(video: VideoEntry) -> Pace:
    return video.pace if isinstance(video, TimeLapse) else Pace()
