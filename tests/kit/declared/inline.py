"""Games whose text is in the test."""

import hashlib
import textwrap

import balance
from balance.sources import Bundle, SourceFile

TOP = """\
from balance import kit

Suit = kit.one_of(["Sun", "Moon"])

class Player(kit.Player):
    hand = kit.pile(20, seen_by=kit.OWNER)
    tableau = kit.pile(20, seen_by=kit.EVERYONE)
    stash = kit.pile(20, seen_by=kit.NOBODY)
    die = kit.field(int, seen_by=kit.OWNER, could_be=range(1, 7))
    points = kit.field(int)

class Table(kit.Table):
    deck = kit.deck({cards})
    omens = kit.deck(range(21, 25))
    discards = kit.pile(20, seen_by=kit.EVERYONE)
    covered = kit.slot(seen_by=kit.NOBODY)
    trump = kit.field(Suit)
    stock = kit.row(int, Suit)
    players = kit.seats(Player)

def setup(rules, table):
    for player in table.players:
        table.deck.deal(player.hand, 2)

"""
FIRST_LINE = TOP.count("\n") + 2
"""Of the turn's body."""


def text_of(turn, more="", parts="rounds=3", cards="range(1, 13)"):
    body = textwrap.indent(textwrap.dedent(turn).strip(), "    ")
    return (
        f"{TOP.format(cards=cards)}def turn(rules, table, me):\n{body}\n\n{textwrap.dedent(more)}\n"
        'GAME = kit.Game(name="mine", max_players=4, table=Table, setup=setup, turn=turn, '
        f"{parts})\n"
    )


def game_of(*parts, **named):
    text = text_of(*parts, **named)
    module = f"mine_{hashlib.sha256(text.encode()).hexdigest()[:8]}"
    return Bundle((SourceFile(module, "mine.py", text),)).load().GAME


def start(turn, *more, players=3, **named):
    return balance.start(game_of(turn, *more, **named), players)


def hold(position, seat, *cards):
    hand = position.table.players[seat].hand
    hand.clear()
    for card in cards:
        hand.add(card)
