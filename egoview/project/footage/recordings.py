"""The footage that some files and folders hold, known by its content."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from egoview.errors import VideoError
from egoview.files import StrPath, real_path
from egoview.project.snapshot import content_key
from egoview.video import find_recordings, fingerprint

_EXPORTED_CLIP = re.compile(r" \d{5,}\.\d{3}-\d{5,}\.\d{3} [a-z]+\.mp4$")


class Recording(NamedTuple):
    files: tuple[Path, ...]
    fingerprints: tuple[str, ...]

    @property
    def content(self) -> str:
        return content_key(self.fingerprints)

    @property
    def chapters(self) -> list[str]:
        """The content key of each file on its own."""
        return [content_key([own]) for own in self.fingerprints]

    @property
    def keys(self) -> set[str]:
        return {self.content, *self.chapters}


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
