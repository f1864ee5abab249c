"""What this computer offers egoview, and what it lacks."""

import ctypes
import os
import platform
import sys
from collections.abc import Iterator
from importlib import metadata

from egoview.errors import EgoviewError
from egoview.folders import data_folder, log_file

# Each library that Qt's wheels expect of a Linux system, and the Debian package that holds it.
_FOR_QT = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
}
_FOR_SOUND = {"libpulse.so.0": "libpulse0", "libva.so.2": "libva2", "libva-drm.so.2": "libva-drm2"}
_PACKAGES = ("egoview", "torch", "av", "PySide6-Essentials", "opencv-python-headless", "numpy", "scikit-learn")
_EXTRAS = ("transformers", "distributed")


def require_desktop() -> None:
    """Raise a sentence where Qt would abort the process."""
    if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
        wayland = os.environ.get("WAYLAND_DISPLAY")
        if not (wayland or os.environ.get("DISPLAY")):
            raise EgoviewError("There is no screen to open the window on. `egoview --help` lists what works without.")
        if missing := _missing(_FOR_QT if wayland else _FOR_QT | _FOR_X11):
            raise EgoviewError(f"The window needs system libraries. On Debian or Ubuntu: {_install(missing)}")


def findings() -> Iterator[tuple[str, str]]:
    from egoview.learn import choose_device
    from egoview.video.support import describe_decoders

    yield "System", f"{platform.platform()}, {os.cpu_count()} cores"
    yield "Python", platform.python_version()
    yield "Packages", ", ".join(map(_version, _PACKAGES))
    yield "Extras", ", ".join(map(_version, _EXTRAS))
    device = choose_device()
    yield "Device", f"{device.label}. {device.advice}" if device.advice else device.label
    yield from describe_decoders()
    for purpose, libraries in (("Window libraries", _FOR_QT | _FOR_X11), ("Sound libraries", _FOR_SOUND)):
        missing = _missing(libraries) if sys.platform == "linux" else []
        yield purpose, f"missing: {_install(missing)}" if missing else "none missing"
    yield "Projects", str(data_folder() / "projects")
    yield "Log", str(log_file())


def _missing(libraries: dict[str, str]) -> list[str]:
    missing = []
    for library, package in libraries.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    return missing


def _install(packages: list[str]) -> str:
    return f"sudo apt-get install {' '.join(packages)}"


def _version(package: str) -> str:
    try:
        return f"{package} {metadata.version(package)}"
    except metadata.PackageNotFoundError:
        return f"{package} not installed"
