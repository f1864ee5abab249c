"""Finding the video that one name, or one fingerprint, stands for."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from egoview.folders import CAMERA_FOLDER
from egoview.formats.model import VideoIdentity
from egoview.formats.names import folded, video_stems, without_suffix

# ActivityNet puts v_ before its ids, and Label Studio puts a random one before an uploaded file's name.
_TOOL_PREFIX = re.compile(r"^(v_|[0-9a-f]{8}-)")
_VIDEO_FILE = re.compile(r".+\.(mp4|m4v|mov|avi|mkv|webm|wmv|mpe?g|m2?ts|3gp|flv|insv|360)", re.IGNORECASE)
_UPLOAD = re.compile(r"[0-9a-f]{8}-")
# A path or URL, as opposed to a video's name, whose folders were chosen to tell it apart.
_PATH = re.compile(r"[/\\]|\.\.?[/\\]|\w+:")
# A camera's counter starts again on each card, so a file name that holds one does not identify a video.
_CAMERA_COUNTER = re.compile(r"\d{4}")
# Version 0.1.0 called namesakes a.mp4, FOLDER/a.mp4 and "FOLDER 2/a.mp4", in the order of adding.
_ORDINAL = re.compile(r" \d+$")


class Place(NamedTuple):
    """A video, and the one of its files that was named."""

    video: VideoIdentity
    chapter: int = 0


class Match(NamedTuple):
    place: Place | None = None
    doubt: str = ""
    """A phrase such as "is in another folder than ...": why a namesake was refused, or why to check the match."""


class VideoFinder:
    def __init__(self, videos: Sequence[VideoIdentity]) -> None:
        self._named = {video.name: video for video in videos}
        self._exported = {folded(stem): self._named[name] for name, stem in video_stems(videos).items()}
        self._by_path = {str(file): Place(v, chapter) for v in videos for chapter, file in enumerate(v.files)}
        self._by_file: dict[str, list[Place]] = defaultdict(list)
        self._by_stem: dict[str, list[Place]] = defaultdict(list)
        self._by_upload: dict[str, list[Place]] = defaultdict(list)
        for video in videos:
            names = [(0, video.name), *enumerate(file.name for file in video.files)]
            for chapter, file in dict.fromkeys((chapter, file_part(name)) for chapter, name in names):
                self._by_file[file].append(Place(video, chapter))
                self._by_stem[_TOOL_PREFIX.sub("", without_suffix(file))].append(Place(video, chapter))
                self._by_upload[_as_uploaded(without_suffix(file))].append(Place(video, chapter))

    def by_fingerprint(self, fingerprint: str) -> list[VideoIdentity]:
        """The videos that hold this footage, or else those that held it before it was replaced."""
        videos = self._named.values() if fingerprint else ()
        holders = [video for video in videos if video.fingerprint == fingerprint]
        return holders or [video for video in videos if fingerprint in video.former_fingerprints]

    def by_chapter(self, fingerprint: str) -> Place | None:
        """The place of a file that was a video of its own when its labels were exported."""
        holders = (video for video in self._named.values() if fingerprint in video.chapter_fingerprints)
        return next((Place(video, video.chapter_fingerprints.index(fingerprint)) for video in holders), None)

    def by_name(self, name: str, label_file: Path) -> Match:
        """By the video's name, then by a path to it, then by its file's name, then by that without its suffix."""
        if name in self._named and self._is_unambiguous(self._named[name]):
            return Match(Place(self._named[name]))
        if "/" in name and (place := self._by_path.get(os.path.normpath(label_file.absolute().parent / name))):
            return Match(place)
        for spelling in dict.fromkeys([name, unquote(name.partition("?")[0]), unquote(name)]):
            *folders, file = _parts(spelling)
            bare = _TOOL_PREFIX.sub("", file)
            stems = [self._by_stem.get(stem) for stem in (bare, without_suffix(bare))]
            if _UPLOAD.match(file):
                stems.append(self._by_upload.get(_as_uploaded(without_suffix(bare))))
            if places := self._by_file.get(file) or next(filter(None, stems), None):
                return (_by_path if _PATH.match(name) else _by_folders)(list(dict.fromkeys(places)), folders)
        return Match()

    def by_label_file(self, path: Path) -> Match:
        """For tea.srt, and for kitchen.tea.srt as we name a file per video."""
        words = folded(without_suffix(path.name.removesuffix(".gz"))).split(".")
        tails = (".".join(words[first:]) for first in range(len(words)))
        video = next((self._exported[tail] for tail in tails if tail in self._exported), None)
        folder = path.absolute().parent
        if video is None or not self._is_unambiguous(video):
            match = self.by_name(str(folder / (file_part(video.name) if video else path.stem)), path)
        else:
            match = Match(Place(video)) if "/" in video.name else _by_path([Place(video)], _parts(str(folder)))
        # Labels are often kept away from their footage, so another folder is no reason for a warning.
        return Match(match.place) if match.place else match

    def _is_unambiguous(self, video: VideoIdentity) -> bool:
        """False if a namesake could have had this video's name, had they been added in another order."""
        *folders, file = _parts(video.name)
        others = [place for place in self._by_file[file] if place.video is not video]
        if not folders:
            home = video.files[0].parent
            return all(home.is_absolute() and home in other.video.files[0].parent.parents for other in others)
        parents = [parent for other in others for parent in _folders(other)[-1:]]
        return len(folders) > 1 or not any(
            _ORDINAL.sub("", folders[0]) == parent or folders[0] == _ORDINAL.sub("", parent) for parent in parents
        )


def looks_like_video(text: str) -> bool:
    return bool(_VIDEO_FILE.fullmatch(text))


def file_part(name: str) -> str:
    return _parts(name)[-1]


def _as_uploaded(name: str) -> str:
    """Label Studio stores an upload with underscores for spaces, and without other punctuation."""
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_"))


def _parts(name: str) -> list[str]:
    return re.split(r"[/\\]", folded(name))


def _folders(place: Place) -> list[str]:
    return _parts(str(place.video.files[place.chapter]))[:-1]


def _by_folders(places: list[Place], folders: list[str]) -> Match:
    """For a name such as P04/GH010001.MP4: the one video that has all its folders on its path."""
    if folders and all(CAMERA_FOLDER.fullmatch(_ORDINAL.sub("", folder)) for folder in folders):
        return Match(doubt="could be from any card of that camera")
    fitting = [place for place in places if set(folders) <= {*_folders(place), *_parts(place.video.name)}]
    if len(fitting) > 1:
        return _ambiguous(fitting)
    return Match(fitting[0]) if fitting else _elsewhere(places[0])


def _by_path(places: list[Place], folders: list[str]) -> Match:
    """For a path, perhaps on another computer: the video whose folders match furthest up."""

    def shared(place: Place) -> int:
        pairs = zip(reversed(folders), reversed(_folders(place)), strict=False)
        return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))

    best, *others = sorted(places, key=shared, reverse=True)
    depth = shared(best)
    if others and shared(others[0]) == depth:
        return _ambiguous([best, others[0]])
    theirs, ours = ("".join(path[::-1][depth : depth + 1]) for path in (folders, _folders(best)))
    if not theirs.strip(".") or not ours:
        return Match(best)
    # Folders that differ only in a number, as P03 and P04 do, are siblings and not one folder that has moved.
    if re.sub(r"\d+", "0", theirs) == re.sub(r"\d+", "0", ours):
        return _elsewhere(best)
    told_apart = any(not CAMERA_FOLDER.fullmatch(folder) for folder in folders[len(folders) - depth :])
    if others and not told_apart:
        return _ambiguous([best, others[0]])
    unsure = _CAMERA_COUNTER.search(best.video.files[best.chapter].stem) and not told_apart
    return Match(best, _elsewhere(best).doubt if unsure else "")


def _ambiguous(places: list[Place]) -> Match:
    return Match(doubt=f"could be {places[0].video.name} or {places[1].video.name}")


def _elsewhere(place: Place) -> Match:
    return Match(doubt=f"is in another folder than {place.video.files[place.chapter]}")
