"""Picking frames by their ascending indices out of one pass of a decoder, and noticing those that are lost."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from egoview.video.decoder import Decoded, Decoder
from egoview.video.table import FrameTable

# The longest run of frames that a decoder may skip as unwanted. A longer one was lost, with frames that others need.
_MAX_B_FRAMES = 16


def wanted_frames(decoder: Decoder, indices: Sequence[int], start: int) -> Iterator[Decoded]:
    first, last = indices[0], indices[-1]
    wanted = np.zeros(last + 1 - first, bool)
    wanted[np.asarray(indices) - first] = True
    return decoder.frames(start, lambda index: first <= index <= last and wanted[index - first])


def matched(indices: Sequence[int], frames: Iterator[Decoded]) -> Iterator[tuple[int, Decoded | None]]:
    """Each index with its frame, or with None if that does not come."""
    ahead = next(frames, None)
    for index in indices:
        while ahead is not None and ahead.number < index:
            ahead = next(frames, None)
        yield index, ahead if ahead is not None and ahead.number == index else None


def intact_frames(decoder: Decoder, table: FrameTable, indices: Sequence[int]) -> Iterator[Decoded]:
    """Drops corrupt frames, and those that are predicted from a lost keyframe or a lost run of frames."""
    following = iter(table.keyframes[table.keyframe_row(indices[0]) :, 0])
    expected = keyframe = int(next(following))
    frames = wanted_frames(decoder, indices, indices[0])
    head = list(itertools.islice(frames, 1))
    if keyframe and not (head and head[0].number <= keyframe):
        # With gradual intra refresh, an intact keyframe shows only if decoding starts at the one before.
        head, frames = [], wanted_frames(decoder, indices, keyframe - 1)
    garbled = False
    for decoded in itertools.chain(head, frames):
        if decoded.frame.is_corrupt:
            continue
        garbled |= decoded.number - expected > _MAX_B_FRAMES
        while keyframe <= decoded.number:
            garbled = keyframe != decoded.number
            keyframe = int(next(following, len(table)))
        expected = decoded.number + 1
        if not garbled:
            yield decoded
