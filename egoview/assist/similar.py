"""Nearest neighbours by cosine similarity, with non-maximum suppression in time and a penalty on crowded videos."""

import numpy as np

from egoview.assist.corpus import BLOCK, Corpus

# Both set by hand.
_SHORTLIST = 20
"""Splices' worth of the most similar moments that are considered for each result."""
_CROWDING = 0.03
"""How much cosine similarity a video loses each time that its number of results doubles."""


def similar_moments(corpus: Corpus, row: int, count: int) -> list[int]:
    """At most `count` visible rows, best first, each more than a splice from the others and from `row`."""
    point = corpus.points(np.array([row]))[0]
    blocks = np.split(corpus.rows, range(BLOCK, len(corpus.rows), BLOCK))
    scores = np.concatenate([corpus.points(rows) @ point for rows in blocks])
    most = min(len(scores), _SHORTLIST * (count + 1) * corpus.splice)
    best = np.argpartition(-scores, most - 1)[:most]
    rows, scores = corpus.rows[best], scores[best]
    videos = corpus.video_of(rows)
    places = np.ones(len(rows))
    chosen: list[int] = []
    while len(chosen) < count:
        same_video = videos == corpus.video_of(np.array([row]))
        places += same_video
        scores[same_video & (np.abs(rows - row) <= corpus.splice)] = -np.inf
        if np.isneginf(scores).all():
            break
        row = int(rows[(scores - _CROWDING * np.log2(places)).argmax()])
        chosen.append(row)
    return chosen
