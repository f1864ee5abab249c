"""WebVTT. A cue's identifier holds the action's details, so its text is the label alone."""

import html
import re
from pathlib import Path
from urllib.parse import quote, unquote

from egoview.formats.cues import dump_cue, read_cues
from egoview.formats.details import ATTRIBUTE, MODIFIER, dump_details, read_details
from egoview.formats.model import LabelFile, LabelSet, Row, VideoInfo
from egoview.formats.names import path_per_video
from egoview.formats.values import as_fingerprint, dump_fingerprint
from egoview.labels import Segment

_IDENTIFIER = re.compile(r"\d+ source=\w+ track=\S+(?: \S+=\S*)*")
_NESTED = {"modifiers": MODIFIER, "attributes": ATTRIBUTE}
_FINGERPRINT = re.compile(r"^NOTE fingerprint (\S+)", re.MULTILINE)
_TAG = re.compile(r"</?[a-z\d][^<>]*>", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)? ([^<>]+)>")


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    return {
        target: _header(video) + "".join(_cue(number, video, s) for number, s in enumerate(labels.of(video), 1))
        for video, target in path_per_video(labels.videos, path, ".vtt").items()
    }


def _header(video: VideoInfo) -> str:
    return f"WEBVTT\n\nNOTE fingerprint {dump_fingerprint(video.fingerprint)}\n\n"


def _cue(number: int, video: VideoInfo, segment: Segment) -> str:
    details = {"source": segment.source, "track": segment.track, "kind": "point" * segment.is_point}
    details |= (nested := dump_details(segment))
    for key, prefix in _NESTED.items():
        details |= {key: "", **{prefix + name: value for name, value in nested[key].items()}}
    name = " ".join(f"{_quoted(key)}={_quoted(value)}" for key, value in details.items() if value)
    return dump_cue(f"{number} {name}", video.lasting(segment), html.escape(segment.label, quote=False), ".")


def _quoted(text: str) -> str:
    return quote(text, errors="replace")


def _read_identifier(row: Row, identifier: str) -> None:
    pairs = (word.partition("=") for word in identifier.split()[1:])
    details = {unquote(key): unquote(value) for key, _, value in pairs}
    nested = {
        key: {name.removeprefix(prefix): value for name, value in details.items() if name.startswith(prefix)}
        for key, prefix in _NESTED.items()
    }
    read_details(row, {**details, **nested})
    row.track, row.point = details["track"], details.get("kind") == "point"


def read(text: str) -> LabelFile:
    found = LabelFile("vtt")
    note = _FINGERPRINT.search(text.partition("-->")[0])
    fingerprint = as_fingerprint(note and note[1])
    for cue in read_cues(text, skipped=("WEBVTT", "NOTE", "STYLE", "REGION")):
        row = Row(cue.where, cue.start, cue.end, html.unescape(_TAG.sub("", cue.text)), fingerprint=fingerprint)
        if _IDENTIFIER.fullmatch(cue.name.strip()):
            _read_identifier(row, cue.name)
        if voice := _VOICE.match(cue.text):
            row.attributes["voice"] = html.unescape(voice[1])
        found.add(row)
    return found
