"""Adding footage, finding it again, and its frame tables."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Literal

from egoview.errors import InputError, VideoError
from egoview.files import real_path
from egoview.labels.lanes import new_id
from egoview.labels.spans import union
from egoview.progress import Tick, ignore_tick
from egoview.project.footage.naming import video_names
from egoview.project.footage.places import KnownProject, note_place, origin_key
from egoview.project.footage.recordings import Recording, listed, recordings_in
from egoview.project.history import ProjectCore, StrPath
from egoview.project.snapshot import Snapshot, VideoEntry
from egoview.project.storage.departures import Departure
from egoview.project.transaction import OVERSHOOT_SECONDS, Transaction, clean_name
from egoview.video import FrameTable, Video, fingerprint

Status = Literal["ready", "missing", "changed"]


@dataclass(frozen=True)
class Added:
    videos: tuple[str, ...]
    """Names of the readable videos, those that the project already held included."""
    problems: tuple[str, ...]
    """A sentence for each file that was left out or cut short, and for each video that got another name."""
    new: tuple[str, ...] = ()
    """Those of `videos` that the project did not hold before."""


class VideoActions(ProjectCore):
    @property
    def videos(self) -> list[str]:
        return [video.name for video in self.snapshot.videos]

    def add_videos(self, paths: StrPath | Iterable[StrPath], *, scan: bool = True, tick: Tick = ignore_tick) -> Added:
        """Add files and folders as one step. Unreadable files are reported and the rest go on.

        Raises VideoError if none can be read. With `scan=False`, frame tables are built when first needed.
        The same content twice is one video. A removed video comes back only when its file is named, and a purged
        one only when nothing else is.
        """
        self._require_writer()
        paths, problems, first = listed(paths), list[str](), not (self.snapshot.videos or self._departures)
        added = self._add(
            recordings_in(paths, problems), problems, named=set(map(real_path, paths)), scan=scan, tick=tick
        )
        if not added.videos:
            raise VideoError(" ".join(added.problems) or "No video was given.")
        if first:
            self._note_origin(origin_key(paths))
        return added

    def _add(
        self,
        recordings: Sequence[Recording],
        problems: list[str],
        *,
        named: Collection[Path],
        scan: bool,
        tick: Tick,
        others: Sequence[KnownProject] = (),
    ) -> Added:
        """`named` are the files that the user named. What `others` exclude or took out, this project does too."""
        held = {key: video for video in self.snapshot.videos for key in video.keys}
        out = [gone for other in others for gone in other.departed if not any(map(gone.is_of, other.videos))]
        departed = {key: gone for gone in (*out, *self._departures) for key in gone.keys}
        found: list[tuple[Recording, str]] = []
        new: list[VideoEntry] = []
        # A file comes before a link to it, so that the video is named after the file.
        for whole in sorted(recordings, key=lambda recording: recording.files[0].is_symlink()):
            for recording in [whole] if whole.content in held else _cut_at_held_chapters(whole, held):
                if video := held.get(recording.content) or held.get(recording.chapters[0]):
                    found.append((recording, video.id))
                    continue
                gone = next(filter(None, map(departed.get, recording.keys)), None)
                if gone and not (
                    any(file in named for file in recording.files) and (gone.name or len(recordings) == 1)
                ):
                    problems.append(
                        f"{recording.files[0]} was taken out of {'this' if gone in self._departures else 'another'} "
                        "project. To bring it back, add that file by itself."
                    )
                    if gone not in self._departures:
                        self._record_departure(replace(gone, name=""))
                    continue
                try:
                    video = self._inspected(recording, scan, tick)
                except VideoError as error:
                    problems.append(str(error))
                    continue
                elsewhere = [own for other in others for own in other.videos if own.content == video.content]
                spans = [span for own in elsewhere for span in own.excluded]
                new.append(replace(video, excluded=tuple(union([*spans, *(gone.excluded if gone else ())]))))
                held |= dict.fromkeys(video.keys, video)
                found.append((recording, video.id))
        with self.step("Add videos") as edit:
            problems += self._admit(edit, new)
            present = {video.id: video for video in edit.state.videos}
            for recording, video in ((recording, present[key]) for recording, key in found if key in present):
                if recording.content == video.content and _status(video) != "ready":
                    edit.update_video(video.name, files=recording.files)
                elif not set(recording.files) <= set(video.files):
                    problems.append(
                        f"{recording.files[0]} is the same footage as {video.name}, so it was not added again."
                    )
            videos = list({key: present[key] for _, key in found if key in present}.values())
            problems += filter(None, map(self._shortfall, videos if scan else ()))
        note_place(self.path)
        names = tuple(present[video.id].name for video in new if video.id in present)
        return Added(tuple(video.name for video in videos), tuple(problems), names)

    def _admit(self, edit: Transaction, new: Sequence[VideoEntry]) -> list[str]:
        """Add and name videos. Returns a sentence for each earlier one that needs another name because of them."""
        old = edit.state.videos
        # Another thread may have added the same footage meanwhile.
        new = [video for video in new if all(video.content != own.content for own in old)]
        reserved = [name for name, gone in self._removed().items() if not any(map(gone.is_of, new))]
        names = video_names([*old, *new], {video.id for video in new}, reserved)
        renamed = {video.name: names[video.id] for video in old if names.get(video.id, video.name) != video.name}
        if renamed:
            edit.rename_videos(renamed)
        named = (replace(video, name=names[video.id]) for video in new)
        edit.state = replace(edit.state, videos=(*edit.state.videos, *named))
        return [
            f"{was} is now called {name}, to tell it from a new video of that name." for was, name in renamed.items()
        ]

    def _removed(self) -> dict[str, Departure]:
        """By a name that no other video has."""
        videos = self.snapshot.videos
        removed = [gone for gone in self._departures if gone.name and not any(map(gone.is_of, videos))]
        names = [video.name for video in videos] + [gone.name for gone in removed]
        return {gone.name + f" (removed, {gone.content[:6]})" * (names.count(gone.name) > 1): gone for gone in removed}

    def _note_origin(self, origin: str) -> None:
        self.remember("origins", sorted({*(self.setting("origins") or ()), origin}))

    def rename_video(self, video: str, name: str) -> None:
        """Give a video another name in the project. Its file keeps its own."""
        with self.step("Rename video") as edit:
            if (name := clean_name(name, "video")) != edit.state.video(video).name:
                if name in (*self.videos, *self._removed()):
                    raise InputError(f"The project already has a video named {name!r}.")
                edit.rename_videos({video: name})

    def describe_video(
        self, video: str, *, started: str | None = None, fields: Mapping[str, str] | None = None
    ) -> None:
        """Set the clock time of the first frame (ISO 8601; "" clears it), or the free fields, such as participant."""
        with self.step("Describe video") as edit:
            if started is not None:
                try:
                    edit.update_video(video, started=datetime.fromisoformat(started).isoformat() if started else None)
                except ValueError:
                    raise InputError(f"{started!r} is not a time like 2026-05-31 14:30:00.") from None
            if fields is not None:
                edit.update_video(video, fields={str(name): str(value) for name, value in fields.items()})

    def footage_status(self, video: str) -> Status:
        """Whether the files are where they were, and still hold the same footage."""
        return _status(self.snapshot.video(video))

    def relink(self, paths: StrPath | Iterable[StrPath]) -> list[str]:
        """Look in files and folders for footage that has moved, by content. Returns the videos found."""
        places = {recording.content: recording.files for recording in recordings_in(paths, [])}
        with self.step("Relink footage") as edit:
            lost = [video for video in edit.state.videos if video.content in places and _status(video) != "ready"]
            for video in lost:
                edit.update_video(video.name, files=places[video.content])
        return [video.name for video in lost]

    def replace_footage(self, video: str, paths: StrPath | Iterable[StrPath]) -> None:
        """Point a video at other footage, such as a converted copy. Its labels keep their times."""
        problems: list[str] = []
        recordings = recordings_in(paths, problems)
        if len(recordings) != 1:
            raise VideoError(" ".join(problems) or f"Choose one recording to stand in for {video}.")
        new = self._inspected(recordings[0], True, ignore_tick)
        with self.step("Replace footage") as edit:
            old = edit.state.video(video)
            if other := next((own for own in edit.state.videos if own.keys & new.keys and own.id != old.id), None):
                raise InputError(f"{new.files[0]} is in the project already, as {other.name}.")
            if not old.keys & new.keys and any(gone.keys & new.keys for gone in self._departures):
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

    def _inspected(self, recording: Recording, scan: bool, tick: Tick) -> VideoEntry:
        files, table = recording.files, self._known_table(recording.content)
        with Video(files, table) as footage:
            facts = footage.facts
            if table is None and (scan or not facts.duration):
                footage.scan(tick)
                self._keep_table(recording.content, table := footage.table)
        duration = facts.duration if table is None else float(table.edges[-1])
        return VideoEntry(new_id(), files[0].name, *recording, duration, facts.size, facts.started)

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


def _cut_at_held_chapters(recording: Recording, held: Mapping[str, VideoEntry]) -> Iterator[Recording]:
    """A recording that was added before all its chapters were copied must not enter a second time."""
    chapters = zip(recording.chapters, *recording, strict=True)
    for _, run in groupby(chapters, key=lambda chapter: held[chapter[0]].id if chapter[0] in held else None):
        _, files, fingerprints = zip(*run, strict=True)
        yield Recording(files, fingerprints)


def _with_duration(state: Snapshot, content: str, duration: float) -> Snapshot:
    videos = (replace(video, duration=duration) if video.content == content else video for video in state.videos)
    return replace(state, videos=tuple(videos))
