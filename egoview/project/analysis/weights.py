"""The project's trained weights, and what they were trained on."""

import json
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from egoview.errors import ProjectError
from egoview.options import Options
from egoview.project.analysis.cache import Shelf, digest, remove
from egoview.project.analysis.parts import Part

if TYPE_CHECKING:
    from egoview.learn import Model

RECORD = "training.json"


@dataclass(frozen=True)
class Training:
    options: Options
    version: int
    """Of the learners."""
    frames: str
    """Identifies the frame stage's weights."""
    whole: str = ""
    """Identifies all the weights; empty until the sequence stage is trained."""
    parts: tuple[Part, ...] = ()
    sources: tuple[str, ...] = ()
    """The ids and content keys of the videos trained on."""

    @classmethod
    def read(cls, folder: Path) -> "Training":
        try:
            fields = json.loads((folder / RECORD).read_bytes())
            parts = tuple(Part(*part) for part in fields["parts"])
            return cls(
                Options(**fields["options"]),
                int(fields["version"]),
                str(fields["frames"]),
                str(fields["whole"]),
                parts,
                tuple(fields["sources"]),
            )
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise ProjectError(
                f"{folder} does not hold an egoview model: its {RECORD} is missing or damaged."
            ) from error

    def write(self, folder: Path) -> None:
        (folder / RECORD).write_text(json.dumps({**asdict(self), "parts": [astuple(part) for part in self.parts]}))


def weights_key(options: Options, version: int) -> str:
    return digest(replace(options, clusterer="kmeans"), version)


class Weights:
    def __init__(self, project: Path) -> None:
        self.shelf = Shelf(project, "models")

    def load(self, model: "Model", options: Options, version: int) -> Training | None:
        """Fill `model` with the weights trained under these options, if sound ones are stored."""
        folder = self.shelf.find(weights_key(options, version))
        if folder is None:
            return None
        training = Training.read(folder)
        model.load(folder)
        return training

    def save(self, model: "Model", training: Training) -> None:
        with self.shelf.writing(weights_key(training.options, training.version)) as folder:
            folder.mkdir()
            model.save(folder)
            training.write(folder)

    def folder_of(self, whole: str) -> Path | None:
        return next((folder for folder, training in self._stored() if training and training.whole == whole), None)

    def discard_trained_on(self, sources: set[str]) -> None:
        for folder, training in self._stored():
            if training is None or sources.intersection(training.sources):
                remove(folder)
        self.shelf.keep_only(self.shelf.entries())

    def _stored(self) -> list[tuple[Path, Training | None]]:
        stored: list[tuple[Path, Training | None]] = []
        for folder in self.shelf.entries().values():
            try:
                stored.append((folder, Training.read(folder)))
            except ProjectError:
                stored.append((folder, None))
        return stored
