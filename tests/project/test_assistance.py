import zipfile
from dataclasses import replace

import numpy as np
import pytest

from egoview import Project
from egoview.errors import InputError, ProjectError
from egoview.evaluation import guess_steps, score_labels, truth_steps
from egoview.evaluation.answering import SimulatedUser
from egoview.formats import read_truth
from egoview.labels.lanes import segment_at
from egoview.project.analysis.cache import Shelf
from egoview.project.analysis.result import EMBEDDING, save_result
from egoview.project.assistance.advice import Question


@pytest.fixture
def segments(sample):
    return read_truth(sample[0].parent, [path.name for path in sample])


@pytest.fixture
def truth(segments):
    return truth_steps(segments)


@pytest.fixture
def coded_path(analysed_path, truth):
    """An analysed project whose embedding is generated from the truth, so that no test hinges on the learners."""
    with Project.open(analysed_path) as project:
        analysis, user = project.analysis, SimulatedUser(truth)
        moments, random = analysis.moments, np.random.default_rng(0)
        labels = [user.label_at(moments.videos[v], time) for v, time in zip(moments.video, moments.time, strict=True)]
        codes = random.normal(size=(20, analysis.embedding.shape[1]))[np.unique(labels, return_inverse=True)[1]]
        with Shelf(project.path, "cache", "results").writing("generated") as folder:
            folder.mkdir()
            np.save(folder / EMBEDDING, (codes + random.normal(size=codes.shape)).astype(np.float16))
            save_result(folder, analysis.options, "generated", moments, analysis.clusters, analysis.map)
        project.remember("result", "generated")
    return analysed_path


@pytest.fixture
def coded(coded_path):
    with Project.open(coded_path) as project:
        yield project


def reply(project, truth, count, **options):
    user, asked = SimulatedUser(truth), []
    for _ in range(count):
        asked.append(project.next_question(**options))
        user.reply(project, asked[-1])
    return asked


def accuracy(project, truth):
    return score_labels(truth, guess_steps(project.labels(suggested=True), truth)).accuracy


def shown_at(project, question):
    return segment_at([s for s in project.labels(suggested=True) if s.video == question.video], question.time)


def test_answers_label_one_frame_each_and_suggestions_fill_the_rest(coded, truth):
    assert coded.labels(suggested=True) == []
    asked = reply(coded, truth, 25)
    assert [segment.source for segment in coded.labels()] == ["manual"] * 25
    assert max(segment.end - segment.start for segment in coded.labels()) < 0.1
    assert all(shown_at(coded, question).source == "manual" for question in asked)
    labels = coded.labels(suggested=True)
    assert sum(segment.end - segment.start for segment in labels) == pytest.approx(48)
    assert all(0 <= segment.confidence <= 1 for segment in labels if segment.source == "suggested")
    assert accuracy(coded, truth) > 0.8


def test_the_result_follows_the_stored_evidence_through_undo_and_reopening(coded_path, truth):
    with Project.open(coded_path) as project:
        reply(project, truth, 8)
        before = project.suggestions(), project.next_question()
        assert project.next_question() == before[1]
        project.answer(before[1], "something new")
        assert project.suggestions() != before[0]
        project.undo()
        assert (project.suggestions(), project.next_question()) == before
    with Project.open(coded_path, read_only=True) as project:
        assert (project.suggestions(), project.next_question()) == before


def test_questions_never_repeat_and_run_out(coded):
    first, second = coded.videos
    coded.set_label(first, 0, 22, "drawn")
    coded.exclude(second, 1, 24)
    asked = []
    while question := coded.next_question():
        asked.append((question.video, round(question.time, 1)))
        coded.skip(question) if len(asked) % 2 else coded.answer(question, "said")
        coded.clear_spans([(second, 0, 1)])
    expected = [(first, 22.1 + step / 5) for step in range(10)] + [(second, 0.1 + step / 5) for step in range(5)]
    assert sorted(asked) == sorted((video, round(time, 1)) for video, time in expected)
    assert coded.next_question(spot_check=True) is None
    with pytest.raises(InputError, match="no question"):
        coded.answer(question, "said")


@pytest.mark.parametrize("spot_check", [False, True])
def test_looking_ahead_gives_another_question(coded, spot_check):
    pending = coded.next_question(spot_check=spot_check)
    assert coded.next_question(spot_check=spot_check, avoid=[pending]) != pending
    assert coded.undo_title is None


def test_a_pending_question_is_refreshed_or_dropped(coded):
    first = coded.next_question()
    second = coded.next_question(avoid=[first])
    coded.answer(first, "said")
    assert coded.reconsider(first) is None
    fresh = coded.reconsider(second)
    assert (replace(fresh, likely=()), fresh.likely[0][0]) == (second, "said")
    coded.set_label(second.video, 0, 24, "drawn")
    assert coded.reconsider(second) is None


def test_evidence_is_what_the_labels_say_now(coded):
    video = coded.videos[0]
    coded.answer(Question(video, 3.01, "action"), "first")
    assert {segment.label for segment in coded.labels(suggested=True)} == {"first"}
    coded.relabel(coded.labels(), "second")
    coded.delete_class("first")
    coded.rename_class("second", "third")
    assert {segment.label for segment in coded.labels(suggested=True)} == {"third"}
    coded.exclude(video, 2, 4)
    assert coded.labels(suggested=True) == []
    with pytest.raises(InputError, match="excluded"):
        coded.answer(Question(video, 3.5, "action"), "third")


def test_an_answer_that_agrees_with_a_drawn_segment_leaves_it_whole(coded):
    coded.set_label(coded.videos[0], 1, 5, "drawn")
    coded.answer(Question(coded.videos[0], 3, "action", random=True), "drawn")
    assert len(coded.labels()) == 1
    assert coded.estimate() is None


def test_tracks_learn_apart(coded, truth):
    coded.add_track("posture")
    reply(coded, truth, 3)
    assert coded.suggestions("posture") == {}
    coded.answer(coded.next_question("posture"), "sitting")
    assert {(s.track, s.label) for s in coded.labels(suggested=True, track="posture")} == {("posture", "sitting")}


def test_accepted_suggestions_train_nothing(coded, truth):
    reply(coded, truth, 12)
    before = coded.suggestions()
    threshold = np.median([s.confidence for s in coded.labels(suggested=True) if s.source == "suggested"])
    count = coded.accept_above(threshold)
    labels = coded.labels(suggested=True)
    assert count == sum(segment.source == "accepted" for segment in labels) > 0
    assert all((s.source == "accepted") == (s.confidence >= threshold) for s in labels if s.source != "manual")
    assert coded.suggestions() == before
    coded.undo()
    assert len(coded.labels()) == 12


def test_answers_overrule_a_name_given_in_bulk(coded, truth):
    coded.name_cluster(1, 1, "everything")
    assert {segment.source for segment in coded.labels(suggested=True)} == {"cluster"}
    reply(coded, truth, 25)
    assert accuracy(coded, truth) > 0.8


def test_a_spot_check_is_judged_by_what_showed_before_it(coded, truth):
    reply(coded, truth, 8)
    assert coded.estimate() is None
    for _ in range(30):
        question = coded.next_question(spot_check=True)
        before = shown_at(coded, question).label
        SimulatedUser(truth).reply(coded, question)
        assert coded.snapshot.answers[-1].guess == before == question.likely[0][0]
    estimate = coded.estimate()
    assert estimate.checks == 30
    assert estimate.low <= accuracy(coded, truth) <= estimate.high


def test_spot_checks_expose_accepted_mistakes(coded, truth):
    coded.set_label(coded.videos[0], 0, 1, "never true")
    coded.accept_above(0)
    assert coded.next_question() is None
    reply(coded, truth, 30, spot_check=True)
    assert coded.estimate().right < 0.4


def test_similar_moments_mostly_share_the_label(coded, segments, truth):
    segment, moments = max(segments, key=lambda s: s.end - s.start), coded.analysis.moments
    rows = coded.similar(segment.video, (segment.start + segment.end) / 2, count=3)
    labels = [SimulatedUser(truth).label_at(moments.videos[moments.video[row]], moments.time[row]) for row in rows]
    assert labels.count(segment.label) >= 2
    with pytest.raises(InputError, match="not in the analysed footage"):
        coded.similar(segment.video, 99)


def test_a_project_without_an_analysis(tmp_path, sample):
    with Project.create(tmp_path / "new.egoview") as project:
        project.add_videos(sample[:1])
        project.set_label(project.videos[0], 0, 1, "drawn")
        assert project.labels(suggested=True) == project.labels()
        for call in (project.next_question, lambda: project.save_model(tmp_path / "model")):
            with pytest.raises(ProjectError, match="Analyse it first"):
                call()


def test_a_saved_model_labels_a_new_project_without_training(analysed, sample, segments, truth, tmp_path):
    for segment in segments:
        analysed.set_label(segment.video, segment.start, segment.end, segment.label)
    analysed.save_model(tmp_path / "saved.egomodel")
    own = {sample[1].name: truth[sample[1].name]}
    with Project.create(tmp_path / "new.egoview") as project:
        project.add_class("already here")
        project.add_videos(sample[1:])
        project.apply_model(tmp_path / "saved.egomodel")
        assert not any("Training" in stage for stage in project.analyze(device="cpu").seconds)
        assert project.labels() == []
        assert accuracy(project, own) > 0.7
    with Project.open(tmp_path / "new.egoview") as project:
        old = project.labels(suggested=True)
        project.rename_class(old[0].label, "renamed")
        assert project.labels(suggested=True)[0] == replace(old[0], label="renamed")
        project.answer(Question(sample[1].name, 10.1, "action"), "already here")
        assert shown_at(project, Question(sample[1].name, 10.3, "action")).label == "already here"


@pytest.mark.parametrize("member", ["", "training.json", "model.safetensors", "classifier.safetensors"])
def test_a_damaged_model_changes_nothing(analysed, tmp_path, member):
    good, bad = tmp_path / "good.egomodel", tmp_path / "bad.egomodel"
    analysed.save_model(good)
    with zipfile.ZipFile(good) as source, zipfile.ZipFile(bad, "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name)[: -9 if name == member else None])
    if not member:
        bad.write_bytes(good.read_bytes()[:500])
    models = sorted((analysed.path / "models").rglob("*"))
    with pytest.raises(InputError, match=r"bad\.egomodel is not a saved egoview model"):
        analysed.apply_model(bad)
    assert sorted((analysed.path / "models").rglob("*")) == models
    assert not analysed.needs_analysis
