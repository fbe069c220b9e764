import shutil
from pathlib import Path

import pytest


@pytest.fixture
def fete(home):
    """A workspace with the toy game, and the options that play it."""
    shutil.copytree(Path(__file__).with_name("games"), home, dirs_exist_ok=True)
    return {"game": "fete", "jobs": 1}
