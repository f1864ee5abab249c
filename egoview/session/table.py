"""The table of actions: its columns, which rows it shows in which order, and what typing in a cell does."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from heapq import nlargest
from operator import attrgetter
from typing import Any, Literal

import numpy as np

from egoview.errors import InputError
from egoview.labels import Segment
from egoview.labels.lanes import in_order, overlapping, segment_at
from egoview.project import Project
from egoview.session.moving import Moving
from egoview.session.session import Session
from egoview.wording import counted, percent, timecode

Field = Literal["status", "label", "modifier", "video", "start", "end", "length", "note", "confidence", "coder"]
Change = Callable[[Project], object]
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
_LABEL, _VIDEO, _END = Column("label", "Label"), Column("video", "Video"), Column("end", "End")
LABEL_COLUMN = 1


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
            _LABEL,
            *(Column("modifier", modifier.name) for modifier in modifiers),
            *([_VIDEO] if wanted.all_videos else []),
            START,
            _END,
            *(Column(field, field.capitalize()) for field in ("length", "note", "confidence", "coder")),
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


def longest_texts(session: Session) -> dict[Column, list[str]]:
    """Some of the longest names and times that the columns can hold, whichever rows show."""
    track, videos = session.snapshot.track(session.track), session.snapshot.videos
    last = timecode(max((video.duration for video in videos), default=0))
    texts: dict[Column, Iterable[str]] = {
        _LABEL: (label.name for label in track.classes),
        **{Column("modifier", modifier.name): modifier.values for modifier in track.modifiers},
        _VIDEO: (video.name for video in videos),
        START: [last],
        _END: [last],
    }
    return {column: nlargest(5, own, key=len) for column, own in texts.items()}


class Cells:
    """Editing the actions of one set of rows by typing. Each edit is one undo step, and checks a draft."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._became: dict[Segment, Segment] = {}
        """What edited actions are now. The next cell of a row can be typed in before the rows are made again."""

    def editable(self, action: Segment, column: Column, label: str | None = None) -> bool:
        """`label` is one that was just entered for the action, and may not be stored yet."""
        if column.field == "modifier":
            asked = self._session.snapshot.track(action.track).modifiers
            return any(own.name == column.heading and own.applies_to(label or action.label) for own in asked)
        return column.field in ("label", "start", "note") or (column.field == "end" and not action.is_point)

    def offers(self, action: Segment, column: Column, typed: str) -> list[tuple[str, str]]:
        """The scheme's names that fit what was typed, and last a new one. Each comes with its words on screen."""
        if column.field not in ("label", "modifier"):
            return []
        names = self._names(action, column)
        offers = [(name, name) for name in completions(names, typed)]
        if typed and typed not in names and not self._session.snapshot.track(action.track).locked:
            offers.append((typed, f"Add “{typed}”"))
        return offers

    def enter(self, action: Segment, column: Column, text: str) -> None:
        """Raises InputError at once for text that cannot stand, so that the cell can stay open."""
        value = self._time(action, text) if column.numeric else text
        self._change(self._became.get(action, action), column, value)
        self._session.in_order(partial(self._apply, action, column, value))

    def _apply(self, shown: Segment, column: Column, value: str | float) -> None:
        session, action = self._session, self._became.get(shown, shown)
        change, start = self._change(action, column, value)
        selected = session.selection.segments == (action,)

        def follow(_: object) -> None:
            if action.is_point:
                now = next((p for p in session.snapshot.points(action.video, action.track) if p.id == action.id), None)
            else:
                now = segment_at(session.lane(action.video, action.track), start)
            if now:
                self._became[shown] = now
                if selected and not session.selection:
                    session.selection.select_segments([now])

        session.edit(change, follow)

    def _names(self, action: Segment, column: Column) -> Sequence[str]:
        if column.field == "modifier":
            return self._session.snapshot.modifier(column.heading, action.track).values
        kind = "point" if action.is_point else "state"
        return [label.name for label in self._session.classes(action.track) if label.kind == kind]

    def _change(self, action: Segment, column: Column, value: str | float) -> tuple[Change, float]:
        """The edit, and where the action starts after it."""
        if not isinstance(value, str):
            start, end = self._span(action, column, value)
            return lambda project: project.resize(action, start, end), start
        if column.field == "label":
            label, giving = self._name(action, column, value), self._session.typed_labels.giving
            return giving(
                label, action.track, "Relabel", lambda project: project.relabel([action], label)
            ), action.start
        if column.field == "modifier":
            values = {**action.modifiers, column.heading: value and self._name(action, column, value)}
            return lambda project: project.annotate(action, modifiers=values), action.start
        return lambda project: project.annotate(action, note=value), action.start

    def _name(self, action: Segment, column: Column, text: str) -> str:
        noun = "label" if column.field == "label" else column.heading
        if not text:
            raise InputError("An action needs a label. To remove the action, close this cell and press Delete.")
        if text not in self._names(action, column) and self._session.snapshot.track(action.track).locked:
            raise InputError(f"The scheme is locked, and has no {noun} “{text}”.")
        return text

    def _time(self, action: Segment, text: str) -> float:
        """The nearest frame's edge. Only the frames of the video in the player are known here."""
        playhead = self._session.playhead
        if playhead.video != action.video:
            raise InputError(f"The time was not changed, as the player is not in {action.video}. Click the row first.")
        return playhead.nearest_edge(Moving(self._session).time_in(text))

    def _span(self, action: Segment, column: Column, time: float) -> tuple[float, float]:
        if action.is_point:
            return time, time
        start, end = (time, action.end) if column.field == "start" else (action.start, time)
        if start >= end:
            raise InputError("An action must end after it starts.")
        # One wrong digit could otherwise wipe out minutes of finished work.
        others = overlapping(self._session.lane(action.video, action.track), start, end)
        if lost := sum(own.checked and own.id != action.id and start <= own.start and own.end <= end for own in others):
            raise InputError(f"That would cover {counted(lost, 'checked action')}. Delete or merge first.")
        return start, end


def completions(names: Sequence[str], typed: str) -> list[str]:
    """The names that hold the text: that very name first, then those that begin with it."""
    text = typed.casefold()
    fitting = (name for name in names if text in name.casefold())
    return sorted(
        fitting, key=lambda name: (name != typed, name.casefold() != text, not name.casefold().startswith(text))
    )
