"""Moving the playhead and the selection."""

import re
from functools import reduce

import numpy as np

from egoview.errors import InputError
from egoview.labels import Segment
from egoview.session.playhead import INSTANT
from egoview.session.session import Session
from egoview.wording import timecode

SPEEDS = (0.25, 0.5, 1.0, 1.5, 2.0, 4.0, 8.0)


class Moving:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._playhead = session.playhead
        self._selection = session.selection

    def play_or_pause(self) -> None:
        if self._playhead.playing:
            self._playhead.pause()
        elif self._playhead.problem:
            self._playhead.reopen()
        else:
            self._playhead.play()

    def loop(self) -> None:
        """The selection, or else the segment at the playhead."""
        here = self._session.segment_at_playhead()
        spans = self._selection.spans() or ([(here.video, here.start, here.end)] if here else [])
        if self._playhead.looping:
            self._playhead.pause()
        elif spans:
            self._playhead.play_spans(spans, loop=True)
        else:
            self._session.told.emit("Select an action or mark a span to loop it.")

    def change_speed(self, steps: int) -> None:
        index = SPEEDS.index(self._playhead.playback.speed) + steps
        self._playhead.set_speed(SPEEDS[min(max(index, 0), len(SPEEDS) - 1)])

    def go_to(self, time: float) -> None:
        if video := self._playhead.video:
            self._playhead.seek(video, time)

    def jump(self, seconds: float) -> None:
        """At least one frame, however long that is."""
        time = self._playhead.time + seconds
        self.go_to(max(self._playhead.nearest_edge(time), self._playhead.frame_end) if seconds > 0 else time)

    def to_boundary(self, direction: int) -> None:
        """The next edge of a segment or a cluster."""
        playhead = self._playhead
        if video := playhead.video:
            row = self._session.row(video)
            clusters = np.zeros(0) if self._session.blind else self._session.clusters.edges_in(video)
            edges = np.concatenate([row.starts, row.ends, clusters])
            if direction > 0:
                self.go_to(edges[edges > playhead.frame_end - INSTANT].min(initial=playhead.duration))
            else:
                self.go_to(edges[edges < playhead.time - INSTANT].max(initial=0))

    def to_video(self, direction: int) -> None:
        names = [video.name for video in self._session.snapshot.videos]
        if self._playhead.video and 0 <= (index := names.index(self._playhead.video) + direction) < len(names):
            self._playhead.seek(names[index], 0)

    def to_track(self, direction: int) -> None:
        names = [track.name for track in self._session.snapshot.tracks]
        self._session.set_track(names[(names.index(self._session.track) + direction) % len(names)])

    def to_segment(self, direction: int, *, extend: bool = False) -> None:
        """Select the next segment, in this video or a later one, and show its first frame."""
        if segment := self._neighbour(direction):
            self._selection.select_segments([*self._selection.segments, segment] if extend else [segment])
            self._playhead.seek_within(segment.video, segment.start, segment.end)
        else:
            self._session.told.emit(f"There is no {'later' if direction > 0 else 'earlier'} action in this track.")

    def select_all(self) -> None:
        if video := self._playhead.video:
            self._selection.select_segments(self._session.lane(video))

    def select_cluster_run(self) -> None:
        if video := self._playhead.video:
            self._session.select_cluster_run(video, self._playhead.time)

    def drop_distant_selection(self) -> None:
        """Clear a selection in another video, so that no key relabels it unseen."""
        selection = self._selection
        videos = {selection.mark[0]} if selection.mark else {span[0] for span in selection.spans()}
        if len(videos) == 1 and self._playhead.video not in videos and not len(selection.rows):
            selection.clear()

    def time_in(self, text: str) -> float:
        """The seconds meant by a typed time, such as 1:02.5, or frame, such as f187."""
        table = self._playhead.table
        if (frame := re.fullmatch(r"(?:f|frame|#)\s*(\d{1,12})", text.lower())) and table is not None:
            if int(frame[1]) >= len(table):
                raise InputError(f"This video’s frames are numbered from 0 to {len(table) - 1}.")
            return float(table.edges[int(frame[1])])
        if not re.fullmatch(r"(\d+:){0,2}\d+([.,]\d*)?", text):
            raise InputError(f"“{text}” is neither a time nor a frame.")
        time = reduce(lambda whole, part: 60 * whole + float(part), text.replace(",", ".").split(":"), 0.0)
        if time > self._playhead.duration:
            raise InputError(f"This video ends at {timecode(self._playhead.duration)}.")
        # Times show rounded to the millisecond, and one typed as shown must find its own frame.
        return time + 0.0005

    def _neighbour(self, direction: int) -> Segment | None:
        session, playhead = self._session, self._playhead
        if playhead.video is None:
            return None
        lane, time = session.lane(playhead.video), playhead.time + INSTANT
        here = next((s for s in lane if s.end > time and s.start < playhead.frame_end - INSTANT), None)
        if here and here not in self._selection.segments:
            return here
        names = [video.name for video in session.snapshot.videos][::direction]
        ahead = (s for s in lane[::direction] if s != here and (s.start > time) == (direction > 0))
        later = (s for name in names[names.index(playhead.video) + 1 :] for s in session.lane(name)[::direction])
        return next(ahead, None) or next(later, None)
