"""The record of videos that were taken out, so that opening their folder again does not bring them back."""

from dataclasses import asdict, dataclass

from egoview.labels import Span
from egoview.project.storage.store import Store

_SETTING = "departures"


@dataclass(frozen=True)
class Departure:
    id: str
    content: str
    name: str = ""
    """Empty once the video is purged."""
    excluded: tuple[Span, ...] = ()


def departures(store: Store) -> list[Departure]:
    return [
        Departure(entry["id"], entry["content"], entry["name"], tuple((start, end) for start, end in entry["excluded"]))
        for entry in store.setting(_SETTING) or []
    ]


def record(store: Store, gone: Departure) -> None:
    others = [entry for entry in departures(store) if entry.id != gone.id and entry.content != gone.content]
    store.save_setting(_SETTING, [asdict(entry) for entry in (*others, gone)])
