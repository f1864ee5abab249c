"""The one writer: a project's lock, its current snapshot and its undo history."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from filelock import FileLock, Timeout

from egoview.errors import ProjectError
from egoview.files import real_path
from egoview.labels import DEFAULT_TRACK, Track
from egoview.labels.lanes import new_id
from egoview.project.snapshot import Snapshot
from egoview.project.storage.backups import Backups
from egoview.project.storage.departures import Departure, departures, record
from egoview.project.storage.store import STORE_NAME, Store
from egoview.project.transaction import Transaction

StrPath = str | PathLike[str]
UNDO_STEPS = 2000
_OWN_FOLDERS = ("cache", "models", "backups")
OWN_NAMES = (STORE_NAME, f"{STORE_NAME}-journal", "lock", *_OWN_FOLDERS)


class _Step(NamedTuple):
    title: str
    state: Snapshot


def is_project(path: StrPath) -> bool:
    return os.path.isfile(Path(path) / STORE_NAME)  # noqa: PTH113


@contextmanager
def explained(action: str) -> Iterator[None]:
    """Turn the system's errors, such as a full disk, into a sentence."""
    try:
        yield
    except OSError as error:
        raise ProjectError(f"Could not {action}: {error.strerror or error}.") from error


class ProjectCore:
    def __init__(self, path: StrPath, *, read_only: bool = False) -> None:
        self.path = real_path(path)
        self.read_only = read_only or not _writable(self.path)
        self.coder = ""
        """The name stamped on edits."""
        if not is_project(self.path):
            raise ProjectError(f"{self.path} is not an egoview project: it holds no {STORE_NAME}.{_hint(self.path)}")
        self._closed = False
        self._lock = threading.RLock()
        self._draft: Transaction | None = None
        self._undo: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._redo: deque[_Step] = deque()
        self._attach()
        try:
            self._snapshot = self._store.load()
            self._departures = departures(self._store)
            self._id: str | None = self.setting("id")
            if not (self.read_only or self._id):
                with suppress(ProjectError):  # A full disk must not keep the project shut.
                    self.remember("id", identity := new_id())
                    self._id = identity
        except BaseException:
            self._resources.close()
            raise

    @classmethod
    def create(cls, path: StrPath) -> Self:
        """Make a project in the folder `path`, and open it."""
        folder = real_path(path)
        with explained(f"create {folder}"):
            folder.mkdir(parents=True, exist_ok=True)
            with _writing_lock(folder):
                if is_project(folder):
                    raise ProjectError(f"{folder} already holds a project. Open it, or choose another folder.")
                if taken := [name for name in _OWN_FOLDERS if (folder / name).exists()]:
                    raise ProjectError(
                        f"{folder} already holds {taken[0]!r}, which a project would overwrite.{_hint(folder)}"
                    )
                Store.create(folder / STORE_NAME, Snapshot(tracks=(Track(DEFAULT_TRACK, id=new_id()),)))
        return cls(folder)

    @classmethod
    def open(cls, path: StrPath, *, read_only: bool = False) -> Self:
        """Open a project. One process may write to it at a time, while any number read.

        A project in a place that cannot be written to opens with `read_only` set.
        """
        return cls(path, read_only=read_only)

    def close(self) -> None:
        with self._lock, self._resources:
            self._closed = True
            if self._snapshot.lanes and (self._undo or self._redo):
                self._backups.take(self._store)
            self._undo.clear()
            self._redo.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def snapshot(self) -> Snapshot:
        """The state after the last finished step. A thread that is inside a step sees its own edits."""
        edit = self._draft
        return edit.state if edit and edit.thread == threading.get_ident() else self._snapshot

    @contextmanager
    def step(self, title: str) -> Iterator[Transaction]:
        """Make the edits inside the block one undo step, saved together or not at all."""
        with self._lock:
            self._require_writer()
            outermost = self._draft is None
            edit = self._draft = self._draft or Transaction(self._snapshot, self.coder)
            before = edit.state
            try:
                yield edit
            except BaseException:
                edit.state = before
                raise
            finally:
                if outermost:
                    self._draft = None
            if outermost and edit.state != self._snapshot:
                self._move(edit.state, title, self._undo, self._redo.clear)

    def undo(self) -> bool:
        """Take back the last step since the project was opened. False if there is none."""
        return self._travel(self._undo, self._redo)

    def redo(self) -> bool:
        return self._travel(self._redo, self._undo)

    @property
    def undo_title(self) -> str | None:
        return self._undo[-1].title if self._undo else None

    @property
    def redo_title(self) -> str | None:
        return self._redo[-1].title if self._redo else None

    def setting(self, name: str) -> Any:
        """A JSON value kept by `remember`, or None."""
        with self._lock:
            return self._store.setting(name)

    def remember(self, name: str, value: Any) -> None:
        """Keep a JSON value with the project, outside the undo history."""
        with self._lock:
            self._require_writer()
            self._store.save_setting(name, value)

    def _attach(self) -> None:
        self._backups = Backups(self.path)
        with ExitStack() as resources:
            if not self.read_only:
                resources.enter_context(_writing_lock(self.path))
            self._store = Store(self.path / STORE_NAME, self.path, read_only=self.read_only)
            resources.callback(self._store.close)
            self._resources: ExitStack = resources.pop_all()

    @contextmanager
    def _detached(self) -> Iterator[None]:
        """Hold no file open for a while. The block may change `path`."""
        self._resources.close()
        try:
            yield
        finally:
            self._attach()

    def _record_departure(self, gone: Departure) -> None:
        with self._lock:
            record(self._store, gone)
            self._departures = departures(self._store)

    def _require_writer(self) -> None:
        if self._closed or self.read_only:
            raise ProjectError(f"{self.path} is {'closed' if self._closed else 'open for reading only'}.")

    def _require_no_step(self) -> None:
        if (edit := self._draft) and edit.thread == threading.get_ident():
            raise ProjectError("Inside a step, a project can be edited, but not undone, analysed, purged or closed.")

    def _travel(self, source: deque[_Step], trail: deque[_Step]) -> bool:
        with self._lock:
            self._require_no_step()
            if not source:
                return False
            self._move(source[-1].state, source[-1].title, trail, source.pop)
            return True

    def _move(self, state: Snapshot, title: str, trail: deque[_Step], once_saved: Callable[[], object]) -> None:
        before = self._snapshot
        if before.lanes:
            self._backups.take_if_due(self._store)
        self._store.save(before, state)
        self._snapshot = state
        trail.append(_Step(title, before))
        once_saved()
        if state.videos != before.videos:
            self._footage_changed()

    def _amend(self, change: Callable[[Snapshot], Snapshot]) -> None:
        """Apply a change that no undo takes back, to the present and to all of history."""
        with self._lock:
            state = change(self._snapshot)
            if not self.read_only:
                self._store.save(self._snapshot, state)
            self._snapshot = state
            if self._draft:
                self._draft.state = change(self._draft.state)
            for steps in (self._undo, self._redo):
                for index, step in enumerate(list(steps)):
                    steps[index] = _Step(step.title, change(step.state))

    def _footage_changed(self) -> None:
        """Called, with the lock held, after a step that changed the videos or their excluded spans."""


def _writable(folder: Path) -> bool:
    """On Windows `os.access` knows nothing of permissions, so the lock file is tried as well."""
    if not (is_project(folder) and os.access(folder, os.W_OK) and os.access(folder / STORE_NAME, os.W_OK)):
        return False
    try:
        (folder / "lock").open("a").close()
    except PermissionError:
        return False
    except OSError:
        pass  # Taking the lock names the cause.
    return True


def _hint(folder: Path) -> str:
    copies = Backups(folder).files()
    return f" To restore its project, copy {copies[-1]} to {folder / STORE_NAME}." if copies else ""


@contextmanager
def _writing_lock(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "lock", blocking=False, thread_local=False)
    with explained(f"write to {folder}"):
        try:
            lock.acquire()
        except Timeout:
            raise ProjectError(f"{folder} is already open in another egoview. Close it there first.") from None
    try:
        yield
    finally:
        lock.release()
