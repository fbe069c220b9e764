"""A learned strategy is a strategy like any other."""

from pathlib import Path

import numpy as np
import pytest
from support import ROOT, Games, game_named, player_for, simulator_of

import balance
from balance.engine.loop import Column
from balance.engine.simulator import schedule_of
from balance.engine.stand_ins import python_player
from balance.games import find_game
from balance.kit.core.primitives import address_of, call, record_at
from balance.kit.core.records import content, copy_of
from balance.kit.state import Moves
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy

slow = pytest.mark.slow
SHIPPED = [
    "farmers",
    *(pytest.param(game, marks=slow) for game in ("growing-season", "three-seeds")),
]


def rules_of(game, players=2):
    return game.make_rules(game.make_setup(["learned"] * players, {}))


@pytest.mark.parametrize("name", SHIPPED)
def test_compiled_code_rates_as_numpy_does(name):
    """NumPy's sums are the same everywhere, so a processor's own instructions change no game."""
    game = game_named(name)
    fast, plain = (player_for(game, "learned", compiled=each) for each in (True, False))
    assert fast.keep[0].compiled and not plain.keep[0].compiled
    pairs = ratings_side_by_side(game, 2, 1, lambda _rules, table: table, fast, plain)
    assert len(pairs) > 50 and all(first == second for first, second in pairs)


def ratings_side_by_side(game, players, deals, other_table, player, other_player):
    """At each choice of some games: the player's ratings, and the other's at another table."""
    rules, pairs, simulator = rules_of(game, players), [], simulator_of(game)

    def ask(who, table, moves):
        addresses = address_of(rules), address_of(table), moves, address_of(who.record)
        chosen, offered = call(who.record.choose, *addresses), record_at(Moves, moves)
        return chosen, [offered.ratings[index] for index in range(offered.count)]

    def choose(_rules, table_address, moves):
        table = record_at(game.table, table_address)
        _, theirs = ask(other_player, other_table(rules, table), moves)
        chosen, own = ask(player, table, moves)
        pairs.append((own, theirs))
        return chosen

    lineup = [python_player(choose)] * players
    simulator.play([rules], lineup, 0, schedule_of(range(deals), 1, players))
    return pairs


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("players", [2, 3])
def test_what_it_cannot_see_changes_no_rating(name, players):
    game, differed = game_named(name), []

    def redealt(rules, table):
        simulator_of(game).redeal(rules, twin := copy_of(table), table.seat)
        differed.append(content(twin) != content(table))
        return twin

    player = player_for(game, "learned")
    pairs = ratings_side_by_side(game, players, 3, redealt, player, player)
    assert np.mean(differed) > 0.9 and all(first == second for first, second in pairs)


def test_mistakes_weaken_it(learned_pig):
    assert Games("pig", ["learned:mistakes=0.3", "learned"], 300).share_of(0).mean() < 0.35


def test_a_rule_outranks_it(learned_pig):
    Path("strategies/timid.toml").write_text(
        'base = "learned"\n[[rule]]\nprefer = "pass"\nwhen = "turn_total >= 2"\n'
    )
    Path("strategies/idle.toml").write_text(
        'base = "learned"\n[[rule]]\nprefer = "pass"\nwhen = "turn_total < 0"\n'
    )
    plain, timid, idle = (Games("pig", [name] * 2, 50) for name in ("learned", "timid", "idle"))
    assert np.array_equal(plain.played.results[Column.PATH], idle.played.results[Column.PATH])
    assert timid.turns.mean() > 2 * plain.turns.mean()


def test_search_can_roll_out_with_it(learned_pig):
    lineup = ["search:budget=8,rollout=learned", "random"]
    assert Games("pig", lineup, 10).share_of(0).mean() > 0.7


def test_it_is_explained_checked_and_played_on_workers(cli, learned_pig):
    sweep = (
        "sweep",
        "--game",
        "pig",
        "--strategy",
        "learned",
        "--n",
        6000,
        "--no-report",
        "--json",
    )
    one, two = (cli(*sweep, "--jobs", jobs).json for jobs in (1, 2))
    assert one["cells"] == two["cells"]
    told = cli("replay", one["run"], "--index", 3, "--explain")
    assert told.code == 0 and "Seat 1 (learned) rates:" in told.out
    Path("pig.toml").write_text('game = "pig"\nstrategies = ["learned"]\nbudget = 2000\njobs = 1\n')
    assert cli("check", "pig.toml", "--update").code in (0, 3)
    assert cli("check", "pig.toml").code in (0, 3)


def caveats(name, players=2, **changes):
    game, strategy = game_named(name), load_strategy("learned", Catalogue(name))
    return " ".join(
        strategy.caveats(find_game(name), game.make_setup(["learned"] * players, changes))
    )


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"max_turns": 500, "card.Pigs.source": "guess"}, ""),
        ({"target_points": 22}, "target_points=22"),
        ({"card.Milk.points": 4}, "Milk is new or changed"),
        ({"card.Milk.copies": 3}, "the deck has changed"),
        ({"card.type:Market.points": 7}, "more are new or changed"),
    ],
)
def test_it_says_when_it_plays_a_table_that_it_has_not_learned(changes, said):
    found = caveats("farmers", **changes)
    assert said in found and bool(found) == bool(said)


def test_it_says_when_it_never_met_a_player_count(learned_pig):
    run = balance.sweep(game="pig", strategy="learned", players=4, n=10, jobs=1)
    assert "never played with 4 players" in " ".join(run.warnings)


@pytest.mark.parametrize("name", ["farmers", "growing-season", "three-seeds"])
def test_the_shipped_players_know_every_player_count(name):
    game = game_named(name)
    assert not any(caveats(name, n) for n in range(game.min_players, game.max_players + 1))


def test_the_shipped_weights_are_small():
    sizes = [path.stat().st_size for path in ROOT.glob("strategies/*/*.npz")]
    assert len(sizes) == 3 and sum(sizes) <= 3_000_000


def test_a_designers_expert_does_not_become_the_shipped_players_base(home):
    shipped = load_strategy("learned", Catalogue("farmers"))
    Path("strategies").mkdir()
    Path("strategies/expert.toml").write_text('base = "greedy"')
    assert load_strategy("learned", Catalogue("farmers")).digest == shipped.digest
