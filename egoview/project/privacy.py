"""Taking private or withdrawn footage out of a project."""

from dataclasses import replace
from functools import partial

from egoview.labels.spans import subtract, union
from egoview.project.analysis.weights import Weights
from egoview.project.footage import places
from egoview.project.history import explained
from egoview.project.location import LocationActions
from egoview.project.storage.departures import Departure
from egoview.project.transaction import without_videos


class PrivacyActions(LocationActions):
    def exclude(self, video: str, start: float, end: float) -> None:
        """Leave a span out of every view, question, export, cached picture and later training."""
        self.frame_table(video)
        with self.step("Exclude span") as edit:
            span = edit.checked_span(video, start, end)
            for twin in edit.state.twins(video):
                edit.update_video(twin.name, excluded=tuple(union([*twin.excluded, span])))

    def include(self, video: str, start: float, end: float) -> None:
        """Lift an exclusion. Labels that it hid come back."""
        with self.step("Include span") as edit:
            lifted = [edit.checked_span(video, start, end)]
            for twin in edit.state.twins(video):
                left = [piece for span in twin.excluded for piece in subtract(span, lifted)]
                edit.update_video(twin.name, excluded=tuple(left))

    def remove_video(self, video: str) -> None:
        """Take a video and its labels out of the project. The file stays, and undo brings the labels back."""
        with self.step("Remove video") as edit:
            self._record_departure(Departure.of(edit.state.video(video)))
            edit.remove_video(video)

    @property
    def removed_videos(self) -> list[str]:
        """Those that were removed, and that the backups may hold until they are purged."""
        return list(self._removed())

    def clear_pictures(self) -> None:
        """Delete every cached picture. Clusters stay, and the next `analyze()` draws the thumbnails again."""
        self._require_writer()
        with self._analysis_stopped(), self._lock, explained("delete the cached pictures"):
            self._pictures.keep_only([])
            if self._analysis and self._analysis.provisional:
                self._analysis = None
            self.remember("pictures_cleared", True)

    def purge_video(self, video: str) -> list[str]:
        """Clear a withdrawn video, or one removed earlier, from the store, its backups, the undo history and the cache.

        Weights that trained on it are discarded, and the project needs a new analysis. The file itself stays.
        Returns notes for the user, such as which other projects still hold the video.
        """
        self._require_writer()
        with self._analysis_stopped(), self._lock, explained(f"purge {video}"):
            gone = self._removed().get(video) or Departure.of(self.snapshot.video(video))
            twins = [twin for twin in self.snapshot.videos if gone.is_of(twin)]
            nameless = replace(gone, name="", excluded=())
            self._drop_analysis()
            Weights(self.path).discard_trained_on({gone.id, *gone.keys})
            self._backups.purge(nameless)
            self._undo.clear()
            self._redo.clear()
            # The name goes last: after a crash it is still there, to be purged again.
            self._record_departure(gone)
            self._amend(partial(without_videos, matches=gone.is_of))
            self._store.keep_frame_tables([kept.content for kept in self.snapshot.videos])
            self._tables.pop(gone.content, None)
            self._footage_changed()
            self._record_departure(nameless)
        notes = [f"{twin.name} was the same footage, and is purged too." for twin in twins if twin.name != video]
        if self.name != places.folder_title(self.path):
            self.move(places.default_place(self.name, self.path))
            notes.append(f"The project was named after that video, and is now called {self.name}.")
        for other in places.projects_with(gone.keys, (), []):
            traces = [entry.keys for entry in other.videos] + [entry.keys for entry in other.departed if entry.name]
            if any(keys & gone.keys for keys in traces):
                notes.append(f"The project at {other.path} still holds this video. Purge it there too.")
        return notes
