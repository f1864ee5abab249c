"""Putting a file's rows on the frames of a project's videos."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from egoview.errors import FormatError
from egoview.formats.model import Footage, FrameRateNeeded, LabelFile, Row
from egoview.formats.videos import Place, VideoFinder

_SPARE_FRAMES = 2
"""Decoders disagree by a frame or two on how many a video has."""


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

    def __init__(self, videos: Sequence[Footage], chosen: Footage | None) -> None:
        self.videos = videos
        self.chosen = chosen
        self.problems: list[str] = []
        self._finder = VideoFinder(videos)

    def place(self, found: LabelFile, path: Path, tracks: set[str], alone: bool) -> list[Placed]:
        """A file imported `alone`, and about one video, may go to a video that it does not name."""
        self.problems += [f"{path.name}: {problem}." for problem in found.problems + found.remarks]
        rows = [row for row in found.rows if row.track in tracks]
        counts = Counter(row.media for row in rows)
        places = self._places(list(counts), len({row.media[:1] for row in found.rows}) > 1, path, alone)
        if counts and not any(places.values()):
            named = ", ".join(list(dict.fromkeys(media[0] for media in counts if media))[:5]) or "no video"
            wanted = self.chosen.name if self.chosen else "any video of this project"
            advice = "" if self.chosen or len(counts) > 1 else " Say which video it is for."
            raise NoVideoFound(f"{path} has no labels for {wanted}: it names {named}.{advice}")
        for media, count in counts.items():
            if places[media] is None:
                why = f"{media[0]} is not being imported" if media else "they name no video"
                self.problems.append(f"{path.name}: rows are left out ({count}), because {why}.")
        axes = {media: self._axis(place, media, path) for media, place in places.items() if place}
        placed: list[Placed] = []
        for row in rows:
            if axis := axes.get(row.media):
                timed = row if found.frames is None else _in_seconds(row, found.frames, axis[0][0], path)
                placed += self._fit(timed, axis, path)
        return placed

    def _places(
        self, wanted: list[tuple[str, ...]], of_several: bool, path: Path, alone: bool
    ) -> dict[tuple[str, ...], Place | None]:
        named = {media: self._finder.by_name(media[0], path) for media in wanted if media and of_several}
        if len({media[:1] for media in wanted}) == 1 and not any(named.values()):
            return dict.fromkeys(wanted, self._place_for_whole_file(wanted[0], path, alone))
        kept = {media: place for media, place in named.items() if place and self.chosen in (None, place.video)}
        return {media: kept.get(media) for media in wanted}

    def _place_for_whole_file(self, media: tuple[str, ...], path: Path, alone: bool) -> Place | None:
        if self.chosen and alone:
            named = VideoFinder([self.chosen]).by_name(media[0], path) if media else None
            place: Place | None = named or Place(self.chosen)
        else:
            named = self._finder.by_name(media[0], path) if media else None
            only = Place(self.videos[0]) if alone and len(self.videos) == 1 else None
            place = named or self._finder.by_label_file(path) or only
        if place and self.chosen not in (None, place.video):
            return None
        if place and media and not named:
            self.problems.append(f"{path.name} names {media[0]}, and its labels go to {place.video.name}.")
        return place

    def _axis(self, first: Place, media: tuple[str, ...], path: Path) -> list[tuple[Footage, float]]:
        """The videos that play one after another, each with the time in the file at which it starts."""
        axis = [(first.video, -first.offset)]
        for name in media[1:]:
            place = self._finder.by_name(name, path)
            last, start = axis[-1]
            if place is None or self.chosen not in (None, place.video):
                break
            if place.video is not last:
                axis.append((place.video, start + last.duration))
        return axis

    def _fit(self, row: Row, axis: list[tuple[Footage, float]], path: Path) -> Iterator[Placed]:
        fitted = False
        for video, begins in axis:
            start, end = (_snapped(time - begins, video, row.rounding) for time in (row.start, row.end))
            if start == end and 0 <= start <= video.duration:
                frame = min(int(video.edges.searchsorted(start, "right")), video.frames) - 1
                yield Placed(row, video.name, float(video.edges[frame]), float(video.edges[frame + 1]))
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


def _snapped(time: float, video: Footage, rounding: float) -> float:
    """The nearest frame boundary, if rounding can explain the distance to it."""
    after = min(max(int(video.edges.searchsorted(time)), 1), video.frames)
    earlier, later = video.edges.item(after - 1), video.edges.item(after)
    nearest = earlier if time - earlier <= later - time else later
    return nearest if abs(nearest - time) <= rounding + 1e-9 else time


def _in_seconds(row: Row, frames: int, video: Footage, path: Path) -> Row:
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
