"""Taking private or withdrawn footage out of a project."""

from dataclasses import replace
from functools import partial

from egoview.labels.spans import subtract, union
from egoview.project.actions.analyzing import AnalysisActions
from egoview.project.analysis.weights import Weights
from egoview.project.core import explained
from egoview.project.draft import without_video
from egoview.project.storage.departures import Departure, departures, record


class PrivacyActions(AnalysisActions):
    def exclude(self, video: str, start: float, end: float) -> None:
        """Leave a span out of every view, question, export, cached picture and later training."""
        self.frame_table(video)
        with self.step("Exclude span") as draft:
            spans = [*draft.state.video(video).excluded, draft.checked_span(video, start, end)]
            draft.update_video(video, excluded=tuple(union(spans)))

    def include(self, video: str, start: float, end: float) -> None:
        """Lift an exclusion. Labels that it hid come back."""
        with self.step("Include span") as draft:
            lifted = [draft.checked_span(video, start, end)]
            left = [piece for span in draft.state.video(video).excluded for piece in subtract(span, lifted)]
            draft.update_video(video, excluded=tuple(left))

    def remove_video(self, video: str) -> None:
        """Take a video and its labels out of the project. The file stays, and undo brings the labels back."""
        with self.step("Remove video") as draft:
            record(self._store, self._departure(video))
            draft.remove_video(video)

    def clear_pictures(self) -> None:
        """Delete every cached picture. Clusters stay, and the next `analyze()` draws the thumbnails again."""
        self._require_writer()
        with self._analysis_stopped(), self._lock, explained("delete the cached pictures"):
            self._pictures.keep_only([])
            if self._analysis and self._analysis.provisional:
                self._analysis = None
            self.remember("pictures_cleared", True)

    def purge_video(self, video: str) -> None:
        """Clear a withdrawn video, or one removed earlier, from the store, its backups, the undo history and the cache.

        Weights that trained on it are discarded, and the project needs a new analysis. The file itself stays.
        """
        self._require_writer()
        with self._analysis_stopped(), self._lock, explained(f"purge {video}"):
            removed = [entry for entry in departures(self._store) if entry.name == video]
            gone = removed[-1] if video and removed and video not in self.videos else self._departure(video)
            nameless = replace(gone, name="", excluded=())
            self._drop_analysis()
            Weights(self.path).discard_trained_on({gone.id, gone.content})
            self._backups.purge(nameless)
            self._undo.clear()
            self._redo.clear()
            # The name goes last: after a crash it is still there, to be purged again.
            record(self._store, gone)
            self._amend(partial(without_video, video_id=gone.id))
            self._store.keep_frame_tables([kept.content for kept in self.snapshot.videos])
            self._tables.pop(gone.content, None)
            self._footage_changed()
            record(self._store, nameless)

    def _departure(self, video: str) -> Departure:
        entry = self.snapshot.video(video)
        return Departure(entry.id, entry.content, entry.name, entry.excluded)
