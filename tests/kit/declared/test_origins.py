"""Which chosen cards the other seats are told of."""

import pytest
from kit.declared.inline import game_of

import balance

HELPERS = """
def held(me):
    return [card for card in me.hand]

def offer(me, card):
    me.may("keep {card}", card)

def plays(me):
    for card in me.hand:
        yield "play {card}", card
    for card in range(7, 9):
        yield "claim {card}", card
"""


def heard(turn, *moves):
    """By seat 2, when seat 1 holds a 7 and a 5, and there is a 7 in the discards."""
    position = balance.start(game_of(f'me.choose("go")\n{turn}\nme.choose("stop")', HELPERS), 3)
    hand = position.table.players[0].hand
    hand.clear()
    for pile, card in ((hand, 7), (hand, 5), (position.table.discards, 7)):
        pile.add(card)
    position.table.deck.add(7)
    for move in ("go", *moves):
        position.apply(move)
    lines = [line.strip() for line in position.story(1)]
    return [line[8:-1] for line in lines if line.startswith("Seat 1: ")][1:]


@pytest.mark.parametrize("claim", [7, 8])
def test_a_true_claim_sounds_like_a_bluff(claim):
    hide = "\nme.hand.move(card, table.covered)"
    two = 'card = me.choose("play {card}", me.hand)\nme.choose("claim {card}", range(1, 9))'
    one = 'card, _ = me.choose("{card} as {card}", [(c, d) for c in me.hand for d in range(1, 9)])'
    moves = "play card 7", f"claim card {claim}"
    assert heard(two + hide, *moves) == ["play a card", f"claim card {claim}"]
    assert heard(one + hide, f"card 7 as card {claim}") == [f"a card as card {claim}"]


@pytest.mark.parametrize(
    "turn",
    [
        'card = table.deck.draw(me.hand)\nme.may("keep {card}", card)',
        'one, other = me.hand[0], 8\nme.choose("keep {card}", [one, other])',
        'me.choose("keep {card}", held(me))',
        'few = me.hand\nfew = [c for c in few if c]\nme.choose("keep {card}", few)',
        "offer(me, me.hand[0])",
        'cards = [8]\ncards.append(me.hand[0])\nme.choose("keep {card}", cards)',
        'for card in range(1):\n    card = me.hand[0]\n    me.may("keep {card}", card)',
        'me.choose({"keep {card}": me.hand, "name {card}": range(1, 9)})',
        'me.choose("keep {card}", me.hand)\nme.hand.move(7, table.covered)',
        'me.look_at(table.deck, 1)\nme.may("keep {card}", table.deck.top)',
    ],
)
def test_a_card_that_may_be_hidden_is_not_named(turn):
    assert heard(turn, "keep card 7") == ["keep a card"]


@pytest.mark.parametrize(
    "turn",
    [
        'me.choose("claim {card}", me.hand, aloud=True)',
        'me.choose("claim {card}", [c for c in range(1, 9) if c in me.hand])',
        'me.choose("claim {card}", table.discards)',
        'cheap = [card for card in table.discards if card]\nme.choose("claim {card}", cheap)',
        'card = table.deck.draw(me.tableau)\nme.may("claim {card}", card)',
        'for card in table.discards:\n    me.may("claim {card}", card)',
        'few = table.discards\nfew = [c for c in few if c]\nme.choose("claim {card}", few)',
        "me.choose(plays(me))",
    ],
)
def test_a_card_that_is_spoken_of_or_lies_open_is_named(turn):
    assert heard(turn, "claim card 7") == ["claim card 7"]


def test_each_part_goes_by_its_own_origin():
    turn = """\
pairs = [(claim, card) for claim in range(7, 9) for card in me.hand]
me.choose("claim {card} with {card}", pairs)"""
    assert heard(turn, "claim card 7 with card 7") == ["claim card 7 with a card"]
