import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def test_data():
    folder = os.environ.get("EGOVIEW_TEST_DATA")
    if not folder:
        pytest.skip("EGOVIEW_TEST_DATA is not set")
    return Path(folder)
