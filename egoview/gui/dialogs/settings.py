"""The user's settings, and the open project's options for analysis."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit, QSpinBox, QTabWidget, QWidget

from egoview.gui.common import files, preferences, theme, widgets
from egoview.gui.dialogs.forms import Fields, choice, confirm
from egoview.gui.dialogs.job import JobForm
from egoview.options import Options
from egoview.progress import Tick
from egoview.session.analyser import Analyser

_CHOICES = {
    "actions": {"short": "Short: seconds, such as pour or stir", "long": "Long: minutes, such as cook or commute"},
    "encoder": {"ensemble": "Learned from this footage", "dinov2": "Pretrained (DINOv2)"},
    "method": {"default": "egoview’s own", "paper": "The paper’s exact method"},
    "streams": {"both": "Frames and motion", "frame": "Frames only", "flow": "Motion only"},
    "clusterer": {"kmeans": "k-means", "som": "Self-organising map"},
}
_DEVICES = {"auto": "An NVIDIA GPU if there is one", "cpu": "CPU", "cuda": "NVIDIA GPU", "mps": "Apple GPU"}
_THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
_DEVICE_NOTE = "With CPU, video is also decoded on the CPU. The other choices let the analysis use hardware decoding."
_DROPPING = (
    "These settings need new training, which replaces the applied model and drops its saved examples. "
    "Your labels stay as they are."
)
_CONSENT = (
    "The pretrained encoder is not on this computer. egoview can download it from Hugging Face, once (88 MB). "
    "No footage or label is sent. To stay offline, cancel and choose a folder that holds it."
)


class SettingsDialog(JobForm):
    def __init__(self, parent: QWidget, analyser: Analyser | None) -> None:
        super().__init__(parent, "Settings", "Save", width=540)
        settings = preferences()
        self._analyser = analyser
        self._options = analyser.options if analyser else Options()
        self.tabs = QTabWidget()
        self.fields.addRow(self.tabs)
        self.coder = QLineEdit(settings.coder, placeholderText="Stored with each label that you set")
        self.theme = choice(_THEMES, settings.theme)
        self.device = choice(_DEVICES, settings.device)
        self.choices = {name: choice(texts, getattr(self._options, name)) for name, texts in _CHOICES.items()}
        self.encoder_folder = QLineEdit(settings.encoder_folder, placeholderText="Optional: a copy that you have")
        self.seed = QSpinBox(maximum=2**31 - 1, value=self._options.seed)
        self.schedule = QDoubleSpinBox(minimum=0.01, maximum=1000, value=self._options.schedule, suffix=" ×")
        self.reaction = QDoubleSpinBox(maximum=2, singleStep=0.05, value=settings.reaction_seconds, suffix=" s")
        self.reaction.setToolTip("While the video plays, a key applies to the frame that showed this long before it.")
        general = {
            "Coder’s name": self.coder,
            "Reaction time": self.reaction,
            "Theme": self.theme,
            "Device": self.device,
        }
        self._add_page("General", general, _DEVICE_NOTE)
        if analyser is not None and not analyser.session.project.read_only:
            self._add_project_pages()
        else:
            for unused in (*self.choices.values(), self.encoder_folder, self.seed, self.schedule):
                unused.setParent(self)
                unused.hide()
        self.coder.setFocus()
        self.submit = self._check_applied_model

    def _add_project_pages(self) -> None:
        choices, folder = self.choices, QWidget()
        folder.setLayout(widgets.row_of(self.encoder_folder, widgets.button("Browse…", self._browse)))
        note = "For this project. A change starts a new analysis, and your labels stay as they are."
        usual = {"Action length": choices["actions"], "Picture encoder": choices["encoder"], "Encoder’s folder": folder}
        self._add_page("Analysis", usual, note)
        research = {"Method": choices["method"], "Streams": choices["streams"], "Clustering": choices["clusterer"]}
        self._add_page("Advanced", {**research, "Seed": self.seed, "Training length": self.schedule}, note)

    def _add_page(self, title: str, rows: dict[str, Any], note: str) -> None:
        fields = Fields(page := QWidget())
        fields.setContentsMargins(0, 14, 0, 0)
        fields.add(rows)
        fields.addRow(widgets.text_label(note, "muted", wrap=True))
        self.tabs.addTab(page, title)

    def _browse(self) -> None:
        if folder := files.ask_folder(self, "The folder that holds the encoder"):
            self.encoder_folder.setText(str(folder))

    def _chosen(self) -> dict[str, Any]:
        boxes = {name: box.currentData() for name, box in self.choices.items()}
        rounded = round(self._options.schedule, self.schedule.decimals()) == self.schedule.value()
        schedule = self._options.schedule if rounded else self.schedule.value()
        return {**boxes, "seed": self.seed.value(), "schedule": schedule}

    def _check_applied_model(self) -> None:
        needs_training = replace(Options(**self._chosen()), clusterer=self._options.clusterer) != self._options
        if needs_training and self._analyser and self._analyser.session.project.has_applied_model:
            confirm(self, "Drop the applied model?", _DROPPING, "Train", self._check_encoder, final=True)
        else:
            self._check_encoder()

    def _check_encoder(self) -> None:
        if Options(**self._chosen()).encoder != "dinov2":
            self._apply()
            return
        folder = self.encoder_folder.text().strip()

        def ready(tick: Tick) -> bool:
            from egoview.learn import encoder_ready

            return encoder_ready(Path(folder) if folder else None)

        def go_on(found: bool) -> None:
            if found:
                self._apply()
            elif folder:
                self.complain(f"{folder} does not hold the pretrained encoder.")
            else:
                confirm(self, "Download the encoder?", _CONSENT, "Download", self._download, final=True)

        self.run("Looking for the encoder", ready, go_on)

    def _download(self) -> None:
        def download(tick: Tick) -> None:
            from egoview.learn import download_encoder

            download_encoder()

        self.run("Downloading the encoder", download, lambda _: self._apply())

    def _apply(self) -> None:
        settings, chosen = preferences(), self._chosen()
        settings.coder, settings.device = self.coder.text().strip(), self.device.currentData()
        settings.theme, settings.encoder_folder = self.theme.currentData(), self.encoder_folder.text().strip()
        settings.reaction_seconds = self.reaction.value()
        theme.apply(settings.theme)
        if self._analyser is not None:
            self._analyser.session.reaction_seconds = settings.reaction_seconds
            self._analyser.session.project.coder = settings.coder
            if chosen != asdict(self._options):
                self._analyser.set_options(chosen)
        self.accept()
