"""Running the analysis beside the user's work."""

import ctypes
import os
import sys
import threading
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from egoview.errors import Cancelled
from egoview.options import Options
from egoview.progress import Progress
from egoview.project import Report
from egoview.session.session import Session
from egoview.session.signals import Signal
from egoview.session.workers import Worker, sentence


class Analyser:
    """Starts by itself when the footage has time without clusters, or the weights must be trained again."""

    changed = Signal()
    """Any of `running`, `progress`, `report` and `needed`."""
    advised = Signal(str)
    """What the user should know of a finished analysis, such as why a GPU went unused."""

    def __init__(self, session: Session) -> None:
        self.progress: Progress | None = None
        self.report: Report | None = None
        self.needed = False
        self.saving: Path | None = None
        """Where a model is yet to be saved."""
        self.session = session
        self._worker = Worker(session.runtime)
        self._cancel = threading.Event()
        self._footage: object = None
        self._options: dict[str, Any] = {}
        session.edited.connect(self._on_edited)
        self._on_edited()

    @property
    def running(self) -> bool:
        return self._worker.pending

    @property
    def stopping(self) -> bool:
        return self.running and self._cancel.is_set()

    @property
    def options(self) -> Options:
        return replace(self.session.project.options, **self._options)

    def set_options(self, options: dict[str, Any]) -> None:
        """Analyse with these options: now, or once there is footage."""
        self._options = options
        if self.session.snapshot.videos:
            self.start()

    def start(self, *, retrain: bool = False) -> None:
        """Cancels any analysis that is running."""
        if self.session.project.read_only:
            self.session.told.emit("A project that is open for viewing cannot be analysed")
            return
        self._cancel.set()
        self._cancel, self.progress = threading.Event(), Progress("Starting", 0.0, None)
        session, post, arguments = self.session, self.session.runtime.post, self._arguments() | self._options

        def analyze() -> Report:
            _preload_torch()
            return session.project.analyze(retrain=retrain, preview=lambda _: post(session.refresh), **arguments)

        self._worker.submit(analyze, self._on_finished, self._on_failed)
        self.changed.emit()

    def save_model(self, path: Path) -> None:
        """Waits for a running analysis. If saving needs an analysis first, its progress shows as usual."""
        if self.running and not self.stopping:
            self.session.told.emit("The model will be saved when the analysis has finished")
        else:
            self._cancel, self.progress = threading.Event(), Progress("Saving the model", 0.0, None)

        def saved(report: Report | None) -> None:
            self.saving = None
            self.session.told.emit(f"Saved {path}")
            self._on_finished(report)

        def failed(error: Exception) -> None:
            self.saving = None
            if isinstance(error, Cancelled):
                self.session.failed.emit("The model was not saved, because the analysis that it needs was stopped.")
            self._on_failed(error)

        self.saving = path
        self._worker.submit(partial(self.session.project.save_model, path, **self._arguments()), saved, failed)
        self.changed.emit()

    def start_if_needed(self) -> None:
        self._check(start=True)

    def cancel(self) -> None:
        self._cancel.set()
        self.changed.emit()

    def stop(self) -> None:
        """Cancel, and wait for the thread to end."""
        self._cancel.set()
        self._worker.stop()

    def _arguments(self) -> dict[str, Any]:
        """What the project needs for any work that may analyse."""
        return {**self.session.runtime.settings(), "progress": self._post_progress, "cancel": self._cancel}

    def _check(self, *, start: bool) -> None:
        def decide(outcome: tuple[bool, bool]) -> None:
            self.needed = any(outcome)
            if outcome[0] and start and (self.stopping or not self.running):
                self.start()
            self.changed.emit()

        if not self.session.project.read_only:
            channel = "analysis wanted" if start else "analysis needed"
            self.session.query(channel, lambda project: (project.needs_analysis, bool(project.unanalysed)), decide)

    def _on_edited(self) -> None:
        footage = self.session.snapshot.footage
        if footage != self._footage:
            self._footage = footage
            self.start_if_needed()

    def _post_progress(self, progress: Progress) -> None:
        self.session.runtime.post(partial(self._on_progress, progress))

    def _on_progress(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _on_finished(self, report: Report | None) -> None:
        """There is no report if a model was saved without an analysis."""
        self.report = report or self.report
        if report and report.problems:
            self.session.failed.emit(" ".join([*report.problems, *report.notes]))
        elif report and report.notes:
            self.advised.emit(" ".join(report.notes))
        self._end()

    def _on_failed(self, error: Exception) -> None:
        if not isinstance(error, Cancelled):
            self.session.failed.emit(sentence(error))
        self._end()

    def _end(self) -> None:
        if not self.running:
            self._options = {}
        self.session.refresh()
        self._check(start=False)
        self.changed.emit()


def _preload_torch() -> None:
    """Map torch's libraries from a worker thread, ahead of its import.

    An import holds the interpreter's lock for the 150 ms that this takes, while a call through ctypes lets go of it.
    """
    if sys.platform == "linux" and "torch" not in sys.modules and (spec := find_spec("torch")) and spec.origin:
        folder, dlopen = Path(spec.origin).with_name("lib"), ctypes.CDLL(None).dlopen
        dlopen.restype = ctypes.c_void_p
        if dlopen(os.fsencode(folder / "libtorch_global_deps.so"), os.RTLD_NOW | os.RTLD_GLOBAL):
            dlopen(os.fsencode(folder / "libtorch_python.so"), os.RTLD_NOW)
