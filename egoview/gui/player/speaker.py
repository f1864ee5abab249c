"""Sound, kept in step with the clock that the pictures follow."""

import queue
import threading
import time
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QIODevice, QObject, QTimer, qInstallMessageHandler

from egoview.errors import VideoError
from egoview.video import Video, read_audio
from egoview.video.audio import CHANNELS, SAMPLE_RATE, change_tempo

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioSink

_AUDIBLE_SPEEDS = (0.5, 2.0)
_SAMPLE_BYTES = 2 * CHANNELS
_BUFFER_SECONDS = 0.2
_MAX_DRIFT_SECONDS = 0.06
_FEED_MILLISECONDS = 20
_BLOCKS_AHEAD = 50


class Speaker(QObject):
    """Silent where there is no sound, no device or no audio library."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._timer = QTimer(self, interval=_FEED_MILLISECONDS)
        self._timer.timeout.connect(self._feed)
        self._sink: QAudioSink | None = None
        self._output: QIODevice | None = None
        self._readers: list[_SoundReader] = []
        self._pending = b""
        self._position = 0
        self._started_at = 0.0

    def play(self, video: Video, start: float, end: float, speed: float, started_at: float) -> None:
        """Sound a span of seconds, whose start was due at `started_at` on the clock of `time.monotonic`."""
        self.stop()
        if video.facts.has_audio and _AUDIBLE_SPEEDS[0] <= speed <= _AUDIBLE_SPEEDS[1]:
            self._sink = _open_sink(self)
        if self._sink is not None:
            self._output = self._sink.start()
            self._pending, self._position, self._started_at = b"", 0, started_at
            self._readers.append(_SoundReader(video, start, end, speed, self._sink.format().sampleRate()))
            self._readers[-1].start()
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        if self._sink is not None:
            self._sink.reset()
            self._sink.deleteLater()
        self._sink = self._output = None
        self._readers = [reader for reader in self._readers if reader.is_alive()]
        for reader in self._readers:
            reader.stopping.set()

    def shutdown(self) -> None:
        self.stop()
        for reader in self._readers:
            reader.join()

    def _feed(self) -> None:
        if self._sink is None or self._output is None:
            return
        rate, free = self._sink.format().sampleRate(), self._sink.bytesFree()
        queued = (self._sink.bufferSize() - free) // _SAMPLE_BYTES
        drift = self._position - queued - round((time.monotonic() - self._started_at) * rate)
        if drift > _MAX_DRIFT_SECONDS * rate:
            return
        late = -drift * _SAMPLE_BYTES if drift < -_MAX_DRIFT_SECONDS * rate else 0
        with suppress(queue.Empty):
            while len(self._pending) < late + free:
                self._pending += self._readers[-1].blocks.get_nowait()
        used = min(late, len(self._pending))
        if block := self._pending[used : used + free - free % _SAMPLE_BYTES]:
            used += max(self._output.write(block), 0)
        self._pending = self._pending[used:]
        self._position += used // _SAMPLE_BYTES


class _SoundReader(threading.Thread):
    def __init__(self, video: Video, start: float, end: float, speed: float, rate: int) -> None:
        super().__init__(name="egoview-sound", daemon=True)
        self.blocks: queue.Queue[bytes] = queue.Queue()
        self.stopping = threading.Event()
        self._sound = read_audio(video, start, end, rate)
        self._speed, self._rate = speed, rate

    def run(self) -> None:
        # The decoding of pictures reports a file that cannot be read; a fault in the sound alone only silences it.
        with suppress(VideoError), closing(self._sound) as sound:
            for samples in sound if self._speed == 1 else change_tempo(sound, self._speed, self._rate):
                self.blocks.put(samples.tobytes())
                while self.blocks.qsize() >= _BLOCKS_AHEAD and not self.stopping.wait(_FEED_MILLISECONDS / 1000):
                    pass
                if self.stopping.is_set():
                    return


def _open_sink(parent: QObject) -> "QAudioSink | None":
    # Qt prints a line for each sound system that it fails to find.
    handler = qInstallMessageHandler(lambda *message: None)
    try:
        from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

        device = QMediaDevices.defaultAudioOutput()
    except ImportError:
        return None
    finally:
        qInstallMessageHandler(handler)
    if device.isNull():
        return None
    layout = QAudioFormat()
    layout.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    layout.setChannelCount(CHANNELS)
    layout.setSampleRate(device.preferredFormat().sampleRate() or SAMPLE_RATE)
    sink = QAudioSink(device, layout, parent)
    sink.setBufferSize(round(_BUFFER_SECONDS * layout.sampleRate()) * _SAMPLE_BYTES)
    return sink
