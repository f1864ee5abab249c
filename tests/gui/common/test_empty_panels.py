from dataclasses import replace

import pytest

from egoview import Project
from egoview.gui.cards.panel import ClusterPanel
from egoview.gui.map.panel import MapPanel
from egoview.gui.review.panel import ReviewPanel
from egoview.gui.similar.panel import SimilarPanel

VIEWS = [MapPanel, ClusterPanel, ReviewPanel, SimilarPanel]


@pytest.mark.parametrize("kind", VIEWS)
def test_a_view_says_what_it_waits_for(kind, open_session, show, sample, tmp_path):
    session = open_session(Project.create(tmp_path / "new.egoview"))
    view = show(kind(session))
    assert view.empty.isVisible() and "Add a video" in view.empty.text.text()
    session.edit(lambda project: project.add_videos(sample))
    session.settle()
    assert view.empty.isVisible() and "label by hand" in view.empty.text.text()


@pytest.mark.parametrize("kind", VIEWS)
def test_a_view_empties_with_the_last_video_and_returns_on_undo(kind, session, show):
    view = show(kind(session))
    assert view.body.isVisible()
    session.edit(lambda project: [project.remove_video(name) for name in project.videos])
    session.settle()
    view.grab()
    assert view.empty.isVisible()
    session.edit(Project.undo)
    session.settle()
    view.grab()
    assert view.body.isVisible()


def test_provisional_clusters_are_marked_and_can_be_named(session, show, qtbot):
    session.state = replace(session.state, analysis=replace(session.analysis, provisional=True))
    assert show(ReviewPanel(session)).empty.isVisible()
    assert "Provisional" in show(MapPanel(session)).hint.text()
    cards = show(ClusterPanel(session))
    assert cards.warning.isVisible()
    qtbot.keyClicks(cards.card(1).field, "take\r")
    session.settle()
    assert {segment.label for segment in session.project.labels()} == {"take"}
