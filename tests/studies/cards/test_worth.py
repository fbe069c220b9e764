"""What cards are worth when drawn, taken and paired, against exact answers."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from studies.cards.exact import truths
from support import EXAMPLES

import balance
from balance import Runner
from balance.engine.move_filter import Order, Watched
from balance.engine.simulator import Experiment
from balance.runs.cell_spec import LoadedCell
from balance.runs.experiments import outcome_of
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario
from balance.studies import cards as study
from balance.studies.common.study import Request
from balance.studies.common.trials import Trial, Trials

COMBO = {"card.Cakes.partner": "Ponies", "card.Cakes.bonus": 2}


def near(figure, truth):
    return abs(figure.value - truth) <= 4 * figure.error


def edit_rules(old, new):
    text = Path("fete.py").read_text()
    assert text.count(old) == 1
    Path("fete.py").write_text(text.replace(old, new))


def test_figures_are_right_where_cards_lengthen_and_shorten_the_game(fete):
    run = balance.cards(**fete, n=40_000, only="Stalls", budget=2_400_000)
    for name, truth in truths().items():
        assert near(run.metric(name), truth), name
    assert run.metric("card.Rain.drawn_lift").n == 40_000
    assert run.metric("card.Ferrets.gift_margin").value == 4
    fair = {each["card"]: each for each in run.to_dict()["fair_values"]}
    # The others' pay is about their price, so that is what evens these two.
    assert (fair["Ferrets"]["today"], fair["Ferrets"]["value"]) == (1, 4)
    assert (fair["Hoopla"]["today"], fair["Hoopla"]["plausible"][1]) == (3, fair["Hoopla"]["value"])
    assert fair["Hoopla"]["value"] in (0, 1)
    assert any(each.startswith("Ferrets should cost 4, not 1.") for each in run.findings)
    assert balance.load(run.path).findings == run.findings


@pytest.mark.slow
def test_marked_draws_give_the_same_figures_as_noticed_ones(fete):
    noticed = balance.sweep(**fete, n=3000).cards().filter(figure="drawn_lift")
    line = "    table.gone.add(table.ticket)\n"
    edit_rules(line, line + "    kit.mark_drawn(table, table.seat, table.deck)\n")
    assert balance.sweep(**fete, n=3000).cards().filter(figure="drawn_lift").equals(noticed)


@pytest.mark.slow
def test_intervals_cover_the_exact_answers(fete):
    scenario = Scenario.checked({"game": "fete"})
    stalls = [8, 10, 11, 12]
    trial = Trial(500, picked=stalls, valued=stalls)
    with Runner(1) as runner, runner.driver() as driver:
        found = Trials(Request(study.COMMAND, scenario)).play(driver, [trial] * 300, "")
    for ending in ("drawn_lift", "pick_lift", "choice_lift", "Jam.pick_margin"):
        names = [name for name in truths() if name.endswith(ending)]
        figures = [(cell[name], truths()[name]) for (cell,) in found for name in names]
        assert 0.93 <= np.mean([e.low <= truth <= e.high for e, truth in figures]) <= 0.97, ending
        for name in names:
            values = [cell[name].value for (cell,) in found]
            assert abs(np.mean(values) - truths()[name]) < 4 * np.std(values) / len(values) ** 0.5


def test_one_chance_drawn_by_lot_stands_for_all_of_a_games_chances(fete):
    """Against playing every chance both ways, for a bot that takes a card at some of them."""
    loaded = LoadedCell(
        make_plan(Scenario.checked({"game": "fete", "strategies": "random"})).cell_specs[0]
    )
    games, card = loaded.orders.schedule(10**6, 10**6 + 40_000), loaded.cards.number_of("Ferrets")

    def wins(**order):
        played = loaded.play(games, experiment=Experiment(cards=(card,), **order))
        return outcome_of(loaded, played, games)[0]

    seen = loaded.play(games, experiment=Experiment(watch=True)).watched[:, :, card]
    gains = sum(
        wins(order=Order.TAKE, due=n) - wins(order=Order.WITHHOLD, due=n) for n in range(1, 6)
    )
    run = balance.cards(**fete, strategy="random", only="Ferrets", n=20_000)
    lift, chances = run.metric("card.Ferrets.choice_lift"), seen[Watched.CHANCES].sum()
    assert abs(lift.value - gains.sum() / chances) < 4 * 2**0.5 * lift.error
    assert near(run.metric("card.Ferrets.chosen_rate"), seen[Watched.TAKEN].sum() / chances)
    assert 0 < run.metric("card.Ferrets.offer_lift").low < lift.value / 2


def test_ban_and_removal_are_played_only_when_asked_for(fete):
    small = fete | {"only": "Cakes", "n": 200}
    usual, banned = balance.cards(**small), balance.cards(**small, ban=True, out="run")
    assert usual.metric("card.Cakes.ban_loss").value is None
    assert banned.metric("card.Cakes.ban_loss").value == 0
    assert banned.metric("card.Cakes.removal").value is None
    with pytest.raises(balance.BadInput, match="it has no removal experiments"):
        balance.cards(**small, removal=True, out="run")
    assert balance.cards(**small | {"n": 300}, out="run").metric("card.Cakes.ban_loss").n == 300


@pytest.mark.usefixtures("uncompiled")
def test_an_experiment_that_fails_names_its_card_and_ends_nothing_else(fete):
    edit_rules(
        "    table.stalls[seat].add(card)\n",
        "    table.stalls[seat].add(card + 0 // (rules.burns[card] - 2))\n",
    )
    run = balance.cards(**fete, only=["Jam", "Cakes"], n=40)
    assert run.complete and run.metric("card.Cakes.gift_lift").value is not None
    assert run.metric("card.Jam.gift_lift").value is run.metric("card.Jam.worth").value is None
    for told in (run, balance.load(run.path)):
        assert any(re.match("With Jam given free, .*fete.py, line", each) for each in told.warnings)


def test_a_card_that_was_asked_about_and_is_fair_says_so(fete):
    run = balance.cards(**fete, only="Darts", n=2000)
    assert re.match("Darts: .* That is fair among the Stalls", run.findings[0])


def test_a_deck_whose_next_card_steers_the_draw_gets_no_figure_for_it(fete):
    run = balance.sweep(**fete, n=3000, set={"picky": True})
    assert run.metric("card.Debt.drawn_lift").value is None
    assert "came up more or less often than chance" in run.write_report().read_text()


def test_cards_with_one_text_share_a_sharper_figure(fete):
    run = balance.sweep(**fete, n=3000)
    coin, penny, purse = (run.metric(f"card.{c}.drawn_lift") for c in ("Coin", "Penny", "Purse"))
    assert coin == penny
    assert coin.error < 0.8 * purse.error


def twins(**scenario):
    cards = make_plan(Scenario.checked(scenario)).manifest.cells[0].cards
    return {card.name: cards[card.twin_of - 1].name for card in cards if card.twin_of}


def test_a_card_that_anything_calls_by_name_has_no_twin(fete):
    farmers = twins(game="farmers")
    assert (farmers["Pigs"], farmers["Milk"]) == ("Hogs", "Dairy Farming")
    assert not {"Apples", "Oranges", "Potatoes", "Wheat"} & {*farmers, *farmers.values()}
    assert "Pigs" not in twins(game="farmers", set={"card.Bacon.targets": "Pig"})
    assert "Pigs" not in twins(game="farmers", set={"card.Pigs.cost": 2})
    assert twins(game="fete") == {"Penny": "Coin"}
    Path("strategies/fan.py").write_text(
        "from balance import strategy\n@strategy\ndef fan(view, move): return move.card_is('Penny')"
    )
    assert twins(game="fete", strategies=["fan"]) == {}
    edit_rules(
        "    for card in setup.cards:\n",
        "    for card in setup.cards:\n        rules.picky ^= 'nny' in card.name\n",
    )
    assert twins(game="fete") == {}


def test_a_planted_combo_comes_first(fete):
    run = balance.cards(**fete, pairs=True, n=500, set=COMBO)
    first, *others = run.to_dict()["pairs"]
    assert (first["cards"], first["verdict"]) == (["Cakes", "Ponies"], "combo")
    assert (first["synergy"]["value"], first["together"]["value"]) == (2, 9)
    assert {each["verdict"] for each in others} == {"neither"}
    assert run.findings[0].startswith("Cakes and Ponies are a combo.")
    assert balance.load(run.path).to_dict()["pairs"] == run.to_dict()["pairs"]


def test_a_named_pair_is_measured_whatever_it_shows(fete):
    run = balance.cards(**fete, pairs=True, n=500, only=["Darts", "Jam"], set=COMBO)
    assert run.findings == [run.findings[0]]
    assert run.findings[0].startswith("Darts and Jam are worth about as much together as apart.")


@pytest.mark.slow
def test_with_no_combo_planted_none_is_claimed(fete):
    """Each stall pays by a die of its own here, so that the margin is noisy and still adds up."""
    edit_rules(
        "    table.stalls[seat].add(card)\n",
        "    table.stalls[seat].add(card)\n    table.points[seat] += kit.roll(table, 1, 12)\n",
    )
    with balance.Runner(jobs=1) as warm:

        def verdicts(seed, **edits):
            run = balance.cards(game="fete", pairs=True, n=200, seed=seed, set=edits, runner=warm)
            return [(each["cards"], each["verdict"]) for each in run.to_dict()["pairs"]]

        claims = [{"combo", "clash"} & {v for _, v in verdicts(seed)} for seed in range(60)]
        assert sum(map(bool, claims)) <= 3
        assert verdicts(0, **COMBO | {"card.Cakes.bonus": 4})[0] == (["Cakes", "Ponies"], "combo")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--only", "Rain", "--only", "Jam"], "cannot give Rain"),
        (["--budget", 500], "too small to try 15 pairs"),
        (["--vary", "picky=true,false"], "one table"),
    ],
)
def test_pairs_refuses_what_it_cannot_do(fete, cli, arguments, cause):
    outcome = cli("cards", "--game", "fete", "--pairs", *arguments)
    assert outcome.code == 2
    assert cause in outcome.err


def test_cards_that_all_but_win_are_ranked_by_margin(fete):
    sure = {"card.Cakes.pays": 15, "card.Darts.pays": 20}
    run = balance.cards(**fete, n=300, only="Stalls", set=sure)
    assert "the order is Darts +18.0 and Cakes +13.0" in run.write_report().read_text()


@pytest.mark.slow
def test_a_crop_is_worth_less_the_more_it_costs(home):
    prices = {"card.Coffee.price": [2, 6, 12]}
    plan = {"game": "growing-season", "only": "Coffee", "vary": prices, "jobs": 1}
    run = balance.cards(**plan, budget=90_000)
    cheap, dear, ruinous = (run.metric("card.Coffee.pick_lift", cell) for cell in range(3))
    assert cheap.low > dear.high
    assert dear.value > ruinous.value
    assert ruinous.high < 0 < run.metric("card.Coffee.gift_lift", 2).low


def test_draws_are_far_sharper_than_deals_and_take_little_room(home):
    run = balance.sweep(game="farmers", strategies="greedy", n=100_000, jobs=1)
    markets = run.cards().filter(group="Market")
    drawn, dealt = (markets.filter(figure=f"{each}_lift") for each in ("drawn", "dealt"))
    assert ((drawn["high"] - drawn["low"]) / (dealt["high"] - dealt["low"])).max() < 0.4
    assert sum(file.stat().st_size for file in (run.path / "draws").iterdir()) < 24 * 100_000
    assert any(re.match(r"\w+ are worth more than Improvements", f) for f in run.findings)


def test_the_tutorials_game_needs_no_marks(home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    run = balance.sweep(game="bazaar", strategies="trader", n=4000, jobs=1)
    assert run.metric("card.Saffron.drawn_lift").low > 0 > run.metric("card.Salt.drawn_lift").high
