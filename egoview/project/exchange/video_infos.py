"""A project's videos, as the label formats need to know them."""

from typing import TYPE_CHECKING

from egoview.errors import VideoError
from egoview.project.footage.library import Footage
from egoview.project.footage.recordings import Recording
from egoview.project.snapshot import Snapshot, VideoEntry

if TYPE_CHECKING:
    from egoview.formats import VideoIdentity, VideoInfo


def video_infos(state: Snapshot, library: Footage) -> list["VideoInfo"]:
    from egoview.formats import VideoInfo

    footage = []
    for video in state.videos:
        try:
            table = library.frame_table(video.name)
        except VideoError:
            # Labelling builds the table, so a video that vanished before that has no labels to write.
            if any(key[0] == video.name for key in state.lanes):
                raise
            continue
        starts = table.edges[table.chapters[:, 0]].tolist()
        footage.append(
            VideoInfo(
                video.name,
                video.files,
                table.edges,
                video.size,
                video.fields,
                video.excluded,
                starts,
                picture_delays=library.picture_delays(video),
                started=video.started,
                fingerprint=video.content,
                former_fingerprints=video.former_contents,
                chapter_fingerprints=tuple(Recording.of(video).chapters),
            )
        )
    return footage


def identity_of(video: VideoEntry) -> "VideoIdentity":
    from egoview.formats import VideoIdentity

    return VideoIdentity(video.name, video.files, fingerprint=video.content, former_fingerprints=video.former_contents)
