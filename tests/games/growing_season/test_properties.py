"""What holds in every game, over seeded random settings and sheets."""

import random
from collections import Counter

import numpy as np
import pytest
from support import Games, Position, game_named

from balance.engine.simulator import Experiment
from balance.games.growing_season import state
from balance.games.growing_season.state import Growth
from balance.kit.core.records import physical_cards

STRATEGIES = ("random", "greedy", "expert", "expert:mistakes=0.3")


def random_settings(seed):
    pick = random.Random(seed).choice
    players = 1 + seed % 4
    changes = {
        "side_deck": pick(["mine", "fishing"]),
        "mine": pick(["minus", "plus"]),
        "fishing_bust": pick(["previous", "all"]),
        "advanced_tools": pick([True, False]),
        "advanced_upgrades": pick([True, True, False]) or players == 3,
        "board": pick(["standard", "long", "quick"][: 3 if players in (2, 3) else 2]),
        "ending": pick(["end_of_round", "at_once"]),
        "start_coins": [pick([0, 3, 25, 55]) for _ in range(players)],
        "start_wheat": pick([0, 2, 9]),
        "warehouse_size": pick([0, 2, 300]),
        "assorted_seeds_per_turn": pick([0, 1, 300]),
        "assorted_seeds_price": pick([0, 1]),
        "card.pack:star.copies": pick([1, 3]),
        "max_turns": 300,
    }
    if changes["board"] == "standard":
        changes["asymmetrical_seat"] = pick(range(players)) + 1
    if players == 1:
        changes["solo_crops"] = pick([8, 40, 80])
        changes["solo_deck_loss"] = pick(["empty", "failed_draw"])
        changes["card.Havoc.copies"] = pick([1, 12])
    elif pick([True, False]):
        changes["card.starter:no.copies"] = 1
    if players > 2:
        changes["target"] = 60
    return players, changes


def check_accounts(games, start_coins):
    metrics = game_named("growing-season").metrics
    income = sum(games.metrics[name] for name in metrics if metrics[name].role == "income")
    spent = sum(games.metrics[name] for name in ("crop_spending", "tool_spending", "coins_stolen"))
    assert np.array_equal(games.score, np.array(start_coins) + income - spent)
    if len(start_coins) > 2:
        paid, received = games.metrics["crop_spending"], games.metrics["sales_income"]
        assert np.array_equal(paid.sum(axis=1), received.sum(axis=1))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(24))
def test_coins_are_the_start_plus_income_minus_spending(seed):
    players, changes = random_settings(seed)
    lineup = random.Random(seed).sample(STRATEGIES, players)
    check_accounts(Games("growing-season", lineup, 40, changes, seed), changes["start_coins"])


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 80))]
)
def test_decks_keep_15_cards_and_no_card_is_lost(seed):
    players, changes = random_settings(seed)
    game, chance = Position("growing-season", players, changes, deal=seed), random.Random(seed)
    rules, table = game.rules, game.table
    cards = Counter(physical_cards(table))
    game.run(game.game.before_round)
    while not table.end and table.turns < 40:
        if not table.in_turn:
            assert Counter(physical_cards(table)) == cards
            game.start_turn()
        game.play(chance.choice([*game.moves()]))
        for seat, farm in enumerate(table.farms[:players]):
            deck = [*farm.deck, *farm.discards, *(table.hand if seat == table.seat else ())]
            assert len(deck) == 15 and farm.coins >= 0
            assert game.view().deck_waters(seat) == sum(rules.waters[tool] for tool in deck)
            for at, plot in enumerate(farm.plots):
                growth = (
                    Growth.THIRSTY if plot.needs else Growth.RIPE if plot.crop else Growth.EMPTY
                )
                assert [kind for kind in Growth if at in farm.plots.of_kind(kind)] == [growth]
            for effect in state.Effect:
                owned = [rules.effect[each.card] == effect for each in farm.upgrades]
                assert list(farm.upgrades.of_kind(effect)) == list(np.flatnonzero(owned))
    assert Counter(physical_cards(table)) == cards


@pytest.mark.parametrize("players", [1, 2, 4])
def test_the_largest_sheets_and_a_gift_overflow_nothing(players):
    changes = {
        "card.Garlic.copies": state.MAX_CROPS - 76,
        "card.Garlic.price": 0,
        "card.tools.pack:extra.copies": 0,
        "card.Can x5 (3 fish).copies": state.MAX_TOOLS - 17,
        "card.upgrades.pack:plain.copies": 0,
        "card.upgrades.pack:extra.copies": 0,
        "card.Tall-Crop Plot.copies": state.MAX_UPGRADES - 7,
        "card.Standard Board.squares": state.MAX_SQUARES,
        "card.Standard Board.barns": list(range(1, state.MAX_SQUARES)),
        "card.Theft.copies": state.MAX_EVENTS - 6,
        "advanced_upgrades": True,
        "assorted_seeds_price": 0,
        "start_coins": 600,
    }
    cards = Position("growing-season").setup.cards
    for gift in ("Tall-Crop Plot", "Mango", "Iridium (3 fish)"):
        experiment = Experiment(gift=cards.number_of(gift))
        for strategy in ("random", "expert"):
            games = Games("growing-season", [strategy] * players, 5, changes, experiment=experiment)
            check_accounts(games, [600] * players)
