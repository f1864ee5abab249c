"""Scoring a project against true labels, and comparing two coders."""

import math
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from egoview import evaluation
from egoview.cluster import kmeans_labels, splice_starts
from egoview.errors import InputError, explained
from egoview.evaluation import Agreement, AuthorsScores, ClusterScores, LabelScores, Matching, Steps
from egoview.evaluation.answering import AnswerScores, draw_answer_curve, simulate_answers
from egoview.formats import VideoIdentity, read_truth, write_table
from egoview.formats.matching import Mention, match_videos
from egoview.formats.reading import read_with_mentions
from egoview.labels import Segment, Span
from egoview.labels.lanes import new_id
from egoview.labels.spans import subtract
from egoview.project.analysis.result import Analysis
from egoview.project.exchange.video_infos import identity_of
from egoview.project.project import Project
from egoview.project.storage.folder import is_project
from egoview.project.storage.store import STORE_NAME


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
        with explained(f"write to {pictures}"):
            pictures.mkdir(parents=True, exist_ok=True)
            for name, steps in (("clusters", clusters and clusters.named), ("labels", guess)):
                if steps:
                    evaluation.draw_confusion(truth, steps, pictures / f"{name}-confusion.png", name.capitalize())
                    evaluation.draw_strips(truth, steps, pictures / f"{name}-strips.png", name.capitalize())
            if answers:
                draw_answer_curve(answers, pictures / "answers.png", "A simulated user")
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


def compare(
    first: Path, second: Path, track: str | None = None, second_track: str | None = None, out: Path | None = None
) -> Agreement:
    """Compare two coders, each a project or a label file. `out` is a folder for disagreements.csv."""
    one, other = _coding(first, track), _coding(second, second_track)
    # A project knows more about its videos than a label file does, so its names are the ones to use.
    if other.coded and not one.coded:
        one = _named_like(one, other)
    elif first != second:
        other = _named_like(other, one)
    coded = dict(one.coded)
    for video, spans in other.coded.items():
        left_out = subtract((0, math.inf), spans)
        coded[video] = [piece for span in coded.get(video, spans) for piece in subtract(span, left_out)]
    agreement = evaluation.compare_coders(one.segments, other.segments, coded)
    if out:
        rows = [(d.video, round(d.start, 3), round(d.end, 3), d.first, d.second) for d in agreement.disagreements]
        write_table(out / "disagreements.csv", ("video", "start", "end", "first", "second"), rows)
    return agreement


@dataclass(frozen=True)
class _Coding:
    segments: list[Segment]
    videos: dict[Mention, VideoIdentity]
    coded: dict[str, list[Span]]
    """The time that the coder had to code, which only a project knows."""


def _coding(path: Path, track: str | None) -> _Coding:
    if is_project(path):
        with Project.open(path, read_only=True) as project:
            entries = project.snapshot.videos
            return _Coding(
                _actions(project, track),
                {Mention(path, "project", video.name, video.content): identity_of(video) for video in entries},
                {video.name: subtract((0, video.duration), video.excluded) for video in entries},
            )
    pairs = read_with_mentions(path, point_events=False)
    tracks = list(dict.fromkeys(segment.track for segment, _ in pairs))
    if track not in tracks and (track is not None or len(tracks) > 1):
        raise InputError(f"Name one of the tracks of {path}: {', '.join(map(repr, tracks))}.")
    names = {mention: segment.video for segment, mention in pairs}
    if len(set(names.values())) < len(names):
        raise InputError(f"{path} gives one name to several videos, by their fingerprints. Give each its own.")
    videos = {m: VideoIdentity(name, (Path(name),), fingerprint=m.fingerprint) for m, name in names.items()}
    return _Coding([segment for segment, _ in pairs if track in (None, segment.track)], videos, {})


def _named_like(coding: _Coding, model: _Coding) -> _Coding:
    """With each video called as `model` calls the same footage, by the rules of an import."""
    known = list(model.videos.values())
    fingerprints = {key for video in known for key in (video.fingerprint, *video.former_fingerprints)}
    mentions = {}
    for mention, video in coding.videos.items():
        shared = (key for key in (video.fingerprint, *video.former_fingerprints) if key in fingerprints)
        mentions[video.name] = mention._replace(fingerprint=next(shared, video.fingerprint))
    matches = match_videos(mentions.values(), known)
    labelled, own = ({segment.video for segment in side.segments} for side in (model, coding))
    names, doubts = {}, []
    for name, mention in mentions.items():
        place, doubt = matches[mention]
        if place:
            names[name] = place.video.name
        elif doubt:
            names[name] = f"{name}, which {doubt}"
            doubts.append(f" {name} {doubt}.")
        else:
            # A file about a single video need not name it.
            unnamed = not all(other.name for other in (mention, *model.videos))
            names[name] = min(labelled) if unnamed and len(labelled) == len(own) == 1 else name
    if doubts and labelled.isdisjoint(names.values()):
        raise InputError(f"The two coders have no video in common.{''.join(doubts[:3])}")
    segments = [replace(segment, video=names[segment.video]) for segment in coding.segments]
    return _Coding(segments, coding.videos, {names[name]: spans for name, spans in coding.coded.items()})
