"""The lines of cards that a review finds, in a game whose best line is known."""

from pathlib import Path

import pytest

import balance

LOOMS = """
from balance import kit

class Ware(kit.Card):
    points: kit.Whole = kit.column(ge=0, le=9, description="For each copy")
    bonus: kit.Whole = kit.column(ge=0, le=9, description="For each card that has a bonus")
    tags: kit.Words = kit.column((), description="Its trade")

class Player(kit.Player):
    offer = kit.pile(seen_by=kit.OWNER)
    shelf = kit.pile(seen_by=kit.EVERYONE)

class Table(kit.Table):
    deck = kit.deck(Ware)
    players = kit.seats(Player)

def turn(rules, table, me):
    table.deck.draw(me.offer, 3)
    me.offer.move(me.choose("keep {card}", me.offer), me.shelf)
    me.offer.move_all_to(table.deck)
    table.deck.shuffle()

def score(rules, table, player):
    linked = sum(rules.bonus[card] > 0 for card in player.shelf)
    return player.shelf.total(rules.points) + linked * player.shelf.total(rules.bonus)

GAME = kit.Game(
    name="looms", table=Table, turn=turn, rounds=6, score=score,
    groups=(kit.Group("Card", "Wares", got_by="chosen"),),
)
"""
TRADES = {"Silk": (1, 0), "Wool": (3, 0), "Hemp": (3, 0), "Flax": (3, 0)}


def weaver(view, move):
    return view.rules.points[move.card] + 7 * view.rules.bonus[move.card]


def review_with(trades):
    Path("looms.py").write_text(LOOMS)
    rows = [
        f"{tag} {n},20,{points + n},{bonus},{tag}"
        for tag, (points, bonus) in trades.items()
        for n in (0, 1)
    ]
    Path("looms-cards").mkdir()
    Path("looms-cards/cards.csv").write_text("\n".join(["name,copies,points,bonus,tags", *rows]))
    run = balance.review(game="looms", strategy=weaver, players=2, n=1024, minutes=30, jobs=1)
    answer = run.to_dict()
    told = [each["sentence"] for each in answer["problems"] if "line of cards" in each["sentence"]]
    return {line["name"]: line for line in answer["lines"]}, [t for t in told if "cannot" not in t]


@pytest.mark.slow
def test_a_line_that_winners_need_is_dominant(home):
    lines, (told,) = review_with(TRADES | {"Silk": (1, 2)})
    assert told.startswith("One line of cards is the way to win") and ": Silk." in told
    assert lines["Silk"]["barred"]["high"] < -0.4 and lines["Wool"]["barred"]["low"] > -0.1


@pytest.mark.slow
def test_a_line_that_cannot_pay_is_dead(home):
    _, (told,) = review_with(TRADES)
    assert told.startswith("A line of cards does not pay") and "Silk (Silk 0 and Silk 1)" in told


@pytest.mark.slow
def test_lines_that_pay_alike_are_neither(home):
    lines, told = review_with(TRADES | {"Silk": (3, 0)})
    assert {*lines} >= {*TRADES} and not told
