"""MS-TCN's label per frame. What those lines cannot say, such as which are drafts, goes in a JSON file of notes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from egoview.formats.details import dump_details, read_details
from egoview.formats.loading import load_text, parse_json, reading, split_lines
from egoview.formats.model import LabelFile, LabelSet, Row, Unreadable, VideoInfo
from egoview.formats.names import file_name, is_folder, originals, path_per_video, unique_names, without_suffix
from egoview.formats.values import as_fingerprint, as_number, as_source, as_text, dump_fingerprint, dump_json
from egoview.labels import Segment, Track

FOLDER = "groundTruth"
_FOLDS = 4
"""As many as GTEA has."""
_BACKGROUND = "background"
_PREDICTIONS = "### Frame level recognition"
_NOT_IN_NAMES = re.compile(r'[\s\x00-\x1f,;|"<\[{#\ufeff]')


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    """The format has room for one track, so each further one has its name added to the paths."""
    tracks, stems = _tracks(labels), _stems(labels.videos)
    endings = unique_names((track.name for track in tracks), _plain_name, reserved=["mapping"])
    files: dict[Path, str] = {}
    for track in tracks:
        ending = "" if track is tracks[0] else f"-{endings[track.name]}"
        if is_folder(path, ".txt"):
            paths = {video: path / f"{FOLDER}{ending}" / f"{stems[video.name]}.txt" for video in labels.videos}
            mapping = path / f"mapping{ending}.txt"
        else:
            paths = path_per_video(labels.videos, path.with_stem(path.stem + ending), ".txt")
            mapping = path.with_stem(f"{path.stem}{ending}-mapping")
        files |= _track_files(labels, track, paths, mapping)
    return files


def feature_paths(labels: LabelSet, folder: Path) -> dict[str, Path]:
    """Where the loader looks for each video's features."""
    return {video: folder / "features" / f"{stem}.npy" for video, stem in _stems(labels.videos).items()}


def render_splits(labels: LabelSet, folder: Path, videos: Collection[str]) -> tuple[dict[Path, str], list[str]]:
    """Cross-validation over those of `videos` that have actions in the first track, and what to warn of.

    The others are listed apart, since training on them would teach that they show nothing but background.
    """
    first = {track.name for track in _tracks(labels)[:1]}
    coded = {s.video for s in labels.segments if s.track in first and not s.is_point}
    files = {video: f"{stem}.txt" for video, stem in _stems(labels.videos).items() if video in videos}
    labelled = [file for video, file in files.items() if video in coded]
    lists = {"unlabelled": [file for video, file in files.items() if video not in coded]}
    folds = min(_FOLDS, len(labelled))
    for fold in range(folds):
        lists[f"test.split{fold + 1}"] = labelled[fold::folds]
        lists[f"train.split{fold + 1}"] = [file for n, file in enumerate(labelled) if n % folds != fold] or labelled
    texts = {folder / "splits" / f"{name}.bundle": "\n".join([*own, ""]) for name, own in lists.items() if own}
    warnings = {
        0: ["No analysed video has labels, so there is no split to train on."],
        1: ["Only one analysed video has labels, so the split trains and tests on the same video."],
    }
    return texts, warnings.get(folds, [])


def _tracks(labels: LabelSet) -> Sequence[Track]:
    used = {segment.track for segment in labels.segments}
    return [track for track in labels.tracks if track.name in used] or labels.tracks[:1]


def _stems(videos: Sequence[VideoInfo]) -> dict[str, str]:
    return unique_names((video.name for video in videos), lambda name: _plain_name(without_suffix(name)))


def _track_files(labels: LabelSet, track: Track, paths: dict[VideoInfo, Path], mapping: Path) -> dict[Path, str]:
    classes = [label.name for label in track.classes if label.kind == "state"]
    # The empty name stands for unlabelled time, which must stay apart from a class called background.
    gap = "unlabelled" if _BACKGROUND in classes else _BACKGROUND
    names = unique_names([*classes, ""], lambda name: _NOT_IN_NAMES.sub("_", name) or gap, same=str)
    files = {}
    has_gaps = False
    for video, path in paths.items():
        lines = [names[""]] * video.frames
        own = [segment for segment in labels.of(video) if segment.track == track.name]
        spans = [(run.start, run.stop, s) for s in own if (run := video.frames_in(s.start, s.end))]
        for first, stop, segment in spans:
            lines[first:stop] = [names[segment.label]] * (stop - first)
        has_gaps = has_gaps or names[""] in lines
        files[path] = "\n".join(lines) + "\n"
        points = [(video.index_at(segment.start), segment) for segment in own if segment.is_point]
        notes = {
            "video": video.name,
            "track": track.name,
            "names": originals(names),
            "sources": [(first, stop, segment.source) for first, stop, segment in spans],
            "details": [_details(*span) for span in spans],
            "points": [(frame, segment.label, _details(frame, frame, segment)) for frame, segment in points],
            "fingerprint": dump_fingerprint(video.fingerprint),
        }
        files[_notes_path(path)] = dump_json(notes)
    listed = [written for name, written in names.items() if name or has_gaps]
    return files | {mapping: "".join(f"{number} {name}\n" for number, name in enumerate(listed))}


def _details(first: int, stop: int, segment: Segment) -> dict[str, Any]:
    """The rows that come back count frames, so the checksum does too."""
    return dump_details(replace(segment, start=first, end=stop))


def _plain_name(name: str) -> str:
    return re.sub(r"[\s.]", "_", file_name(name))


def _notes_path(path: Path) -> Path:
    """Outside groundTruth, since loaders take every file in there for labels."""
    folder = path.parent if path.parent.name else path.absolute().parent
    if folder.name.startswith(FOLDER):
        return folder.parent / folder.name.replace(FOLDER, "sources", 1) / f"{path.stem}.json"
    return path.with_name(f"{path.stem}.sources.json")


def frame_labels(text: str) -> list[str] | None:
    """A label for each frame, or None if the text is something else."""
    lines = [line.strip() for line in split_lines(text.rstrip())]
    if lines[0].startswith(_PREDICTIONS):
        return " ".join(lines[1:]).split()
    if any(_NOT_IN_NAMES.search(name) for name in set(lines)):
        return None
    if "" in lines:
        raise Unreadable(f"line {lines.index('') + 1} is empty, and a file with a label per frame can have no gap")
    return lines


def read(lines: list[str], path: Path, frame_rate: float | None) -> LabelFile:
    """Without a `frame_rate`, and in our own exports, the lines stand for the video's own frames."""
    media: tuple[str, ...] = ()
    track, fingerprint, names = "", "", {}
    owners: list[int | None] = [None] * len(lines)
    notes: Any = {}
    if (notes_path := _notes_path(path)).is_file():
        with reading(notes_path):
            notes = parse_json(load_text(notes_path))
            media, track, frame_rate = (as_text(notes["video"]),), as_text(notes["track"]), None
            names = {written: as_text(name) for written, name in notes["names"].items()}
            fingerprint = as_fingerprint(notes.get("fingerprint"))
            done = 0
            for number, (first, stop, _) in enumerate(notes["sources"]):
                first, done = max(first, done), max(done, min(stop, len(lines)))
                owners[first:done] = [number] * (done - first)

    found = LabelFile("mstcn", frames=None if frame_rate else len(lines))
    rate, stop = frame_rate or 1, 0
    for (name, owner), run in groupby(zip(lines, owners, strict=True)):
        first, stop = stop, stop + sum(1 for _ in run)
        if label := names.get(name, name):
            row = Row(f"line {first + 1}", first / rate, stop / rate, label, media, track, fingerprint=fingerprint)
            if owner is not None:
                read_details(row, notes["details"][owner] if "details" in notes else {})
                row.source = as_source(notes["sources"][owner][2])
            if frame_rate:
                row.rounding = 0.5 / frame_rate
            found.add(row)
    for number, (frame, label, details) in enumerate(notes.get("points", ()), 1):
        frame = as_number(frame, where := f"point event {number}")
        row = Row(where, frame, frame, as_text(label), media, track, fingerprint=fingerprint, point=True)
        read_details(row, details)
        found.add(row)
    return found
