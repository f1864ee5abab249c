"""Replacing an earlier export as a whole. A hidden manifest in its folder lists each export's files."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from egoview.errors import FormatError
from egoview.files import real_path, replacing
from egoview.formats.catalogue import FORMATS

Content = bytes | Callable[[Path], object]
"""A file's bytes, or a function that writes it to the path given."""

# A manifest may come from anywhere, so it can only have files deleted that are of a kind that exports hold.
_SUFFIXES = (*(entry.suffix for entry in FORMATS.values()), ".xml", ".npy", ".bundle", ".pdf", ".svg", ".png")
_CLIP = re.compile(r" \d+\.\d{3}-\d+\.\d{3} [a-z]+\.mp4$", re.IGNORECASE)
_NAMED = 5


class Exported(list[Path]):
    """The files that an export wrote."""

    def __init__(self, files: Iterable[Path], removed: Iterable[Path] = (), problems: Iterable[str] = ()) -> None:
        super().__init__(files)
        self.removed = list(removed)
        """The files of the earlier export that were deleted."""
        self.problems = list(problems)
        """A sentence for everything that was left out, or left behind."""


class FilesInTheWay(FormatError):
    """An export would replace or delete what may be someone's work. Ask the user, and pass `overwrite`."""

    def __init__(self, files: Sequence[Path], folder: Path) -> None:
        self.files = tuple(files)
        self.reason = (
            f"The export would replace or delete files in {folder} that were edited since, or that are not "
            f"on record as this project's export: {_listed(files, folder)}."
        )
        super().__init__(f"{self.reason} Move them, choose another place, or pass --overwrite (overwrite=True).")


@dataclass(frozen=True)
class Exporter:
    """Writes files on behalf of one project."""

    owners: Sequence[str] = ("",)
    """What identifies the project, then what may have identified it earlier."""
    protected: Sequence[Path] = ()
    """Files and folders that are never touched."""
    overwrite: bool = False
    """Whether the user has agreed to lose edited and unknown files that are in the way."""

    def write_file(self, path: Path, data: bytes) -> None:
        self.require_writable(path)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch:
                scratch.write_bytes(data)
        except OSError as error:
            raise unwritable(path, error) from error

    def replace_export(
        self,
        format: str,
        folder: Path,
        files: Mapping[Path, Content],
        *,
        target: Path | None = None,
        lookalikes: Iterable[str] = (),
        unlisted: Mapping[str, str] | None = None,
    ) -> Exported:
        """Write `files`, which lie in `folder`, and delete the rest of the last export. All of it happens, or none.

        `target` is the file that the user named, if any: it may be replaced, and exports to other names are separate.
        `unlisted` stands in for a manifest where an export has none, and `lookalikes` are glob patterns for files
        that such an export may have left.
        """
        name = target.relative_to(folder).as_posix() if target else ""
        own = [folder / f".egoview-{format}-{_hash(f'{owner}/{name}'.encode())[:12]}.json" for owner in self.owners]
        try:
            manifests = {path: _read_manifest(path) for path in folder.glob(".egoview-*.json")}
            first = manifests.keys().isdisjoint(own)
            earlier = self._listed_files(folder, [unlisted or {}] if first else [manifests.pop(m, {}) for m in own])
            others = {folder / entry for manifest in manifests.values() for entry in manifest}
            stale = [path for path in earlier if path not in files and path not in others]
            for path in files:
                self.require_writable(path)
                if not _is_within(path.parent, folder):
                    raise FormatError(f"{path} cannot be written: a link leads out of {folder}.")

            def check() -> None:
                touched = [path for path in (*files, *stale) if not (path == target and path in files)]
                if not self.overwrite and (lost := [p for p in touched if _is_edited(p, earlier.get(p), files.get(p))]):
                    raise FilesInTheWay(lost, folder)

            check()
            _swap(folder, files, own, stale, check)
            found = {path for pattern in lookalikes if first for path in folder.glob(pattern)}
            left = sorted(path for path in found - others - files.keys() if not self._is_protected(path))
        except OSError as error:
            raise unwritable(target or folder, error) from error
        note = f"{folder} also holds files that are not on record as an export, and they stay: {_listed(left, folder)}."
        return Exported(files, stale, [note] if left else [])

    def require_writable(self, path: Path) -> None:
        if self._is_protected(path):
            raise FormatError(f"{path} is a video or a file of the project, so the export will not replace it.")
        with suppress(OSError):
            if path.exists() and not path.is_file():
                raise FormatError(f"{path} cannot be written: something other than a file is in its place.")

    def _listed_files(self, folder: Path, manifests: Iterable[Mapping[str, str]]) -> dict[Path, str]:
        listed = {folder / name: digest for manifest in manifests for name, digest in manifest.items()}
        return {
            path: digest
            for path, digest in listed.items()
            if (path.name.lower().endswith(_SUFFIXES) or _CLIP.search(path.name))
            and path.is_file()
            and _is_within(path.parent, folder)
            and not self._is_protected(path)
        }

    def _is_protected(self, path: Path) -> bool:
        return any(_identity(part) in self._protected for part in (path, *path.absolute().parents))

    @cached_property
    def _protected(self) -> set[object]:
        return set(map(_identity, self.protected))


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unwritable(path: Path, error: OSError) -> FormatError:
    return FormatError(f"{path} cannot be written: {error.strerror or error}.")


def _swap(
    folder: Path, files: Mapping[Path, Content], manifests: list[Path], stale: list[Path], check: Callable[[], None]
) -> None:
    """Write everything in a hidden folder, then move the old files aside and the new ones in, or all of them back."""
    # The name is fixed, so that the next export clears away what a killed one left.
    stage = manifests[0].with_suffix(".partial")
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    staged = {path: stage / f"new{number}{path.suffix}" for number, path in enumerate([manifests[0], *files])}
    try:
        for path, content in files.items():
            with replacing(staged[path]) as scratch:
                scratch.write_bytes(content) if isinstance(content, bytes) else content(scratch)
        hashes = {path.relative_to(folder).as_posix(): file_hash(staged[path]) for path in files}
        with replacing(staged[manifests[0]]) as scratch:
            scratch.write_text(json.dumps({"files": hashes}))
        # Clips can take an hour, in which a file may have been edited.
        check()
        # Old files leave before their manifest, and new ones arrive after theirs, so none is ever unlisted.
        moves = [(path, stage / f"old{number}") for number, path in enumerate([*stale, *files, *manifests])]
        with ExitStack() as undo:
            for source, destination in [*moves, *((new, path) for path, new in staged.items())]:
                if source.exists():
                    destination.parent.mkdir(parents=True, exist_ok=True)
                    source.rename(destination)
                    undo.callback(destination.rename, source)
            undo.pop_all()
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        inner = {parent for path in (*stale, *files) for parent in path.relative_to(folder).parents[:-1]}
        for parent in sorted(inner, reverse=True):
            with suppress(OSError):
                (folder / parent).rmdir()


def _is_edited(path: Path, exported: str | None, new: Content | None) -> bool:
    """Whether the file holds something other than what was exported, or is about to be."""
    return path.is_file() and file_hash(path) not in (exported, _hash(new) if isinstance(new, bytes) else None)


def _read_manifest(path: Path) -> dict[str, str]:
    """Hashes by relative path. A damaged manifest lists nothing, so its files count as someone else's."""
    try:
        return dict(json.loads(path.read_bytes())["files"].items())
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}


def _is_within(inner: Path, folder: Path) -> bool:
    return inner.is_relative_to(folder) and real_path(inner) == real_path(folder) / inner.relative_to(folder)


def _identity(path: Path) -> object:
    """Equal for all paths to one file, whether through links or in another letter case."""
    try:
        status = path.stat()
    except OSError:
        return path.absolute()
    return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _listed(files: Sequence[Path], folder: Path) -> str:
    more = f" and {len(files) - _NAMED} more" if len(files) > _NAMED else ""
    return ", ".join(path.relative_to(folder).as_posix() for path in files[:_NAMED]) + more
