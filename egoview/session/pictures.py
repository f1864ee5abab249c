"""Decoding frames for the window to show."""

from collections.abc import Generator, Sequence
from contextlib import closing

from egoview.project import Project
from egoview.session.playhead import INSTANT
from egoview.video.pixels import Image, Size, fit


def read_pictures(project: Project, video: str, times: Sequence[float], box: Size) -> Generator[tuple[float, Image]]:
    """The frame at each of the ascending times, no larger than `box`. One that touches excluded time is left out."""
    with project.open_video(video) as footage:
        table, size = footage.table, min(fit(footage.size, box), footage.size)
        private = [table.frames_touching(*span) for span in project.snapshot.video(video).excluded]
        frames = ((time, table.index_at(time + INSTANT)) for time in times)
        if shown := [(time, index) for time, index in frames if not any(index in span for span in private)]:
            with closing(footage.pictures([index for _, index in shown], size)) as pictures:
                yield from zip((time for time, _ in shown), pictures, strict=True)
