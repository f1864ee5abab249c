"""Reading all that is to be imported: one label file, or those of a folder."""

from collections.abc import Callable, Sequence
from pathlib import Path

from egoview.errors import FormatError
from egoview.formats import mstcn
from egoview.formats.catalogue import FORMATS
from egoview.formats.loading import reading
from egoview.formats.model import MAX_SEGMENTS, TOO_MANY, LabelFile, VideoIdentity
from egoview.formats.reading import preview, read
from egoview.formats.tables.mapping import MappingSource, TableMapping
from egoview.formats.tables.reader import TablePreview
from egoview.formats.videos import Match, VideoFinder, looks_like_video
from egoview.wording import counted

SUFFIXES = {entry.suffix for entry in FORMATS.values()} | {".tsv", ".opf"}
"""Of the files that a folder's import reads."""


def read_sources(
    path: Path, videos: Sequence[VideoIdentity], frame_rate: float | None, mapping: MappingSource
) -> tuple[dict[Path, LabelFile], list[str]]:
    """Each file's content, and a sentence for those that are left out. One that cannot be read spares the others."""
    files: dict[Path, LabelFile] = {}
    errors: list[FormatError] = []
    rows, is_video, chosen = 0, _video_test(videos, path), TableMapping.of(mapping)
    unread = {entry.name for entry in path.iterdir()} if path.is_dir() and not _trees(path) else set()
    for file in _label_files(path):
        try:
            found = read(file, frame_rate=frame_rate, mapping=chosen, is_video=is_video)
        except FormatError as error:
            # A stray text file is no fault, and is only counted among the unread ones.
            if file == path or file.suffix.lower() != ".txt" or type(error) is not FormatError or not unread:
                errors.append(error)
                unread.discard(file.name)
            continue
        # Any list of words reads as a label per frame, so that counts only in the folder that MS-TCN gives it.
        if found.format != "mstcn" or file == path or file.parent.name.startswith(mstcn.FOLDER):
            files[file] = found
            unread.discard(file.name)
        if (rows := rows + len(found.rows)) > MAX_SEGMENTS:
            raise FormatError(f"{path} cannot be read: {TOO_MANY}.")
    if not files:
        raise errors[0] if errors else FormatError(f"{path} is a folder with no label files in it.")
    problems = [f"A file is left out. {error}" for error in errors]
    footage = {file.name for video in videos for file in video.files}
    if others := sorted(name for name in unread - footage if name[0] != "."):
        problems.append(
            f"{counted(len(others), 'other file')} in {path.name} went unread, such as {', '.join(others[:3])}."
        )
    return files, problems


def preview_table(path: Path, videos: Sequence[VideoIdentity], mapping: MappingSource = None) -> TablePreview | None:
    """Of the file, or of the first table in the folder. None for other formats, and for what cannot be read."""
    chosen, is_video = TableMapping.of(mapping), _video_test(videos, path)
    tables = (
        file for file in _label_files(path) if file == path or file.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx")
    )
    return next(filter(None, (preview(file, chosen, is_video) for file in tables)), None)


def _trees(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{mstcn.FOLDER}*/*"))


def _label_files(path: Path) -> list[Path]:
    with reading(path):
        if not path.is_dir():
            return [path]
        listed = (file for file in path.iterdir() if file.suffix.lower() in SUFFIXES or path.name == mstcn.FOLDER)
        return [
            file for file in _trees(path) or sorted(listed) if file.is_file() and not file.name.startswith((".", "~$"))
        ]


def _video_test(videos: Sequence[VideoIdentity], path: Path) -> Callable[[str], bool]:
    finder = VideoFinder(videos)
    return lambda text: looks_like_video(text) or finder.by_name(text, path) != Match()
