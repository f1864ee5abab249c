"""Checks an installed or frozen egoview from outside the checkout: `python packaging/smoke.py PATH/TO/egoview`."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DEMO_SECONDS = 600


def run_demo(program: Path, home: Path) -> None:
    """Open the window on the sample, and wait until its analysis has a result."""
    deadline = time.monotonic() + DEMO_SECONDS
    with subprocess.Popen([program, "demo"], cwd=home) as window:
        try:
            while not list(home.rglob("cache/results/[!.]*")):
                if window.poll() is not None or time.monotonic() > deadline:
                    sys.exit("The demo closed, or gave no clusters in time.")
                time.sleep(0.5)
            time.sleep(3)
            if window.poll() is not None:
                sys.exit("The window closed while it showed the clusters.")
        finally:
            window.kill()
    log = home / "egoview.log"
    if log.exists() and "Traceback" in (text := log.read_text(encoding="utf-8")):
        sys.exit(text)


def main(program: Path) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        os.environ["EGOVIEW_HOME"] = scratch
        run_demo(program, home)
        footage = str(next(home.rglob("*.mp4")).parent)
        for arguments in (
            ["doctor"],
            ["analyze", footage, "--project", "smoke.egoview", "--schedule", "0.1"],
            ["export", "smoke.egoview", "--format", "csv", "--clusters", "4", "--out", "clusters.csv"],
            ["evaluate", "smoke.egoview", "--truth", footage, "--out", "scores"],
        ):
            subprocess.run([program, *arguments], cwd=home, check=True)
        with (home / "clusters.csv").open(encoding="utf-8-sig") as file:
            if {row["label"] for row in csv.DictReader(file)} != set("1234"):
                sys.exit("The export does not hold four clusters.")
    print("The demo, an analysis and an export all ran.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
