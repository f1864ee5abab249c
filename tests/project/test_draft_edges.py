"""Where the edges of drafts lie, on generated footage whose true edges are known."""

import numpy as np
import pytest

from egoview import Project
from egoview.evaluation import truth_steps
from egoview.evaluation.answering import SimulatedUser
from egoview.formats import read_truth


@pytest.fixture
def truth(analysed, sample):
    return read_truth(sample[0].parent, analysed.videos)


def edges_of(project, video):
    return [time for s in project.labels(suggested=True) if s.video == video for time in (s.start, s.end)]


def test_drafts_begin_and_end_on_frames_and_keep_their_answers(analysed, truth):
    user, asked = SimulatedUser(truth_steps(truth)), []
    for _ in truth:
        asked.append(analysed.next_question())
        user.reply(analysed, asked[-1])
    for video in analysed.videos:
        edges = edges_of(analysed, video)
        assert np.isin(edges, analysed.frame_table(video).edges).all()
        assert not np.isin(edges, [*analysed.analysis.moments.start, 24]).all()
    for question in asked:
        [label] = (s.label for s in analysed.labels() if s.video == question.video and s.start <= question.time < s.end)
        assert label == user.label_at(question.video, question.time)


def test_checked_edges_teach_to_the_frame_whenever_they_were_moved(analysed, truth):
    checked, other = analysed.videos
    edges = []
    # Both lie in the same moments, so the model's labels are the same.
    for lag in (-0.07, 0.07):
        for s in (s for s in truth if s.video == checked):
            start, end = (round(time * 5) / 5 + lag * (0 < time < 24) for time in (s.start, s.end))
            analysed.set_label(checked, start, end, s.label)
        edges.append(edges_of(analysed, other))
    assert np.mean(edges[1]) > np.mean(edges[0])
    analysed.close()
    with Project.open(analysed.path) as reopened:
        assert edges_of(reopened, other) == edges[1]
