"""What a learned player is told of the last few moves."""

import pytest

import balance
from balance.games import find_game
from balance.kit.state import forget_secrets
from balance.players.learned.history import history_for

GAME = """
from balance import kit


class Player(kit.Player):
    hand = kit.pile(seen_by=kit.OWNER)
    points = kit.field(int)


class Table(kit.Table):
    deck = kit.deck(range(1, 9))
    hidden = kit.pile(seen_by=kit.NOBODY)
    players = kit.seats(Player)


def turn(rules, table, me):
    table.deck.draw(me.hand, 2)
    me.hand.move(me.choose("hide {card}", me.hand), table.hidden)
    me.choose("claim {number}", range(3), secretly=table.turns == 1)
    table.choose_all("vote {number}", lambda player: range(5, 7))


GAME = kit.Game(name="claims", table=Table, turn=turn, rounds=2)
"""


def told(position, seat):
    view = position.view(seat)
    return history_for(find_game("claims").load())(view._rules, view._table, seat)


def everything(history):
    by_seat = (history.card, history.number)
    return [*map(history.move, range(6)), *(read(seat) for read in by_seat for seat in (0, 1))]


@pytest.fixture
def position(write):
    write("claims.py", GAME)
    return balance.start("claims")


def test_a_hidden_card_and_a_secret_choice_are_known_only_to_their_player(position):
    seen = []
    for way in (0, 1):
        line = position.copy()
        for _ in range(2):
            line.apply(line.legal_moves()[way])
        seen.append([everything(told(line, seat)) for seat in (0, 1)])
    assert seen[0][1] == seen[1][1] and seen[0][0] != seen[1][0]
    assert told(line, 0).number(0) == 1 and told(line, 0).card(0) > 0
    forget_secrets(line.table, 1)
    assert told(line, 0).number(0) == told(line, 0).card(0) == -1


def test_choices_made_at_once_are_told_only_when_all_are_in(position):
    for _ in range(2):
        position.apply(position.legal_moves()[0])
    before = everything(told(position, 1))
    position.apply("vote 6")
    assert everything(told(position, 1)) == before
    position.apply("vote 5")
    assert [told(position, 1).number(seat) for seat in (0, 1)] == [6, 5]
