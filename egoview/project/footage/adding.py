"""Adding videos: each content once, under a telling name, and none that was taken out."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from egoview.errors import VideoError
from egoview.files import StrPath, real_path
from egoview.labels.spans import union
from egoview.progress import Tick, ignore_tick
from egoview.project.footage.library import Footage, status_of
from egoview.project.footage.naming import video_names
from egoview.project.footage.places import FoundProject, KnownProject, note_place, origin_key
from egoview.project.footage.recordings import Recording, listed, recordings_in
from egoview.project.history import History
from egoview.project.snapshot import VideoEntry
from egoview.project.storage.departures import departures, record
from egoview.project.transaction import Transaction


@dataclass(frozen=True)
class Added:
    videos: tuple[str, ...]
    """Names of the readable videos, those that the project already held included."""
    problems: tuple[str, ...]
    """A sentence for each file that was left out or cut short, and for each video that got another name."""
    new: tuple[str, ...] = ()
    """Those of `videos` that the project did not hold before."""


class VideoAdder:
    def __init__(self, history: History, footage: Footage) -> None:
        self._history = history
        self._footage = footage

    def add_videos(self, paths: StrPath | Iterable[StrPath], *, scan: bool = True, tick: Tick = ignore_tick) -> Added:
        """Add files and folders as one step. Unreadable files are reported and the rest go on.

        Raises VideoError if none can be read. With `scan=False`, frame tables are built when first needed.
        The same content twice is one video. A removed video comes back only when its file is named, and a purged
        one only when nothing else is.
        """
        self._history.require_writer()
        paths, problems, first = (
            listed(paths),
            list[str](),
            not (self._history.snapshot.videos or departures(self._history.folder.store)),
        )
        added = self._add(recordings_in(paths, problems), problems, set(map(real_path, paths)), scan, tick)
        if not added.videos:
            raise VideoError(" ".join(added.problems) or "No video was given.")
        if first:
            self._note_origin(origin_key(paths))
        return added

    def add_opened(self, found: FoundProject) -> Added:
        """Add what the project lacks of the footage that was opened. Naming a file does not bring it back here."""
        if self._history.folder.read_only:
            return Added((), tuple(found.problems))
        added = self._add(found.recordings, found.problems, (), False, ignore_tick, found.others)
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
        named: Collection[Path],
        scan: bool,
        tick: Tick,
        others: Sequence[KnownProject] = (),
    ) -> Added:
        """`named` are the files that the user named. What `others` exclude or took out, this project does too."""
        held = {key: video for video in self._history.snapshot.videos for key in video.keys}
        own = departures(self._history.folder.store)
        out = [gone for other in others for gone in other.departed if not any(map(gone.is_of, other.videos))]
        departed = {key: gone for gone in (*out, *own) for key in gone.keys}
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
                        f"{recording.files[0]} was taken out of {'this' if gone in own else 'another'} project. "
                        "To bring it back, add that file by itself."
                    )
                    if gone not in own:
                        with self._history.lock:
                            record(self._history.folder.store, replace(gone, name=""))
                    continue
                try:
                    video = self._footage.inspect(recording, scan, tick)
                except VideoError as error:
                    problems.append(str(error))
                    continue
                earlier = [twin for other in others for twin in other.videos if twin.content == video.content]
                spans = [*(span for twin in earlier for span in twin.excluded), *(gone.excluded if gone else ())]
                new.append(replace(video, excluded=tuple(union(spans))))
                held |= dict.fromkeys(video.keys, video)
                found.append((recording, video.id))
        with self._history.step("Add videos") as edit:
            problems += self._admit(edit, new)
            present = {video.id: video for video in edit.state.videos}
            for recording, video in ((recording, present[key]) for recording, key in found if key in present):
                if recording.content == video.content and status_of(video) != "ready":
                    edit.update_video(video.name, files=recording.files)
                elif not set(recording.files) <= set(video.files):
                    problems.append(
                        f"{recording.files[0]} is the same footage as {video.name}, so it was not added again."
                    )
            videos = list({key: present[key] for _, key in found if key in present}.values())
            problems += filter(None, map(self._footage.shortfall, videos if scan else ()))
        note_place(self._history.folder.path)
        names = tuple(present[video.id].name for video in new if video.id in present)
        return Added(tuple(video.name for video in videos), tuple(problems), names)

    def _note_origin(self, origin: str) -> None:
        self._history.remember("origins", sorted({*(self._history.setting("origins") or ()), origin}))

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
        return [
            f"{was} is now called {name}, to tell it from a new video of that name." for was, name in renamed.items()
        ]


def _cut_at_held_chapters(recording: Recording, held: Mapping[str, VideoEntry]) -> Iterator[Recording]:
    """A recording that was added before all its chapters were copied must not enter a second time."""
    chapters = zip(recording.chapters, *recording, strict=True)
    for _, run in groupby(chapters, key=lambda chapter: held[chapter[0]].id if chapter[0] in held else None):
        _, files, fingerprints = zip(*run, strict=True)
        yield Recording(files, fingerprints)
