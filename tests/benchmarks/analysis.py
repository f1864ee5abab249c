"""`egoview analyze` from a cold cache: beside a bare decode, stage by stage, and as the footage grows.

Run: python -m tests.benchmarks.analysis [ROW ...] [--work DIR]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from egoview import Cancelled, Project
from tests.benchmarks.decoding import decode_bare, timed
from tests.benchmarks.footage import HD_RATE, write_hd, write_log
from tests.benchmarks.projects import repeat_video

EGOVIEW = [sys.executable, "-m", "egoview"]


def run(command):
    """Wall seconds, peak memory in MB (Linux and macOS) and the output of a command."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output


def analyze(footage, work, *options):
    """Analyse from cold, print where the time went, and return the seconds."""
    project = work / "analysis.egoview"
    shutil.rmtree(project, ignore_errors=True)
    seconds, memory, output = run([*EGOVIEW, "analyze", *footage, "--project", project, "--verbose", *options])
    cache = sum(path.stat().st_size for path in (project / "cache").rglob("*") if path.is_file()) / 1e6
    with Project.open(project, read_only=True) as opened:
        hours = sum(video.duration for video in opened.snapshot.videos) / 3600
    print(f"  analyze {' '.join(options)}: {seconds:.1f} s, peak {memory:.0f} MB, cache {cache / hours:.0f} MB an hour")
    print("".join(f"    {line}\n" for line in output.splitlines() if line.endswith(" s")), end="")
    return seconds


def made(path, write, *arguments, **options):
    if not path.exists():
        write(path, *arguments, **options)
    return path


def hd(work, minutes, b_frames):
    path = work / f"1080p-{minutes}min-{b_frames}b.mp4"
    return made(path, write_hd, 60 * minutes, keyframe_interval=HD_RATE * (1 + bool(b_frames)), b_frames=b_frames)


def labelled_sets(work):
    data = os.environ.get("EGOVIEW_TEST_DATA")
    for folder in sorted(Path(data, "labelled").glob("*/")) if data else ():
        print(
            f"{folder.name}: bare decode {sum(timed(decode_bare, f)[0] for f in folder.glob('*.[ma][pv][4i]')):.1f} s"
        )
        analyze([folder], work)
        again = run([*EGOVIEW, "analyze", "--project", work / "analysis.egoview"])[0]
        print(f"  again, from the cache: {again:.1f} s")


def against_decoding(work):
    for b_frames in (0, 2):
        path = hd(work, 20, b_frames)
        bare = timed(decode_bare, path)[0]
        print(f"20 min of 1080p30 at 20 Mbit/s, {b_frames} B-frames in a row: bare decode {bare:.1f} s")
        print(f"  ratio {analyze([path], work) / bare:.2f}")


def first_look(work):
    path, began = hd(work, 60, 2), time.perf_counter()
    seconds = []
    with tempfile.TemporaryDirectory() as folder, Project.create(folder) as project, suppress(Cancelled):
        project.add_videos(path, scan=False)
        project.analyze(preview=lambda _: seconds.append(time.perf_counter() - began), cancel=lambda: bool(seconds))
    print(f"an hour of 1080p30: provisional clusters after {seconds[0]:.1f} s")


def growth(work):
    log = made(work / "log.mp4", write_log, 3600)
    seconds = []
    for hours in (1, 10):
        print(f"{hours} h of low-resolution footage in one file:")
        path = made(work / f"log-{hours}h.mp4", lambda path, hours=hours: repeat_video(log, path, 3600 * hours))
        seconds.append(analyze([path], work))
    print(f"  ten times the footage takes {seconds[1] / seconds[0]:.1f} times as long")


def start_up(_):
    for name, command in (("python alone", [sys.executable, "-c", ""]), ("egoview --help", [*EGOVIEW, "--help"])):
        print(f"{name}: {sorted(run(command)[0] for _ in range(5))[2]:.2f} s")


ROWS = {row.__name__: row for row in (start_up, first_look, labelled_sets, against_decoding, growth)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--work", type=Path, help="keeps the generated footage, about 16 GB, between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for name in arguments.rows or ROWS:
            ROWS[name](work)


if __name__ == "__main__":
    main()
