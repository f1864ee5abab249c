"""A simulated user's accuracy against the number of answers."""

from matplotlib.figure import Figure

from egoview.evaluation.answering import AnswerScores
from egoview.reports.figures.page import GREY, new_figure, width_of
from egoview.reports.look import Look


def draw_answer_curve(scores: AnswerScores, look: Look) -> Figure:
    figure = new_figure(look, width_of(look, wide=False), 2.4)
    axes, questions = figure.subplots(), [point.questions for point in scores.budgets]
    axes.plot(questions, [point.with_model.accuracy for point in scores.budgets], "o-", ms=3, label="suggestions")
    baseline = [point.without_model.accuracy for point in scores.budgets]
    axes.plot(questions, baseline, "s--", ms=3, color=GREY, label="no model: the nearest of evenly spaced answers")
    axes.set(xlabel="Answers of a simulated user", ylabel="Frame accuracy", xlim=(0, None), ylim=(0, 1.02))
    axes.grid()
    axes.legend(loc="lower right")
    return figure
