"""Long generated footage for the benchmarks."""

import itertools
import tempfile
from pathlib import Path

import av
import cv2
import numpy as np

from egoview.clip import STEP_RATE
from egoview.video.encoding import write_pictures
from egoview.video.sample import write_labels

ACTIVITIES = ("still", "walking", "turning", "riding")
LOG_SIZE = (128, 72)
HD_SIZE = (1920, 1080)
HD_RATE = 30
HD_PIECE_SECONDS = 8


def write_log(path, seconds, seed=0, stint_seconds=(90, 300)):
    """A low-resolution life log, with its labels beside it. Each stint has new scenery, so only motion counts."""
    random = np.random.default_rng(seed)
    frames, stints, start = round(seconds * STEP_RATE), [], 0
    while start < frames:
        for activity in random.permutation(ACTIVITIES).tolist():
            if start < frames and not (stints and stints[-1][2] == activity):
                end = min(start + round(random.uniform(*stint_seconds) * STEP_RATE), frames)
                stints.append((start, end, activity))
                start = end
    write_labels(path, [(start / STEP_RATE, end / STEP_RATE, activity) for start, end, activity in stints])
    pictures = (_film_stint(activity, end - start, random) for start, end, activity in stints)
    write_pictures(path, itertools.chain.from_iterable(pictures), LOG_SIZE, STEP_RATE)


def _scenery(side, random, falloff=1.0):
    """A square that tiles, with the power-law spectrum of natural scenes, in colours of its own."""
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)) + 4 / side
    layers = np.fft.irfft2(np.fft.rfft2(random.normal(size=(3, side, side))) / frequency**falloff)
    layers /= layers.std(axis=(1, 2), keepdims=True)
    colours = random.uniform(70, 180, 3) + 38 * layers[0, ..., None] + layers[1:].T @ random.normal(0, 9, (2, 3))
    return np.ascontiguousarray(np.clip(colours, 0, 255), np.uint8)


def _film_stint(activity, frames, random):
    """The view from inside a corridor lined with the scenery, so that moving forward gives real parallax."""
    side = 256
    scenery = _scenery(side, random, falloff=1.5)
    width, height = LOG_SIZE
    x, y = np.meshgrid(np.arange(width, dtype=np.float32) - width / 2, np.arange(height, dtype=np.float32) - height / 2)
    pace, phases = random.uniform(0.8, 1.25), random.uniform(0, 2 * np.pi, 3)
    forward = {"walking": 7, "riding": 30}.get(activity, 0) * pace
    for frame in range(frames):
        time = frame / STEP_RATE
        sway = np.sin(time * np.array([0.5, 0.9, 23]) + phases).tolist()
        across, down = x + 1.5 * sway[0], y + 0.8 * sway[1]
        if activity == "walking":
            across, down = across + 2 * float(np.sin(5.5 * pace * time)), down + 1.5 * float(np.sin(11 * pace * time))
        elif activity == "riding":
            down = down + 0.3 * sway[2]
        if activity == "turning":
            u, v = across * 0.7 + float(60 * np.sin(0.5 * pace * time + phases[0])), down * 0.7
        else:
            radius, angle = cv2.cartToPolar(across, down)
            u, v = 3000 / (radius + 25) + forward * time % side, angle * (side / 2 / np.pi)
        yield cv2.remap(scenery, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)


def write_hd(path, seconds, keyframe_interval=60, b_frames=2):
    """1080p30 H.264 at 20 Mbit/s: one short piece of a swaying view, encoded once and repeated."""
    with tempfile.TemporaryDirectory() as folder:
        piece = Path(folder, "piece.mp4")
        _encode_piece(piece, min(seconds, HD_PIECE_SECONDS), keyframe_interval, b_frames)
        with av.open(str(piece)) as source, av.open(str(path), "w") as target:
            template = source.streams.video[0]
            stream = target.add_stream_from_template(template)
            for repeat in range(int(np.ceil(seconds / HD_PIECE_SECONDS))):
                shift = round(repeat * HD_PIECE_SECONDS / template.time_base)
                source.seek(0)
                for packet in source.demux(template):
                    if not packet.size or (packet.is_keyframe and (packet.pts + shift) * template.time_base >= seconds):
                        break
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    target.mux(packet)


def _encode_piece(path, seconds, keyframe_interval, b_frames):
    random = np.random.default_rng(0)
    scenery = _scenery(1024, random, falloff=1.2)
    grain = random.integers(0, 5, (HD_SIZE[1] + 64, HD_SIZE[0], 3), np.uint8)
    settings = (
        f"keyint={keyframe_interval}:scenecut=0:bframes={b_frames}:b-adapt=0:cabac=1:deblock=0,0:8x8dct=1"
        ":bitrate=20000:vbv-maxrate=20000:vbv-bufsize=10000"
    )
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", HD_RATE, {"preset": "superfast", "x264-params": settings})
        stream.codec_context.width, stream.codec_context.height = HD_SIZE
        for number in range(round(seconds * HD_RATE)):
            turn = 2 * np.pi * number / (HD_PIECE_SECONDS * HD_RATE)
            view = cv2.getRotationMatrix2D((512, 512), 4 * np.sin(2 * turn), 2 + 0.3 * np.sin(turn))
            view[:, 2] += 450 + 400 * np.cos(turn), 40 * np.sin(5 * turn)
            picture = cv2.warpAffine(scenery, view, HD_SIZE, borderMode=cv2.BORDER_WRAP)
            picture = cv2.add(picture, grain[random.integers(64) :][: HD_SIZE[1]])
            frame = av.VideoFrame.from_ndarray(cv2.cvtColor(picture, cv2.COLOR_RGB2YUV_I420), "yuv420p")
            frame.pts = number
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
