"""The videos that a project holds: their details, finding their files again, and their frame tables."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Literal

from egoview.errors import InputError, VideoError
from egoview.files import StrPath
from egoview.labels.lanes import new_id
from egoview.labels.spans import union
from egoview.progress import Tick, ignore_tick
from egoview.project.footage.recordings import Recording, recordings_in
from egoview.project.history import History
from egoview.project.snapshot import Snapshot, VideoEntry
from egoview.project.storage.departures import VideoRecord, departures
from egoview.project.transaction import OVERSHOOT_SECONDS, clean_name
from egoview.video import FrameTable, Video, fingerprint

Status = Literal["ready", "missing", "changed"]


class Footage:
    def __init__(self, history: History) -> None:
        self._history = history
        self._tables: dict[str, FrameTable | bytes] = dict(history.folder.store.frame_tables())
        """By content key. All are read now, so that no later read waits for the store, and unpacked when needed."""

    def removed(self) -> dict[str, VideoRecord]:
        """The videos that were removed but not purged, by a name that no other video has."""
        videos = self._history.snapshot.videos
        removed = [
            gone for gone in departures(self._history.folder.store) if gone.name and not any(map(gone.is_of, videos))
        ]
        names = [video.name for video in videos] + [gone.name for gone in removed]
        return {gone.name + f" (removed, {gone.content[:6]})" * (names.count(gone.name) > 1): gone for gone in removed}

    def rename_video(self, video: str, name: str) -> None:
        """Give a video another name in the project. Its file keeps its own."""
        with self._history.step("Rename video") as edit:
            if (name := clean_name(name, "video")) != edit.state.video(video).name:
                if name in (*(own.name for own in edit.state.videos), *self.removed()):
                    raise InputError(f"The project already has a video named {name!r}.")
                edit.rename_videos({video: name})

    def describe_video(
        self, video: str, *, started: str | None = None, fields: Mapping[str, str] | None = None
    ) -> None:
        """Set the clock time of the first frame (ISO 8601; "" clears it), or the free fields, such as participant."""
        with self._history.step("Describe video") as edit:
            if started is not None:
                try:
                    edit.update_video(video, started=datetime.fromisoformat(started).isoformat() if started else None)
                except ValueError:
                    raise InputError(f"{started!r} is not a time like 2026-05-31 14:30:00.") from None
            if fields is not None:
                edit.update_video(video, fields={str(name): str(value) for name, value in fields.items()})

    def footage_status(self, video: str) -> Status:
        """Whether the files are where they were, and still hold the same footage."""
        return status_of(self._history.snapshot.video(video))

    def relink(self, paths: StrPath | Iterable[StrPath]) -> list[str]:
        """Look in files and folders for footage that has moved, by content. Returns the videos found."""
        places = {recording.content: recording.files for recording in recordings_in(paths, [])}
        with self._history.step("Relink footage") as edit:
            lost = [video for video in edit.state.videos if video.content in places and status_of(video) != "ready"]
            for video in lost:
                edit.update_video(video.name, files=places[video.content])
        return [video.name for video in lost]

    def replace_footage(self, video: str, paths: StrPath | Iterable[StrPath]) -> None:
        """Point a video at other footage, such as a converted copy. Its labels keep their times."""
        problems: list[str] = []
        recordings = recordings_in(paths, problems)
        if len(recordings) != 1:
            raise VideoError(" ".join(problems) or f"Choose one recording to stand in for {video}.")
        new = self.inspect(recordings[0], True, ignore_tick)
        with self._history.step("Replace footage") as edit:
            old = edit.state.video(video)
            if other := next((own for own in edit.state.videos if own.keys & new.keys and own.id != old.id), None):
                raise InputError(f"{new.files[0]} is in the project already, as {other.name}.")
            if not old.keys & new.keys and any(gone.keys & new.keys for gone in departures(self._history.folder.store)):
                raise InputError(f"{new.files[0]} was taken out of this project, and cannot stand in for {video}.")
            for last in (lane[-1] for key, lane in edit.state.lanes.items() if key[0] == video):
                if last.start >= new.duration or last.end > new.duration + OVERSHOOT_SECONDS:
                    raise InputError(
                        f"{new.name} lasts {new.duration:.1f} s, but {video} is labelled to {last.end:.1f} s."
                    )
            former = tuple(key for key in dict.fromkeys([*old.former_contents, old.content]) if key != new.content)
            facts = {name: getattr(new, name) for name in ("files", "fingerprints", "duration", "size")}
            edit.update_video(video, **facts, former_contents=former)

    def open_video(self, video: str) -> Video:
        """The footage itself, to be closed by the caller. Raises VideoError if it is missing or has changed."""
        entry = self._history.snapshot.video(video)
        require_ready(entry)
        return Video(entry.files, self._known_table(entry.content))

    def known_frame_table(self, video: str) -> FrameTable | None:
        return self._known_table(self._history.snapshot.video(video).content)

    def frame_table(self, video: str, tick: Tick = ignore_tick) -> FrameTable:
        """The video's presentation times. Built once from the footage, then kept in the store."""
        entry = self._history.snapshot.video(video)
        if (table := self._known_table(entry.content)) is None:
            require_ready(entry)
            table = self.table_of(Recording(entry.files, entry.fingerprints), tick)
        duration = float(table.edges[-1])
        if entry.duration != duration:
            self._history.amend(lambda state: _with_duration(state, entry.content, duration))
        return table

    def with_whole_frames(self, state: Snapshot) -> list[VideoEntry]:
        """The videos, excluding all of each frame that is on screen in excluded time. A frame can last seconds."""
        videos = list(state.videos)
        for index, video in enumerate(videos):
            if video.excluded and (table := self._known_table(video.content)):
                frames = filter(None, (table.frames_touching(*span) for span in video.excluded))
                spans = ((float(table.edges[own.start]), float(table.edges[own.stop])) for own in frames)
                videos[index] = replace(video, excluded=tuple(union([*video.excluded, *spans])))
        return videos

    def drop_unused_tables(self) -> None:
        kept = [video.content for video in self._history.snapshot.videos]
        self._history.folder.store.keep_frame_tables(kept)
        self._tables = {content: table for content, table in self._tables.items() if content in kept}

    def _known_table(self, content: str) -> FrameTable | None:
        if isinstance(table := self._tables.get(content), bytes):
            try:
                table = self._tables[content] = FrameTable.from_bytes(table)
            except VideoError:
                return None  # A damaged table is built again from the footage.
        return table

    def table_of(self, recording: Recording, tick: Tick = ignore_tick) -> FrameTable:
        if (table := self._known_table(recording.content)) is None:
            with Video(recording.files) as footage:
                table = footage.scan(tick)
            if not self._history.folder.read_only:
                with self._history.lock:
                    self._history.folder.store.save_frame_table(recording.content, table.to_bytes())
            self._tables[recording.content] = table
        return table

    def inspect(self, recording: Recording, scan: bool, tick: Tick) -> VideoEntry:
        table = self._known_table(recording.content)
        with Video(recording.files, table) as footage:
            facts = footage.facts
        table = self.table_of(recording, tick) if scan or not facts.duration else table
        duration = facts.duration if table is None else float(table.edges[-1])
        return VideoEntry(new_id(), recording.files[0].name, *recording, duration, facts.size, facts.started)

    def shortfall(self, video: VideoEntry) -> str | None:
        table = self._known_table(video.content)
        if table is None or not table.missing_seconds:
            return None
        missing = table.missing_seconds
        return f"{video.name} was cut short: {video.duration:.1f} s can be read, and {missing:.1f} s are missing."


def require_ready(video: VideoEntry) -> None:
    match status_of(video):
        case "missing":
            lost = next((file for file in video.files if not os.path.isfile(file)), video.files[0])  # noqa: PTH113
            raise VideoError(f"{video.name} cannot be read at {lost}. Connect its drive, or relink it.")
        case "changed":
            raise VideoError(f"{video.files[0]} no longer holds the footage that was added as {video.name}.")


def status_of(video: VideoEntry) -> Status:
    try:
        return "ready" if tuple(map(fingerprint, video.files)) == video.fingerprints else "changed"
    except VideoError:
        return "missing"


def _with_duration(state: Snapshot, content: str, duration: float) -> Snapshot:
    videos = (replace(video, duration=duration) if video.content == content else video for video in state.videos)
    return replace(state, videos=tuple(videos))
