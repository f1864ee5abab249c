"""Adding videos: each content once, under a telling name, and none that was taken out."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from egoview.errors import InputError, VideoError
from egoview.files import StrPath, real_path
from egoview.labels import Span
from egoview.labels.spans import subtract, union
from egoview.progress import Tick, ignore_tick
from egoview.project.footage.joining import join
from egoview.project.footage.library import Footage, checked_rate, relinked, status_of
from egoview.project.footage.naming import video_names
from egoview.project.footage.notes import rate_note, reading_notes
from egoview.project.footage.places import FoundProject, origin_key
from egoview.project.footage.recordings import Recording, listed, recordings_in
from egoview.project.footage.records import keys_of
from egoview.project.footage.registry import KnownProject, note_place, projects_with
from egoview.project.history import History
from egoview.project.snapshot import VideoEntry
from egoview.project.storage.departures import VideoRecord, departures, record
from egoview.project.transaction import Transaction


@dataclass(frozen=True)
class Added:
    videos: tuple[str, ...]
    """Names of the readable videos, those that the project already held included."""
    problems: tuple[str, ...]
    """A sentence for each file that was left out, cut short or read on an assumption, and each video renamed."""
    new: tuple[str, ...] = ()
    """Those of `videos` that the project did not hold before."""


class VideoAdder:
    def __init__(self, history: History, footage: Footage) -> None:
        self._history = history
        self._footage = footage

    def add_videos(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        scan: bool = True,
        frame_rate: float | None = None,
        tick: Tick = ignore_tick,
    ) -> Added:
        """Add files and folders as one step. Unreadable files are reported and the rest go on.

        Raises VideoError if none can be read. With `scan=False`, frame tables are built when first needed.
        The same content twice is one video. One that was removed here, or purged in another project, is added only
        when its file is named; and one that was purged here, only when nothing else is.
        `frame_rate` is given to each of these videos that has no times of its own, such as numbered pictures.
        """
        self._history.require_writer()
        if frame_rate is not None:
            checked_rate(frame_rate)
        folder, paths, problems = self._history.folder, listed(paths), list[str]()
        recordings, named, own = recordings_in(paths, problems), set(map(real_path, paths)), departures(folder.store)
        known = projects_with({key for recording in recordings for key in recording.keys}, (), [])
        others = [other for other in known if other.path != folder.path and other.reachable]
        purged = [gone for other in others for gone in other.taken_out if not gone.name]

        def may_return(recording: Recording, gone: VideoRecord) -> bool:
            alone = bool(gone.name) or gone not in own or len(recordings) == 1
            return alone and not named.isdisjoint(recording.files)

        first = not (self._history.snapshot.videos or own)
        added = self._add(recordings, problems, others, [*purged, *own], own, may_return, scan, tick, frame_rate)
        if not added.videos:
            raise VideoError(" ".join(added.problems) or "No video was given.")
        if first:
            self._note_origin(origin_key(paths))
        return added

    def join_videos(self, videos: Iterable[StrPath], *, name: str | None = None, tick: Tick = ignore_tick) -> str:
        """Make one video of several, in the order given, as one step. Returns its name: `name`, or else the first's.

        Each is the name of one of the project's videos, or the path of a file or a folder of pictures to add.
        Their labels, answers and exclusions move to their new times. No file is changed or written.
        """
        self._history.require_writer()
        given = [videos] if isinstance(videos, str | os.PathLike) else list(videos)
        if twice := next((own for own, count in Counter(map(str, given)).items() if count > 1), None):
            raise InputError(f"{twice} can be in a video only once.")
        held = {video.name for video in self._history.snapshot.videos}
        for video in held.intersection(given):
            self._footage.frame_table(video, tick)
        with self._history.step("Join videos") as edit:
            # Adding a file can rename a video, so the parts are known by their ids.
            known = {video: edit.state.video(video).id for video in held.intersection(given)}
            ids = [known.get(str(own)) or self._added_alone(own, tick) for own in given]
            names = {video.id: video.name for video in edit.state.videos}
            # Several files may be chapters of one video.
            return join(edit, self._history, self._footage, [names[key] for key, _ in groupby(ids)], name)

    def _added_alone(self, path: StrPath, tick: Tick) -> str:
        """The id of the one video that a path holds."""
        if not os.path.lexists(path):
            raise InputError(f"{path} is neither a video of this project nor a file.")
        video, *others = self.add_videos(path, tick=tick).videos
        if others:
            raise InputError(f"{path} holds several videos. Name those to join, in order.")
        return self._history.snapshot.video(video).id

    def add_opened(self, found: FoundProject) -> Added:
        """Add what the project lacks of opened footage. What the other projects exclude or took out, it does too."""
        if self._history.folder.read_only:
            return Added((), tuple(found.problems))
        out = [*(gone for other in found.others for gone in other.taken_out), *departures(self._history.folder.store)]
        private = [*out, *(video for other in found.others for video in other.held)]
        added = self._add(found.recordings, found.problems, found.others, out, private, lambda *_: False)
        if found.origin:
            self._note_origin(found.origin)
        if found.fresh or not added.new:
            # Opening is not an edit: undo must not empty the project.
            self._history.forget_steps()
        return added

    def _add(
        self,
        recordings: Sequence[Recording],
        problems: list[str],
        others: Sequence[KnownProject],
        taken_out: Sequence[VideoRecord],
        private: Sequence[VideoRecord],
        may_return: Callable[[Recording, VideoRecord], bool],
        scan: bool = False,
        tick: Tick = ignore_tick,
        frame_rate: float | None = None,
    ) -> Added:
        """New videos take over the exclusions in `private`. Any that `others` have beyond those are reported."""
        held = {key: video for video in self._history.snapshot.videos for key in keys_of(video)}
        departed = {key: gone for gone in taken_out for key in gone.keys}
        found: list[tuple[Recording, str]] = []
        new: list[VideoEntry] = []
        # A file comes before a link to it, so that the video is named after the file.
        for whole in sorted(recordings, key=lambda recording: recording.files[0].is_symlink()):
            for recording in [whole] if whole.content in held else _cut_at_held_chapters(whole, held):
                gone = next(filter(None, map(departed.get, recording.keys)), None)
                if video := held.get(recording.content) or held.get(recording.chapters[0]):
                    found.append((recording, video.id))
                elif earlier := _earlier_state(recording, held):
                    problems.append(
                        f"{recording.files[0]} has gained or lost pictures since it was added as {earlier.name}. "
                        "To take it as it is now, use Project > Replace this video's footage."
                    )
                elif gone and not may_return(recording, gone):
                    problems.append(self._keep_out(recording, gone))
                else:
                    try:
                        video = self._footage.inspect(recording, scan, tick)
                        new.append(replace(video, excluded=tuple(self._excluded_by(private, video))))
                        held |= dict.fromkeys(video.keys, video)
                        found.append((recording, video.id))
                    except VideoError as error:
                        problems.append(str(error))
        with self._history.step("Add videos") as edit:
            problems += self._admit(edit, new)
            present = {video.id: video for video in edit.state.videos}
            for recording, video in ((recording, present[key]) for recording, key in found if key in present):
                places = dict(zip(recording.fingerprints, recording.files, strict=True))
                moved = relinked(edit, edit.state.video(video.name), places)
                if not (moved or set(recording.files) <= set(video.files)):
                    problems.append(
                        f"{recording.files[0]} is the same footage as {video.name}, and is not added again."
                    )
            ids = {key for _, key in found}
            for video in (video for video in present.values() if video.id in ids):
                if frame_rate is not None and self._assumed_rate(video):
                    self._footage.describe_video(video.name, frame_rate=frame_rate)
        problems += self._notes([present[video.id] for video in new if video.id in present], frame_rate is None)
        videos = [video for video in self._history.snapshot.videos if video.id in ids]
        problems += filter(None, map(self._footage.shortfall, videos if scan else ()))
        problems += (sentence for other in others for sentence in self._differences(other, videos))
        note_place(self._history.folder.path)
        names = tuple(present[video.id].name for video in new if video.id in present)
        return Added(
            tuple(dict.fromkeys(present[key].name for _, key in found if key in present)), tuple(problems), names
        )

    def _assumed_rate(self, video: VideoEntry) -> float:
        """Zero for footage with times of its own. Other footage is scanned as it is added."""
        table = self._footage.known_table(video.content)
        return float(table.assumed_rate or 0) if table else 0

    def _notes(self, new: Sequence[VideoEntry], of_rates: bool) -> Iterator[str]:
        untimed: defaultdict[float, list[str]] = defaultdict(list)
        for video in new:
            yield from reading_notes(video, self._footage.known_table(video.content))
            if of_rates and (rate := self._assumed_rate(video)):
                untimed[rate].append(video.name)
        yield from (rate_note(names, rate) for rate, names in untimed.items())

    def _keep_out(self, recording: Recording, gone: VideoRecord) -> str:
        here = gone in departures(self._history.folder.store)
        if not here:
            with self._history.lock:
                record(self._history.folder.store, replace(gone, name=""))
        return (
            f"{recording.files[0]} was taken out of {'this' if here else 'another'} project. "
            "To bring it back, add that file by itself, as with Project > Add videos."
        )

    def _excluded_by(self, records: Sequence[VideoRecord], video: VideoEntry) -> list[Span]:
        """Their excluded time in this video, whichever way its chapters were grouped there."""
        spans = [span for own in records for span in own.excluded_in(video.content)]
        recording = Recording.of(video)
        keys = recording.keys
        parts = [own for own in records if video.content not in own.keys and any(map(own.excluded_in, keys))]
        if parts:
            table = self._footage.table_of(recording)
            offsets = table.edges[table.chapters[:, 0]].tolist()
            for found, offset, stretch in zip(recording.found_keys, offsets, recording.stretches, strict=True):
                inside = (span for own in parts for key in found for span in own.excluded_in(key))
                spans += [(offset + start * stretch, offset + end * stretch) for start, end in inside]
        return union(spans)

    def _differences(self, other: KnownProject, videos: Sequence[VideoEntry]) -> Iterator[str]:
        """What another project keeps private, and this one shows."""
        for video in (video for video in videos if keys_of(video) & other.keys):
            if any(gone.keys & keys_of(video) and not gone.name for gone in other.taken_out):
                yield f"{video.name} is in this project, but is kept out of the one at {other.path}."
            elif any(subtract(span, video.excluded) for span in self._excluded_by(other.held, video)):
                yield f"The project at {other.path} excludes time in {video.name} that this one shows."

    def _admit(self, edit: Transaction, new: Sequence[VideoEntry]) -> list[str]:
        """Add and name videos. Returns a sentence for each earlier one that needs another name because of them."""
        old = edit.state.videos
        # Another thread may have added the same footage meanwhile.
        new = [video for video in new if all(video.content != own.content for own in old)]
        reserved = [name for name, gone in self._footage.removed().items() if not any(map(gone.is_of, new))]
        names = video_names([*old, *new], {video.id for video in new}, reserved)
        renamed = {video.name: names[video.id] for video in old if names.get(video.id, video.name) != video.name}
        if renamed:
            edit.rename_videos(renamed)
        named = (replace(video, name=names[video.id]) for video in new)
        edit.state = replace(edit.state, videos=(*edit.state.videos, *named))
        return [f"{old} is now called {new}, to tell it from another of that name." for old, new in renamed.items()]

    def _note_origin(self, origin: str) -> None:
        self._history.remember("origins", sorted({*(self._history.setting("origins") or ()), origin}))


def _earlier_state(recording: Recording, held: Mapping[str, VideoEntry]) -> VideoEntry | None:
    """The video that a folder of pictures was before its pictures changed. As a second video it would lack labels."""
    alike = filter(None, map(held.get, recording.keys))
    return next((video for video in alike if recording.files[0].is_dir() and status_of(video) != "ready"), None)


def _cut_at_held_chapters(recording: Recording, held: Mapping[str, VideoEntry]) -> Iterator[Recording]:
    """A recording that was added before all its chapters were copied must not enter a second time."""
    chapters = zip(recording.chapters, *recording, strict=True)
    for _, run in groupby(chapters, key=lambda chapter: held[chapter[0]].id if chapter[0] in held else None):
        _, files, fingerprints = zip(*run, strict=True)
        yield Recording(files, fingerprints)
