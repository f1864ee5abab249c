"""The frame that a question is about, held still beside the playing clip."""

from PySide6.QtCore import QRectF, QSizeF, Signal
from PySide6.QtGui import QImage, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from egoview.gui.common import QtSession, painting, theme
from egoview.gui.common.stills import Stills
from egoview.project import Question

_BOX = (480, 270)


class MomentView(QWidget):
    drawn = Signal()
    """The moment was painted, or cannot be."""

    def __init__(self, session: QtSession) -> None:
        super().__init__(minimumHeight=54, accessibleName="The moment that is asked about")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.stills = Stills(session, "question stills", self)
        self.question: Question | None = None
        self._session = session
        self.stills.changed.connect(self.update)

    def show_question(self, question: Question | None, upcoming: Question | None) -> None:
        self.question, ratio = question, self.devicePixelRatioF()
        wanted = [(each.video, [each.time]) for each in (question, upcoming) if each]
        self.stills.want(wanted, (round(_BOX[0] * ratio), round(_BOX[1] * ratio)))
        self.update()

    def picture(self) -> QImage | None:
        """A thumbnail stands in until the frame is decoded, and where the footage is missing."""
        if (question := self.question) is None:
            return None
        if image := self.stills.images.get((question.video, question.time)):
            return image
        analysis = self._session.analysis
        row = analysis.moment_at(question.video, question.time) if analysis else None
        thumbnail = None if row is None else self._session.thumbnails.get(row)
        return thumbnail.toImage() if thumbnail else None

    def paintEvent(self, event: QPaintEvent) -> None:
        if image := self.picture():
            with painting.smooth_painter(self) as painter:
                area = painting.fitted(QSizeF(image.size()), QRectF(self.rect()))
                painter.drawImage(area, image)
                painting.round_corners(painter, area)
                painting.outline(painter, area, theme.colours.accent, 2)
        if self.question and (image or (self.question.video, self.question.time) in self.stills.images):
            self.drawn.emit()
