"""The labels' classifier as a file: arrays, and the classes as JSON."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
import safetensors
import safetensors.numpy

from egoview.assist import NONE, Exemplars
from egoview.errors import ProjectError
from egoview.labels import Kind, LabelClass, Track

_MOST_WEIGHT = 1e7


@dataclass(frozen=True)
class Classifier:
    tracks: tuple[Track, ...]
    exemplars: Exemplars
    """Their classes count through all the tracks in order."""
    width: int
    """How many of the vectors' columns are the embedding's. A model from release 0.1.0 has no others."""

    @classmethod
    def of(cls, tracks: Sequence[Track], exemplars: Sequence[Exemplars], width: int) -> Self:
        """From each track's own exemplars, whose classes count through `with_nothing`."""
        tracks = [Track(track.name, track.with_nothing, track.id) for track in tracks]
        firsts = np.cumsum([0, *(len(track.classes) for track in tracks[:-1])])
        whole = Exemplars(
            np.concatenate([own.vectors for own in exemplars]),
            np.concatenate([own.classes + first for own, first in zip(exemplars, firsts, strict=True)]),
            np.concatenate([own.weights for own in exemplars]),
        )
        return cls(tuple(tracks), whole, width)

    def exemplars_for(self, track: Track) -> Exemplars:
        """Classes are matched by id, so that they can be renamed."""
        numbers = {label_class.id: number for number, label_class in enumerate(track.with_nothing)}
        renumbered = np.array([numbers.get(c.id, NONE) for own in self.tracks for c in own.classes], np.int32)
        classes = renumbered[self.exemplars.classes]
        kept = classes != NONE
        return Exemplars(self.exemplars.vectors[kept], classes[kept], self.exemplars.weights[kept])

    def embedding_only(self) -> Self:
        return replace(self, exemplars=replace(self.exemplars, vectors=self.exemplars.vectors[:, : self.width]))

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {
            "vectors": np.ascontiguousarray(self.exemplars.vectors[:, : self.width], np.float16),
            "views": np.ascontiguousarray(self.exemplars.vectors[:, self.width :], np.float16),
            "classes": self.exemplars.classes.astype(np.int32),
            "weights": self.exemplars.weights.astype(np.float32),
        }
        return safetensors.numpy.save(
            arrays,
            {
                "tracks": json.dumps(
                    [{"name": t.name, "classes": list(map(asdict, t.classes)), "id": t.id} for t in self.tracks]
                )
            },
        )

    @classmethod
    def read(cls, path: Path, width: int | None = None) -> Self:
        """`width` is that of the embedding which it must fit."""
        try:
            with safetensors.safe_open(path, "numpy") as file:
                tracks = tuple(map(_track, json.loads((file.metadata() or {})["tracks"])))
                vectors, classes, weights = (file.get_tensor(name) for name in ("vectors", "classes", "weights"))
                views = file.get_tensor("views") if "views" in file.keys() else np.zeros((len(vectors), 0), np.float16)  # noqa: SIM118
            sound = (
                (vectors.dtype, views.dtype, classes.dtype, weights.dtype)
                == (np.float16, np.float16, np.int32, np.float32)
                and vectors.ndim == views.ndim == 2
                and width in (None, vectors.shape[1])
                and classes.shape == weights.shape == vectors.shape[:1] == views.shape[:1]
                and np.isfinite(vectors).all()
                and np.isfinite(views).all()
                and ((weights > 0) & (weights < _MOST_WEIGHT)).all()
                and ((classes >= 0) & (classes < sum(len(track.classes) for track in tracks))).all()
            )
            if not sound:
                raise ValueError("its arrays do not fit")
        except (OSError, KeyError, TypeError, ValueError, RecursionError, safetensors.SafetensorError) as error:
            raise ProjectError(f"The classifier in {path} is damaged. Apply the saved model again.") from error
        return cls(tracks, Exemplars(np.hstack([vectors, views]), classes, weights), vectors.shape[1])


def _track(fields: dict[str, Any]) -> Track:
    classes = tuple(LabelClass(**own) for own in fields["classes"])
    for label_class in classes:
        texts = all(isinstance(value, str) for value in asdict(label_class).values())
        texts &= label_class.kind in get_args(Kind)
        if not (texts and re.fullmatch("(#[0-9a-fA-F]{6})?", label_class.colour) and len(label_class.key) <= 1):
            raise ValueError("a class is malformed")
    return Track(fields["name"], classes, fields["id"])
