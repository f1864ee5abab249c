"""The log file that the window and the command line share."""

import logging
from logging.handlers import RotatingFileHandler

from egoview.folders import data_folder, log_file


def start_log() -> None:
    """Send the package's log to a file, or nowhere if the data folder cannot be written."""
    logger = logging.getLogger("egoview")
    if logger.handlers:
        return
    handler: logging.Handler
    try:
        data_folder(create=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    except OSError:
        handler = logging.NullHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logger.addHandler(handler)
