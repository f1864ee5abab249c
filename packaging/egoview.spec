# PyInstaller's recipe for the stand-alone folder. freeze.py runs it.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

root = Path(SPECPATH).parent
icon = str(root / "build" / "egoview.png") if sys.platform != "linux" else None
shipped = [
    (str(path), f"egoview/{folder}") for folder in ("resources", "docs") for path in (root / folder).glob("*.*")
]
# `egoview doctor` reads the versions of these.
reported = ("egoview", "torch", "av", "PySide6-Essentials", "opencv-python-headless", "numpy", "scikit-learn")

analysis = Analysis(
    [str(root / "egoview" / "__main__.py")],
    pathex=[str(root)],
    datas=shipped + [entry for package in reported for entry in copy_metadata(package)],
    hiddenimports=["egoview.project", "PySide6.QtSvg"],
    excludes=["transformers", "huggingface_hub", "distributed", "dask", "tkinter", "pytest", "hypothesis", "mypy"],
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
# torch's wheel carries its own test programs, which are a tenth of the folder.
unused = ("torch/test/", "torch/bin/test_", "torch/bin/protoc")
analysis.binaries = [entry for entry in analysis.binaries if not Path(entry[0]).as_posix().startswith(unused)]
archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("egoview-window", False), ("egoview", True))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="egoview")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="egoview.app",
        icon=icon,
        bundle_identifier="egoview",
        version=version("egoview"),
        info_plist={"CFBundleExecutable": "egoview-window", "LSBackgroundOnly": False},
    )
