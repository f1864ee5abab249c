"""Working out what an import will do, before anything is stored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from egoview.errors import FormatError, InputError
from egoview.formats.catalogue import FORMATS
from egoview.formats.model import LabelFile, Unreadable, VideoIdentity
from egoview.formats.overlaps import corrections_first, without_overlaps
from egoview.formats.placing import SAY_START, Placed, Placer
from egoview.formats.schemes import completed, merged_modifiers, settle_points
from egoview.formats.sources import read_sources
from egoview.formats.spelling import respell, spellings
from egoview.formats.tables.mapping import MappingSource, TableMapping
from egoview.formats.tables.presets import PRESETS
from egoview.formats.times import time_reader
from egoview.labels import LabelClass, Segment, Track
from egoview.wording import counted

MAX_TRACKS = 500
_LISTED = 12
_IMPORT_ONLY = {"via-table": "VIA 3 table", "opf": "Datavyu project", "project": "egoview project"}
_IMPORT_ONLY |= {preset.format: preset.description for preset in PRESETS}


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
    """How many of the project's checked actions it would replace or change. Those that it only repeats do not count."""
    covered_drafts: int = 0
    """The same for drafts that the user has named, answered or pinned."""
    second_codings: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For each of `tracks` that goes to a second coding, the track of the first coding, and the coder."""
    mapping: TableMapping | None = None
    """By which a table was read. It can be given again, for other files of that layout."""
    lookalikes: tuple[tuple[str, str], ...] = ()
    """Labels that differ only in case, each with the one that `merge_case` would make of it."""

    def describe(self) -> str:
        kind = FORMATS[self.format].description if self.format in FORMATS else _IMPORT_ONLY[self.format]
        per_track = Counter(segment.track for segment in self.segments)
        per_video = Counter(segment.video for segment in self.segments)
        lines = [f"{counted(len(self.segments), 'action')} in {counted(len(per_video), 'video')}. Format: {kind}"]
        if self.problems:
            lines += [f"{counted(len(self.problems), 'thing')} to check", *_listed(self.problems)]
        lines += [counted(len(per_video), "video")]
        lines += _listed([f"{video}: {counted(number, 'action')}" for video, number in per_video.items()])
        lines += [counted(len(self.tracks), "track")]
        coders = {name: f", as a second coding by {coder}" for name, (_, coder) in self.second_codings.items()}
        lines += _listed(
            [
                f"{track.name}: {counted(per_track[track.name], 'action')}, {counted(len(track.classes), 'label')}"
                + coders.get(track.name, "")
                for track in self.tracks
            ]
        )
        if drafts := Counter(segment.source for segment in self.segments if not segment.checked):
            lines += ["Drafts: " + ", ".join(f"{number:,} {source}" for source, number in drafts.items())]
        if self.covered:
            lines += [f"Covers {counted(self.covered, 'checked action')} that the project has, in whole or in part"]
        if self.covered_drafts:
            lines += [f"Covers {counted(self.covered_drafts, 'draft')} that the project has"]
        return "\n".join(lines)


def plan_import(
    path: Path,
    videos: Sequence[VideoIdentity],
    *,
    default_track: str,
    video: str | None = None,
    tracks: Iterable[str] | None = None,
    frame_rate: float | None = None,
    mapping: MappingSource = None,
    video_start: float | str | None = None,
    into: str | None = None,
    second: bool = False,
    merge_case: bool = False,
    schemes: Sequence[Track] = (),
    content: LabelFile | None = None,
) -> ImportPlan:
    """Plan the import of a label file, or of a folder of them, or of `content` that was read from `path` already.

    `video` takes all of a file about one video, or its own part of a file about several. `tracks` picks among
    `available_tracks`. Rows that name no track go to `default_track`, and a single track can go `into` another. If it
    is a `second` coding, and the project has no track of its name, it is one of `default_track`.
    Only the videos that are `VideoInfo`, with their frame times, can take labels. `schemes` are the project's tracks.
    """
    chosen = next((footage for footage in videos if footage.name == video), None)
    if video is not None and chosen is None:
        raise InputError(f"The project has no video called {video!r}.")
    files, problems = ({path: content}, []) if content else read_sources(path, videos, frame_rate, mapping)
    contents, known = list(files.values()), {track.name: track for track in schemes}
    wanted = None if tracks is None else list(tracks)
    available = _named_tracks(contents, wanted or [], default_track, known)
    picked = _picked(path, available, available if wanted is None else wanted, into)
    if second and into is None and len(picked) == 1 and known.keys().isdisjoint(picked) and not content:
        picked = dict.fromkeys(picked, default_track)
    # The other tracks' rows stay, under no name, as they show which videos the file is about.
    _rename_tracks(contents, {name: picked.get(name, "") for name in available})
    lookalikes = tuple(respell(contents, known, merge_case=merge_case))
    _settle_kinds(contents, schemes)

    placer = Placer(files, videos, chosen, _seconds(video_start))
    placed = _placed(placer, set(picked.values()))
    taken = {*available, *picked.values()}
    segments, parents = without_overlaps(corrections_first(placed, placer.problems), taken, path)
    problems += [*placer.problems, *_changes(placed, segments, parents, lookalikes)]
    stated = _tracks(segments, [_scheme(known.get(name, Track(name)), contents) for name in picked.values()], parents)
    if not segments and (not stated or any(found.problems or found.rows for found in contents if wanted is None)):
        why = " ".join(problems[:3]) or "It has no actions."
        raise FormatError(f"Nothing can be imported from {path}. {why}" + f" {SAY_START}" * bool(placer.outside))
    table = next((found.mapping for found in contents if found.mapping), None)
    return ImportPlan(
        contents[0].format,
        tuple(segments),
        stated,
        tuple(available),
        tuple(problems),
        mapping=table,
        lookalikes=lookalikes,
    )


def _seconds(time: float | str | None) -> float | None:
    try:
        return None if time is None else time_reader((), ".,")(str(time).strip(), "The video's start")
    except Unreadable as error:
        raise InputError(f"{error}.") from error


def _named_tracks(files: list[LabelFile], wanted: list[str], default: str, known: Mapping[str, Track]) -> list[str]:
    """Give every track its final spelling, and list them. A dependent tier that is `wanted` becomes one."""
    for found in files:
        for name in found.on_request.keys() & set(wanted):
            found.rows += found.on_request[name]
            found.classes.setdefault(name, [])
    names = [name for found in files for name in (*found.classes, *dict.fromkeys(row.track for row in found.rows))]
    spelled = {old: new or default for old, new in spellings(names, {*known, *wanted}).items()}
    _rename_tracks(files, spelled)
    return list(dict.fromkeys(spelled.values()))


def _picked(path: Path, available: list[str], wanted: list[str], into: str | None) -> dict[str, str]:
    """The project's track for each of the file's that is wanted."""
    picked = {name: into or name for name in wanted}
    if unknown := sorted(picked.keys() - set(available)):
        raise InputError(f"{path} has no track called {unknown[0]!r}. It has {', '.join(available) or 'none'}.")
    if len(picked) > MAX_TRACKS:
        raise FormatError(f"{path} has more than {MAX_TRACKS} tracks, which is the limit.")
    if into and len(picked) > 1:
        raise InputError(f"Only one track can go into {into!r}. Pick one of {', '.join(picked)}.")
    return picked


def _settle_kinds(files: list[LabelFile], schemes: Sequence[Track]) -> None:
    """A label has the kind that the project gives it. A new one is a state if any of the files uses it as one."""
    rows = (row for found in files for row in found.rows)
    states = {(row.track, row.label): False for row in rows if row.start < row.end and not row.point}
    known = {(track.name, label.name): label.kind == "point" for track in schemes for label in track.classes}
    for found in files:
        settle_points(found, states | known)


def _changes(
    placed: list[Placed], segments: list[Segment], parents: Mapping[str, str], lookalikes: Sequence[tuple[str, str]]
) -> Iterator[str]:
    for track, number in Counter(segment.track for segment in segments if segment.track in parents).items():
        yield f"Actions that overlap others in {parents[track]} ({number}) go to the track {track}."
    if instants := sum(item.row.start == item.row.end and not item.row.point for item in placed):
        yield f"Rows without length ({instants}) become actions of one frame."
    if lookalikes:
        pairs = "; ".join(f"{one} and {other}" for one, other in lookalikes[:3])
        yield f"Some labels differ only in case ({pairs}). They stay apart unless you merge them."


def _rename_tracks(files: list[LabelFile], names: Mapping[str, str]) -> None:
    for found in files:
        for row in found.rows:
            row.track = names[row.track]
        found.classes = {names[track]: own for track, own in reversed(found.classes.items())}
        found.modifiers = {names[track]: own for track, own in found.modifiers.items() if track in names}


def _placed(placer: Placer, tracks: set[str]) -> list[Placed]:
    placed, errors = [], []
    for file in placer.files:
        try:
            placed += placer.place(file, tracks)
        except FormatError as error:
            errors.append(error)
            placer.problems.append(f"{file.name} is left out. {error}")
    if len(errors) == len(placer.files):
        raise errors[0]
    return placed


def _scheme(own: Track, files: list[LabelFile]) -> Track:
    """What the files state of a track. New labels lose their colours if one would pass for a label of the project's."""
    classes: dict[str, LabelClass] = {}
    for label in (label for found in files for label in found.classes.get(own.name, ()) if label.name):
        classes.setdefault(label.name, label)
    used = {label.name: label.colour for label in own.classes}
    if not set(used.values()).isdisjoint(label.colour for name, label in classes.items() if name not in used):
        classes = {name: replace(label, colour="") for name, label in classes.items()}
    modifiers = (modifier for found in files for modifier in found.modifiers.get(own.name, ()) if modifier.name.strip())
    return Track(own.name, tuple(classes.values()), modifiers=merged_modifiers(modifiers))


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
