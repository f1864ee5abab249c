"""The label formats that can be exported.

To add one, write a module with `render(labels, path)`, and list it in `FORMATS`. The API, the command line's help and
the export dialog all read that table. To import it too, recognise it in `reading.read`.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

from egoview.formats import activitynet, bins, boris, eaf, label_studio, mstcn, plain_csv, plain_json, srt, via, vtt


@dataclass(frozen=True)
class Format:
    name: str
    description: str
    suffix: str
    render: Callable[..., dict[Path, str]] = field(repr=False)
    """Given a `LabelSet` and the path to export to, the text of each file."""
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


FORMATS: Mapping[str, Format] = {
    entry.name: entry
    for entry in (
        Format("csv", "CSV, a row per segment", ".csv", plain_csv.render),
        Format("json", "JSON, with classes and notes", ".json", plain_json.render),
        Format("eaf", "ELAN", ".eaf", eaf.render, per_video=True, links=True),
        Format("boris", "BORIS project", ".boris", boris.render, links=True),
        Format("via", "VIA 3 project", ".json", via.render, links=True),
        Format("label-studio", "Label Studio tasks", ".json", label_studio.render, by_frame=True, links=True),
        Format("activitynet", "ActivityNet", ".json", activitynet.render),
        Format(
            "mstcn",
            "MS-TCN, a label per frame",
            ".txt",
            mstcn.render,
            per_video=True,
            by_frame=True,
            subfolders=f"{mstcn.FOLDER}*/",
        ),
        Format("vtt", "WebVTT subtitles", ".vtt", vtt.render, per_video=True),
        Format("srt", "SRT subtitles", ".srt", srt.render, per_video=True),
        Format("bins", "CSV, a row per time bin, for R and SPSS", ".csv", bins.render, binned=True),
    )
}
