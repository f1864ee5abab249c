"""Running an analysis, and keeping its result in step with the footage."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from egoview.errors import Cancelled, InputError, ProjectError, VideoError, explained
from egoview.files import StrPath
from egoview.options import CLUSTERED_VIEW, ClusterBy, Options
from egoview.progress import Progress
from egoview.project.analysis.cache import CacheFolder
from egoview.project.analysis.damage import Damage, describe_damage
from egoview.project.analysis.first_look import STAGE, first_look
from egoview.project.analysis.parts import Part, covers, owner_of, stretches_of
from egoview.project.analysis.pictures import Pictures
from egoview.project.analysis.result import Analysis, load_result
from egoview.project.analysis.tracker import ProgressTracker
from egoview.project.analysis.training import is_withdrawn
from egoview.project.analysis.weights import Weights
from egoview.project.footage.library import Footage, require_ready
from egoview.project.history import History
from egoview.video import FrameTable

if TYPE_CHECKING:
    from egoview.learn import Loss

log = logging.getLogger(__name__)
_calling_back = ContextVar("calling_back", default=False)


@dataclass(frozen=True)
class Report:
    """What `analyze` has to tell."""

    device: str
    problems: tuple[str, ...]
    """A sentence for each video that was left out, could not be checked, or is damaged."""
    notes: tuple[str, ...]
    """Such as why the model was trained again, or why a GPU went unused."""
    losses: Sequence["Loss"]
    seconds: Mapping[str, float] = field(hash=False)
    """The time that each stage took."""


class _Unread(NamedTuple):
    """What the last analysis could not read. Another would do no better until one of these changes."""

    footage: object
    statuses: Mapping[str, str]


class _FootageChanged(Exception):
    """A video or an exclusion changed under a running analysis, which starts over from its cache."""


class AnalysisRunner:
    def __init__(self, history: History, footage: Footage) -> None:
        self._history = history
        self._folder = history.folder
        self._footage = footage
        self.analysis: Analysis | None = None
        self.last_hardware: tuple[str, Path | None] = "auto", None
        """The device and the encoder's folder of the last call, for an analysis that `save_model` must run."""
        self._running = threading.Lock()
        self._stopping = threading.Event()
        self._unread: _Unread | None = None
        self.load()
        history.footage_listeners.append(self.follow_footage)

    @property
    def options(self) -> Options:
        return Options(**(self._history.setting("options") or {}))

    @property
    def cluster_by(self) -> ClusterBy:
        chosen: ClusterBy = self._history.setting("cluster_by") or "all"
        return chosen

    def has_work(self) -> bool:
        """Whether `analyze()` has work to do: missing clusters, views or thumbnails, other options, or old weights.

        Work that the last analysis left undone, because footage was unreadable, counts again once that is back.
        """
        analysis, state, unread = self.analysis, self._history.snapshot, self._unread
        videos = self.damage.left_out(entries := self._footage.with_whole_frames(state))
        wanted = [stretch for video in videos for stretch in stretches_of(video)]
        if not wanted:
            return False
        if analysis is None or (analysis.options, analysis.cluster_by) != (self.options, self.cluster_by):
            return True
        stored = Weights(self._folder.path).find(analysis.model)
        if stored is None:
            return True
        if unread and unread.footage == state.footage and unread.statuses == self._statuses(unread.statuses):
            return False
        pictured = self._history.setting("pictures_cleared") or covers(self._pictures.parts(), wanted)
        outdated = is_withdrawn(stored.training.seen, entries) or stored.training.is_outgrown_by(videos)
        incomplete = self.unanalysed() or not pictured or len(analysis.views) == 1
        return bool(incomplete or (outdated and not stored.applied))

    def unanalysed(self) -> list[str]:
        """The videos that have sound time with no clusters, and so no suggestions."""
        done, videos = self._analysed(), self.damage.left_out(self._footage.with_whole_frames(self._history.snapshot))
        return [video.name for video in videos if not covers(done, stretches_of(video))]

    def has_applied_model(self) -> bool:
        """Whether the weights came from `apply_model`. Retraining, or other options, would drop them."""
        return Weights(self._folder.path).has_applied()

    def analyze(
        self,
        /,
        *,
        device: str = "auto",
        retrain: bool = False,
        cluster_by: ClusterBy | None = None,
        encoder_folder: StrPath | None = None,
        scheduler: str | None = None,
        progress: Callable[[Progress], object] | None = None,
        cancel: threading.Event | Callable[[], bool] | None = None,
        preview: Callable[[Analysis], object] | None = None,
        **options: Any,
    ) -> Report:
        """Learn from the footage, and cluster it. Other threads may go on editing meanwhile.

        `options` are the fields of `Options`; those left out stay as they were. Stored weights and cached codes are
        reused unless `retrain` is set, footage that they learned from has been withdrawn, or the footage has more than
        doubled. An applied model gives way only to `retrain`. `device="cpu"` also keeps decoding on the CPU.
        `cluster_by` says what the moments of a cluster share. It too stays as it was, and a change trains nothing.

        Setting `cancel`, or returning True from it, raises `Cancelled`, and the next call resumes. `preview` receives
        provisional clusters early, if the project has none yet.
        """
        self._history.require_writer()
        self._history.require_no_step()
        progress, preview = progress and _as_callback(progress), preview and _as_callback(preview)
        if unknown := options.keys() - asdict(self.options).keys():
            raise InputError(f"analyze() has no option named {min(unknown)!r}.")
        chosen = replace(self.options, **{name: value for name, value in options.items() if value is not None})
        if cluster_by not in (None, *get_args(ClusterBy)):
            raise InputError(f"Clusters can be by {' or '.join(get_args(ClusterBy))}, not {cluster_by!r}.")
        cancelled = cancel if callable(cancel) else (cancel or threading.Event()).is_set
        if not self._running.acquire(blocking=False):
            raise ProjectError("This project is being analysed already.")
        try:
            folder = Path(encoder_folder) if encoder_folder else None
            self._unread, self.last_hardware = None, (device, folder)
            if cluster_by:
                self._history.remember("cluster_by", cluster_by)
            while True:
                footage = self._history.snapshot.footage
                tracker = ProgressTracker(progress, partial(self._check, cancelled, footage))
                with suppress(_FootageChanged), explained(f"write the analysis to {self._folder.path}"):
                    return self._analyze(tracker, footage, preview, chosen, device, retrain, folder, scheduler)
        finally:
            self._running.release()

    def finished_analysis(self) -> Analysis:
        analysis = self.analysis
        if analysis is None or analysis.provisional:
            raise ProjectError(f"{self._folder.path} has no analysis, or its cache is gone. Analyse it first.")
        return analysis

    def clear_pictures(self) -> None:
        """Delete every cached picture. Clusters stay, and the next `analyze()` draws the thumbnails again."""
        self._history.require_writer()
        with self.stopped(), self._history.lock, explained("delete the cached pictures"):
            self._pictures.keep_only([])
            if self.analysis and self.analysis.provisional:
                self.analysis = None
            self._history.remember("pictures_cleared", True)

    def load(self) -> None:
        """Read the last result from the cache."""
        self._pictures, self.damage = Pictures(self._folder.path), Damage(self._folder.path)
        folder = CacheFolder(self._folder.path, "cache", "results").entries().get(str(self._history.setting("result")))
        self.analysis = load_result(folder, self._pictures) if folder else None
        # Also finishes a deletion of pictures that a crash cut short.
        self.follow_footage()

    def discard(self) -> None:
        """Delete the result, and all the codes that it came from."""
        self.analysis = None
        for name in ("results", "codes"):
            CacheFolder(self._folder.path, "cache", name).keep_only([])
        self.damage = Damage(self._folder.path)

    def _analysed(self) -> list[Part]:
        analysis = self.analysis
        return analysis.moments.stretches if analysis and not analysis.provisional else []

    def _statuses(self, names: Iterable[str]) -> dict[str, str]:
        """A video that has left the project meanwhile has none."""
        statuses: dict[str, str] = {}
        for name in names:
            with suppress(InputError):
                statuses[name] = self._footage.footage_status(name)
        return statuses

    def follow_footage(self) -> None:
        """Hide the time that the project no longer keeps, and delete its pictures."""
        videos, analysis = self.damage.left_out(self._footage.with_whole_frames(self._history.snapshot)), self.analysis
        if analysis is not None:
            self.analysis = analysis.following(videos)
        if not self._folder.read_only:
            with explained("delete the pictures of excluded time"):
                self._pictures.keep_only(videos)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Cancel any running analysis, and let none start inside the block."""
        self._history.require_no_step()
        if _calling_back.get():
            raise ProjectError("A callback cannot wait for its own analysis to stop. Use cancel= instead.")
        self._stopping.set()
        with self._running:
            self._stopping.clear()
            yield

    def _check(self, cancelled: Callable[[], bool], footage: object) -> None:
        if cancelled() or self._stopping.is_set():
            raise Cancelled("The analysis was cancelled.")
        if self._history.snapshot.footage != footage:
            raise _FootageChanged

    @contextmanager
    def _unchanged(self, footage: object) -> Iterator[None]:
        """Hold edits back while something is stored that must not show time excluded a moment ago."""
        with self._history.lock:
            if self._history.snapshot.footage != footage:
                raise _FootageChanged
            yield

    def _analyze(
        self,
        tracker: ProgressTracker,
        footage: object,
        preview: Callable[[Analysis], object] | None,
        options: Options,
        device: str,
        retrain: bool,
        encoder_folder: Path | None,
        scheduler: str | None,
    ) -> Report:
        tables, unreadable = self._survey(tracker)
        with self._unchanged(footage):
            entries = self._footage.with_whole_frames(self._history.snapshot)
        scanned = [video for video in entries if video.name in tables]
        for video in scanned:
            # Retraining looks again, since copying a file anew can repair it and leave its fingerprint the same.
            afresh = retrain and video.name not in unreadable
            self.damage.add(owner_of(video), tables[video.name].damaged, afresh=afresh)
        videos = [video for video in scanned if stretches_of(video)]
        if not videos:
            if not unreadable:
                self.discard()
            raise VideoError(" ".join(unreadable.values()) or "The project has no footage to analyse.")
        if preview and (self.analysis is None or self.analysis.provisional):
            with tracker.phase(STAGE) as tick:
                readable = self.damage.left_out(video for video in videos if video.name not in unreadable)
                early = first_look(readable, tables, device != "cpu", tick)
            if early:
                with self._unchanged(footage):
                    self.analysis = early
                preview(early)

        with tracker.phase("Starting the learners"):
            from egoview.project.analysis.pipeline import AnalysisRequest, Pipeline

            def save_pictures(part: Part, jpegs: Sequence[bytes]) -> None:
                with self._unchanged(footage):
                    self._pictures.save(part, jpegs)

            known = self._analysed(), self.damage, tables, unreadable, self._pictures.sound_parts()
            request = AnalysisRequest(
                self._folder.path, entries, *known, options, device, retrain, encoder_folder, scheduler, self.cluster_by
            )
            pipeline = Pipeline(request, tracker, save_pictures, partial(self._history.remember, "retrained"))
        had_applied = self.has_applied_model()
        if self._history.setting("result") and not Weights(self._folder.path).cache.entries():
            self._history.remember("retrained", "its weights were gone, as they are after a purge")
        self._history.remember("options", asdict(options))
        self._history.remember("pictures_cleared", False)
        folder = pipeline.run()
        analysis = load_result(folder, self._pictures)
        if analysis is None:
            raise ProjectError(f"The analysis written to {folder} could not be read back. The disk may be failing.")
        with self._unchanged(footage):
            self._history.remember("result", analysis.key)
            self.analysis = analysis.following(entries)
            self.follow_footage()
        pipeline.tidy()
        tracker.finish()
        unread = pipeline.unreadable | pipeline.problems
        self._unread = _Unread(footage, self._statuses(unread)) if unread else None
        damage = (describe_damage(v.name, self.damage.of(v), tables[v.name].damaged) for v in videos)
        problems = tuple(filter(None, [*unread.values(), *damage, *map(self._footage.shortfall, videos)]))
        notes = [*pipeline.notes, *filter(None, [pipeline.device.advice]), *pipeline.model.notes]
        if analysis.cluster_by != "all" and CLUSTERED_VIEW[analysis.cluster_by] not in analysis.views:
            notes.append(
                f"The clusters are not by {analysis.cluster_by}. That needs both streams, and every video to be read."
            )
        if had_applied and not self.has_applied_model():
            notes.insert(0, "New training has replaced the applied model, and its saved examples are gone.")
        if reason := self._history.setting("retrained"):
            notes.insert(0, f"The model was trained again, because {reason}. Clusters are new, and labels stay.")
            self._history.remember("retrained", None)
        for message in (*problems, *notes):
            log.warning(message)
        return Report(pipeline.device.label, problems, tuple(notes), pipeline.model.losses, dict(tracker.seconds))

    def _survey(self, tracker: ProgressTracker) -> tuple[dict[str, FrameTable], dict[str, str]]:
        """The frame table of each video that has one, and why some videos cannot be read now."""
        tables, unreadable = {}, {}
        with tracker.phase("Counting frames") as tick:
            for video in self._history.snapshot.videos:
                try:
                    tables[video.name] = self._footage.frame_table(video.name, tick)
                    require_ready(video)
                except VideoError as error:
                    unreadable[video.name] = str(error)
                except InputError:
                    raise _FootageChanged from None
        return tables, unreadable


def _as_callback(function: Callable[[Any], object]) -> Callable[[Any], object]:
    def call(value: object) -> object:
        _calling_back.set(True)
        return function(value)

    return lambda value: copy_context().run(call, value)
