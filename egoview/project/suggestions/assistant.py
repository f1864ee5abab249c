"""Keeps the models of one analysis in step with the project, refitting only what an edit changed."""

import threading
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egoview.assist import Corpus, Evidence, Exemplars, SuggestionModel, WeakLabels, weigh_views
from egoview.clip import MOMENT_RATE
from egoview.labels import Track
from egoview.project.analysis.result import Analysis
from egoview.project.analysis.weights import CLASSIFIER, Weights
from egoview.project.snapshot import Snapshot
from egoview.project.suggestions.advice import Advice
from egoview.project.suggestions.classifier import Classifier
from egoview.project.suggestions.edges import EdgePlacer
from egoview.project.suggestions.marks import Marker
from egoview.project.suggestions.networks import Networks


class Assistant:
    """Needs an analysis with a visible moment. Any thread may call it."""

    def __init__(self, project: Path, analysis: Analysis, frame_edges: Mapping[str, NDArray[np.float64]]) -> None:
        self.analysis = analysis
        moments, splice = analysis.moments, round(analysis.options.splice_seconds * MOMENT_RATE)
        videos = moments.video[moments.bounds[:-1]]
        stored = Weights(project).find(analysis.model)
        self._classifier, views = None, analysis.views
        if stored and stored.applied:
            self._classifier = Classifier.read(stored.folder / CLASSIFIER, width=analysis.embedding.shape[1])
            # Release 0.1.0 had the embedding alone, so either the saved examples or the analysis may lack the rest.
            if self._classifier.exemplars.vectors.shape[1] != sum(view.shape[1] for view in views.values()):
                self._classifier, views = self._classifier.embedding_only(), {}
        self.corpus = Corpus(analysis.embedding, moments.bounds, videos, analysis.visible, splice, views)
        self._edges = EdgePlacer(moments, self.corpus, frame_edges)
        self.networks = Networks(analysis, self.corpus)
        self._lock = threading.Lock()
        self._markers: dict[str, Marker] = {}
        self._latest: dict[str, Advice] = {}

    def serves(self, analysis: Analysis) -> bool:
        own = self.analysis
        same = (own.key, own.moments.videos) == (analysis.key, analysis.moments.videos)
        return own is analysis or (same and np.array_equal(own.visible, analysis.visible))

    def carried(self, track: Track) -> Exemplars | None:
        """The examples that came with an applied model, for the classes that the track still has."""
        return self._classifier.exemplars_for(track) if self._classifier else None

    def advice(self, state: Snapshot, track_name: str | None) -> Advice:
        advice = self._advice_without_network(state, track_name)
        return advice.helped_by(self.networks.output(advice.track, advice.model.evidence))

    def _advice_without_network(self, state: Snapshot, track_name: str | None) -> Advice:
        track = state.track(track_name)
        with self._lock:
            if track.id not in self._markers:
                self._markers[track.id] = Marker(self.analysis.moments)
            marks = self._markers[track.id].marks(state, track)
            old = self._latest.get(track.id)
            same = old and (old.track.name, old.track.classes) == (track.name, track.classes)
            if old and same and np.array_equal(marks.named, old.marks.named):
                if all(map(np.array_equal, marks, old.marks)):
                    return old
                weak_labels = old.model.weak_labels
            else:
                weak_labels = WeakLabels(self.corpus, marks.named, self.carried(track))
            evidence = Evidence.of(marks.said, self.corpus, marks.random)
            corpus = weigh_views(self.corpus, evidence, weak_labels.exemplars)
            model = SuggestionModel(corpus, evidence, weak_labels)
            advice = self._latest[track.id] = Advice(self.analysis, track, marks, model, self._edges)
            return advice
