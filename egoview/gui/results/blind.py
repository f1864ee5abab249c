"""The dialog that begins a second coder's blind coding."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from egoview.gui.common import QtSession
from egoview.gui.dialogs.forms import Form
from egoview.gui.results.videos import VideoChecklist
from egoview.project import Project

_USUAL_PERCENT = 20
_INTRO = (
    "A second coder codes the footage again, with the same labels. "
    "Until they end it, your coding, the clusters and the draft are hidden."
)


def ask_blind_coding(parent: QWidget, session: QtSession) -> None:
    BlindCodingForm(parent, session).open()


class BlindCodingForm(Form):
    def __init__(self, parent: QWidget, session: QtSession) -> None:
        super().__init__(parent, "Code blind", "Begin", _INTRO, width=480)
        self._session, self._track = session, session.track
        self.coder = QLineEdit(placeholderText="The second coder’s name")
        self.carry_on = QCheckBox("Carry on with the footage that this coder was given")
        self.carry_on.setChecked(True)
        self.videos = VideoChecklist(session)
        self.share = QSpinBox(minimum=1, maximum=100, suffix="% of their time, drawn at random", singleStep=5)
        self.share.setValue(_USUAL_PERCENT)
        self.fields.add({"Coder": self.coder, "": self.carry_on, "Videos": self.videos, "Share": self.share})
        self.coder.textChanged.connect(self._follow)
        self.carry_on.toggled.connect(self._follow)
        self.submit = self._begin
        self._follow()

    def _known(self) -> bool:
        state, coder = self._session.snapshot, self.coder.text().strip()
        return any(own.coder == coder and state.assigned(own.name) for own in state.codings(self._track)[1:])

    def _follow(self) -> None:
        self.fields.setRowVisible(self.carry_on, self._known())
        for field in (self.videos, self.share):
            field.setEnabled(not (self._known() and self.carry_on.isChecked()))

    def _begin(self) -> None:
        session, coder, names = self._session, self.coder.text(), list[str]()
        videos, share = (self.videos.chosen(), self.share.value() / 100) if self.share.isEnabled() else (None, None)

        def begin(project: Project) -> None:
            names.append(project.begin_blind_coding(coder, self._track, videos, share))

        def enter() -> None:
            session.set_track(names[0])
            for video, start, _ in session.snapshot.assigned(names[0])[:1]:
                session.playhead.seek(video, start)

        self.save(session, begin, enter)
