"""Windows refuses to delete, replace or move a file that is open or mapped. This makes Linux refuse too."""

import errno
import os
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

_watching = []


def _files_in_use():
    with open("/proc/self/maps", errors="replace") as maps:  # noqa: PTH123
        yield from (line[line.index("/") : -1] for line in maps if "/" in line)
    for descriptor in os.listdir("/proc/self/fd"):  # noqa: PTH208
        with suppress(OSError):
            if os.path.isfile(target := os.readlink(f"/proc/self/fd/{descriptor}")):  # noqa: PTH113, PTH115
                yield target


def _refuse(event, arguments):
    if event not in ("os.remove", "os.rename") or not _watching:
        return
    half = len(arguments) // 2
    for name, folder in zip(arguments[:half], arguments[half:], strict=True):
        path = os.path.realpath(Path(f"/proc/self/fd/{folder}" if folder >= 0 else "", os.fsdecode(name)))
        if ".egoview" in path and any(f"{used}/".startswith(f"{path}/") for used in _files_in_use()):
            raise PermissionError(errno.EACCES, "The file is being used by another process", path)


sys.addaudithook(_refuse)


@contextmanager
def files_in_use_are_locked():
    """Holds for all that lies in a project's folder."""
    _watching.extend([True] * (sys.platform == "linux"))
    try:
        yield
    finally:
        _watching.clear()
