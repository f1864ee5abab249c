import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from egoview import Project
from egoview.errors import InputError, ProjectError
from egoview.evaluation import guess_steps, score_labels, truth_steps
from egoview.evaluation.answering import SimulatedUser
from egoview.formats import read_truth
from egoview.labels.lanes import segment_at
from egoview.project.analysis.cache import CacheFolder
from egoview.project.analysis.result import EMBEDDING, save_result
from egoview.project.suggestions.advice import Question
from tests.video.numbered import write_numbered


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
        with CacheFolder(project.path, "cache", "results").writing("generated") as folder:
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


def predicted(project):
    return {
        video: [
            (start, end, own.class_ids[code], sure)
            for start, end, code, sure in zip(own.starts, own.ends, own.codes, own.confidence, strict=True)
        ]
        for video, own in project.predictions().items()
    }


def shown_at(project, question):
    return segment_at([s for s in project.labels(suggested=True) if s.video == question.video], question.time)


def test_answers_label_the_actions_around_them_and_suggestions_fill_the_rest(coded, truth):
    assert coded.labels(suggested=True) == []
    asked = reply(coded, truth, 25)
    assert {(segment.source, segment.status) for segment in coded.labels()} == {("cluster", "draft")}
    assert min(segment.end - segment.start for segment in coded.labels()) >= 0.1
    assert {shown_at(coded, question) for question in asked} == set(coded.labels())
    assert all(shown_at(coded, q).label == SimulatedUser(truth).label_at(q.video, q.time) for q in asked)
    labels = coded.labels(suggested=True)
    assert sum(segment.end - segment.start for segment in labels) == pytest.approx(48)
    assert all(0 <= segment.confidence <= 1 for segment in labels)
    assert accuracy(coded, truth) > 0.8


def test_the_result_follows_the_stored_evidence_through_undo_and_reopening(coded_path, truth):
    with Project.open(coded_path) as project:
        reply(project, truth, 8)
        before = predicted(project), project.next_question()
        assert project.next_question() == before[1]
        project.answer(before[1], "something new")
        assert predicted(project) != before[0]
        project.undo()
        assert (predicted(project), project.next_question()) == before
    with Project.open(coded_path, read_only=True) as project:
        assert (predicted(project), project.next_question()) == before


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
    coded.set_label(video, 2.5, 3.5, "second")
    assert {segment.label for segment in coded.labels(suggested=True)} == {"second"}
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


def test_tracks_learn_apart(coded, truth):
    coded.add_track("posture")
    reply(coded, truth, 3)
    assert coded.predictions("posture") == {}
    coded.answer(coded.next_question("posture"), "sitting")
    assert {(s.track, s.label) for s in coded.labels(suggested=True, track="posture")} == {("posture", "sitting")}


def test_accepted_suggestions_train_nothing(coded, truth):
    reply(coded, truth, 12)
    before = predicted(coded)
    drafts = coded.labels(suggested=True)
    threshold = np.median([s.confidence for s in drafts])
    count = coded.accept_above(threshold)
    labels = coded.labels(suggested=True)
    assert count == sum(segment.source == "accepted" for segment in labels) > 0
    assert all((s.source == "accepted") == (s.confidence >= threshold) == s.pinned for s in labels)
    assert [(s.start, s.end, s.label, s.status) for s in labels] == [(s.start, s.end, s.label, "draft") for s in drafts]
    assert predicted(coded) == before
    coded.undo()
    assert coded.labels(suggested=True) == drafts


def test_confirmed_suggestions_train_the_model(coded, truth):
    reply(coded, truth, 12)
    before = predicted(coded)
    coded.confirm([s for s in coded.labels(suggested=True) if s.video == coded.videos[0]])
    assert predicted(coded)[coded.videos[1]] != before[coded.videos[1]]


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


def test_spot_checks_expose_and_correct_accepted_mistakes(coded, truth):
    coded.set_label(coded.videos[0], 0, 1, "never true")
    coded.accept_above(0)
    assert coded.next_question() is None
    reply(coded, truth, 6, spot_check=True)
    assert coded.estimate().right < 0.4 and covers(coded, truth)
    reply(coded, truth, 24, spot_check=True)
    assert accuracy(coded, truth) > 0.8 and covers(coded, truth)


@pytest.fixture
def common(segments):
    """The label with the most time."""
    seconds = Counter()
    for segment in segments:
        seconds[segment.label] += segment.end - segment.start
    return seconds.most_common(1)[0][0]


def covers(project, truth):
    estimate = project.estimate()
    return estimate.low <= accuracy(project, truth) <= estimate.high


def test_checks_of_a_deleted_label_stay_unjudged_until_they_are_asked_again(coded_path, truth, common):
    with Project.open(coded_path) as project:
        asked = reply(project, truth, 50, spot_check=True)
        lost = [(q.video, q.time) for q in asked if SimulatedUser(truth).label_at(q.video, q.time) == common]
        before = project.estimate()
        project.delete_class(common)
        assert project.estimate().right < before.right and covers(project, truth)
        project.undo()
        assert project.estimate() == before
        project.redo()
    with Project.open(coded_path) as project:
        assert (project.estimate().checks, project.estimate().unjudged) == (50 - len(lost), len(lost))
        assert [(q.video, q.time) for q in reply(project, truth, len(lost), spot_check=True)] == lost
        assert project.estimate() == before


def test_answers_of_a_deleted_label_do_not_turn_into_skips(coded, truth):
    reply(coded, truth, 5)
    before = coded.next_question()
    coded.answer(before, "mistake")
    coded.answer(replace(coded.next_question(), random=True), "mistake")
    coded.delete_class("mistake")
    assert coded.next_question() == before
    assert [answer.random for answer in coded.snapshot.answers[5:]] == [True]


def test_skipped_checks_are_unjudged_until_their_time_is_labelled(coded, segments, truth, common):
    for _ in range(50):
        question = coded.next_question(spot_check=True)
        label = SimulatedUser(truth).label_at(question.video, question.time)
        coded.skip(question) if label == common else coded.answer(question, label)
    assert covers(coded, truth)
    skipped = coded.estimate().unjudged
    coded.label_spans([(s.video, s.start, s.end) for s in segments if s.label == common], common)
    assert coded.estimate().unjudged < skipped / 4 and covers(coded, truth)


def test_with_every_check_skipped_only_the_users_own_labels_are_vouched_for(coded):
    coded.set_label(coded.videos[0], 0, 12, "drawn")
    for _ in range(5):
        coded.skip(coded.next_question(spot_check=True))
    found = coded.estimate()
    assert (found.low, found.right, found.high, found.checks, found.unjudged) == pytest.approx((0.25, 0.25, 1, 0, 5))


@pytest.mark.parametrize("how", ["delete", "clear"])
def test_time_that_loses_its_drawn_label_after_the_checks_widens_the_interval(coded, segments, truth, common, how):
    spans = [(s.video, s.start, s.end) for s in segments if s.label == common]
    coded.label_spans(spans, common)
    reply(coded, truth, 60, spot_check=True)
    coded.delete_class(common) if how == "delete" else coded.clear_spans(spans)
    assert covers(coded, truth)
    reply(coded, truth, coded.estimate().missed, spot_check=True)
    assert coded.estimate().missed == 0


def test_checks_drawn_in_another_order_are_not_taken_to_have_missed_time(coded, truth):
    reply(coded, truth, 30, spot_check=True)
    before = coded.estimate()
    coded.rename_track("action", "renamed")
    assert coded.estimate() == before


def test_drawing_over_a_check_before_answering_it_keeps_the_check(coded, truth):
    coded.set_label(coded.videos[0], 0, 0.2, "never true")
    for _ in range(10):
        question = coded.next_question(spot_check=True)
        coded.set_label(question.video, max(question.time - 0.1, 0), question.time + 0.1, f"at {question.time}")
        coded.answer(question, f"at {question.time}")
    assert coded.estimate().checks == 10 and coded.estimate().right < 0.2


@pytest.mark.parametrize("videos", [1, 2])
def test_an_accepted_label_that_was_cleared_no_longer_judges_its_checks(coded, truth, videos):
    coded.set_label(coded.videos[0], 0, 0.2, "never true")
    coded.accept_above(0)
    reply(coded, truth, 50, spot_check=True)
    coded.clear_spans(
        (s.video, s.start, s.end) for s in coded.labels() if s.pinned and s.video in coded.videos[:videos]
    )
    assert covers(coded, truth)
    assert coded.estimate().unjudged == 0


@pytest.mark.parametrize("edit", ["merge", "relabel", "clear", "exclude", "remove"])
def test_the_interval_covers_after_other_edits(coded, segments, truth, common, edit):
    reply(coded, truth, 50, spot_check=True)
    own, gone = [s for s in coded.labels() if s.label == common], coded.videos[1]
    other = next(s.label for s in coded.labels() if s.label != common)
    if edit == "clear":
        coded.clear_spans((s.video, s.start, s.end) for s in own)
    elif edit in ("exclude", "remove"):
        coded.exclude(gone, 0, 24) if edit == "exclude" else coded.remove_video(gone)
        segments = [s for s in segments if s.video != gone]
    else:
        coded.rename_class(common, other) if edit == "merge" else (
            coded.relabel(own, other),
            coded.delete_class(common),
        )
        segments = [replace(s, label=other) if s.label == common else s for s in segments]
    assert covers(coded, truth_steps(segments))
    assert coded.estimate().checks == 50 or edit in ("exclude", "remove")


def test_the_estimate_says_how_much_footage_it_leaves_out(coded, truth, tmp_path):
    reply(coded, truth, 5, spot_check=True)
    coded.exclude(coded.videos[0], 0, 12)
    assert coded.estimate().unanalysed == pytest.approx(0, abs=0.005)
    write_numbered(tmp_path / "later.mp4", frames=120, rate=10)
    coded.add_videos(tmp_path / "later.mp4")
    assert coded.estimate().unanalysed == pytest.approx(0.25, abs=0.01)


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
