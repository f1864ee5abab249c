"""Loading and saving a scheme."""

from pathlib import Path

from egoview.files import StrPath
from egoview.project.history import History


class Vocabularies:
    def __init__(self, history: History) -> None:
        self._history = history

    def load_vocabulary(self, path: StrPath, *, track: str | None = None) -> None:
        """Add the classes of a text file: a name per line, and after a tab its definition."""
        from egoview.formats import read_vocabulary

        classes = read_vocabulary(Path(path))
        with self._history.step("Load vocabulary") as edit:
            edit.ensure_classes(classes, track)
