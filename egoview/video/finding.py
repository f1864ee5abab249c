"""Telling footage from the other files that cameras write, and recognising it again."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from egoview.files import StrPath, real_path
from egoview.video.source import reading

VIDEO_SUFFIXES = frozenset(
    (".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".mts", ".m2ts", ".ts", ".mpg", ".mpeg", ".mod")
) | {".wmv", ".asf", ".flv", ".mxf"}
# GH010123 is chapter 1 of recording 123. Older cameras write GOPR0123, then GP010123.
_GOPRO_NAME = re.compile(r"(?:GOPR|(?P<kind>G[HXP])(?P<chapter>\d\d))(?P<recording>\d{4})\.MP4", re.IGNORECASE)
_FINGERPRINT_BLOCKS = 16
_BLOCK_BYTES = 64 * 1024


def find_recordings(
    paths: Iterable[StrPath], report: Callable[[str], object] = lambda _: None
) -> list[tuple[Path, ...]]:
    """The recordings among files and folders, each as its chapters in order.

    Folders are searched at every depth, and `report` is told of each that cannot be. A file that is named outright is
    kept whatever it is, so that opening it can say what is wrong. Chapters on either side of a missing one are
    separate recordings.
    """
    files = {Path(os.path.normpath(file.absolute())) for path in paths for file in _footage_in(Path(path), report)}
    recordings: list[list[Path]] = []
    chaptered: dict[tuple[Path, str, str], list[tuple[int, Path]]] = defaultdict(list)
    for file in files:
        if name := _GOPRO_NAME.fullmatch(file.name):
            key = (file.parent, (name["kind"] or "GP").upper(), name["recording"])
            chaptered[key].append((int(name["chapter"] or 0), file))
        else:
            recordings.append([file])
    for chapters in chaptered.values():
        expected = None
        for number, file in sorted(chapters):
            if number != expected:
                if expected is not None:
                    report(f"The chapter before {file} is missing, so it starts a video of its own.")
                recordings.append([])
            recordings[-1].append(file)
            expected = number + 1
    return sorted(map(tuple, recordings), key=lambda recording: _natural_order(recording[0]))


def _footage_in(path: Path, report: Callable[[str], object]) -> Iterator[Path]:
    def refused(error: OSError) -> None:
        report(f"The folder {error.filename} cannot be searched: {(error.strerror or '').lower()}.")

    if not path.is_dir():
        yield path
        return
    for folder, subfolders, names in os.walk(path, onerror=refused):
        subfolders[:] = [
            name for name in subfolders if not name.startswith((".", "$")) and not name.endswith(".egoview")
        ]
        for link in (Path(folder, name) for name in subfolders if Path(folder, name).is_symlink()):
            if not real_path(link).is_relative_to(real_path(path)):
                report(f"{link} is a link to another folder, and was not searched. Add it by itself to include it.")
        files = (Path(folder, name) for name in names if not name.startswith("."))
        yield from (file for file in files if file.suffix.lower() in VIDEO_SUFFIXES)


def _natural_order(path: Path) -> tuple[list[list[str | int]], Path]:
    def words(name: str) -> list[str | int]:
        return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", name.casefold()))]

    return [words(part) for part in path.with_suffix("").parts], path


def find_proxy(path: Path) -> Path | None:
    """The small copy that a GoPro (.LRV) or DJI camera (.LRF) wrote for a file, by its name alone."""
    stems = [path.stem]
    if _GOPRO_NAME.fullmatch(path.name) and path.stem[1] in "HXhx":
        stems.append(path.stem[0] + ("L" if path.stem[1].isupper() else "l") + path.stem[2:])
    candidates = (
        folder / (stem + suffix)
        for folder in (path.parent, path.parent / "Proxy")
        for stem in stems
        for suffix in (".LRV", ".lrv", ".LRF", ".lrf")
    )
    return next((file for file in candidates if file.name != path.name and file.is_file()), None)


def fingerprint(path: StrPath) -> str:
    """A digest of a file's size and a megabyte sampled evenly from it. Its name and dates play no part."""
    with reading(Path(path)), Path(path).open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        digest = hashlib.sha256(str(size).encode())
        for block in range(_FINGERPRINT_BLOCKS):
            file.seek(max(size - _BLOCK_BYTES, 0) * block // (_FINGERPRINT_BLOCKS - 1))
            digest.update(file.read(_BLOCK_BYTES))
    return digest.hexdigest()[:32]
