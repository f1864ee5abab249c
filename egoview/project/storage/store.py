"""Reading and writing the store. Each write is one durable transaction."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from egoview.errors import InputError, ProjectError
from egoview.files import replacing
from egoview.project.snapshot import Snapshot, VideoEntry
from egoview.project.storage import schema

STORE_NAME = "project.sqlite"


class Store:
    """One SQLite file. Not thread-safe: the project serialises its use."""

    def __init__(self, path: Path, folder: Path, *, read_only: bool = False) -> None:
        """`folder` is the project's, against which footage paths are relative."""
        self.path = path
        self._folder = folder
        self.version = 0
        with self._explained("open"):
            # Even a reader opens for writing where it may: only so can it roll back what a crash left half written.
            # The path is not passed as a URI, in which SQLite refuses a network share's host.
            path.stat()
            self._database = sqlite3.connect(path, check_same_thread=False)
            try:
                self._database.executescript(
                    "PRAGMA trusted_schema = OFF; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                    # EXTRA syncs the journal's deletion, which is the commit. On macOS only fullfsync reaches the disk.
                    f"PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA query_only = {read_only};"
                )
                self._check_format()
                self._settings = dict(self._database.execute("SELECT * FROM settings WHERE json_valid(value)"))
            except BaseException:
                self._database.close()
                raise

    @staticmethod
    def create(path: Path, first: Snapshot) -> None:
        with replacing(path) as scratch:
            with closing(sqlite3.connect(scratch)) as database:
                database.executescript(";".join(["BEGIN", *schema.FOOTAGE_TABLES, *schema.CODING_TABLES, "COMMIT"]))
            with closing(Store(scratch, path.parent)) as store:
                store.save(Snapshot(), first)

    def close(self) -> None:
        self._database.close()

    def load(self) -> Snapshot:
        with self._explained("read"), self._database, _consistent():
            self._database.execute("BEGIN")
            state = schema.read_snapshot(self._database, self._folder)
            state.track()
        return state

    def save(self, old: Snapshot, new: Snapshot) -> None:
        with self._explained("save"), self._database:
            self._write_changes(old, new)

    def upgrade(self, *, in_memory: bool) -> None:
        """Bring a store of an earlier format up to date, in one transaction. `in_memory` leaves its file as it is."""
        from egoview.project.storage import migration

        with self._explained("upgrade"):
            if in_memory:
                with closing(self._database) as file:
                    self._database = sqlite3.connect(":memory:", check_same_thread=False)
                    file.backup(self._database)
            with self._database, _consistent():
                self._database.execute("BEGIN")
                state = migration.read_format_1(self._database, self._folder)
                for statement in (*(f"DROP TABLE {name}" for name in migration.REPLACED_TABLES), *schema.CODING_TABLES):
                    self._database.execute(statement)
                self._write_changes(Snapshot(state.videos), state)
        self.version = schema.FORMAT_VERSION

    def delete_videos(self, ids: Sequence[str]) -> None:
        """With their segments and answers. This works in every format, so that a backup keeps its own."""
        with self._explained("save"), self._database:
            for table, column in (("segments", "video"), ("answers", "video"), ("videos", "id")):
                self._database.executemany(f"DELETE FROM {table} WHERE {column} = ?", [(key,) for key in ids])
            for table in ("answers", "videos"):
                rows = enumerate(self._database.execute(f"SELECT id FROM {table} ORDER BY position").fetchall())
                self._database.executemany(
                    f"UPDATE {table} SET position = ? WHERE id = ?", [(n, k) for n, (k,) in rows]
                )

    def _write_changes(self, old: Snapshot, new: Snapshot) -> None:
        for table, gone, added in schema.changes(old, new, self._folder):
            self._database.executemany(f"DELETE FROM {table} WHERE id = ?", [(key,) for key in gone])
            if added:
                self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(added[0]))})", added)

    def videos(self) -> list[VideoEntry]:
        """Without reading the rest."""
        with self._explained("read"):
            return list(schema.read_videos(self._database, self._folder).values())

    def save_footage_paths(self, videos: Sequence[VideoEntry], folder: Path) -> None:
        """Store the footage's paths relative to `folder`, where the project lies from now on."""
        self._folder = folder
        self.save(Snapshot(tuple(videos)), Snapshot(tuple(map(replace, videos))))

    def frame_tables(self) -> list[tuple[str, bytes]]:
        """Each with its content key."""
        with self._explained("read"):
            return self._database.execute("SELECT content, data FROM frame_tables").fetchall()

    def save_frame_table(self, content: str, data: bytes) -> None:
        self._write("INSERT OR REPLACE INTO frame_tables VALUES (?, ?)", content, data)

    def keep_frame_tables(self, contents: list[str]) -> None:
        self._write(
            "DELETE FROM frame_tables WHERE content NOT IN (SELECT value FROM json_each(?))", json.dumps(contents)
        )

    def setting(self, name: str) -> Any:
        """From memory, so any thread may call it at any time."""
        return json.loads(self._settings.get(name, "null"))

    def save_setting(self, name: str, value: Any) -> None:
        self._write("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, text := json.dumps(value))
        self._settings[name] = text

    def copy_to(self, path: Path) -> None:
        with self._explained("back up"), replacing(path) as scratch, closing(sqlite3.connect(scratch)) as copy:
            self._database.backup(copy)

    def _write(self, statement: str, *values: object) -> None:
        with self._explained("save"), self._database:
            self._database.execute(statement, values)

    def _check_format(self) -> None:
        if self._database.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
            raise sqlite3.DatabaseError("it is not an egoview store")
        self.version = self._database.execute("PRAGMA user_version").fetchone()[0]
        if self.version > schema.FORMAT_VERSION:
            raise ProjectError(
                f"{self._folder} was saved by a newer egoview (format {self.version}; this one reads up to "
                f"{schema.FORMAT_VERSION}). Update egoview to open it."
            )

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object!r} is not valid Unicode text.") from error
        except (sqlite3.Error, OSError) as error:
            advice = ""
            if type(error) is sqlite3.DatabaseError:
                advice = f" If it is damaged, put the newest file from {self._folder / 'backups'} in its place."
            raise ProjectError(f"Could not {verb} {self.path}: {str(error).rstrip('.')}.{advice}") from error


@contextmanager
def _consistent() -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError) as error:
        raise sqlite3.DatabaseError("its tables contradict each other") from error
