import threading

import pytest
from runs.harness import PATIENCE_SECONDS

from balance.runs import crew


@pytest.fixture
def parent_held(monkeypatch):
    """Hires workers at once, and holds this process's first block until the event is set."""
    release, in_background = threading.Event(), crew.in_background

    def held(work):
        def when_released():
            assert release.wait(PATIENCE_SECONDS)
            return work()

        return in_background(when_released)

    monkeypatch.setattr(crew, "_SECONDS_BEFORE_HIRING", 0)
    monkeypatch.setattr(crew, "in_background", held)
    yield release
    release.set()
