import pytest

from tests.gui.acting import colours_in, edit


@pytest.fixture
def results(user):
    user.given((0, 2, "take"), (4, 8, "take"), (10, 11, "<i>pour"))
    user.press("Ctrl+4")
    return user.space.steps.results


def turn_to(user, results, title):
    user.click(results.tabs, results.tabs.tabRect(list(results.pages).index(title)).center())
    return results.page


def cells(table, *columns):
    model = table.model()
    return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]


def test_the_budget_follows_the_chosen_videos_and_the_switch(user, results):
    page = results.budget
    assert cells(page.table, 0, 1, 2, 3) == [["take", "12.5%", "checked", "2"], ["<i>pour", "2.1%", "checked", "1"]]
    assert user.session.label_colours()["take"] in colours_in(page.figure.picture.pixmap())
    user.click(results.videos_button)
    user.press("Down Space Return")
    assert (results.videos_button.text(), cells(page.table, 1)[0]) == ("1 video", ["25.0%"])
    user.choose("suggestions")
    assert cells(page.table, 2) == [["too few checks"]] * 2
    assert "takes 30 spot checks" in page.note.text()


def test_a_figure_and_the_report_are_saved(user, results, tmp_path):
    turn_to(user, results, "Ethogram")
    user.click(results.figure_button)
    user.will_pick(tmp_path / "figure.pdf")
    user.press("Return")
    user.wait(lambda: not user.dialog)
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    user.will_pick(tmp_path)
    user.click(results.report_button)
    user.wait(lambda: not user.dialog)
    assert (tmp_path / "sample report" / "time-budget.csv").exists()


def test_a_second_coder_begins_blind_and_the_disagreements_are_settled_by_key(user, results):
    page, second = turn_to(user, results, "Agreement"), "action (B)"
    user.click(page.begin)
    user.type("B")
    user.press("Return")
    assert user.session.track == second and user.session.blind
    assert user.session.snapshot.assigned(second)[0][:2] == (user.playhead.video, pytest.approx(user.playhead.time))

    video = user.project.videos[0]
    edit(user, lambda project: project.begin_blind_coding("B", videos=[video]))
    edit(user, lambda project: project.label_spans([(video, 0, 3), (video, 4, 8)], "take", track=second))
    edit(user, lambda project: project.end_blind_coding(second))
    user.press("Ctrl+4")
    headline = page.headline.text()
    assert f"kappa is {user.project.agreement().kappa:.2f}" in headline

    settling = turn_to(user, results, "Disagreements")
    assert user.playhead.looping and user.space.player.isVisible()
    user.press("2")
    user.timeline.setFocus()
    user.press("1")
    assert cells(settling.table, 3) == [["take"], ["<i>pour"]]
    assert user.stored() == [(0, 3, "take"), (4, 8, "take"), (10, 11, "<i>pour")]
    assert turn_to(user, results, "Agreement").headline.text() == headline
