"""What a learner does more or less often than it did at first."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from balance.engine.narration import card_name, kind_name
from balance.kit.state import CARD_ROWS, CARD_SHIFT, KIND_MASK, PART_MASK
from balance.players.learned.trajectory import FIRST_CARD, SUBJECTS
from balance.players.learned.weights import Weights
from balance.players.strategies import Strategy
from balance.stats.estimators.intervals import Estimate, mean_estimate, newcombe, normal_quantile
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.studies.learn.result import Habit
from balance.training.arena import Arena
from balance.training.shard import Shard


def _times_a_game(
    arena: Arena, weights: Weights, rival: Strategy, games: int
) -> dict[int, Estimate]:
    shards, network = arena.first_table, arena.network(weights)
    card_moves = arena.cell.game.card_moves

    def count(shard: Shard, deals: range) -> tuple[int, Any, Any]:
        shard.play(network, deals, rival, records=True)
        made, whole = shard.recording.decisions, len(deals)
        if shard.recording.trajectory.overflows:
            made = made[made["game"] < (whole := int(made["game"][-1]))]
        kinds, cards = made["move"] & KIND_MASK, made["move"] >> CARD_SHIFT & PART_MASK
        uses = (cards > 0) & (cards < CARD_ROWS) & (np.isin(kinds, card_moves) | (not card_moves))
        starts = made["game"] * SUBJECTS
        keys = np.concatenate([starts + kinds, (starts + FIRST_CARD + cards)[uses]])
        found, times = np.unique(keys, return_counts=True)
        sums, squares = (np.bincount(found % SUBJECTS, times**power, SUBJECTS) for power in (1, 2))
        return whole, sums, squares

    counted: list[tuple[int, Any, Any]] = []
    while each := min(games // len(shards), max(int(shards[0].room), 1)):
        counted += arena.on_threads(count, shards, arena.deals([each] * len(shards)))
        games -= each * len(shards)
    played = sum(part[0] for part in counted)
    if not played:
        return {}
    means, squares = (np.sum([part[place] for part in counted], 0) / played for place in (1, 2))
    spreads = np.maximum(squares - means**2, 0) / played
    return {
        key: mean_estimate(float(means[key]), float(spreads[key]), played, played)
        for key in range(SUBJECTS)
    }


def compare_habits(
    arena: Arena, start: Weights, end: Weights, rival: Strategy, games: int
) -> Iterator[Habit]:
    """Each plays `games` among the rivals."""
    cell = arena.cell
    before, after = (_times_a_game(arena, each, rival, games) for each in (start, end))
    used = [key for key in before if key in after and (before[key].value or after[key].value)]
    for key in used:
        change, is_card = newcombe(after[key], before[key]), key >= FIRST_CARD
        least = normal_quantile(len(used)) * (change.error or np.inf)
        name = card_name(cell.cards, key - FIRST_CARD) if is_card else kind_name(cell.game, key)
        is_clear = abs(change.value or 0) > least and change.n >= FEWEST_DEALS
        yield Habit(name, is_card, before[key], after[key], bool(is_clear))
