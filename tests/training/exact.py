"""Exact best replies to a strategy, in games that are small enough to go through."""

import itertools
from collections import Counter
from functools import cache

import numpy as np
from support import player_for

from balance.engine.stepping import Question, Stepper
from balance.games import find_game


class Tree:
    def __init__(self, name, strategy="learned", changes=None):
        self.game = game = find_game(name).load()
        self.rules = game.make_rules(
            game.make_setup([strategy] * game.usual_players, changes or {})
        )
        self.stepper, self.player = Stepper(game, self.rules), player_for(game, strategy)

    def deal(self, deal=0):
        return self.stepper.deal(0, deal)[0]

    def table(self, moment):
        return self.stepper.table_at(moment)

    def after(self, moment):
        return [self.stepper.after(moment, move)[0] for move in moment.moves]

    def chances(self, moment, draws):
        """Of each move, by asking the player with that many different streams of luck."""
        if len(moment.moves) == 1:
            return np.ones(1)
        question, chosen = Question(self.game, moment), Counter()
        for key in range(draws):
            question.table.choice_key = key
            chosen[question.put_to(self.player.record, self.rules)] += 1
        return np.array([chosen[index] for index in range(len(moment.moves))]) / draws


def first_chances(name, changes=None, draws=10_000):
    tree = Tree(name, changes=changes)
    return tree.chances(tree.deal(), draws)


def kuhn_figures(strategy="learned", draws=20_000):
    """What a best reply takes a hand, over both seats, and what seat 1 gets against itself."""
    tree = Tree("kuhn", strategy)
    deals = {}
    for moment in map(tree.deal, range(100)):
        deals[tuple(player.card.top for player in tree.table(moment).players)[:2]] = moment
    assert len(deals) == 6
    chances, after = cache(lambda moment: tree.chances(moment, draws)), cache(tree.after)

    def worth(moment, seat, plan):
        """`plan` has that seat's move for each card and number of moves so far, or is None."""
        table = tree.table(moment)
        if table.end:
            return table.players[seat].points
        if plan and table.seat == seat:
            place = 2 * (table.players[seat].card.top - 1) + (
                len(moment.answers) > 1 or moment.answers[-1:] == (bet,)
            )
            return worth(after(moment)[plan[place]], seat, plan)
        return chances(moment) @ [worth(each, seat, plan) for each in after(moment)]

    bet = next(iter(deals.values())).moves[1]

    def mean(seat, plan):
        return np.mean([worth(moment, seat, plan) for moment in deals.values()])

    plans = [*itertools.product((0, 1), repeat=6)]
    return np.mean([max(mean(seat, plan) for plan in plans) for seat in (0, 1)]), mean(0, None)


def noughts_losses(strategy="learned", draws=40):
    """By seat, how often a perfect rival who knows its every habit beats it."""
    tree = Tree("noughts", strategy)

    def losses(moment, seat, known):
        table = tree.table(moment)
        if (board := tuple(table.board)) not in known:
            if table.end:
                known[board] = table.players[1 - seat].points
            elif table.seat == seat:
                odds = zip(tree.chances(moment, draws), moment.moves, strict=True)
                later = ((p, tree.stepper.after(moment, move)[0]) for p, move in odds if p)
                known[board] = sum(p * losses(each, seat, known) for p, each in later)
            else:
                known[board] = max(losses(each, seat, known) for each in tree.after(moment))
        return known[board]

    return [losses(tree.deal(), seat, {}) for seat in (0, 1)]
