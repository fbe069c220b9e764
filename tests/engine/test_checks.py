"""Each conformance check can fail."""

import pytest
from engine import toys
from engine.toys import PLAY, toy

from balance.engine import conformance
from balance.engine.conformance import check_setup

_plays = []


def no_moves(rules, table, moves):
    if table.played < 2:
        toys.legal_moves(rules, table, moves)


def loses_a_card(rules, table, move):
    toys.apply(rules, table, move)
    table.discards.clear()


def offers_twice(rules, table, moves):
    toys.legal_moves(rules, table, moves)
    moves.add(PLAY, table.hands[table.seat][0])


def remembers_other_games(rules, table, move):
    _plays.append(move.card)
    table.points[table.seat] += len(_plays)
    toys.apply(rules, table, move)


def overflows(_rules, table, seat):
    """Compiled whole numbers have 64 bits."""
    return (table.points[seat] << 62) >> 62


class Peeking(toys.View):
    @property
    def deck(self):
        return self._table.deck


def shuffles_too_little(_rules, table, _seat):
    table.deck.add_under(table.deck.pop())


def failed(game):
    failures = check_setup(game, game.make_setup(["a", "b"], {}), 2)
    return {failure.check: failure.detail for failure in failures}


def test_the_sound_game_passes():
    assert failed(toys.GAME) == {}


BROKEN = {
    conformance.PLAYS: (toy(legal_moves=no_moves), "no legal move"),
    conformance.CARDS: (toy(apply=loses_a_card), "vanished"),
    conformance.MOVES: (toy(legal_moves=offers_twice), "one move twice"),
    conformance.SEED: (toy(apply=remembers_other_games), "differently a second time"),
    conformance.COMPILED: (toy(score=overflows), "the results differ"),
    conformance.VIEW: (toy(view=Peeking), "view.deck changes"),
    conformance.FORGETS: (toy(redeal=shuffles_too_little), "table.deck depends"),
}


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_a_broken_game_fails(check):
    game, detail = BROKEN[check]
    assert detail in failed(game)[check]
