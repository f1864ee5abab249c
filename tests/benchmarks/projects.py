"""Large projects for benchmarks, made without analysing hours of footage."""

from pathlib import Path

import av
import numpy as np

from egoview import Project
from egoview.cluster import fit_clusters, fit_map
from egoview.options import Options
from egoview.progress import ignore_tick
from egoview.project.analysis.cache import CacheFolder, load_codes
from egoview.project.analysis.moments import Moments
from egoview.project.analysis.parts import parts_of
from egoview.project.analysis.pictures import Pictures
from egoview.project.analysis.result import EMBEDDING, save_result
from egoview.video import Video, read_clips, thumbnails
from egoview.video.sample import write_sample

WIDTH = 256
CLASSES = 100


def repeat_video(source, path, seconds):
    """Copy the source's packets over and over, without encoding."""
    with av.open(str(source)) as reader, av.open(str(path), "w") as writer:
        stream = reader.streams.video[0]
        copy = writer.add_stream_from_template(stream)
        packets = [(bytes(p), p.pts, p.dts, p.duration, p.is_keyframe) for p in reader.demux(stream) if p.size]
        length = sum(packet[3] for packet in packets)
        for turn in range(round(seconds / (length * stream.time_base))):
            for data, pts, dts, duration, is_keyframe in packets:
                packet = av.Packet(data)
                packet.pts, packet.dts, packet.duration = pts + turn * length, dts + turn * length, duration
                packet.time_base, packet.is_keyframe, packet.stream = stream.time_base, is_keyframe, copy
                writer.mux(packet)


def generated_classes(moments, seed=0):
    """A class for each moment, in runs of a few seconds."""
    rng = np.random.default_rng(seed)
    lengths = rng.integers(5, 60, moments // 5 + 1)
    return np.repeat(rng.integers(0, CLASSES, len(lengths)), lengths)[:moments]


def long_project(folder, hours=10, segments=20_000, pictures=True):
    """An analysed project of hour-long videos, with generated codes and that many drawn segments. Made once."""
    folder = Path(folder)
    path = folder / f"{hours}h-{segments}.egoview"
    if path.exists():
        return path
    source = write_sample(folder / "source", videos=1, seconds=20, size=(128, 72))[0]
    files = [folder / f"hour{index:03}.mp4" for index in range(max(1, round(hours)))]
    repeat_video(source, files[0], min(hours, 1) * 3600)
    for file in files[1:]:
        # Equal content would count as one video, so each copy ends in a padding box of its own.
        file.write_bytes(files[0].read_bytes() + b"\0\0\0\x0bfree" + file.stem[-3:].encode())
    scratch = path.with_suffix(".partial")
    with Project.create(scratch) as project:
        project.add_videos(files)
        videos = project.snapshot.videos
        _draw_segments(project, segments)
        if pictures:
            with Video(source) as video:
                jpegs = [jpeg for clip in read_clips(video) for jpeg in thumbnails(clip)]
            store = Pictures(project.path)
            for part in (part for entry in videos for part in parts_of(entry)):
                store.save(part, [jpegs[moment % len(jpegs)] for moment in range(part.first, part.stop)])
        else:
            project.remember("pictures_cleared", True)
        moments = Moments.over(videos, [project.frame_table(entry.name).edges for entry in videos])
        with CacheFolder(project.path, "cache", "results").writing("generated") as result:
            result.mkdir()
            _write_codes(result / EMBEDDING, len(moments))
            clusters = fit_clusters(load_codes(result / EMBEDDING), moments.bounds, Options(), ignore_tick)
            save_result(result, Options(), "generated", moments, clusters, fit_map(clusters, 0, ignore_tick))
        project.remember("result", "generated")
    return scratch.rename(path)


def _draw_segments(project, count):
    rng, videos = np.random.default_rng(0), project.snapshot.videos
    spans = {}
    for video in videos:
        classes = generated_classes(round(video.duration * 5))
        for start in np.linspace(0, video.duration, count // len(videos), endpoint=False):
            end = start + rng.uniform(0.3, 0.9) * min(4, video.duration * len(videos) / count)
            spans.setdefault(f"action {classes[int(start * 5)]}", []).append((video.name, start, end))
    with project.step("Generate"):
        for label, own in spans.items():
            project.label_spans(own, label)


def _write_codes(path, moments):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(CLASSES, 16)) @ rng.normal(size=(16, WIDTH)) / 4
    codes = np.lib.format.open_memmap(path, "w+", np.float16, (moments, WIDTH))
    for first in range(0, moments, 18_000):
        classes = generated_classes(min(18_000, moments - first))
        codes[first : first + len(classes)] = centres[classes] + rng.standard_normal((len(classes), WIDTH), np.float32)
    codes.flush()
