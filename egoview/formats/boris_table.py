"""The tables that BORIS exports: a row per event (tabular) or a row per interval (aggregated)."""

import csv

from egoview.formats.boris import Observation, gather
from egoview.formats.model import LabelFile, Row, Unreadable
from egoview.formats.table import Table, heading

_KINDS = {"START": "START", "STOP": "STOP", "POINT": "WHOLE", "STATE": "WHOLE"}
_MEDIA = ("media file name", "media file path", "media file")
_COMMENTS = ("comment", "comment start", "comment stop")
_USED = ("subject", "behavior", "behavior type", "status", "time", "start", "stop", "source", "time offset")
_OF_THE_MEDIA = ("total length", "total duration", "media duration", "observation duration", "observation type", "fps")
_RESTATED = ("duration", "image index", "image index start", "image index stop")


def is_header(headings: set[str]) -> bool:
    timed = "time" in headings or headings >= {"start", "stop"}
    return timed and headings >= {"subject", "behavior"} and bool(headings & {"behavior type", "status"})


def read(table: Table) -> LabelFile:
    subject, behaviour = table.getter("subject"), table.getter("behavior")
    kind, name = table.getter("status", "behavior type"), table.getter("observation id")
    start, stop = table.getter("start", "time"), table.getter("stop", "time")
    offset, played, shown = table.getter("time offset"), table.getter("source"), table.getter(*_MEDIA)
    comments = [table.getter(comment) for comment in _COMMENTS]
    seconds = table.time_reader(start, stop)
    others = table.other_columns((*_USED, *_MEDIA, *_COMMENTS, *_OF_THE_MEDIA, *_RESTATED))
    modifiers = [column for column in others if table.headings[column].startswith("modifier")]
    preamble = csv.reader(table.preamble, delimiter=table.delimiter)
    above = [(heading(cells[0]), cells[1].strip()) for cells in preamble if len(cells) > 1]
    stated = dict(above)

    observations: dict[str, Observation] = {}
    for where, cells in table.records:
        if kind(cells).upper() not in _KINDS:
            raise Unreadable(f"{where} has the type {kind(cells)!r:.60}, not START, STOP, STATE or POINT")
        title = name(cells) or stated.get("observation id", "")
        if title not in observations:
            media = _first_player(played(cells)) or tuple(value for key, value in above if key == "player 1")
            shift = seconds(offset(cells) or stated.get("time offset") or "0", where)
            observations[title] = Observation(title, shift)
            observations[title].play(media)
        observation = observations[title]
        # Older tables name only the file that each row falls in.
        if not played(cells) and shown(cells) not in ("", "NA", *observation.media):
            observation.play((shown(cells),))
        row = Row(where, seconds(start(cells), where), seconds(stop(cells), where), behaviour(cells))
        row.track, row.note = subject(cells), "\n".join(filter(None, (comment(cells) for comment in comments)))
        row.attributes = {
            key: cells[column].strip()
            for column, key in others.items()
            if column not in modifiers and cells[column].strip() not in ("", "NA")
        }
        if modifier := "|".join(filter(None, (cells[column].strip() for column in modifiers))):
            row.attributes["modifier"] = modifier
        observation.events.append((_KINDS[kind(cells).upper()], row))
    found = gather("boris-table", list(observations.values()))
    for row in found.rows:
        # A table does not name its modifiers, so the checksum misses them. A draft has none until someone gives one.
        if row.checksum and "modifier" in row.attributes:
            row.status = "checked"
    return found


def _first_player(source: str) -> tuple[str, ...]:
    """The files in "player #1:a.mp4;b.mp4|player #2:c.mp4"."""
    player, _, files = source.partition("|")[0].partition(":")
    return tuple(filter(None, map(str.strip, files.split(";")))) if heading(player) == "player 1" else ()
