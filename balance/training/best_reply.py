"""How much can be taken from a player, which also shows whether it needs to mix its moves."""

import math
from collections.abc import Callable

from balance.players.learned.weights import BestReply, Weights
from balance.stats.estimators.intervals import Estimate
from balance.training.arena import Arena
from balance.training.course import practise
from balance.training.trainer import NEAR_TIE, WORTH_MIXING, Trainer

_FOR_MEASURING, _MOST_FOR_MEASURING = 0.4, 200_000
_PACE, _MANY_CHOICES = 0.3, 20


def _taken_from(
    arena: Arena, weights: Weights, games: int, after_round: Callable[[float], None]
) -> tuple[Estimate, int]:
    """By a copy that practises against it alone, and the games of that practice."""
    measured = min(int(games * _FOR_MEASURING), _MOST_FOR_MEASURING)
    trainer = Trainer(arena, weights, arena.network(weights), arena.first_table)
    # With few choices it can afford to think again, and must, to leave a move that it is sure of.
    kept = min(arena.decisions_a_game / _MANY_CHOICES, 1)
    trainer.student.soften(kept)
    practise(trainer, games - measured, after_round, pace=max(1 - kept, _PACE))
    reply = trainer.weights(reach=NEAR_TIE, mixes=False)
    return arena.gain(reply, weights, measured), trainer.games


def tested(
    arena: Arena, weights: Weights, games: int, after_round: Callable[[float], None]
) -> Weights:
    """Playing in whichever way gives less away, and with that amount in its header."""
    ways = [weights.with_header(reach=NEAR_TIE, mixes=False)]
    if arena.has_secrets and arena.cell.sides.have_rivals:
        ways.append(weights.with_header(reach=WORTH_MIXING, mixes=True))
    found = [_taken_from(arena, each, games // len(ways), after_round) for each in ways]
    (plain, _), (mixed, _) = found[0], found[-1]
    doubt = math.hypot(plain.error or 0, mixed.error or 0)
    chosen = -1 if (mixed.value or 0) < (plain.value or 0) - doubt else 0
    taken, practice = found[chosen]
    if taken.value is None or taken.low is None or taken.high is None:
        return ways[chosen].with_header(best_reply=None)
    reply = BestReply(
        games=practice,
        players=arena.cell.players,
        value=taken.value,
        low=taken.low,
        high=taken.high,
        unit=arena.unit,
    )
    return ways[chosen].with_header(best_reply=reply)
