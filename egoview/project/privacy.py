"""Taking private or withdrawn footage out of a project."""

from functools import partial

from egoview.errors import explained
from egoview.labels.spans import subtract, union
from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.analysis.weights import Weights
from egoview.project.footage import places, registry
from egoview.project.footage.library import Footage
from egoview.project.footage.records import former_videos, nameless, record_of
from egoview.project.history import History
from egoview.project.location import ProjectLocation
from egoview.project.storage.departures import VideoRecord, departures, record
from egoview.project.transaction import without_videos


class Privacy:
    def __init__(self, history: History, footage: Footage, runner: AnalysisRunner, location: ProjectLocation) -> None:
        self._history = history
        self._footage = footage
        self._runner = runner
        self._location = location

    def exclude(self, video: str, start: float, end: float) -> None:
        """Leave a span out of every view, question, export, cached picture and later training."""
        self._footage.frame_table(video)
        with self._history.step("Exclude span") as edit:
            span = edit.checked_span(video, start, end)
            for twin in edit.state.twins(video):
                edit.update_video(twin.name, excluded=tuple(union([*twin.excluded, span])))

    def include(self, video: str, start: float, end: float) -> None:
        """Lift an exclusion. Labels that it hid come back."""
        with self._history.step("Include span") as edit:
            lifted = [edit.checked_span(video, start, end)]
            for twin in edit.state.twins(video):
                left = [piece for span in twin.excluded for piece in subtract(span, lifted)]
                edit.update_video(twin.name, excluded=tuple(left))

    def remove_video(self, video: str) -> None:
        """Take a video and its labels out of the project. The file stays, and undo brings the labels back."""
        with self._history.step("Remove video") as edit:
            record(self._history.folder.store, self._record(video))
            edit.remove_video(video)

    def purge_video(self, video: str) -> list[str]:
        """Clear a withdrawn video, or one removed earlier, from the store, its backups, the undo history and the cache.

        Weights that trained on it are discarded, and the project needs a new analysis. The file itself stays.
        Returns notes for the user, such as which other projects still hold the video.
        """
        self._history.require_writer()
        with self._runner.stopped(), self._history.lock, explained(f"purge {video}"):
            gone = self._footage.removed().get(video) or self._record(video)
            twins = [twin for twin in self._history.snapshot.videos if gone.is_of(twin)]
            store, removed = self._history.folder.store, self._footage.removed().values()
            # Before or after a join, the same footage had another id.
            former = [own for own in former_videos(store) if own.keys & gone.keys and not own.is_of(gone)]
            stale = [
                own for own in departures(store) if own.name and own not in removed and any(map(own.is_of, former))
            ]
            self._runner.discard()
            Weights(self._history.folder.path).discard_trained_on(
                {gone.id, *gone.keys, *(key for own in former for key in (own.id, own.content))}
            )
            for own in former:
                # Only its id goes on record there, since the rest of a join is not withdrawn.
                self._history.folder.backups.purge(VideoRecord(own.id, own.id))
            self._history.folder.backups.purge(nameless(gone))
            self._history.forget_steps()
            # The name goes last: after a crash it is still there, to be purged again.
            record(store, gone)
            for own in stale:
                record(store, VideoRecord(own.id, own.id))
            self._history.amend(partial(without_videos, matches=gone.is_of))
            self._footage.drop_unused_tables()
            self._runner.follow_footage()
            record(store, nameless(gone))
        notes = [f"{twin.name} was the same footage, and is purged too." for twin in twins if twin.name != video]
        folder = self._history.folder.path
        if (name := places.name_after_purge(folder, self._history.snapshot.videos)) != places.folder_title(folder):
            self._location.move(places.default_place(name, folder))
            notes.append(f"The project was named after that video, and is now called {name}.")
        registry.note_place(self._history.folder.path, only_again=True)
        for other in registry.projects_with(gone.keys, (), notes):
            if any(own.keys & gone.keys for own in (*other.held, *(own for own in other.taken_out if own.name))):
                notes.append(f"The project at {other.path} still holds this video. Purge it there too.")
        return notes

    def _record(self, video: str) -> VideoRecord:
        return record_of(self._history.snapshot.video(video), self._footage.known_frame_table(video))
