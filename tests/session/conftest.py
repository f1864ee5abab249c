import pytest

from egoview import Project
from egoview.session import Session
from egoview.session.runtime import Runtime


class StoppedClock(Runtime):
    """Timers run out only when the test says so."""

    def __init__(self):
        super().__init__()
        self._later = []

    def post_later(self, milliseconds, call):
        self._later.append(call)

    def let_time_pass(self):
        due, self._later = self._later, []
        for call in due:
            call()


@pytest.fixture
def open_session():
    """Makes sessions over open projects, and closes them. `session.errors` lists the sentences shown to the user."""
    sessions = []

    def open_session(project):
        session = Session(project, StoppedClock())
        session.errors = []
        session.failed.connect(session.errors.append)
        sessions.append(session)
        return session

    yield open_session
    for session in sessions:
        session.close()
    assert not any(session.errors for session in sessions), "a test that expects an error takes it out of the list"


@pytest.fixture
def session(open_session, analysed_path):
    return open_session(Project.open(analysed_path))
