import csv

import pytest

from egoview import NOTHING
from egoview.errors import InputError
from egoview.evaluation import truth_steps
from egoview.evaluation.answering import SimulatedUser
from egoview.formats import FilesInTheWay, read_truth


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.fixture
def coded(project):
    one, other = project.videos
    for video, start, end, label in [
        (one, 1, 3, "take"),
        (one, 4, 10, "=pour"),
        (one, 12, 16, "take"),
        (other, 5, 8, "take"),
    ]:
        project.set_label(video, start, end, label)
    project.add_point(one, 13, "spill")
    project.add_class("never")
    project.exclude(one, 6, 8)
    project.describe_video(one, fields={"condition": "A"})
    return project


def test_the_budget_of_checked_actions(coded):
    take, pour, spill, never = coded.time_budget()
    assert (take.count, take.seconds, take.mean_seconds, take.sd_seconds, take.latency) == (3, 9, 3, 1, 3)
    assert (take.observed_seconds, take.uncoded_seconds, take.per_minute) == pytest.approx((46, 33, 3 / 46 * 60))
    assert (take.low, take.share, take.high, take.basis) == (*[pytest.approx(9 / 46)] * 3, "checked")
    assert (pour.count, pour.seconds, pour.sd_seconds) == (1, 4, None)
    assert (spill.count, spill.mean_seconds, spill.latency) == (1, None, 11)
    assert (never.count, never.share, never.latency) == (0, 0, None)


def test_the_budget_by_video_field_and_modifier(coded):
    def take(**options):
        return [(row.group, row.value, row.seconds) for row in coded.time_budget(**options) if row.label == "take"]

    one, other = coded.videos
    coded.set_modifier("hand", ["left", "right"], labels=["take"])
    coded.annotate(coded.labels()[0], modifiers={"hand": "left"})
    assert take(by="video") == [(one, None, 6), (other, None, 3)]
    assert take(by="condition") == [("A", None, 6), ("", None, 3)]
    assert take(modifier="hand", videos=[one]) == [(None, "left", 2), (None, "right", 0), (None, "", 4)]
    with pytest.raises(InputError, match="no video has a field 'age'"):
        coded.time_budget(by="age")


def test_a_transition_passes_over_a_gap_but_not_over_excluded_time_or_into_another_video(coded):
    assert [(t.before, t.after, t.count) for t in coded.transitions()] == [("take", "=pour", 1), ("=pour", "take", 1)]
    coded.exclude(coded.videos[0], 10.5, 11)
    assert len(coded.transitions()) == 1


def test_a_drafts_shares_are_corrected_once_there_are_enough_spot_checks(analysed, sample):
    truth = read_truth(sample[0].parent, analysed.videos)
    user = SimulatedUser(truth_steps(truth))
    for count, basis in ((10, "too few spot checks"), (30, "corrected")):
        with analysed.step("Check"):
            for _ in range(count):
                user.reply(analysed, analysed.next_question(spot_check=True))
        rows = analysed.time_budget(suggested=True)
        assert {(row.basis, row.low is None) for row in rows} == {(basis, basis != "corrected")}
    true = [sum(s.end - s.start for s in truth if s.label == row.label) / 48 for row in rows]
    assert [row.share for row in rows] == pytest.approx(true, abs=0.12)
    assert all(row.low <= row.share < row.high for row in rows)
    assert {row.basis for row in analysed.time_budget()} == {"uncorrected"}
    assert {row.basis for row in analysed.time_budget(suggested=True, by="video")} == {"too few spot checks"}

    for video in analysed.videos:
        analysed.set_label(video, 0, 24, NOTHING)
        analysed.set_label(video, 0, 6, rows[0].label)
    first = analysed.time_budget(suggested=True)[0]
    assert (first.basis, first.low, first.high) == ("checked", pytest.approx(0.25), pytest.approx(0.25))


def test_a_report_replaces_the_last_one_and_spares_what_was_edited(coded, tmp_path):
    one, out = coded.videos[0], tmp_path / "report"
    second = coded.add_second_coding("B/..")
    coded.set_label(one, 1, 4, "take", track=second)
    names = {path.name for path in coded.report(out, videos=[one])}
    figures = ("ethogram", "time-budget", "confusion", "codings", "transitions")
    assert names >= {"methods.txt", "agreement.csv", *(f"{f}.{s}" for f in figures for s in ("pdf", "svg", "png"))}
    rows = table(out / "time-budget.csv")
    assert [(row["video"], row["label"], row["count"]) for row in rows[:2]] == [
        ("all", "take", "2"),
        ("all", "'=pour", "1"),
    ]
    assert float(rows[0]["share"]) == float(rows[0]["high"]) == pytest.approx(6 / 22, abs=1e-6)
    assert "45.5% was checked" in " ".join((out / "methods.txt").read_text().split())

    coded.delete_track(second)
    coded.clear_spans([(one, 2, 24)])
    (out / "time-budget.csv").write_text("edited")
    with pytest.raises(FilesInTheWay, match=r"time-budget\.csv"):
        coded.report(out, videos=[one])
    written = coded.report(out, videos=[one], overwrite=True)
    assert {path for path in out.iterdir() if path.name[0] != "."} == set(written)


def test_a_figure_that_cannot_be_drawn_says_why(coded, tmp_path):
    for name, kind, why in [("a.jpg", "map", "must end in"), ("a.pdf", "map", "analysed"), ("a.pdf", "pie", "one of")]:
        with pytest.raises(InputError, match=why):
            coded.save_figure(tmp_path / name, kind)
    with pytest.raises(InputError, match="no second coding"):
        coded.save_figure(tmp_path / "a.pdf", "confusion")
    assert not list(tmp_path.glob("a.*"))
