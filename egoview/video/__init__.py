"""Reading footage as cameras write it: frames by index and time, small pictures and flow, sound, and clips."""

from egoview.video.audio import read_audio, sound_peaks
from egoview.video.clips import moment_count, read_clips
from egoview.video.excerpt import write_clip
from egoview.video.finding import VIDEO_SUFFIXES, find_candidates, find_recordings
from egoview.video.fingerprints import fingerprint
from egoview.video.pace import Pace
from egoview.video.picture_names import PICTURE_SUFFIXES
from egoview.video.recording import Video
from egoview.video.stills import Keyframes, encode_thumbnail, read_keyframes, thumbnails
from egoview.video.table import FrameTable

__all__ = [
    "PICTURE_SUFFIXES",
    "VIDEO_SUFFIXES",
    "FrameTable",
    "Keyframes",
    "Pace",
    "Video",
    "encode_thumbnail",
    "find_candidates",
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
