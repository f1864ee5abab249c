"""Putting a file's rows on the frames of a project's videos."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from egoview.errors import FormatError, VideoError
from egoview.formats.matching import NO_SUCH_NAME, Mention, match_videos, mentions_in
from egoview.formats.model import FrameRateNeeded, LabelFile, Row, VideoIdentity, VideoInfo
from egoview.formats.names import folded
from egoview.formats.videos import Match, Place, VideoFinder, file_part

_SPARE_FRAMES = 2
"""Decoders disagree by a frame or two on how many a video has."""
_CHOOSE = "Say which video it is for, with --video, video= or the Video list."
_RENAME = (
    "To import such rows, give them a video's name in the file, or choose the video that has their name, "
    "with --video, video= or the Video list."
)


class NoVideoFound(FormatError):
    """None of a file's labels is for a video of the project."""


@dataclass(frozen=True, slots=True)
class Placed:
    row: Row
    video: str
    start: float
    end: float


class Placer:
    """Collects `problems` as it goes."""

    def __init__(
        self, files: Mapping[Path, LabelFile], videos: Sequence[VideoIdentity], chosen: VideoIdentity | None
    ) -> None:
        self.files = files
        self.videos = videos
        self.chosen = chosen
        self.problems: list[str] = []
        self._finder = VideoFinder(videos)
        self._mentions = {path: mentions_in(found, path) for path, found in files.items()}
        self._matches = match_videos((m for own in self._mentions.values() for m in own), videos, chosen)

    def place(self, path: Path, tracks: set[str]) -> list[Placed]:
        found = self.files[path]
        self.problems += [f"{path.name}: {problem}." for problem in found.problems + found.remarks]
        rows = [pair for pair in zip(found.rows, self._mentions[path], strict=True) if pair[0].track in tracks]
        counts = Counter(mention for _, mention in rows)
        matches = {mention: self._match(mention, len(counts) == len(self.files) == 1) for mention in counts}
        advice = _CHOOSE if len(counts) == 1 else _RENAME
        if counts and not any(match.place for match in matches.values()):
            named = "; ".join([_described(mention, match) for mention, match in matches.items()][:5])
            wanted = self.chosen.name if self.chosen else "any video of this project"
            advice = f" {advice}" if not self.chosen or any(match.doubt for match in matches.values()) else ""
            raise NoVideoFound(f"{path} has no labels for {wanted}: it names {named}.{advice}")
        for mention, (place, doubt) in matches.items():
            named = _described(mention, matches[mention])
            if place and doubt:
                self.problems.append(f"{path.name} names {named}, and its labels go to {place.video.name}.")
            elif doubt:
                self.problems.append(f"{path.name}: rows are left out ({counts[mention]}): they name {named}. {advice}")
            elif not place:
                why = f"{mention.name} is not being imported" if mention.name else "they name no video"
                self.problems.append(f"{path.name}: rows are left out ({counts[mention]}), because {why}.")
        axes = {
            (mention, media): self._axis(place, media, path)
            for mention, media in {(mention, row.media) for row, mention in rows}
            if (place := matches[mention].place)
        }
        placed: list[Placed] = []
        for row, mention in rows:
            if axis := axes.get((mention, row.media)):
                timed = row if found.frames is None else _in_seconds(row, found.frames, axis[0][0], path)
                placed += self._fit(timed, axis, path)
        return placed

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

    def _axis(self, first: Place, media: tuple[str, ...], path: Path) -> list[tuple[VideoInfo, float]]:
        """The videos that play one after another, each with the time in the file at which it starts."""
        if not isinstance(video := first.video, VideoInfo):
            raise VideoError(f"{video.name} cannot be read at {video.files[0]}. Connect its drive, or relink it.")
        axis = [(video, -video.file_starts[first.chapter])]
        for name in media[1:]:
            place = self._finder.by_name(name, path).place
            last, start = axis[-1]
            if place is None or not isinstance(place.video, VideoInfo) or self.chosen not in (None, place.video):
                break
            if place.video is not last:
                axis.append((place.video, start + last.duration))
        return axis

    def _fit(self, row: Row, axis: list[tuple[VideoInfo, float]], path: Path) -> Iterator[Placed]:
        fitted = False
        for video, begins in axis:
            start, end = (_snapped(time - begins, video, row.rounding) for time in (row.start, row.end))
            if start == end and 0 <= start <= video.duration:
                frame = video.index_at(start)
                span = (start, end) if row.point else (video.edges.item(frame), video.edges.item(frame + 1))
                yield Placed(row, video.name, *span)
                return
            if max(start, 0.0) < min(end, video.duration):
                fitted = True
                yield Placed(row, video.name, max(start, 0.0), min(end, video.duration))
        last, begins = axis[-1]
        slack = row.rounding + 1e-9
        if not fitted or row.start < axis[0][1] - slack or row.end > begins + last.duration + slack:
            outcome = "is cut short: it reaches" if fitted else "is left out: it lies"
            self.problems.append(
                f"{path.name}: {row.where} ({row.label!r:.60}, {row.start:.3f} to {row.end:.3f} s) {outcome} "
                f"outside {last.name}, which lasts {last.duration:.3f} s."
            )


def _described(mention: Mention, match: Match) -> str:
    name = mention.name or ("a video" if match.doubt else "no video")
    return f"{name}, which {match.doubt}" if match.doubt not in ("", NO_SUCH_NAME) else name


def _snapped(time: float, video: VideoInfo, rounding: float) -> float:
    """The nearest frame boundary, if rounding can explain the distance to it."""
    nearest = video.nearest_edge(time)
    return nearest if abs(nearest - time) <= rounding + 1e-9 else time


def _in_seconds(row: Row, frames: int, video: VideoInfo, path: Path) -> Row:
    if abs(frames - video.frames) > _SPARE_FRAMES:
        raise FrameRateNeeded(
            f"{path} has labels for {frames:,} frames, and {video.name} has {video.frames:,}. Give the frame rate "
            f"at which it was labelled; {frames / video.duration:.2f} would cover the whole video."
        )
    start, end = (
        video.edges.item(min(frame, video.frames)) + max(frame - video.frames, 0) / video.mean_rate
        for frame in (int(row.start), int(row.end))
    )
    return replace(row, start=start, end=end)
