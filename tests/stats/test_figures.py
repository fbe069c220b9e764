"""The figures of real runs, against known truths and against the stored rows."""

import numpy as np
import polars as pl
import pytest

import balance
from balance.kit.sides import Sides
from balance.runs.planning import make_plan
from balance.runs.playing import play_block
from balance.runs.scenario import Scenario
from balance.runs.storage.blocks import GAMES, Block
from balance.stats.estimators.moments import Moments
from balance.stats.metrics.figures import figure_groups
from balance.stats.metrics.results import Pairing
from balance.stats.metrics.sample import Sample

HOLD_20, HOLD_25_FIRST = 0.534698, 0.543482
GREEDY = {"game": "farmers", "strategies": "greedy", "jobs": 1}


def near(figure, truth, its_error=0.0):
    return abs(figure.value - truth) <= 4 * np.hypot(figure.error, its_error)


def covers(figure, truth):
    return figure.low <= truth <= figure.high


def independent_samples(count, deals, **scenario):
    """For each of `count` runs of separate deals, every cell's figure groups."""
    plan = make_plan(Scenario.checked(scenario))
    rows = [
        pl.read_parquet(play_block(cell_spec, Block(cell.cell, GAMES, 0, count * deals))[GAMES])
        for cell, cell_spec in zip(plan.manifest.cells, plan.cell_specs, strict=True)
    ]
    for run in range(count):
        yield [
            figure_groups(
                Sample(
                    plan.manifest.game,
                    cell,
                    {GAMES: each.slice(run * len(each) // count, len(each) // count)},
                )
            )
            for cell, each in zip(plan.manifest.cells, rows, strict=True)
        ]


def estimates(group):
    moments = Moments(group)
    moments.add(group)
    return moments.estimates()


@pytest.mark.slow
def test_plain_and_paired_intervals_cover_pigs_exact_answers():
    lineups = [["hold", "hold"], ["hold:at=25", "hold"]]
    plain, paired = [], []
    for first, second in independent_samples(
        1200, 400, game="pig", rotate=False, vary={"strategy": lineups}
    ):
        plain.append(covers(estimates(first["wins"])["seat_1_win"], HOLD_20))
        pairing = Pairing(Sides(2), identical=False)
        pairing.add({"wins": second["wins"]}, {"wins": first["wins"]})
        paired.append(covers(pairing.differences()["seat_1_win"], HOLD_25_FIRST - HOLD_20))
    assert 0.93 <= np.mean(plain) <= 0.97
    assert 0.93 <= np.mean(paired) <= 0.97


@pytest.mark.slow
def test_rotated_intervals_cover_the_truth():
    """With near-identical players, the games of one deal are far from independent."""
    lineup = ["a=hold:mistakes=0.02", "b=hold:at=21,mistakes=0.02"]
    found = [
        estimates(cell["wins"])
        for (cell,) in independent_samples(1200, 400, game="pig", strategies=lineup)
    ]
    for name in ("win.a", "seat_1_win"):
        truth = np.mean([each[name].value for each in found])
        assert 0.93 <= np.mean([covers(each[name], truth) for each in found]) <= 0.97


@pytest.mark.slow
def test_dealt_lift_intervals_cover_the_truth():
    found = [
        estimates(cell["dealt"])
        for (cell,) in independent_samples(60, 2000, game="farmers", strategies=["greedy"])
    ]
    truths = {name: np.mean([each[name].value for each in found]) for name in found[0]}
    assert (
        0.93
        <= np.mean([covers(each[name], truths[name]) for each in found for name in truths])
        <= 0.97
    )


def test_a_sweep_meets_the_known_answers_and_its_own_rows(home):
    run = balance.sweep(**GREEDY, n=100_000)
    assert near(run.metric("seat_1_win"), 0.51825, 0.00011)
    assert near(run.metric("turns"), 69.299, 0.006)
    assert near(run.metric("tie"), 0.01525, 0.00003)
    for card, lift in {"Pigs": 0.165, "Cows": 0.113, "Silo": -0.054}.items():
        assert near(run.metric(f"card.{card}.dealt_lift"), lift, 0.0026)
    rows = run.games().collect()
    first = rows.filter(seat=1)["win"]
    assert run.metric("first_player_advantage").value == pytest.approx(first.mean() - 0.5)
    assert run.metric("seat_1_win").error == pytest.approx(
        first.std() / len(first) ** 0.5, rel=0.001
    )
    assert run.metric("sd.score").value == pytest.approx(rows["score"].std(ddof=0))


def test_a_mixed_line_up_is_rotated_and_counted_by_deal(home):
    run = balance.sweep(game="farmers", strategies=["greedy", "random", "random"], n=1000)
    rows = run.games().collect()
    assert rows["game"].n_unique() == 1002
    assert run.metric("win.greedy").n == 334
    for name, picked in {
        "win.random": rows.filter(strategy="random")["win"],
        "win.greedy.seat_3": rows.filter(strategy="greedy", seat=3)["win"],
        "score.greedy": rows.filter(strategy="greedy")["score"],
    }.items():
        assert run.metric(name).value == pytest.approx(picked.mean())


def test_a_variant_against_itself_differs_by_exactly_nothing(home):
    variants = {
        "printed": {},
        "same": {"set": {"card.Milk.points": 3}},
        "other": {"set": {"max_turns": 1999}},
    }
    _, same, other = balance.sweep(**GREEDY, n=600, variants=variants).to_dict()["cells"]
    known = [each for each in same["difference"].values() if each["value"] is not None]
    assert len(known) > 83
    assert {(each["value"], each["low"], each["high"]) for each in known} == {(0, 0, 0)}
    assert (
        other["difference"]["seat_1_win"]["value"] == 0 < other["difference"]["seat_1_win"]["high"]
    )


def test_references_follow_the_contract(home):
    variants = {"a": {}, "b": {"set": {"start_points": 5}}}
    run = balance.sweep(
        game="pig", n=1, players=[2, 3], variants=variants, vary={"target_points": [20, 30]}
    )
    assert [cell["reference_cell"] for cell in run.to_dict()["cells"]] == [
        None,
        0,
        0,
        1,
        None,
        4,
        4,
        5,
    ]


@pytest.mark.slow
def test_a_planted_market_ranks_first(home):
    run = balance.cards(
        **GREEDY,
        n=1000,
        only="Markets",
        set={"card.Wax.targets": "Crop, Animal", "card.Wax.points": 9},
    )
    cards = run.cards().filter(group="Market")
    for figure in ("gift_lift", "dealt_lift", "points_worth"):
        assert cards.filter(figure=figure).sort("value")["card"][-1] == "Wax"
    assert any(finding.startswith("Wax is too strong") for finding in run.findings)


@pytest.mark.slow
def test_twin_cards_are_not_told_apart(home):
    run = balance.cards(**GREEDY, n=10_000, only=["Pigs", "Hogs"], ban=True, removal=True)
    for figure in ("dealt_lift", "gift_lift", "ban_loss", "removal", "play_rate"):
        pigs, hogs = (run.metric(f"card.{name}.{figure}") for name in ("Pigs", "Hogs"))
        assert near(pigs, hogs.value, hogs.error)
    assert any(finding.startswith("Hogs and Pigs should cost") for finding in run.findings)
    assert (
        run.metric("card.Pigs.ban_loss_when_legal").value
        > run.metric("card.Pigs.ban_loss").high
        > 0
    )
    gift, slope = run.metric("card.Pigs.gift_lift"), run.metric("handicap_slope")
    assert run.metric("card.Pigs.points_worth").value == pytest.approx(gift.value / slope.value)
    assert near(slope, 0.046, 0.0005)


def test_removal_is_the_variant_without_the_card(home):
    study = balance.cards(**GREEDY, n=500, only="Tornado", removal=True)
    change = balance.sweep(**GREEDY, n=500, vary={"card.Tornado.copies": [1, 0]}).to_dict()[
        "cells"
    ][1]["difference"]
    assert study.metric("card.Tornado.removal").value == pytest.approx(
        change["seat_1_win"]["value"]
    )
    assert study.metric("card.Tornado.removal_turns").value == pytest.approx(
        change["turns"]["value"]
    )


def test_the_price_uses_zero_and_one_where_minus_one_is_illegal(home):
    plain = balance.sweep(game="pig", n=20_000, vary={"start_points": [0, [1, 0]]})
    priced = balance.sweep(game="pig", n=20_000, price=True)
    assert not (plain.path / "price").exists()
    step = plain.to_dict()["cells"][1]["difference"]["seat_1_win"]["value"]
    assert priced.metric("handicap_slope").value == pytest.approx(step)
    assert any("every other seat starting with" in finding for finding in priced.findings)


@pytest.mark.parametrize("game", ["growing-season", "three-seeds"])
def test_cards_works_for_every_game_and_says_what_it_will_play(cli, game):
    outcome = cli("cards", "--game", game, "--n", 20, "--no-report", "--json", "--jobs", 1)
    assert "Playing up to" in outcome.err
    gifts = [
        e for name, e in outcome.json["cells"][0]["metrics"].items() if name.endswith("gift_lift")
    ]
    assert len(gifts) > 20
    assert all(each["value"] is not None for each in gifts)
    assert outcome.json["unverified"]["assumed"]
    assert any("unverified" in warning for warning in outcome.json["warnings"])


def test_the_mining_study_says_what_holds_under_every_reading(home):
    run = balance.sweep("growing-season/mine-decks", n=1500, jobs=1)
    assert run.findings[0].startswith("Yes: the + cards take 2")
    assert "the swing of mine luck is lower under every variant" in run.findings[1]
    assert run.to_dict()["cells"][1]["ratio"]["sd.mine_luck"]["high"] < 1
    assert near(run.metric("luck.mine.payout"), 1)
    assert run.metric("luck.fishing.payout", cell=4).value > 0
