"""What every shipped game must pass. `RECORD=1 pytest` writes the playthroughs afresh."""

import os
from pathlib import Path

import pytest
from support import Games, game_named, player_for

from balance.engine.telling import tell_events
from balance.engine.verify.conformance import check_setup, setups_to_check
from balance.games import game_names
from balance.players.finding import Catalogue

NAMES = game_names()
MODES = [
    pytest.param(name, setup, id=f"{name}: {words}")
    for name in NAMES
    for words, setup in setups_to_check(game_named(name))
]


def every_strategy(game):
    return [player_for(game, found.name) for found in Catalogue(game.name).files]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "setup"), MODES)
def test_conformance(name, setup):
    game = game_named(name)
    assert check_setup(game, setup, 6, every_strategy(game)) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_every_shipped_strategy_compiles(name):
    game, notes = game_named(name), []
    for found in Catalogue(name).files:
        player_for(game, found.name, warn=notes.append)
    assert notes == []


@pytest.mark.parametrize("name", NAMES)
def test_recorded_playthrough(name):
    games = Games(name, ["greedy", "greedy"], 1, logged=True)
    lines = tell_events(game_named(name), games.cards, games.played.log)
    told = "".join(f"{line}\n" for line in lines if line)
    path = Path(__file__).with_name("playthroughs") / f"{name}.txt"
    if os.environ.get("RECORD"):
        path.write_text(told)
    assert told == path.read_text()
