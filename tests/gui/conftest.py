import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QThread

from egoview import Project
from egoview.gui.common.qt_session import QtSession
from egoview.gui.common.theme import theme
from egoview.gui.player.playback import Playback
from tests.gui.driving import User


def delete_now(owner):
    running = [thread for thread in owner.findChildren(QThread) if thread.isRunning()]
    assert not running, "a thread outlived its owner"
    owner.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def themed(qapp):
    theme.apply("light")
    before = {thread for thread in threading.enumerate() if not thread.daemon}
    yield
    assert {thread for thread in threading.enumerate() if not thread.daemon} <= before


@pytest.fixture
def open_session(themed):
    """Makes sessions over open projects, and closes them. `session.errors` lists the sentences shown to the user."""
    sessions, owner = [], QObject()

    def open_session(project):
        session = QtSession(project, Playback(owner), owner)
        session.errors = []
        session.failed.connect(session.errors.append)
        sessions.append(session)
        return session

    yield open_session
    for session in sessions:
        session.close()
    delete_now(owner)
    assert not any(session.errors for session in sessions), (
        "a test that expects an error takes it out of session.errors"
    )


@pytest.fixture
def session(open_session, analysed_path):
    return open_session(Project.open(analysed_path))


@pytest.fixture
def show(qtbot, session):
    """Shows a widget as an active window of its own, until the test ends."""
    widgets = []

    def show(widget, width=420, height=480):
        widgets.append(widget)
        widget.resize(width, height)
        with qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    yield show
    session.close()
    for widget in widgets:
        widget.close()
        delete_now(widget)


@pytest.fixture
def open_window(themed, qtbot):
    """Makes real windows, each with a `User` at it, and closes them."""
    users = []

    def open_window(*paths):
        users.append(User(qtbot))
        users[-1].open(*paths)
        return users[-1]

    yield open_window
    for user in users:
        complaints = user.complaints
        user.window.close()
        delete_now(user.window)
        assert complaints == [], "a test that expects an error takes it out of user.complaints"


@pytest.fixture
def user(open_window, analysed_path):
    """At a window on the analysed sample, whose videos have 15 frames a second."""
    return open_window(analysed_path)
