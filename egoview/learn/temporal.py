"""A small temporal convolutional network (TCN), trained on the user's checked time to tell each moment's class.

It is one stage of MS-TCN (Abu Farha and Gall, CVPR 2019): residual layers whose dilation doubles.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from egoview.learn.engine import one_thread
from egoview.learn.networks import Weights, new_layers
from egoview.learn.training import optimise, seeded
from egoview.numerics import evenly_spaced
from egoview.progress import Report

# Set by hand, guided by transfer between the videos of the five labelled sets.
_DILATIONS = (1, 2, 4, 8, 16)
_CHANNELS = 48
_DROPOUT = 0.3
_STEPS, _WINDOWS, _WINDOW = 200, 8, 96
_LEARNING_RATE, _WEIGHT_DECAY = 4e-3, 0.05
_LABEL_SMOOTHING = 0.05
_REACH = sum(_DILATIONS)
_BLOCK = 8192
"""Bounds the memory of a prediction."""
_UNLABELLED = -1


class Sequences:
    """The network's input: the visible moments' views, each standardised, in unbroken runs."""

    def __init__(self, views: Sequence[NDArray[Any]], rows: NDArray[np.intp], breaks: NDArray[np.bool_]) -> None:
        """Only the ascending `rows` of the (moments, width) views are read. A run starts where `breaks` is set."""
        self._views, self._rows = views, rows
        run, starts = np.cumsum(breaks) - 1, np.flatnonzero(breaks)
        self._first, self._last = starts[run], np.append(starts[1:], len(rows))[run] - 1
        samples = [view[rows[evenly_spaced(len(rows), _BLOCK)]].astype(np.float32) for view in views]
        self._mean = np.concatenate([sample.mean(axis=0) for sample in samples])
        spreads = [np.full(own.shape[1], np.sqrt(own.var(axis=0).mean()) + 1e-12, np.float32) for own in samples]
        self._spread = np.concatenate(spreads)
        self.width = len(self._mean)

    def around(self, centres: NDArray[np.intp], steps: NDArray[np.intp]) -> tuple[NDArray[np.intp], Tensor]:
        """(centres, steps): places among the rows, and whether each is in its centre's run. Others are its ends."""
        wanted = centres[:, None] + steps
        places = wanted.clip(self._first[centres, None], self._last[centres, None])
        return places, torch.from_numpy(places == wanted)

    def inputs(self, places: NDArray[np.intp]) -> Tensor:
        joined = np.concatenate([view[self._rows[places]] for view in self._views], axis=-1)
        return (torch.from_numpy(joined).float() - torch.from_numpy(self._mean)) / torch.from_numpy(self._spread)

    def pieces(self) -> list[range]:
        """The places, cut at every break and into blocks."""
        runs = ((int(first), int(self._last[first]) + 1) for first in np.unique(self._first))
        return [range(at, min(at + _BLOCK, stop)) for first, stop in runs for at in range(first, stop, _BLOCK)]


def cross_fitted_probabilities(
    sequences: Sequences, labels: NDArray[np.intp], folds: NDArray[np.intp], report: Report
) -> NDArray[np.float16]:
    """(rows, classes), from one network for each fold, which is trained on the other folds.

    `labels` and `folds` are (rows,), and -1 where there is no label. A labelled row gets the probabilities of the
    network that never saw it, so they can be scored. Any other row gets the mean of all the networks.
    """
    count, classes = int(folds.max()) + 1, int(labels.max()) + 1
    probabilities = np.zeros((len(labels), classes), np.float16)
    with one_thread():
        for fold in range(count):
            weights = _trained(sequences, np.where(folds == fold, _UNLABELLED, labels), classes, fold, report)
            shares = np.where(folds == _UNLABELLED, 1 / count, folds == fold)
            for piece in sequences.pieces():
                report(1)
                places, _ = sequences.around(np.array([piece.start]), np.arange(-_REACH, len(piece) + _REACH))
                with torch.no_grad():
                    own = _logits(weights, sequences.inputs(places))[0, _REACH:-_REACH].softmax(dim=1).numpy()
                probabilities[piece.start : piece.stop] += shares[piece.start : piece.stop, None] * own
    return probabilities


def _trained(sequences: Sequences, labels: NDArray[np.intp], classes: int, seed: int, report: Report) -> Weights:
    generator, random = seeded(seed), np.random.default_rng(seed)
    shapes = {f"layer{dilation}": (_CHANNELS, 3 * _CHANNELS) for dilation in _DILATIONS}
    shapes |= {"in": (_CHANNELS, sequences.width), "out": (classes, _CHANNELS)}
    # At this scale the residual layers start near the identity.
    weights = {name: (0.5 * own[0]).requires_grad_() for name, own in new_layers(shapes, 1, generator).items()}
    labelled = np.flatnonzero(labels != _UNLABELLED)

    def loss_at(_: int) -> Tensor:
        places, inside = sequences.around(random.choice(labelled, _WINDOWS), np.arange(_WINDOW) - _WINDOW // 2)
        targets = torch.from_numpy(labels[places]).where(inside, _UNLABELLED).flatten()
        logits = _logits(weights, sequences.inputs(places), generator).flatten(0, 1)
        return functional.cross_entropy(logits, targets, ignore_index=_UNLABELLED, label_smoothing=_LABEL_SMOOTHING)

    optimizer = torch.optim.AdamW(weights.values(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True)
    optimise(optimizer, loss_at, _STEPS, report)
    return weights


def _logits(weights: Weights, inputs: Tensor, dropout: torch.Generator | None = None) -> Tensor:
    """(windows, moments, classes) from (windows, moments, width). With a generator, whole channels drop out."""

    def dense(name: str, values: Tensor) -> Tensor:
        return values @ weights[name] + weights[f"{name}_bias"]

    def dropped(values: Tensor) -> Tensor:
        if dropout is None:
            return values
        return values * ((torch.rand(len(values), 1, values.shape[2], generator=dropout) > _DROPOUT) / (1 - _DROPOUT))

    hidden = dense("in", dropped(inputs))
    for dilation in _DILATIONS:
        padded = functional.pad(hidden, (0, 0, dilation, dilation))
        taps = torch.cat([padded[:, : -2 * dilation], hidden, padded[:, 2 * dilation :]], dim=2)
        hidden = hidden + dropped(dense(f"layer{dilation}", taps).relu())
    return dense("out", hidden)
