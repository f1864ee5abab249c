"""Scoring a project against true labels."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egoview import evaluation
from egoview.cluster import kmeans_labels, splice_starts
from egoview.errors import explained
from egoview.evaluation import AuthorsScores, ClusterScores, LabelScores, Matching, Steps
from egoview.evaluation.answering import AnswerScores, simulate_answers
from egoview.evaluation.steps import segments_of
from egoview.formats import Exporter, read_truth
from egoview.labels import Segment, Track
from egoview.labels.lanes import new_id, spans_of
from egoview.labels.selecting import by_video
from egoview.labels.spans import subtract, union
from egoview.project.analysis.result import Analysis
from egoview.project.exchange.video_infos import identity_of
from egoview.project.project import Project
from egoview.project.storage.store import STORE_NAME
from egoview.reports.look import Look
from egoview.reports.observed import Comparison, Observed, completed_scheme


@dataclass(frozen=True)
class Scorecard:
    matching: Matching
    equal_split: ClusterScores
    clusters: ClusterScores | None
    """None for a project that has labels but no analysis."""
    labels: LabelScores | None
    """Of the project's own labels, if it has any."""
    authors_protocol: AuthorsScores | None
    answers: AnswerScores | None
    unscored: tuple[str, ...]
    """Videos that the truth folder has no file for."""


def score_project(
    project: Project,
    truth_folder: Path,
    *,
    matching: Matching = "hungarian",
    track: str | None = None,
    authors: bool = False,
    simulate: bool = False,
    pictures: Path | None = None,
) -> Scorecard:
    """The project is left as it was. `pictures` is a folder for the confusion matrices, strips and answer curve."""
    true_segments = [
        replace(segment, start=start, end=end)
        for segment in read_truth(truth_folder, map(identity_of, project.snapshot.videos))
        for start, end in subtract((segment.start, segment.end), project.snapshot.video(segment.video).excluded)
    ]
    truth = evaluation.truth_steps(true_segments)
    own = _actions(project, track)
    guess = evaluation.guess_steps(own, truth) if own else None
    clusters = None
    if project.analysis or not own:

        def cluster(count: int, videos: Sequence[str]) -> list[Segment]:
            return project.clusters(count, videos=None if set(videos) == set(project.videos) else videos)

        clusters = evaluation.score_clusters(truth, cluster, matching)
    answers = _simulate(project, true_segments) if simulate else None
    if pictures:
        _save_pictures(pictures, truth, {"clusters": clusters.named if clusters else None, "labels": guess}, answers)
    return Scorecard(
        matching,
        evaluation.score_equal_split(truth, matching),
        clusters,
        evaluation.score_labels(truth, guess) if guess else None,
        _authors_protocol(project.finished_analysis(), truth) if authors else None,
        answers,
        tuple(video for video in project.videos if video not in truth),
    )


def _actions(project: Project, track: str | None) -> list[Segment]:
    return [segment for segment in project.labels(track=track) if not segment.is_point]


def _save_pictures(
    folder: Path, truth: Steps, guesses: Mapping[str, Steps | None], answers: AnswerScores | None
) -> None:
    from egoview.reports.figures.answers import draw_answer_curve
    from egoview.reports.figures.catalogue import of_comparison
    from egoview.reports.figures.page import Drawing, render

    drawings: dict[str, Drawing] = {"answers": partial(draw_answer_curve, answers)} if answers else {}
    true = segments_of(truth)
    time = {video: union(spans_of(own)) for video, own in by_video(true).items()}
    for name, steps in guesses.items():
        if steps:
            guessed = segments_of(steps)
            classes = completed_scheme((), [*true, *guessed])
            sides = Observed.of(Track("true", classes), true, time), Observed.of(Track(name, classes), guessed, time)
            comparison = Comparison(*sides, evaluation.compare_coders(true, guessed, time, videos=list(time)))
            drawings[f"{name}-confusion"] = of_comparison("confusion", comparison)
            drawings[f"{name}-strips"] = of_comparison("codings", comparison)
    for name, drawing in drawings.items():
        Exporter().write_file(folder / f"{name}.png", render(drawing, Look(), "png"))


def _simulate(project: Project, true_segments: list[Segment]) -> AnswerScores:
    """On a copy, and in a new track, so that the simulated user starts from nothing and leaves no trace."""
    project.finished_analysis()
    with (
        explained(f"copy {project.path}"),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        Project.open(_copied(project, Path(scratch))) as copy,
    ):
        for video in set(copy.videos) - {segment.video for segment in true_segments}:
            copy.remove_video(video)
        copy.add_track(track := new_id())
        return simulate_answers(copy, true_segments, track=track)


def _copied(project: Project, folder: Path) -> Path:
    """Only the store and the result: neither pictures nor whatever else the project's folder holds."""
    for source in (project.path / STORE_NAME, *project.path.glob("cache/results/[!.]*/*")):
        target = folder / source.relative_to(project.path)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    return folder


def _authors_protocol(analysis: Analysis, truth: Steps) -> AuthorsScores:
    moments = analysis.moments
    first = splice_starts(moments.bounds, analysis.options)
    stop = np.append(first[1:], len(moments))
    spans, vectors = {}, {}
    for video in truth:
        rows = moments.rows(video)
        own = (first >= rows.start) & (first < rows.stop)
        spans[video] = np.stack([moments.start[first[own]], moments.end[stop[own] - 1]], axis=1)
        pairs = zip(first[own], stop[own], strict=True)
        vectors[video] = np.array([analysis.embedding[a:b].mean(axis=0, dtype=np.float32) for a, b in pairs])

    def run(video: str, count: int, seed: int) -> NDArray[np.integer]:
        return kmeans_labels(vectors[video], count, seed)

    return evaluation.score_authors_protocol(truth, spans, run)
