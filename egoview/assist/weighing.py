"""How much each view, and time alone, counts for a track, judged by an exact Gaussian process on its labels.

The views are weighed by the marginal likelihood of a bounded sample, with one-hot targets. Part of the kernel there
decays with time, so that a view gets no credit for merely changing slowly, or for telling the videos apart.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egoview.assist.arrays import Classes, Mask, Rows
from egoview.assist.corpus import Corpus, gaussian_kernel
from egoview.assist.evidence import NONE, Evidence, Exemplars
from egoview.numerics import evenly_spaced
from egoview.options import ACTION, CAMERA, SCENE

# Set by hand, guided by scores on the five sets in docs/measured.md and on generated tracks.
NOISE = 0.1
"""The variance of the noise on a target."""
_MIXES: Sequence[dict[str, float]] = (
    {ACTION: 1.0},
    {ACTION: 0.7, CAMERA: 0.15, SCENE: 0.15},
    {ACTION: 0.75, CAMERA: 0.25},
    {ACTION: 0.4, CAMERA: 0.6},
    {ACTION: 0.1, CAMERA: 0.9},
    {ACTION: 0.25, SCENE: 0.75},
    {ACTION: 0.02, SCENE: 0.98},
)
_DOUBT = {ACTION: 0.0, CAMERA: 3.0, SCENE: 8.0}
"""The log prior falls by this much for a view's whole weight. The scene's likenesses carry worst to other videos."""
_USUAL_TIME = {1.0: 0.2, 60.0: 0.25}
"""Time's share of the kernel while mixes are compared, by its reach in splices."""
_DOUBT_ABROAD = 0.3
"""What each example adds to the doubt in the scene, if all that is left to suggest lies in videos without a label."""
_TIME_ODDS, _LEAD_ODDS = -2.3, 2.4
"""The prior log odds for time alone, and what it gains for each standard error of its lead over the views."""
_TIME_STEPS = {0.0: 0.4, 7.0: 0.6}
"""The weight that time gains as its log odds pass each mark. The first step costs little where it is mistaken."""
_USEFUL = 0.25
"""Useful views are taken to avoid this share of the errors that chance would make."""
_WEAK_EXAMPLES = 60
"""Weak labels fill the sample up to this size, so the user's own take over from them."""
_ROWS_A_SPAN, _SPLICES_A_ROW = 8, 5
_MOST_ROWS, _NEIGHBOURS = 160, 20
"""Bounds on time. The sample for time's weight is taken in groups of neighbouring answers."""


def weigh_views(corpus: Corpus, evidence: Evidence, weak: Exemplars) -> Corpus:
    """The corpus under the mix of its views that explains the labels best."""
    rows = _spread_over_runs(evidence, corpus.splice)
    rows = rows[evenly_spaced(len(rows), _MOST_ROWS)]
    extra = evenly_spaced(len(weak.classes), max(_WEAK_EXAMPLES - len(rows), 0))
    classes = np.concatenate([evidence.labels[rows], weak.classes[extra]])
    mixes = [mix for mix in _MIXES if mix.keys() <= corpus.views.keys()]
    if len(mixes) == 1 or len(np.unique(classes)) < 2:
        return corpus.weighed(mixes[0])
    vectors = np.concatenate([corpus.vectors(rows), weak.vectors[extra]])
    cosines = {name: (points := view.points_of(vectors)) @ points.T for name, view in corpus.views.items()}
    time_share = sum(_USUAL_TIME.values())
    time = time_share * np.eye(len(classes))
    gaps = _gaps(corpus, rows)
    # Unclipped, distant pairs would give subnormal numbers, which are slow.
    time[: len(rows), : len(rows)] = sum(
        share * np.exp(-(gaps / reach).clip(max=30)) for reach, share in _USUAL_TIME.items()
    )
    doubts = _DOUBT | {SCENE: _DOUBT[SCENE] + _DOUBT_ABROAD * len(rows) * _share_abroad(corpus, evidence)}

    def log_posterior(mix: dict[str, float]) -> float:
        kernel = gaussian_kernel(np.sum([weight * cosines[name] for name, weight in mix.items()], axis=0))
        doubt = sum(weight * doubts[name] for name, weight in mix.items())
        return _log_likelihood((1 - time_share) * kernel + time, classes) - doubt

    return corpus.weighed(max(mixes, key=log_posterior))


def weigh_time(corpus: Corpus, evidence: Evidence) -> float:
    """From 0 to 1: how far the nearest label in time should replace the views, by leave-one-out validation.

    The likelihood cannot tell this, since questions seek out unlike moments, among which any view looks useless.
    """
    middles = (evidence.first + evidence.last) // 2
    groups = np.arange(len(middles)) // _NEIGHBOURS
    rows = middles[np.isin(groups, evenly_spaced(groups.max(initial=0) + 1, _MOST_ROWS // _NEIGHBOURS))]
    classes, own = np.unique(evidence.labels[rows], return_inverse=True)
    if len(classes) < 2:
        return 0.0
    points, targets = corpus.points(rows), np.eye(len(classes))[own]
    precision = np.linalg.inv(gaussian_kernel(points @ points.T) + NOISE * np.eye(len(rows)))
    by_views = (targets - precision @ targets / precision.diagonal()[:, None]).argmax(axis=1) == own
    gaps = _gaps(corpus, rows)
    np.fill_diagonal(gaps, np.inf)
    wins = ((own[gaps.argmin(axis=1)] == own).astype(int) - by_views)[np.isfinite(gaps.min(axis=1))]
    lead = wins.sum() / np.sqrt(np.abs(wins).sum() + 1)
    odds = _TIME_ODDS + _LEAD_ODDS * max(lead, 0) + _odds_of_chance(by_views, own)
    return float(sum(share / (1 + np.exp(needed - odds)) for needed, share in _TIME_STEPS.items()))


def _odds_of_chance(right: Mask, classes: Rows) -> float:
    """The log likelihood ratio for guesses made by chance, against useful ones, among classes that can be learned."""
    counts = np.bincount(classes)
    chance, right = np.square(counts / len(classes)).sum(), right[counts[classes] >= 3]
    useful = chance + _USEFUL * (1 - chance)
    ratio = np.where(right, np.log(chance / useful), -np.log(1 - _USEFUL)).sum()
    # Views can be useful and still worse than time, so the evidence for them counts in standard errors, like its lead.
    return float(ratio if ratio > 0 else -_LEAD_ODDS * np.sqrt(-2 * ratio))


def _share_abroad(corpus: Corpus, evidence: Evidence) -> float:
    """How much of the unlabelled time lies in videos that have no label."""
    rows = corpus.rows[evenly_spaced(len(corpus.rows), _MOST_ROWS)]
    videos = corpus.video_of(rows[evidence.labels[rows] == NONE])
    return np.count_nonzero(~np.isin(videos, corpus.video_of(evidence.first))) / max(len(videos), 1)


def _spread_over_runs(evidence: Evidence, splice: int) -> Rows:
    """The middle of each run of one label, or a few rows of a long one."""
    lengths = evidence.last - evidence.first + 1
    counts = np.clip(lengths // (_SPLICES_A_ROW * splice), 1, _ROWS_A_SPAN)
    run = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(run)) - (np.cumsum(counts) - counts)[run] + 0.5
    return np.asarray(evidence.first[run] + place * lengths[run] / counts[run], np.intp)


def _gaps(corpus: Corpus, rows: Rows) -> NDArray[np.float64]:
    """The splices between each two rows, infinite between videos."""
    videos = corpus.video_of(rows)
    return np.where(videos[:, None] == videos, np.abs(rows[:, None] - rows) / corpus.splice, np.inf)


def _log_likelihood(kernel: NDArray[Any], classes: Classes) -> float:
    """Up to a constant, with the targets' overall scale at its best value."""
    one_hot = classes[:, None] == np.unique(classes)
    targets = one_hot - one_hot.mean(axis=0)
    count, columns = targets.shape
    # The Cholesky factor of the kernel bordered by the targets holds the whitened targets, which saves a solve.
    bordered = np.zeros((count + columns, count + columns))
    bordered[:count, :count] = kernel
    bordered[count:, :count] = targets.T
    bordered[np.diag_indices_from(bordered)] += np.repeat([NOISE, 2 * count / NOISE], [count, columns])
    factor = np.linalg.cholesky(bordered)
    misfit = np.square(factor[count:, :count]).sum()
    # Columns of rare classes say little, so count them as Satterthwaite's effective degrees of freedom do.
    scatter = targets.T @ targets
    freedom = scatter.trace() ** 2 / np.square(scatter).sum()
    return float(-freedom * (count / 2 * np.log(misfit) + np.log(factor.diagonal()[:count]).sum()))
