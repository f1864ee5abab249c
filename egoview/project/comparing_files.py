"""Comparing two coders whose work lies apart: each in a project, a label file or a folder of label files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from egoview.errors import InputError, explained
from egoview.evaluation import TOLERANCE, Agreement, compare_coders
from egoview.evaluation.coders import NothingInCommon, coded_time
from egoview.formats import Exporter, VideoIdentity
from egoview.formats.matching import Mention, match_videos
from egoview.formats.reading import read_with_mentions
from egoview.formats.sources import SUFFIXES
from egoview.labels import LabelClass, Segment, Span, Track
from egoview.labels.selecting import by_video
from egoview.labels.spans import intersect
from egoview.project import observing
from egoview.project.exchange.video_infos import identity_of
from egoview.project.project import Project
from egoview.project.storage.folder import is_project
from egoview.reports.observed import Comparison, Observed, completed_scheme


@dataclass(frozen=True)
class _Coding:
    segments: list[Segment]
    videos: dict[Mention, VideoIdentity]
    coded: dict[str, list[Span]]
    """The time that the coder had to code, which only a project knows."""
    classes: Sequence[LabelClass] = ()


def compare(
    first: Path,
    second: Path,
    track: str | None = None,
    second_track: str | None = None,
    out: Path | None = None,
    *,
    suggested: bool = False,
    tolerance: float = TOLERANCE,
) -> Agreement:
    """`out` is a folder for the tables and figures. `suggested` adds a project's suggestions to its coding."""
    comparison = None
    if first == second and second_track and is_project(first):
        comparison = _second_coding(first, track, second_track, suggested, tolerance)
    if comparison is None:
        one, other = _coding(first, track, suggested), _coding(second, second_track, suggested)
        # A project knows more about its videos than a label file does, so its names are the ones to use.
        if other.coded and not one.coded:
            one = _named_like(one, other)
        elif first != second:
            other = _named_like(other, one)
        names = [
            f"{path.resolve().name}{f': {own}' if own else ''}"
            for path, own in ((first, track), (second, second_track))
        ]
        comparison = _compared(one, other, names if len(set(names)) > 1 else ["first", "second"], tolerance)
    if out:
        from egoview.reports.report import comparison_drawings, files_of
        from egoview.reports.tables import agreement_tables

        files = files_of(agreement_tables(comparison.agreement), dict(comparison_drawings(comparison)))
        exporter = Exporter(protected=[path for path in (first, second) if path.is_file()])
        for name, data in files.items():
            exporter.write_file(out / name, data)
    return comparison.agreement


def _second_coding(path: Path, track: str | None, second: str, suggested: bool, tolerance: float) -> Comparison | None:
    """None unless the tracks are two codings of one scheme."""
    with Project.open(path, read_only=True) as project:
        state = project.snapshot
        first = state.track(track) if track else state.codings(second)[0]
        if first is state.track(second) or first.scheme_id != state.track(second).scheme_id:
            return None
        pair = observing.pair_of(state, track, second)
        return observing.compare(
            state, *pair, lambda own: project.labels(suggested=suggested, track=own), None, tolerance
        )


def _compared(one: _Coding, other: _Coding, names: Sequence[str], tolerance: float) -> Comparison:
    coded, every = dict(one.coded), [*one.segments, *other.segments]
    for video, spans in other.coded.items():
        coded[video] = intersect(coded.get(video, spans), spans)
    found, own = compare_coders(one.segments, other.segments, coded, tolerance=tolerance), by_video(every)
    time = {video: coded.get(video) or coded_time(own[video]) for video in found.videos}
    classes = completed_scheme(one.classes or other.classes, every)
    first, second = (Observed.of(Track(n, classes), c.segments, time) for n, c in zip(names, (one, other), strict=True))
    return Comparison(first, second, found)


def _coding(path: Path, track: str | None, suggested: bool) -> _Coding:
    if is_project(path):
        with Project.open(path, read_only=True) as project:
            state = project.snapshot
            time = observing.observed_time(state, state.track(track))
            return _Coding(
                project.labels(suggested=suggested, track=track),
                {Mention(path, "project", video.name, video.content): identity_of(video) for video in state.videos},
                {video.name: time.get(video.name, []) for video in state.videos},
                project.classes(track),
            )
    pairs = [pair for file in _label_files(path) for pair in read_with_mentions(file)]
    tracks = list(dict.fromkeys(segment.track for segment, _ in pairs))
    if track not in tracks and (track is not None or len(tracks) > 1):
        raise InputError(f"Name one of the tracks of {path}: {', '.join(map(repr, tracks))}.")
    pairs = [(segment, mention) for segment, mention in pairs if track in (None, segment.track)]
    names, sources = {mention: segment.video for segment, mention in pairs}, dict[str, Mention]()
    for mention, name in names.items():
        if (earlier := sources.setdefault(name, mention)).file != mention.file:
            raise InputError(f"{earlier.file} and {mention.file.name} are both about {name}. Keep one of them there.")
        if earlier != mention:
            raise InputError(f"{path} gives one name to several videos, by their fingerprints. Give each its own.")
    videos = {m: VideoIdentity(name, (Path(name),), fingerprint=m.fingerprint) for m, name in names.items()}
    return _Coding([segment for segment, _ in pairs], videos, {})


def _label_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    with explained(f"read {path}"):
        files = sorted(f for f in path.iterdir() if f.suffix.lower() in SUFFIXES and not f.name.startswith((".", "~$")))
    if not files:
        raise InputError(f"{path} is neither a project nor a folder with label files in it.")
    # Beside other label files, a text file is most likely a note.
    return [file for file in files if file.suffix.lower() != ".txt"] or files


def _named_like(coding: _Coding, model: _Coding) -> _Coding:
    """With each video called as `model` calls the same footage, by the rules of an import."""
    known = list(model.videos.values())
    fingerprints = {key for video in known for key in (video.fingerprint, *video.former_fingerprints)}
    mentions = {}
    for mention, video in coding.videos.items():
        shared = (key for key in (video.fingerprint, *video.former_fingerprints) if key in fingerprints)
        mentions[video.name] = mention._replace(fingerprint=next(shared, video.fingerprint))
    matches = match_videos(mentions.values(), known)
    labelled, own = ({segment.video for segment in side.segments} for side in (model, coding))
    names, doubts = {}, []
    for name, mention in mentions.items():
        place, doubt = matches[mention]
        if place:
            names[name] = place.video.name
        elif doubt:
            names[name] = f"{name}, which {doubt}"
            doubts.append(f" {name} {doubt}.")
        else:
            # A file about a single video need not name it.
            unnamed = not all(other.name for other in (mention, *model.videos))
            names[name] = min(labelled) if unnamed and len(labelled) == len(own) == 1 else name
    if doubts and labelled.isdisjoint(names.values()):
        raise NothingInCommon(f"The two coders have no video in common.{''.join(doubts[:3])}")
    segments = [replace(segment, video=names[segment.video]) for segment in coding.segments]
    return _Coding(
        segments, coding.videos, {names[name]: spans for name, spans in coding.coded.items()}, coding.classes
    )
