"""What a coding comes to: time budgets, agreement, figures and the report."""

from egoview.project.analysis.runner import AnalysisRunner
from egoview.project.coding import Coding
from egoview.project.footage.library import Footage
from egoview.project.history import History
from egoview.project.suggestions.suggester import Suggester


class Results:
    def __init__(
        self, history: History, footage: Footage, runner: AnalysisRunner, suggester: Suggester, coding: Coding
    ) -> None:
        self._history = history
        self._footage = footage
        self._runner = runner
        self._suggester = suggester
        self._coding = coding

    def time_budget(self) -> None:
        raise NotImplementedError

    transitions = agreement = save_figure = report = time_budget
