"""Builds dist/egoview, a folder that runs without Python, from the environment that runs this script."""

import shutil
import sys
from pathlib import Path

import PyInstaller.__main__
from notices import write_notices
from PySide6.QtGui import QGuiApplication, QIcon

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent


def draw_icon(path: Path) -> None:
    application = QGuiApplication(["freeze", "-platform", "offscreen"])
    QIcon(str(ROOT / "resources" / "icon.svg")).pixmap(512).save(str(path))
    application.shutdown()


def main() -> None:
    build, dist = ROOT / "build", ROOT / "dist"
    build.mkdir(exist_ok=True)
    draw_icon(build / "egoview.png")
    PyInstaller.__main__.run([str(HERE / "egoview.spec"), "--noconfirm", f"--workpath={build}", f"--distpath={dist}"])
    folder = dist / "egoview"
    write_notices(folder / "THIRD-PARTY-NOTICES.txt")
    shutil.copy(ROOT / "LICENSE", folder)
    if sys.platform == "linux":
        for file in (build / "egoview.png", HERE / "egoview.desktop", HERE / "add-to-menu.sh"):
            shutil.copy(file, folder)


if __name__ == "__main__":
    main()
