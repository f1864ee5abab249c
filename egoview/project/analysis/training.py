"""The record of what weights were trained on, and whether they still suit the footage."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from egoview.errors import ProjectError
from egoview.labels import Span
from egoview.labels.spans import subtract, union
from egoview.options import Options
from egoview.project.analysis.parts import Part, moments_of, owner_of, stretches_of, unpaced
from egoview.project.snapshot import VideoEntry

RECORD = "training.json"
# Past this factor most of the footage is unseen. Doubling also keeps the total of repeated encoding linear.
_GROWTH = 2
_WHOLE_VIDEO = (0, 2**31)

Seen = Mapping[str, Sequence[Span]]
"""Runs of moments, by the content key of their video. It names no video, and means the same in any project."""


@dataclass(frozen=True)
class Training:
    options: Options
    version: int
    """`learn.VERSION` at the time of training."""
    frames: str
    """Identifies the frame stage's weights."""
    whole: str = ""
    """Identifies all the weights; empty until the sequence stage is trained."""
    sources: tuple[str, ...] = ()
    """The ids and content keys of the videos trained on."""
    frames_seen: Seen = field(default_factory=dict)
    """What the frame stage trained on."""
    seen: Seen = field(default_factory=dict)
    """What either stage trained on, and in a saved model also what its examples came from."""
    moments: int = 0
    """How much footage the frame stage's sample was drawn from; 0 if that is not recorded."""

    @classmethod
    def read(cls, folder: Path) -> "Training":
        try:
            fields = json.loads((folder / RECORD).read_bytes())
            sources = tuple(map(str, fields["sources"]))
            # Release 0.1.0 recorded no times, so any part of its sources may have been trained on.
            unknown = {source: [_WHOLE_VIDEO] for source in sources}
            frames_seen, seen = (
                {key: [(int(first), int(stop)) for first, stop in runs] for key, runs in own.items()}
                for own in (fields.get("frames_seen", unknown), fields.get("seen", unknown))
            )
            identity = int(fields["version"]), str(fields["frames"]), str(fields["whole"])
            return cls(
                Options(**fields["options"]), *identity, sources, frames_seen, seen, int(fields.get("moments", 0))
            )
        except (OSError, ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise ProjectError(
                f"{folder} does not hold an egoview model: its {RECORD} is missing or damaged."
            ) from error

    def to_json(self) -> str:
        # Release 0.1.0 cannot apply a model without "parts".
        return json.dumps({**asdict(self), "parts": []})

    def is_outgrown_by(self, videos: Sequence[VideoEntry]) -> bool:
        before = self.moments or moments_in(video for video in videos if video.content in self.sources)
        return moments_in(videos) > _GROWTH * before


def moments_in(videos: Iterable[VideoEntry]) -> int:
    return sum(len(stretch) for video in videos for stretch in stretches_of(video))


def sources_of(seen: Seen, videos: Iterable[VideoEntry]) -> tuple[str, ...]:
    return tuple(sorted({*seen, *(video.id for video in videos if video.content in seen)}))


def also_seen(seen: Seen, parts: Iterable[Part], videos: Iterable[VideoEntry]) -> Seen:
    """`seen` with these parts of the videos added."""
    contents = {unpaced(owner_of(video)): video.content for video in videos}
    runs = {content: list(own) for content, own in seen.items()}
    for part in parts:
        runs.setdefault(contents[unpaced(part.owner)], []).append((part.first - part.continues, part.stop))
    return {content: union(own) for content, own in runs.items()}


def is_withdrawn(seen: Seen, videos: Sequence[VideoEntry]) -> bool:
    """Whether any of that time is excluded, or is of footage that is not among the videos."""
    present = {key for video in videos for key in (video.id, video.content)}
    return not seen.keys() <= present or is_excluded(seen, videos)


def is_excluded(seen: Seen, videos: Sequence[VideoEntry]) -> bool:
    kept = also_seen({}, (stretch for video in videos for stretch in stretches_of(video)), videos)
    return any(
        subtract((first, min(stop, moments_of(video))), kept.get(video.content, []))
        for video in videos
        for first, stop in seen.get(video.content, [])
    )
