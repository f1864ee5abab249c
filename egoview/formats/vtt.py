"""WebVTT. A cue's identifier holds its track and source, so its text is the label alone."""

import html
import re
from pathlib import Path
from urllib.parse import quote, unquote

from egoview.formats.cues import dump_cue, read_cues
from egoview.formats.model import LabelFile, LabelSet, Row, VideoInfo
from egoview.formats.names import path_per_video
from egoview.formats.values import as_fingerprint, as_source, dump_fingerprint
from egoview.labels import Segment

_IDENTIFIER = re.compile(r"\d+ source=(\w+) track=(\S+)")
_FINGERPRINT = re.compile(r"^NOTE fingerprint (\S+)", re.MULTILINE)
_TAG = re.compile(r"</?[a-z\d][^<>]*>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)? ([^<>]+)>")


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    return {
        target: _header(video) + "".join(_cue(number, segment) for number, segment in enumerate(labels.of(video), 1))
        for video, target in path_per_video(labels.videos, path, ".vtt").items()
    }


def _header(video: VideoInfo) -> str:
    return f"WEBVTT\n\nNOTE fingerprint {dump_fingerprint(video.fingerprint)}\n\n"


def _cue(number: int, segment: Segment) -> str:
    name = f"{number} source={segment.source} track={quote(segment.track)}"
    return dump_cue(name, segment, html.escape(segment.label, quote=False), ".")


def read(text: str) -> LabelFile:
    found = LabelFile("vtt")
    note = _FINGERPRINT.search(text.partition("-->")[0])
    fingerprint = as_fingerprint(note and note[1])
    for cue in read_cues(text, skipped=("WEBVTT", "NOTE", "STYLE", "REGION")):
        row = Row(cue.where, cue.start, cue.end, html.unescape(_TAG.sub("", cue.text)), fingerprint=fingerprint)
        if ours := _IDENTIFIER.fullmatch(cue.name.strip()):
            row.source, row.track = as_source(ours[1]), unquote(ours[2])
        if voice := _VOICE.match(cue.text):
            row.attributes["voice"] = html.unescape(voice[1])
        found.add(row)
    return found
