"""Adding footage, finding it again, and its frame tables."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Literal

from egoview.errors import InputError, VideoError
from egoview.labels.lanes import new_id
from egoview.progress import Tick, ignore_tick
from egoview.project.core import ProjectCore, StrPath
from egoview.project.draft import OVERSHOOT_SECONDS, Draft
from egoview.project.places import contents_of
from egoview.project.snapshot import Snapshot, VideoEntry, content_key
from egoview.project.storage.departures import departures
from egoview.video import FrameTable, Video, find_recordings, fingerprint

Status = Literal["ready", "missing", "changed"]


@dataclass(frozen=True)
class Added:
    videos: tuple[str, ...]
    """Names of the readable videos, those that the project already held included."""
    problems: tuple[str, ...]
    """A sentence for each file that could not be read, or was cut short."""


class VideoActions(ProjectCore):
    @property
    def videos(self) -> list[str]:
        return [video.name for video in self.snapshot.videos]

    def add_videos(self, paths: StrPath | Iterable[StrPath], *, scan: bool = True, tick: Tick = ignore_tick) -> Added:
        """Add files and folders as one step. Unreadable files are reported and the rest go on.

        Raises VideoError if none can be read. With `scan=False`, frame tables are built when first needed.
        A video that was removed or purged is passed over in a folder, and added only when its file is named.
        """
        return self._add(paths, scan, tick, copies=True)

    def _add(self, paths: StrPath | Iterable[StrPath], scan: bool, tick: Tick, *, copies: bool) -> Added:
        """Without `copies`, a second file of a video that the project holds stands for that video."""
        self._require_writer()
        paths = _listed(paths)
        named, held = {path.resolve() for path in paths}, {video.content: video.name for video in self.snapshot.videos}
        with self._lock:
            departed = {entry.content: entry for entry in departures(self._store) if entry.content not in held}
        found = []
        problems: list[str] = []
        for files in recordings_in(paths, problems):
            try:
                fingerprints = tuple(map(fingerprint, files))
                before = departed.get(content_key(fingerprints))
                if before and named.isdisjoint(files):
                    raise VideoError(
                        f"{files[0]} was taken out of this project. To bring it back, add the file itself."
                    )
                entry = self._inspected(files, fingerprints, scan, tick)
                found.append(replace(entry, excluded=before.excluded) if before else entry)
            except VideoError as error:
                problems.append(str(error))
        if not found:
            raise VideoError(" ".join(problems) or "No video was given.")
        with self.step("Add videos") as draft:
            names = tuple(dict.fromkeys(_admit(draft, new, copies or new.content not in held) for new in found))
            problems += filter(None, (self._shortfall(draft.state.video(name)) for name in names if scan))
        return Added(names, tuple(problems))

    def describe_video(
        self, video: str, *, started: str | None = None, fields: Mapping[str, str] | None = None
    ) -> None:
        """Set the clock time of the first frame (ISO 8601; "" clears it), or the free fields, such as participant."""
        with self.step("Describe video") as draft:
            if started is not None:
                try:
                    draft.update_video(video, started=datetime.fromisoformat(started).isoformat() if started else None)
                except ValueError:
                    raise InputError(f"{started!r} is not a time like 2026-05-31 14:30:00.") from None
            if fields is not None:
                draft.update_video(video, fields={str(name): str(value) for name, value in fields.items()})

    def footage_status(self, video: str) -> Status:
        """Whether the files are where they were, and still hold the same footage."""
        return _status(self.snapshot.video(video))

    def relink(self, paths: StrPath | Iterable[StrPath]) -> list[str]:
        """Look in files and folders for footage that has moved, by content. Returns the videos found."""
        places = {content: files for files, content in contents_of(recordings_in(paths, [])).items()}
        with self.step("Relink footage") as draft:
            lost = [video for video in draft.state.videos if video.content in places and _status(video) != "ready"]
            for video in lost:
                draft.update_video(video.name, files=places[video.content])
        return [video.name for video in lost]

    def replace_footage(self, video: str, paths: StrPath | Iterable[StrPath]) -> None:
        """Point a video at other footage, such as a converted copy. Its labels keep their times."""
        problems: list[str] = []
        recordings = recordings_in(paths, problems)
        if len(recordings) != 1:
            raise VideoError(" ".join(problems) or f"Choose one recording to stand in for {video}.")
        new = self._inspected(recordings[0], tuple(map(fingerprint, recordings[0])), True, ignore_tick)
        with self.step("Replace footage") as draft:
            for last in (lane[-1] for key, lane in draft.state.lanes.items() if key[0] == video):
                if last.start >= new.duration or last.end > new.duration + OVERSHOOT_SECONDS:
                    raise InputError(
                        f"{new.name} lasts {new.duration:.1f} s, but {video} is labelled to {last.end:.1f} s."
                    )
            draft.update_video(
                video, files=new.files, fingerprints=new.fingerprints, duration=new.duration, size=new.size
            )

    def open_video(self, video: str) -> Video:
        """The footage itself, to be closed by the caller. Raises VideoError if it is missing or has changed."""
        entry = self.snapshot.video(video)
        require_ready(entry)
        return Video(entry.files, self._known_table(entry.content))

    def known_frame_table(self, video: str) -> FrameTable | None:
        return self._known_table(self.snapshot.video(video).content)

    def frame_table(self, video: str, tick: Tick = ignore_tick) -> FrameTable:
        """The video's presentation times. Built once from the footage, then kept in the store."""
        entry = self.snapshot.video(video)
        table = self._known_table(entry.content)
        if table is None:
            require_ready(entry)
            with Video(entry.files) as footage:
                footage.scan(tick)
                table = footage.table
            self._keep_table(entry.content, table)
        duration = float(table.edges[-1])
        if entry.duration != duration:
            self._amend(lambda state: _with_duration(state, entry.content, duration))
        return table

    @cached_property
    def _tables(self) -> dict[str, FrameTable]:
        return {}

    def _known_table(self, content: str) -> FrameTable | None:
        if content not in self._tables:
            with self._lock:
                data = self._store.frame_table(content)
            # A damaged table is built again from the footage.
            with suppress(VideoError):
                self._tables[content] = FrameTable.from_bytes(data or b"")
        return self._tables.get(content)

    def _keep_table(self, content: str, table: FrameTable) -> None:
        if not self.read_only:
            with self._lock:
                self._store.save_frame_table(content, table.to_bytes())
        self._tables[content] = table

    def _inspected(self, files: tuple[Path, ...], fingerprints: tuple[str, ...], scan: bool, tick: Tick) -> VideoEntry:
        table = self._known_table(content_key(fingerprints))
        with Video(files, table) as footage:
            facts = footage.facts
            if table is None and (scan or not facts.duration):
                footage.scan(tick)
                self._keep_table(content_key(fingerprints), table := footage.table)
        duration = facts.duration if table is None else float(table.edges[-1])
        return VideoEntry(new_id(), _text(files[0].name), files, fingerprints, duration, facts.size, facts.started)

    def _shortfall(self, video: VideoEntry) -> str | None:
        table = self._known_table(video.content)
        if table is None or not table.missing_seconds:
            return None
        missing = table.missing_seconds
        return f"{video.name} was cut short: {video.duration:.1f} s can be read, and {missing:.1f} s are missing."


def require_ready(video: VideoEntry) -> None:
    match _status(video):
        case "missing":
            lost = next((file for file in video.files if not os.path.isfile(file)), video.files[0])  # noqa: PTH113
            raise VideoError(f"{video.name} cannot be read at {lost}. Connect its drive, or relink it.")
        case "changed":
            raise VideoError(f"{video.files[0]} no longer holds the footage that was added as {video.name}.")


def _status(video: VideoEntry) -> Status:
    try:
        return "ready" if tuple(map(fingerprint, video.files)) == video.fingerprints else "changed"
    except VideoError:
        return "missing"


def _listed(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def recordings_in(paths: StrPath | Iterable[StrPath], problems: list[str]) -> list[tuple[Path, ...]]:
    given = _listed(paths)
    present = [path.resolve() for path in given if os.path.exists(path)]  # noqa: PTH110
    problems += [f"{path} does not exist." for path in given if not os.path.exists(path)]  # noqa: PTH110
    recordings = find_recordings(present) if present else []
    if not recordings:
        problems += [f"{path} holds no video." for path in present]
    return recordings


def _admit(draft: Draft, new: VideoEntry, copies: bool) -> str:
    """Add a recording, unless the project holds it already, perhaps from a place where it no longer is."""
    twins = [video for video in draft.state.videos if video.content == new.content]
    for twin in twins:
        if twin.files == new.files:
            return twin.name
    for twin in twins:
        if _status(twin) != "ready":
            draft.update_video(twin.name, files=new.files)
            return twin.name
    if twins and not copies:
        return twins[0].name
    if twins:
        new = replace(new, excluded=twins[0].excluded)
    name = _free_name(new, [video.name for video in draft.state.videos])
    draft.state = replace(draft.state, videos=(*draft.state.videos, replace(new, name=name)))
    return name


def _free_name(video: VideoEntry, taken: Sequence[str]) -> str:
    folder = _text(video.files[0].parent.name)
    numbered = (f"{folder} {number}/{video.name}" for number in count(2))
    return next(name for name in chain([video.name, f"{folder}/{video.name}"], numbered) if name not in taken)


def _text(file_name: str) -> str:
    return file_name.encode(errors="replace").decode()


def _with_duration(state: Snapshot, content: str, duration: float) -> Snapshot:
    videos = (replace(video, duration=duration) if video.content == content else video for video in state.videos)
    return replace(state, videos=tuple(videos))
