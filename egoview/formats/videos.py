"""Finding which of a project's videos a label file means."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from egoview.errors import FormatError
from egoview.formats.model import Footage
from egoview.formats.names import folded, video_stems, without_suffix

# ActivityNet puts v_ before its ids, and Label Studio puts a random one before an uploaded file's name.
_TOOL_PREFIX = re.compile(r"^(v_|[0-9a-f]{8}-)")


class Place(NamedTuple):
    video: Footage
    chapter: int = 0

    @property
    def offset(self) -> float:
        return self.video.file_starts[self.chapter]


class VideoFinder:
    def __init__(self, videos: Sequence[Footage]) -> None:
        self._named = {video.name: video for video in videos}
        self._exported = {folded(stem): self._named[name] for name, stem in video_stems(videos).items()}
        self._by_file: dict[str, list[Place]] = defaultdict(list)
        self._by_stem: dict[str, list[Place]] = defaultdict(list)
        for video in videos:
            for chapter, name in dict.fromkeys([(0, video.name), *enumerate(file.name for file in video.files)]):
                place, file = Place(video, chapter), _parts(name)[-1]
                self._by_file[file].append(place)
                self._by_stem[_TOOL_PREFIX.sub("", without_suffix(file))].append(place)

    def by_name(self, name: str, label_file: Path) -> Place | None:
        """By the video's name, then by its file's name, then by that without its suffix."""
        if name in self._named:
            return Place(self._named[name])
        for spelling in dict.fromkeys([name, unquote(name.partition("?")[0]), unquote(name)]):
            parts = _parts(spelling)
            bare = _TOOL_PREFIX.sub("", parts[-1])
            stems = (self._by_stem.get(stem) for stem in (bare, without_suffix(bare)))
            if places := self._by_file.get(parts[-1]) or next(filter(None, stems), None):
                return _nearest(places, parts, name, label_file)
        return None

    def by_label_file(self, path: Path) -> Place | None:
        """For tea.srt, and for kitchen.tea.srt as we name a file per video."""
        words = folded(without_suffix(path.name.removesuffix(".gz"))).split(".")
        tails = (".".join(words[first:]) for first in range(len(words)))
        video = next((self._exported[tail] for tail in tails if tail in self._exported), None)
        return Place(video) if video else self.by_name(str(path.absolute().with_suffix("")), path)


def _parts(name: str) -> list[str]:
    return re.split(r"[/\\]", folded(name))


def _nearest(places: list[Place], parts: list[str], name: str, label_file: Path) -> Place:
    """Of several videos with one file name, the one whose folders match furthest up."""

    def shared_folders(place: Place) -> int:
        pairs = zip(parts[-2::-1], _parts(str(place.video.files[place.chapter]))[-2::-1], strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    best, *others = sorted(dict.fromkeys(places), key=shared_folders, reverse=True)
    if others and shared_folders(others[0]) == shared_folders(best):
        raise FormatError(
            f"{label_file} names the video {name}, which could be {best.video.name} or {others[0].video.name}. "
            "Say which video it is for."
        )
    return best
