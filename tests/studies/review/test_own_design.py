"""From nothing learned to a mended deck, on a design with two planted cards."""

import shlex
from pathlib import Path

import pytest

import balance
from balance.players.finding import Catalogue
from balance.runs.cell_spec import LoadedCell
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario, load_scenario
from balance.studies.common import fresh_players
from balance.studies.common.card_numbers import card_numbers_in, in_order
from balance.studies.review.stalling import way_to_stall
from benchmarks.flaws.hosts import patched
from benchmarks.flaws.planting import PLANTERS, STALL, planted

FLAWED = {"game": "guilds", "set": {"card.Town Hall.cost": 2, "card.Silver Lode.cost": 11}}


@pytest.mark.slow
@pytest.mark.strongest
def test_a_first_review_names_both_and_a_rebalance_mends_them(designs, cli, monkeypatch):
    # So many choices end the teaching, and not the clock, so that it is the same each time.
    monkeypatch.setattr(fresh_players, "_MOST_TAUGHT", 7_000_000)
    run = balance.review(**FLAWED, players=2, n=6144, minutes=30, jobs=1)
    answer = run.to_dict()
    seats, *others = answer["problems"][:3]
    assert answer["judge"] == "taught" and "two taught players, seat 1 wins 6" in seats["sentence"]
    for card, claim in (("Town Hall", "too strong"), ("Silver Lode", "too weak")):
        assert any(card in each["sentence"] and claim in each["sentence"] for each in others)
    fair = {each["card"]: each["fair_value"] for each in answer["cards"]}
    assert all(3 <= fair[card]["cost"] <= 6 for card in ("Town Hall", "Silver Lode"))
    assert any(line["is_neglected"] and "Weaver" in line["cards"] for line in answer["lines"])
    assert cli(*shlex.split(seats["commands"][-1])[1:]).code == 0
    assert balance.load(run.path).to_dict()["problems"] == answer["problems"]

    mended = balance.rebalance(**FLAWED, budget=300_000, write="fair", jobs=1)
    costs = {each["card"]: each["after"] for each in mended.to_dict()["edits"]}
    assert len(costs) <= 8 and costs.get("Windfall", 1) < 3
    assert 3 < costs["Town Hall"] < 7 and 2 < costs["Silver Lode"] < 6


@pytest.mark.slow
def test_the_gate_that_init_writes_fails_on_both_by_name(designs, cli):
    assert cli("init", ".").code == 0
    assert cli("check", "scenarios/guilds.toml", "--update").code == 0
    assert cli("check", "scenarios/guilds.toml").code == 0
    edits = [word for key, value in FLAWED["set"].items() for word in ("--set", f"{key}={value}")]
    failed = cli("check", "scenarios/guilds.toml", *edits)
    assert failed.code == 1
    assert "Town Hall has got stronger" in failed.out and "Silver Lode has got weaker" in failed.out


@pytest.mark.slow
@pytest.mark.strongest
def test_a_strategy_that_beats_the_learned_player_judges_in_its_place(home):
    balance.learn(game="pig", strategy="random", budget=300, jobs=1)
    run = balance.review(game="pig", players=2, n=128, jobs=1)
    assert run.to_dict()["judge"] == Catalogue("pig").default


@pytest.mark.parametrize(
    ("card", "edits", "allowed"),
    [
        ("Silver Lode", {}, [3, 4, 5]),
        ("Silver Lode", {"card.Silver Lode.cost": 11}, [*range(3, 13)]),
        ("Town Hall", {"card.Town Hall.cost": 2}, [*range(13)]),
        ("Windfall", {}, [*range(13)]),
    ],
)
def test_a_card_keeps_its_place_among_those_that_differ_only_in_size(designs, card, edits, allowed):
    plan = make_plan(Scenario.checked({"game": "guilds", "set": edits}))
    cards = plan.setups[0].cards
    (cost,) = card_numbers_in(plan, [cards.number_of(card)])
    assert [*in_order(cost, cards).values] == allowed


@pytest.mark.parametrize("is_for_the_card", [True, False])
def test_only_cards_that_players_bid_for_count_as_auctioned(designs, is_for_the_card):
    rules = patched(Path("guilds.py").read_text(), '("buy",)', '("buy", "bid")')
    if is_for_the_card:
        rules = patched(
            rules,
            'bid = player.choose("bid {number}", range(table.bid + 1, most + 1), may_pass=True)',
            "bids = [(n, charter) for n in range(table.bid + 1, most + 1)]; "
            'bid, _ = player.choose("bid {number} for {card}", bids, may_pass=True)',
        )
    Path("guilds.py").write_text(rules)
    plan = make_plan(Scenario.checked({"game": "guilds"}))
    cell = plan.manifest.cells[0]
    plan.value(0, range(1, len(cell.cards) + 1))
    charters = [n for n, card in enumerate(cell.cards, 1) if card.group == "Charter"]
    assert charters and cell.auctioned == charters * is_for_the_card


@pytest.mark.parametrize("seed", range(0, 2 * len(PLANTERS), 2))
def test_every_planted_game_can_be_set_up(home, seed):
    case = planted(seed)
    case.lay_out(home)
    cell = make_plan(load_scenario("game.toml", {})).setups[0]
    for (name, column), value in case.cells.items():
        assert getattr(cell.cards[cell.cards.number_of(name)], column) == value
    assert case.cells or case.changes or case.rules != case.host.rules


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("is_planted", [True, False])
def test_a_stubborn_player_finds_a_way_to_stall_only_where_there_is_one(home, is_planted):
    case = next(
        c for c in map(planted, range(0, 40, 2)) if (c.kind, c.host.name) == (STALL, "bazaar")
    )
    (case if is_planted else case.host).lay_out(home)
    scenario = load_scenario("game.toml", {"set": {"max_turns": 40}, "strategies": ["random"]})
    found = way_to_stall(LoadedCell(make_plan(scenario).cell_specs[0]), 2)
    assert found.unfinished.value > 0.5 if is_planted else found is None
