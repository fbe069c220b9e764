"""The loop's caps and faults, the choice among moves, and the move filter."""

import numpy as np
import pytest
from engine import toys
from engine.toys import PLAY, indifferent, play, player_of, toy
from support import Games, assert_mean, game_named, simulator_of

from balance.compiler.reach import is_blind
from balance.engine.faults import Fault
from balance.engine.loop import Column
from balance.engine.move_filter import Order, Watched
from balance.engine.simulator import Experiment, schedule_of
from balance.games.farmers.state import Event
from balance.kit import End, end_turn
from balance.kit.chance import below, choice_bits, start_streams
from balance.kit.core.primitives import address_of, call
from balance.kit.state import MAX_MOVES_A_TURN, Moves


def test_the_turn_cap_scores_a_game_as_it_stands():
    games = Games("pig", ["greedy"] * 2, 200, {"max_turns": 5, "target_points": 10_000})
    assert (set(games.end), set(games.turns)) == ({End.CAPPED}, {5})
    assert ((games.win[:, 0] == 1) == (games.score[:, 0] > games.score[:, 1])).all()


def test_a_game_that_ends_in_the_last_turn_is_finished():
    assert play(toys.GAME, changes={"max_turns": 4}).results[Column.END, 0, 0] == End.FINISHED
    assert play(toys.GAME, changes={"max_turns": 3}).results[Column.END, 0, 0] == End.CAPPED


def only_pass(_rules, _table, moves):
    moves.add(0)


def test_the_move_cap_ends_an_endless_turn():
    def dawdle(_rules, table, _move):
        table.points[0] += 1

    results = play(toy(legal_moves=only_pass, apply=dawdle)).results[:, 0, 0]
    assert (results[Column.END], results[Column.SCORE]) == (End.CAPPED, MAX_MOVES_A_TURN)


def failing(_view, _move, _numbers):
    raise KeyError


def test_a_forced_move_is_made_without_asking():
    game = toy(legal_moves=only_pass, apply=lambda _rules, table, _move: end_turn(table, 0))
    assert play(game, rate=failing, changes={"max_turns": 3}).results[Column.TURNS, 0, 0] == 3


@pytest.mark.parametrize(
    ("game", "rate", "seat", "error"),
    [
        (toys.GAME, failing, 0, KeyError),
        (toys.GAME, lambda view, *_: float("nan") if view.seat else 0.0, 1, ValueError),
        (toy(legal_moves=lambda *_: None), indifferent, None, ValueError),
    ],
)
def test_a_fault_says_whether_a_strategy_or_the_rules_failed(game, rate, seat, error):
    with pytest.raises(Fault) as caught:
        play(game, rate=rate)
    assert (caught.value.seat, type(caught.value.error)) == (seat, error)


def choices(rate, mistakes, count=4000):
    """The card picked from 1 to 5, in many deals."""
    player = player_of(toys.GAME, rate, mistakes, compiled=True)
    rules, table, moves = toys.GAME.rules(), toys.Table(), Moves()
    for card in range(1, 6):
        moves.add(PLAY, card)
    addresses, picked = [*map(address_of, (rules, table, moves, player.record))], []
    for deal in range(count):
        start_streams(table, 0, deal)
        picked.append(1 + call(player.record.choose, *addresses))
    return np.array(picked)


@pytest.mark.parametrize("count", [2, 63, 64, 65, 300])
def test_the_draw_among_ties_is_the_same_for_any_number_of_moves(count):
    player = player_of(toys.GAME, likes_odd, compiled=True)
    rules, table, moves = toys.GAME.rules(), toys.Table(), Moves()
    for card in range(count):
        moves.add(PLAY, card)
    addresses, best = (
        [*map(address_of, (rules, table, moves, player.record))],
        range(1, count, 2),
    )
    for deal in range(200):
        start_streams(table, 0, deal)
        assert call(player.record.choose, *addresses) == best[below(choice_bits(table), len(best))]


def likes_odd(_view, move, _numbers):
    return 1.0 * (move.card % 2)


def likes_four(_view, move, _numbers):
    return 0.0 if move.card == 4 else -np.inf


def hates_all(_view, _move, _numbers):
    return -np.inf


@pytest.mark.parametrize(
    ("rate", "mistakes", "shares"),
    [
        (likes_odd, 0.0, [1 / 3, 0, 1 / 3, 0, 1 / 3]),
        (hates_all, 0.0, [0.2] * 5),
        (likes_four, 0.0, [0, 0, 0, 1, 0]),
        (likes_four, 0.2, [0.05, 0.05, 0.05, 0.8, 0.05]),
        (likes_four, 1.0, [0.25, 0.25, 0.25, 0, 0.25]),
    ],
)
def test_ties_are_broken_uniformly_and_a_mistake_is_any_other_move(rate, mistakes, shares):
    picked = choices(rate, mistakes)
    for card, share in enumerate(shares, 1):
        assert_mean(picked == card, share)


def test_drawing_directly_for_an_indifferent_player_changes_no_game():
    def looks_but_ties(_view, move, _numbers):
        return 0.0 * move.kind

    pig, results, direct = game_named("pig"), [], []
    rules = pig.make_rules(pig.make_setup(["a", "b"], {}))
    for rate in (indifferent, looks_but_ties):
        player = player_of(pig, rate, compiled=True)
        games = schedule_of(range(200), 1, 2)
        results.append(simulator_of(pig).play([rules], [player] * 2, 0, games).results)
        direct.append(player.record.indifferent)
    assert direct == [True, False]
    assert np.array_equal(*results)


WEIGHTS = np.arange(3.0)


def target(move):
    return move.target


@pytest.mark.parametrize(
    "rate",
    [
        lambda _view, move, _numbers: target(move),
        lambda _view, _move, _numbers: WEIGHTS[1],
        lambda _view, move, _numbers: hash(move),
    ],
    ids=["a helper named like the attribute", "a global array", "a builtin"],
)
def test_a_rating_that_might_vary_is_never_skipped(rate):
    assert not is_blind(rate)


def farmers(**experiment):
    return Games("farmers", ["greedy"] * 2, 300, logged=True, experiment=Experiment(**experiment))


def seats_that(games, event, card):
    """For each such event, whether the seat was the one under experiment."""
    log = games.played.log
    subject = (np.cumsum(log[:, 0] == -1) - 1) % 2
    return (log[:, 1] == subject)[(log[:, 0] == event) & (log[:, 2] == card)]


def test_a_ban_stops_one_seat_playing_a_card_but_not_discarding_it():
    pigs = game_named("farmers").read_cards().number_of("Pigs")
    assert set(seats_that(farmers(), Event.PLACES, pigs)) == {True, False}
    banned = farmers(order=Order.BAN, cards=(pigs,))
    assert set(seats_that(banned, Event.PLACES, pigs)) == {False}
    assert seats_that(banned, Event.DISCARDS, pigs).any()


def test_watching_changes_nothing_and_finds_every_game_that_a_ban_changes():
    watched = farmers(watch=True)
    assert np.array_equal(watched.played.results, farmers().played.results)
    pigs = watched.cards.number_of("Pigs")
    banned = farmers(order=Order.BAN, cards=(pigs,))
    changed = (banned.played.results != watched.played.results).any(axis=(0, 2))
    offered = watched.played.watched[Watched.WAS_LEGAL, :, pigs] == 1
    assert changed.any() and not offered.all()
    assert offered[changed].all()


def test_a_ban_lifts_when_it_would_leave_no_move():
    def one_card_two_ways(_rules, table, moves):
        for way in (0, 1):
            moves.add(PLAY, table.hands[table.seat][0], way)

    game = toy(legal_moves=one_card_two_ways, card_moves=(PLAY,))
    free = play(game, 6).results
    for card in range(1, toys.CARDS + 1):
        ban = Experiment(order=Order.BAN, cards=(card,))
        assert np.array_equal(play(game, 6, experiment=ban).results, free)
