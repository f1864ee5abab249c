"""The files that cameras write for one recording: its chapters, and its small copies."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from egoview.errors import VideoError
from egoview.video.source import Source

PROXY_SUFFIXES = (".lrv", ".lrf")
# Names that say which recording a file belongs to, and which chapter it is.
_CHAPTER_NAMES = (
    # GoPro: GH020123 is chapter 2 of recording 123. Older cameras write GOPR0123, then GP010123.
    re.compile(r"(?P<kind>G[HXS])(?P<chapter>\d\d)(?P<recording>\d{4})\.(?:MP4|360)", re.I),
    re.compile(r"(?:GOPR|GP(?P<chapter>\d\d))(?P<recording>\d{4})\.MP4", re.I),
    # GoPro's looping mode counts the other way round: GHAA0124 follows GHAA0123, and G0010124 follows G0010123.
    re.compile(r"(?P<recording>G[HX][A-Z]{2}|G\d{3})(?P<chapter>\d{4})\.MP4", re.I),
    re.compile(r"(?P<recording>DJI_\d{4})_(?P<chapter>\d{3})\.(?:MP4|MOV)", re.I),
)
# These cameras give the next chapter the next number, as they do the next recording. Only the clock tells which it is.
_AVCHD_NAME = re.compile(r"(?P<chapter>\d{5})\.(?P<recording>MTS|M2TS)", re.I)
_DJI_NAME = re.compile(r"DJI_(?:\d{14}_)?(?P<chapter>\d{4})(?P<recording>(?:_[A-Z])?\.(?:MP4|MOV|OSV))", re.I)
# A chapter of AVCHD may start inside a group of pictures. DJI's clock gives whole seconds.
_MAX_SEAM_SECONDS = 1.5
_INSTA360_NAME = re.compile(r"(?:PRO_)?(?P<kind>VID|LRV)_(?P<time>\d{8}(?:_\d{6})?)_\d\d_(?P<number>\d+)\.\w+", re.I)


def group_chapters(files: Iterable[Path], report: Callable[[str], object]) -> list[list[Path]]:
    """The recordings, each as its chapters in order. Those on either side of a missing one stay apart."""
    recordings: list[list[Path]] = []
    series: defaultdict[tuple[object, ...], list[tuple[int, Path]]] = defaultdict(list)
    for file in files:
        patterns = (*_CHAPTER_NAMES, _AVCHD_NAME, _DJI_NAME)
        if name := next(filter(None, (pattern.fullmatch(file.name) for pattern in patterns)), None):
            key = file.parent, name.re, name.groupdict().get("kind", "").upper(), name["recording"].upper()
            series[key].append((int(name["chapter"] or 0), file))
        else:
            recordings.append([file])
    probe = lru_cache(maxsize=2)(Source.probe)
    for chapters in series.values():
        expected = None
        for number, file in sorted(chapters):
            by_name = is_named_as_chapter(file)
            if by_name and expected not in (None, number):
                report(f"The chapter before {file} is missing, so it starts a video of its own.")
            if number != expected or not (by_name or _continues(recordings[-1][-1], file, probe)):
                recordings.append([])
            recordings[-1].append(file)
            expected = number + 1
    return recordings


def is_named_as_chapter(file: Path) -> bool:
    return any(pattern.fullmatch(file.name) for pattern in _CHAPTER_NAMES)


def _continues(earlier: Path, later: Path, probe: Callable[[Path], Source]) -> bool:
    """Whether the later file starts when the earlier one ends, with pictures of the same size."""
    try:
        one, other = probe(earlier), probe(later)
    except VideoError:
        return False
    if _AVCHD_NAME.fullmatch(later.name):
        apart = other.origin - one.origin
    elif one.started and other.started:
        first, second = (datetime.fromisoformat(time).replace(tzinfo=None) for time in (one.started, other.started))
        apart = (second - first).total_seconds()
    else:
        return False
    sizes = {source.geometry.upright_size(source.first_frame) for source in (one, other)}
    return len(sizes) == 1 and abs(apart - one.declared_seconds) < min(_MAX_SEAM_SECONDS, one.declared_seconds / 2)


def proxies_among(files: Iterable[Path]) -> set[Path]:
    """The small copies whose full-size recording is among the files too."""
    files = list(files)
    originals = {key for file in files if not _is_proxy(file) for key in _proxy_keys(file)}
    return {file for file in files if _is_proxy(file) and not originals.isdisjoint(_proxy_keys(file))}


def _is_proxy(file: Path) -> bool:
    name = _INSTA360_NAME.fullmatch(file.name)
    return file.suffix.lower() in PROXY_SUFFIXES or bool(name and name["kind"].upper() == "LRV")


def _proxy_keys(file: Path) -> set[tuple[Path, str]]:
    """What a recording and its small copy have in common."""
    folder = file.parent.parent if file.parent.name == "Proxy" else file.parent
    if name := _INSTA360_NAME.fullmatch(file.name):
        return {(folder, f"{name['time']} {name['number']}")}
    return {(folder, stem.upper()) for stem in _proxy_stems(file)}


def _proxy_stems(file: Path) -> list[str]:
    stem = file.stem
    if re.fullmatch(r"G[HX]\w\w\d{4}", stem, re.I):
        return [stem, stem[0] + ("L" if stem[1].isupper() else "l") + stem[2:]]
    return [stem]


def find_proxy(path: Path) -> Path | None:
    """The small copy that a GoPro (.LRV) or DJI camera (.LRF) wrote for a file, by its name alone."""
    candidates = (
        folder / (stem + spelling)
        for folder in (path.parent, path.parent / "Proxy")
        for stem in _proxy_stems(path)
        for suffix in PROXY_SUFFIXES
        for spelling in (suffix.upper(), suffix)
    )
    return next((file for file in candidates if file.name != path.name and file.is_file()), None)
