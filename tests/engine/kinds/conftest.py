import shutil
from pathlib import Path

import pytest
from support import BY_MOVES


@pytest.fixture(autouse=True)
def games(home):
    shutil.copytree(Path(__file__).with_name("games"), home, dirs_exist_ok=True)
    shutil.copytree(BY_MOVES, home, dirs_exist_ok=True)
