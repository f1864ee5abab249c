"""Reading footage as cameras write it: frames by index and time, small pictures and flow, sound, and clips."""

from egoview.video.audio import read_audio, sound_peaks
from egoview.video.clips import moment_count, read_clips
from egoview.video.excerpt import write_clip
from egoview.video.finding import VIDEO_SUFFIXES, find_recordings, fingerprint
from egoview.video.recording import Video
from egoview.video.stills import Keyframes, encode_thumbnail, read_keyframes, thumbnails
from egoview.video.table import FrameTable

__all__ = [
    "VIDEO_SUFFIXES",
    "FrameTable",
    "Keyframes",
    "Video",
    "encode_thumbnail",
    "find_recordings",
    "fingerprint",
    "moment_count",
    "read_audio",
    "read_clips",
    "read_keyframes",
    "sound_peaks",
    "thumbnails",
    "write_clip",
]
