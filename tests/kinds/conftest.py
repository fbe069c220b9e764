import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def games(home):
    shutil.copytree(Path(__file__).with_name("games"), home, dirs_exist_ok=True)
    shutil.copytree(Path(__file__).parents[2] / "docs" / "examples", home, dirs_exist_ok=True)
