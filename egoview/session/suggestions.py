"""Going through the open suggestions by their confidence."""

from collections.abc import Callable

from egoview.labels import Segment
from egoview.session.session import Session
from egoview.wording import percent


def with_suggestions(session: Session, then: Callable[[list[Segment]], None]) -> None:
    """Show the suggestions, and pass them to `then`, the least sure first. Says so if there are none."""
    track = session.track

    def found(suggestions: list[Segment]) -> None:
        if not suggestions:
            session.told.emit("There are no suggestions. They come once you answer a question or name a cluster.")
        elif track == session.track:
            then(suggestions)

    session.show_suggestions(True)
    session.query("accepting", lambda project: project.open_suggestions(track), found)


def go_to_least_sure(session: Session) -> None:
    """Select the least sure suggestion or, if one is selected, the next surer."""

    def go(suggestions: list[Segment]) -> None:
        selected = session.selection.segments
        place = suggestions.index(selected[0]) + 1 if selected and selected[0] in suggestions else 0
        segment = suggestions[place % len(suggestions)]
        session.playhead.seek_within(segment.video, segment.start, segment.end)
        session.selection.select_segments([segment])
        session.told.emit(f"{segment.label} is {percent(segment.confidence or 0)} sure here")

    with_suggestions(session, go)
