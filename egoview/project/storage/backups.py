"""Rotating copies of the store."""

import math
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from egoview.errors import ProjectError, explained
from egoview.project.storage.departures import VideoRecord, record
from egoview.project.storage.store import Store

KEPT = 10
INTERVAL_SECONDS = 600


class Backups:
    def __init__(self, project: Path) -> None:
        self._project = project
        self.folder = project / "backups"
        self._last = -math.inf

    def files(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.folder.glob("project-*.sqlite"))

    def take(self, store: Store) -> None:
        self._last = time.monotonic()
        # A disk too full for a copy may still have room for the edit itself.
        with suppress(ProjectError, OSError):
            self.folder.mkdir(exist_ok=True)
            store.copy_to(self.folder / f"project-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.sqlite")
            for old in self.files()[:-KEPT]:
                old.unlink()

    def take_before_upgrade(self, store: Store) -> None:
        """This copy is outside the rotation, and the upgrade does not go ahead without it."""
        with explained(f"back up {store.path} before upgrading it"):
            self.folder.mkdir(exist_ok=True)
            store.copy_to(self.folder / f"format-{store.version}-{datetime.now(UTC):%Y%m%d-%H%M%S}.sqlite")

    def take_if_due(self, store: Store) -> None:
        if time.monotonic() - self._last >= INTERVAL_SECONDS:
            self.take(store)

    def purge(self, gone: VideoRecord) -> None:
        """Take a video out of every copy. A copy that cannot be cleaned is deleted."""
        for path in self.folder.glob(".*.partial*"):
            path.unlink()
        for path in list(self.folder.glob("*.sqlite")):
            try:
                with closing(Store(path, self._project)) as store:
                    store.delete_videos([video.id for video in store.videos() if gone.is_of(video)])
                    store.keep_frame_tables([video.content for video in store.videos()])
                    record(store, gone)
            except ProjectError:
                path.unlink()
