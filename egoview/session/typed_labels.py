"""Keeping a typo out of the scheme, once it is corrected."""

from collections.abc import Callable

from egoview.project import Project
from egoview.project.schemes import used_labels


class TypedLabels:
    """Knows the labels that were made by typing and have been given only once. Used on the writer's thread."""

    def __init__(self) -> None:
        self._given_once: set[str] = set()

    def giving(
        self, label: str, track: str, title: str, change: Callable[[Project], object]
    ) -> Callable[[Project], None]:
        """Wrap an edit that gives a label, so that it also deletes any such label whose only use it replaces."""

        def give(project: Project) -> None:
            before = project.snapshot
            with project.step(title):
                change(project)
                own = project.snapshot.track(track)
                suspects = {
                    c.name for c in own.classes if c.id in self._given_once and not (c.definition or own.locked)
                }
                for name in (
                    (used_labels(before, track) - used_labels(project.snapshot, track)) & suspects if suspects else ()
                ):
                    project.delete_class(name, track=track)
            for given in (c for c in own.classes if c.name == label):
                if any(c.id == given.id for c in before.track(track).classes):
                    self._given_once.discard(given.id)
                else:
                    self._given_once.add(given.id)

        return give
