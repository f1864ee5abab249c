"""Proposing a mapping: by a column's heading where that is a usual one, and else by what the column holds.

A choice that the table does not settle stays open, and the reader asks for it.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from statistics import median

from egoview.errors import FormatError
from egoview.formats.details import ATTRIBUTE, FIELD, MODIFIER
from egoview.formats.model import Ambiguous, Unreadable
from egoview.formats.table import heading
from egoview.formats.tables.columns import LABELS, Columns, event_kind, time_heading
from egoview.formats.tables.mapping import ROLES, TableMapping
from egoview.formats.times import is_time_of_day, time_reader

_VIDEOS = ("video", "video name", "video file", "video id", "file", "file name", "filename")
_PERHAPS_VIDEOS = {
    *("video", "videoname", "vid", "clip", "recording", "movie", "media", "film", "footage", "observation"),
    *("vidéo", "vídeo", "datei", "dateiname", "aufnahme", "fichier", "archivo", "opname"),
}
_ONE_TO_A_VIDEO = {*_PERHAPS_VIDEOS, "session", "take", "participant", "pid"}
_NOTES = ("note", "notes", "comment", "comments", "remark", "remarks")
_FEWEST_SAMPLES = 4


def with_names(given: TableMapping, columns: Columns) -> TableMapping:
    """With each of its columns spelled as the table does."""

    def name_of(column: str, role: str) -> str:
        numbered = columns.names[int(column) - 1 :][:1] if column.isdecimal() and int(column) else []
        names = [column] if column in columns.names else columns.called(heading(column)) or numbered
        if len(names) != 1:
            raise Ambiguous(f"it has no one column called {column!r}. It has {', '.join(columns.names)}", role)
        return names[0]

    for role in ROLES:
        if own := given.columns(role):
            given = given.with_columns(role, tuple(name_of(column, role) for column in own))
    return given


def proposed(mapping: TableMapping, columns: Columns) -> TableMapping:
    for step in (_named_columns, _named_times, _unnamed_times, _video, _event, _unit, _rows, _labels, _frames):
        mapping = mapping.filled_from(step(mapping, columns))
    return mapping.filled_from(TableMapping(end="", duration="", ignore=()))


def _free(names: Iterable[str], mapping: TableMapping) -> list[str]:
    taken = mapping.roles()
    return [name for name in names if name not in taken and not name.startswith((FIELD, ATTRIBUTE, MODIFIER))]


def _first(names: Iterable[str], mapping: TableMapping) -> str:
    return "".join(_free(names, mapping)[:1])


def _named_columns(mapping: TableMapping, columns: Columns) -> TableMapping:
    return TableMapping(
        track=_first(columns.called("track", "tier"), mapping) or None,
        note=_first(columns.called(*_NOTES), mapping),
        coder=_first(columns.called("coder"), mapping),
        modifiers=tuple(name for name, own in columns.headings.items() if own.startswith("modifier")),
    )


def _named_times(mapping: TableMapping, columns: Columns) -> TableMapping:
    found = {name: time_heading(name) for name in _free(columns.names, mapping) if columns.headings[name]}
    found = {name: own for name, own in found.items() if own.role and (own.exact or name in columns.times)}

    def best(*roles: str, unit: str | None = None) -> str | None:
        def rank(name: str) -> tuple[object, ...]:
            role, own_unit, exact = found[name]
            # Frames need a convention, so times are preferred, but an end is best in the unit of its start.
            frames = (own_unit == "frames") != (unit == "frames")
            return name not in columns.times, roles.index(role), not exact, frames, own_unit != unit

        ranked = sorted((name for name in found if found[name].role in roles), key=rank)
        if len(ranked) < 2 or rank(ranked[0]) != rank(ranked[1]) or found[ranked[0]].unit != found[ranked[1]].unit:
            return next(iter(ranked), None)
        # Of two equal candidates, such as "trial start" and "look start", either will do only if they agree.
        pairs = _seconds(columns, *ranked[:2])
        return ranked[0] if all(abs(one - other) < 1 for one, other in pairs) else ""

    start = mapping.start or best("start", "time")
    unit = time_heading(start).unit if start else None
    end = "" if mapping.duration else best("end", unit=unit)
    return TableMapping(start=start, end=end, duration="" if mapping.end or end else best("duration", unit=unit))


def _unnamed_times(mapping: TableMapping, columns: Columns) -> TableMapping:
    """Two columns of times, of which the second is never the smaller, are a start and an end."""
    if mapping.start is not None:
        return TableMapping()
    names = _free(columns.times, mapping)
    if len(names) > 2:
        names = [name for name in names if not _is_running_number(columns.cells(name))]
    if len(names) > 2:
        # A number that stands apart from the times, such as a score after the label, is none of them.
        beside = {name for pair in pairwise(columns.names) if set(pair) <= set(names) for name in pair}
        names = [name for name in names if name in beside]
    if len(names) == 1:
        return TableMapping(start=names[0])
    if len(names) in (2, 3) and not (mapping.end or mapping.duration) and are_spans(columns, *names):
        return TableMapping(start=names[0], end=names[1], ignore=tuple(names[2:]))
    return TableMapping()


def are_spans(columns: Columns, *names: str) -> bool:
    """Whether nearly all rows have a start and an end in these columns, and in a third the length between them."""
    rows = _seconds(columns, *names)
    fitting = sum(start <= end and all(abs(end - start - own) < 0.011 for own in rest) for start, end, *rest in rows)
    return bool(rows) and fitting >= 0.8 * len(rows)


def _is_running_number(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) > 1 and numbers[0] < 2 and all(b == a + 1 or b == numbers[0] for a, b in pairwise(numbers))


def _video(mapping: TableMapping, columns: Columns) -> TableMapping:
    """A column of videos that went unnoticed would put all their rows on one."""
    if mapping.video is not None or (named := _first(columns.called(*_VIDEOS), mapping)):
        return TableMapping(video=mapping.video if mapping.video is not None else named)
    free = [name for name in _free(columns.names, mapping) if columns.headings[name] not in LABELS]
    likely = [name for name in free if _PERHAPS_VIDEOS.intersection(columns.headings[name].split())]
    # The last column of text is needed for the labels.
    texts = [name for name in free if name in columns.texts and (mapping.label or _free(columns.texts, mapping)[1:])]
    holding = (name for name in dict.fromkeys(likely + texts) if columns.videos_in(name))
    plain = (name for name in likely if name in texts and set(columns.headings[name].split()[1:]) <= {"id", "name"})
    video = next(holding, "") or next(plain, "")
    return TableMapping(video=video or (None if any(_numbers_recordings(name, columns) for name in free) else ""))


def _numbers_recordings(name: str, columns: Columns) -> bool:
    """Whether a column, such as one of sessions s1 and s2, may stand for videos under names that the project lacks."""
    words = [word for word in columns.headings[name].split() if word not in ("id", "name", "no", "number")]
    if len(words) != 1 or words[0] not in _ONE_TO_A_VIDEO:
        return False
    cells = list(filter(None, columns.cells(name)))
    return are_numbered(cells) and not (len(set(cells)) == len(cells) and _is_running_number(cells))


def are_numbered(cells: list[str]) -> bool:
    """Whether they hold several names, each with a number in it."""
    return len(names := set(filter(None, cells))) > 1 and all(any(map(str.isdigit, name)) for name in names)


def _event(mapping: TableMapping, columns: Columns) -> TableMapping:
    texts = _free(columns.texts, mapping)
    possible = not mapping.end and (len(texts) > 1 or mapping.label or set(columns.called(*LABELS)) - set(texts))
    event = _first((name for name in texts if possible and columns.mostly(name, event_kind)), mapping)
    # Two subjects may do the same at once, and their events must not be paired with each other.
    return TableMapping(event=event, track=_first(columns.called("subject") if event else (), mapping))


def _unit(mapping: TableMapping, columns: Columns) -> TableMapping:
    if not mapping.start:
        return TableMapping()
    if columns.mostly(mapping.start, is_time_of_day):
        return TableMapping(unit="clock")
    if not columns.is_numeric(mapping.start):
        return TableMapping(unit="hours" if time_heading(mapping.start).unit == "hours" else "seconds")
    return TableMapping(unit=time_heading(mapping.start).unit or time_heading(mapping.end or "").unit)


def _rows(mapping: TableMapping, columns: Columns) -> TableMapping:
    stops = mapping.event and "STOP" in map(event_kind, set(columns.cells(mapping.event)))
    if mapping.end or (mapping.duration and not stops):
        return TableMapping(rows="spans")
    if mapping.event or not mapping.start:
        return TableMapping(rows="events" if mapping.event else None)
    steps = [later - earlier for (earlier,), (later,) in pairwise(_seconds(columns, mapping.start)) if later > earlier]
    step = median(steps) if len(steps) >= _FEWEST_SAMPLES - 1 else 0
    # Times that were rounded, such as those of frames, are only nearly regular.
    if step and sum(abs(own - step) <= 0.1 * step for own in steps) >= 0.8 * len(steps):
        return TableMapping(rows="samples")
    return TableMapping(rows="points" if time_heading(mapping.start).role == "time" else None)


def _labels(mapping: TableMapping, columns: Columns) -> TableMapping:
    texts, named = _free(columns.texts, mapping), _free(columns.called(*LABELS), mapping)
    if mapping.rows == "samples":
        flags = [name for name in _free(columns.times, mapping) if set(columns.cells(name)) <= {"", "0", "1"}]
        return TableMapping(label=tuple(dict.fromkeys(named[:1] + texts or flags)) or None)
    if named:
        twins = len(columns.called(columns.headings[named[0]])) > 1
        return TableMapping(label=None if twins else (named[0],))
    texts = [name for name in texts if "label" in columns.headings[name]] or texts
    return TableMapping(label=(texts[0],) if len(texts) == 1 else None)


def _frames(mapping: TableMapping, columns: Columns) -> TableMapping:
    """A frame 0 shows where the count begins. Actions that follow on each other show whether an end is included."""
    if mapping.unit != "frames" or not mapping.start:
        return TableMapping()
    starts = {start for (start,) in _seconds(columns, mapping.start)}
    first = 0 if 0 in starts else 1 if mapping.rows == "samples" and min(starts, default=0) == 1 else None
    ends = {end for (end,) in _seconds(columns, mapping.end)} if mapping.end else set()
    excluded, included = (bool(starts & {end + gap for end in ends}) for gap in (0, 1))
    return TableMapping(
        first_frame=first, end_frame=None if excluded == included else "included" if included else "excluded"
    )


def _seconds(columns: Columns, *names: str) -> list[list[float]]:
    """The rows that have a time in all these columns, read without regard to units."""
    read = time_reader((), ".,", rate=100)
    rows = []
    for cells in zip(*map(columns.cells, names), strict=True):
        with suppress(Unreadable, FormatError):
            rows.append([read(cell, "") for cell in cells])
    return rows
