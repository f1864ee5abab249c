"""Making a file's actions disjoint within each track, as a coding needs them."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import count
from operator import attrgetter
from pathlib import Path

from egoview.errors import FormatError
from egoview.formats.model import MILLISECOND
from egoview.formats.placing import Placed
from egoview.formats.values import GUESSES
from egoview.labels import Segment, Span
from egoview.labels.spans import subtract, union

MAX_OVERLAPS = 100


def corrections_first(placed: list[Placed], problems: list[str]) -> list[Placed]:
    """A draft that nobody touched gives way to a row that was drawn or stretched over it, as it does in the window."""
    spans: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for item in placed:
        if item.row.source not in GUESSES or item.row.confirmed:
            spans[item.video, item.row.track].append((item.start, item.end))
    checked = {lane: union(own) for lane, own in spans.items()}
    kept, cut = [], 0
    for item in placed:
        pieces = whole = [(item.start, item.end)]
        if item.row.checksum and not item.row.point:
            pieces = subtract(whole[0], checked.get((item.video, item.row.track), []))
            cut += pieces != whole
        kept += [item] if pieces == whole else [replace(item, start=start, end=end) for start, end in pieces]
    if cut:
        problems.append(f"Drafts that checked rows overlap ({cut}) give way to them.")
    return kept


def without_overlaps(placed: list[Placed], taken: set[str], path: Path) -> tuple[list[Segment], dict[str, str]]:
    """The segments, each on the first track with room for it, and the file's track behind each further one."""
    names: dict[str, list[str]] = {}
    lanes: dict[tuple[str, str], list[Segment]] = defaultdict(list)
    events = [item.row.placed(item.video, item.row.track, item.start, item.end) for item in placed if item.row.point]
    spans = (item for item in placed if not item.row.point)
    # Other tools' points come last, so that none pushes a long segment off its track.
    for item in sorted(spans, key=lambda item: (item.row.start == item.row.end, item.start)):
        track = item.row.track
        own = names.setdefault(track, [track])
        for depth in range(MAX_OVERLAPS):
            if depth == len(own):
                own.append(next(name for number in count(depth + 1) if (name := f"{track} {number}") not in taken))
                taken.add(own[-1])
            if _insert(lanes[item.video, own[depth]], item, own[depth]):
                break
        else:
            raise FormatError(f"{path} has more than {MAX_OVERLAPS} segments at once in {track}, which is the limit.")
    actions = [segment for lane in lanes.values() for segment in lane]
    segments = sorted(actions + events, key=attrgetter("video", "track", "start"))
    return segments, {further: track for track, own in names.items() for further in own[1:]}


def _insert(lane: list[Segment], item: Placed, track: str) -> bool:
    """An overlap of a millisecond or less is rounding, and is trimmed."""
    at = bisect_right(lane, item.start, key=attrgetter("start"))
    start = max(item.start, lane[at - 1].end) if at else item.start
    if start - item.start > MILLISECOND + 1e-9 or start >= item.end or (at < len(lane) and lane[at].start < item.end):
        return False
    lane.insert(at, item.row.placed(item.video, track, start, item.end))
    return True
