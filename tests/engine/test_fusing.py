"""Only rules that offer their moves plainly can be rated as they go."""

import numpy as np
import pytest
from engine.toys import PLAY, play, player_of, toy

from balance.engine.faults import Fault
from balance.engine.function_pointers import FunctionPointer
from balance.engine.fusing import make_fused_loop
from balance.engine.simulator import Simulator, schedule_of


def highest(_view, move, _numbers):
    return 1.0 * (move.card // 3)


def counting(_rules, table, moves):
    for card in table.hands[table.seat]:
        moves.add_if(max(2 - moves.count, 0), PLAY, card)


def trying_each(_rules, table, moves):
    for card in table.hands[table.seat]:
        table.points[table.seat] += card
        moves.add(PLAY, card)
        table.points[table.seat] -= card


def taking_one_back(_rules, table, moves):
    for card in table.hands[table.seat]:
        moves.add(PLAY, card)
    moves.count -= 1


def offering_64(_rules, table, moves):
    for target in range(64):
        moves.add(PLAY, table.hands[table.seat][0], target)


def fused_games(game):
    fused = FunctionPointer(make_fused_loop(game, highest), "", compiled=True)
    assert fused.compiled, fused.refusal
    rules, lineup = game.make_rules(game.make_setup(["a", "b"], {})), [player_of(game, highest)] * 2
    return Simulator(game, compiled=False).play(
        [rules], lineup, 0, schedule_of(range(50), 1, 2), fused=fused
    )


@pytest.mark.slow
def test_rules_may_read_the_count_and_give_any_number_for_true():
    game = toy(legal_moves=counting)
    assert np.array_equal(fused_games(game).results, play(game, 50, highest).results)


@pytest.mark.slow
@pytest.mark.parametrize("legal_moves", [trying_each, taking_one_back])
def test_rules_that_change_what_was_rated_are_not_fused(legal_moves):
    game = toy(legal_moves=legal_moves)
    assert Simulator(game).loop.compiled
    assert not FunctionPointer(make_fused_loop(game, highest), "", compiled=True).compiled


@pytest.mark.slow
def test_it_gives_up_at_more_moves_than_a_set_holds():
    with pytest.raises(Fault):
        fused_games(toy(legal_moves=offering_64))
