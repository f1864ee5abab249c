"""The stages of an analysis, in order. Each is skipped if its result is cached or its weights are stored."""

import os
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from egoview import learn
from egoview.clip import MOMENT_RATE, Clip
from egoview.cluster import cluster_views, fit_map
from egoview.errors import VideoError
from egoview.labels.lanes import new_id
from egoview.options import ACTION, ClusterBy, Options
from egoview.progress import Report, Tick, share, stage_report
from egoview.project.analysis import distributed
from egoview.project.analysis.cache import CacheFolder, Codes, digest, load_codes
from egoview.project.analysis.costs import reading_cost, stage_costs
from egoview.project.analysis.damage import Damage, damage_key
from egoview.project.analysis.encoding import STAGE, Encoded, Job, damage_in, encode_part, read_sample, window_of
from egoview.project.analysis.moments import Moments
from egoview.project.analysis.parts import PART_MOMENTS, Part, keeping_only, owner_of, parts_of, stretches_of
from egoview.project.analysis.reading import choose_sample
from egoview.project.analysis.result import RESULT_VERSION, save_result, save_views
from egoview.project.analysis.tracker import ProgressTracker
from egoview.project.analysis.training import Training, also_seen, is_withdrawn, moments_in, sources_of
from egoview.project.analysis.weights import Stored, Weights, weights_key
from egoview.project.snapshot import VideoEntry
from egoview.threads import side_by_side
from egoview.video import FrameTable

if TYPE_CHECKING:
    from distributed import Client

# A part keeps about two cores busy, between its decoder, its flow and the networks. A second part fills their gaps.
_THREADS = min(max(2, (os.cpu_count() or 1) // 2), 8)
_WITHDRAWN = "some of the footage that it had learned from was excluded, removed or replaced"
_OUTGROWN = "the footage has more than doubled since it was trained"


@dataclass(frozen=True)
class AnalysisRequest:
    project: Path
    videos: Sequence[VideoEntry]
    """All of the project's, readable or not."""
    analysed: Sequence[Part]
    """What the present analysis covers."""
    damage: Damage
    tables: Mapping[str, FrameTable]
    unreadable: Mapping[str, str]
    """Why a video's files cannot be used now. What the cache holds of it still counts."""
    pictured: Sequence[Part]
    """The parts whose thumbnails are cached."""
    options: Options
    device: str
    retrain: bool
    encoder_folder: Path | None
    scheduler: str | None
    cluster_by: ClusterBy


class Pipeline:
    def __init__(
        self,
        request: AnalysisRequest,
        tracker: ProgressTracker,
        save_pictures: Callable[[Part, Sequence[bytes]], None],
        retrained: Callable[[str], None],
    ) -> None:
        """`retrained` is told why, as soon as stored weights have been replaced unasked."""
        self.device = learn.choose_device(request.device)
        self.model = learn.make_model(request.options, self.device.name, request.encoder_folder)
        self.unreadable = dict(request.unreadable)
        self.problems: dict[str, str] = {}
        """Why a video was left out."""
        self.notes: list[str] = []
        self._request = request
        self._tracker = tracker
        self._save_pictures = save_pictures
        self._retrained = retrained
        self._pictured = {part.key for part in request.pictured}
        self._analysed: Sequence[Part] = ()
        self._weights = Weights(request.project)
        self._codes = CacheFolder(request.project, "cache", "codes")
        self._results = CacheFolder(request.project, "cache", "results")
        tracker.device = self.device.label

    def run(self) -> Path:
        """Returns the result's folder."""
        with ExitStack() as resources:
            request = self._request
            client = resources.enter_context(distributed.connect(request.scheduler)) if request.scheduler else None
            stored = None if request.retrain else self._weights.load(self.model, request.options, learn.VERSION)
            self._analysed = request.analysed if stored and stored.training.whole else ()
            training = self._usable(stored)
            jobs = self._jobs(training)
            sample = [] if training else self._sample()
            self._plan(training, sample, jobs)
            held = self._read(sample) if sample else {}
            if training is None and (training := self._usable(stored)):
                # Reading showed that the new footage is of no use, or that a drive has been unplugged.
                self.unreadable, self.problems = self.unreadable | self.problems, {}
            training = training or self._train_frames(held, stored)
            self._encode(training, held, client)
            held.clear()
        if not training.whole:
            training = self._train_sequences(training)
            if stored and stored.training.whole and stored.training.frames == training.frames:
                self._retrained(_WITHDRAWN)
        elif stored and (reason := self._reason(stored)):
            self.notes.append(
                f"The model will be trained again once {', '.join(self._away)} can be read, because {reason}. "
                "Retraining before then leaves that footage out."
            )
        self._training = training
        return self._results.find(self._result_key(training)) or self._cluster(training)

    def tidy(self) -> None:
        """Delete what the finished run no longer needs."""
        training, videos = self._training, self._footage
        parts = [part for video in videos for part in parts_of(video)]
        codes = {key for part in parts for key in (_codes_key(training, part), _measures_key(part))}
        damage = {damage_key(owner_of(video)) for video in self._request.videos}
        self._codes.keep_only(codes | damage | {_embedding_key(training, video) for video in videos})
        self._results.keep_only({self._result_key(training)})
        self._weights.cache.keep_only({weights_key(training.options, training.version)})

    @property
    def _footage(self) -> list[VideoEntry]:
        """The videos that have time to analyse. An unreadable one keeps the time that is cached for it."""
        request, away = self._request, self._away
        return [
            keeping_only(video, self._analysed) if video.name in away else video
            for video in request.damage.left_out(request.videos)
            if video.name in request.tables and stretches_of(video)
        ]

    @property
    def _videos(self) -> list[VideoEntry]:
        videos = [video for video in self._footage if video.name not in self.problems]
        if not videos:
            raise VideoError(" ".join(self.problems.values()) or "All the footage is damaged or excluded.")
        return videos

    @property
    def _away(self) -> list[str]:
        """The videos that would lose their analysis to new weights, because they cannot be read now."""
        analysed, unread = {part.owner for part in self._analysed}, self.unreadable | self.problems
        lost = (video for video in self._request.videos if video.name in unread)
        return [video.name for video in lost if owner_of(video) in analysed and stretches_of(video)]

    def _parts(self) -> list[Part]:
        return [part for video in self._videos for part in parts_of(video)]

    def _name(self, part: Part) -> str:
        return next(video.name for video in self._request.videos if owner_of(video) == part.owner)

    def _reason(self, stored: Stored) -> str:
        """Why these weights should be trained again; empty if they need not be."""
        if stored.applied:
            return ""
        if is_withdrawn(stored.training.seen, self._request.videos):
            return _WITHDRAWN
        return _OUTGROWN if self._is_outgrown(stored.training) else ""

    def _is_outgrown(self, training: Training) -> bool:
        unread = self.unreadable.keys() - self._away
        return training.is_outgrown_by([video for video in self._videos if video.name not in unread])

    def _usable(self, stored: Stored | None) -> Training | None:
        """The stages of the stored weights that can stay. If the frame stage does, nothing is encoded again."""
        if stored is None:
            return None
        training = stored.training
        if not self._reason(stored) or self._away:
            return training
        if is_withdrawn(training.frames_seen, self._request.videos) or self._is_outgrown(training):
            return None
        return replace(training, whole="")

    def _jobs(self, training: Training | None) -> list[Job]:
        request, jobs = self._request, []
        cached = self._codes.sound_entries({_codes_key(training, part) for part in self._parts()}) if training else {}
        unmeasured = self._unmeasured()
        for video in self._videos:
            uncoded = {part for part in parts_of(video) if not training or _codes_key(training, part) not in cached}
            if video.name not in self.unreadable:
                wanted = [
                    part
                    for part in parts_of(video)
                    if part in uncoded or part in unmeasured or part.key not in self._pictured
                ]
                table, hardware = request.tables[video.name], request.device != "cpu"
                jobs += [Job(part, video.files, table, part in uncoded, hardware) for part in wanted]
            elif uncoded:
                self.problems[video.name] = self.unreadable[video.name]
        return jobs

    def _unmeasured(self) -> set[Part]:
        cached = self._codes.sound_entries({_measures_key(part) for part in self._parts()})
        return {part for part in self._parts() if _measures_key(part) not in cached}

    def _sample(self) -> list[Part]:
        budget = round(self.model.sample_seconds * MOMENT_RATE)
        return choose_sample(self._parts(), window_of(self.model), budget, self._request.options.seed)

    def _plan(self, training: Training | None, sample: Sequence[Part], jobs: Sequence[Job]) -> None:
        request = self._request
        reading = {owner_of(video): reading_cost(video, len(request.tables[video.name])) for video in self._videos}
        schedule = 0 if training and training.whole else request.options.schedule
        self._tracker.plan(stage_costs(reading, sample, jobs, schedule))

    def _read(self, sample: Sequence[Part]) -> dict[Part, Clip]:
        """The sample's clips. A window that proves damaged is replaced by its intact pieces."""
        held: dict[Part, Clip] = {}
        window = window_of(self.model)
        with self._tracker.phase("Reading a sample") as tick:
            while wanted := {piece for piece in sample if piece not in held}:
                held |= self._read_windows(wanted, stage_report(tick, "Reading a sample"))
                places = {(piece.owner, piece.first // window) for piece in sample}
                pieces = (piece for part in self._parts() for piece in part.cut(window))
                sample = [piece for piece in pieces if (piece.owner, piece.first // window) in places] or self._sample()
        return {piece: held[piece] for piece in sample}

    def _read_windows(self, wanted: Collection[Part], report: Report) -> dict[Part, Clip]:
        held: dict[Part, Clip] = {}
        jobs = self._jobs(None)
        windows = [[piece for piece in job.part.cut(window_of(self.model)) if piece in wanted] for job in jobs]
        reads = [partial(read_sample, job, self.model, own) for job, own in zip(jobs, windows, strict=True)]
        results = side_by_side(reads, _THREADS, report, sizes=[len(own) for own in windows])
        for job, clips in zip(jobs, list(results), strict=True):
            if isinstance(clips, str):
                self.problems.setdefault(self._name(job.part), clips)
            else:
                self._request.damage.add(job.part.owner, damage_in(clips.values(), job.table))
                held |= clips
        return held

    def _train_frames(self, held: Mapping[Part, Clip], replaced: Stored | None) -> Training:
        request = self._request
        with self._tracker.phase("Training on frames") as tick:
            self.model.fit_frames(list(held.values()), tick)
            seen = also_seen({}, held, request.videos)
            sources, moments = sources_of(seen, request.videos), moments_in(self._videos)
            training = Training(request.options, learn.VERSION, new_id(), "", sources, seen, seen, moments)
            self._weights.save(self.model, training)
            if replaced:
                self._retrained(self._reason(replaced))
        return training

    def _encode(self, training: Training, held: Mapping[Part, Clip], client: "Client | None") -> None:
        """Repeats until no new damage is found, since damage splits a part into new parts."""
        with self._tracker.phase(STAGE) as tick:
            while self._store(self._encoded(self._jobs(training), held, client, tick), training):
                pass

    def _encoded(
        self, jobs: Sequence[Job], held: Mapping[Part, Clip], client: "Client | None", tick: Tick
    ) -> Generator[Encoded]:
        request = self._request
        if client is None:
            work = [partial(encode_part, job, self.model, held) for job in jobs]
            return side_by_side(work, _THREADS, stage_report(tick, STAGE), sizes=[len(job.part) for job in jobs])
        folder = self._weights.cache.entries()[weights_key(request.options, learn.VERSION)]
        return distributed.encode_on(client, jobs, request.options, folder, request.encoder_folder, tick)

    def _store(self, encoded: Generator[Encoded], training: Training) -> bool:
        """Returns whether damage was found."""
        damaged = False
        with closing(encoded):
            for result in encoded:
                part = result.job.part
                if result.problem:
                    self.problems.setdefault(self._name(part), result.problem)
                elif result.damaged:
                    self._request.damage.add(part.owner, result.damaged)
                    damaged = True
                else:
                    self._save_pictures(part, result.jpegs)
                    self._pictured.add(part.key)
                    arrays = {_measures_key(part): result.measures, _codes_key(training, part): result.codes}
                    for key, array in arrays.items():
                        if array is not None:
                            self._codes.save_codes(key, array)
        return damaged

    def _train_sequences(self, training: Training) -> Training:
        with self._tracker.phase("Training on sequences") as tick:
            stored, parts, videos = self._codes.entries(), self._parts(), self._request.videos
            self.model.fit_sequences([load_codes(stored[_codes_key(training, part)]) for part in parts], tick)
            seen = also_seen(training.frames_seen, parts, videos)
            training = replace(training, whole=new_id(), seen=seen, sources=sources_of(seen, videos))
            self._weights.save(self.model, training)
        return training

    def _embed(self, training: Training, report: Report) -> list[Path]:
        videos, stored = self._videos, self._codes.entries()
        done = self._codes.sound_entries({_embedding_key(training, video) for video in videos})
        for index, video in enumerate(videos):
            if _embedding_key(training, video) in done:
                continue
            codes = [_joined(stored, partial(_codes_key, training), stretch) for stretch in stretches_of(video)]
            embedding = self.model.embed(codes, share(report, index, len(videos)))
            self._codes.save_codes(_embedding_key(training, video), embedding)
        stored = self._codes.entries()
        return [stored[_embedding_key(training, video)] for video in videos]

    def _views(self, training: Training, report: Report) -> dict[str, Codes]:
        """The views beside the embedding. There are none while a video that was never measured cannot be read."""
        if self._unmeasured():
            return {}
        stored, pieces = self._codes.entries(), []
        stretches = [stretch for video in self._videos for stretch in stretches_of(video)]
        for done, stretch in enumerate(stretches, 1):
            codes = _joined(stored, partial(_codes_key, training), stretch)
            pieces.append(self.model.views(_joined(stored, _measures_key, stretch), codes))
            report(done / len(stretches))
        return {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}

    def _cluster(self, training: Training) -> Path:
        options, by, videos = self._request.options, self._request.cluster_by, self._videos
        with self._tracker.phase("Describing moments") as tick:
            report = stage_report(tick, "Describing each moment")
            embeddings = self._embed(training, share(report, 0, 2))
            others = self._views(training, share(report, 1, 2))
        moments = Moments.over(videos, [self._request.tables[video.name].edges for video in videos])
        with self._results.writing(self._result_key(training)) as folder:
            folder.mkdir()
            views = {ACTION: np.concatenate([load_codes(path) for path in embeddings]), **others}
            save_views(folder, views)
            with self._tracker.phase("Clustering") as tick:
                clusters = cluster_views(views, by, moments.bounds, options, tick)
            with self._tracker.phase("Drawing the map") as tick:
                positions = fit_map(clusters, options.seed, tick)
                save_result(folder, options, training.whole, moments, clusters, positions, by)
        return self._results.entries()[self._result_key(training)]

    def _result_key(self, training: Training) -> str:
        embeddings = [_embedding_key(training, video) for video in self._videos]
        measures = None if self._unmeasured() else learn.MEASURES_VERSION
        request = self._request
        return digest(RESULT_VERSION, request.options.clusterer, request.cluster_by, embeddings, measures)


def _codes_key(training: Training, part: Part) -> str:
    return f"{part.key}-{digest(training.frames, part.continues)}"


def _measures_key(part: Part) -> str:
    return f"{part.key}-{digest('measures', learn.MEASURES_VERSION, part.continues)}"


def _joined(stored: Mapping[str, Path], key: Callable[[Part], str], stretch: Part) -> Codes:
    return np.concatenate([load_codes(stored[key(part)]) for part in stretch.cut(PART_MOMENTS)])


def _embedding_key(training: Training, video: VideoEntry) -> str:
    return f"{owner_of(video)}-{digest(training.whole, stretches_of(video))}"
