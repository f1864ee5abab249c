"""The tables that BORIS exports: a row per event (tabular) or a row per interval (aggregated)."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from egoview.formats.boris import NO_VALUE, Observation, observed_rows, playlist
from egoview.formats.model import LabelFile, Playback, Row, Unreadable
from egoview.formats.table import Table, heading
from egoview.formats.tables.columns import Columns
from egoview.formats.tables.mapping import TableMapping
from egoview.formats.tables.rows import Entry
from egoview.formats.videos import looks_like_video

_MEDIA = ("media file name", "media file path", "media file")
_COMMENTS = ("comment", "comment start", "comment stop")
_RESTATED = (
    *("source", "time offset", "total length", "total duration", "media duration", "observation duration", "fps"),
    *("observation type", "image index", "image index start", "image index stop", "coding duration", "fps frame"),
    *("observation duration by subject by observation", *_MEDIA, *_COMMENTS),
)
_PLAYER = re.compile(r"player #\d: ?", re.IGNORECASE)
_KINDS = re.compile("START|STOP|POINT|STATE", re.IGNORECASE)


def mapping(columns: Columns) -> TableMapping | None:
    """The user's variables come before the columns of the event, and may have the same headings."""

    def last(*headings: str) -> str:
        return next((names[-1] for own in headings if (names := columns.called(own))), "")

    kind, start, stop = last("behavior type", "status"), last("start"), last("stop")
    tabular = not (start and stop and columns.names.index(start) > columns.names.index(kind or start) - 1)
    start = last("time") if tabular else start
    if not (start and kind and last("subject") and last("behavior") and columns.mostly(kind, _KINDS.fullmatch)):
        return None
    # A home-made sheet may have the same few headings, and any unit.
    exported = columns.called("observation id", *_MEDIA)
    return TableMapping(
        video="" if exported else None,
        track=last("subject"),
        label=(last("behavior"),),
        start=start,
        end="" if tabular else stop,
        duration="",
        event=kind,
        note="",
        ignore=(*columns.called(*_RESTATED), *(() if tabular else columns.called("duration")[-1:])),
        rows="events" if tabular else "spans",
        unit="seconds" if exported else None,
    )


def gather(table: Table, entries: list[Entry], found: LabelFile) -> list[Row]:
    def getter(*headings: str) -> Callable[[list[str]], str]:
        return table.getter_at(next((table.headings.index(own) for own in headings if own in table.headings), None))

    name, offset, source, shown = getter("observation id"), getter("time offset"), getter("source"), getter(*_MEDIA)
    lengths, total, comments = getter("media duration"), getter("total length"), list(map(getter, _COMMENTS))
    above = [(heading(cells[0]), cells[1].strip()) for cells in table.above if len(cells) > 1]
    stated, seconds = dict(above), table.time_reader(offset, total)
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[name(entry.cells) or stated.get("observation id", "")].append(entry)

    def number(text: str) -> float | None:
        with suppress(Unreadable):
            return seconds(text, "")
        return None

    observations = []
    for title, own in groups.items():
        first = own[0].cells
        files = [part.strip("| ").split(";") for part in _PLAYER.split(source(first))]
        # Some versions name the player only if there are several.
        files = files[1:] or [own for own in files if all(map(looks_like_video, own))]
        listed = _PLAYER.sub("", lengths(first)).partition("|")[0].split(";")
        known = dict(zip(files[0], map(number, listed), strict=False)) if files else {}
        files = files or [[value for key, value in above if key == "player 1" and value]]
        # A table does not say how far a second player is shifted.
        playback = Playback((playlist(files[0], known), *(playlist(more, {}, None) for more in files[1:])))
        if not files[0]:
            # Older tables name only the file that each row falls in, so a file without events goes unnamed.
            names = (shown(entry.cells) for entry in sorted(own, key=lambda entry: entry.row.start))
            files = [[file for file in dict.fromkeys(names) if file not in ("", "NA", "Not found")]]
            playback = Playback((playlist(files[0], {}),), number(total(first)))
        for _, row, cells in own:
            row.note = row.note or "\n".join(filter(None, (comment(cells) for comment in comments)))
            row.attributes = {key: value.strip() for key, value in row.attributes.items() if value.strip() != "NA"}
            row.modifiers = _split_modifiers(row.modifiers)
        shift = seconds(offset(first) or stated.get("time offset") or "0", own[0].row.where)
        observations.append(Observation(title, shift, playback, [(kind, row) for kind, row, _ in own]))
    return observed_rows(observations, found)


def _split_modifiers(modifiers: dict[str, str]) -> dict[str, str]:
    """Older tables have all of an event's values in one cell. No table says what its modifiers are called."""
    if "Modifiers" in modifiers:
        modifiers |= {f"Modifier #{n}": value for n, value in enumerate(modifiers.pop("Modifiers").split("|"), 1)}
    return {name: value for name, value in modifiers.items() if value not in ("", NO_VALUE)}
