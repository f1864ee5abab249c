"""The user's own folders for egoview, and those that cameras make."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

# The folders on a camera's card: the DCF standard's, AVCHD's, XAVC's, and those of phones and Insta360.
CAMERA_FOLDER = re.compile(r"dcim|\d{3}[a-z_][a-z0-9_]{4}|private|avchd|bdmv|stream|m4root|clip|camera\d*", re.I)


def data_folder(*, create: bool = False) -> Path:
    """Holds default projects, the demo, settings and logs. `EGOVIEW_HOME` moves it. Only its owner may enter it."""
    folder = Path(os.environ.get("EGOVIEW_HOME") or user_data_path("egoview", appauthor=False)).resolve()
    if create:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def log_file() -> Path:
    return data_folder() / "egoview.log"
