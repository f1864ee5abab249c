"""Names that look the same are the same, whatever keyboard or program spelled them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from egoview.formats.model import LabelFile
from egoview.labels import Track

_SPACES = re.compile(r"[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(r"[\xad\u200b\ufeff]")


def plain(name: str) -> str:
    """With composed letters, ordinary spaces, and no invisible marks that a word processor left."""
    return unicodedata.normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", name))).strip() or name.strip()


def _spaced(name: str) -> str:
    return re.sub(" +", " ", plain(name))


@lru_cache(4096)
def likeness(name: str) -> str:
    """Equal for names that differ only in spacing, Unicode form, case or the width of their letters."""
    return unicodedata.normalize("NFKC", _spaced(name)).casefold()


def spellings(names: Iterable[str], known: Collection[str], *, any_case: bool = False) -> dict[str, str]:
    """How to spell each name: as the `known` one that looks like it, or else as the commonest of those that do."""

    key = likeness if any_case else _spaced
    counts, chosen = Counter(names), {key(name): name for name in reversed(list(known))}
    for name, _ in counts.most_common():
        chosen.setdefault(key(name), plain(name))
    return {name: name.strip() if name.strip() in known else chosen[key(name)] for name in counts}


def respelled(scheme: Track, known: Track) -> Track:
    """A scheme with the spellings of another."""
    found = LabelFile("", classes={"": list(scheme.classes)}, modifiers={"": list(scheme.modifiers)})
    respell([found], {"": known}, merge_case=False)
    return replace(scheme, classes=tuple(found.classes[""]), modifiers=tuple(found.modifiers[""]))


def respell(files: Sequence[LabelFile], schemes: Mapping[str, Track], *, merge_case: bool) -> list[tuple[str, str]]:
    """Unify the labels and modifiers' values of each track. Returns the pairs of labels that differ only in case."""
    labels: dict[str, list[str]] = defaultdict(list)
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    for found in files:
        for row in found.rows:
            labels[row.track].append(row.label)
            for name, value in row.modifiers.items():
                values[row.track, name].append(value)
        for track, classes in found.classes.items():
            labels[track] += [label.name for label in classes]
        for track, modifiers in found.modifiers.items():
            for modifier in modifiers:
                values[track, modifier.name] += modifier.values
    known = {track: dict.fromkeys(label.name for label in schemes.get(track, Track("")).classes) for track in labels}
    offered = {(track, own.name): dict.fromkeys(own.values) for track in schemes for own in schemes[track].modifiers}
    label_of = {track: spellings(own, known[track], any_case=merge_case) for track, own in labels.items()}
    value_of = {key: spellings(own, offered.get(key, ())) for key, own in values.items()}
    for found in files:
        for row in found.rows:
            row.label = label_of[row.track][row.label]
            row.modifiers = {name: value_of[row.track, name][value] for name, value in row.modifiers.items()}
        for track, classes in found.classes.items():
            classes[:] = [replace(label, name=label_of[track][label.name]) for label in classes]
        for track, modifiers in found.modifiers.items():
            spelled = label_of.get(track, {})
            for place, own in enumerate(modifiers):
                asked = own.labels and tuple(spelled.get(label, label) for label in own.labels)
                listed = tuple(value_of[track, own.name][value] for value in own.values)
                modifiers[place] = replace(own, values=listed, labels=asked)
    merged = (
        spellings(map(label_of[track].__getitem__, own), known[track], any_case=True)
        for track, own in labels.items()
        if track
    )
    return [pair for own in merged for pair in own.items() if pair[0] != pair[1]]
