"""Telling footage from the other files in folders and on cameras' cards."""

import mimetypes
import os
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from egoview.files import StrPath, real_path
from egoview.video.chapters import PROXY_SUFFIXES, group_chapters, proxies_among
from egoview.video.picture_names import is_picture, natural_order, sequence_in, sequence_of

VIDEO_SUFFIXES = frozenset(
    """.mp4 .m4v .mov .qt .3gp .3g2 .f4v .insv .360 .osv .mkv .webm .avi .divx .wmv .asf .flv .mxf .gxf .dv .ogv .nut
    .mts .m2ts .m2t .ts .tod .mpg .mpeg .mod .vob .wtv .rm .rmvb .ivf .y4m .dav
    .h264 .264 .avc .h265 .265 .hevc .h263 .m1v .m2v .mjpeg .mjpg .obu""".split()  # noqa: SIM905
)
# Footage that needs its maker's software or a description from outside, and playlists, which could lead anywhere.
_UNREAD_SUFFIXES = frozenset(
    """.vrs .braw .r3d .crm .ari .nev .cine .mlv .seq .ser .svo .svo2 .bag .mcap .yuv
    .m3u8 .mpd .ffconcat""".split()  # noqa: SIM905
)
# The first bytes of MP4 and QuickTime, less the brands of stills and sound; of Matroska; and of AVI.
_VIDEO_HEAD = re.compile(rb"....ftyp(?!hei|mif|avif|crx|M4[ABP])|\x1aE\xdf\xa3|RIFF....AVI ", re.DOTALL)
_SOUND_SUFFIXES = (".m4a", ".mka", ".weba")
_THUMBNAIL_FOLDER = re.compile(r"thumbs?|thumbnails?|thmbnl|avchdtn|@eadir", re.I)
# Beside videos, fewer pictures than this are more likely figures or snapshots than footage.
_MIN_PICTURES = 10

Tell = Callable[[str], object]


def find_recordings(paths: Iterable[StrPath], report: Tell = lambda _: None) -> list[tuple[Path, ...]]:
    """The recordings among files and folders, each as its chapters in order. A folder of pictures counts as a file.

    Folders are searched at every depth, and `report` is told of all that looks like footage and is left out. A file
    that is named outright is kept whatever it is, so that opening it can say what is wrong. A picture stands for its
    folder.
    """
    search = _Search(paths, report)
    videos = search.named | {file for file in search.files if _is_video(file)}
    proxies = proxies_among(videos | search.files)
    videos -= proxies
    unread = {file for file in search.files - videos - proxies if _looks_like_video(file)}
    unknown = {file for file in unread if file.suffix.lower() in _UNREAD_SUFFIXES}
    # Cameras write an .LRV or .LRF beside every file, so those are expected, and not worth a warning.
    copies = {file for file in proxies if file in search.named or file.suffix.lower() not in PROXY_SUFFIXES}
    _tell(report, "Left out, as a camera's small copy of another video", copies)
    _tell(report, "Left out, because it must first be converted to a video such as MP4", unknown)
    _tell(report, "Left out, though it may be a video. To use one, add that file by itself", unread - unknown)
    recordings = [*group_chapters(videos, report), *([folder] for folder in _picture_folders(search, videos, report))]
    return sorted(map(tuple, recordings), key=lambda recording: _order(recording[0]))


def find_candidates(paths: Iterable[StrPath]) -> list[Path]:
    """Every file and folder of pictures that could be footage, those that `find_recordings` leaves out included."""
    search = _Search(paths, lambda _: None)
    files = (file for file in search.files if _is_video(file) or _looks_like_video(file))
    return sorted({*search.named, *files, *search.pictures, *search.pictured}, key=_order)


class _Search:
    """What lies at and under some paths. Links to folders are followed, and each folder is searched once."""

    def __init__(self, paths: Iterable[StrPath], report: Tell) -> None:
        self.named: set[Path] = set()
        """Files that were named outright, but for pictures."""
        self.pictured: defaultdict[Path, set[str]] = defaultdict(set)
        """The pictures that were, by folder."""
        self.files: set[Path] = set()
        """Files in the folders, but for pictures."""
        self.pictures: dict[Path, list[str]] = {}
        self._report = report
        self._seen: set[Path] = set()
        given = [Path(os.path.normpath(Path(path).absolute())) for path in paths]
        self.roots = [path for path in given if path.is_dir()]
        for file in set(given).difference(self.roots):
            if is_picture(file.name) and file.is_file():
                self.pictured[file.parent].add(file.name)
            else:
                self.named.add(file)
        # Links come last, so that footage is known by its own path where it has one here.
        waiting = deque(self.roots)
        while waiting:
            waiting += self._walk(waiting.popleft())

    def _walk(self, root: Path) -> Iterator[Path]:
        """Yields the links to folders that it meets."""

        def refused(error: OSError) -> None:
            self._report(f"The folder {error.filename} cannot be searched: {(error.strerror or '').lower()}.")

        for place, subfolders, names in os.walk(root, onerror=refused):
            folder = Path(place)
            if (real := real_path(folder)) in self._seen:
                subfolders.clear()
                continue
            self._seen.add(real)
            subfolders[:] = sorted(n for n in subfolders if not n.startswith((".", "$")) and not n.endswith(".egoview"))
            for link in (folder / name for name in subfolders if (folder / name).is_symlink()):
                if real_path(link) not in real.parents or real_path(link) in self._seen:
                    yield link
                else:
                    self._report(f"{link} is a link to a folder above it, and was not searched.")
            # macOS writes a ._ file beside each file on a card.
            others = (name for name in names if not is_picture(name) and not name.startswith("._"))
            self.files.update(folder / name for name in others)
            if pictures := list(filter(is_picture, names)):
                self.pictures[folder] = pictures


def _picture_folders(search: _Search, videos: set[Path], report: Tell) -> set[Path]:
    """Pictures that lie among videos are taken for photographs, unless one of them was named."""
    folders, with_videos = set(), {video.parent for video in videos}
    for folder, named in search.pictured.items():
        with suppress(OSError):
            if len(shown := sequence_in(folder).names) > 1 and not named.isdisjoint(shown):
                folders.add(folder)
        if folder not in folders:
            report(f"{folder / min(named)} is no video, nor in its folder's series of numbered or dated pictures.")
    for folder, names in search.pictures.items():
        sequence, is_root = sequence_of(names), folder in search.roots
        least = _MIN_PICTURES if folder in with_videos or (videos and not is_root) else 2
        if folder in folders or (_THUMBNAIL_FOLDER.fullmatch(folder.name) and not is_root) or len(names) < least:
            continue
        if len(sequence.names) < least:
            if len(names) >= _MIN_PICTURES:
                report(f"The {len(names):,} pictures in {folder} are not numbered or dated alike, and were left out.")
        elif folder in with_videos:
            report(
                f"The {len(sequence.names):,} pictures in {folder} lie among videos, and were left out. "
                "To use them as a video, add one of them."
            )
        else:
            folders.add(folder)
    return folders


def _is_video(file: Path) -> bool:
    return file.suffix.lower() in VIDEO_SUFFIXES and not file.name.startswith(".")


def _looks_like_video(file: Path) -> bool:
    suffix = file.suffix.lower()
    if suffix in VIDEO_SUFFIXES or suffix in _UNREAD_SUFFIXES or suffix in PROXY_SUFFIXES:
        return True
    # Documents of a known kind are not opened, since that would fetch each from a folder that is kept in a cloud.
    kind = mimetypes.guess_type(f"file{suffix}")[0] or "video"
    with suppress(OSError):
        if kind.startswith(("video", "application/octet")) and suffix not in _SOUND_SUFFIXES and file.is_file():
            with file.open("rb") as opened:
                return bool(_VIDEO_HEAD.match(opened.read(12)))
    return False


def _tell(report: Tell, cause: str, files: Iterable[Path]) -> None:
    if listed := sorted(files, key=_order):
        report(f"{cause}: {', '.join(map(str, listed))}.")


def _order(path: Path) -> tuple[list[list[str | int]], Path]:
    return [natural_order(part) for part in (*path.parent.parts, path.stem)], path
