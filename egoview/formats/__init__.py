"""Label files: ours, and those of other tools. Each format has a module, and `catalogue` lists those to export.

An export goes through `writing` to `folders`. An import is read by `reading` and `tables`, and planned by `plan`:
`videos` looks up one name, `matching` settles conflicts between the names of a file, `axes` lays the file's time along
the videos, and `placing` puts its rows on frames.
`drafts`, `details` and `schemes` hold what the formats share in writing a coding and reading it back.
"""

from egoview.formats.catalogue import FORMATS, cannot_hold
from egoview.formats.folders import Exported, Exporter, FilesInTheWay
from egoview.formats.model import FrameRateNeeded, LabelSet, MappingNeeded, VideoIdentity, VideoInfo
from egoview.formats.names import safe_names
from egoview.formats.plan import ImportPlan, plan_import
from egoview.formats.reading import read, read_truth
from egoview.formats.sources import SUFFIXES, preview_table
from egoview.formats.tables.mapping import MappingSource, TableMapping
from egoview.formats.tables.reader import TablePreview
from egoview.formats.vocabulary import read_scheme, write_scheme
from egoview.formats.writing import write, write_table

__all__ = [
    "FORMATS",
    "SUFFIXES",
    "Exported",
    "Exporter",
    "FilesInTheWay",
    "FrameRateNeeded",
    "ImportPlan",
    "LabelSet",
    "MappingNeeded",
    "MappingSource",
    "TableMapping",
    "TablePreview",
    "VideoIdentity",
    "VideoInfo",
    "cannot_hold",
    "plan_import",
    "preview_table",
    "read",
    "read_scheme",
    "read_truth",
    "safe_names",
    "write",
    "write_scheme",
    "write_table",
]
