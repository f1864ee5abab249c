"""Collects the licences of all that the stand-alone folder holds."""

import re
import sys
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

PREFACE = """Third-party notices for egoview

egoview's own code is under the MIT licence. This folder also holds the libraries listed below.

PyAV's FFmpeg includes the x264 and x265 encoders, which are under the GNU GPL. Treat the folder as a whole as being
under the GNU GPL, version 3 (https://www.gnu.org/licenses/gpl-3.0.html). Whoever passes it on must also offer the
corresponding source, which for FFmpeg and its codecs is listed at https://github.com/PyAV-Org/pyav-ffmpeg.
Codec patents are a separate matter. This is not legal advice.

Qt and PySide6 are used under the GNU LGPL, version 3 (https://www.gnu.org/licenses/lgpl-3.0.html), as shared libraries
that you may replace. The icon fonts come with QtAwesome, under the SIL Open Font License, Apache 2.0 and MIT.
On Linux the folder also holds shared libraries of the system that built it, under that system's terms.
"""
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
_SYSTEM_TEXTS = [Path("/usr/share/common-licenses", name) for name in ("GPL-3", "LGPL-3")]


def needed_by(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    for requirement in map(Requirement, metadata.requires(name) or []):
        key = canonicalize_name(requirement.name)
        if key not in found and (requirement.marker is None or requirement.marker.evaluate({"extra": ""})):
            found[key] = metadata.distribution(key)
            needed_by(key, found)
    return found


def write_notices(path: Path) -> None:
    sections = [PREFACE, f"Python {sys.version.split()[0]}\nLicence: PSF-2.0, https://docs.python.org/3/license.html"]
    for _, package in sorted(needed_by("egoview", {}).items()):
        licence = package.metadata.get("License-Expression") or package.metadata.get("License") or "see below"
        files = [Path(str(file.locate())) for file in package.files or [] if _LICENCE_FILE.search(str(file))]
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()]
        sections.append("\n\n".join([f"{package.name} {package.version}\nLicence: {licence}", *dict.fromkeys(texts)]))
    sections += [file.read_text(encoding="utf-8") for file in _SYSTEM_TEXTS if file.exists()]
    path.write_text(f"\n\n{'=' * 100}\n".join(sections), encoding="utf-8")
