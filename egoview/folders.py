"""The user's own folders for egoview."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder(*, create: bool = False) -> Path:
    """Holds default projects, the demo, settings and logs. `EGOVIEW_HOME` moves it. Only its owner may enter it."""
    folder = Path(os.environ.get("EGOVIEW_HOME") or user_data_path("egoview", appauthor=False)).resolve()
    if create:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def log_file() -> Path:
    return data_folder() / "egoview.log"
