"""Exact best replies to a strategy, in those games under `designs/` that are small enough."""

import itertools
from collections import Counter
from collections.abc import Mapping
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
_POKERS = {"kuhn": ((1, 2, 3), 2), "leduc": ((1, 1, 2, 2, 3, 3), 3)}
"""The deck, and how many of its cards are dealt."""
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


def poker_figures(name: str, spec: str = "learned", draws: int = 20_000) -> tuple[float, float]:
    """What a best reply takes a hand, over both seats, and what seat 1 gets against itself."""
    tree, (deck, dealt) = Tree(name, spec), _POKERS[name]
    table_at, after = cache(tree.stepper.table_at), cache(tree.after)
    ways, deals = Counter(itertools.permutations(deck, dealt)), dict[tuple[int, ...], Moment]()
    for moment in map(tree.deal, range(400)):
        table = table_at(moment)
        slots = [each.card for each in table.players] + ([table.board] if dealt > 2 else [])
        deals[tuple(slot.top for slot in slots)] = moment
    known = dict[tuple[Any, ...], Chances]()

    def seen(moment: Moment) -> tuple[Any, ...]:
        view: Any = tree.game.view(tree.rules, table := table_at(moment), table.seat)
        return moment.answers, view.card, view.board_known if dealt > 2 else None

    def chances(moment: Moment) -> Chances:
        if (key := seen(moment)) not in known:
            known[key] = tree.chances(moment, draws)
        return known[key]

    def worth(moments: list[Moment], reached: Chances, seat: int, replies: bool) -> Any:
        """To `seat`, in each deal after the same bets, times the chance of getting there."""
        if (table := table_at(moments[0])).end:
            return reached * [table_at(each).players[seat].points for each in moments]
        is_free = replies and table.seat == seat
        odds = np.array([np.ones(len(m.moves)) if is_free else chances(m) for m in moments]).T
        by_move = np.array(
            [
                worth([after(each, move) for each in moments], reached * own, seat, replies)
                for move, own in zip(moments[0].moves, odds, strict=True)
            ]
        )
        if not is_free:
            return by_move.sum(axis=0)
        views = [*map(seen, moments)]
        alike = np.array([[one == other for other in views] for one in views])
        return by_move[(by_move @ alike).argmax(axis=0), range(len(moments))]

    starts, odds = [deals[cards] for cards in ways], np.array([*ways.values()]) / ways.total()
    taken = sum(worth(starts, odds, seat, True).sum() for seat in (0, 1)) / 2
    return float(taken), float(worth(starts, odds, 0, False).sum())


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
