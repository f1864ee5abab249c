"""A folder of files that can be rebuilt. Each name carries a checksum, so a damaged entry counts as missing."""

import hashlib
import shutil
import time
import uuid
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egoview.errors import ProjectError

Codes = NDArray[np.float16]
_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5)


def digest(*parts: object) -> str:
    """A short key for values that have a stable `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def remove(path: Path) -> None:
    """Windows refuses while the file is open, as it briefly is when another thread reads a thumbnail from it."""
    for pause in _RETRY_SECONDS:
        with suppress(PermissionError):
            return _remove(path)
        time.sleep(pause)
    return _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


class CacheFolder:
    """Entries are files or flat folders, named KEY.CHECKSUM."""

    def __init__(self, project: Path, *names: str) -> None:
        self.folder = project.joinpath(*names)
        # Entries get deleted, and a link in someone else's project could aim that at the user's own files.
        if self.folder.resolve() != self.folder:
            raise ProjectError(f"{self.folder} leads out of the project through a link. Remove the link.")

    def entries(self, prefix: str = "[!.]") -> dict[str, Path]:
        """By key, unchecked."""
        return {path.stem: path for path in self.folder.glob(f"{prefix}*.*")}

    def find(self, key: str) -> Path | None:
        return next((path for path in self.folder.glob(f"{key}.*") if is_sound(path)), None)

    @contextmanager
    def writing(self, key: str) -> Iterator[Path]:
        """Yield where to write a file or make a folder. It becomes the entry if the block succeeds."""
        self.folder.mkdir(parents=True, exist_ok=True)
        scratch = self.folder / f".{uuid.uuid4().hex}"
        try:
            yield scratch
            name = f"{key}.{_checksum(scratch)}"
            for old in list(self.folder.glob(f"{key}.*")):
                remove(old)
            scratch.rename(self.folder / name)
        finally:
            remove(scratch)

    def save_codes(self, key: str, codes: Codes) -> None:
        with self.writing(key) as path, path.open("wb") as file:
            np.save(file, codes)

    def sound_entries(self, keys: Collection[str]) -> dict[str, Path]:
        return {key: path for key, path in self.entries().items() if key in keys and is_sound(path)}

    def keep_only(self, keys: Collection[str]) -> None:
        for path in list(self.folder.glob("*")):
            if path.stem not in keys:
                remove(path)


def is_sound(path: Path) -> bool:
    try:
        return path.suffix == f".{_checksum(path)}"
    except OSError:
        return False


def load_codes(path: Path) -> Codes:
    """Read, not mapped: a traceback can keep a map alive, and Windows cannot delete or move a mapped file."""
    return np.asarray(np.load(path))


def _checksum(path: Path) -> str:
    checksum = 0
    for member in sorted(path.iterdir()) if path.is_dir() else [path]:
        if member.is_file():
            with member.open("rb") as file:
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
