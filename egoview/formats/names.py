"""Names for places that cannot hold just any text, and the paths of exported files."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from egoview.formats.model import VideoIdentity, VideoInfo

_NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\ud800-\udfff]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|conin\$|conout\$) *(\..*)?", re.IGNORECASE)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_MAX_NAME_BYTES = 120


def folded(name: str) -> str:
    """Equal for names that some file system takes for the same."""
    return unicodedata.normalize("NFD", name).casefold()


def unique_names(
    names: Iterable[str], clean: Callable[[str], str], same: Callable[[str], str] = folded, reserved: Iterable[str] = ()
) -> dict[str, str]:
    """Map each name to its `clean` form, numbered where two would be the `same`. Clean names come first."""
    cleaned = {name: clean(name) for name in names}
    taken = set(map(same, reserved))
    tries: Counter[str] = Counter()
    for name in sorted(cleaned, key=lambda name: cleaned[name] != name):
        base = cleaned[name]
        while same(cleaned[name]) in taken:
            tries[same(base)] += 1
            cleaned[name] = f"{base}_{tries[same(base)] + 1}"
        taken.add(same(cleaned[name]))
    return cleaned


def safe_names(names: Iterable[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """A distinct file or folder name for each name, valid on every system, and never a path."""
    return unique_names(names, file_name, reserved=reserved)


def xml_names(names: Iterable[str]) -> dict[str, str]:
    return unique_names(names, xml_text, same=str)


def originals(names: dict[str, str]) -> dict[str, str]:
    """The way back, for the names that changed."""
    return {written: name for name, written in names.items() if written != name}


def file_name(name: str) -> str:
    name = _NOT_IN_FILE_NAMES.sub("_", name).encode()[:_MAX_NAME_BYTES].decode(errors="ignore").strip(". ") or "_"
    return f"_{name}" if _WINDOWS_DEVICE.fullmatch(name) else name


def identifier(name: str) -> str:
    """A name that R, SPSS and Label Studio accept for a variable."""
    name = re.sub(r"\W", "_", name)[:50]
    return name if name[:1].isalpha() else f"x{name}"


def xml_text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def without_suffix(name: str) -> str:
    return re.sub(r"(?<=[^/])\.\w{1,5}$", "", name)


def video_stems(videos: Sequence[VideoIdentity]) -> dict[str, str]:
    """What each video's own label file is called, less the suffix."""
    return unique_names((video.name for video in videos), lambda name: file_name(without_suffix(name)))


def is_folder(path: Path, suffix: str) -> bool:
    return path.is_dir() or path.suffix.lower() != suffix


def path_per_video(videos: Sequence[VideoInfo], path: Path, suffix: str) -> dict[VideoInfo, Path]:
    """In a folder, VIDEO.eaf. Given NAME.eaf, that very file for one video, and NAME.VIDEO.eaf for several."""
    stems = video_stems(videos)
    if is_folder(path, suffix):
        return {video: path / f"{stems[video.name]}{suffix}" for video in videos}
    if len(videos) == 1:
        return {videos[0]: path}
    return {video: path.with_stem(f"{path.stem}.{stems[video.name]}") for video in videos}


def media_link(file: Path, label_file: Path) -> str:
    """The way from a label file to its video."""
    try:
        return Path(os.path.relpath(file, label_file.parent)).as_posix()
    except ValueError:  # Windows has no relative path from one drive to another.
        return file.as_posix()
