"""What it takes to recognise a video's footage, however it is joined or timed elsewhere or was before."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace

from egoview.project.footage.recordings import Recording
from egoview.project.snapshot import VideoEntry
from egoview.project.storage.departures import VideoRecord
from egoview.project.storage.store import Store
from egoview.video import FrameTable

_FORMER = "former_videos"


def record_of(video: VideoEntry, table: FrameTable | None) -> VideoRecord:
    """Each file also goes by the keys that it has when it is found anew, with its excluded time at that rate."""
    record, recording = VideoRecord.of(video, table), Recording.of(video)
    aliases = dict(record.aliases)
    for key, found, stretch in zip(recording.chapters, recording.found_keys, recording.stretches, strict=True):
        spans = [(start / stretch, end / stretch) for start, end in record.excluded_in(key)]
        aliases |= dict.fromkeys(found - {video.content}, spans)
    return replace(record, aliases=aliases)


def keys_of(video: VideoEntry) -> set[str]:
    return video.keys | Recording.of(video).keys


def is_back(gone: VideoRecord, held: Sequence[VideoRecord]) -> bool:
    """Whether a video that was taken out is among these again, as it was, or joined or timed in another way."""
    if any(map(gone.is_of, held)):
        return True
    keys = {key for video in held for key in video.keys}
    return bool(gone.name) and (gone.content in keys or (bool(gone.aliases) and keys.issuperset(gone.aliases)))


def nameless(video: VideoRecord) -> VideoRecord:
    """With nothing but its keys."""
    return replace(video, name="", excluded=(), aliases=dict.fromkeys(video.aliases, ()))


def former_videos(store: Store) -> list[VideoRecord]:
    """Both sides of every join. Backups and weights may hold footage under these ids, which a purge must reach."""
    return [VideoRecord(**fields) for fields in store.setting(_FORMER) or []]


def note_former(store: Store, videos: Iterable[VideoEntry]) -> None:
    records = [*former_videos(store), *(nameless(record_of(video, None)) for video in videos)]
    store.save_setting(_FORMER, list({record.id: asdict(record) for record in records}.values()))
