"""The formats that can be exported, and writing their files safely."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from egoview.errors import FormatError, InputError
from egoview.files import replacing
from egoview.formats import activitynet, bins, boris, eaf, label_studio, mstcn, plain_csv, plain_json, srt, via, vtt
from egoview.formats.model import LabelSet
from egoview.formats.names import file_name
from egoview.formats.table import dump_table
from egoview.formats.values import milliseconds
from egoview.labels import LabelClass, Segment, Track
from egoview.labels.spans import subtract, union


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffix: str
    per_video: bool
    """Whether each video gets a file of its own."""
    render: Callable[..., dict[Path, str]] = field(repr=False)
    """Given the labels and the path, the text of each file."""


FORMATS: Mapping[str, Format] = {
    entry.name: entry
    for entry in (
        Format("csv", "CSV, a row per segment", ".csv", False, plain_csv.render),
        Format("json", "JSON, with classes and notes", ".json", False, plain_json.render),
        Format("eaf", "ELAN", ".eaf", True, eaf.render),
        Format("boris", "BORIS project", ".boris", False, boris.render),
        Format("via", "VIA 3 project", ".json", False, via.render),
        Format("label-studio", "Label Studio tasks", ".json", False, label_studio.render),
        Format("activitynet", "ActivityNet", ".json", False, activitynet.render),
        Format("mstcn", "MS-TCN, a label per frame", ".txt", True, mstcn.render),
        Format("vtt", "WebVTT subtitles", ".vtt", True, vtt.render),
        Format("srt", "SRT subtitles", ".srt", True, srt.render),
        Format("bins", "CSV, a row per time bin, for R and SPSS", ".csv", False, bins.render),
    )
}


def write(
    format: str, labels: LabelSet, path: Path, *, protected: Iterable[Path] = (), bin_seconds: float = 1.0
) -> list[Path]:
    """Export, and return the files written. Excluded time is left out. No video or `protected` file is replaced."""
    if format not in FORMATS:
        raise InputError(f"There is no format called {format!r}. Choose from {', '.join(FORMATS)}.")
    if not labels.videos:
        raise InputError("There is no video, so there is nothing to export.")
    chosen = FORMATS[format]
    protected = [*protected, *(file for video in labels.videos for file in video.files)]
    try:
        _refuse_to_replace([path], protected)
        if not chosen.per_video and path.is_dir():
            path /= file_name(labels.name) + chosen.suffix
        files = chosen.render(_prepared(labels), path, *([bin_seconds] if format == "bins" else []))
    except OSError as error:
        raise _unwritable(path, error) from error
    _save(files, protected)
    return list(files)


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], *, protected: Iterable[Path] = ()
) -> None:
    """Save any table as CSV in which no text is a formula."""
    _save({path: dump_table(header, rows)}, protected)


def _prepared(labels: LabelSet) -> LabelSet:
    """In order of video and time, without excluded time, and with every segment's track and class listed."""
    segments: list[Segment] = []
    for video in labels.videos:
        holes = union(video.excluded)
        pieces = [
            segment if (start, end) == (segment.start, segment.end) else replace(segment, start=start, end=end)
            for segment in labels.of(video)
            for start, end in subtract((segment.start, segment.end), holes)
            if milliseconds(start) < milliseconds(end)
        ]
        segments += sorted(pieces, key=lambda segment: segment.start)
    classes = {track.name: {label.name: label for label in track.classes} for track in labels.tracks}
    for track, label in dict.fromkeys((segment.track, segment.label) for segment in segments):
        classes.setdefault(track, {}).setdefault(label, LabelClass(label))
    tracks = [Track(name, tuple(own.values())) for name, own in classes.items()]
    return LabelSet(labels.name, labels.videos, tracks, segments)


def _save(files: Mapping[Path, str], protected: Iterable[Path]) -> None:
    """No file is replaced until all are written, so a full disk leaves an earlier export whole."""
    path = Path()
    try:
        _refuse_to_replace(files, protected)
        with ExitStack() as stack:
            for path, text in files.items():
                if path.exists() and not path.is_file():
                    raise FormatError(f"{path} cannot be written: something other than a file is in its place.")
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(replacing(path)).write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise _unwritable(path, error) from error


def _refuse_to_replace(paths: Iterable[Path], protected: Iterable[Path]) -> None:
    kept = set(map(_identity, protected))
    for path in paths:
        if _identity(path) in kept:
            raise FormatError(f"{path} is a video or a file of the project, so the export will not replace it.")


def _identity(path: Path) -> object:
    """The same for every name of one file, be it a link or another case."""
    try:
        status = path.stat()
    except OSError:
        return path.absolute()
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _unwritable(path: Path, error: OSError) -> FormatError:
    return FormatError(f"{path} cannot be written: {error.strerror or error}.")
