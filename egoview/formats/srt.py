"""SubRip. It has only text, so the track, and the marks of a point event and a draft, go on lines of their own."""

import re
from dataclasses import replace
from pathlib import Path

from egoview.formats.cues import JOINER, dump_cue, read_cues
from egoview.formats.drafts import dump_mark, take_mark
from egoview.formats.model import LabelFile, LabelSet, Row, VideoInfo
from egoview.formats.names import path_per_video
from egoview.formats.values import as_source
from egoview.labels import DEFAULT_TRACK, Segment

# SRT has no escapes. A joiner after these breaks up tags, styles, entities, arrows and lookalikes of our own lines.
_OPENERS = r"([<{\\]|&(?=\u2060*[\w#])|--(?=\u2060*>)|\[(?=\u2060*(?i:source|track|kind|draft|checked): ))"
_TAG = re.compile(r"</?(?:[ibus]|font\b[^<>]*)>|\{\\[^{}]*\}", re.IGNORECASE)
_REMARKS = re.compile(r"(?:\n\[track: (.*)\] *)?(\n\[kind: point\] *)?(?:\n\[source: (\w+)\] *)?\Z")
"""Version 0.1.0 wrote the source."""
_TIMES = re.compile(r"^ *\d+:\d+:\d+[,.]\d+ *-->", re.MULTILINE)


def render(labels: LabelSet, path: Path) -> dict[Path, str]:
    with_tracks = any(segment.track != DEFAULT_TRACK for segment in labels.segments)
    return {
        target: "".join(_cue(number, video, s, with_tracks) for number, s in enumerate(labels.of(video), 1))
        for video, target in path_per_video(labels.videos, path, ".srt").items()
    }


def _cue(number: int, video: VideoInfo, segment: Segment, with_track: bool) -> str:
    text = _escaped(segment.label)
    if with_track:
        text += f"\n[track: {_escaped(' '.join(segment.track.splitlines()))}]"
    if segment.is_point:
        text += "\n[kind: point]"
    if not segment.checked:
        text += "\n" + dump_mark(replace(segment, note="", modifiers={}))
    return dump_cue(str(number), video.lasting(segment), text, ",")


def _escaped(text: str) -> str:
    return re.sub(_OPENERS, rf"\1{JOINER}", text)


def _unescaped(text: str) -> str:
    return re.sub(_OPENERS + JOINER, r"\1", text)


def recognises(text: str) -> bool:
    return bool(_TIMES.search(text[:200].replace("\r", "\n")))


def read(text: str) -> LabelFile:
    found = LabelFile("srt")
    for cue in read_cues(text):
        row = Row(cue.where, cue.start, cue.end, cue.text)
        row.label = take_mark(row, cue.text)
        if remarks := _REMARKS.search(row.label):
            row.label, row.track, row.point = (
                row.label[: remarks.start()],
                _unescaped(remarks[1] or ""),
                bool(remarks[2]),
            )
            row.source = as_source(remarks[3] or row.source)
        row.label = _unescaped(_TAG.sub("", row.label))
        found.add(row)
    return found
