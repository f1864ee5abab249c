"""Help > Keys."""

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QLabel

from egoview.gui.common import Command
from egoview.gui.dialogs.help import KeysDialog
from egoview.labels import LabelClass


def test_every_key_can_be_read_however_many_there_are(user):
    labels = [LabelClass(f"label {key}", key=key) for key in "topchsrufdw"]
    wordy = [Command("More", str(n), "A command with many words " * 3, print, f"Ctrl+Alt+F{n}") for n in range(1, 30)]
    KeysDialog(user.window, [*user.window.commands(), *wordy], labels).open()
    user.settle()
    dialog, sheet = user.dialog, user.dialog.sheet
    assert dialog.width() <= user.window.width() and dialog.height() <= user.window.height()
    assert sheet.widget().width() <= sheet.viewport().width()
    texts = sheet.findChildren(QLabel)
    assert {"label t", "T", "Alt+Shift+S"} <= {text.text() for text in texts}
    for text in texts:
        assert text.height() >= text.heightForWidth(text.width()) and text.width() >= text.minimumSizeHint().width()
    sheet.setFocus()
    user.press("PgDown " * 20)
    lowest = max(texts, key=QLabel.y)
    assert sheet.viewport().rect().contains(QRect(lowest.mapTo(sheet.viewport(), QPoint()), lowest.size()))
