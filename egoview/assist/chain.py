"""A hidden Markov chain over moments."""

from functools import cached_property

import numpy as np

from egoview.assist.arrays import Floats, Mask, Rows, normalised


class Chain:
    """The forward-backward algorithm, run on overlapping pieces side by side, so that its loop is short."""

    def __init__(self, emissions: Floats, breaks: Mask, transitions: Floats, reach: int) -> None:
        """`emissions` are (moments, states) and `transitions` (from, to). Nothing carries over into a break.

        Each moment sees at least `reach` moments to either side.
        """
        self._emissions, self._breaks, self._transitions = emissions, breaks, transitions
        self._ends = np.append(breaks[1:], True)
        self._before = _sweep(emissions, breaks, transitions, reach)
        self._after = _sweep(emissions[::-1], self._ends[::-1], np.ascontiguousarray(transitions.T), reach)[::-1]

    @cached_property
    def posterior(self) -> Floats:
        """(moments, states)."""
        posterior = self._before * self._emissions
        posterior *= self._after
        return normalised(posterior)

    def transition_counts(self) -> Floats:
        """(from, to): how often each step is expected to have been taken."""
        left = normalised(self._before[:-1] * self._emissions[:-1])
        right = self._emissions[1:] * self._after[1:]
        total = np.einsum("ij,ij->i", left @ self._transitions, right)
        counts: Floats = (left * (~self._breaks[1:] / total)[:, None]).T @ right * self._transitions
        return counts

    def clarification(self, moments: Rows, worth: Floats, reach: int, outcomes: int = 3) -> Floats:
        """How much Gini impurity, weighted by `worth`, knowing each moment's state would remove within `reach`."""
        posterior = self.posterior
        likeliest = np.argsort(-posterior[moments], axis=1)[:, :outcomes]
        chances = normalised(np.take_along_axis(posterior[moments], likeliest, axis=1))
        purity = np.einsum("ij,ij->i", posterior, posterior)
        gains: Floats = (1 - purity[moments]) * worth[moments]
        for step, transitions, beyond, barrier in (
            (1, self._transitions, self._after, self._ends),
            (-1, self._transitions.T, self._before, self._breaks),
        ):
            at, linked = moments, np.ones(len(moments), bool)
            belief = np.eye(len(transitions), dtype=np.float32)[likeliest]
            for _ in range(reach):
                linked &= ~barrier[at]
                at = at + step * linked
                belief = normalised((belief @ transitions) * self._emissions[at, None])
                informed = normalised(belief * beyond[at, None])
                gains += linked * worth[at] * (np.einsum("ck,cks,cks->c", chances, informed, informed) - purity[at])
        return gains


def _sweep(emissions: Floats, breaks: Mask, transitions: Floats, reach: int) -> Floats:
    """(moments, states): the weight of each state given the moments before it, up to a factor."""
    count, states = emissions.shape
    length = 2 * reach
    pieces = -(-count // length)
    messages = np.empty((pieces, length, states), np.float32)
    places = np.arange(-reach, length)[:, None] + np.arange(pieces) * length
    places = np.clip(places, 0, count - 1)
    restarts = breaks[places]
    belief = np.ones((pieces, states), np.float32)
    for step, (at, restart) in enumerate(zip(places, restarts, strict=True)):
        belief[restart] = 1
        if step >= reach:
            messages[:, step - reach] = belief
        belief *= emissions[at]
        belief = normalised(belief) @ transitions
    return messages.reshape(-1, states)[:count]
