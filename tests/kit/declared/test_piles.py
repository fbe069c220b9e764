"""How cards move, and what a seat remembers of them."""

import re

import pytest
from kit.declared.inline import game_of, hold, start

import balance
from balance import BadInput


@pytest.mark.parametrize(
    ("turn", "known"),
    [
        ("pass", [0, 2, 0]),
        ("me.look_at(me.next.hand); me.look_at(me.next.hand)", [2, 2, 0]),
        ("me.next.hand.reveal(7)", [1, 2, 1]),
        ("me.next.hand.reveal(7); me.next.hand.move(7, table.discards)", [0, 1, 0]),
        ("me.next.hand.reveal(); me.next.hand.move(5, table.covered)", [0, 2, 0]),
        ("me.next.hand.reveal(); me.next.hand.move(5, me.hand)", [2, 2, 0]),
        ("table.discards.add(7); table.discards.move(7, me.next.hand)", [1, 3, 1]),
        ("me.hand.add(7); me.hand.swap(me.next.hand)", [1, 1, 0]),
        ("me.hand.add(7); table.pass_on('hand')", [1, 1, 0]),
        ("table.deck.add(7); me.look_at(table.deck, 1); table.deck.draw(me.next.hand)", [1, 3, 0]),
        ("table.deck.add(7); table.deck.reveal(); table.deck.shuffle()", [0, 2, 0]),
    ],
)
def test_how_many_sevens_each_seat_knows_seat_two_to_hold(turn, known):
    position = start(f'me.choose("go")\n{turn}', cards="[1] * 12")
    hold(position, 1, 7, 5, 7)
    position.apply("go")
    assert [position.view(seat).hand_known(1, 7) for seat in range(3)] == known


@pytest.mark.parametrize(
    ("turn", "left"),
    [
        ("table.deck.move(table.deck.top, me.hand)", [7, 5, 7, 6]),
        ("table.deck.move(table.deck.top, table.deck, under=True)", [7, 7, 5, 7, 6]),
        ("table.deck.move_at(0, me.hand)", [5, 7, 6, 7]),
    ],
)
def test_of_several_copies_the_one_that_is_meant_moves(turn, left):
    position = start(f'me.choose("go")\n{turn}')
    position.table.deck.clear()
    for card in (7, 5, 7, 6, 7):
        position.table.deck.add(card)
    position.apply("go")
    assert [*position.table.deck] == left


@pytest.mark.parametrize("verb", ["deal", "draw"])
@pytest.mark.parametrize(("count", "last"), [(0, 0), (1, 7), (2, 5)])
def test_dealing_and_drawing_give_the_last_card(verb, count, last):
    position = start(f'me.choose("go")\nme.points = table.deck.{verb}(me.tableau, {count})')
    for card in (5, 7):
        position.table.deck.add(card)
    position.apply("go")
    assert position.table.players[0].points == last


@pytest.mark.parametrize(("look", "known"), [("pass", 0), ("me.look_at(table.deck, 1)", 7)])
def test_a_lucky_guess_does_not_show_a_card(look, known):
    position = start(f"""
        me.choose("go")
        {look}
        me.choose("guess {{card}}", (7,))
        table.deck.move(table.deck.top, table.covered)
    """)
    position.table.deck.add(7)
    position.apply("go")
    position.apply("guess card 7")
    assert position.view(0).covered_known == known


def test_a_peek_outlasts_burying_the_top_card():
    position = start("""
        me.look_at(table.deck, top=2)
        me.choose("go")
        table.deck.move(table.deck.top, table.deck, under=True)
    """)
    *rest, second, top = position.table.deck
    position.apply("go")
    known = [position.view(0).deck_known(depth) for depth in range(len(rest) + 2)]
    assert known == [second, *[0] * len(rest), top]


def test_a_pile_that_is_shuffled_into_itself_keeps_its_cards():
    assert len(start('table.omens.shuffle_in(table.omens); me.choose("go")').table.omens) == 4


def test_decks_with_the_same_cards_are_not_gathered():
    with pytest.raises(ValueError, match="cannot tell whose"):
        start("table.gather(table.omens)", cards="range(15, 25)")


def test_a_loop_may_take_cards_from_a_copy_of_its_pile_and_not_from_the_pile():
    loop = 'for card in {}:\n    me.hand.move(card, me.tableau)\nme.choose("go")'
    assert not start(loop.format("[card for card in me.hand]")).table.players[0].hand
    with pytest.raises(BadInput, match=re.escape("Loop over [card for card in me.hand]")):
        game_of(loop.format("me.hand"))


def test_a_card_is_named_only_to_those_who_see_it():
    position = start("""
        me.hand.move(me.choose("hide {card}", me.hand), me.next.hand)
        me.choose("guess {card}", (3,))
        me.choose("plan {number}", (4,), secretly=True)
    """)
    hold(position, 0, 7)
    for move in ("hide card 7", "guess card 3", "plan 4"):
        position.apply(move)
    told = [" ".join(position.story(seat)[4:]) for seat in range(3)]
    assert [each.count("ard 7") for each in told] == [2, 1, 0]
    assert [("guess card 3" in each, "plan 4" in each) for each in told][::2] == [(1, 1), (1, 0)]


def test_cards_of_two_decks_never_change_places():
    game = game_of('table.omens.draw(me.hand)\nme.choose("go")')
    position, omens = balance.start(game, 3), set()
    position.apply("go")
    for key in range(20):
        position.table.chance_key = key
        game.redeal(position.rules, position.table, 1)
        (omen,) = (card for card in position.table.players[0].hand if card > 20)
        omens.add(omen)
        assert max(position.table.deck) < 20
    assert len(omens) == 3
