import numpy as np

from egoview.session.coverage import Coverage, same_name
from egoview.session.editing import Editing
from egoview.session.loop import Loop
from egoview.session.members import Members


def name_rows(session, rows, name):
    Editing(session).name_time(session.analysis.moments.spans(rows), name)
    session.settle()


def test_a_cluster_takes_a_name_once_that_covers_half_of_it(session):
    session.clusters.set_count(3)
    first, third = (np.flatnonzero(session.clusters.numbers == number) for number in (1, 3))
    coverage, half = Coverage(session), len(first) // 2
    name_rows(session, first[: half - 1], "take")
    assert (coverage.clusters()[1].leader, coverage.clusters()[1].name) == ("take", "")
    name_rows(session, np.union1d(first[: half + 1], third), "take")
    covers = coverage.clusters()
    assert [cover.name for cover in covers.values()] == ["take", "", "take"]
    assert [same_name(covers, number) for number in covers] == [[3], [], [1]]


def test_a_split_cluster_comes_right_after_its_parent(session):
    clusters, outcomes = session.clusters, []
    clusters.set_count(3)
    clusters.split(2, outcomes.append)
    clusters.split(1, outcomes.append)
    assert outcomes == [True, True]
    assert clusters.card_order({1, 2, 3, 4, 5}) == [1, 5, 2, 4, 3]
    assert clusters.card_order({2, 3, 4, 5}) == [5, 2, 4, 3]


def test_a_loop_stays_in_its_video_and_out_of_excluded_time(session):
    first, second = session.project.videos
    session.edit(lambda project: project.exclude(first, 5, 8))
    session.settle()
    analysis = session.analysis
    start, last = analysis.moments.rows(second).start, np.flatnonzero(~analysis.visible)[0] - 1
    assert Loop.around(analysis, start, 2) == (start, start + 2)
    assert Loop.around(analysis, last, 2) == (last - 2, last)


def test_examples_are_typical_and_from_different_videos(analysed):
    analysis = analysed.analysis
    clusters, typicality = analysis.cluster_numbers(2), analysis.typicality(2)
    members = Members(analysis, clusters, typicality)
    for number in (1, 2):
        typical, oddest = members.examples(number, 3)
        assert all((clusters[loop.rows] == number).all() for loop in (*typical, oddest))
        assert {analysis.moments.video[loop.first] for loop in typical} == set(
            analysis.moments.video[clusters == number]
        )
        assert typicality[oddest.rows].mean() < min(typicality[loop.rows].mean() for loop in typical)
        everything = sorted(row for loop in members.all_of(number) for row in loop.rows)
        assert everything == np.flatnonzero(clusters == number).tolist()
