"""Choosing the project that opened footage belongs in."""

from collections.abc import Callable

from PySide6.QtWidgets import QRadioButton, QWidget

from egoview.gui.common.widgets import literal, text_label
from egoview.gui.dialogs.forms import Form, choice
from egoview.project import ChoiceNeeded
from egoview.project.footage.places import folder_title
from egoview.wording import counted

_APART = "Labels stay in the project where they were made. Excluded spans and purged videos stay out in any case."


class ChooseProjectDialog(Form):
    """For footage that spans several projects, or only overlaps one."""

    def __init__(self, parent: QWidget, need: ChoiceNeeded, open_paths: Callable[..., None]) -> None:
        holders = "a project that has" if len(need.choices) == 1 else f"{len(need.choices)} projects that have"
        intro = f"You opened {counted(need.videos, 'video')}. There {'is' if len(need.choices) == 1 else 'are'}"
        super().__init__(parent, "Which project?", "Open", f"{intro} {holders} some of this footage.", width=600)
        self._need = need
        titles = (f"{folder_title(path)} ({need.held[path]} of these videos)" for path in need.choices)
        self.project = choice(dict(enumerate(titles)))
        self.place = text_label(role="muted", wrap=True)
        self.as_it_is, self.add = QRadioButton(), QRadioButton()
        self.as_it_is.setChecked(True)
        self.new = QRadioButton("Make a new project of all that you opened")
        self.fields.addRow("Project", self.project)
        for row in (self.place, self.as_it_is, self.add, self.new, text_label(_APART, "muted", wrap=True)):
            self.fields.addRow("", row)
        self.project.currentIndexChanged.connect(self._describe)
        self._describe()

        def submit() -> None:
            path, as_it_is, new = need.choices[self.project.currentIndex()], self.as_it_is, self.new.isChecked()
            self.accept()
            if as_it_is.isChecked():
                open_paths([path])
            else:
                open_paths(need.paths, into=None if new else path, new=new)

        self.submit = submit

    def _describe(self) -> None:
        path = self._need.choices[self.project.currentIndex()]
        name, lacking = literal(folder_title(path)), self._need.lacking[path]
        away = path in self._need.away
        self.place.setText(str(path) + "\nIt is not there now. If it is on another drive, connect that." * away)
        self.as_it_is.setText(f"Open {name} as it is")
        self.add.setText(f"Add the other {counted(lacking, 'video')} to {name}")
        self.fields.setRowVisible(self.add, lacking > 0 and not away)
        if self.add.isChecked() and (away or not lacking):
            self.as_it_is.setChecked(True)
