from pathlib import Path

import pytest
from studio.serving import Served

from balance.games import find_game

SCENARIO = """# Keep this line.
game = "farmers"
cards = "../cards/farmers"
n = 2000

[set]
target_points = 20  # And this remark.
"""


@pytest.fixture
def sheet(home):
    """The printed cards, in a small workspace."""
    Path("scenarios").mkdir()
    Path("scenarios/farmers.toml").write_text(SCENARIO)
    (path := Path("cards/farmers/cards.csv")).parent.mkdir(parents=True)
    path.write_bytes((find_game("farmers").load().sheet_folder / "cards.csv").read_bytes())
    return path


@pytest.fixture
def serve(home):
    started = []

    def start():
        started.append(Served())
        return started[-1]

    yield start
    for each in started:
        each.stop()
