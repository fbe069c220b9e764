import shutil
from pathlib import Path

import polars as pl
import pytest

from balance.players.notebook import DEFINED

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


@pytest.fixture(autouse=True)
def _forget_notebook_strategies():
    yield
    DEFINED.clear()


@pytest.fixture
def write(home):
    """Writes text or bytes to a path in the working folder."""

    def call(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return call


@pytest.fixture
def rows(cli):
    """Sweeps a few games and returns the stored rows, without the strategies' labels."""

    def call(*arguments, n=40):
        done = cli("sweep", *arguments, "--n", n, "--jobs", 1, "--no-report", "--json")
        assert done.code == 0, done.err
        games = pl.read_parquet(f"{done.json['run']}/games/*.parquet")
        return games.drop("strategy").sort("cell", "game", "seat").to_dicts()

    return call


@pytest.fixture
def bazaar(home):
    """The tutorial's game, sheet and strategy, in the working folder."""
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    return Path("bazaar.py")
