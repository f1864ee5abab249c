"""A hidden Markov model (HMM) over moments, solved with the forward-backward algorithm."""

from functools import cached_property

import numpy as np

from egoview.assist.arrays import Floats, Mask, Rows, normalised


class HiddenMarkovModel:
    """Forward-backward, vectorised over overlapping pieces of the sequence to keep the Python loop short."""

    def __init__(self, emissions: Floats, breaks: Mask, transitions: Floats, reach: int) -> None:
        """`emissions` are (moments, states) and `transitions` (from, to). The chain restarts wherever `breaks` is set.

        Each moment's posterior takes in at least `reach` moments to either side.
        """
        self._emissions, self._breaks, self._transitions = emissions, breaks, transitions
        self._ends = np.append(breaks[1:], True)
        self._forward = _messages(emissions, breaks, transitions, reach)
        self._backward = _messages(emissions[::-1], self._ends[::-1], np.ascontiguousarray(transitions.T), reach)[::-1]

    @cached_property
    def posterior(self) -> Floats:
        """(moments, states): the probability of each state, given all the emissions."""
        posterior = self._forward * self._emissions
        posterior *= self._backward
        return normalised(posterior)

    def transition_counts(self) -> Floats:
        """(from, to): the expected count of each transition, as in the E step of Baum-Welch."""
        left = normalised(self._forward[:-1] * self._emissions[:-1])
        right = self._emissions[1:] * self._backward[1:]
        total = np.einsum("ij,ij->i", left @ self._transitions, right)
        return np.asarray((left * (~self._breaks[1:] / total)[:, None]).T @ right * self._transitions)

    def expected_gain(self, moments: Rows, weights: Floats, reach: int, outcomes: int = 3) -> Floats:
        """For each moment, the expected fall in weighted Gini impurity within `reach` if its state were revealed.

        The expectation is over its likeliest `outcomes` states.
        """
        posterior = self.posterior
        likeliest = np.argsort(-posterior[moments], axis=1)[:, :outcomes]
        chances = normalised(np.take_along_axis(posterior[moments], likeliest, axis=1))
        purity = np.einsum("ij,ij->i", posterior, posterior)
        gains: Floats = (1 - purity[moments]) * weights[moments]
        for step, transitions, beyond, barrier in (
            (1, self._transitions, self._backward, self._ends),
            (-1, self._transitions.T, self._forward, self._breaks),
        ):
            at, linked = moments, np.ones(len(moments), bool)
            belief = np.eye(len(transitions), dtype=np.float32)[likeliest]
            for _ in range(reach):
                linked &= ~barrier[at]
                at = at + step * linked
                belief = normalised((belief @ transitions) * self._emissions[at, None])
                informed = normalised(belief * beyond[at, None])
                gains += linked * weights[at] * (np.einsum("ck,cks,cks->c", chances, informed, informed) - purity[at])
        return gains


def _messages(emissions: Floats, breaks: Mask, transitions: Floats, reach: int) -> Floats:
    """(moments, states): unnormalised forward messages, which leave out each moment's own emission."""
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
