"""What a seat is told never depends on what it cannot see."""

import random
from dataclasses import replace

import pytest
from support import game_named

import balance
from balance.engine.asking import forget_commitments
from balance.engine.verify.questioning import snapshot
from balance.games import game_names
from balance.games.growing_season.state import Event
from balance.kit.core.records import copy_of

MODES = [
    pytest.param(name, *mode, id=f"{name} {number}")
    for name in game_names()
    if (game := game_named(name)).can_redeal
    for number, mode in enumerate([(game.min_players, {}), (game.max_players, {}), *game.modes])
]
QUICK = {"board": "quick", "advanced_upgrades": True}
MOVES_TRIED, EARLY_STEPS, LATER_LOOKS = 8, 9, 4


def dealt_afresh(game, position, seat, key):
    """With the same luck still to come, so that only what lies hidden differs."""
    twin = position.copy()
    table, before = twin.table, copy_of(position.table)
    table.chance_key = key
    for source in range(len(table.draws)):
        table.draws[source] = 0
    game.redeal(twin.rules, table, seat)
    table.chance_key = before.chance_key
    for source in range(len(table.draws)):
        table.draws[source] = before.draws[source]
    return twin


def as_it_seems(game, position, seat):
    """The same for two tables that differ only in what the seat cannot see."""
    table = dealt_afresh(game, position, seat, 1).table
    forget_commitments(table)
    return repr(snapshot(table) | {"draws": None})


def leaks_in(game, position, seat, chance):
    """A step on, by several moves on two deals, tables that seem alike name the same cards."""
    twin = dealt_afresh(game, position, seat, chance.getrandbits(60))
    assert twin.show(seat) == position.show(seat)
    if seat == position.seat:
        assert twin.legal_moves() == position.legal_moves()
    told, known = {}, len(position.story(seat))
    names = [card.name for card in position._context.cards]
    # Those who have committed to a card must still hold it.
    for start in (position,) if position.awaits_reveal else (position, twin):
        moves = start.legal_moves()
        for move in moves[: 1 if seat == position.seat else MOVES_TRIED]:
            (after := start.copy()).apply(move)
            if not after.is_over:
                story = "\n".join([*after.story(seat)[known:], after.show(seat)])
                first = told.setdefault(as_it_seems(game, after, seat), story)
                if any(first.count(name) != story.count(name) for name in names):
                    yield first, story


def leaks(game, players, changes):
    chance, position = random.Random(0), balance.start(game, players, set=changes)
    for step in range(EARLY_STEPS + 10 * LATER_LOOKS):
        if position.is_over:
            return
        if step < EARLY_STEPS or step % 10 == 0:
            yield from leaks_in(game, position, (position.seat + 1 + step % 2) % players, chance)
        position.apply(chance.choice(position.legal_moves()))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players", "changes"), MODES)
def test_a_seat_is_told_the_same_whatever_it_cannot_see(name, players, changes):
    assert [*leaks(game_named(name), players, changes)] == []


def test_a_story_that_names_the_card_thrown_out_is_caught():
    game = game_named("growing-season")
    story = game.story | {Event.DRAFTS: balance.kit.public(game.story[Event.DRAFTS])}
    first, _ = next(leaks(replace(game, story=story), 3, QUICK))
    assert "throws out" in first


def test_only_the_drafter_is_told_what_was_thrown_out():
    position = balance.start("growing-season", 2, set={"board": "quick"})
    for _ in range(2):
        position.apply(position.legal_moves()[0])
    drafts = [line for line in position.story(0) if "drafts" in line]
    assert ["throws out" in line for line in drafts] == [True, False]


@pytest.mark.parametrize("players", [2, 3])
def test_search_cannot_place_a_card_that_another_threw_out(players):
    game = game_named("growing-season")
    position = balance.start(game, players, set=QUICK)
    for _ in range(2 * players):
        position.apply(position.legal_moves()[0])
    deals = [[*dealt_afresh(game, position, 0, key).table.draft_discards] for key in range(30)]
    is_known = [len({*cards}) == 1 for cards in zip(*deals, strict=True)]
    # With two, the first hand comes back, which shows what the other took from it.
    own = [place % players == 0 for place in range(2 * players)]
    assert is_known == ([True, False, True, True] if players == 2 else own)
