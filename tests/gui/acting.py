"""Steps that the views' tests share."""

import numpy as np
from PySide6.QtGui import QImage

from tests.video.numbered import read_number


def edit(user, change):
    user.session.edit(change)
    user.settle()


def on_disk(user, track=None):
    """Each moment's stored label, or ""."""
    moments = user.session.analysis.moments
    labels = np.full(len(moments), "", object)
    with type(user.project).open(user.project.path, read_only=True) as reader:
        for segment in reader.labels(track=track):
            own = moments.video == moments.videos.index(segment.video)
            labels[own & (moments.time >= segment.start) & (moments.time < segment.end)] = segment.label
    return labels


def playhead_row(user):
    return user.session.analysis.moment_at(user.playhead.video, user.playhead.time)


def colours_in(picture):
    image = (picture if isinstance(picture, QImage) else picture.toImage()).convertToFormat(QImage.Format.Format_RGB32)
    return {f"#{value & 0xFFFFFF:06x}" for value in np.unique(np.frombuffer(image.constBits(), np.uint32)).tolist()}


def number_in(image):
    """The number drawn in a frame of `write_numbered`."""
    return read_number(np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., 2::-1])
