"""Makes the virtual environment in .venv, with the right torch for this computer, and runs egoview in it.

bootstrap.py [ARGUMENT ...]   run `egoview ARGUMENT ...`
bootstrap.py test             run every check
bootstrap.py freeze           build the stand-alone folder
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
TOOLS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(TOOLS / "python")
TESTED_TORCH = "torch==2.13.0"
TESTS = ["pytest", "--numprocesses", "2", "--dist", "loadfile"]
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"], TESTS)


def succeeds(*command: str, quiet: bool = False) -> bool:
    return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0


def install(*requirements: str) -> None:
    if not succeeds(PYTHON, "-m", "pip", "install", *requirements):
        sys.exit(f"Could not install {' '.join(requirements)}. The lines above say why.")


def has_nvidia_gpu() -> bool:
    return bool(shutil.which("nvidia-smi")) and succeeds("nvidia-smi", "-L", quiet=True)


def install_torch(for_gpu: bool) -> None:
    if not for_gpu:
        if not succeeds(PYTHON, "-c", "import torch", quiet=True):
            install(TESTED_TORCH)
    elif not succeeds(PYTHON, "-c", "import torch; assert torch.cuda.is_available()", quiet=True):
        # pip's own torch has no CUDA on Windows. uv reads the driver's version and fetches the build for it.
        install("uv")
        matched = ["--python", str(ENVIRONMENT), "--torch-backend", "auto", "--reinstall-package", "torch"]
        if not succeeds(PYTHON, "-m", "uv", "pip", "install", *matched, "torch>=2.11"):
            print("No torch build was matched to the NVIDIA driver. `egoview doctor` says whether the usual one works.")
            install("--upgrade", "torch>=2.11")


def set_up(target: str) -> None:
    """Does nothing if it has succeeded before with the same needs."""
    for_gpu = has_nvidia_gpu()
    needs = (ROOT / "pyproject.toml").read_bytes() + f"{target} {for_gpu}".encode()
    stamp = ENVIRONMENT / f"ready-{hashlib.sha256(needs).hexdigest()[:12]}"
    if stamp.exists():
        return
    if not shutil.which("pip", path=TOOLS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install_torch(for_gpu)
    install("--editable", target)
    stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"egoview needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if arguments == ["freeze"]:
        set_up(".[freeze]")
        return not succeeds(PYTHON, "packaging/freeze.py")
    if arguments != ["test"]:
        set_up(".")
        return subprocess.run([PYTHON, "-m", "egoview", *arguments]).returncode
    set_up(".[dev]")
    failed = [" ".join([tool, *options]) for tool, *options in CHECKS if not succeeds(str(TOOLS / tool), *options)]
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
