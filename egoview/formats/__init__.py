"""Label files: ours, and those of other tools."""

from egoview.formats.folders import Exported, Exporter, FilesInTheWay
from egoview.formats.model import FrameRateNeeded, LabelFile, LabelSet, VideoIdentity, VideoInfo
from egoview.formats.names import safe_names
from egoview.formats.plan import ImportPlan, plan_import
from egoview.formats.reading import read, read_segments, read_truth, read_vocabulary
from egoview.formats.writing import FORMATS, Format, write, write_table

__all__ = [
    "FORMATS",
    "Exported",
    "Exporter",
    "FilesInTheWay",
    "Format",
    "FrameRateNeeded",
    "ImportPlan",
    "LabelFile",
    "LabelSet",
    "VideoIdentity",
    "VideoInfo",
    "plan_import",
    "read",
    "read_segments",
    "read_truth",
    "read_vocabulary",
    "safe_names",
    "write",
    "write_table",
]
