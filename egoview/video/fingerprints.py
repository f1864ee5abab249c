"""Recognising footage again by its content."""

import hashlib
import os
from pathlib import Path

from egoview.files import StrPath
from egoview.video.picture_names import sequence_in
from egoview.video.source import reading, unreadable

_BLOCKS = 16
_BLOCK_BYTES = 64 * 1024
_LENGTH = 32


def fingerprint(path: StrPath) -> str:
    """A digest of a file's size and a megabyte sampled evenly from it. Its name and dates play no part.

    For a folder of pictures, it covers each picture's name and size and a sample of the pictures. After a "+" follows
    the first picture's own fingerprint, which stays the same when pictures are added or deleted.
    """
    path = Path(path)
    with reading(path):
        return _of_pictures(path) if path.is_dir() else _of_file(path)


def _of_file(path: Path, blocks: int = _BLOCKS) -> str:
    if path.exists() and not path.is_file():
        raise unreadable(path, "it is not a file")
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        digest = hashlib.sha256(str(size).encode())
        for block in range(blocks):
            file.seek(max(size - _BLOCK_BYTES, 0) * block // (blocks - 1))
            digest.update(file.read(_BLOCK_BYTES))
    return digest.hexdigest()[:_LENGTH]


def _of_pictures(folder: Path) -> str:
    names = sequence_in(folder).names
    if not names:
        raise unreadable(folder, "it holds no numbered or dated pictures")
    sizes = [os.stat(f"{folder}/{name}").st_size for name in names]  # noqa: PTH116
    sample = [_of_file(folder / names[(len(names) - 1) * block // (_BLOCKS - 1)], 2) for block in range(_BLOCKS)]
    return f"{hashlib.sha256(ascii((names, sizes, sample)).encode()).hexdigest()[:_LENGTH]}+{sample[0]}"
