"""Each move's chance to win, from games that a bot plays on after it."""

import math
import time
from dataclasses import dataclass

import numpy as np

from balance.players.search.weighing import ROUNDS
from balance.plurals import counted
from balance.report.wording import capitalised
from balance.stats.estimators.intervals import Z
from balance.studies.play.context import Context
from balance.studies.play.position import Position

MOST_GAMES, _FEWEST_BATCHES, _SECONDS = 2000, 5, 2.0


@dataclass(frozen=True)
class Hint:
    advice: str
    best: str
    figures: dict[str, str]
    """By move, the best first. There are none if the game cannot be dealt afresh."""
    method: str


def _batches(position: Position, spec: str) -> list[list[float]]:
    """The first also compiles, which is not counted."""
    found, began = [position.outcomes(spec)], time.monotonic()
    while len(found) < _FEWEST_BATCHES or (
        len(found) * ROUNDS < MOST_GAMES and time.monotonic() - began < _SECONDS
    ):
        found.append(position.outcomes(spec))
    return found


def hint_at(position: Position, context: Context, spec: str) -> Hint:
    game, strategy, chosen = context.game, context.strategy(spec), position.choice(spec)
    labels = {each.words: each.label for each in position.scene(position.seat).options}
    would = f"{strategy.label} would {labels[chosen]}."
    if not game.can_be_searched:
        why = f"There are no chances, since they would peek. {game.how_to_be_searched}"
        return Hint(would, chosen, {}, why)
    moves, batches = position.legal_moves(), np.array(_batches(position, spec))
    for_payoff, games = game.outcome == "payoff", len(batches) * ROUNDS
    means = batches.mean(axis=0)
    margin = Z * batches.std(axis=0, ddof=1).max() / math.sqrt(len(batches))
    order = sorted(range(len(moves)), key=lambda at: (-means[at], moves[at] != chosen))
    figures = {
        moves[at]: f"{means[at]:+z.2f}" if for_payoff else f"{means[at]:.0%}" for at in order
    }
    # Where the games cannot tell two moves apart, the bot's own judgement stands.
    leads = batches[:, order[0]] - batches[:, moves.index(chosen)]
    is_clear = leads.mean() > Z * leads.std(ddof=1) / math.sqrt(len(leads))
    best = moves[order[0]] if is_clear or strategy.name == "random" else chosen
    meaning = "average payoff" if for_payoff else "chance to win"
    advice = f"{capitalised(labels[best])}: your {meaning} is then {figures[best]}."
    within = f"{margin:.2f}" if for_payoff else counted(max(math.ceil(100 * margin), 1), "point")
    method = (
        f"Each figure is your {meaning}, give or take {within}, in {games:,} games that "
        f"{strategy.habit.label} played on in every seat."
    )
    differs = best != chosen and strategy.name != "random"
    return Hint(f"{advice} {would}" if differs else advice, best, figures, method)
