"""The stages of an analysis, in order. Each is skipped where the cache or the stored weights already answer."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from egoview import learn
from egoview.clip import MOMENT_RATE, Clip
from egoview.cluster import fit_clusters, fit_map
from egoview.errors import VideoError
from egoview.labels.lanes import new_id
from egoview.options import Options
from egoview.progress import Tick
from egoview.project.analysis import distributed
from egoview.project.analysis.cache import Shelf, digest, load_codes
from egoview.project.analysis.encoding import STAGE, Encoded, Job, encode_part, read_sample, window_of
from egoview.project.analysis.meter import Meter
from egoview.project.analysis.moments import Moments
from egoview.project.analysis.parts import PART_MOMENTS, Part, covers, owner_of, parts_of, stretches_of
from egoview.project.analysis.reading import choose_sample
from egoview.project.analysis.result import EMBEDDING, RESULT_VERSION, save_result
from egoview.project.analysis.spreading import side_by_side
from egoview.project.analysis.weights import Training, Weights, weights_key
from egoview.project.snapshot import VideoEntry
from egoview.video import FrameTable

# Rough seconds on two cores, which only pace the progress bar.
_DECODE_COST_A_PIXEL = 1.2e-9
_READ_COST_A_MOMENT = 1.5e-3
_ENCODE_COST_A_MOMENT = 6e-4
_EMBED_COST_A_MOMENT = 2e-5
_TRAINING_COSTS = {"Training on frames": 10.0, "Training on sequences": 2.0}


@dataclass(frozen=True)
class Request:
    project: Path
    videos: Sequence[VideoEntry]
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


class Pipeline:
    def __init__(self, request: Request, meter: Meter, save_pictures: Callable[[Part, Sequence[bytes]], None]) -> None:
        self.device = learn.choose_device(request.device)
        self.model = learn.make_model(request.options, self.device.name, request.encoder_folder)
        self.problems: dict[str, str] = {}
        """Why a video was left out."""
        self._request = request
        self._meter = meter
        self._save_pictures = save_pictures
        self._weights = Weights(request.project)
        self._codes = Shelf(request.project, "cache", "codes")
        self._results = Shelf(request.project, "cache", "results")
        meter.device = self.device.label

    def run(self) -> Path:
        """Returns the result's folder."""
        with ExitStack() as resources:
            request = self._request
            client = resources.enter_context(distributed.connect(request.scheduler)) if request.scheduler else None
            training = self._stored_training()
            jobs = self._jobs(training)
            sample = [] if training else self._sample()
            self._plan(training, sample, jobs)
            held: dict[Part, Clip] = {}
            if training is None:
                held = self._read(sample, jobs)
                training = self._train_frames(held)
            with self._meter.phase(STAGE) as tick:
                jobs = [job for job in jobs if self._name(job.part) not in self.problems]
                if client is None:
                    total = sum(len(job.part) for job in jobs)
                    encoded = side_by_side(
                        lambda job, advance: encode_part(job, self.model, held, advance),
                        jobs,
                        lambda done: tick(STAGE, done, total),
                    )
                else:
                    folder = self._weights.shelf.entries()[weights_key(request.options, learn.VERSION)]
                    encoded = distributed.encode_on(client, jobs, request.options, folder, request.encoder_folder, tick)
                self._store(encoded, training)
            held.clear()
        if not training.whole:
            training = self._train_sequences(training)
        self._training = training
        return self._results.find(self._result_key(training)) or self._cluster(training)

    def tidy(self) -> None:
        """Delete what the finished run no longer needs."""
        training, videos = self._training, self._request.videos
        codes = {_codes_key(training, part) for video in videos for part in parts_of(video)}
        self._codes.keep_only(codes | {_embedding_key(training, video) for video in videos})
        self._results.keep_only({self._result_key(training)})
        self._weights.shelf.keep_only({weights_key(training.options, training.version)})

    @property
    def _videos(self) -> list[VideoEntry]:
        videos = [video for video in self._request.videos if video.name not in self.problems]
        if not videos:
            raise VideoError(" ".join(self.problems.values()))
        return videos

    def _parts(self) -> list[Part]:
        return [part for video in self._videos for part in parts_of(video)]

    def _name(self, part: Part) -> str:
        return next(video.name for video in self._request.videos if owner_of(video) == part.owner)

    def _stored_training(self) -> Training | None:
        if self._request.retrain:
            return None
        training = self._weights.load(self.model, self._request.options, learn.VERSION)
        if training and not training.whole and not covers(self._parts(), training.parts):
            # Training must not go on from weights that saw time which has been excluded since.
            self.model = learn.make_model(self._request.options, self.device.name, self._request.encoder_folder)
            return None
        return training

    def _jobs(self, training: Training | None) -> list[Job]:
        request, jobs = self._request, []
        cached = self._codes.sound_entries({_codes_key(training, part) for part in self._parts()}) if training else {}
        pictured = {part.key for part in request.pictured}
        for video in self._videos:
            uncoded = {part for part in parts_of(video) if not training or _codes_key(training, part) not in cached}
            if video.name not in request.unreadable:
                wanted = [part for part in parts_of(video) if part in uncoded or part.key not in pictured]
                jobs += [Job(part, video.files, request.tables[video.name], part in uncoded) for part in wanted]
            elif uncoded:
                self.problems[video.name] = request.unreadable[video.name]
        return jobs

    def _sample(self) -> list[Part]:
        budget = round(self.model.sample_seconds * MOMENT_RATE)
        return choose_sample(self._parts(), window_of(self.model), budget, self._request.options.seed)

    def _plan(self, training: Training | None, sample: Sequence[Part], jobs: Sequence[Job]) -> None:
        reading = {
            owner_of(video): _READ_COST_A_MOMENT
            + _DECODE_COST_A_PIXEL
            * video.size[0]
            * video.size[1]
            * len(self._request.tables[video.name])
            / max(1, video.duration * MOMENT_RATE)
            for video in self._videos
        }
        sampling = sum(len(part) * reading[part.owner] for part in sample)
        encoding = sum(len(job.part) * (reading[job.part.owner] + _ENCODE_COST_A_MOMENT) for job in jobs)
        frames, sequences = (cost * self._request.options.schedule for cost in _TRAINING_COSTS.values())
        self._meter.plan(
            {
                "Reading a sample": sampling,
                "Training on frames": 0 if training else frames,
                STAGE: encoding - sampling,
                "Training on sequences": 0 if training and training.whole else sequences,
                "Describing moments": _EMBED_COST_A_MOMENT * sum(len(job.part) for job in jobs),
                "Clustering": 1.0,
                "Drawing the map": 0.5,
            }
        )

    def _read(self, sample: Sequence[Part], jobs: Sequence[Job]) -> dict[Part, Clip]:
        held: dict[Part, Clip] = {}
        wanted, total = set(sample), sum(map(len, sample))
        with self._meter.phase("Reading a sample") as tick:
            results = side_by_side(
                lambda job, advance: read_sample(job, self.model, wanted, advance),
                jobs,
                lambda done: tick("Reading a sample", done, total),
            )
            for job, clips in zip(jobs, list(results), strict=True):
                if isinstance(clips, str):
                    self.problems.setdefault(self._name(job.part), clips)
                else:
                    held |= clips
        if not held:
            raise VideoError(" ".join(self.problems.values()))
        return held

    def _train_frames(self, held: Mapping[Part, Clip]) -> Training:
        with self._meter.phase("Training on frames") as tick:
            self.model.fit_frames(list(held.values()), tick)
            owners = {part.owner for part in held}
            sources = _sources(video for video in self._request.videos if owner_of(video) in owners)
            training = Training(self._request.options, learn.VERSION, new_id(), "", tuple(held), sources)
            self._weights.save(self.model, training)
        return training

    def _store(self, encoded: Generator[Encoded], training: Training) -> None:
        with closing(encoded):
            for result in encoded:
                part = result.job.part
                if result.problem:
                    self.problems.setdefault(self._name(part), result.problem)
                    continue
                self._save_pictures(part, result.jpegs)
                if result.codes is not None:
                    self._codes.save_codes(_codes_key(training, part), result.codes)

    def _train_sequences(self, training: Training) -> Training:
        with self._meter.phase("Training on sequences") as tick:
            stored = self._codes.entries()
            self.model.fit_sequences([load_codes(stored[_codes_key(training, part)]) for part in self._parts()], tick)
            sources = tuple({*training.sources, *_sources(self._videos)})
            training = replace(training, whole=new_id(), parts=(), sources=sources)
            self._weights.save(self.model, training)
        return training

    def _embed(self, training: Training, tick: Tick) -> list[Path]:
        videos, stored = self._videos, self._codes.entries()
        done = self._codes.sound_entries({_embedding_key(training, video) for video in videos})
        for index, video in enumerate(videos):
            if _embedding_key(training, video) in done:
                continue
            codes = [
                np.concatenate([load_codes(stored[_codes_key(training, part)]) for part in stretch.cut(PART_MOMENTS)])
                for stretch in stretches_of(video)
            ]
            embedding = self.model.embed(codes, _share(tick, index, len(videos)))
            self._codes.save_codes(_embedding_key(training, video), embedding)
        stored = self._codes.entries()
        return [stored[_embedding_key(training, video)] for video in videos]

    def _cluster(self, training: Training) -> Path:
        options, videos = self._request.options, self._videos
        with self._meter.phase("Describing moments") as tick:
            embeddings = self._embed(training, tick)
        moments = Moments.over(videos, [self._request.tables[video.name].edges for video in videos])
        with self._results.writing(self._result_key(training)) as folder:
            folder.mkdir()
            _concatenate(embeddings, len(moments), folder / EMBEDDING)
            with self._meter.phase("Clustering") as tick:
                clusters = fit_clusters(load_codes(folder / EMBEDDING), moments.bounds, options, tick)
            with self._meter.phase("Drawing the map") as tick:
                save_result(folder, options, training.whole, moments, clusters, fit_map(clusters, options.seed, tick))
            del clusters  # Windows cannot rename the folder while its embedding is mapped.
        return self._results.entries()[self._result_key(training)]

    def _result_key(self, training: Training) -> str:
        embeddings = [_embedding_key(training, video) for video in self._videos]
        return digest(RESULT_VERSION, self._request.options.clusterer, embeddings)


def _sources(videos: Iterable[VideoEntry]) -> tuple[str, ...]:
    return tuple(key for video in videos for key in (video.id, video.content))


def _codes_key(training: Training, part: Part) -> str:
    return f"{part.key}-{digest(training.frames, part.continues)}"


def _embedding_key(training: Training, video: VideoEntry) -> str:
    return f"{owner_of(video)}-{digest(training.whole, stretches_of(video))}"


def _share(tick: Tick, index: int, count: int) -> Tick:
    return lambda stage, done, total: tick(stage, index + done / (total or 1), count)


def _concatenate(sources: Sequence[Path], rows: int, path: Path) -> None:
    """Through plain writes, since a full disk under a memory map kills the process."""
    header = {"descr": "<f2", "fortran_order": False, "shape": (rows, load_codes(sources[0]).shape[1])}
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for source in sources:
            file.write(np.ascontiguousarray(load_codes(source)).data)
