"""Going through two coders' disagreements, and settling them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from egoview.evaluation import Disagreement
from egoview.session.session import Session
from egoview.session.signals import Signal

_CONTEXT_SECONDS = 0.5
"""Played before and after, since many disagreements last only a few frames."""


class Disagreements:
    changed = Signal()
    """The list, or the current one."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._second = ""
        self.items: list[Disagreement] = []
        self.index = 0

    @property
    def current(self) -> Disagreement | None:
        return self.items[self.index] if self.items else None

    @property
    def open_count(self) -> int:
        return sum(item.settled is None for item in self.items)

    def take(self, second: str, items: Sequence[Disagreement]) -> None:
        """A fresh list for that second coding. The place in it stays, and at first is the first open one."""
        order = {video.name: number for number, video in enumerate(self._session.snapshot.videos)}
        old, self.items = self.current if second == self._second else None, list(items)
        self._second = second
        if old and old.video in order:
            place = bisect_left(
                self.items, (order[old.video], old.start), key=lambda d: (order.get(d.video, 0), d.start)
            )
            self.index = max(min(place, len(self.items) - 1), 0)
        else:
            self.index = self._next_open(0) or 0
        self.changed.emit()

    def go_to(self, index: int) -> None:
        """Play that one in a loop."""
        if not self.items:
            return
        self.index = min(max(index, 0), len(self.items) - 1)
        item, session = self.items[self.index], self._session
        around = item.video, max(item.start - _CONTEXT_SECONDS, 0), item.end + _CONTEXT_SECONDS
        session.playhead.play_spans([around], loop=True)
        session.selection.select_span(item.video, item.start, item.end)
        self.changed.emit()

    def step(self, by: int) -> None:
        self.go_to(self.index + by)

    def settle(self, *, for_second: bool) -> None:
        """Settle the current one for one of the coders, and go on to the next that is open."""
        if (item := self.current) is None:
            return
        session, second, label = self._session, self._second, item.second if for_second else item.first
        suggested = session.snapshot.codings(second)[0].suggestions
        session.edit(lambda project: project.settle(item, label, second, suggested=suggested))
        self.items[self.index] = replace(item, settled=label)
        if (following := self._next_open(self.index)) is None:
            session.playhead.pause()
            session.told.emit("Every disagreement in the list is settled.")
            self.changed.emit()
        else:
            self.go_to(following)

    def _next_open(self, first: int) -> int | None:
        places = (*range(first, len(self.items)), *range(first))
        return next((place for place in places if self.items[place].settled is None), None)
