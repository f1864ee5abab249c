"""Taking the sure suggestions, and finding the doubtful ones."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from egoview.gui.common.painting import percent
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import text_label
from egoview.gui.dialogs.forms import Form
from egoview.labels import Segment
from egoview.session.wording import counted, length

_FIRST_THRESHOLD = 90


def with_suggestions(session: QtSession, then: Callable[[list[Segment]], None]) -> None:
    """Show the suggestions, and pass them to `then`, the least sure first. Says so if there are none."""
    track = session.track

    def found(segments: list[Segment]) -> None:
        suggestions = [segment for segment in segments if segment.source == "suggested"]
        if not suggestions:
            session.told.emit("There are no suggestions. They come once you answer a question or name a cluster.")
        elif track == session.track:
            then(sorted(suggestions, key=lambda segment: segment.confidence or 0))

    session.show_suggestions(True)
    session.query("accepting", lambda project: project.labels(suggested=True, track=track), found)


def go_to_least_sure(session: QtSession) -> None:
    """Select the least sure suggestion or, if one is selected, the next surer."""

    def go(suggestions: list[Segment]) -> None:
        selected = session.selection.segments
        place = (
            (suggestions.index(selected[0]) + 1) % len(suggestions) if selected and selected[0] in suggestions else 0
        )
        segment = suggestions[place]
        session.playhead.seek_within(segment.video, segment.start, segment.end)
        session.selection.select_segments([segment])
        session.told.emit(f"{segment.label} is {percent(segment.confidence or 0)} sure here")

    with_suggestions(session, go)


class AcceptDialog(Form):
    """Accepts exactly the suggestions that it counted."""

    def __init__(self, session: QtSession, suggestions: list[Segment], parent: QWidget) -> None:
        intro = "Accepted suggestions stop changing, and stay marked apart from what you labelled yourself."
        super().__init__(parent, "Accept the sure suggestions", "Accept", intro)
        self._session = session
        self._suggestions = suggestions
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(100)
        self.slider.setValue(_FIRST_THRESHOLD)
        self.slider.setAccessibleName("Least confidence, in per cent")
        self.outcome = text_label()
        self._heading = text_label(role="heading")
        for widget in (self._heading, self.slider, self.outcome):
            self.fields.addRow(widget)
        self.submit = self._accept
        self.slider.valueChanged.connect(self._count)
        self._count()

    def _sure(self) -> list[Segment]:
        least = self.slider.value() / 100
        return [segment for segment in self._suggestions if (segment.confidence or 0) >= least]

    def _count(self) -> None:
        sure = self._sure()
        seconds, total = (sum(s.end - s.start for s in segments) for segments in (sure, self._suggestions))
        self._heading.setText(f"Accept all that are at least {self.slider.value()}% sure")
        self.outcome.setText(
            f"{len(sure):,} of {counted(len(self._suggestions), 'suggestion')}: "
            f"{length(seconds)}, or {percent(seconds / total)} of the suggested time."
            if sure
            else f"None is that sure. The surest is at {percent(self._suggestions[-1].confidence or 0)}."
        )
        self.ok.setEnabled(bool(sure))

    def _accept(self) -> None:
        session, sure = self._session, self._sure()
        done = f"Accepted {counted(len(sure), 'suggestion')}"
        self.save(session, lambda project: project.accept(sure), lambda: session.told.emit(done))
