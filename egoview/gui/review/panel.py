"""The review: a clip, the labels on keys, and a field for any other."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QToolButton, QWidget

from egoview.gui.common.keys import Action, Keys, chord
from egoview.gui.common.panel import Panel, Placeholder
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.widgets import (
    ElidedLabel,
    LabelField,
    button,
    column_in,
    row_of,
    text_label,
    tool_button,
    tooltip,
)
from egoview.gui.review.accepting import AcceptDialog
from egoview.gui.review.choices import Choices
from egoview.gui.review.estimate import EstimateView
from egoview.gui.review.screen import Screen
from egoview.labels import NOTHING
from egoview.session import suggestions
from egoview.session.choices import choices_for, own_key
from egoview.session.review import ReviewFlow
from egoview.session.rounds import EverySegment, Questions, Round, SpotChecks
from egoview.wording import length

_MODES: dict[type[Round], tuple[str, str]] = {
    Questions: ("Questions", "The moments whose answers teach the model most"),
    SpotChecks: ("Spot check", "Random moments, with no guess shown, to measure how much is right"),
    EverySegment: ("Check all", "Go through every draft action, one key each"),
}
_WELCOME = (
    "Label everything from a few answers",
    "You see a short clip and say what happens in it, with one key. "
    "From that, egoview suggests labels for all the rest of the footage.",
)


class ReviewPanel(Panel):
    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "comment-question-outline")
        self.flow = ReviewFlow(session)
        self.modes = {kind: self._mode_button(kind) for kind in _MODES}
        self.sure_button = tool_button("check-all", "Accept all suggestions above a confidence", self.accept_above)
        self.unsure_button = tool_button("crosshairs-question", "Go to the least sure one", self.go_to_least_sure)
        self.start_button = button("Start answering", self.ask, "play", primary=True)
        self.rest = Placeholder("comment-question-outline", self.start_button)
        self.heading = ElidedLabel("heading")
        self.progress = text_label(role="muted")
        self.clip = Screen(session)
        self.choices = Choices()
        self.novelty = text_label("new label", "warning")
        self.field = LabelField(session)
        self.nothing_button = button("Nothing", partial(self._reply, NOTHING))
        self.back_button = tool_button("undo", "Take the last reply back (Left)", self.flow.go_back)
        self.skip_button = tool_button("skip-next", "Skip (Right)", partial(self.flow.reply, None))
        self.estimate = EstimateView(session)
        self._stage = QWidget()
        self._stack = QStackedWidget()
        self._lay_out()
        Keys(self.field, self._action_for)
        Keys(self.start_button, self._action_at_rest)
        self.field.entered.connect(self._reply)
        self.field.textChanged.connect(self._mark_novelty)
        self.choices.chosen.connect(self._reply)
        self.clip.drawn.connect(self.flow.note_drawn)
        self.clip.clicked.connect(self._play)
        self.flow.changed.connect(self._show_flow)
        self.flow.moved.connect(self._point_at_prompt)
        session.labels_changed.connect(self.invalidate)
        session.analysis_changed.connect(self._on_analysis)
        self._show_flow()

    def ask(self) -> None:
        self._start(Questions)

    def spot_check(self) -> None:
        self._start(SpotChecks)

    def check_all(self) -> None:
        self._start(EverySegment)

    def go_to_least_sure(self) -> None:
        suggestions.go_to_least_sure(self.session)

    def accept_above(self) -> None:
        suggestions.with_suggestions(self.session, lambda found: AcceptDialog(self.session, found, self).open())

    def missing(self) -> tuple[str, str] | None:
        promise = "Once the footage is analysed, a few answers from you can label all of it."
        return self.awaited_analysis("No questions yet", promise, final=True)

    def refresh(self) -> None:
        self.flow.catch_up()
        self.estimate.catch_up()
        self._show_flow()

    def hideEvent(self, event: QHideEvent) -> None:
        self.flow.look_away()

    def _mode_button(self, kind: type[Round]) -> QToolButton:
        title, tip = _MODES[kind]
        made = QToolButton()
        made.setCheckable(True)
        made.setText(title)
        made.setToolTip(tooltip(tip))
        made.clicked.connect(lambda: self._start(kind))
        return made

    def _lay_out(self) -> None:
        modes = row_of(*self.modes.values(), None, self.unsure_button, self.sure_button, spacing=2)
        stage = column_in(self._stage)
        stage.addLayout(row_of(self.heading, self.progress))
        stage.addWidget(self.clip, 1)
        stage.addWidget(self.choices)
        self.novelty.hide()
        self.nothing_button.setToolTip("There is nothing to code here (Delete)")
        self.nothing_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        buttons = self.nothing_button, self.back_button, self.skip_button
        stage.addLayout(row_of(self.field, self.novelty, *buttons, stretch=self.field))
        self._stack.addWidget(self.rest)
        self._stack.addWidget(self._stage)
        self.column.addLayout(modes)
        self.column.addWidget(self._stack, 1)
        self.column.addWidget(self.estimate)

    def _start(self, kind: type[Round]) -> None:
        if notice := self.missing():
            self.session.told.emit(notice[1])
        else:
            self.flow.start(kind)
            self.setFocus()

    def _on_analysis(self) -> None:
        if self.missing():
            self.flow.stop()
        self.invalidate()

    def _show_flow(self) -> None:
        flow, round_, prompt = self.flow, self.flow.round, self.flow.prompt
        for kind, mode in self.modes.items():
            mode.setChecked(type(round_) is kind)
        resting = round_ is None or (prompt is None and flow.fresh)
        self.estimate.set_brief(not resting)
        self.estimate.setVisible(resting or not (round_ and round_.blind))
        if resting:
            self.rest.say(*(round_.ending if round_ else _WELCOME))
            self.start_button.setText("Answer questions" if round_ else "Start answering")
            self.clip.show_shot(None, "", None)
            self._turn_to(self.rest, self.start_button)
        elif round_ is not None:
            self._show_prompt(round_)
            self._turn_to(self._stage, self.field)

    def _show_prompt(self, round_: Round) -> None:
        prompt, upcoming, classes = self.flow.prompt, self.flow.upcoming, self.session.classes()
        heading = "What happens at the marked moment?"
        if prompt and not prompt.question:
            heading = f"Is “{prompt.guess}” right for these {length(prompt.shot.end - prompt.shot.start)}?"
        caption = "Judge this clip, not the player" if round_.blind else ""
        self.heading.setText(heading)
        self.progress.setText(round_.progress())
        self.clip.show_shot(prompt.shot if prompt else None, caption, upcoming.shot if upcoming else None)
        if prompt is not None:
            self.choices.offer(choices_for(classes, prompt.likely))
            self.nothing_button.setText("Nothing · Enter" if prompt.guess == NOTHING else "Nothing")
        self.field.setPlaceholderText("Or type a label, old or new" if classes else "Type what happens, then Enter")
        self.back_button.setEnabled(self.flow.can_go_back)

    def _turn_to(self, page: QWidget, control: QWidget) -> None:
        if self.focusProxy() is not control:
            had_focus = self.hasFocus()
            self._stack.setCurrentWidget(page)
            self.setFocusProxy(control)
            if had_focus:
                control.setFocus()

    def _point_at_prompt(self) -> None:
        if self.isVisible():
            self.flow.point_at_prompt()

    def _play(self) -> None:
        self.flow.play_or_pause()
        self.setFocus()

    def _mark_novelty(self, text: str) -> None:
        """Flag a name that is not a label yet, so that a typo is noticed."""
        self.novelty.setVisible(bool(text.strip()) and text.strip() not in self.session.label_colours())

    def _reply(self, label: str | None) -> None:
        if self.flow.reply(label):
            self.field.clear()
        self.setFocus()

    def _action_at_rest(self, event: QKeyEvent) -> Action | None:
        """A label's key that comes just after the last prompt must not reach the timeline."""
        if self.flow.round and event.text() and event.text() in map(own_key, self.session.classes()):
            return lambda: None
        return self.flow.go_back if chord(event) == "Left" and self.flow.can_go_back else None

    def _action_for(self, event: QKeyEvent) -> Action | None:
        keys, prompt = chord(event), self.flow.prompt
        if name := self.field.text().strip():
            return partial(self._reply, name) if keys == "Return" else None
        if keys == "Return":
            return partial(self._reply, prompt.guess) if prompt and prompt.guess else lambda: None
        if event.matches(QKeySequence.StandardKey.Undo) and self.flow.can_go_back:
            return self.flow.go_back
        labels = {choice.keys: choice.label for choice in self.choices.offered}
        labels.update({own_key(label): label for label in self.session.classes()})
        plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
        if (pressed := event.text() if plain else keys) and pressed in labels:
            return partial(self._reply, labels[pressed].name)
        actions: dict[str, Action] = {
            "Left": self.flow.go_back,
            "Right": partial(self._reply, None),
            "Space": self._play,
            "Del": partial(self._reply, NOTHING),
        }
        return actions.get(keys)
