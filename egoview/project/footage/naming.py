"""Names for videos and projects, taken from where the footage lies."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import Path

from egoview.folders import CAMERA_FOLDER
from egoview.project.snapshot import VideoEntry
from egoview.video import PICTURE_SUFFIXES

_MOST_FOLDERS = 3


def video_names(videos: Sequence[VideoEntry], new: Collection[str], reserved: Collection[str]) -> dict[str, str]:
    """Names by id, for the `new` videos and for earlier ones that now need folders. Their order plays no part.

    A video has its file's name, after the folders that tell it from others of that name: P04/GH010001.MP4.
    Where one video of a camera's card needs folders, all from that card get them.
    """
    groups: defaultdict[str, list[VideoEntry]] = defaultdict(list)
    for video in videos:
        groups[_file_name(video).casefold()].append(video)
    folders = {v.id: own for group in groups.values() for v, own in zip(group, _telling_folders(group), strict=True)}
    cards = dict(sorted((_card(video), folders[video.id]) for video in videos if folders[video.id] and _card(video)))
    wanted = {v.id: "/".join((*(folders[v.id] or cards.get(_card(v), ())), _file_name(v))) for v in videos}
    counts = Counter(wanted.values())

    def needs_name(video: VideoEntry) -> bool:
        clashes = "/" in wanted[video.id] or counts[wanted[video.id]] > 1
        return video.id in new or (bool(new) and clashes and _named_after_path(video))

    names: dict[str, str] = {}
    taken = {*reserved, *(video.name for video in videos if not needs_name(video))}
    for video in filter(needs_name, videos):
        name, suffix = wanted[video.id], Path(_file_name(video)).suffix
        options = [name, "/".join((*_own_folders(video.files[0])[-1:], _file_name(video)))] * (counts[name] == 1)
        # Cards that were mounted in turn have the very same paths, so only their content tells them apart.
        marked = f"{name.removesuffix(suffix)} ({video.content[:6]}){suffix}"
        names[video.id] = next((option for option in options if option not in taken), marked)
        taken.add(names[video.id])
    return names


def project_name(opened: Iterable[Path]) -> str:
    """After the one file or folder, or else the folder that holds them all."""
    paths = list({path.parent if path.suffix.lower() in PICTURE_SUFFIXES else path for path in opened})
    if len(paths) == 1 and not paths[0].is_dir():
        return plain_name(paths[0].stem)
    shared = _shared_start([path.parts for path in paths])
    return plain_name("".join(_own_folders(Path(*shared, "file"))[-1:]))


def plain_name(name: str) -> str:
    """Short, and valid for a folder on every system."""
    return re.sub(r"[^\w -]+", "_", name)[:40].strip() or "Untitled"


def _telling_folders(group: Sequence[VideoEntry]) -> list[tuple[str, ...]]:
    """For files of one name, the folders in which their paths differ. A camera's own count only as a last resort."""
    folders = _without_shared([_own_folders(video.files[0]) for video in group])
    if len(set(folders)) < len({video.files[0].parent for video in group}):
        folders = _without_shared([_folders(video.files[0]) for video in group])
    lengths = set(map(len, folders))
    # Paths of one depth are likely to be a study's layout, such as participant and day, in which each level counts.
    least = min(*lengths, _MOST_FOLDERS) if len(lengths) == 1 else 1
    depths = range(max(least, 1), max(lengths) + 1)
    depth = next((depth for depth in depths if len({own[-depth:] for own in folders}) == len(set(folders))), 1)
    return [own[-depth:] for own in folders]


def _without_shared(paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Less the folders that all begin with, and those that all end with."""
    for _ in range(2):
        shared = len(_shared_start(paths))
        paths = [path[shared:][::-1] for path in paths]
    return paths


def _shared_start(paths: list[tuple[str, ...]]) -> list[str]:
    return [level[0] for level in takewhile(lambda level: len(set(level)) == 1, zip(*paths, strict=False))]


def _named_after_path(video: VideoEntry) -> bool:
    """As opposed to by the user. egoview 0.1.0 numbered a folder's name where that was taken."""
    *folders, file = video.name.split("/")
    known = set(_folders(video.files[0]))
    return file == _file_name(video) and all({folder, re.sub(r" \d+$", "", folder)} & known for folder in folders)


def _card(video: VideoEntry) -> tuple[str, ...]:
    """The folder that a camera's card was copied to; empty for a file that is not in a camera's folder."""
    own = _own_folders(video.files[0])
    return own if own != _folders(video.files[0]) else ()


def _own_folders(file: Path) -> tuple[str, ...]:
    folders = _folders(file)
    while folders and CAMERA_FOLDER.fullmatch(folders[-1]):
        folders = folders[:-1]
    return folders


def _folders(file: Path) -> tuple[str, ...]:
    return tuple(filter(None, (_text(part).strip("/\\:") for part in file.parent.parts)))


def _file_name(video: VideoEntry) -> str:
    return _text(video.files[0].name)


def _text(name: str) -> str:
    return name.encode(errors="replace").decode()
