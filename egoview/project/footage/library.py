"""The videos that a project holds: their details, finding their files again, and their frame tables."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import Literal

from egoview.errors import InputError, ProjectError, VideoError
from egoview.files import StrPath
from egoview.labels.lanes import new_id
from egoview.labels.spans import union
from egoview.progress import Tick, ignore_tick
from egoview.project.footage.recordings import Recording, files_in, recordings_in
from egoview.project.footage.records import is_back, keys_of, record_of
from egoview.project.footage.retiming import Move, moved_into
from egoview.project.footage.time_lapse import TimeLapse
from egoview.project.history import History
from egoview.project.snapshot import Snapshot, VideoEntry
from egoview.project.storage.departures import VideoRecord, departures
from egoview.project.transaction import OVERSHOOT_SECONDS, Transaction, clean_name
from egoview.video import FrameTable, Video, fingerprint
from egoview.video.table import MAX_HOURS
from egoview.wording import length

_SLOWEST_RATE, _FASTEST_RATE = Fraction(1, 3600), 1000
_DELAY = "picture delay "

Status = Literal["ready", "missing", "changed"]


class Footage:
    def __init__(self, history: History) -> None:
        self._history = history
        self._tables: dict[str, FrameTable | bytes] = dict(history.folder.store.frame_tables())
        """By content key. All are read now, so that no later read waits for the store, and unpacked when needed."""
        self._delays: dict[str, float] = {}

    def removed(self) -> dict[str, VideoRecord]:
        """The videos that were removed but not purged, by a name that no other video has."""
        videos = self._history.snapshot.videos
        removed = [gone for gone in departures(self._history.folder.store) if gone.name]
        held = [record_of(video, None) for video in videos] if removed else []
        removed = [gone for gone in removed if not is_back(gone, held)]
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
        self,
        video: str,
        *,
        started: str | None = None,
        fields: Mapping[str, str] | None = None,
        frame_rate: float | None = None,
    ) -> None:
        """Set the clock time of the first frame (ISO 8601; "" clears it), or the free fields, such as participant.

        `frame_rate` is for footage without times of its own: numbered pictures, or a raw stream. Labels, answers and
        exclusions stay on their frames.
        """
        with self._history.step("Describe video") as edit:
            if frame_rate is not None:
                self._set_frame_rate(edit, video, checked_rate(frame_rate))
            if started is not None:
                try:
                    edit.update_video(video, started=datetime.fromisoformat(started).isoformat() if started else None)
                except ValueError:
                    raise InputError(f"{started!r} is not a time like 2026-05-31 14:30:00.") from None
            if fields is not None:
                edit.update_video(video, fields={str(name): str(value) for name, value in fields.items()})

    def _set_frame_rate(self, edit: Transaction, name: str, rate: Fraction) -> None:
        old_table = self.frame_table(name)
        video = edit.state.video(name)
        if old_table.assumed_rate is None:
            raise InputError(f"{name} has times of its own, so it cannot be given a frame rate.")
        recording = Recording.of(video)
        rates = [self.table_of(part).assumed_rate or rate for part in recording.as_found.parts]
        if len({own / stretch for own, stretch in zip(rates, recording.stretches, strict=True)}) > 1:
            raise InputError(f"{name} was joined from footage of different frame rates, so it cannot be given one.")
        new = recording.stretched(own / rate for own in rates)
        if new != recording:
            move = Move(video, stretch=float(new.stretches[0] / recording.stretches[0]))
            check_length(name, video.duration * move.stretch)
            duration = float(self.table_of(new).edges[-1])
            retimed = replace(video, fingerprints=new.fingerprints, duration=duration)
            edit.state = moved_into(edit.state, [move], retimed)

    def footage_status(self, video: str) -> Status:
        """Whether the files are where they were, and still hold the same footage."""
        return status_of(self._history.snapshot.video(video))

    def relink(self, paths: StrPath | Iterable[StrPath]) -> list[str]:
        """Look in files and folders for footage that has moved, by content. Returns the videos found."""
        places = files_in(paths)
        with self._history.step("Relink footage") as edit:
            return [video.name for video in edit.state.videos if relinked(edit, video, places)]

    def replace_footage(self, video: str, paths: StrPath | Iterable[StrPath]) -> None:
        """Point a video at other footage, such as a converted copy. Its labels keep their times."""
        problems: list[str] = []
        recordings = recordings_in(paths, problems)
        if len(recordings) != 1:
            raise VideoError(" ".join(problems) or f"Choose one recording to stand in for {video}.")
        new = self.inspect(recordings[0], True, ignore_tick)
        with self._history.step("Replace footage") as edit:
            new = self._at_rate_of(edit.state.video(video), new)
            old = edit.state.video(video)
            if other := next((own for own in edit.state.videos if _shares_files(own, new) and own.id != old.id), None):
                raise InputError(f"{new.files[0]} is in the project already, as {other.name}.")
            taken_out = departures(self._history.folder.store)
            if not keys_of(old) & keys_of(new) and any(gone.keys & keys_of(new) for gone in taken_out):
                raise InputError(f"{new.files[0]} was taken out of this project, and cannot stand in for {video}.")
            for last in (lane[-1] for key, lane in edit.state.lanes.items() if key[0] == video):
                if last.start >= new.duration or last.end > new.duration + OVERSHOOT_SECONDS:
                    raise InputError(
                        f"{new.name} lasts {new.duration:.1f} s, but {video} is labelled to {last.end:.1f} s."
                    )
            former = tuple(key for key in dict.fromkeys([*old.former_contents, old.content]) if key != new.content)
            facts = {name: getattr(new, name) for name in ("files", "fingerprints", "duration", "size")}
            edit.update_video(video, **facts, former_contents=former)

    def _at_rate_of(self, old: VideoEntry, new: VideoEntry) -> VideoEntry:
        """Untimed footage that stands in for other untimed footage takes its frame rate."""
        recording, old_table = Recording.of(new), self.known_table(old.content)
        rate, own = old_table and old_table.assumed_rate, self.table_of(recording).assumed_rate
        if not (rate and own):
            return new
        recording = recording.stretched([own / rate] * len(recording.files))
        return replace(new, fingerprints=recording.fingerprints, duration=float(self.table_of(recording).edges[-1]))

    def open_video(self, video: str) -> Video:
        """The footage itself, to be closed by the caller. Raises VideoError if it is missing or has changed."""
        entry = self._history.snapshot.video(video)
        require_ready(entry)
        return Video(entry.files, self.known_table(entry.content))

    def picture_delays(self, video: VideoEntry) -> tuple[float, ...]:
        """For each file, the seconds by which its picture starts after its sound. Empty if that was never learned."""
        keys = Recording.of(video).as_found.fingerprints
        if None in map(self._known_delay, keys):
            with suppress(VideoError), self.open_video(video.name) as footage:
                self._keep_delays(keys, footage)
        delays = tuple(delay for delay in map(self._known_delay, keys) if delay is not None)
        return delays if len(delays) == len(keys) else ()

    def _known_delay(self, key: str) -> float | None:
        return self._delays.get(key, self._history.setting(_DELAY + key))

    def _keep_delays(self, keys: Iterable[str], footage: Video) -> None:
        """By each file's fingerprint, so that they outlast a join, and are there while the footage is away."""
        for key, source in zip(keys, footage.sources, strict=True):
            if self._known_delay(key) is None:
                self._delays[key] = source.picture_delay
                with suppress(ProjectError):  # A project that cannot be written keeps them until it is closed.
                    self._history.remember(_DELAY + key, source.picture_delay)

    def known_frame_table(self, video: str) -> FrameTable | None:
        return self.known_table(self._history.snapshot.video(video).content)

    def frame_table(self, video: str, tick: Tick = ignore_tick) -> FrameTable:
        """The video's presentation times. Built once from the footage, then kept in the store."""
        entry = self._history.snapshot.video(video)
        if (table := self.known_table(entry.content)) is None:
            require_ready(entry)
            table = self.table_of(Recording.of(entry), tick)
        duration = float(table.edges[-1])
        if entry.duration != duration:
            self._history.amend(lambda state: _with_duration(state, entry.content, duration))
        return table

    def with_whole_frames(self, state: Snapshot) -> list[VideoEntry]:
        """The videos as analysis takes them: time-lapse footage with its pace, and exclusions widened to whole frames.

        A frame can last seconds, and all of it is private if it is on screen in excluded time.
        """
        videos = list(state.videos)
        for index, video in enumerate(videos):
            if (table := self.known_table(video.content)) is None:
                continue
            if video.excluded:
                frames = filter(None, (table.frames_touching(*span) for span in video.excluded))
                spans = ((float(table.edges[own.start]), float(table.edges[own.stop])) for own in frames)
                videos[index] = replace(video, excluded=tuple(union([*video.excluded, *spans])))
            if table.pace.is_time_lapse:
                videos[index] = TimeLapse.of(videos[index], table.pace)
        return videos

    def drop_unused_tables(self) -> None:
        kept = [video.content for video in self._history.snapshot.videos]
        self._history.folder.store.keep_frame_tables(kept)
        self._tables = {content: table for content, table in self._tables.items() if content in kept}

    def known_table(self, content: str) -> FrameTable | None:
        if isinstance(table := self._tables.get(content), bytes):
            try:
                table = self._tables[content] = FrameTable.from_bytes(table)
            except VideoError:
                return None  # A damaged table is built again from the footage.
        return table

    def table_of(self, recording: Recording, tick: Tick = ignore_tick) -> FrameTable:
        if (table := self.known_table(recording.content)) is None:
            if recording == recording.as_found:
                with Video(recording.files) as footage:
                    table = footage.scan(tick)
                    self._keep_delays(recording.fingerprints, footage)
            else:
                parts = zip(recording.as_found.parts, recording.stretches, strict=True)
                table = FrameTable.join([self.table_of(part, tick).stretched(stretch) for part, stretch in parts])
            self.keep_table(recording.content, table)
        return table

    def keep_table(self, content: str, table: FrameTable) -> None:
        if not self._history.folder.read_only:
            with self._history.lock:
                self._history.folder.store.save_frame_table(content, table.to_bytes())
        self._tables[content] = table

    def inspect(self, recording: Recording, scan: bool, tick: Tick) -> VideoEntry:
        with Video(recording.files) as footage:
            facts = footage.facts
            self._keep_delays(recording.as_found.fingerprints, footage)
            # An earlier release may have misread the footage, and adding it again must not bring that reading back.
            if (
                scan
                or not all(source.declared_seconds for source in footage.sources)
                or recording.content in self._tables
            ):
                self.keep_table(recording.content, footage.scan(tick))
        table = self.known_table(recording.content)
        duration = facts.duration if table is None else float(table.edges[-1])
        return VideoEntry(new_id(), recording.files[0].name, *recording, duration, facts.size, facts.started)

    def shortfall(self, video: VideoEntry) -> str | None:
        table = self.known_table(video.content)
        if table is None or not table.missing_seconds:
            return None
        missing = table.missing_seconds
        return f"{video.name} was cut short: {video.duration:.1f} s can be read, and {missing:.1f} s are missing."


def checked_rate(frame_rate: float) -> Fraction:
    if not (isinstance(frame_rate, Real) and _SLOWEST_RATE <= frame_rate <= _FASTEST_RATE):
        raise InputError(
            f"A frame rate must be from one frame an hour to {_FASTEST_RATE} a second, not {frame_rate!r}."
        )
    return Fraction(float(frame_rate)).limit_denominator(_SLOWEST_RATE.denominator)


def check_length(name: str, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(f"{name} would last {length(seconds)}, and a video can last at most {MAX_HOURS} hours.")


def relinked(edit: Transaction, video: VideoEntry, places: Mapping[str, Path]) -> bool:
    """Point a video that is not ready at the files that hold its footage, which `places` gives by fingerprint.

    Joined files may have moved to different places, so each is looked for by itself. False if none was found.
    """
    recording = Recording.of(video).as_found
    if places.keys().isdisjoint(recording.fingerprints) or status_of(video) == "ready":
        return False
    files = tuple(places.get(own, file) for file, own in zip(*recording, strict=True))
    edit.update_video(video.name, files=files)
    return files != video.files


def _shares_files(one: VideoEntry, other: VideoEntry) -> bool:
    return not {*one.keys, *Recording.of(one).as_found.chapters}.isdisjoint(Recording.of(other).as_found.chapters)


def require_ready(video: VideoEntry) -> None:
    match status_of(video):
        case "missing":
            lost = next((file for file in video.files if not os.path.exists(file)), video.files[0])  # noqa: PTH110
            raise VideoError(f"{video.name} cannot be read at {lost}. Connect its drive, or relink it.")
        case "changed":
            parts = Recording.of(video).as_found.parts
            other = next((part for part in parts if (fingerprint(part.files[0]),) != part.fingerprints), parts[0])
            raise VideoError(f"{other.files[0]} no longer holds the footage that was added as {video.name}.")


def status_of(video: VideoEntry) -> Status:
    try:
        found = tuple(map(fingerprint, video.files))
        return "ready" if found == Recording.of(video).as_found.fingerprints else "changed"
    except VideoError:
        return "missing"


def _with_duration(state: Snapshot, content: str, duration: float) -> Snapshot:
    videos = (replace(video, duration=duration) if video.content == content else video for video in state.videos)
    return replace(state, videos=tuple(videos))
