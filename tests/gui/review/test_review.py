import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from egoview import NOTHING, Project
from egoview.assist import Estimate
from egoview.gui.common.stills import read_stills
from egoview.gui.review.estimate import in_words
from egoview.gui.sidebar import label_commands as vocabulary
from egoview.labels.lanes import segment_at
from egoview.session import rounds
from egoview.wording import percent
from tests.gui.acting import edit, number_in
from tests.gui.driving import NONE
from tests.video.numbered import write_numbered


@pytest.fixture
def review(user):
    return user.space.steps.teach


@pytest.fixture
def taught(user):
    user.given((0, 2, "take"), (10, 12, "pour"))


def seen(user, review):
    user.wait(lambda: review.flow.takes_replies)
    user.settle()
    return review.flow.question


def answers(user):
    with Project.open(user.project.path, read_only=True) as reader:
        return [(answer.video, answer.time, answer.label) for answer in reader.snapshot.answers]


def said(question, label):
    return *place(question), label


def place(question):
    return question.video, question.time


def test_typing_digits_enter_and_skip(user, review):
    user.press("Q")
    first = seen(user, review)
    assert (user.playhead.clip.video, user.playhead.clip.mark) == place(first) and user.playhead.looping
    assert review.isAncestorOf(user.space.player) and user.space.player.view.caption == []
    user.enter("step 2")
    second = seen(user, review)
    user.type("pour")
    assert review.novelty.isVisible()
    user.press("Return")
    third = seen(user, review)
    assert {choice.name for choice in review.choices.offered} == {"step 2", "pour"}
    user.press("2")
    fourth = seen(user, review)
    user.press("Return")
    fifth = seen(user, review)
    user.press("Right")
    sixth = seen(user, review)
    user.click(review.choices.buttons[1])
    prompts = first, second, third, fourth, fifth, sixth
    assert answers(user) == list(map(said, prompts, ["step 2", "pour", "pour", fourth.likely[0][0], None, "pour"]))
    assert "suggested" in {segment.source for segment in user.session.labels()}


def test_delete_answers_that_there_is_nothing_to_code(user, review, taught):
    user.press("Q")
    prompt = seen(user, review)
    user.press("Del")
    assert answers(user) == [said(prompt, NOTHING)]
    assert segment_at(user.session.lane(prompt.video), prompt.time) is None


def test_a_key_never_lands_on_a_question_that_was_not_seen(user, review, taught):
    user.press("Q")
    first = seen(user, review)
    user.press("1 1 Return Right")
    assert answers(user) == [said(first, "take")]
    seen(user, review)
    QApplication.sendEvent(review.field, QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_1, NONE, "1", autorep=True))
    user.press("Ctrl+1")
    user.press("Ctrl+2 1")
    assert len(answers(user)) == 1 and review.field.text() == ""


def test_the_next_moment_is_loaded_before_it_is_asked(user, review, taught):
    user.press("Q")
    seen(user, review)
    upcoming = review.flow.upcoming
    user.press("1", settle=False)
    assert review.moment.question == upcoming and review.moment.stills.images[place(upcoming)]


def test_up_shows_more_around_the_moment_until_the_next_question(user, review, taught):
    def reach():
        clip = user.playhead.clip
        return round(max(clip.end - clip.mark, clip.mark - clip.start), 3)

    user.press("Q")
    seen(user, review)
    reaches = [reach()]
    for keys in ("Up", "Up", "Down", "1"):
        user.press(keys)
        reaches.append(reach())
    assert reaches == [1, 3, 8, 3, 1]


def test_a_moment_shows_the_confidence_that_the_timeline_shows(user, review, taught):
    user.press("Q")
    question = seen(user, review)
    action = segment_at(user.session.lane(question.video), question.time)
    notes = {button.choice.name: button.note for button in review.choices.buttons if button.note}
    assert notes == {action.label: f"{percent(action.confidence)} · Enter"}


def test_teach_says_how_many_videos_have_no_answer(user, review, taught):
    user.press("Ctrl+2")
    assert review.untouched.isVisible() and review.untouched.text() == "1 of 2 videos has no answer yet."
    edit(user, lambda project: project.set_label(project.videos[1], 0, 1, "take"))
    assert not review.untouched.isVisible()


def test_a_letter_answers_and_never_becomes_a_label(user, review, taught):
    edit(user, lambda project: project.edit_class("pour", key="b"))
    user.press("Q")
    first = seen(user, review)
    user.press("B Return")
    second = seen(user, review)
    user.enter("ok")
    assert answers(user) == [said(first, "pour")]
    seen(user, review)
    user.press("/")
    user.enter("bend")
    assert answers(user) == [said(first, "pour"), said(second, "bend")]
    assert [label.name for label in user.session.classes()] == ["take", "pour", "bend"]


def test_punctuation_does_not_type_into_the_empty_field(user, review, taught):
    user.press("Q")
    seen(user, review)
    user.press(".")
    assert review.field.text() == "" and user.playhead.playback.speed == 1.5


@pytest.mark.parametrize("keys", ["Left", "Ctrl+Z"])
def test_undo_brings_the_question_back(user, review, taught, keys):
    user.press("Q")
    first = seen(user, review)
    user.press(f"1 {keys}")
    assert answers(user) == [] and place(seen(user, review)) == place(first)
    user.press("2")
    assert answers(user) == [said(first, "pour")]


def test_going_back_never_undoes_another_edit(user, review, taught):
    user.press("Q")
    seen(user, review)
    user.press("1")
    user.given((20, 21, "stir"))
    user.press("Left")
    assert (20, 21, "stir") in user.stored() and len(answers(user)) == 1


def test_a_refused_answer_keeps_its_question(user, review):
    user.press("Q")
    first = seen(user, review)
    review.field.setText("x" * 3000)
    user.press("Return")
    assert "at most" in user.complaints.pop()
    assert answers(user) == [] and place(seen(user, review)) == place(first)


def test_excluding_the_moment_drops_its_question_and_clip(user, review, taught):
    user.press("Q")
    video, time = place(seen(user, review))
    edit(user, lambda project: project.exclude(video, max(time - 1, 0), min(time + 1, 24)))
    assert place(seen(user, review)) != (video, time) and not review.moment.stills.images.get((video, time))


def test_stills_are_the_right_frames_and_none_that_is_excluded(tmp_path, qapp):
    write_numbered(tmp_path / "numbered.mp4", frames=150, rate=30)
    with Project.create(tmp_path / "p.egoview") as project:
        project.add_videos(tmp_path / "numbered.mp4")
        project.exclude("numbered.mp4", 2.51, 2.71)
        stills = read_stills(project, "numbered.mp4", [number / 30 for number in range(90, 29, -2)], (4000, 4000))
    assert [image and number_in(image) for image in stills.values()] == [
        None if 75 <= number <= 81 else number for number in range(90, 29, -2)
    ]


def test_a_spot_check_hides_the_guess_and_ends_in_an_estimate(user, review, taught, monkeypatch):
    monkeypatch.setattr(rounds, "SPOT_CHECKS", 3)
    user.choose("spot check")
    for _ in range(3):
        seen(user, review)
        assert [(b.choice.name, b.note, b.leading) for b in review.choices.buttons[:2]] == [
            ("take", "", False),
            ("pour", "", False),
        ]
        assert not user.timeline.isVisible() and user.space.player.view.caption == []
        assert not user.session.suggestions_shown and not review.estimate.isVisible()
        user.press("Return 1")
    labels = user.stored()
    user.press("2")
    assert user.stored() == labels and user.timeline.isVisible()
    assert [answer.random for answer in user.project.snapshot.answers] == [True] * 3
    assert review.rest.isVisible()
    words = review.estimate.words.text()
    assert f"About {user.project.estimate().right:.0%}" in words and "3 spot checks" in words


@pytest.mark.parametrize("briefly", [False, True])
def test_the_words_say_what_the_estimate_could_not_judge(briefly):
    plain = in_words(Estimate(0.8, 0.7, 0.9, 20), briefly=briefly)
    assert "judged" not in plain and "analysed" not in plain
    words = in_words(Estimate(0.6, 0.5, 0.9, 16, unjudged=4, missed=7, unanalysed=0.25), briefly=briefly)
    assert "20 spot checks" in words and "4 could not be judged" in words and "25%" in words
    assert "7 more spot checks" in words
    assert "About" not in in_words(Estimate(0, 0, 1, 0, unjudged=4), briefly=briefly)


def test_the_question_before_deleting_a_label_counts_its_answers(user, review, taught, monkeypatch):
    edit(user, lambda project: project.answer(project.next_question(spot_check=True), "take"))
    asked = []
    monkeypatch.setattr(vocabulary, "confirm", lambda parent, title, question, *rest: asked.append(question))
    vocabulary.LabelCommands(user.session, None, review).delete_label("take")
    assert "1 answer" in asked[0] and "1 spot check" in asked[0]


def test_least_sure_and_accepting_above_a_confidence(user, review, taught):
    guesses = [segment for segment in user.project.labels(suggested=True) if segment.source == "suggested"]
    guesses.sort(key=lambda segment: segment.confidence)
    for guess in guesses[:2]:
        user.press("U")
        assert user.session.selection.segments == (guess,) and user.playhead.time == pytest.approx(guess.start)
    user.choose("accept above")
    least = int(guesses[-1].confidence * 100) - 2
    user.press(" ".join(["Home", *["Right"] * least, "Return"]))
    accepted = {(start, end) for start, end, _, source in user.stored("source") if source == "accepted"}
    assert accepted == {(round(s.start, 3), round(s.end, 3)) for s in guesses if s.confidence >= least / 100}
    assert 0 < len(accepted) < len(guesses)


def test_a_borrowed_key_answers(user, review, taught):
    edit(user, lambda project: project.edit_class("pour", key=""))
    user.press("Q")
    first = seen(user, review)
    user.press("Alt+1")
    assert answers(user) == [said(first, "pour")]


def test_without_the_footage_thumbnails_stand_in(user, review, taught):
    def unplug(project):
        with project.step("Unplug") as draft:
            for name in project.videos:
                draft.update_video(name, files=(project.path / "gone" / name,))

    edit(user, unplug)
    user.press("Q")
    first = seen(user, review)
    user.wait(lambda: user.space.player.view.message)
    assert review.moment.stills.images[place(first)] is None and review.moment.picture().size().toTuple() == (128, 72)
    user.press("1")
    assert answers(user) == [said(first, "take")]
