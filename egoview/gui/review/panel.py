"""The Teach step: the question in the player, the labels on keys, and a field for any other."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QToolButton, QVBoxLayout, QWidget

from egoview.gui.common import Action, Keys, Panel, QtSession, widgets
from egoview.gui.common.choices import Choices
from egoview.gui.common.keys import chord, typed
from egoview.gui.common.panel import Placeholder
from egoview.gui.common.widgets import button, row_of, text_label, tool_button
from egoview.gui.review.accepting import AcceptDialog
from egoview.gui.review.estimate import EstimateView
from egoview.gui.review.moment import MomentView
from egoview.labels import NOTHING
from egoview.session import suggestions
from egoview.session.choices import label_choices
from egoview.session.review import ReviewFlow
from egoview.session.rounds import Questions, SpotChecks
from egoview.wording import percent

_MODES: dict[type[Questions], tuple[str, str]] = {
    Questions: ("Questions", "The moments whose answers teach the model most"),
    SpotChecks: ("Spot check", "Random moments, with no guess shown, to measure how much is right"),
}
_WELCOME = (
    "Draft everything from a few answers",
    "You see a short clip and say what happens in it, with one key. "
    "From that, egoview suggests labels for all the rest of the footage.",
)
_SIDE_WIDTH = 370
_TYPING_KEY = "/"


class ReviewPanel(Panel):
    def __init__(self, session: QtSession, parent: QWidget | None = None) -> None:
        super().__init__(session, parent, "comment-question-outline")
        self.flow = ReviewFlow(session)
        self.player_slot = QVBoxLayout()
        self.modes = {kind: self._mode_button(kind) for kind in _MODES}
        self.sure_button = tool_button("check-all", "Accept all suggestions above a confidence", self.accept_above)
        self.unsure_button = tool_button("crosshairs-question", "Go to the least sure one", self.go_to_least_sure)
        self.start_button = button("Start answering", self.ask, "play", primary=True)
        self.rest = Placeholder("comment-question-outline", self.start_button)
        self.progress = text_label(role="muted")
        self.moment = MomentView(session)
        self.choices = Choices(columns=2)
        self.novelty = text_label("new label", "warning")
        self.field = widgets.LabelField(session)
        self.more_button = button("Show more  ↑", partial(self.flow.widen, 1))
        self.nothing_button = button("Nothing to code", partial(self._reply, NOTHING))
        self.back_button = tool_button("undo", "Take the last answer back (Left)", self.flow.go_back)
        self.skip_button = tool_button("skip-next", "Skip (Right)", partial(self.flow.reply, None))
        self.untouched = text_label(role="warning", wrap=True)
        self.estimate = EstimateView(session)
        self._typing = False
        """Whether letters go into the empty field, although labels have some as their keys."""
        self._stage = QWidget()
        self._stack = QStackedWidget()
        self._lay_out()
        Keys(self.field, self._action_for)
        Keys(self.start_button, self._action_at_rest)
        self.field.entered.connect(self._reply)
        self.field.textChanged.connect(self._mark_novelty)
        self.field.clicked.connect(self._begin_typing)
        self.choices.chosen.connect(self._reply)
        self.moment.drawn.connect(self.flow.note_drawn)
        self.flow.changed.connect(self._show_flow)
        self.flow.moved.connect(self._play)
        session.labels_changed.connect(self.invalidate)
        session.analysis_changed.connect(self._on_analysis)
        self._show_flow()

    def ask(self) -> None:
        self._start(Questions)

    def spot_check(self) -> None:
        self._start(SpotChecks)

    def go_to_least_sure(self) -> None:
        suggestions.go_to_least_sure(self.session)

    def accept_above(self) -> None:
        suggestions.with_suggestions(self.session, lambda found: AcceptDialog(self.session, found, self).open())

    def answer_by_key(self, key: str) -> None:
        """For a label's key that was pressed with the focus elsewhere in the window."""
        if name := self.session.label_on(key):
            self._reply(name)

    def missing(self) -> tuple[str, str] | None:
        promise = "Once the footage is analysed, a few answers from you can label all of it."
        return self.awaited_analysis("No questions yet", promise, final=True)

    def refresh(self) -> None:
        self.flow.catch_up()
        self.estimate.catch_up()
        videos = self.session.snapshot.videos
        left = sum(self.session.untouched(video.name) for video in videos)
        self.untouched.setText(f"{left:,} of {len(videos):,} videos {'has' if left == 1 else 'have'} no answer yet.")
        self.untouched.setVisible(0 < left < len(videos))
        self._show_flow()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.flow.come_back()

    def hideEvent(self, event: QHideEvent) -> None:
        self.flow.leave()

    def _mode_button(self, kind: type[Questions]) -> QToolButton:
        title, tip = _MODES[kind]
        made = widgets.configure(QToolButton(), checkable=True, text=title, toolTip=widgets.tooltip(tip))
        made.clicked.connect(lambda: self._start(kind))
        return made

    def _lay_out(self) -> None:
        modes = row_of(*self.modes.values(), None, self.unsure_button, self.sure_button, spacing=2)
        self.novelty.hide()
        self.more_button.setToolTip("Play more before and after the moment (Up; Down plays less)")
        self.nothing_button.setToolTip("There is nothing to code here (Delete)")
        for each in (self.more_button, self.nothing_button):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        widgets.column_in(
            self._stage,
            row_of(text_label("What happens at this moment?", "heading"), None, self.progress),
            self.moment,
            self.choices,
            row_of(self.field, self.novelty, stretch=self.field),
            row_of(self.more_button, self.nothing_button, None, self.back_button, self.skip_button),
            stretch=self.moment,
        )
        self._stack.addWidget(self.rest)
        self._stack.addWidget(self._stage)
        side = widgets.configure(QWidget(), fixedWidth=_SIDE_WIDTH)
        widgets.column_in(side, modes, self._stack, self.untouched, self.estimate, stretch=self._stack)
        row = row_of(self.player_slot, side)
        row.setStretchFactor(self.player_slot, 1)
        self.column.addLayout(row)

    def _start(self, kind: type[Questions]) -> None:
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
        flow, round_ = self.flow, self.flow.round
        for kind, mode in self.modes.items():
            mode.setChecked(type(round_) is kind)
        resting = round_ is None or (flow.question is None and flow.fresh)
        self.estimate.set_brief(not resting)
        self.estimate.setVisible(resting or not (round_ and round_.blind))
        self.moment.show_question(flow.question, flow.upcoming)
        if resting:
            self.rest.say(*(round_.ending if round_ else _WELCOME))
            self.start_button.setText("Answer questions" if round_ else "Start answering")
            self._turn_to(self.rest, self.start_button)
        elif round_ is not None:
            self.progress.setText(round_.progress())
            self._show_question()
            self._turn_to(self._stage, self.field)

    def _show_question(self) -> None:
        flow, classes = self.flow, self.session.classes()
        if flow.question is not None:
            note = "Enter" if flow.confidence is None else f"{percent(flow.confidence)} · Enter"
            self.choices.offer(label_choices(classes, [name for name, _ in flow.question.likely]), flow.guess, note)
            self.nothing_button.setText("Nothing · Enter" if flow.guess == NOTHING else "Nothing to code")
        hint = "Or type a label, old or new" if classes else "Type what happens, then Enter"
        self.field.setPlaceholderText(hint if self._letters_type else f"Press {_TYPING_KEY} to type a label")
        self.back_button.setEnabled(flow.can_go_back)

    @property
    def _letters_type(self) -> bool:
        return self._typing or not any(label.key.isalpha() for label in self.session.classes())

    def _begin_typing(self) -> None:
        self._typing = True
        self._show_question()

    def _turn_to(self, page: QWidget, control: QWidget) -> None:
        if self.focusProxy() is not control:
            had_focus = self.hasFocus()
            self._stack.setCurrentWidget(page)
            self.setFocusProxy(control)
            if had_focus:
                control.setFocus()

    def _play(self) -> None:
        if self.isVisible():
            self.flow.play()

    def _mark_novelty(self, text: str) -> None:
        """Flag a name that is not a label yet, so that a typo is noticed."""
        self.novelty.setVisible(bool(text.strip()) and self.field.name() not in self.session.label_colours())

    def _reply(self, label: str | None) -> None:
        if label and self.session.is_point(label):
            self.session.told.emit(f"{label} is a point event, and a question asks for the state around it.")
        elif self.flow.reply(label):
            self._typing = False
            self.field.clear()
            self._show_question()
        self.setFocus()

    def _refuse_letter(self) -> None:
        """The Enter that ends a word typed by mistake must not agree with the guess."""
        self.flow.look_away()
        self.moment.update()
        self.session.told.emit(f"No label has that key. Press {_TYPING_KEY} to type a name.")

    def _action_at_rest(self, event: QKeyEvent) -> Action | None:
        """A label's key that comes just after the last question must not reach the timeline."""
        if self.flow.round and self.session.label_on(typed(event)):
            return lambda: None
        return self.flow.go_back if chord(event) == "Left" and self.flow.can_go_back else None

    def _action_for(self, event: QKeyEvent) -> Action | None:
        keys, character, flow = chord(event), typed(event), self.flow
        if self.field.text().strip() or (self._typing and character.strip()):
            return None
        if event.matches(QKeySequence.StandardKey.Undo) and flow.can_go_back:
            return flow.go_back
        if name := self.session.label_on(character) or self.choices.on_key(keys):
            return partial(self._reply, name)
        if character == _TYPING_KEY:
            return self._begin_typing
        if character.isalpha() and not self._letters_type:
            return self._refuse_letter
        actions: dict[str, Action] = {
            "Return": partial(self._reply, flow.guess) if flow.guess else lambda: None,
            "Left": flow.go_back,
            "Right": partial(self._reply, None),
            "Up": partial(flow.widen, 1),
            "Down": partial(flow.widen, -1),
            "Space": flow.play_or_pause,
            "Del": partial(self._reply, NOTHING),
        }
        return actions.get(keys)
