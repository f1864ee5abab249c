"""A project's folder while it is open: the lock that admits one writer, the store, and its backups."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from egoview.errors import ProjectError, explained
from egoview.files import StrPath, real_path
from egoview.labels import DEFAULT_TRACK, Track
from egoview.labels.lanes import new_id
from egoview.project.snapshot import Snapshot
from egoview.project.storage.backups import Backups
from egoview.project.storage.schema import FORMAT_VERSION
from egoview.project.storage.store import STORE_NAME, Store

OWN_FOLDERS = ("cache", "models", "backups")
OWN_NAMES = (STORE_NAME, f"{STORE_NAME}-journal", "lock", *OWN_FOLDERS)


def is_project(path: StrPath) -> bool:
    return os.path.isfile(Path(path) / STORE_NAME)  # noqa: PTH113


def create_folder(path: StrPath) -> None:
    folder = real_path(path)
    with explained(f"create {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        with _writing_lock(folder):
            if is_project(folder):
                raise ProjectError(f"{folder} already holds a project. Open it, or choose another folder.")
            if taken := [name for name in OWN_FOLDERS if (folder / name).exists()]:
                raise ProjectError(
                    f"{folder} already holds {taken[0]!r}, which a project would overwrite.{_hint(folder)}"
                )
            Store.create(folder / STORE_NAME, Snapshot(tracks=(Track(DEFAULT_TRACK, id=new_id()),)))


class ProjectFolder:
    def __init__(self, path: StrPath, read_only: bool) -> None:
        self.path = real_path(path)
        if not is_project(self.path):
            raise ProjectError(f"{self.path} is not an egoview project: it holds no {STORE_NAME}.{_hint(self.path)}")
        self.read_only = read_only or not _writable(self.path)
        self.attach()
        if not (self.read_only or self.store.setting("id")):
            with suppress(ProjectError):  # A full disk must not keep the project shut.
                self.store.save_setting("id", new_id())

    def attach(self) -> None:
        self.backups = Backups(self.path)
        with ExitStack() as resources:
            if not self.read_only:
                resources.enter_context(_writing_lock(self.path))
            self.store = Store(self.path / STORE_NAME, self.path, read_only=self.read_only)
            resources.callback(self.store.close)
            if self.store.version < FORMAT_VERSION:
                if not self.read_only:
                    self.backups.take_before_upgrade(self.store)
                self.store.upgrade(in_memory=self.read_only)
            self._resources = resources.pop_all()

    def close(self) -> None:
        self._resources.close()

    @contextmanager
    def detached(self) -> Iterator[None]:
        """Hold no file open for a while. The block may change `path`."""
        self.close()
        try:
            yield
        finally:
            self.attach()


def _writable(folder: Path) -> bool:
    """On Windows `os.access` knows nothing of permissions, so the lock file is tried as well."""
    # Any other error is left for the taking of the lock to name.
    with suppress(OSError):
        try:
            (folder / "lock").open("a").close()
        except PermissionError:
            return False
    return os.access(folder, os.W_OK) and os.access(folder / STORE_NAME, os.W_OK)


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
