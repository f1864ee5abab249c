import random
from itertools import pairwise

import pytest

from egoview import NOTHING
from egoview.session.guided_pass import GuidedPass


def ready(session, guided):
    for _ in range(2):
        session.settle()
        session.runtime.let_time_pass()
    session.settle()
    assert guided.takes_keys or not guided.active
    return guided.action


@pytest.mark.parametrize("seed", range(4))
def test_any_keys_store_what_was_shown_and_the_pass_still_finishes(session, seed):
    rng, (video, other) = random.Random(seed), session.project.videos

    def prepare(project):
        project.set_label(video, 3, 5, "take")
        project.set_label(video, 11, 14.01, "pour")
        project.set_label(other, 0, 22, "stir")
        project.exclude(video, 7.03, 8.5)
        project.exclude(video, 12, 13)

    session.edit(prepare)
    guided = GuidedPass(session)
    guided.resume()

    def split():
        session.playhead.seek_in_clip(rng.uniform(guided.action.start, guided.action.end))
        guided.split()

    def confirm():
        action = guided.action
        guided.confirm(), guided.confirm()
        session.finish_edits()
        inside = [s for s in session.project.labels() if s.video == action.video and s.checked]
        labels = {s.label for s in inside if s.start < action.end - 1e-6 and action.start + 1e-6 < s.end}
        assert labels == {action.label} - {NOTHING}

    keys = [
        *(split, confirm, confirm, guided.insert, guided.go_back, guided.skip),
        lambda: (guided.merge(), guided.confirm()),
        lambda: guided.nudge_onset(rng.randint(-12, 12)),
        lambda: guided.set_label(rng.choice(["take", "pour", "stir", NOTHING])),
    ]
    for _ in range(40):
        if ready(session, guided) is None:
            guided.resume()
        else:
            rng.choice(keys)()
    guided.stop(), guided.resume()
    for _ in range(200):
        if ready(session, guided):
            confirm()
    assert guided.finished and [session.checked_share(name) for name in (video, other)] == [1, 1]
    actions = [s for s in session.project.labels(suggested=True) if s.video == video]
    assert all(s.checked for s in actions) and all(a.start < a.end <= b.start for a, b in pairwise(actions))
