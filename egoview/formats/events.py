"""Pairing the starts and stops of actions, for files that have a row for each."""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Literal

from egoview.formats.model import LabelFile, Row

EventKind = Literal["START", "STOP", "TOGGLE", "POINT", "WHOLE"]
"""A toggle starts an action or stops it, and a whole one needs no partner."""
Event = tuple[EventKind, Row]


def paired(events: Iterable[Event], found: LabelFile) -> list[Row]:
    """A stop ends the start that has its modifiers, or else another of its label. Events left over are reported."""
    rows, lone = [], []
    begun: dict[tuple[object, ...], dict[tuple[tuple[str, str], ...], deque[Row]]] = defaultdict(dict)
    for kind, row in sorted(events, key=lambda event: event[1].start):
        if kind in ("WHOLE", "POINT"):
            row.point |= kind == "POINT"
            rows.append(row)
            continue
        own, key = begun[row.media, row.track, row.label], tuple(row.modifiers.items())
        if kind == "START" or (kind == "TOGGLE" and key not in own):
            own.setdefault(key, deque()).append(row)
        elif own:
            waiting = own[key := key if key in own else next(iter(own))]
            # A start that another follows before any stop has lost its own, and must not take the other's.
            while len(waiting) > 1 and waiting[1].start < row.start:
                lone.append(waiting.popleft())
            first = waiting.popleft()
            first.end, first.note = row.end, "\n".join(filter(None, (first.note, row.note)))
            rows.append(first)
            if not waiting:
                del own[key]
        else:
            found.leave_out(row.where, f"it stops {row.label!r}, which was never started")
    for row in (*lone, *(row for own in begun.values() for waiting in own.values() for row in waiting)):
        found.leave_out(row.where, f"it starts {row.label!r}, which is never stopped")
    return rows
