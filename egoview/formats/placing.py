"""Putting a file's rows on the frames of a project's videos."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from egoview.errors import FormatError
from egoview.formats.axes import Stretch, UnknownStart, axis_of, pieces_of
from egoview.formats.matching import NO_SUCH_NAME, Mention, match_videos, mentions_in
from egoview.formats.model import (
    FrameRateNeeded,
    LabelFile,
    Playback,
    Played,
    Row,
    VideoIdentity,
    VideoInfo,
)
from egoview.formats.names import folded
from egoview.formats.player_time import PLAYER_FORMATS
from egoview.formats.times import DAY, written_seconds
from egoview.formats.units import require_hours, require_own_rate, require_seconds
from egoview.formats.videos import Match, Place, VideoFinder, file_part
from egoview.wording import clock_time

_SPARE_FRAMES = 2
"""Decoders disagree by a frame or two on how many a video has."""
_DATED = 1000 * DAY
SAY_START = (
    "Give the time in the file at which the video starts, with --video-start, video_start= or 'Video starts at'."
)
_CHOOSE = "Say which video it is for, with --video, video= or the Video list."
_RENAME = (
    "To import such rows, give them a video's name in the file, or choose the video that has their name, "
    "with --video, video= or the Video list."
)


@dataclass(frozen=True, slots=True)
class Placed:
    row: Row
    video: str
    start: float
    end: float


class Placer:
    """Collects `problems` as it goes."""

    def __init__(
        self,
        files: Mapping[Path, LabelFile],
        videos: Sequence[VideoIdentity],
        chosen: VideoIdentity | None,
        video_start: float | None,
    ) -> None:
        self.video_start = video_start
        self.files = files
        self.videos = videos
        self.chosen = chosen
        self.problems: list[str] = []
        self.outside = 0
        """How many rows lie wholly outside their video."""
        self._finder = VideoFinder(videos)
        self._queues: dict[Playback, tuple[tuple[Played, ...], int | None]] = {}
        for path, found in files.items():
            for row in found.rows:
                if row.playback and row.playback not in self._queues:
                    self._queues[row.playback] = self._queue(row.playback, path)
                if row.playback and (own := self._queues[row.playback])[1] is not None:
                    row.media = (own[0][own[1]].name,)
        self._mentions = {path: mentions_in(found, path) for path, found in files.items()}
        self._matches = match_videos((m for own in self._mentions.values() for m in own), videos, chosen)

    def place(self, path: Path, tracks: set[str]) -> list[Placed]:
        found = self.files[path]
        self.problems += [f"{path.name}: {problem}." for problem in found.problems + found.remarks]
        rows = [pair for pair in zip(found.rows, self._mentions[path], strict=True) if pair[0].track in tracks]
        counts = Counter(mention for _, mention in rows)
        # Files that play in turn are several videos, which only the user can put on one.
        queued = any(row.playback and len(self._queues[row.playback][0]) > 1 for row, _ in rows) and not self.chosen
        matches = {m: self._match(m, len(counts) == len(self.files) == 1 and not queued) for m in counts}
        advice = _CHOOSE if len(counts) == 1 else _RENAME
        if counts and not any(match.place for match in matches.values()):
            named = "; ".join([_described(mention, match) for mention, match in matches.items()][:5])
            wanted = self.chosen.name if self.chosen else "any video of this project"
            advice = f" {advice}" if not self.chosen or any(match.doubt for match in matches.values()) else ""
            raise FormatError(f"{path} has no labels for {wanted}: it names {named}.{advice}")
        for mention, (place, doubt) in matches.items():
            named = _described(mention, matches[mention])
            if place and doubt:
                self.problems.append(f"{path.name} names {named}, and its labels go to {place.video.name}.")
            elif doubt:
                self.problems.append(f"{path.name}: rows are left out ({counts[mention]}): they name {named}. {advice}")
            elif not place:
                why = f"{mention.name} is not being imported" if mention.name else "they name no video"
                self.problems.append(f"{path.name}: rows are left out ({counts[mention]}), because {why}.")
        axes: dict[tuple[Mention, Playback | None], list[Stretch]] = {}
        timed = []
        for row, mention in rows:
            if place := matches[mention].place:
                if (key := (mention, row.playback)) not in axes:
                    axes[key] = self._axis(place, row, path)
                    if found.unit == "frames":
                        require_own_rate(row, axes[key][0].video, path)
                counts_frames = found.frames is not None or found.unit == "frames"
                timed.append(
                    (_in_seconds(row, found.frames, axes[key][0].video, path) if counts_frames else row, axes[key])
                )
        if found.unit == "unstated":
            require_seconds(timed, path)
        elif found.unit == "round":
            require_hours(timed, path)
        return [placed for row, axis in timed for placed in self._fit(row, axis, path)]

    def _queue(self, playback: Playback, path: Path) -> tuple[tuple[Played, ...], int | None]:
        """The first player that has a video of the project, and the place of that video in its queue."""
        for queue in playback.players:
            for number, played in enumerate(queue):
                if self._located(played, path):
                    return queue, number
        return playback.players[0], None

    def _located(self, played: Played, path: Path) -> Place | None:
        place = self._finder.by_name(played.name, path).place
        return place if place and self.chosen in (None, place.video) else None

    def _match(self, mention: Mention, alone: bool) -> Match:
        """A file that is imported `alone`, and is about one video, may go to a video that it does not name."""
        place, doubt = match = self._matches[mention]
        if place and self.chosen in (None, place.video):
            return match
        if self.chosen and alone and not (place and len(set(self._mentions[mention.file])) > 1):
            named = VideoFinder([self.chosen]).by_name(file_part(mention.name), mention.file).place
            if (mention.name and not named) or (place and (mention.name or mention.fingerprint)):
                doubt = f"is {place.video.name}" if place else doubt or NO_SUCH_NAME
            return Match(named if named and not mention.fingerprint else Place(self.chosen), doubt)
        if alone and len(self.videos) == 1 and not doubt:
            only = self.videos[0]
            # A file for each video is called P03_GH010001.srt where the video is P03/GH010001.MP4.
            if folded(mention.file.stem).endswith(folded(f"_{only.files[0].stem}")):
                doubt = f"could be a namesake of {only.name}"
            return Match(Place(only), NO_SUCH_NAME if mention.name else doubt)
        return Match() if place else match

    def _axis(self, place: Place, row: Row, path: Path) -> list[Stretch]:
        found, playback = self.files[path], row.playback
        queue, anchor = self._queues[playback] if playback else ((), None)
        if anchor is None:
            queue, anchor = (Played("", 0.0),), 0
        try:
            return axis_of(
                queue,
                anchor,
                lambda number: place if number == anchor else self._located(queue[number], path),
                total=playback.seconds if playback else None,
                begins=self._begins(place.video, row, path),
                delayed=found.format in PLAYER_FORMATS and found.unit != "frames",
            )
        except UnknownStart as error:
            raise FormatError(f"{path} {error}. {SAY_START}") from error

    def _begins(self, video: VideoIdentity, first: Row, path: Path) -> float | None:
        """When the video begins in the file's time, by the user's word, or for times of day by the camera's clock."""
        begins = self.video_start
        if begins is None and self.files[path].unit == "clock" and isinstance(video, VideoInfo):
            if (begins := written_seconds(video.started or "")) is None:
                raise UnknownStart(f"has times of day, and {video.name} does not say when it was recorded")
            self.problems.append(
                f"Times count from {clock_time(video.started, 0)}, when {video.name} begins by its camera's clock."
            )
        # If only one of the two has a date, it is that of both.
        if begins is not None and max(begins, first.start) > _DATED > min(begins, first.start):
            return begins % DAY + first.start // DAY * DAY
        return begins

    def _fit(self, row: Row, axis: list[Stretch], path: Path) -> Iterator[Placed]:
        pieces, whole = pieces_of(row, axis)
        for video, start, end in pieces:
            if start == end and not row.point:
                start, end = video.edges[video.index_at(start) :][:2].tolist()
            yield Placed(row, video.name, start, end)
        if not whole:
            outcome, last = "is cut short: it reaches" if pieces else "is left out: it lies", axis[-1].video
            self.outside += not pieces
            self.problems.append(
                f"{path.name}: {row.where} ({row.label!r:.60}, {row.start:.3f} to {row.end:.3f} s) {outcome} "
                f"outside {last.name}, which lasts {last.duration:.3f} s."
            )


def _described(mention: Mention, match: Match) -> str:
    name = mention.name or ("a video" if match.doubt else "no video")
    return f"{name}, which {match.doubt}" if match.doubt not in ("", NO_SUCH_NAME) else name


def _in_seconds(row: Row, frames: int | None, video: VideoInfo, path: Path) -> Row:
    if frames is not None and abs(frames - video.frames) > _SPARE_FRAMES:
        raise FrameRateNeeded(
            f"{path} has labels for {frames:,} frames, and {video.name} has {video.frames:,}. Give the frame rate "
            f"at which it was labelled; {frames / video.duration:.2f} would cover the whole video."
        )
    start, end = (
        video.edges.item(within := int(min(max(frame, 0), video.frames))) + (frame - within) / video.mean_rate
        for frame in (row.start, row.end)
    )
    return replace(row, start=start, end=end)
