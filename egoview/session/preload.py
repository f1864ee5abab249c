"""Loading torch without stopping the window."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path


def preload_torch() -> None:
    """Map torch's libraries from a worker thread, ahead of its import.

    An import holds the interpreter's lock for the 150 ms that this takes, while a call through ctypes lets go of it.
    """
    if sys.platform == "linux" and "torch" not in sys.modules and (spec := find_spec("torch")) and spec.origin:
        folder, dlopen = Path(spec.origin).with_name("lib"), ctypes.CDLL(None).dlopen
        dlopen.restype = ctypes.c_void_p
        if dlopen(os.fsencode(folder / "libtorch_global_deps.so"), os.RTLD_NOW | os.RTLD_GLOBAL):
            dlopen(os.fsencode(folder / "libtorch_python.so"), os.RTLD_NOW)
