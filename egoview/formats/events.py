"""Pairing the starts and stops of actions, for files that have a row for each."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import Literal

from egoview.formats.model import LabelFile, Row
from egoview.formats.spelling import likeness

EventKind = Literal["START", "STOP", "TOGGLE", "POINT", "WHOLE"]
"""A toggle starts an action or stops it, and a whole one needs no partner."""
Event = tuple[EventKind, Row]


def paired(events: Iterable[Event], found: LabelFile) -> list[Row]:
    """A stop ends the start that has its label and modifiers, or else one with a like label."""
    rows, lone = [], []
    begun: dict[tuple[object, ...], dict[Hashable, deque[Row]]] = defaultdict(dict)
    for kind, row in sorted(events, key=lambda event: event[1].start):
        if kind in ("WHOLE", "POINT"):
            row.point |= kind == "POINT"
            rows.append(row)
            continue
        own, key = begun[row.media, row.track, likeness(row.label)], (row.label, *row.modifiers.items())
        if kind == "START" or (kind == "TOGGLE" and key not in own):
            own.setdefault(key, deque()).append(row)
        elif own:
            waiting = own[match := key if key in own else next(iter(own))]
            # A start that another follows before any stop has lost its own, and must not take the other's.
            while len(waiting) > 1 and waiting[1].start < row.start:
                lone.append(waiting.popleft())
            first = waiting.popleft()
            first.end, first.note = row.end, "\n".join(filter(None, (first.note, row.note)))
            rows.append(first)
            if not waiting:
                del own[match]
        else:
            found.leave_out(row.where, f"it stops {row.label!r}, which was never started")
    for row in (*lone, *(row for own in begun.values() for waiting in own.values() for row in waiting)):
        found.leave_out(row.where, f"it starts {row.label!r}, which is never stopped")
    return rows
