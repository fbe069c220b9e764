import threading

import pytest
from runs.harness import PATIENCE_SECONDS

from balance.runs import workers


@pytest.fixture
def parent_held(monkeypatch):
    """Starts workers at once, and holds this process's first block until the event is set."""
    release, in_background = threading.Event(), workers.in_background

    def held(work):
        def when_released():
            assert release.wait(PATIENCE_SECONDS)
            return work()

        return in_background(when_released)

    monkeypatch.setattr(workers, "_SECONDS_BEFORE_WORKERS", 0)
    monkeypatch.setattr(workers, "in_background", held)
    yield release
    release.set()
