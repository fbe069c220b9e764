"""Random Pig to 100 on one core, against whole games played inside OpenSpiel's C++."""

import importlib
import importlib.util
import math
import random
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

from balance.engine.loop import Column
from benchmarks.figures import Figure
from benchmarks.measuring import (
    Bench,
    Unmeasurable,
    in_turns,
    loaded,
    on_one_core,
    play_rate,
    schedule,
)

_ERRORS_ALLOWED = 4


def _play_rollouts(pyspiel: Any, game: Any, games: int) -> Any:
    """A search of one simulation evaluates its root, and so plays just that many whole games."""
    evaluator = pyspiel.RandomRolloutEvaluator(games, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 0, False)
    return bot.mcts_search(game.new_initial_state())


def _count_decisions(game: Any, chooser: random.Random) -> int:
    """Rollouts report no lengths, so some games are stepped through. The die is fair."""
    state, decisions = game.new_initial_state(), 0
    while not state.is_terminal():
        decisions += not state.is_chance_node()
        state.apply_action(chooser.choice(state.legal_actions()))
    return decisions


def _require_alike(what: str, ours: Any, theirs: float, their_games: int) -> None:
    error = np.std(ours) * math.sqrt(1 / len(ours) + 1 / their_games)
    if abs(np.mean(ours) - theirs) > _ERRORS_ALLOWED * error:
        raise Unmeasurable(f"the games differ in {what}: {np.mean(ours):.3f} and {theirs:.3f}.")


def measure(bench: Bench) -> Iterator[Figure]:
    if not importlib.util.find_spec("pyspiel"):
        print('  For OpenSpiel, install the extra "bench".')
        return
    pyspiel = importlib.import_module("pyspiel")
    game, cell = pyspiel.load_game("pig(winscore=100)"), loaded("pig", "random")

    games, stepped, chooser = bench.count(2e5), bench.count(5000), random.Random(0)
    results = cell.play(schedule(games)).results
    wins, decisions = results[Column.WIN, :, 0], results[Column.FIRST_METRIC].sum(axis=1)
    their_wins = (_play_rollouts(pyspiel, game, games).total_reward + 1) / 2
    their_decisions = statistics.fmean(_count_decisions(game, chooser) for _ in range(stepped))
    _require_alike("seat 1's wins", wins, their_wins, games)
    _require_alike("decisions", decisions, their_decisions, stepped)

    with on_one_core():
        ours, theirs = in_turns(
            lambda: play_rate(bench, cell),
            lambda: bench.rate(lambda count: _play_rollouts(pyspiel, game, count)),
            rounds=5,
        )
    yield Figure("random Pig: games a second, over OpenSpiel's", ours / theirs, at_least=7)
