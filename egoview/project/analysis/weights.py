"""The project's stored weights."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from egoview.errors import ProjectError
from egoview.options import Options
from egoview.project.analysis.cache import CacheFolder, digest
from egoview.project.analysis.training import RECORD, Training

if TYPE_CHECKING:
    from egoview.learn import Model

CLASSIFIER = "classifier.safetensors"


class Stored(NamedTuple):
    folder: Path
    training: Training
    applied: bool
    """Whether the weights came from a saved model. Only those have a classifier beside them."""


def weights_key(options: Options, version: int) -> str:
    return digest(replace(options, clusterer="kmeans"), version)


class Weights:
    def __init__(self, project: Path) -> None:
        self.cache = CacheFolder(project, "models")

    def load(self, model: "Model", options: Options, version: int) -> Stored | None:
        """Fill `model` with the weights trained under these options, if sound ones are stored."""
        folder = self.cache.find(weights_key(options, version))
        if folder is None:
            return None
        stored = _read(folder)
        model.load(folder)
        return stored

    def save(self, model: "Model", training: Training) -> None:
        with self.cache.writing(weights_key(training.options, training.version)) as folder:
            folder.mkdir()
            model.save(folder)
            (folder / RECORD).write_text(training.to_json())

    def find(self, whole: str) -> Stored | None:
        return next((stored for stored in self._readable() if stored.training.whole == whole), None)

    def has_applied(self) -> bool:
        return any(stored.applied for stored in self._readable())

    def discard_trained_on(self, sources: set[str]) -> None:
        clean = [stored.folder for stored in self._readable() if sources.isdisjoint(stored.training.sources)]
        self.cache.keep_only({folder.stem for folder in clean})

    def _readable(self) -> list[Stored]:
        readable = []
        for folder in self.cache.entries().values():
            with suppress(ProjectError):
                readable.append(_read(folder))
        return readable


def _read(folder: Path) -> Stored:
    return Stored(folder, Training.read(folder), (folder / CLASSIFIER).exists())
