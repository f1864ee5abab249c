"""Writing Datavyu's projects, one for each video. `opf` describes the format."""

import io
import json
import posixpath
import re
import zipfile
from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path

from egoview.formats.details import ATTRIBUTE, MODIFIER
from egoview.formats.drafts import dump_checksum
from egoview.formats.loading import split_lines
from egoview.formats.model import LabelSet, VideoInfo
from egoview.formats.names import identifier, media_link, path_per_video, unique_names
from egoview.formats.opf import MADE_UP_FOLDER, MARKS, OWN_COLUMN
from egoview.formats.schemes import dump_schemes, has_points
from egoview.formats.values import dump_fingerprint, milliseconds
from egoview.labels import Segment, Track

_DETAILS = ("note", *MARKS)
_SPECIAL = re.compile(r"[\\(),|\n-]")
_FFMPEG_PLAYER = "f13f226e-df7e-31dc-8bba-f35c71e53479"
_PROJECT = """!project
dbFile: {file}
name: {name}
origpath: {folder}
version: 5
viewerSettings:
"""
_VIEWER = """- !vs
  classifier: datavyu.video
  feed: {feed}
  plugin: {player}
  settingsId: '{number}'
  trackSettings: !ts
    bookmark: '-1'
    bookmarks: []
    locked: true
    version: 2
  version: 3
"""


def render(labels: LabelSet, path: Path) -> dict[Path, bytes]:
    paths = path_per_video(labels.videos, path, ".opf")
    return {own: _zipped({"db": _db(labels, video), **_project(video, own)}) for video, own in paths.items()}


def _db(labels: LabelSet, video: VideoInfo) -> str:
    """Point events get a column of their own, as Datavyu marks cells that overlap as mistakes."""
    lanes = [(track, points) for track in labels.tracks for points in (False, True) if has_points(track) or not points]
    wanted = {str(number): track.name + "_points" * points for number, (track, points) in enumerate(lanes)}
    names = unique_names(wanted, lambda number: _plain_name(wanted[number]), reserved=[OWN_COLUMN])
    lines, columns = ["#4"], {}
    for name, (track, points) in zip(names.values(), lanes, strict=True):
        segments = [s for s in labels.of(video) if s.track == track.name and s.is_point == points]
        codes = _codes(track, segments)
        columns[name] = {"track": track.name, "codes": {code: role for role, code in codes.items()}}
        lines += [_header(name, codes.values()), *_cells(segments, list(codes))]
    fingerprint = dump_fingerprint(video.fingerprint)
    about = json.dumps({"fingerprint": fingerprint, "columns": columns, "schemes": dump_schemes(labels.tracks)})
    lines += [_header(OWN_COLUMN, ["about"], shown=False), _cell(0, 0, [b64encode(about.encode()).decode()])]
    return "\n".join(lines) + "\n"


def _codes(track: Track, segments: list[Segment]) -> dict[str, str]:
    """The name of each code, by what it holds."""
    further = [MODIFIER + modifier.name for modifier in track.modifiers]
    further += [ATTRIBUTE + name for segment in segments for name in segment.attributes]
    return unique_names(["label", *further, *_DETAILS], lambda role: _plain_name(role.split(".", 1)[-1]))


def _plain_name(name: str) -> str:
    """Datavyu's scripts use these names as Ruby's, and give every cell an onset, an offset and an ordinal."""
    name = identifier(name.encode("ascii", "replace").decode())
    return f"{name}_code" if name.lower() in ("onset", "offset", "ordinal") else name


def _header(name: str, codes: Iterable[str], shown: bool = True) -> str:
    return f"{name} (MATRIX,{str(shown).lower()},)-{','.join(f'{code}|NOMINAL' for code in codes)}"


def _cells(segments: list[Segment], roles: list[str]) -> Iterator[str]:
    for s in segments:
        values = dict(zip(("label", *_DETAILS), (s.label, s.note, s.status, s.source, dump_checksum(s)), strict=True))
        values |= {MODIFIER + name: value for name, value in s.modifiers.items()}
        values |= {ATTRIBUTE + name: value for name, value in s.attributes.items()}
        # An offset is a cell's last millisecond, so that touching cells do not overlap.
        onset = milliseconds(s.start)
        yield _cell(onset, max(onset, milliseconds(s.end) - 1), (values.get(role, "") for role in roles))


def _cell(onset: int, offset: int, values: Iterable[str]) -> str:
    times = (f"{t // 3_600_000:02}:{t // 60_000 % 60:02}:{t // 1000 % 60:02}:{t % 1000:03}" for t in (onset, offset))
    escaped = (_SPECIAL.sub(r"\\\g<0>", "\n".join(split_lines(value))) for value in values)
    return f"{','.join(times)},({','.join(escaped)})"


def _project(video: VideoInfo, path: Path) -> dict[str, str]:
    """The project, and the settings of a player for each of the video's files, which begins where that file does.

    Datavyu takes only whole paths. Where a video is missing, it goes the way that led from the project's former
    folder to it. So a made-up former folder gives a relative link, and tells nothing about this computer.
    """
    links = [media_link(file, path) for file in video.files]
    folder = MADE_UP_FOLDER + "folder/" * max(link.split("/").count("..") for link in links)
    members = {"project": _PROJECT.format(file=_quoted(path.name), name=_quoted(path.stem), folder=folder)}
    for number, (link, start) in enumerate(zip(links, video.file_starts, strict=False), 1):
        feed = link if Path(link).is_absolute() else posixpath.normpath(folder + link)
        members["project"] += _VIEWER.format(feed=_quoted(feed), player=_FFMPEG_PLAYER, number=number)
        members[str(number)] = f"offset={round(start * 1000)}\n"
    return members


def _quoted(text: str) -> str:
    """YAML reads JSON's strings."""
    return json.dumps(text, ensure_ascii=False)


def _zipped(members: dict[str, str]) -> bytes:
    """Undated, so that the same coding gives the same bytes."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text.encode(errors="replace"), zipfile.ZIP_DEFLATED)
    return data.getvalue()
