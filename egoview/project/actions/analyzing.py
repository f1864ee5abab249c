"""Running an analysis, and keeping its result in step with the footage."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from egoview.errors import Cancelled, InputError, ProjectError, VideoError
from egoview.options import Options
from egoview.progress import Progress
from egoview.project.actions.videos import VideoActions, require_ready
from egoview.project.analysis.cache import Shelf
from egoview.project.analysis.first_look import STAGE, first_look
from egoview.project.analysis.meter import Meter
from egoview.project.analysis.parts import Part, covers, stretches_of
from egoview.project.analysis.pictures import Pictures
from egoview.project.analysis.result import Analysis, load_result
from egoview.project.core import StrPath, explained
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
    """A sentence for each video that was left out, or could not be checked."""
    notes: tuple[str, ...]
    """Such as why a GPU went unused."""
    losses: Sequence["Loss"]
    seconds: Mapping[str, float] = field(hash=False)
    """The time that each stage took."""


class _FootageChanged(Exception):
    """A video or an exclusion changed under a running analysis, which starts over from its cache."""


class AnalysisActions(VideoActions):
    def __init__(self, path: StrPath, *, read_only: bool = False) -> None:
        super().__init__(path, read_only=read_only)
        self._running = threading.Lock()
        self._stopping = threading.Event()
        self._analysis: Analysis | None = None
        try:
            self._load_analysis()
        except BaseException:
            super().close()
            raise

    def close(self) -> None:
        with self._analysis_stopped():
            super().close()

    @property
    def analysis(self) -> Analysis | None:
        """The latest result; None before the first analysis, or when the cache is gone."""
        return self._analysis

    @property
    def options(self) -> Options:
        """Those of the last analysis that was started."""
        return Options(**(self.setting("options") or {}))

    @property
    def needs_analysis(self) -> bool:
        """Whether `analyze()` has work to do: footage without clusters or thumbnails, or other options."""
        analysis = self._analysis
        wanted = [stretch for video in self.snapshot.videos for stretch in stretches_of(video)]
        pictured = self.setting("pictures_cleared") or covers(self._pictures.parts(), wanted)
        return bool(self.unanalysed or (wanted and not (pictured and analysis and analysis.options == self.options)))

    @property
    def unanalysed(self) -> list[str]:
        """The videos that have time with no clusters, and so no suggestions."""
        analysis = self._analysis
        done = analysis.moments.stretches if analysis and not analysis.provisional else []
        return [video.name for video in self.snapshot.videos if not covers(done, stretches_of(video))]

    def analyze(
        self,
        *,
        device: str = "auto",
        retrain: bool = False,
        encoder_folder: StrPath | None = None,
        scheduler: str | None = None,
        progress: Callable[[Progress], object] | None = None,
        cancel: threading.Event | Callable[[], bool] | None = None,
        preview: Callable[[Analysis], object] | None = None,
        **options: Any,
    ) -> Report:
        """Learn from the footage, and cluster it. Other threads may go on editing meanwhile.

        `options` are the fields of `Options`; those left out stay as they were. Stored weights and cached codes are
        reused unless `retrain` is set. Setting `cancel`, or returning True from it, raises `Cancelled`, and the next
        call resumes. `preview` receives provisional clusters early, if the project has none yet.
        """
        self._require_writer()
        self._require_no_step()
        progress, preview = progress and _as_callback(progress), preview and _as_callback(preview)
        if unknown := options.keys() - asdict(self.options).keys():
            raise InputError(f"analyze() has no option named {min(unknown)!r}.")
        chosen = replace(self.options, **{name: value for name, value in options.items() if value is not None})
        cancelled = cancel if callable(cancel) else (cancel or threading.Event()).is_set
        if not self._running.acquire(blocking=False):
            raise ProjectError("This project is being analysed already.")
        try:
            folder = Path(encoder_folder) if encoder_folder else None
            while True:
                footage = self.snapshot.footage
                meter = Meter(progress, partial(self._check, cancelled, footage))
                with suppress(_FootageChanged), explained(f"write the analysis to {self.path}"):
                    return self._analyze(meter, footage, preview, chosen, device, retrain, folder, scheduler)
        finally:
            self._running.release()

    def finished_analysis(self) -> Analysis:
        analysis = self._analysis
        if analysis is None or analysis.provisional:
            raise ProjectError(f"{self.path} has no analysis, or its cache is gone. Analyse it first.")
        return analysis

    def _load_analysis(self) -> None:
        self._pictures = Pictures(self.path)
        folder = Shelf(self.path, "cache", "results").entries().get(str(self.setting("result")))
        self._analysis = load_result(folder, self._pictures) if folder else None
        # Also finishes a deletion of pictures that a crash cut short.
        self._footage_changed()

    def _drop_analysis(self) -> None:
        """Delete the result, and all the codes that it came from."""
        self._analysis = None
        for name in ("results", "codes"):
            Shelf(self.path, "cache", name).keep_only([])

    def _footage_changed(self) -> None:
        videos, analysis = self.snapshot.videos, self._analysis
        if analysis is not None:
            self._analysis = analysis.following(videos)
        if not self.read_only:
            with explained("delete the pictures of excluded time"):
                self._pictures.keep_only(videos)

    @contextmanager
    def _analysis_stopped(self) -> Iterator[None]:
        self._require_no_step()
        if _calling_back.get():
            raise ProjectError("A callback cannot wait for its own analysis to stop. Use cancel= instead.")
        self._stopping.set()
        with self._running:
            self._stopping.clear()
            yield

    def _check(self, cancelled: Callable[[], bool], footage: object) -> None:
        if cancelled() or self._stopping.is_set():
            raise Cancelled("The analysis was cancelled.")
        if self.snapshot.footage != footage:
            raise _FootageChanged

    @contextmanager
    def _unchanged(self, footage: object) -> Iterator[None]:
        """Hold edits back while something is stored that must not show time excluded a moment ago."""
        with self._lock:
            if self.snapshot.footage != footage:
                raise _FootageChanged
            yield

    def _analyze(
        self,
        meter: Meter,
        footage: object,
        preview: Callable[[Analysis], object] | None,
        options: Options,
        device: str,
        retrain: bool,
        encoder_folder: Path | None,
        scheduler: str | None,
    ) -> Report:
        tables, unreadable = self._survey(meter)
        videos = [video for video in self.snapshot.videos if video.name in tables and stretches_of(video)]
        if not videos:
            if not unreadable:
                self._drop_analysis()
            raise VideoError(" ".join(unreadable.values()) or "The project has no footage to analyse.")
        if preview and (self._analysis is None or self._analysis.provisional):
            with meter.phase(STAGE) as tick:
                early = first_look([video for video in videos if video.name not in unreadable], tables, tick)
            if early:
                with self._unchanged(footage):
                    self._analysis = early
                preview(early)

        with meter.phase("Starting the learners"):
            from egoview.project.analysis.pipeline import Pipeline, Request

            def save_pictures(part: Part, jpegs: Sequence[bytes]) -> None:
                with self._unchanged(footage):
                    self._pictures.save(part, jpegs)

            pictured = self._pictures.sound_parts()
            pipeline = Pipeline(
                Request(
                    self.path, videos, tables, unreadable, pictured, options, device, retrain, encoder_folder, scheduler
                ),
                meter,
                save_pictures,
            )
        self.remember("options", asdict(options))
        self.remember("pictures_cleared", False)
        folder = pipeline.run()
        analysis = load_result(folder, self._pictures)
        if analysis is None:
            raise ProjectError(f"The analysis written to {folder} could not be read back. The disk may be failing.")
        with self._unchanged(footage):
            self.remember("result", analysis.key)
            self._analysis = analysis.following(self.snapshot.videos)
        pipeline.tidy()
        meter.finish()
        problems = tuple({**unreadable, **pipeline.problems}.values())
        notes = tuple(filter(None, [pipeline.device.advice, *pipeline.model.notes]))
        for message in (*problems, *notes):
            log.warning(message)
        return Report(pipeline.device.label, problems, notes, pipeline.model.losses, dict(meter.seconds))

    def _survey(self, meter: Meter) -> tuple[dict[str, FrameTable], dict[str, str]]:
        """The frame table of each video that has one, and why some videos cannot be read now."""
        tables, unreadable = {}, {}
        with meter.phase("Counting frames") as tick:
            for video in self.snapshot.videos:
                try:
                    tables[video.name] = self.frame_table(video.name, tick)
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
