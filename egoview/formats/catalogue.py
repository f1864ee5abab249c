"""The label formats that can be exported.

To add one, write a module with `render(labels, path)`, and list it in `FORMATS`. The API, the command line's help and
the export dialog all read that table. To import it too, recognise it in `reading.read`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import NamedTuple

from egoview.formats import (
    activitynet,
    bins,
    boris,
    eaf_writing,
    label_studio,
    mstcn,
    opf_writing,
    plain_csv,
    plain_json,
    srt,
    via,
    vtt,
    xlsx,
)
from egoview.formats.schemes import has_points
from egoview.labels import Track


class Losses(NamedTuple):
    """What a format cannot hold, in sentences: of any coding, of one with modifiers, and of one with point events."""

    always: str = ""
    modifiers: str = ""
    points: str = ""


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffix: str
    render: Callable[..., Mapping[Path, str | bytes]] = field(repr=False)
    """Given a `LabelSet` and the path to export to, the content of each file."""
    loses: Losses = field(default=Losses(), repr=False)
    _: KW_ONLY
    per_video: bool = False
    """Whether each video gets a file of its own. `names.path_per_video` names those."""
    by_frame: bool = False
    """Whether it labels whole frames rather than time."""
    links: bool = False
    """Whether it holds the footage's path, so that missing footage is worth a warning."""
    binned: bool = False
    """Whether `render` takes the seconds in a time bin as a third argument."""
    subfolders: str = ""
    """A glob for the folders that hold the videos' files, if the format is a tree of folders."""
    with_features: bool = False
    """Whether it can hold each frame's features too."""


_ONE_FRAME = "Point events are written one frame long."
_SUBTITLES = "Notes and attributes are only in each cue's identifier, which players do not show and editors may drop."

FORMATS: Mapping[str, Format] = {
    entry.name: entry
    for entry in (
        Format("csv", "CSV, a row per action", ".csv", plain_csv.render),
        Format("xlsx", "Excel workbook, a row per action", ".xlsx", xlsx.render),
        Format("json", "JSON, with classes and notes", ".json", plain_json.render),
        Format(
            "eaf",
            "ELAN",
            ".eaf",
            eaf_writing.render,
            Losses(points="ELAN has no point events, so they are written one frame long, on a tier of their own."),
            per_video=True,
            links=True,
        ),
        Format(
            "boris", "BORIS project", ".boris", boris.render, Losses("BORIS has no place for attributes."), links=True
        ),
        Format(
            "opf",
            "Datavyu",
            ".opf",
            opf_writing.render,
            Losses(points="Point events go in a column of their own, as cells whose offset is their onset."),
            per_video=True,
            links=True,
        ),
        Format(
            "via",
            "VIA 3 project",
            ".json",
            via.render,
            Losses(points="VIA has no point events, so they are written as segments without length."),
            links=True,
        ),
        Format(
            "label-studio",
            "Label Studio tasks",
            ".json",
            label_studio.render,
            Losses("Label Studio keeps attributes, but does not show them.", "Nor does it show modifiers.", _ONE_FRAME),
            by_frame=True,
            links=True,
        ),
        Format(
            "activitynet",
            "ActivityNet",
            ".json",
            activitynet.render,
            Losses(points="ActivityNet has no point events, so they go in a list that its tools do not read."),
        ),
        Format(
            "mstcn",
            "MS-TCN, a label per frame",
            ".txt",
            mstcn.render,
            Losses(
                "A label per frame cannot mark drafts, part touching actions of one label, or hold notes and "
                "attributes, so those go in a JSON file for each video.",
                "Modifiers go there too.",
                "Point events go there too.",
            ),
            per_video=True,
            by_frame=True,
            subfolders=f"{mstcn.FOLDER}*/",
            with_features=True,
        ),
        Format(
            "vtt",
            "WebVTT subtitles",
            ".vtt",
            vtt.render,
            Losses(_SUBTITLES, "So are modifiers.", _ONE_FRAME),
            per_video=True,
        ),
        Format(
            "srt",
            "SRT subtitles",
            ".srt",
            srt.render,
            Losses("SRT has no place for notes or attributes.", "Modifiers are left out too.", _ONE_FRAME),
            per_video=True,
        ),
        Format(
            "bins",
            "CSV, a row per time bin, for R and SPSS",
            ".csv",
            bins.render,
            Losses(
                "A time bin holds only its commonest label, without exact times, notes or attributes.",
                "It has the modifiers of that label's longest action.",
                "Point events are listed by their labels alone.",
            ),
            binned=True,
        ),
    )
}
_LOSSES = {name: entry.loses for name, entry in FORMATS.items()} | {
    "clips": Losses(points="Point events have no length, so they get no clip."),
    "npy": Losses("The features are written without any labels, notes or attributes."),
}


def cannot_hold(format: str, tracks: Sequence[Track]) -> str:
    """What an export of these tracks would lose or change, in plain sentences. Empty if it holds everything."""
    always, modifiers, points = _LOSSES[format]
    sentences = always, modifiers * any(track.modifiers for track in tracks), points * any(map(has_points, tracks))
    return " ".join(filter(None, sentences))
