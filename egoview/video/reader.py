"""Random access to frames, keeping those nearby so that a step back need not decode from a keyframe again."""

from collections.abc import Callable, Iterator, Sequence

from egoview.video.decoder import Decoded, Decoder
from egoview.video.source import Source
from egoview.video.table import FrameTable

# A decoder reads this far ahead of the frame that it returns, so a seek over less gains nothing.
_FRAMES_IN_FLIGHT = 8
_MAX_CACHED_FRAMES = 300


class FrameReader:
    """For one thread. It holds up to `cache_bytes` of decoded frames, and always the latest."""

    def __init__(self, sources: Sequence[Source], table: FrameTable, cache_bytes: int = 0) -> None:
        frame_bytes = max(sum(plane.buffer_size for plane in source.first_frame.planes) for source in sources)
        self.capacity = min(max(cache_bytes // frame_bytes, 1), _MAX_CACHED_FRAMES)
        self._table = table
        self._decoder = Decoder(sources, table)
        self._cache: dict[int, Decoded] = {}
        self._damaged: set[int] = set()
        self._run: Iterator[Decoded] | None = None
        self._next = 0
        self._wanted_from = 0
        self._none_skipped_from = 0

    def close(self) -> None:
        self._run = None
        self._cache.clear()
        self._decoder.close()

    def read(self, index: int, history: int = 0, give_up: Callable[[], bool] = lambda: False) -> Decoded | None:
        """A frame, or None if it is damaged or `give_up` says so. The next call carries on from the work done.

        If it must be decoded, up to `history` frames before it are kept as well.
        """
        while index not in self._cache and index not in self._damaged:
            self._wanted_from = index - history
            if (
                self._run is None
                or index < self._next
                or self._table.keyframe_before(index) > self._next + _FRAMES_IN_FLIGHT
            ):
                self._next = self._table.keyframe_before(index)
                self._none_skipped_from = self._next
                self._run = self._decoder.frames(self._next, lambda number: number >= self._wanted_from)
            self._none_skipped_from = max(self._none_skipped_from, self._wanted_from)
            # A generator that has raised is exhausted, and must not be resumed.
            run, self._run = self._run, None
            decoded = next(run, None)
            reached = len(self._table) if decoded is None else decoded.number
            self._damaged.update(range(max(self._next, self._none_skipped_from), reached))
            if decoded is not None:
                self._run, self._next = run, reached + 1
                self._keep(decoded, index)
            if give_up():
                break
        return self._cache.get(index)

    def latest_in(self, frames: range) -> Decoded | None:
        """The last of these frames that is cached."""
        number = max((number for number in self._cache if number in frames), default=None)
        return None if number is None else self._cache[number]

    def _keep(self, decoded: Decoded, centre: int) -> None:
        self._cache[decoded.number] = decoded
        if len(self._cache) > self.capacity:
            del self._cache[max(self._cache, key=lambda number: abs(number - centre))]
