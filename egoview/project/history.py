"""The one writer: a project's current snapshot, and the steps that undo and redo go through."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from egoview.errors import ProjectError
from egoview.project.snapshot import Snapshot
from egoview.project.storage.folder import ProjectFolder
from egoview.project.transaction import Transaction

UNDO_STEPS = 2000


class _Step(NamedTuple):
    title: str
    state: Snapshot


class History:
    def __init__(self, folder: ProjectFolder) -> None:
        self.folder = folder
        self.coder = ""
        self.lock = threading.RLock()
        """Held for every write to the store. Reading `snapshot` or a setting needs no lock."""
        self.footage_listeners: list[Callable[[], object]] = []
        """Called, with the lock held, after a change to the videos or their excluded spans."""
        self._snapshot = folder.store.load()
        self._closed = False
        self._edit: Transaction | None = None
        self._undo: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._redo: deque[_Step] = deque()

    def close(self) -> None:
        with self.lock, closing(self.folder):
            self._closed = True
            if self._snapshot.lanes and (self._undo or self._redo):
                self.folder.backups.take(self.folder.store)
            self.forget_steps()

    @property
    def snapshot(self) -> Snapshot:
        """The state after the last finished step. A thread that is inside a step sees its own edits."""
        edit = self._edit
        return edit.state if edit and edit.thread == threading.get_ident() else self._snapshot

    @contextmanager
    def step(self, title: str) -> Iterator[Transaction]:
        """Make the edits inside the block one undo step, saved together or not at all."""
        with self.lock:
            self.require_writer()
            outermost = self._edit is None
            edit = self._edit = self._edit or Transaction(self._snapshot, self.coder)
            before = edit.state
            try:
                yield edit
            except BaseException:
                edit.state = before
                raise
            finally:
                if outermost:
                    self._edit = None
            if outermost and edit.state != self._snapshot:
                self._publish(edit.state, title, self._undo, self._redo.clear)

    def undo(self) -> bool:
        """Take back the last step since the project was opened. False if there is none."""
        return self._restore(self._undo, self._redo)

    def redo(self) -> bool:
        return self._restore(self._redo, self._undo)

    @property
    def titles(self) -> tuple[str | None, str | None]:
        """Of the steps that undo and redo would take."""
        return self._undo[-1].title if self._undo else None, self._redo[-1].title if self._redo else None

    def forget_steps(self) -> None:
        self._undo.clear()
        self._redo.clear()

    def amend(self, change: Callable[[Snapshot], Snapshot]) -> None:
        """Apply a change that no undo takes back, to the present and to every earlier step."""
        with self.lock:
            state = change(self._snapshot)
            if not self.folder.read_only:
                self.folder.store.save(self._snapshot, state)
            self._snapshot = state
            if self._edit:
                self._edit.state = change(self._edit.state)
            for steps in (self._undo, self._redo):
                for index, step in enumerate(list(steps)):
                    steps[index] = _Step(step.title, change(step.state))

    def setting(self, name: str) -> Any:
        """A JSON value kept by `remember`, or None."""
        return self.folder.store.setting(name)

    def remember(self, name: str, value: Any) -> None:
        """Keep a JSON value with the project, outside the undo history."""
        with self.lock:
            self.require_writer()
            self.folder.store.save_setting(name, value)

    def require_open(self) -> None:
        if self._closed:
            raise ProjectError(f"{self.folder.path} is closed.")

    def require_writer(self) -> None:
        self.require_open()
        if self.folder.read_only:
            raise ProjectError(f"{self.folder.path} is open for reading only.")

    def require_no_step(self) -> None:
        if (edit := self._edit) and edit.thread == threading.get_ident():
            raise ProjectError("Inside a step, a project can be edited, but not undone, analysed, purged or closed.")

    def _restore(self, source: deque[_Step], opposite: deque[_Step]) -> bool:
        with self.lock:
            self.require_no_step()
            if not source:
                return False
            self._publish(source[-1].state, source[-1].title, opposite, source.pop)
            return True

    def _publish(self, state: Snapshot, title: str, way_back: deque[_Step], once_saved: Callable[[], object]) -> None:
        before = self._snapshot
        if before.lanes:
            self.folder.backups.take_if_due(self.folder.store)
        self.folder.store.save(before, state)
        self._snapshot = state
        way_back.append(_Step(title, before))
        once_saved()
        if state.videos != before.videos:
            for listener in self.footage_listeners:
                listener()
