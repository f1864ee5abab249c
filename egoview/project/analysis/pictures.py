"""The cached thumbnails: a JPEG per moment, in a file per part."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import numpy as np

from egoview.project.analysis.cache import CacheFolder, is_sound, remove
from egoview.project.analysis.parts import Part, stretches_of
from egoview.project.snapshot import VideoEntry

_OFFSET = np.dtype("<u4")


class Pictures:
    """A file starts with the offset of each JPEG and of its own end, and the JPEGs follow."""

    def __init__(self, project: Path) -> None:
        self._cache = CacheFolder(project, "cache", "pictures")
        self._files = self._listed(self._cache.entries())

    def parts(self) -> list[Part]:
        return [part for files in self._files.values() for part, _ in files]

    def sound_parts(self) -> list[Part]:
        return [part for files in self._files.values() for part, path in files if is_sound(path)]

    def jpeg(self, owner: str, moment: int) -> bytes | None:
        files = self._files.get(owner, [])
        index = bisect_right(files, moment, key=lambda file: file[0].stop)
        if index == len(files) or moment < files[index][0].first:
            return None
        part, path = files[index]
        try:
            return _read(path, moment - part.first, moment - part.first + 1)[0]
        except (OSError, IndexError, ValueError):
            return None

    def save(self, part: Part, jpegs: Sequence[bytes]) -> None:
        for old, path in self._files.get(part.owner, []):
            if old.first < part.stop and part.first < old.stop:
                remove(path)
        self._write(part, jpegs)
        self._files = self._files | self._listed(self._cache.entries(part.owner))

    def keep_only(self, videos: Iterable[VideoEntry]) -> None:
        """Delete every picture that is not of these videos, or is of their excluded time."""
        kept = {stretches[0].owner: stretches for video in videos if (stretches := stretches_of(video))}
        keys = []
        for owner, files in self._files.items():
            for part, path in files:
                for stretch in kept.get(owner, []):
                    piece = Part(owner, max(part.first, stretch.first), min(part.stop, stretch.stop))
                    if piece.first >= piece.stop:
                        continue
                    keys.append(piece.key)
                    if piece.key != part.key and is_sound(path):
                        # On a full disk the rest of the part goes too, and the next analysis draws it again.
                        with suppress(OSError):
                            self._write(piece, _read(path, piece.first - part.first, piece.stop - part.first))
        self._cache.keep_only(set(keys))
        self._files = self._listed(self._cache.entries())

    def _write(self, part: Part, jpegs: Sequence[bytes]) -> None:
        offsets = list(accumulate(map(len, jpegs), initial=_OFFSET.itemsize * (len(jpegs) + 1)))
        with self._cache.writing(part.key) as path:
            path.write_bytes(b"".join([np.array(offsets, _OFFSET).tobytes(), *jpegs]))

    @staticmethod
    def _listed(entries: dict[str, Path]) -> dict[str, list[tuple[Part, Path]]]:
        files: dict[str, list[tuple[Part, Path]]] = {}
        for key, path in entries.items():
            if named := re.fullmatch(r"(\w+)-(\d+)-(\d+)", key):
                files.setdefault(named[1], []).append((Part(named[1], int(named[2]), int(named[3])), path))
        return {owner: sorted(own, key=lambda file: file[0].first) for owner, own in files.items()}


def _read(path: Path, first: int, stop: int) -> list[bytes]:
    with path.open("rb") as file:
        file.seek(first * _OFFSET.itemsize)
        offsets = np.frombuffer(file.read((stop - first + 1) * _OFFSET.itemsize), _OFFSET)
        file.seek(int(offsets[0]))
        return [file.read(min(int(length), 1 << 20)) for length in np.diff(offsets)]
