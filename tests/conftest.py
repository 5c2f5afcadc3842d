import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty data folder, so that no test reads or writes the user's own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("HEXSPINE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def samples():
    """The folder of players' real files and labelled cases, which are not ours to ship."""
    folder = os.environ.get("HEXSPINE_SAMPLES")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HEXSPINE_SAMPLES names no folder")
    return Path(folder)
