"""Taking a project's learned model and its labels' classifier to another project, as one file."""

import shutil
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from egoview.errors import InputError, ProjectError
from egoview.files import replacing
from egoview.project.actions.exchange import ExchangeActions
from egoview.project.analysis.weights import RECORD, Training, Weights, weights_key
from egoview.project.assistance.classifier import CLASSIFIER, Classifier
from egoview.project.core import StrPath, explained

_NETWORKS = "model.safetensors"
_MEMBERS = (RECORD, _NETWORKS, CLASSIFIER)


class ReuseActions(ExchangeActions):
    def save_model(self, path: StrPath) -> None:
        """Write the trained weights, each track's classes, and the classifier that its labels have taught."""
        path, state = self.checked_output(path), self.snapshot
        folder = Weights(self.path).folder_of(self.finished_analysis().model)
        assistant = self._assistant()
        if folder is None or assistant is None:
            raise ProjectError(f"{self.path} has no trained model, or no footage left. Analyse it first.")
        exemplars = [assistant.advice(state, track.name).exemplars(assistant.carried(track)) for track in state.tracks]
        with explained(f"write {path}"), replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for name in (RECORD, _NETWORKS):
                archive.writestr(name, (folder / name).read_bytes())
            archive.writestr(CLASSIFIER, Classifier.of(state.tracks, exemplars).to_bytes())

    def apply_model(self, path: StrPath) -> None:
        """Take on a saved model and its options, and add its tracks and classes. Labels stay as they are.

        The next `analyze()` encodes the footage without training, and suggestions then start from the classifier.
        """
        self._require_writer()
        with explained(f"apply {path}"), TemporaryDirectory() as scratch:
            unpacked = Path(scratch)
            training, classifier = _unpack(Path(path), unpacked)
            with self._analysis_stopped(), self.step("Apply model") as draft:
                tracks = []
                for saved in classifier.tracks:
                    name = draft.ensure_track(saved.name)
                    draft.ensure_classes(saved.classes, name)
                    own = tuple(draft.state.label_class(each.name.strip(), name) for each in saved.classes)
                    tracks.append(replace(draft.state.track(name), classes=own))
                (unpacked / CLASSIFIER).write_bytes(replace(classifier, tracks=tuple(tracks)).to_bytes())
                with Weights(self.path).shelf.writing(weights_key(training.options, training.version)) as folder:
                    shutil.copytree(unpacked, folder)
                self.remember("options", asdict(training.options))
                if self._analysis and self._analysis.model != training.whole:
                    self.remember("result", None)
                    self._analysis = None
        with self._assisting:
            self._kept_assistant = None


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
