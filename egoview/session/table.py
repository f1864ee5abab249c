"""The table of actions: its columns, which rows it shows in which order, and what typing in a cell does."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any, Literal

import numpy as np

from egoview.errors import InputError
from egoview.labels import Segment
from egoview.labels.lanes import in_order, overlapping
from egoview.project import Project
from egoview.session.moving import Moving
from egoview.session.session import Session
from egoview.wording import counted, percent, timecode

Field = Literal["status", "label", "modifier", "video", "start", "end", "length", "note", "confidence", "coder"]
_TEXTS: dict[Field, Callable[[Segment], str]] = {
    "start": lambda action: timecode(action.start),
    "end": lambda action: "" if action.is_point else timecode(action.end),
    "length": lambda action: "" if action.is_point else f"{action.end - action.start:.2f} s",
    "confidence": lambda action: "" if action.confidence is None else percent(action.confidence),
}
_NUMBERS: dict[Field, Callable[[Segment], float]] = {
    "length": lambda action: action.end - action.start,
    "confidence": lambda action: np.inf if action.confidence is None else action.confidence,
}
_IN_TIME_ORDER = ("video", "start", "end")
_start = attrgetter("start")


@dataclass(frozen=True)
class Column:
    field: Field
    heading: str
    """For a modifier, its name."""

    @property
    def numeric(self) -> bool:
        return self.field in _TEXTS

    def text(self, action: Segment) -> str:
        if self.field == "modifier":
            return action.modifiers.get(self.heading, "")
        return _TEXTS[self.field](action) if self.numeric else getattr(action, self.field)

    def sort_keys(self, actions: Sequence[Segment]) -> Sequence[Any]:
        if self.field in _IN_TIME_ORDER:
            return range(len(actions))
        if self.field in _NUMBERS:
            return list(map(_NUMBERS[self.field], actions))
        return [self.text(action).casefold() for action in actions]


START = Column("start", "Start")


@dataclass(frozen=True)
class Filter:
    text: str = ""
    """Words that must all be in the label, the modifiers' values, the note, the attributes or the video's name."""
    label: str = ""
    status: str = ""
    all_videos: bool = False

    def keep(self, actions: Sequence[Segment]) -> Sequence[Segment]:
        if self.label:
            actions = [action for action in actions if action.label == self.label]
        if self.status:
            actions = [action for action in actions if action.status == self.status]
        for word in self.text.casefold().split():
            actions = [action for action in actions if word in self._words(action)]
        return actions

    def _words(self, action: Segment) -> str:
        # Within one video, its name would match every row.
        video = action.video if self.all_videos else ""
        texts = (action.label, action.note, video, *action.modifiers.values(), *action.attributes.values())
        return " ".join(texts).casefold()


class Rows:
    """The current track's actions and point events that pass a filter, in order. They stay as they are when made."""

    def __init__(self, session: Session, wanted: Filter, by: Column = START, descending: bool = False) -> None:
        videos = [video.name for video in session.snapshot.videos]
        modifiers = session.snapshot.track(session.track).modifiers
        self.columns = [
            Column("status", ""),
            Column("label", "Label"),
            *(Column("modifier", modifier.name) for modifier in modifiers),
            *([Column("video", "Video")] if wanted.all_videos else []),
            START,
            *(Column(field, field.capitalize()) for field in ("end", "length", "note", "confidence", "coder")),
        ]
        self.total = 0
        """How many rows these videos would have without the filter."""
        self._actions: list[Segment] = []
        self._ranges: dict[str, tuple[int, int]] = {}
        for video in videos if wanted.all_videos else filter(None, [session.playhead.video]):
            lane, points = session.lane(video), session.snapshot.points(video, session.track)
            first = len(self._actions)
            self._actions += wanted.keep(in_order(lane, points) if points else lane)
            self._ranges[video] = first, len(self._actions)
            self.total += len(lane) + len(points)
        self.sorted_by = by if by in self.columns else START
        keys = self.sorted_by.sort_keys(self._actions)
        self._order = sorted(range(len(keys)), key=keys.__getitem__, reverse=descending)
        self._rows = np.argsort(self._order, kind="stable")

    def __len__(self) -> int:
        return len(self._actions)

    def __getitem__(self, row: int) -> Segment:
        return self._actions[self._order[row]]

    def row_of(self, action: Segment) -> int | None:
        first, stop = self._ranges.get(action.video, (0, 0))
        for index in range(bisect_left(self._actions, action.start, first, stop, key=_start), stop):
            own = self._actions[index]
            if own.start != action.start:
                break
            if (own.end, own.label, own.track) == (action.end, action.label, action.track):
                return int(self._rows[index])
        return None

    def runs_of(self, actions: Iterable[Segment]) -> list[tuple[int, int]]:
        """The first and last row of each unbroken run of these actions."""
        rows = np.unique([row for row in map(self.row_of, actions) if row is not None])
        runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
        return [(int(run[0]), int(run[-1])) for run in runs if len(run)]


class Cells:
    """Editing one field of one action by typing. Each edit is one undo step, and checks a draft."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._became: dict[Segment, Segment] = {}
        """What the last edited action is now. The next cell of its row can be opened before the edit shows."""

    def editable(self, action: Segment, column: Column) -> bool:
        if column.field == "modifier":
            asked = self._session.snapshot.track(action.track).modifiers
            return any(own.name == column.heading and own.applies_to(action.label) for own in asked)
        return column.field in ("label", "start", "note") or (column.field == "end" and not action.is_point)

    def choices(self, action: Segment, column: Column) -> Sequence[str]:
        """The names that the scheme offers for a label or a modifier."""
        if column.field == "modifier":
            return self._session.snapshot.modifier(column.heading, action.track).values
        kind = "point" if action.is_point else "state"
        return [label.name for label in self._session.classes(action.track) if label.kind == kind]

    def enter(self, action: Segment, column: Column, text: str) -> None:
        """Raises InputError at once for text that cannot stand, so that the cell can stay open."""
        if text.strip() != column.text(action).strip():
            self._change(self._became.get(action, action), column, text.strip())
            self._session.in_order(partial(self._apply, action, column, text.strip()))

    def begin(self) -> None:
        """A row is opened as it now stands."""
        self._became = {}

    def _apply(self, shown: Segment, column: Column, text: str) -> None:
        session, action = self._session, self._became.get(shown, shown)
        change, start = self._change(action, column, text)
        selected = session.selection.segments == (action,)

        def follow(_: object) -> None:
            lane = (
                session.snapshot.points(action.video, action.track) if action.is_point else session.lane(action.video)
            )
            found = (own for own in lane if own.start == start and (own.id == action.id or not own.is_point))
            if now := next(found, None):
                self._became = {shown: now}
                if selected and session.selection.segments in ((), (now,)):
                    session.selection.select_segments([now])

        session.edit(change, follow)

    def _change(self, action: Segment, column: Column, text: str) -> tuple[Callable[[Project], object], float]:
        """The edit, and where the action starts after it."""
        if column.field == "note":
            return lambda project: project.annotate(action, note=text), action.start
        if column.field == "label":
            label = self._name(action, column, text)
            return lambda project: project.relabel([action], label), action.start
        if column.field == "modifier":
            values = {**action.modifiers, column.heading: text and self._name(action, column, text)}
            return lambda project: project.annotate(action, modifiers=values), action.start
        start, end = self._span(action, column, text)
        return lambda project: project.resize(action, start, end), start

    def _name(self, action: Segment, column: Column, text: str) -> str:
        noun = "label" if column.field == "label" else column.heading
        if not text:
            raise InputError("An action needs a label. To remove the action, close this cell and press Delete.")
        if text not in self.choices(action, column) and self._session.snapshot.track(action.track).locked:
            raise InputError(f"The scheme is locked, and has no {noun} “{text}”.")
        return text

    def _span(self, action: Segment, column: Column, text: str) -> tuple[float, float]:
        playhead = self._session.playhead
        if playhead.video != action.video:
            playhead.seek(action.video, action.start)
        time = playhead.nearest_edge(Moving(self._session).time_in(text))
        if action.is_point:
            return time, time
        start, end = (time, action.end) if column.field == "start" else (action.start, time)
        if start >= end:
            raise InputError("An action must end after it starts.")
        # One wrong digit could otherwise wipe out minutes of finished work.
        others = overlapping(self._session.lane(action.video), start, end)
        if lost := sum(own.checked and own.id != action.id and start <= own.start and own.end <= end for own in others):
            raise InputError(f"That would cover {counted(lost, 'checked action')}. Delete or merge first.")
        return start, end
