"""Keeps each track's temporal network in step with its checked time.

Only the networks' output is kept, and only in memory. It goes with the `Assistant` that holds it, and so with any
change to what footage is visible.
"""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from egoview.assist import NONE, Corpus, Evidence, NetworkOutput, folds_in_time
from egoview.assist.arrays import Classes
from egoview.clip import MOMENT_RATE
from egoview.errors import Cancelled
from egoview.labels import Track
from egoview.options import ACTION, CAMERA
from egoview.project.analysis.result import Analysis

_FEWEST_MOMENTS = round(60 * MOMENT_RATE)
_VIEWS = (ACTION, CAMERA)
"""With the scene's look too, a network learns which video it is in, and does worse on the next."""
REST_SECONDS = 15.0
"""Between trainings in the background, so that a coder who checks action after action does not lose a core."""
log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _TrainingSet:
    labels: Classes
    """(moments,): the classes of checked spans. Answers are left out, so that answering trains no network."""
    class_ids: tuple[str, ...]


class Networks:
    """Any thread may call it."""

    def __init__(self, analysis: Analysis, corpus: Corpus) -> None:
        self.on_trained: Callable[[], object] | None = None
        """If set, nobody waits for training. It runs on a thread of its own, which then calls this."""
        self._analysis = analysis
        self._corpus = corpus
        self._lock = threading.Lock()
        self._trained: dict[str, tuple[_TrainingSet, NetworkOutput | None]] = {}
        self._wanted: dict[str, _TrainingSet] = {}
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()

    def output(self, track: Track, evidence: Evidence) -> NetworkOutput | None:
        """None without enough checked time. While training runs in the background, the output of the one before."""
        wanted = _TrainingSet(evidence.spans(), tuple(label.id for label in track.with_nothing))
        checked = wanted.labels[wanted.labels != NONE]
        with self._lock:
            self._wanted.pop(track.id, None)
            if len(checked) < _FEWEST_MOMENTS or checked.min() == checked.max():
                self._trained.pop(track.id, None)
                return None
            last, output = self._trained.get(track.id, (None, None))
            if last and np.array_equal(last.labels, wanted.labels):
                return output
            if self.on_trained is None:
                output = self._train(wanted, lambda _: None)
                self._trained[track.id] = wanted, output
                return output
            self._wanted[track.id] = wanted
            if self._thread is None and not self._stopping.is_set():
                self._thread = threading.Thread(target=self._keep_training, name="egoview-network", daemon=True)
                self._thread.start()
            return output if last and wanted.class_ids[: len(last.class_ids)] == last.class_ids else None

    def stop(self) -> None:
        """End the training in the background for good, and wait for its thread."""
        self._stopping.set()
        if thread := self._thread:
            thread.join()

    def _keep_training(self) -> None:
        while True:
            with self._lock:
                due = dict(self._wanted)
                if not due or self._stopping.is_set():
                    self._thread = None
                    return
            for track, wanted in due.items():
                try:
                    output: NetworkOutput | None = self._train(wanted, self._unless_stopping)
                except Cancelled:
                    break
                except Exception:
                    log.exception("The temporal network could not be trained. Suggestions go on without it.")
                    output = None
                with self._lock:
                    self._trained[track] = wanted, output
                    if (latest := self._wanted.get(track)) and np.array_equal(latest.labels, wanted.labels):
                        del self._wanted[track]
                if self.on_trained:
                    self.on_trained()
            self._stopping.wait(REST_SECONDS)

    def _unless_stopping(self, _: float) -> None:
        if self._stopping.is_set():
            raise Cancelled

    def _train(self, wanted: _TrainingSet, report: Callable[[float], None]) -> NetworkOutput:
        from egoview.learn.temporal import Sequences, cross_fitted_probabilities

        corpus, views = self._corpus, self._analysis.views
        checked = np.flatnonzero(wanted.labels[corpus.rows] != NONE)
        labels, folds = np.full((2, len(corpus.rows)), NONE, np.intp)
        classes, labels[checked] = np.unique(wanted.labels[corpus.rows[checked]], return_inverse=True)
        folds[checked] = folds_in_time(corpus, corpus.rows[checked])
        inputs = Sequences([views[name] for name in _VIEWS if name in views], corpus.rows, corpus.breaks(corpus.rows))
        probabilities = np.zeros((len(corpus), len(classes)), np.float16)
        probabilities[corpus.rows] = cross_fitted_probabilities(inputs, labels, folds, report)
        return NetworkOutput(classes, probabilities)
