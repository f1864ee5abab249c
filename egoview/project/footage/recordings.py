"""The footage that some files and folders hold, known by its content."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from egoview.errors import VideoError
from egoview.files import StrPath, real_path
from egoview.project.snapshot import VideoEntry, content_key
from egoview.video import find_candidates, find_recordings, fingerprint

_EXPORTED_CLIP = re.compile(r" \d{5,}\.\d{3}-\d{5,}\.\d{3} [a-z]+\.mp4$")


class Recording(NamedTuple):
    files: tuple[Path, ...]
    fingerprints: tuple[str, ...]
    """Where the user has given a file its frame rate, "*" and its stretch follow, since that changes all its times."""

    @classmethod
    def of(cls, video: VideoEntry) -> "Recording":
        return cls(video.files, video.fingerprints)

    @property
    def content(self) -> str:
        return content_key(self.fingerprints)

    @property
    def chapters(self) -> list[str]:
        """The content key of each file on its own."""
        return [content_key([own]) for own in self.fingerprints]

    @property
    def as_found(self) -> "Recording":
        """Without any frame rate that the user gave."""
        return Recording(self.files, tuple(own.partition("*")[0] for own in self.fingerprints))

    @property
    def stretches(self) -> list[Fraction]:
        """How many times as long each file lasts as it does at its assumed rate."""
        return [Fraction(own.partition("*")[2] or 1) for own in self.fingerprints]

    def stretched(self, stretches: Iterable[Fraction]) -> "Recording":
        pairs = zip(self.as_found.fingerprints, stretches, strict=True)
        return Recording(self.files, tuple(own + f"*{stretch}" * (stretch != 1) for own, stretch in pairs))

    @property
    def parts(self) -> list["Recording"]:
        """Each file on its own."""
        return [Recording((file,), (own,)) for file, own in zip(*self, strict=True)]

    @property
    def found_keys(self) -> list[set[str]]:
        """For each file, the keys that it has when it is found anew.

        A folder of pictures has a second one, of its name and first picture, which outlasts a change to the others.
        """
        return [
            {content_key([own]), *(content_key([ascii(file.name), first]) for first in own.split("+")[1:])}
            for file, own in zip(*self.as_found, strict=True)
        ]

    @property
    def keys(self) -> set[str]:
        return {self.content, *self.chapters}.union(*self.found_keys)


def listed(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def recordings_in(paths: StrPath | Iterable[StrPath], problems: list[str]) -> list[Recording]:
    """`problems` gains a sentence for each file or folder that cannot be read."""
    given = listed(paths)
    present = [real_path(path) for path in given if os.path.exists(path)]  # noqa: PTH110
    for path in (path for path in given if not os.path.exists(path)):  # noqa: PTH110
        problems.append(f"{path} is a link that leads nowhere." if os.path.lexists(path) else f"{path} does not exist.")
    found, recordings = find_recordings(present, problems.append), []
    if not found:
        problems += [f"{path} holds no video." for path in present]
    clips = {files for files in found if _EXPORTED_CLIP.search(files[0].name) and files[0] not in present}
    if 0 < len(clips) < len(found):
        problems.append(f"Clips that egoview exported, such as {min(clips)[0]}, are not taken for footage.")
        found = [files for files in found if files not in clips]
    for files in found:
        try:
            recordings.append(Recording(files, tuple(map(fingerprint, files))))
        except VideoError as error:
            problems.append(str(error))
    return recordings


def files_in(paths: StrPath | Iterable[StrPath]) -> dict[str, Path]:
    """By fingerprint, each file that could be footage, whatever recording it would be taken for a part of."""
    files: dict[str, Path] = {}
    for file in find_candidates(real_path(path) for path in listed(paths) if os.path.exists(path)):  # noqa: PTH110
        with suppress(VideoError):
            files.setdefault(fingerprint(file), file)
    return files
