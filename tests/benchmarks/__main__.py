"""Times every feature through the window, the command line and the API, each beside its baseline.

Run: python -m tests.benchmarks

It takes about half an hour on two cores. Rows on real footage need EGOVIEW_TEST_DATA. Each part also runs alone.
"""

import os
import subprocess
import sys
from pathlib import Path

parts = [
    ["analysis"],
    ["networks"],
    ["decoding"],
    ["window"],
    ["editing"],
    ["explore"],
    ["table"],
    ["label_files"],
    ["time_lapse"],
]
if data := os.environ.get("EGOVIEW_TEST_DATA"):
    parts.append(["recipe", str(Path(data, "labelled", "gtea"))])
for name, *arguments in parts:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *arguments], check=True)
