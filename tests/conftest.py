import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.windows import files_in_use_are_locked

QUICK = 0.1
"""A training schedule short enough for tests."""

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The tests run in several processes, whose numerical libraries would otherwise each take every core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def test_data():
    folder = os.environ.get("EGOVIEW_TEST_DATA")
    if not folder:
        pytest.skip("EGOVIEW_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps every test out of the user's own projects and settings."""
    monkeypatch.setenv("EGOVIEW_HOME", str(tmp_path_factory.mktemp("home") / "egoview"))


@pytest.fixture(autouse=True)
def as_on_windows():
    with files_in_use_are_locked():
        yield


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Two generated videos of 24 s, each with its true labels in NAME.csv. Only to be read."""
    from egoview.video.sample import write_sample

    return write_sample(tmp_path_factory.mktemp("sample"), videos=2, seconds=24, size=(128, 72))


@pytest.fixture(scope="session")
def analysed_original(tmp_path_factory, sample):
    from egoview import Project

    path = tmp_path_factory.mktemp("analysed") / "sample.egoview"
    with Project.create(path) as project:
        project.add_videos(sample)
        project.analyze(device="cpu", schedule=QUICK)
    return path


@pytest.fixture
def analysed_path(analysed_original, tmp_path):
    """The test's own copy of an analysed project over `sample`."""
    return shutil.copytree(analysed_original, tmp_path / "sample.egoview")


@pytest.fixture
def analysed(analysed_path):
    from egoview import Project

    with Project.open(analysed_path) as project:
        yield project


@pytest.fixture
def project(tmp_path, sample):
    """A project over `sample` that has not been analysed."""
    from egoview import Project

    with Project.create(tmp_path / "work.egoview") as project:
        project.add_videos(sample)
        yield project


@pytest.fixture
def write_protected(monkeypatch):
    """Makes a folder read-only. Root may write anywhere, so it is also told what any other user would be."""
    access, protected = os.access, []

    def protect(folder):
        protected.extend([folder, *folder.rglob("*")])
        for path in protected:
            path.chmod(path.stat().st_mode & ~0o222)

    monkeypatch.setattr(
        os, "access", lambda path, mode, **how: access(path, mode, **how) and not (mode & os.W_OK and path in protected)
    )
    yield protect
    for path in protected:
        path.chmod(path.stat().st_mode | 0o200)
