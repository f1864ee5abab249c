"""Renaming, moving and copying a project."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from egoview.errors import InputError, ProjectError, explained
from egoview.files import StrPath, real_path, replacing_folder
from egoview.labels.lanes import new_id
from egoview.project.analysis.cache import CacheFolder, remove
from egoview.project.analysis.damage import damage_key
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.exchange.models import SavedModels
from egoview.project.footage import places, registry
from egoview.project.history import History
from egoview.project.storage.departures import departures, record
from egoview.project.storage.folder import OWN_NAMES
from egoview.project.storage.store import STORE_NAME, Store
from egoview.project.transaction import without_excluded

_EVERYTHING = ("models", "cache", "backups")


class ProjectLocation:
    def __init__(self, history: History, runner: AnalysisRunner, models: SavedModels) -> None:
        self._history = history
        self._runner = runner
        self._models = models
        self._folder = history.folder

    @property
    def name(self) -> str:
        return places.current_name(self._folder.path, self._history.snapshot.videos, self._folder.store)

    def rename(self, name: str) -> None:
        """Rename the project's folder. The project stays open."""
        from egoview.formats import safe_names

        name = name.strip().removesuffix(places.SUFFIX)
        if safe_names([name])[name] != name:
            raise InputError(f"{name!r} cannot be a folder's name. Keep it short, and leave out / \\ : * ? \" < > |.")
        self.move(self._folder.path.with_name(name + places.SUFFIX))

    def move(self, path: StrPath) -> None:
        """Move the project to a new folder. It stays open, and footage and other files stay where they are."""
        self._history.require_writer()
        old, new = self._folder.path, real_path(path)
        if str(new) == str(old):
            return
        with self._runner.stopped(), self._history.lock, explained(f"move the project to {new}"):
            # On a system that ignores case, a name that differs only in case leads to the same folder.
            if not (new.exists() and new.samefile(old)):
                self._require_free(new)
            try:
                with self._folder.detached():
                    if all(entry.name in OWN_NAMES for entry in old.iterdir()):
                        with suppress(OSError):
                            self._folder.path = old.rename(new)
                if self._folder.path is old:
                    self._copy(new, _EVERYTHING, lambda store: None)
                    with self._folder.detached():
                        self._folder.path = new
                        # The store goes first, so that what a crash leaves behind is no project.
                        for name in OWN_NAMES:
                            remove(old / name)
                        with suppress(OSError):
                            old.rmdir()
            finally:
                self._runner.load()
            self._folder.store.save_footage_paths(self._history.snapshot.videos, new)
            registry.forget_place(old)
            registry.note_place(new)

    def save_copy(self, path: StrPath, *, pictures: bool = False, whole: bool = False) -> list[str]:
        """Copy the project, without its footage, to a new folder for a colleague. Returns notes for the user.

        The copy has no backups, nothing of removed videos or excluded time, and thumbnails only with `pictures`.
        A `whole` copy, for one's own use, leaves nothing out.
        """
        target, analysis = real_path(path), self._runner.analysis

        def revise(store: Store) -> None:
            store.save_setting("id", new_id())
            if not whole:
                _keep_only_what_shows(store)

        with self._runner.stopped(), self._history.lock, explained(f"copy the project to {target}"):
            self._require_free(target)
            shareable = self._shareable_analysis()
            self._copy(target, _EVERYTHING if whole else [*shareable, *["cache/pictures"] * pictures], revise)
        if whole or shareable or analysis is None or analysis.provisional:
            return []
        return ["The analysis has seen time that was since excluded or removed, so the copy is without it."]

    def _copy(self, target: Path, entries: Iterable[str | Path], revise: Callable[[Store], None]) -> None:
        with replacing_folder(target) as scratch:
            for name in entries:
                if (source := self._folder.path / name).is_dir():
                    shutil.copytree(source, scratch / name, symlinks=True, copy_function=shutil.copyfile)
                elif source.is_file():
                    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(source, scratch / name)
            # A copy of a read-only project must not be read-only itself.
            for folder in (entry for entry in scratch.rglob("*") if entry.is_dir() and not entry.is_symlink()):
                folder.chmod(scratch.stat().st_mode)
            self._folder.store.copy_to(scratch / STORE_NAME)
            with closing(Store(scratch / STORE_NAME, self._folder.path)) as store:
                revise(store)
                store.save_footage_paths(self._history.snapshot.videos, target)

    def _shareable_analysis(self) -> list[Path]:
        """The result, its weights and its record of damage, if none draws on excluded or removed footage."""
        analysis = self._runner.analysis
        if analysis is None or analysis.provisional:
            return []
        try:
            stored = self._models.clean_weights(analysis, self._history.snapshot)
        except ProjectError:
            return []
        if stored is None:
            return []
        result = CacheFolder(self._folder.path, "cache", "results").entries()[analysis.key]
        codes = CacheFolder(self._folder.path, "cache", "codes").entries()
        damage = filter(None, (codes.get(damage_key(owner)) for owner in analysis.moments.owners))
        return [entry.relative_to(self._folder.path) for entry in (stored.folder, result, *damage)]

    def _require_free(self, folder: Path) -> None:
        if folder.is_relative_to(self._folder.path):
            raise InputError(f"{folder} is inside the project itself. Choose another place.")
        if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
            raise InputError(f"{folder} exists already. Choose another name.")


def _keep_only_what_shows(store: Store) -> None:
    state = store.load()
    store.save(state, without_excluded(state))
    store.keep_frame_tables([video.content for video in state.videos])
    for gone in departures(store):
        record(store, replace(gone, name=""))
