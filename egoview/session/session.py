"""One open project, as the user sees it."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from egoview.labels import LabelClass, Segment
from egoview.labels.draft import SHORTEST_SECONDS
from egoview.labels.lanes import Lane, in_order, segment_at
from egoview.labels.spans import total_seconds
from egoview.project import Analysis, Project, Snapshot, VideoEntry
from egoview.session.clustering import Clustering
from egoview.session.player import Player
from egoview.session.playhead import INSTANT, Playhead
from egoview.session.resolved import Predictions, Resolved, ShownLane, resolve
from egoview.session.runtime import Call, Runtime, Timer
from egoview.session.selection import Selection
from egoview.session.signals import Signal
from egoview.session.typed_labels import TypedLabels
from egoview.session.workers import Queries, Worker, sentence

T = TypeVar("T")
_REMEMBER_MS = 500


class Session:
    """Owns the project, and closes it. Use it only on the thread that made it."""

    edited = Signal()
    """`snapshot` changed."""
    labels_changed = Signal()
    """What `labels` or `classes` return changed: by an edit, new suggestions, or another track."""
    analysis_changed = Signal()
    """Another analysis, other visible moments, or its pictures were cleared. `clusters.changed` follows."""
    track_changed = Signal()
    suggestions_toggled = Signal(bool)
    concealment_changed = Signal(bool)
    failed = Signal(str)
    """A sentence for the user."""
    told = Signal(str)
    """A passing remark for the status bar."""
    noted = Signal(str)
    """A remark that stays until it is dismissed."""
    moved = Signal()
    """The project has another folder, and perhaps another name."""
    closing = Signal()
    """The last chance to store something."""

    def __init__(self, project: Project, runtime: Runtime | None = None, player: Player | None = None) -> None:
        self.project = project
        self.runtime = runtime or Runtime()
        self._writer = Worker(self.runtime)
        self._queries = Queries(self.runtime)
        view = project.setting("window") or {}
        self.track: str = view["track"] if view.get("track") in project.tracks else project.tracks[0]
        self.step: int = view.get("step", 0)
        """Which of the window's four steps shows, from 0."""
        self._left_off: dict[str, tuple[str, float]] = view.get("left off", {})
        self.reaction_seconds = 0.0
        """How long after seeing something the user presses its key."""
        self.typed_labels = TypedLabels()
        self.playhead = Playhead(project, player or Player())
        self.selection = Selection()
        self.clusters = Clustering(view.get("clusters"), self._queries)
        self.closed = False
        self._edits = 0
        self._waiting: deque[Call] = deque()
        self._predictions: Predictions = {}
        self._drafting: object = None
        """Stands for the request for predictions that is under way, if there is one."""
        self._after_drafting: list[Call] = []
        self.concealed = False
        """Whether suggestions are out of sight for now, whatever the tracks' switches say."""
        self.state = self._written = resolve(project, {}, False, None)
        self._announced = self.suggestions_shown
        self._remembering = Timer(self.runtime, _REMEMBER_MS, self._remember)
        self.clusters.failed.connect(self.failed.emit)
        self.clusters.chosen.connect(self._remembering.start)
        self.selection.follow(self.state)
        self.clusters.follow(self.analysis)
        self.playhead.follow(self.snapshot)
        if last := [video.name for video in project.snapshot.videos if video.id == view.get("video")]:
            self.playhead.seek(last[0], view["time"])
        project.train_in_background(partial(self.runtime.post, self._suggest))
        self._suggest()

    @property
    def snapshot(self) -> Snapshot:
        return self.state.snapshot

    @property
    def analysis(self) -> Analysis | None:
        return self.state.analysis

    @property
    def title(self) -> str:
        return self.project.name

    @property
    def busy(self) -> bool:
        """Whether an edit or a query is under way."""
        return bool(self._writer.pending or self._queries.pending)

    @property
    def suggestions_shown(self) -> bool:
        return self.snapshot.track(self.track).suggestions and not self.concealed

    @property
    def blind(self) -> bool:
        """Whether a second coder is at work, who must see neither other codings, nor clusters, nor drafts."""
        return self.snapshot.track(self.track).blind

    def classes(self, track: str | None = None) -> tuple[LabelClass, ...]:
        return self.snapshot.track(track or self.track).classes

    def label_on(self, key: str) -> str | None:
        """The name of the label that has this key."""
        return next((label.name for label in self.classes() if key and label.key.lower() == key.lower()), None)

    def is_point(self, label: str) -> bool:
        return any(own.name == label and own.kind == "point" for own in self.classes())

    def label_colours(self, track: str | None = None) -> dict[str, str]:
        return {label_class.name: label_class.colour for label_class in self.classes(track)}

    def row(self, video: str, track: str | None = None) -> ShownLane:
        return self.state.rows[video, track or self.track]

    def lane(self, video: str, track: str | None = None) -> Lane:
        """The actions that show in a video, less its point events."""
        return self.row(video, track).segments

    def labels(self, track: str | None = None) -> list[Segment]:
        """The actions and point events that show, by video and time."""
        track, names = track or self.track, (video.name for video in self.snapshot.videos)
        return [s for video in names for s in in_order(self.lane(video, track), self.snapshot.points(video, track))]

    def segment_at_playhead(self, track: str | None = None) -> Segment | None:
        video = self.playhead.video
        return segment_at(self.lane(video, track), self.playhead.time + INSTANT) if video else None

    def labelled_share(self, video: VideoEntry) -> float:
        """The share of a video's time that has a label. Excluded time and suggestions do not count."""
        return _share(self.row(video.name).labelled_seconds, video)

    def checked_share(self, video: str) -> float:
        """The share of a video's time that is checked, as an action or as having nothing to code."""
        return _share(self.row(video).checked_seconds, self.snapshot.video(video))

    def untouched(self, video: str) -> bool:
        """Whether nobody has answered or checked anything in a video, so that its draft rests on other videos."""
        snapshot, track = self.snapshot, self.track
        return not (snapshot.lane(video, track, "checked") or snapshot.answers_in(video, track))

    @property
    def left_off(self) -> tuple[str, float] | None:
        """The video and time at which the guided pass last stood in this track."""
        key, time = self._left_off.get(self.snapshot.track(self.track).id, ("", 0.0))
        return next(((video.name, time) for video in self.snapshot.videos if video.id == key), None)

    def leave_off(self, video: str, time: float) -> None:
        self._left_off[self.snapshot.track(self.track).id] = self.snapshot.video(video).id, time
        self._remembering.start()

    def pressed_at(self) -> float:
        """The time that a key means: while the video plays, the frame that showed a reaction time ago."""
        playhead = self.playhead
        if not (playhead.playing and self.reaction_seconds):
            return playhead.time
        return playhead.nearest_edge(playhead.time - self.reaction_seconds * playhead.playback.speed)

    def select_cluster_run(self, video: str, time: float) -> None:
        """Mark the stretch of one cluster around a time."""
        edges = self.clusters.edges_in(video)
        after = int(edges.searchsorted(time + INSTANT))
        if 0 < after < len(edges) and self.clusters.number_at(video, time) and not self.blind:
            self.selection.select_span(video, float(edges[after - 1]), float(edges[after]))

    def set_track(self, track: str) -> None:
        if track != self.track and self.blind:
            self.told.emit("The other tracks are hidden until the blind coding ends.")
        elif track != self.track:
            self.track = track
            if others := [segment for segment in self.selection.segments if segment.track != track]:
                if len(others) > 1:
                    self.selection.clear()
                else:
                    # One action's time stays marked, so that it can be labelled in this track too.
                    self.selection.select_span(others[0].video, others[0].start, others[0].end)
            self.track_changed.emit()
            self.labels_changed.emit()
            self._announce_switch()

    def show_suggestions(self, shown: bool) -> None:
        """Set the current track's switch."""
        track = self.track
        self.conceal(False)
        if self._edits or shown != self.suggestions_shown:
            self.edit(lambda project: project.set_suggestions(shown, track))

    def conceal(self, concealed: bool) -> None:
        if concealed != self.concealed:
            self.concealed = concealed
            self.concealment_changed.emit(concealed)
            self.labels_changed.emit()
            self.refresh()

    def edit(
        self,
        change: Callable[[Project], T],
        then: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run `change` on the writer's thread, after all earlier edits. `then` sees the state that it produced."""

        def finish(call: Call) -> None:
            self._edits -= 1
            self._waiting.appendleft(call)
            self._run_next()
            while self._waiting and not self._edits:
                self._run_next()

        def succeed(outcome: tuple[T, Resolved]) -> None:
            self._publish(outcome[1])
            finish(lambda: then and then(outcome[0]))

        def fail(error: Exception) -> None:
            # A refused step changes nothing, but a purge or a change of several steps can stop halfway.
            self.refresh()
            finish(partial(failed or self.failed.emit, sentence(error)))

        if not self.closed:
            self._edits += 1
            self._writer.submit(lambda: (change(self.project), self._resolve()), succeed, fail)

    def in_order(self, action: Call) -> None:
        """Call `action` once earlier edits show in this session: at once if there are none.

        A key's action goes through here, so that it reads the state that the key before it produced.
        """
        if self._edits:
            self._waiting.append(action)
        elif not self.closed:
            action()

    def when_drafted(self, action: Call) -> None:
        """Call `action` once the drafts that show have learned from all earlier edits."""
        self.in_order(lambda: self._after_drafting.append(action) if self._drafting else action())

    def query(
        self,
        channel: str,
        read: Callable[[Project], T],
        then: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run `read` in the background, after all earlier edits. A later query on the channel drops this one."""
        report = failed or self.failed.emit
        work = partial(read, self.project)
        self.in_order(self._queries.request(channel, work, then, lambda error: report(sentence(error))))

    def forget(self, channel: str) -> None:
        """Drop the answer to the channel's query."""
        self._queries.forget(channel)

    def refresh(self) -> None:
        """Catch up with what another thread, such as an analysis, did to the project."""
        if not self.closed:
            self._writer.submit(self._resolve, self._publish, lambda error: self.failed.emit(sentence(error)))

    def forget_pictures(self) -> None:
        """Tell the views that the cached pictures were deleted."""
        self.analysis_changed.emit()
        self.clusters.changed.emit()

    def finish_edits(self) -> None:
        """Block until every edit, and every key that waits for one, is stored."""
        self._writer.settle()

    def settle(self) -> None:
        """Block until every edit and query has been answered."""
        self.runtime.run_posted()
        while self.busy:
            self._writer.settle()
            self._queries.settle()

    def close(self) -> None:
        """Save the edits that are still queued, end the threads and close the project."""
        if self.closed:
            return
        self.finish_edits()
        self.closing.emit()
        self._remembering.stop()
        self._remember()
        self.finish_edits()
        self.closed = True
        self._writer.stop()
        self._queries.stop()
        self.playhead.playback.shutdown()
        self.project.close()

    def _run_next(self) -> None:
        """An action that fails must not hold up the keys behind it."""
        try:
            self._waiting.popleft()()
        except Exception as error:
            self.failed.emit(sentence(error))

    def _resolve(self) -> Resolved:
        self._written = resolve(self.project, self._predictions, self.concealed, self._written)
        return self._written

    def _publish(self, state: Resolved) -> None:
        before, self.state = self.state, state
        edited, analysed = state.snapshot is not before.snapshot, state.analysis is not before.analysis
        names = [track.name for track in state.snapshot.tracks]
        lost_track = self.track not in names
        if lost_track:
            renamed = (
                track.name for track in state.snapshot.tracks if track.id == before.snapshot.track(self.track).id
            )
            self.track = next(renamed, names[0])
        # Both are brought up to date before any view is told, so that none sees half of a change.
        reselected = self.selection.follow(state)
        if analysed:
            with self.clusters.changed.blocked():
                self.clusters.follow(state.analysis)
        if state.path != before.path:
            self.moved.emit()
        if edited:
            self.playhead.follow(state.snapshot)
        if analysed:
            self.analysis_changed.emit()
            self.clusters.changed.emit()
        if edited:
            self.edited.emit()
        if lost_track:
            self.track_changed.emit()
        if edited or state.rows != before.rows:
            self.labels_changed.emit()
        if reselected:
            self.selection.changed.emit()
        self._announce_switch()
        if edited or analysed:
            self._suggest()

    def _announce_switch(self) -> None:
        if self._announced != self.suggestions_shown:
            self._announced = self.suggestions_shown
            self.suggestions_toggled.emit(self._announced)

    def _suggest(self) -> None:
        """Edits show at once, over the model's last predictions. The new ones follow."""

        def predict(project: Project) -> Predictions:
            state = project.snapshot
            wanted = (track for track in state.tracks if state.needs_model(track.name, track.suggestions))
            return {track.id: project.predictions(track.name, state) for track in wanted}

        def take(predictions: Predictions) -> None:
            self._predictions = predictions
            self._writer.submit(self._resolve, show, lambda error: fail(sentence(error)))

        def show(state: Resolved) -> None:
            self._publish(state)
            self._end_drafting(request)

        def fail(problem: str) -> None:
            self.failed.emit(problem)
            self._end_drafting(request)

        request = self._drafting = object()
        if any(self.snapshot.needs_model(track.name, track.suggestions) for track in self.snapshot.tracks):
            self.query("suggestions", predict, take, fail)
        else:
            self._queries.forget("suggestions")
            self._predictions = {}
            self._end_drafting(request)

    def _end_drafting(self, request: object) -> None:
        if request is self._drafting:
            self._drafting, waiting, self._after_drafting = None, self._after_drafting, []
            for action in waiting:
                self.when_drafted(action)

    def _remember(self) -> None:
        view: dict[str, Any] = {
            "clusters": self.clusters.choice,
            "track": self.track,
            "step": self.step,
            "left off": dict(self._left_off),
            # By id, so that no name outlives a purge.
            "video": next((video.id for video in self.snapshot.videos if video.name == self.playhead.video), None),
            "time": self.playhead.time,
        }
        if not self.project.read_only:
            self.edit(lambda project: project.remember("window", view))


def _share(seconds: float, video: VideoEntry) -> float:
    kept = total_seconds(video.included)
    return 0 if kept <= INSTANT else 1 if seconds > kept - SHORTEST_SECONDS else seconds / kept
