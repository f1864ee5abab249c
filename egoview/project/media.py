"""Exports that hold footage or features rather than labels."""

from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from egoview.files import replacing
from egoview.formats import safe_names, write_table
from egoview.labels import Segment
from egoview.progress import Tick
from egoview.project.analysis.result import Analysis
from egoview.video import Video, write_clip

Checked = Callable[[Path], Path]
"""Returns a path that may be written, or raises."""


def write_features(analysis: Analysis, folder: Path, checked: Checked) -> list[Path]:
    """For each video, NAME.features.npy (moments, features) and NAME.times.npy (moments, 2): start and end."""
    moments, written = analysis.moments, []
    folder.mkdir(parents=True, exist_ok=True)
    for video, stem in safe_names(moments.videos).items():
        own = moments.rows(video)
        rows = own.start + np.flatnonzero(analysis.visible[own])
        if not len(rows):
            continue
        times = np.stack([moments.start[rows], moments.end[rows]], axis=1)
        for kind, array in (("features", analysis.embedding[rows].astype(np.float32)), ("times", times)):
            written.append(checked(folder / f"{stem}.{kind}.npy"))
            with replacing(written[-1]) as scratch:
                np.save(scratch, array)
    return written


def write_clips(
    segments: Sequence[Segment], open_video: Callable[[str], Video], folder: Path, checked: Checked, tick: Tick
) -> list[Path]:
    """A clip per segment in a folder per label, and clips.csv, which lists them."""
    labels = safe_names(dict.fromkeys(segment.label for segment in segments))
    tracks = safe_names(dict.fromkeys(segment.track for segment in segments))
    videos = safe_names(dict.fromkeys(segment.video for segment in segments))
    written: list[Path] = []
    rows = []
    folder.mkdir(parents=True, exist_ok=True)
    for name, own in groupby(sorted(segments, key=lambda segment: segment.video), key=lambda segment: segment.video):
        with open_video(name) as video:
            for segment in own:
                place = Path(tracks[segment.track] if len(tracks) > 1 else "", labels[segment.label])
                place /= f"{videos[name]} {segment.start:09.3f}-{segment.end:09.3f} {segment.source}.mp4"
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                write_clip(
                    video,
                    segment.start,
                    segment.end,
                    checked(folder / place),
                    lambda *_: tick("Writing clips", len(written), len(segments)),
                )
                written.append(folder / place)
                rows.append(
                    (name, segment.start, segment.end, segment.label, segment.source, segment.track, place.as_posix())
                )
    write_table(checked(folder / "clips.csv"), ("video", "start", "end", "label", "source", "track", "file"), rows)
    return [*written, folder / "clips.csv"]
