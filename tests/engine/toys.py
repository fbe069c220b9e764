"""A tiny card game, to be broken in one way at a time."""

from dataclasses import replace

from balance.engine.asking import PlayerRecord
from balance.engine.choosers import make_chooser
from balance.engine.function_pointers import FunctionPointer
from balance.engine.simulator import Player, Simulator, schedule_of
from balance.kit import (
    BaseRules,
    BaseTable,
    BaseView,
    End,
    Game,
    end_turn,
    field,
    pile,
    redeal_piles,
    row,
    shuffle,
)

PLAY = 1
CARDS = 8


class Table(BaseTable):
    played = field(int)
    points = row(int, 2)
    hands = row(pile(CARDS), 2)
    deck = pile(CARDS)
    discards = pile(CARDS)


class View(BaseView[BaseRules, Table]):
    @property
    def hand(self):
        return self._table.hands[self.seat]


def prepare(rules, _setup):
    for card in range(1, CARDS + 1):
        rules.card_key[card] = card


def setup(rules, table):
    for card in range(1, CARDS + 1):
        table.deck.add(card)
    shuffle(rules, table, table.deck, 0)
    for seat in range(2):
        for _ in range(3):
            table.hands[seat].add(table.deck.pop())


def legal_moves(_rules, table, moves):
    for card in table.hands[table.seat]:
        moves.add(PLAY, card)


def apply(_rules, table, move):
    table.hands[table.seat].remove(move.card)
    table.discards.add(move.card)
    table.points[table.seat] += move.card
    table.played += 1
    if table.played == 4:
        table.end = End.FINISHED
    end_turn(table, 1 - table.seat)


def score(_rules, table, seat):
    return table.points[seat]


def redeal(rules, table, seat):
    redeal_piles(rules, table, table.hands, table.deck, seat, 0)


GAME = Game(
    name="toy",
    title="Toy",
    table=Table,
    view=View,
    prepare=prepare,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    redeal=redeal,
)


def toy(**parts):
    return replace(GAME, **parts)


def indifferent(_view, _move, _numbers):
    return 0.0


def player_of(game, rate, mistakes=0.0, compiled=False):
    pointer, player = FunctionPointer(make_chooser(game, rate), "", compiled), PlayerRecord()
    assert pointer.compiled == compiled, pointer.refusal
    player.choose, player.mistakes = pointer.address, mistakes
    return Player(player, [pointer])


def play(game, deals=1, rate=indifferent, changes=None, **options):
    """Uncompiled games, both seats rating moves alike."""
    rules = game.make_rules(game.make_setup(["a", "b"], changes or {}))
    lineup, games = [player_of(game, rate)] * 2, schedule_of(range(deals), 1, 2)
    return Simulator(game, compiled=False).play([rules], lineup, 0, games, **options)
