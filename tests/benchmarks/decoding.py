"""Reading 1080p30 for analysis beside a bare threaded decode, and how quickly the player answers.

Run: python -m tests.benchmarks.decoding [--seconds N]
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

import av
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from egoview.gui.player.playback import Playback
from egoview.gui.player.view import PictureView
from egoview.video import Video, read_clips
from tests.benchmarks.footage import HD_RATE, write_hd

STEPS = 150
KEY_REPEAT_SECONDS = 1 / 30


def timed(work, *arguments):
    """Wall and CPU seconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - wall, time.process_time() - cpu


def decode_bare(path):
    with av.open(str(path)) as container:
        container.streams.video[0].thread_type = "AUTO"
        for _ in container.decode(video=0):
            pass


def read_for_analysis(path):
    with Video(path) as video:
        for _ in read_clips(video):
            pass


def compare_reading(name, path):
    bare, ours = timed(decode_bare, path), timed(read_for_analysis, path)
    print(
        f"{name}: bare decode {bare[0]:.1f} s ({bare[1]:.1f} s CPU), read_clips {ours[0]:.1f} s ({ours[1]:.1f} s CPU)"
    )
    print(f"  ratio {ours[0] / bare[0]:.2f} ({ours[1] / bare[1]:.2f} by CPU)")


def idle(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


def milliseconds_to_picture(playback, action, *arguments):
    loop = QEventLoop()
    playback.shown.connect(loop.quit)
    start = time.perf_counter()
    action(*arguments)
    loop.exec()
    elapsed = time.perf_counter() - start
    playback.shown.disconnect(loop.quit)
    return elapsed * 1000


def report(name, milliseconds):
    print(f"{name}: median {statistics.median(milliseconds):.0f} ms, longest {max(milliseconds):.0f} ms")


def time_player(path):
    playback, view = Playback(), PictureView()
    view.resized.connect(playback.set_view_size)
    playback.shown.connect(view.show_picture)
    view.resize(1280, 720)
    view.show()
    print(f"first picture: {milliseconds_to_picture(playback, playback.open, [path]):.0f} ms")
    idle(1)
    edges = playback.table.edges[:-1]
    report(
        "seek",
        [milliseconds_to_picture(playback, playback.seek, edges[len(edges) * n // 23]) for n in (20, 3, 17, 7, 11)],
    )
    for name, direction in (("step back", -1), ("step forward", 1)):
        waits = []
        for _ in range(STEPS):
            waits.append(milliseconds_to_picture(playback, playback.step, direction))
            idle(max(KEY_REPEAT_SECONDS - waits[-1] / 1000, 0))
        report(name, waits)
    pauses, shown = [], []
    playback.shown.connect(shown.append)
    for speed in (1, 2, 8):
        milliseconds_to_picture(playback, playback.seek, 0)
        playback.set_speed(speed)
        shown.clear()
        playback.play()
        idle(2)
        print(f"2 s at {speed}x: {len(shown)} pictures, reaching {playback.position:.2f} s")
        start = time.perf_counter()
        playback.pause()
        pauses.append((time.perf_counter() - start) * 1000)
        stopped_at = playback.position
        idle(0.3)
        assert shown[-1].time == stopped_at
    report("pause", pauses)
    playback.shutdown()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=48, help="the length of the footage, from 24 up")
    seconds = parser.parse_args().seconds
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        camera, long_gop = Path(folder, "camera.mp4"), Path(folder, "long-gop.mp4")
        write_hd(camera, seconds, keyframe_interval=HD_RATE, b_frames=0)
        write_hd(long_gop, seconds, keyframe_interval=4 * HD_RATE)
        compare_reading("no B-frames, a keyframe a second", camera)
        compare_reading("B-frames, a keyframe every 4 s", long_gop)
        time_player(long_gop)
    application.shutdown()


if __name__ == "__main__":
    main()
