"""Exporting labels in any of the `FORMATS`: leaving excluded time out, and choosing the files to replace."""

import glob
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from egoview.errors import InputError
from egoview.formats import mstcn
from egoview.formats.catalogue import FORMATS
from egoview.formats.folders import Content, Exported, Exporter, unwritable
from egoview.formats.model import LabelSet
from egoview.formats.names import file_name, is_folder
from egoview.formats.player_time import in_player_time
from egoview.formats.schemes import completed
from egoview.formats.table import dump_table
from egoview.formats.values import milliseconds
from egoview.labels import Segment, Span
from egoview.labels.lanes import holds
from egoview.labels.spans import subtract, union


def write(
    format: str,
    labels: LabelSet,
    path: Path,
    *,
    bin_seconds: float = 1.0,
    exporter: Exporter | None = None,
    features: Mapping[str, Content] | None = None,
) -> Exported:
    """Export, in place of the last export there. Excluded time is left out. No video or protected file is touched.

    `features` are .npy files by video, for a format `with_features`.
    """
    if format not in FORMATS:
        raise InputError(f"There is no format called {format!r}. Choose from {', '.join(FORMATS)}.")
    if not labels.videos:
        raise InputError("There is no video, so there is nothing to export.")
    chosen, exporter = FORMATS[format], exporter or Exporter()
    footage = (file for video in labels.videos for file in video.files)
    exporter = replace(exporter, protected=[*exporter.protected, *footage])
    labels, problems = prepared(labels, whole_frames=chosen.by_frame)
    for video in labels.videos if chosen.by_frame else ():
        brief = (s for s in labels.of(video) if not (s.is_point or video.frames_in(s.start, s.end)))
        problems += [_left_out(segment, "no frame starts within it") for segment in brief]
    labels = in_player_time(format, labels)
    try:
        into_folder = is_folder(path, chosen.suffix) if chosen.per_video else path.is_dir()
        if not path.is_dir():
            exporter.require_writable(path)
        target = path / (file_name(labels.name) + chosen.suffix) if into_folder and not chosen.per_video else path
        texts: Mapping[Path, str | Content] = chosen.render(labels, target, *([bin_seconds] if chosen.binned else []))
    except OSError as error:
        raise unwritable(path, error) from error
    if features is not None:
        if not into_folder:
            raise InputError(f"An export with features fills a folder. Name one in place of {path.name}.")
        splits, warnings = mstcn.render_splits(labels, path, features)
        arrays = {file: features[name] for name, file in mstcn.feature_paths(labels, path).items() if name in features}
        texts = {**texts, **splits, **arrays}
        problems += warnings
    files = {file: text.encode(errors="replace") if isinstance(text, str) else text for file, text in texts.items()}
    if list(files) == [path] and not chosen.per_video and isinstance(data := files[path], bytes):
        exporter.write_file(path, data)
        return Exported(files, problems=problems)
    if into_folder:
        pattern = f"{chosen.subfolders}*{chosen.suffix}"
        exported = exporter.replace_export(format, path, files, lookalikes=[pattern] * chosen.per_video)
    else:
        # MS-TCN's notes can lie beside the folder of the file that was named.
        files = {file.absolute(): data for file, data in files.items()}
        folder = Path(os.path.commonpath([file.parent for file in files]))
        pattern = f"{glob.escape(path.stem)}.*{chosen.suffix}"
        exported = exporter.replace_export(
            format, folder, files, target=path.absolute(), lookalikes=[pattern] * chosen.per_video
        )
    return Exported(texts, exported.removed, exported.problems + problems)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Save any table as CSV in which no text is a formula."""
    Exporter().write_file(path, dump_table(header, rows).encode(errors="replace"))


def prepared(labels: LabelSet, *, whole_frames: bool = False) -> tuple[LabelSet, list[str]]:
    """In order of video and time, without excluded time, and with every segment's track, class and modifiers listed.

    With `whole_frames`, a frame that is on screen in excluded time goes too. The sentences name what that leaves out.
    """
    segments: list[Segment] = []
    problems = []
    for video in labels.videos:
        holes, own = union(video.excluded), []
        for segment in labels.of(video):
            for piece in _without(segment, holes):
                own += (kept := _without(piece, video.excluded_frames) if whole_frames else [piece])
                if not kept:
                    problems.append(_left_out(piece, "its only frame is also on screen in excluded time"))
        segments += sorted(own, key=lambda segment: segment.start)
    return LabelSet(labels.name, labels.videos, completed(labels.tracks, segments), segments), problems


def _left_out(segment: Segment, why: str) -> str:
    return f"{segment.label!r} in {segment.video}, {segment.start:.3f} to {segment.end:.3f} s, is left out: {why}."


def _without(segment: Segment, holes: Sequence[Span]) -> list[Segment]:
    if segment.is_point:
        return [] if holds(holes, segment.start) else [segment]
    return [
        segment if (start, end) == (segment.start, segment.end) else replace(segment, start=start, end=end)
        for start, end in subtract((segment.start, segment.end), holes)
        if milliseconds(start) < milliseconds(end) and end - start > 1e-5
    ]
