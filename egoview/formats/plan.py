"""Working out what an import will do, before anything is stored."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from operator import attrgetter
from pathlib import Path

from egoview.errors import FormatError, InputError
from egoview.formats import mstcn
from egoview.formats.catalogue import FORMATS
from egoview.formats.loading import reading
from egoview.formats.model import MAX_SEGMENTS, MILLISECOND, TOO_MANY, LabelFile, VideoIdentity
from egoview.formats.placing import NoVideoFound, Placed, Placer
from egoview.formats.reading import read
from egoview.formats.schemes import completed
from egoview.formats.values import GUESSES
from egoview.labels import LabelClass, Modifier, Segment, Span, Track
from egoview.labels.spans import subtract, union
from egoview.wording import counted

MAX_TRACKS = 500
MAX_OVERLAPS = 100
_LISTED = 12
_IMPORT_ONLY = {"boris-table": "BORIS table", "via-table": "VIA 3 table", "epic": "EPIC-KITCHENS-100"}
SUFFIXES = {entry.suffix for entry in FORMATS.values()} - {".txt"} | {".tsv"}
"""Of the files that a folder's import reads. A text file counts only in the folder that MS-TCN gives it."""


@dataclass(frozen=True)
class ImportPlan:
    format: str
    segments: tuple[Segment, ...]
    """Ready to store: within their videos, and, but for point events, disjoint within a video's track."""
    tracks: tuple[Track, ...]
    """The tracks that the segments go to, with their classes and modifiers."""
    available_tracks: tuple[str, ...]
    """All the file's tracks, to pick among."""
    problems: tuple[str, ...]
    """A sentence for everything that is left out or changed."""
    covered: int = 0
    """How many of the user's own segments it replaces, in whole or in part."""

    def describe(self) -> str:
        kind = FORMATS[self.format].description if self.format in FORMATS else _IMPORT_ONLY[self.format]
        per_track = Counter(segment.track for segment in self.segments)
        per_video = Counter(segment.video for segment in self.segments)
        lines = [f"Format: {kind}", f"{counted(len(self.segments), 'segment')} in {counted(len(per_video), 'video')}"]
        lines += _listed([f"{video}: {counted(number, 'segment')}" for video, number in per_video.items()])
        lines += [counted(len(self.tracks), "track")]
        lines += _listed(
            [
                f"{track.name}: {counted(per_track[track.name], 'segment')}, {counted(len(track.classes), 'label')}"
                for track in self.tracks
            ]
        )
        if drafts := Counter(segment.source for segment in self.segments if not segment.checked):
            lines += ["Drafts: " + ", ".join(f"{number:,} {source}" for source, number in drafts.items())]
        if self.covered:
            lines += [f"Replaces {counted(self.covered, 'segment')} that the project has, in whole or in part"]
        if self.problems:
            lines += [f"{counted(len(self.problems), 'thing')} to check", *_listed(self.problems)]
        return "\n".join(lines)


def plan_import(
    path: Path,
    videos: Sequence[VideoIdentity],
    *,
    default_track: str,
    video: str | None = None,
    tracks: Iterable[str] | None = None,
    frame_rate: float | None = None,
    point_labels: Collection[tuple[str, str]] = (),
) -> ImportPlan:
    """Plan the import of a label file, or of a folder of them.

    `video` takes all of a file about one video, or its own part of a file about several. `tracks` picks among
    `available_tracks`. Rows that name no track go to `default_track`. Only the videos that are `VideoInfo`, with
    their frame times, can take labels. `point_labels` are the project's point events, as (track, label).
    """
    chosen = next((footage for footage in videos if footage.name == video), None)
    if video is not None and chosen is None:
        raise InputError(f"The project has no video called {video!r}.")
    problems: list[str] = []
    files = _read_all(path, frame_rate, {file.name for own in videos for file in own.files}, problems)
    classes: dict[str, list[LabelClass]] = {}
    modifiers: dict[str, list[Modifier]] = {}
    for found in files.values():
        modifiers |= {name.strip() or default_track: own for name, own in found.modifiers.items()}
        for name, own in found.classes.items():
            classes.setdefault(name.strip() or default_track, own)
        for row in found.rows:
            row.track = row.track.strip() or default_track
            row.point |= row.start == row.end and (row.track, row.label) in point_labels
            classes.setdefault(row.track, [])
    picked = set(classes if tracks is None else tracks)
    if unknown := sorted(picked - classes.keys()):
        raise InputError(f"{path} has no track called {unknown[0]!r}. It has {', '.join(classes) or 'none'}.")
    if len(picked) > MAX_TRACKS:
        raise FormatError(f"{path} has more than {MAX_TRACKS} tracks, which is the limit.")

    placer = Placer(files, videos, chosen)
    placed: list[Placed] = []
    for file in files:
        try:
            placed += placer.place(file, picked)
        except NoVideoFound as error:
            if len(files) == 1:
                raise
            placer.problems.append(f"{file.name} is left out. {error}")
    segments, parents = _without_overlaps(_corrections_first(placed, placer.problems), set(classes), path)
    moved = Counter(segment.track for segment in segments if segment.track in parents)
    problems += placer.problems + [
        f"Segments that overlap others in {parents[track]} ({number}) go to the track {track}."
        for track, number in moved.items()
    ]
    if points := sum(item.row.start == item.row.end and not item.row.point for item in placed):
        problems.append(f"Points in time ({points}) become segments of one frame.")
    kept = [_scheme(name, own, modifiers.get(name, ())) for name, own in classes.items() if name in picked]
    format = next(iter(files.values())).format
    return ImportPlan(format, tuple(segments), _tracks(segments, kept, parents), tuple(classes), tuple(problems))


def _read_all(path: Path, frame_rate: float | None, footage: set[str], problems: list[str]) -> dict[Path, LabelFile]:
    with reading(path):
        paths = [path]
        if path.is_dir():
            paths = sorted(path.glob(f"{mstcn.FOLDER}*/*")) or sorted(
                file for file in path.iterdir() if file.suffix.lower() in SUFFIXES or path.name == mstcn.FOLDER
            )
            paths = [file for file in paths if file.is_file() and not file.name.startswith((".", "~$"))]
            unread = set(path.iterdir()) - set(paths)
            others = [entry for entry in unread if entry.name[0] != "." and entry.name not in footage]
            if paths and paths[0].parent == path and others:
                first = ", ".join(sorted(entry.name for entry in others)[:3])
                problems.append(f"{counted(len(others), 'other file')} in {path.name} went unread, such as {first}.")
    if not paths:
        raise FormatError(f"{path} is a folder with no label files in it.")
    files = {}
    rows = 0
    for file in paths:
        files[file] = read(file, frame_rate=frame_rate)
        if (rows := rows + len(files[file].rows)) > MAX_SEGMENTS:
            raise FormatError(f"{path} cannot be read: {TOO_MANY}.")
    return files


def _corrections_first(placed: list[Placed], problems: list[str]) -> list[Placed]:
    """A draft that nobody touched gives way to a row that was drawn or stretched over it, as it does in the window."""
    spans: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for item in placed:
        if item.row.source not in GUESSES or item.row.confirmed:
            spans[item.video, item.row.track].append((item.start, item.end))
    checked = {lane: union(own) for lane, own in spans.items()}
    kept, cut = [], 0
    for item in placed:
        pieces = whole = [(item.start, item.end)]
        if item.row.checksum and not item.row.point:
            pieces = subtract(whole[0], checked.get((item.video, item.row.track), []))
            cut += pieces != whole
        kept += [item] if pieces == whole else [replace(item, start=start, end=end) for start, end in pieces]
    if cut:
        problems.append(f"Drafts that checked rows overlap ({cut}) give way to them.")
    return kept


def _without_overlaps(placed: list[Placed], taken: set[str], path: Path) -> tuple[list[Segment], dict[str, str]]:
    """The segments, each on the first track with room for it, and the file's track behind each further one."""
    names: dict[str, list[str]] = {}
    lanes: dict[tuple[str, str], list[Segment]] = defaultdict(list)
    events = [item.row.placed(item.video, item.row.track, item.start, item.end) for item in placed if item.row.point]
    spans = (item for item in placed if not item.row.point)
    # Other tools' points come last, so that none pushes a long segment off its track.
    for item in sorted(spans, key=lambda item: (item.row.start == item.row.end, item.start)):
        track = item.row.track
        own = names.setdefault(track, [track])
        for depth in range(MAX_OVERLAPS):
            if depth == len(own):
                own.append(next(name for number in count(depth + 1) if (name := f"{track} {number}") not in taken))
                taken.add(own[-1])
            if _insert(lanes[item.video, own[depth]], item, own[depth]):
                break
        else:
            raise FormatError(f"{path} has more than {MAX_OVERLAPS} segments at once in {track}, which is the limit.")
    actions = [segment for lane in lanes.values() for segment in lane]
    segments = sorted(actions + events, key=attrgetter("video", "track", "start"))
    return segments, {further: track for track, own in names.items() for further in own[1:]}


def _insert(lane: list[Segment], item: Placed, track: str) -> bool:
    """An overlap of a millisecond or less is rounding, and is trimmed."""
    at = bisect_right(lane, item.start, key=attrgetter("start"))
    start = max(item.start, lane[at - 1].end) if at else item.start
    if start - item.start > MILLISECOND + 1e-9 or start >= item.end or (at < len(lane) and lane[at].start < item.end):
        return False
    lane.insert(at, item.row.placed(item.video, track, start, item.end))
    return True


def _scheme(name: str, classes: Iterable[LabelClass], modifiers: Iterable[Modifier]) -> Track:
    named = {label.name.strip(): replace(label, name=label.name.strip()) for label in classes if label.name.strip()}
    return Track(name, tuple(named.values()), modifiers=tuple(own for own in modifiers if own.name.strip()))


def _tracks(segments: list[Segment], stated: list[Track], parents: dict[str, str]) -> tuple[Track, ...]:
    """A further track, for overlaps, has those classes of its parent that it uses."""
    known = {(track.name, label.name): label for track in stated for label in track.classes}
    return tuple(
        replace(
            track, classes=tuple(known.get((parents.get(track.name, track.name), c.name), c) for c in track.classes)
        )
        for track in completed(stated, segments)
        if track.classes
    )


def _listed(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - _LISTED:,} more"] if len(lines) > _LISTED else []
    return [f"  {line}" for line in [*lines[:_LISTED], *more]]
