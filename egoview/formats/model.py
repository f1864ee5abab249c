"""What the writers take, and what the readers give."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from egoview.errors import FormatError
from egoview.frames import FrameTimes
from egoview.labels import LabelClass, Modifier, Segment, Source, Span, Track
from egoview.labels.spans import union

if TYPE_CHECKING:
    from egoview.formats.tables.mapping import TableMapping

MAX_SEGMENTS = 250_000
TOO_MANY = f"it holds more than {MAX_SEGMENTS:,} segments, which is the limit"
MILLISECOND = 0.001


class FrameRateNeeded(FormatError):
    """The file counts frames and does not say at what rate. Ask the user, and pass `frame_rate`."""


class MappingNeeded(FormatError):
    """A table can be read in more than one way. Ask the user, and set `choice` in its mapping."""

    def __init__(self, question: str, choice: str, example: str = "...") -> None:
        super().__init__(f'{question} Set "{choice}" in the mapping, as with --map {choice}={example}')
        self.question, self.choice = question, choice


class Unreadable(Exception):
    """Why a file cannot be read, in words that follow its name."""


class Ambiguous(Unreadable):
    """Becomes a `MappingNeeded`, once the file's name is known."""

    def __init__(self, question: str, choice: str, example: str = "...") -> None:
        super().__init__(question)
        self.choice, self.example = choice, example


@dataclass(frozen=True, eq=False)
class VideoIdentity:
    """What tells one video from another."""

    name: str
    files: tuple[Path, ...]
    fingerprint: str = field(default="", kw_only=True)
    """A digest of its content; empty if that is unknown."""
    former_fingerprints: tuple[str, ...] = field(default=(), kw_only=True)
    """Those of the footage that it stands in for, such as the original of a converted copy."""
    chapter_fingerprints: tuple[str, ...] = field(default=(), kw_only=True)
    """Those that its files would have as videos of their own, as they were before a join."""


@dataclass(frozen=True, eq=False)
class VideoInfo(VideoIdentity, FrameTimes):
    """One video, as far as label files need to know it."""

    edges: NDArray[np.float64]
    """(frames + 1,) seconds: each frame's start, then the last frame's end."""
    size: tuple[int, int]
    """Width and height."""
    fields: Mapping[str, str] = field(default_factory=dict)
    excluded: Sequence[Span] = ()
    file_starts: Sequence[float] = (0.0,)
    """When each of `files` begins, in seconds of the whole recording."""
    has_audio: bool = True
    """Assumed where it is unknown, as most cameras record sound."""
    picture_delays: Sequence[float] = ()
    """For each of `files`, the seconds from where players start counting to its first picture. Empty if unknown."""
    started: str | None = None
    """The camera's clock at the first frame, as ISO 8601."""

    def picture_delay(self, file: int) -> float:
        return self.picture_delays[file] if self.picture_delays else 0.0

    @property
    def duration(self) -> float:
        return float(self.edges[-1])

    @property
    def frames(self) -> int:
        return len(self.edges) - 1

    @property
    def mean_rate(self) -> float:
        return round(self.frames / max(self.duration - self.edges.item(0), MILLISECOND), 6)

    def nearest_edge(self, time: float) -> float:
        after = min(max(int(self.edges.searchsorted(time)), 1), self.frames)
        earlier, later = self.edges.item(after - 1), self.edges.item(after)
        return earlier if time - earlier <= later - time else later

    def short_span(self, segment: Segment) -> Span:
        """Its times, rounded up to milliseconds, or to more decimals where that would leave their frames."""
        return self._short_time(segment.start), self._short_time(segment.end)

    def _short_time(self, time: float) -> float:
        if round(time, 3) == time:
            return float(time)
        frame, edge = self.index_at(time), self.nearest_edge(time)
        for scale in (10**3, 10**4, 10**5, 10**6):
            short = math.ceil((time - 1e-9) * scale) / scale
            # A player shows the frame at a time, and an import moves a time to an edge within a millisecond.
            moved = abs(time - edge) < MILLISECOND and self.nearest_edge(short) != edge
            if short == time or (self.index_at(short) == frame and not moved):
                return short
        return time

    def lasting(self, segment: Segment) -> Span:
        """Its span, for a format without point events. A point lasts until its frame ends."""
        if not segment.is_point:
            return segment.start, segment.end
        return segment.start, max(self.edges.item(self.index_at(segment.start) + 1), segment.start + MILLISECOND)

    @cached_property
    def excluded_frames(self) -> list[Span]:
        """The excluded time, widened to the whole of each frame that is on screen during it."""
        touched = filter(None, (self.frames_touching(*span) for span in self.excluded))
        return union([*self.excluded, *((self.edges.item(run.start), self.edges.item(run.stop)) for run in touched)])


@dataclass(frozen=True)
class LabelSet:
    """The labels to export. Actions are disjoint within a video's track, and point events may lie inside them."""

    name: str
    videos: Sequence[VideoInfo]
    tracks: Sequence[Track]
    segments: Sequence[Segment]

    def of(self, video: VideoInfo) -> list[Segment]:
        return self._by_video.get(video.name, [])

    @cached_property
    def _by_video(self) -> dict[str, list[Segment]]:
        groups = defaultdict(list)
        for segment in self.segments:
            groups[segment.video].append(segment)
        return groups


class Played(NamedTuple):
    """One file in a player's queue."""

    name: str
    start: float | None = None
    """When it begins, in the label file's time. None if that is when the one before ends, or is not known."""
    length: float | None = None
    """As the label file states it."""


@dataclass(frozen=True, eq=False)
class Playback:
    """How a tool played its videos: players side by side, each with files one after another."""

    players: tuple[tuple[Played, ...], ...]
    seconds: float | None = None
    """Set if files may be missing from the queue: how long all of them last together."""


@dataclass(slots=True)
class Row:
    """A segment as a file gives it, not yet placed on a video. A point has `start == end`."""

    where: str
    """Its place in the file, for messages."""
    start: float
    end: float
    label: str
    media: tuple[str, ...] = ()
    """The video that the file names, if any."""
    track: str = ""
    source: Source = "imported"
    coder: str = ""
    edited: str = ""
    confidence: float | None = None
    note: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    rounding: float = MILLISECOND
    """How many seconds the format may have moved a boundary off its frame."""
    fingerprint: str = ""
    """Of the video, where egoview wrote the file."""
    modifiers: dict[str, str] = field(default_factory=dict)
    point: bool = False
    """Whether the file calls it a point event. Other rows without length become one frame."""
    status: str = ""
    """As the file spells it."""
    checksum: str = ""
    """Of the draft that egoview wrote here. `drafts.settle_statuses` keeps it only if the row is still that draft."""
    confirmed: bool = False
    playback: Playback | None = None
    """Set where the file knows of further videos on the same time axis, besides `media`."""

    def placed(self, video: str, track: str, start: float, end: float) -> Segment:
        return Segment(
            video,
            start,
            end,
            self.label.strip(),
            self.source,
            track,
            coder=self.coder,
            edited=self.edited,
            confidence=self.confidence,
            note=self.note,
            attributes=self.attributes,
            modifiers=self.modifiers,
            confirmed=self.confirmed,
        )


@dataclass
class LabelFile:
    """All that a reader found in one file."""

    format: str
    rows: list[Row] = field(default_factory=list)
    classes: dict[str, list[LabelClass]] = field(default_factory=dict)
    """By track. The empty name stands for a track that the file does not name."""
    modifiers: dict[str, list[Modifier]] = field(default_factory=dict)
    """By track."""
    problems: list[str] = field(default_factory=list)
    """Segments that could not be read."""
    remarks: list[str] = field(default_factory=list)
    """Worth telling, though no segment is lost."""
    frames: int | None = None
    """Set when the rows count the video's own frames, not seconds: how many the file covers."""
    unit: str = "seconds"
    """Of a table's rows: "seconds", the video's "frames", the "clock" of the day, "unstated" for bare numbers, or
    "round" for times like 1:30:00 that all end in :00."""
    mapping: "TableMapping | None" = None
    """By which a table was read."""
    on_request: dict[str, list[Row]] = field(default_factory=dict)
    """Tiers that were read as modifiers, as the tracks that they become when asked for by name."""

    def add(self, row: Row) -> None:
        if len(self.rows) + len(self.problems) >= MAX_SEGMENTS:
            raise Unreadable(TOO_MANY)
        if not row.label.strip():
            self.leave_out(row.where, "it has no label")
        elif row.end < row.start:
            self.leave_out(row.where, "it ends before it starts")
        else:
            row.modifiers = {name: value.strip() for name, value in row.modifiers.items() if value.strip()}
            self.rows.append(row)

    def leave_out(self, where: str, why: str) -> None:
        self.problems.append(f"{where} is left out: {why}")
