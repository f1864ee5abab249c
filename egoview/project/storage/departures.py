"""The record of videos that were taken out, so that opening their folder again does not bring them back."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise

from egoview.labels import Span
from egoview.project.snapshot import VideoEntry, content_key
from egoview.project.storage.store import Store
from egoview.video import FrameTable

_SETTING = "departures"


@dataclass(frozen=True)
class VideoRecord:
    """What it takes to recognise a video, and to keep its private time out."""

    id: str
    content: str
    name: str = ""
    """Empty once the video is purged."""
    excluded: Sequence[Span] = ()
    aliases: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    """The content keys of its single chapters and of footage that it had before, each with its own excluded time."""

    @classmethod
    def of(cls, video: VideoEntry, table: FrameTable | None) -> "VideoRecord":
        edges = [*table.edges[table.chapters[:, 0]].tolist(), video.duration] if table else []
        aliases: dict[str, Sequence[Span]] = dict.fromkeys(video.keys, video.excluded)
        for fingerprint, (first, last) in zip(video.fingerprints, pairwise(edges), strict=False):
            inside = ((max(start, first), min(end, last)) for start, end in video.excluded)
            aliases[content_key([fingerprint])] = [(start - first, end - first) for start, end in inside if start < end]
        aliases.pop(video.content)
        return cls(video.id, video.content, video.name, video.excluded, aliases)

    @property
    def keys(self) -> set[str]:
        return {self.content, *self.aliases}

    def excluded_in(self, key: str) -> list[Span]:
        """In the seconds of the footage with that content key."""
        return [(start, end) for start, end in (self.excluded if key == self.content else self.aliases.get(key, ()))]

    def is_of(self, video: "VideoEntry | VideoRecord") -> bool:
        return video.id == self.id or video.content == self.content


def departures(store: Store) -> list[VideoRecord]:
    return [VideoRecord(**fields) for fields in store.setting(_SETTING) or []]


def record(store: Store, gone: VideoRecord) -> None:
    others = [entry for entry in departures(store) if not entry.is_of(gone)]
    store.save_setting(_SETTING, [asdict(entry) for entry in (*others, gone)])
