"""Players count time from the start of a file, and egoview from its first picture, which may come after the sound."""

from collections.abc import Iterable
from dataclasses import replace

from egoview.formats.model import LabelSet, VideoInfo

PLAYER_FORMATS = frozenset(
    {
        *("eaf", "elan-text", "boris", "boris-table", "opf", "datavyu-table", "via", "via-table", "label-studio"),
        *("vtt", "srt", "observer", "solomon", "audacity"),
    }
)
"""Those of tools that play the video."""


def in_player_time(format: str, labels: LabelSet) -> LabelSet:
    """The labels and frames at the times that the format's tool shows for them."""
    delays = {video.name: video.picture_delay(0) for video in labels.videos}
    if format not in PLAYER_FORMATS or not any(delays.values()):
        return labels
    segments = [replace(s, start=s.start + delays[s.video], end=s.end + delays[s.video]) for s in labels.segments]
    return replace(labels, videos=[_delayed(video, delays[video.name]) for video in labels.videos], segments=segments)


def unknown_delays(format: str, videos: Iterable[VideoInfo]) -> list[str]:
    """A sentence if the format's times may be off, because it was never learned when a video's picture starts."""
    if format not in PLAYER_FORMATS or not (names := [video.name for video in videos if not video.picture_delays]):
        return []
    return [
        f"The footage of {', '.join(names):.200} is away, so it is not known whether its sound starts before its "
        "picture. If it does, times are off by that much. Connect its drive, and do this again."
    ]


def _delayed(video: VideoInfo, delay: float) -> VideoInfo:
    return replace(
        video,
        edges=video.edges + delay,
        excluded=[(start + delay, end + delay) for start, end in video.excluded],
        file_starts=[0.0, *(start + delay for start in video.file_starts[1:])],
        picture_delays=(),
    )
