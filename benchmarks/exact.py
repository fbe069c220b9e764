"""Exact best replies to a strategy, in those games under `designs/` that are small enough."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.simulator import Simulator
from balance.engine.stepping import Moment, Question, Stepper
from balance.games import find_game
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy

DESIGNS = Path(__file__).with_name("designs")
Chances = NDArray[np.float64]
_OPTIMAL_PIG = """\
import numpy as np

from balance import strategy

ROLLS = np.load("rolls.npy")


@strategy(game="pig")
def optimal(view, move):
    mine, other, total = view.points[view.seat], view.points[1 - view.seat], view.turn_total
    return move.is_roll == (ROLLS[mine, other, total // 8] >> 7 - total % 8 & 1)
"""


class Tree:
    def __init__(self, name: str, spec: str, changes: Mapping[str, object] | None = None) -> None:
        self.game = game = find_game(name).load()
        setup = game.make_setup([spec] * game.usual_players, changes or {})
        self.rules = game.make_rules(setup)
        self.stepper = Stepper(game, self.rules)
        self.player = load_strategy(spec, Catalogue(name)).player(Simulator(game))

    def deal(self, deal: int = 0) -> Moment:
        return self.stepper.deal(0, deal)[0]

    def after(self, moment: Moment, move: int) -> Moment:
        return self.stepper.after(moment, move)[0]

    def chances(self, moment: Moment, draws: int) -> Chances:
        """Of each move, by asking the player with that many different streams of luck."""
        if len(moment.moves) == 1:
            return np.ones(1)
        question, chosen = Question(self.game, moment), Counter[int]()
        for key in range(draws):
            question.table.choice_key = key
            chosen[question.put_to(self.player.record, self.rules)] += 1
        return np.array([chosen[index] / draws for index in range(len(moment.moves))])


def first_chances(name: str, changes: Mapping[str, object] | None = None) -> Chances:
    tree = Tree(name, "learned", changes)
    return tree.chances(tree.deal(), 20_000)


def kuhn_figures(spec: str = "learned") -> tuple[float, float]:
    """What a best reply takes a hand, over both seats, and what seat 1 gets against itself."""
    tree, deals = Tree("kuhn", spec), dict[tuple[int, ...], Moment]()
    table_at, after = cache(tree.stepper.table_at), cache(tree.after)
    for moment in map(tree.deal, range(100)):
        deals[tuple(table_at(moment).players[seat].card.top for seat in (0, 1))] = moment
    chances, (_, bet) = cache(lambda moment: tree.chances(moment, 20_000)), moment.moves

    def worth(moment: Moment, seat: int, plan: Sequence[int]) -> Any:
        """A plan has that seat's move for each card, before a bet and after one."""
        if (table := table_at(moment)).end:
            return table.players[seat].points
        if plan and table.seat == seat:
            place = 2 * (table.players[seat].card.top - 1) + (bet in moment.answers)
            return worth(after(moment, moment.moves[plan[place]]), seat, plan)
        return chances(moment) @ [worth(after(moment, move), seat, plan) for move in moment.moves]

    def mean(seat: int, plan: Sequence[int]) -> float:
        return float(np.mean([worth(moment, seat, plan) for moment in deals.values()]))

    plans = [*itertools.product((0, 1), repeat=6)]
    return sum(max(mean(seat, plan) for plan in plans) for seat in (0, 1)) / 2, mean(0, ())


def noughts_losses(spec: str = "learned", draws: int = 40) -> list[float]:
    """By seat, how often it is beaten by a perfect rival who knows its every habit."""
    tree = Tree("noughts", spec)

    def losses(moment: Moment, seat: int, known: dict[tuple[int, ...], float]) -> float:
        table = tree.stepper.table_at(moment)
        if (board := tuple(table.board)) in known:
            return known[board]
        if table.end:
            return float(table.players[1 - seat].points)
        odds = tree.chances(moment, draws) if table.seat == seat else np.ones(len(moment.moves))
        later = zip(odds, moment.moves, strict=True)
        found = [
            chance * losses(tree.after(moment, m), seat, known) for chance, m in later if chance
        ]
        return known.setdefault(board, float(sum(found) if table.seat == seat else max(found)))

    return [losses(tree.deal(), seat, {}) for seat in (0, 1)]


def write_optimal_pig(target: int = 100) -> float:
    """As the strategy `optimal`, by value iteration. Returns the first player's chance."""
    wins, rolls = np.ones((target, target, target + 6)), np.zeros((target,) * 3, bool)
    # Banked points never fall, so positions with the most of them can be solved first.
    for both in range(2 * target - 2, -1, -1):
        mine = np.arange(max(both - target + 1, 0), min(both, target - 1) + 1)
        other, before = both - mine, np.full(len(mine), np.inf)
        while np.abs(wins[mine, other, 0] - before).max() > 1e-9:
            before = wins[mine, other, 0]
            for total in range(target - 1 - mine[0], -1, -1):
                i, j = (each[mine + total < target] for each in (mine, other))
                hold = 1 - wins[j, i + total, 0]
                roll = (1 - wins[j, i, 0] + wins[i, j, total + 2 : total + 7].sum(axis=1)) / 6
                wins[i, j, total], rolls[i, j, total] = np.maximum(hold, roll), roll > hold
    np.save("rolls.npy", np.packbits(rolls, axis=2))
    Path("strategies").mkdir(exist_ok=True)
    Path("strategies/optimal.py").write_text(_OPTIMAL_PIG)
    return float(wins[0, 0, 0])
