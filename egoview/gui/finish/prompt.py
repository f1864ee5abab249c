"""What the guided pass asks: the action's label, and then each of its modifiers."""

from functools import partial

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from egoview.gui.common import Action, Keys, QtSession, widgets
from egoview.gui.common.choices import Choices
from egoview.gui.common.keys import chord, typed
from egoview.labels import NOTHING, Segment
from egoview.session.choices import label_choices, value_choices
from egoview.session.guided_pass import GuidedPass
from egoview.wording import length, percent


class Prompt(QWidget):
    def __init__(self, session: QtSession, guided: GuidedPass, home: QWidget) -> None:
        """`home` has the focus while nothing is being typed."""
        super().__init__()
        self._session, self._guided, self._home = session, guided, home
        self._asked = ""
        """The modifier whose values are on offer."""
        self.heading = widgets.ElidedLabel("title")
        self.about = widgets.ElidedLabel("muted")
        self.choices = Choices(columns=3)
        self.field = widgets.LabelField(session)
        labels = self.field.names
        self.field.names = lambda: guided.values() if guided.unasked else labels()
        widgets.column_in(self, self.heading, self.about, self.choices, self.field, None).setSpacing(4)
        Keys(self.field, self._action_in_field)
        Keys(home, self._action_at_home)
        self.choices.chosen.connect(self._give)
        self.field.entered.connect(self._give)
        self.field.escaped.connect(self._leave_field)
        for signal in (guided.changed, session.edited):
            signal.connect(self._follow)

    def _follow(self) -> None:
        guided, action = self._guided, self._guided.action
        asked = guided.unasked[0].name if guided.unasked else ""
        if asked != self._asked:
            self._asked = asked
            self.field.clear()
            (self.field if asked else self._home).setFocus()
        if action is None:
            return
        name = "Nothing to code" if action.label == NOTHING else action.label
        given = [value for own, value in action.modifiers.items() if value and own != asked]
        given = given or [f"{value}?" for value in guided.likeliest_values()]
        self.heading.setText(" · ".join([name, *given]) + (f": which {asked}?" if asked else ""))
        self.about.setText(self._describe(action))
        if asked:
            values = guided.values()
            self.choices.offer(value_choices(values), next(iter(values), None), "Enter")
            self.field.setPlaceholderText(f"Type any {asked}, or press Delete for none")
        else:
            self.choices.offer(label_choices(self._session.classes(), [action.label]), action.label)
            self.field.setPlaceholderText("Press / to type a label")

    def _describe(self, action: Segment) -> str:
        guided = self._guided
        if guided.confirming and not guided.unasked:
            return "Playing to its end first. Enter again does not wait."
        sure = "" if action.confidence is None else f"{percent(action.confidence)} sure"
        known = action.label == NOTHING or action.label in self._session.label_colours()
        state = "checked before" if action.checked else sure if known else "a new label"
        checked = f"{percent(self._session.checked_share(action.video))} of {action.video} is checked"
        return " · ".join(filter(None, [length(action.end - action.start), state, checked]))

    def _give(self, name: str) -> None:
        self.field.clear()
        if self._guided.unasked:
            self._guided.give_value(name)
        else:
            self._guided.set_label(name)
            self._home.setFocus()

    def _leave_field(self) -> None:
        self.field.clear()
        self._home.setFocus()
        self._guided.hold()

    def _action_at_home(self, event: QKeyEvent) -> Action | None:
        """The labels' own keys are the window's. These are the keys that labels without one have borrowed."""
        name = None if typed(event) else self.choices.on_key(chord(event))
        return partial(self._give, name) if name else None

    def _action_in_field(self, event: QKeyEvent) -> Action | None:
        if self.field.text() or not self._guided.unasked:
            return None
        if value := self.choices.on_key(typed(event)):
            return partial(self._give, value)
        actions: dict[str, Action] = {"Return": self._guided.confirm, "Del": partial(self._give, "")}
        return actions.get(chord(event))
