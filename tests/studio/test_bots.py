"""Which bot plays, and when one is taught."""

import shutil
from pathlib import Path

import pytest
from studio.serving import change

import balance
from balance.players.finding import Catalogue
from balance.studio.open_game import OpenGame
from balance.studio.studies import Asked, Order, needs_teaching


def learn_as_the_studio_would(game):
    (opened := OpenGame(game)).question()
    options = Asked(opened, Order("learn", 1, ""), 1).options()
    balance.learn(**options | {"minutes": None, "budget": 2000})


@pytest.mark.slow
def test_a_second_game_gets_its_own_bot_which_is_taught_again_only_for_new_rules(
    salt_road, learned_pig
):
    shutil.rmtree("scenarios")
    pigs = learned_pig.read_bytes()
    assert needs_teaching(OpenGame("salt-road"))
    learn_as_the_studio_would("salt-road")
    assert learned_pig.read_bytes() == pigs
    assert Catalogue("salt-road").find("learned").path == Path("strategies/salt-road/learned.toml")
    change(salt_road, "Pebble", "Stone")
    change(Path("salt_road.py"), "def turn(", "# A remark.\ndef turn(")
    opened = OpenGame("salt-road")
    assert not needs_teaching(opened) and opened.table["strategies"] == ["learned"]
    change(Path("salt_road.py"), "me.points += stolen", "me.points += 2 * stolen")
    opened.read_again()
    assert needs_teaching(opened)
    opened.remember(strategy="random")
    assert not needs_teaching(OpenGame("salt-road"))


def test_a_choice_that_no_longer_fits_or_a_damaged_memory_gives_the_usual(home):
    OpenGame("pig").remember(strategy="gone", players=9, seat=5)
    opened = OpenGame("pig")
    assert (opened.table["strategies"], opened.table["players"], opened.your_seat) == (
        ["expert"],
        2,
        2,
    )
    Path("runs/studio/pig.json").write_text("{")
    assert OpenGame("pig").your_seat == 1


def test_a_review_of_random_moves_never_says_no_problem(home):
    flags = {"strategies": "random", "players": 2, "n": 20_000, "minutes": 30, "jobs": 1}
    review = balance.review(game="pig", set={"target_points": 400}, **flags)
    assert review.document.verdict.startswith("No verdict: only random moves")
