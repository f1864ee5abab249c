"""Taking a project's learned model and its labels' classifier to another project, as one file."""

import shutil
import threading
import zipfile
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from egoview.assist import NONE
from egoview.errors import InputError, ProjectError, explained
from egoview.files import StrPath, replacing
from egoview.progress import Progress
from egoview.project.analysis.result import Analysis
from egoview.project.analysis.runner import AnalysisRunner, Report
from egoview.project.analysis.training import RECORD, Training, also_seen, is_excluded, is_withdrawn, sources_of
from egoview.project.analysis.weights import CLASSIFIER, Stored, Weights, weights_key
from egoview.project.exchange.outputs import checked_output
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.snapshot import Snapshot
from egoview.project.storage.departures import departures
from egoview.project.suggestions.classifier import Classifier
from egoview.project.suggestions.suggester import Suggester

_NETWORKS = "model.safetensors"
_MEMBERS = (RECORD, _NETWORKS, CLASSIFIER)


class SavedModels:
    def __init__(self, history: History, footage: Footage, runner: AnalysisRunner, suggester: Suggester) -> None:
        self._history = history
        self._footage = footage
        self._runner = runner
        self._suggester = suggester

    def save_model(
        self,
        path: StrPath,
        *,
        device: str | None = None,
        encoder_folder: StrPath | None = None,
        progress: Callable[[Progress], object] | None = None,
        cancel: threading.Event | Callable[[], bool] | None = None,
    ) -> Report | None:
        """Write the trained weights, each track's classes, and the classifier that its labels have taught.

        Nothing in it is learned from excluded or removed footage. Where that takes a new analysis, this runs it and
        returns its report. The other arguments are those of `analyze`, whose last device and folder are the default.
        """
        path, report = checked_output(path, self._history), None
        if (
            self.clean_weights(self._runner.finished_analysis(), self._history.snapshot) is None
            and not self._history.folder.read_only
        ):
            last_device, last_folder = self._runner.last_hardware
            report = self._runner.analyze(
                device=device or last_device,
                encoder_folder=encoder_folder or last_folder,
                progress=progress,
                cancel=cancel,
            )
        state, assistant = self._history.snapshot, self._suggester.assistant()
        if assistant is None:
            raise ProjectError(
                f"{self._history.folder.path} has no trained model, or no footage left. Analyse it first."
            )
        stored = self.clean_weights(assistant.analysis, state)
        if stored is None:
            advice = " ".join(report.problems) if report and report.problems else "Analyse the project first."
            raise ProjectError(
                f"The model is not saved: it draws on excluded or removed footage, or its weights are gone. {advice}"
            )
        moments, exemplars, labelled = assistant.analysis.moments, [], set()
        tracks = [track for track in state.tracks if not track.first_coding]
        for track in tracks:
            own = assistant.advice(state, track.name)
            exemplars.append(own.exemplars(assistant.carried(track)))
            marked = (own.marks.said != NONE) | (own.marks.named != NONE)
            labelled |= {moments.owners[index] for index in np.unique(moments.video[marked])}
        # An example's vector depends on its whole video, so excluding any part of it later must block another save.
        seen = also_seen(
            stored.training.seen, (part for part in moments.stretches if part.owner in labelled), state.videos
        )
        sources = tuple(sorted({*stored.training.sources, *sources_of(seen, state.videos)}))
        with explained(f"write {path}"), replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            archive.writestr(RECORD, replace(stored.training, seen=seen, sources=sources).to_json())
            archive.writestr(_NETWORKS, (stored.folder / _NETWORKS).read_bytes())
            archive.writestr(
                CLASSIFIER, Classifier.of(tracks, exemplars, assistant.analysis.embedding.shape[1]).to_bytes()
            )
        return report

    def clean_weights(self, analysis: Analysis, state: Snapshot) -> Stored | None:
        """The stored weights, or None if they are missing, or they or the embedding used excluded or removed footage.

        Raises if an applied model used such footage, since only retraining helps then.
        """
        stored, videos = Weights(self._history.folder.path).find(analysis.model), self._footage.with_whole_frames(state)
        if stored is None or (not stored.applied and is_withdrawn(stored.training.seen, videos)):
            return None
        if stored.applied and self._saw_private_time(stored.training, state):
            raise ProjectError(
                "The applied model learned from footage that is excluded, removed or replaced here, so it cannot be "
                "saved. Retrain, and then save."
            )
        return stored if analysis.following(videos).visible.all() else None

    def _saw_private_time(self, training: Training, state: Snapshot) -> bool:
        """Footage that this project never held does not count."""
        present = {video.content for video in state.videos}
        gone = [entry for entry in departures(self._history.folder.store) if entry.content not in present]
        private = {key for entry in gone for key in (entry.id, *entry.keys)}
        for video in state.videos:
            # The times of a single chapter cannot be matched with those of its recording, so any exclusion counts.
            private |= video.keys if video.excluded else set(video.former_contents)
            if video.content not in training.sources:
                private.add(video.id)
        videos = self._footage.with_whole_frames(state)
        return not (private - present).isdisjoint(training.sources) or is_excluded(training.seen, videos)

    def apply_model(self, path: StrPath) -> None:
        """Take on a saved model and its options, and add its tracks and classes. Labels stay as they are.

        The next `analyze()` encodes the footage without training, and suggestions then start from the classifier.
        """
        self._history.require_writer()
        with explained(f"apply {path}"), TemporaryDirectory() as scratch:
            unpacked = Path(scratch)
            training, classifier = _unpack(Path(path), unpacked)
            with self._runner.stopped(), self._history.step("Apply model") as edit:
                tracks = []
                for saved in classifier.tracks:
                    name = edit.ensure_track(saved.name)
                    edit.ensure_classes(saved.classes, name)
                    own = tuple(
                        edit.state.label_class(each.name.strip(), name, or_nothing=True) for each in saved.classes
                    )
                    tracks.append(replace(edit.state.track(name), classes=own))
                (unpacked / CLASSIFIER).write_bytes(replace(classifier, tracks=tuple(tracks)).to_bytes())
                with Weights(self._history.folder.path).cache.writing(
                    weights_key(training.options, training.version)
                ) as folder:
                    shutil.copytree(unpacked, folder)
                self._history.remember("options", asdict(training.options))
                if self._runner.analysis and self._runner.analysis.model != training.whole:
                    self._history.remember("result", None)
                    self._runner.analysis = None
        self._suggester.forget()


def _unpack(path: Path, folder: Path) -> tuple[Training, Classifier]:
    """Check every part of the file before anything in the project is replaced."""
    from egoview import learn

    try:
        with zipfile.ZipFile(path) as archive:
            for name in _MEMBERS:
                # Saved models are neither compressed nor encrypted, so nothing unpacks to more than the file's size.
                if archive.getinfo(name).compress_type != zipfile.ZIP_STORED or archive.getinfo(name).flag_bits & 1:
                    raise zipfile.BadZipFile(name)
                archive.extract(name, folder)
        training, classifier = Training.read(folder), Classifier.read(folder / CLASSIFIER)
        if training.version != learn.VERSION:
            raise InputError(f"{path} was saved by another version of egoview, whose models this one cannot use.")
        model = learn.make_model(training.options, "cpu")
        model.load(folder)
        if not (training.whole and model.has_sequences):
            raise ProjectError("Its training is unfinished.")
    except (zipfile.BadZipFile, EOFError, KeyError, ProjectError) as error:
        raise InputError(f"{path} is not a saved egoview model, or it is damaged.") from error
    return training, classifier
