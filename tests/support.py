"""Helpers for tests: constructed positions, and many games without the run machinery."""

import ctypes
from functools import cache
from pathlib import Path

import numpy as np

from balance.engine.loop import Column
from balance.engine.simulator import Simulator, schedule_of
from balance.engine.stepping import Stepper
from balance.engine.telling import tell_move
from balance.games import find_game
from balance.kit.chance import start_streams
from balance.kit.core.primitives import address_of
from balance.kit.state import End, seat_after
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy

TESTS = Path(__file__).parent
ROOT = TESTS.parent
EXAMPLES = ROOT / "docs" / "examples"
BY_MOVES = TESTS / "games" / "own" / "by_moves"
"""The examples as the first releases wrote them, with `legal_moves` and `apply`."""


@cache
def game_named(name):
    return find_game(name).load()


@cache
def simulator_of(game):
    return Simulator(game)


def player_for(game, spec, **options):
    return load_strategy(spec, Catalogue(game.name)).player(simulator_of(game), **options)


_WAITING = -1


class Position:
    """A game just set up, to be arranged and stepped through in plain Python."""

    def __init__(self, name, players=2, changes=None, deal=0, lineup=None, cards=None):
        self.game = game_named(name)
        self.setup = self.game.make_setup(lineup or ["random"] * players, changes or {}, cards)
        self.rules, self.table = self.game.make_rules(self.setup), self.game.table()
        self._stepper, self._moment = Stepper(self.game, self.rules), None
        start_streams(self.table, 0, deal)
        self._stepper.steps.begin(self.rules, self.table, 0, (0, 0))
        self.game.setup(self.rules, self.table)

    def card(self, name):
        return self.setup.cards.number_of(name)

    def names(self, pile):
        return [self.setup.cards[number].name for number in pile]

    def fill(self, pile, *names):
        """Make a pile hold just these cards. The last is on top."""
        pile.clear()
        for name in names:
            pile.add(self.card(name))

    def start_turn(self):
        self.take_turn(lambda rules, table: self.game.turn(rules, table, table._seats[table.seat]))

    def take_turn(self, play):
        """With `play` as the whole of it."""

        def turn(rules, table):
            mover = table.seat
            play(rules, table)
            table.seat = seat_after(rules, mover)

        self.table.turns += 1
        self.table.moves_this_turn = 0
        self.run(turn)

    def give(self, seat, name):
        self.run(lambda rules, table: self.game.give(rules, table, seat, self.card(name)))

    def run(self, part):
        """A part of the rules, as far as its first question. `in_turn` holds until it is over."""

        def step(rules, table):
            table.in_turn = True
            part(rules, table)
            table.in_turn, table.end = False, table.end or _WAITING

        self._stepper.steps = self._stepper.steps._replace(step=step)
        self._arrive(self._stepper.resume(self.table)[0])

    def _arrive(self, moment):
        self._moment = moment
        ctypes.memmove(address_of(self.table), moment.table, len(moment.table))
        self.table.in_turn &= self.table.end == End.LIVE
        self.table.end = max(self.table.end, End.LIVE)

    def moment(self, table=None):
        """The open question, at this table or another."""
        return self._stepper.edited(self._moment, self.table if table is None else table)

    def view(self, seat=None):
        return self.game.view(self.rules, self.table, self.table.seat if seat is None else seat)

    def moves(self):
        """The legal moves, by their wording."""
        listed = self.moment().moves if self.table.in_turn else ()
        made = [self.game.move(self.rules, self.table, move) for move in listed]
        worded = {tell_move(self.game, self.setup.cards, move): move for move in made}
        assert len(worded) == len(made), "two moves are worded alike"
        return worded

    def play(self, *wordings):
        """Make these moves. A new turn waits for `start_turn`."""
        for wording in wordings:
            assert self.table.in_turn and self.table.end == End.LIVE
            moves = self.moves()
            assert wording in moves, f"{wording!r} is not among {list(moves)}"
            self._arrive(self._stepper.after(self.moment(), moves[wording]._word)[0])

    def best_moves(self, spec):
        """The wordings that a strategy rates highest."""
        strategy = load_strategy(spec, Catalogue(self.game.name))
        given = {key: value for key, value in strategy.changed if key != "mistakes"}
        ratings = {
            wording: strategy.function(self.view(), move, **given)
            for wording, move in self.moves().items()
        }
        return {wording for wording, rating in ratings.items() if rating == max(ratings.values())}


class Games:
    """Compiled games. A mixed line-up is rotated. Arrays are by game and seat."""

    def __init__(self, name, specs, deals, changes=None, seed=0, cards=None, **options):
        game, players = game_named(name), len(specs)
        strategies = [load_strategy(spec, Catalogue(name)) for spec in specs]
        labels = [strategy.label for strategy in strategies]
        self.rotations = players if len(set(labels)) > 1 else 1
        setups = [
            game.make_setup(labels[turn:] + labels[:turn], changes or {}, cards)
            for turn in range(self.rotations)
        ]
        simulator = simulator_of(game)
        assert simulator.loop.compiled, simulator.loop.refusal
        self.cards = setups[0].cards
        self.played = simulator.play(
            [game.make_rules(setup) for setup in setups],
            [strategy.player(simulator, cards=self.cards) for strategy in strategies],
            seed,
            schedule_of(np.arange(deals), self.rotations, players),
            **options,
        )
        results = self.played.results
        self.score, self.win = results[Column.SCORE], results[Column.WIN]
        self.turns, self.end = results[Column.TURNS, :, 0], results[Column.END, :, 0]
        self.unfinished = self.end != End.FINISHED
        self.metrics = dict(zip(game.metrics, results[Column.FIRST_METRIC :], strict=False))

    def share_of(self, strategy):
        """For each deal, the win share of one member of the line-up over its rotations."""
        players, step = self.win.shape[1], self.rotations
        return np.mean([self.win[r::step, (strategy - r) % players] for r in range(step)], axis=0)


def standard_error(values):
    return np.std(values, ddof=1) / np.sqrt(len(values))


def assert_mean(values, expected, its_error=0.0):
    """Within four standard errors, counting the expected value's own."""
    assert abs(np.mean(values) - expected) <= 4 * np.hypot(standard_error(values), its_error)


def assert_clearly_above(values, floor):
    assert np.mean(values) - 3 * standard_error(values) > floor
