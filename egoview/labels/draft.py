"""The draft actions of one video and track, from what the user has said and what the model predicts.

Time is cut at every edge of every input. Each piece gets a label, and each run of one label is one action.
From the strongest down, a piece that is neither checked nor excluded takes its label from:

1. an answer, for the frames around it;
2. a pinned draft, unless a later answer inside it belongs to another action;
3. a name given in bulk, unless answers have overruled it;
4. the model.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.labels.lanes import Lane
from egoview.labels.sampling import covering, nearest
from egoview.labels.scheme import Track
from egoview.labels.segment import Answer, Segment, Source, Span

SHORTEST_SECONDS = 0.1
"""A shorter draft is an artefact of two edges that nearly meet."""
_SLIVER_SECONDS = 2.0
"""A draft that carries a checked action's label on for less than this, or than that action lasts, is a sliver."""
_SEEN_SECONDS = 1.0
"""A question shows this much either side of its moment, so a later name does not cover that time."""
_NONE, _NOTHING = -1, 0

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
"""Places in `Track.with_nothing`, or _NONE."""
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Prediction:
    """The model's labels for one video, as runs of moments."""

    starts: Floats
    ends: Floats
    codes: Codes
    """Each run's place in `class_ids`."""
    confidence: Floats
    class_ids: Sequence[str]
    """Ids, since the labels may have been renamed or deleted by the time that this is used."""
    moment_edges: Floats


NO_PREDICTION = Prediction(np.zeros(0), np.zeros(0), np.zeros(0, np.intp), np.zeros(0), (), np.zeros(1))


class Evidence(NamedTuple):
    """All that the user has said of one video in one track."""

    checked: Lane
    pinned: Lane
    named: Lane
    answers: Sequence[Answer]
    """Those that have a span, by span and then turn."""
    contested: Collection[int]
    """The turns of the namings that a later answer contradicts, in any video. The model may overrule those."""
    excluded: Sequence[Span]


class _Spans(NamedTuple):
    """Each array ends with a value for "none of them", which the index -1 picks."""

    starts: Floats
    ends: Floats
    codes: Codes
    turns: Codes

    @classmethod
    def of(cls, starts: Any, ends: Any, codes: Any, turns: Any) -> "_Spans":
        times = (np.append(np.asarray(own, np.float64), 0.0) for own in (starts, ends))
        return cls(*times, *(np.append(np.asarray(own, np.intp), _NONE) for own in (codes, turns)))

    @classmethod
    def of_lane(cls, lane: Lane, codes: Mapping[str, int]) -> "_Spans":
        labels = [codes[s.label] for s in lane]
        return cls.of([s.start for s in lane], [s.end for s in lane], labels, [s.turn for s in lane])

    def at(self, times: Floats) -> Codes:
        """The span that holds each time, or -1. The spans must be disjoint, which makes this faster than `covering`."""
        index = self.ends[:-1].searchsorted(times, "right")
        return np.where((index < len(self.ends) - 1) & (self.starts[index] <= times), index, _NONE)


class _Runs:
    """The runs of equal codes among the pieces between `edges`."""

    def __init__(self, codes: Codes, edges: Floats) -> None:
        self.first = np.flatnonzero(np.diff(codes, prepend=_NONE - 1))
        self.stop = np.append(self.first[1:], len(codes))
        self.codes = codes[self.first]
        self.starts, self.ends = edges[self.first], edges[self.stop]
        self.brief = self.ends - self.starts < SHORTEST_SECONDS

    def most(self, values: NDArray[Any]) -> NDArray[Any]:
        """The greatest of each run's values; for a mask, whether any is set."""
        return np.maximum.reduceat(values, self.first)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each run to one for each piece."""
        return np.repeat(values, self.stop - self.first)


class Draft:
    def __init__(self, evidence: Evidence, prediction: Prediction, track: Track) -> None:
        self._evidence, self._track = evidence, track
        codes = {label.name: code for code, label in enumerate(track.with_nothing)}
        by_id = {label.id: code for code, label in enumerate(track.with_nothing)}
        present = np.array([by_id.get(key, _NONE) for key in prediction.class_ids], np.intp)
        checked, pinned, named = (_Spans.of_lane(lane, codes) for lane in evidence[:3])
        answers, spans = evidence.answers, np.array([answer.span for answer in evidence.answers]).reshape(-1, 2)
        said = _Spans.of(spans[:, 0], spans[:, 1], [codes[str(a.label)] for a in answers], [a.turn for a in answers])
        model = _Spans.of(prediction.starts, prediction.ends, present[prediction.codes], [0] * len(prediction.codes))

        # An answer speaks for the model's run around it, if the model agrees with it.
        times = np.array([answer.time for answer in answers])
        run, pin = np.append(model.at(times), _NONE), np.append(pinned.at(times), _NONE)
        held = (model.codes[run] == said.codes) & (said.codes != _NONE)
        np.maximum.at(model.turns, run[held], said.turns[held])
        first, last = (
            np.append(nearest(prediction.moment_edges, times + s), 0) for s in (-_SEEN_SECONDS, _SEEN_SECONDS)
        )
        seen = _overlaps(model, run, first, last, held)
        unpinned = _overlaps(model, run, pinned.starts[pin], pinned.ends[pin], held & (said.turns > pinned.turns[pin]))

        excluded = np.array(evidence.excluded).reshape(-1, 2).T
        every = (checked, pinned, named, said, model)
        edges = self._edges = np.unique(np.concatenate([[0, 1], *excluded, *seen, *(e for s in every for e in s[:2])]))
        middles = (edges[:-1] + edges[1:]) / 2
        self._checked, self._checked_at = checked, checked.at(middles)
        self._pin_at, self._name_at = pinned.at(middles), named.at(middles)
        # An answer inside a checked action belongs to it, even if its frames reach past that action's edge.
        loose = np.flatnonzero(checked.at(times) == _NONE)
        self._answer_at = np.append(loose, _NONE)[covering(spans[loose, 0], spans[loose, 1], middles)]
        run_at = model.at(middles)
        free = (self._checked_at == _NONE) & (covering(excluded[0], excluded[1], middles) == _NONE)
        predicted, turns = model.codes[run_at], named.turns[self._name_at]

        # Slivers of names go before the model has a say, so that hiding suggestions changes no label.
        names = _Runs(np.where(free & (self._pin_at == _NONE), named.codes[self._name_at], _NONE), edges)
        name = names.spread(np.where(names.brief | self._trails(names, names.most(turns)), _NONE, names.codes))
        overruled = (model.turns[run_at] > turns) | np.isin(turns, list(evidence.contested))
        overruled |= covering(*seen, middles) != _NONE
        given = np.where(self._pin_at == _NONE, name, pinned.codes[self._pin_at])
        yields = np.where(self._pin_at == _NONE, overruled, covering(*unpinned, middles) != _NONE)
        labels = np.where((given == _NONE) | (yields & (predicted != _NONE)), predicted, given)
        labels = np.where(free, np.where(self._answer_at == _NONE, labels, said.codes[self._answer_at]), _NONE)

        self._answered = free & (self._answer_at != _NONE)
        # An answer's frames and a pin that is brief itself always show. The scrap of a longer pin does not.
        brief_pin = (self._pin_at != _NONE) & (pinned.ends - pinned.starts < SHORTEST_SECONDS)[self._pin_at]
        self._always_shown = self._answered | (brief_pin & (labels == given))
        self._labels = self._without_slivers(labels, (labels == given) & (given != _NONE))
        self._pinned = (self._labels == given) & (self._pin_at != _NONE)
        self._named = (self._labels == name) & (name != _NONE)
        self._predicted = predicted != _NONE
        self._confidence = np.append(prediction.confidence, 0)[run_at] * (predicted == self._labels)

    def actions(self, video: str, key: str, suggested: bool) -> list[Segment]:
        """`key` goes into their ids. Without `suggested`, only the time that has the user's word behind it."""
        evidence, edges, runs = self._evidence, self._edges, _Runs(self._labels, self._edges)
        # A suggestion that was imported is pinned, and still only a suggestion.
        taken = np.array([*(pin.source != "suggested" for pin in evidence.pinned), False])[self._pin_at] & self._pinned
        spoken = taken | self._named | runs.spread(runs.most(self._answered))
        if not suggested:
            runs = _Runs(np.where(spoken, self._labels, _NONE), edges)
        kept = (runs.codes > _NOTHING) & (~runs.brief | runs.most(self._always_shown))
        guessed = runs.most(self._predicted & (self._answered | ~self._named))
        confidence = np.add.reduceat(self._confidence * np.diff(edges), runs.first) / (runs.ends - runs.starts)
        words: list[Segment | Answer | None] = [*evidence.named, *evidence.answers, None]
        word_at = np.where(self._named, self._name_at, _NONE)
        word_at[self._answered] = len(evidence.named) + self._answer_at[self._answered]
        columns = (
            *(runs.starts, runs.ends, runs.codes, runs.most(word_at), np.where(guessed, confidence.round(3), -1)),
            np.where(runs.most(taken), "accepted", np.where(runs.most(spoken), "cluster", "suggested")),
            np.where(runs.most(~self._pinned), _NONE, self._pin_at[runs.first]),
        )
        actions, names, track = [], [label.name for label in self._track.with_nothing], self._track.name
        source: Source
        for start, end, code, word, sure, source, pin in zip(*(own[kept].tolist() for own in columns), strict=True):
            if pin != _NONE and (evidence.pinned[pin].start, evidence.pinned[pin].end) == (start, end):
                actions.append(evidence.pinned[pin])
                continue
            coder, edited = (said.coder, said.edited) if (said := words[word]) else ("", "")
            details = f"draft-{key}-{round(start * 1000)}", coder, edited, None if sure < 0 else sure
            actions.append(Segment(video, start, end, names[code], source, track, *details, pinned=pin != _NONE))
        return actions

    def _trails(self, runs: _Runs, turns: Codes) -> Mask:
        """The short runs that carry on the label of a touching action, which was checked after their turn."""
        checked, beside = self._checked, np.append(self._checked_at, _NONE)
        trails = np.zeros(len(runs.codes), bool)
        for action in (beside[runs.first - 1], beside[runs.stop]):
            limit = np.maximum(checked.ends[action] - checked.starts[action], _SLIVER_SECONDS)
            later = checked.turns[action] > turns
            trails |= (checked.codes[action] == runs.codes) & (runs.ends - runs.starts < limit) & later
        return trails & (runs.codes > _NOTHING)

    def _without_slivers(self, labels: Codes, given: Mask) -> Codes:
        """A sliver's time goes to the draft beside it, or else stays blank."""
        runs = _Runs(labels, self._edges)
        slivers = runs.brief | (self._trails(runs, np.full(len(runs.codes), _NONE)) & ~runs.most(given))
        slivers &= (runs.codes != _NONE) & ~runs.most(self._always_shown)
        sound = np.concatenate([[_NONE], np.where(slivers, _NONE, runs.codes), [_NONE]])
        neighbours = np.where(sound[:-2] != _NONE, sound[:-2], sound[2:])
        return runs.spread(np.where(slivers, neighbours, runs.codes))


def _overlaps(model: _Spans, runs: Codes, starts: Floats, ends: Floats, wanted: Mask) -> tuple[Floats, Floats]:
    """The part of each wanted span that lies in its run of the model."""
    return np.maximum(starts, model.starts[runs])[wanted], np.minimum(ends, model.ends[runs])[wanted]
