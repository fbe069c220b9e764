"""What a person is shown, and whether a move does what it is said to do."""

import random
import re
from dataclasses import replace

import pytest
from support import game_named

import balance
from balance import kit
from balance.games import shipped_games

MODES = [
    (name, *mode) for name in shipped_games() for mode in [(2, {}), *game_named(name).modes[:6]]
]
PROMISES = {
    r"Pays ([1-9]\d*) to you": r"Seat {seat} earns {0} point",
    r"Seat (\d) loses (.*?)\.": r"Seat {0} loses {1}",
    r"^Pay (\d+)(?: to seat \d)?\. Pays": r"Seat {seat} buys .* for {0} coin",
    r"^\D+ pays (\d+)\. Uses": r"Seat {seat} harvests .* for {0} coin",
    r" pays (\d+), and then": r"and gathers {0} coin",
    r"Sell your catch for (\d+)": r"comes ashore with {0} coin",
    r"Bank (\d+),": r"holds and banks {0}\.",
}


def scenes(name, players, changes, most=150):
    chance, position = random.Random(1), balance.start(name, players, set=changes)
    while not position.is_over and (most := most - 1):
        scene, seat, told = position.scene(position.seat), position.seat, len(position.story())
        option = chance.choice(scene.options)
        position.apply(option.words)
        yield scene, option, seat + 1, "\n".join(position.story()[told:])


@pytest.mark.parametrize(("name", "players", "changes"), MODES)
def test_every_move_is_explained_and_does_what_is_said(name, players, changes):
    for scene, option, seat, story in scenes(name, players, changes):
        assert scene.goal and scene.question and all(each.does for each in scene.options)
        assert len({each.label for each in scene.options}) == len(scene.options)
        for promise, kept in PROMISES.items():
            if found := re.search(promise, option.does):
                assert re.search(kept.format(*map(re.escape, found.groups()), seat=seat), story)


def test_fishing_shows_the_line_and_the_catch_and_the_solo_game_its_rival():
    played = scenes("growing-season", 1, {"side_deck": "fishing"}, 400)
    scene = next(each for each, *_ in played if each.question.startswith("Cast again"))
    shown = "\n".join(scene.layout.lines())
    assert re.search(r"Fishing\n  Line left: [\d.]+\n  Catch: .*Fish", shown)
    assert re.search(r"NATSUME\n  Squares filled: \d of 10", shown)
    assert [each.label for each in scene.options] == ["come ashore", "cast again"]


def test_a_crop_shows_its_type():
    plot = balance.start("three-seeds").scene(0).layout.areas[1]
    assert re.match(r"[\w ]+, bonus \d\. Takes", plot.items[0].cards[0].text)


def test_a_designers_game_gets_all_from_what_it_declares(designs):
    position = balance.start("guilds")
    assert position.scene(0).question == "Bid a number or pass?"
    while "buy" not in position.legal_moves()[-1]:
        position.apply("pass")
    scene = position.scene(position.seat)
    assert scene.goal == "Have the highest score after 8 rounds."
    assert re.match(r"Costs \d\. type \w+, .*effect ", scene.options[-1].does)
    assert [each.title for each in scene.layout.areas] == ["", "Seat 1 (you)", "Seat 2"]
    assert not position.scene(1).options


def test_a_show_of_plain_lines_still_has_its_cards_described():
    def show(view, name):
        yield f"You hold {name(view.hand)}"
        yield kit.Shown("Points", view.my_points, at=view.seat)

    position = balance.start(replace(game_named("farmers"), show=show), seed=3)
    assert (
        position.show() == "You hold Hogs, Maintenance, Barn, Tomatoes\nSeat 1 (you)\n  Points: 10"
    )
    assert position.scene(0).layout.mentioned[0] == ("Hogs", 1, "Animal, Pork.")
