"""The record of videos that were taken out, so that opening their folder again does not bring them back."""

from dataclasses import asdict, dataclass

from egoview.labels import Span
from egoview.project.snapshot import VideoEntry
from egoview.project.storage.store import Store

_SETTING = "departures"


@dataclass(frozen=True)
class Departure:
    id: str
    content: str
    name: str = ""
    """Empty once the video is purged."""
    excluded: tuple[Span, ...] = ()
    aliases: tuple[str, ...] = ()
    """The content keys of its single chapters, and of footage that it had before."""

    @classmethod
    def of(cls, video: VideoEntry) -> "Departure":
        return cls(video.id, video.content, video.name, video.excluded, tuple(sorted(video.keys - {video.content})))

    @property
    def keys(self) -> set[str]:
        return {self.content, *self.aliases}

    def is_of(self, video: VideoEntry) -> bool:
        return video.id == self.id or video.content == self.content


def departures(store: Store) -> list[Departure]:
    return [
        Departure(e["id"], e["content"], e["name"], tuple(map(tuple, e["excluded"])), tuple(e.get("aliases", ())))
        for e in store.setting(_SETTING) or []
    ]


def record(store: Store, gone: Departure) -> None:
    others = [entry for entry in departures(store) if entry.id != gone.id and entry.content != gone.content]
    store.save_setting(_SETTING, [asdict(entry) for entry in (*others, gone)])
