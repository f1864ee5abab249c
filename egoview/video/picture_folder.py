"""A folder of numbered or dated pictures, read as one file of footage."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from egoview.errors import VideoError
from egoview.progress import Report
from egoview.video.picture_names import PictureSequence, microseconds, sequence_in
from egoview.video.pixels import Geometry
from egoview.video.source import EARLIEST_REAL_YEAR, Source, check_size, reading, unreadable
from egoview.video.table import COUNTED, MAX_HOURS, UNTIMED, FrameTable

PICTURE_RATE = 30
"""Pictures a second where they carry no times, until the user gives the true rate."""
_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM")
_PICTURES_TRIED = 20
# JPEG decodes faster at a half, a quarter or an eighth of its size, and analysis needs no more than this.
_ROUGH_SIZE = (448, 448)
_PICTURE_ERRORS = (OSError, ValueError, SyntaxError, Image.DecompressionBombError, Image.DecompressionBombWarning)


@dataclass(frozen=True)
class PictureFolder(Source):
    """Each picture is shown until the next one's time. Its `file_size` is its number of pictures."""

    sequence: PictureSequence

    @classmethod
    def probe(cls, path: Path) -> "PictureFolder":
        with reading(path):
            sequence = sequence_in(path)
        if len(sequence.names) < 2:
            raise unreadable(path, "it is not a file, nor a folder of numbered or dated pictures")
        frame = next(filter(None, (_decode(path / name) for name in sequence.names[:_PICTURES_TRIED])), None)
        if frame is None:
            raise unreadable(path, "none of its first pictures can be decoded")
        started = sequence.clock[0] if sequence.clock else _taken(path / sequence.names[0])
        return cls(
            path=path,
            file_size=len(sequence.names),
            geometry=Geometry(Fraction(1)),
            first_frame=frame,
            time_base=Fraction(1, PICTURE_RATE),
            nominal_rate=Fraction(PICTURE_RATE),
            origin=0.0,
            picture_delay=0.0,
            declared_seconds=0.0,
            has_audio=False,
            started=started.isoformat() if started else None,
            is_raw=False,
            sequence=sequence,
        )

    def picture(self, number: int, rough: bool) -> av.VideoFrame | None:
        """None if it is damaged. A `rough` one may be smaller."""
        return _decode(self.path / self.sequence.names[number], rough)

    def scan(self, report: Report) -> FrameTable:
        """Times come from the names, or else from EXIF, or else from the pictures' numbers. `report` counts them."""
        sequence = self.sequence
        times = _seconds(sequence.clock or self._exif_clock(report)) or sequence.times_of_day()
        if times:
            edges = _edges(np.array(times, np.float64) - times[0])
        else:
            slots = sequence.slots()
            edges = np.append(slots, slots[-1] + 1) / PICTURE_RATE
        if edges[-1] > MAX_HOURS * 3600:
            raise unreadable(self.path, f"its pictures span more than {MAX_HOURS} hours. Give each day its own folder")
        keyframes = np.zeros((len(sequence.names), 3), np.int64)
        keyframes[:, 0], keyframes[0, 2] = np.arange(len(keyframes)), -1
        return FrameTable(edges, keyframes, np.array([[0, COUNTED if times else UNTIMED]], np.int64))

    def _exif_clock(self, report: Report) -> list[datetime]:
        """Empty unless the times rise with the names. A picture without a time shares that of the one before."""
        clock: list[datetime] = []
        for number, name in enumerate(self.sequence.names):
            report(number)
            time = _taken(self.path / name) or (clock[-1] if clock else None)
            if time is None or (clock and time < clock[-1]):
                return []
            clock.append(time)
        return clock if clock[0] < clock[-1] else []


def _seconds(clock: Sequence[datetime]) -> list[float]:
    return [(time - clock[0]).total_seconds() for time in clock]


def _edges(times: NDArray[np.float64]) -> NDArray[np.float64]:
    """Pictures that share a time divide the second after it. The last picture lasts as long as most."""
    distinct, first, counts = np.unique(times, return_index=True, return_counts=True)
    gaps = np.diff(distinct)
    steps = np.minimum(np.append(gaps, np.median(gaps)), 1) / counts
    starts = times + (np.arange(len(times)) - np.repeat(first, counts)) * np.repeat(steps, counts)
    return np.append(starts, starts[-1] + np.median(np.diff(starts)))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    """A picture that is gone is an error, where one that is damaged raises one of `_PICTURE_ERRORS`."""
    with reading(path):
        if path.exists() and not path.is_file():
            raise unreadable(path, "it is not a file")
        file = path.open("rb")
    with file, Image.open(file, formats=_FORMATS) as image:
        yield image


def _decode(path: Path, rough: bool = False) -> av.VideoFrame | None:
    with suppress(*_PICTURE_ERRORS), _opened(path) as image:
        check_size(path, *image.size)
        if rough:
            image.draft("RGB", _ROUGH_SIZE)
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I"):
            # Pillow would clip 16 bits to 8, and show nearly all of the picture as white.
            upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
        return av.VideoFrame.from_ndarray(np.asarray(upright.convert("RGB")), "rgb24")
    return None


def _taken(path: Path) -> datetime | None:
    """The camera's clock time, from EXIF."""
    with suppress(VideoError, *_PICTURE_ERRORS), _opened(path) as image:
        exif = image.getexif().get_ifd(ExifTags.IFD.Exif)
        time = datetime.strptime(str(exif.get(ExifTags.Base.DateTimeOriginal)).strip("\0 "), "%Y:%m:%d %H:%M:%S")
        decimals = str(exif.get(ExifTags.Base.SubsecTimeOriginal, "")).strip("\0 ")
        if time.year >= EARLIEST_REAL_YEAR:
            return time.replace(microsecond=microseconds(decimals))
    return None
