"""Where a project may write."""

from pathlib import Path

from egoview.errors import InputError
from egoview.files import StrPath, real_path
from egoview.project.history import History
from egoview.project.storage.folder import OWN_NAMES
from egoview.video import PICTURE_SUFFIXES, VIDEO_SUFFIXES


def checked_output(path: StrPath, history: History) -> Path:
    """The path, unless writing there would replace any video, or a part of the project."""
    resolved, project = real_path(path), history.folder.path
    inside = resolved.relative_to(project).parts[:1] if resolved.is_relative_to(project) else ()
    if inside and inside[0].lower() in OWN_NAMES:
        raise InputError(f"{path} is a part of the project itself. Choose another place.")
    if resolved.suffix.lower() in PICTURE_SUFFIXES:
        for video in history.snapshot.videos:
            if resolved.parent in map(real_path, video.files):
                raise InputError(f"{path} would lie among the pictures of {video.name}. Choose another folder.")
    if resolved.is_file():
        for video in history.snapshot.videos:
            if any(file.exists() and file.samefile(resolved) for file in video.files):
                raise InputError(f"{path} is the footage of {video.name}, which is never replaced.")
        if Path(path).suffix.lower() in {*VIDEO_SUFFIXES, ".lrv", ".lrf"}:
            raise InputError(f"{path} is a video, which is never replaced.")
    return Path(path)
