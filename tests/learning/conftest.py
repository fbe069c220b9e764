import contextlib
import shutil
from pathlib import Path

import pytest

import balance


@pytest.fixture
def own_games(home):
    """Guilds, Tricks and Heap, in the working folder."""
    shutil.copytree(Path(__file__).with_name("games"), home, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def _trained_once(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("trained")):
        balance.learn(game="pig", strategy="greedy", budget=4000, jobs=1)
    return folder / "strategies"


@pytest.fixture
def learned_pig(home, _trained_once):
    """The weights of a briefly trained `learned` for Pig, in the working folder."""
    shutil.copytree(_trained_once, home / "strategies")
    return Path("strategies/learned.npz")
