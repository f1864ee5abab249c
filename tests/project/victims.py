"""Work for child processes that the tests kill."""

from itertools import count

from egoview import Project
from egoview.project.analysis import pipeline  # noqa: F401  Loaded once, by the fork server.
from tests.conftest import QUICK


def edit(path, pipe):
    """Label on from the last stored number, reporting each number once its call has returned."""
    with Project.open(path) as project:
        last = max((int(segment.note) for segment in project.labels()), default=-1)
        pipe.send(last)
        for number in count(last + 1):
            with project.step("Numbered"):
                start = number % 200 / 10
                project.set_label(project.videos[0], start, start + 0.05, f"label {number % 7}")
                [drawn] = [segment for segment in project.labels() if segment.start == start]
                project.annotate(drawn, note=str(number))
            pipe.send(number)


def export(path, pipe):
    with Project.open(path) as project:
        pipe.send(None)
        while True:
            project.export(path.parent / "labels.json")


def analyze(path, pipe):
    with Project.open(path) as project:
        pipe.send(None)
        project.analyze(device="cpu", schedule=QUICK)
        pipe.send(None)


def hold(path, pipe):
    with Project.open(path):
        pipe.send(None)
        pipe.recv()
