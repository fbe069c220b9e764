"""Files as format 1 wrote them. Never make the samples afresh: a new format adds a folder."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest
from support import Position

import balance
from balance.engine.simulator import Simulator
from balance.games import find_game
from balance.players.learned.weights import read_weights
from balance.runs.scenario import load_scenario
from balance.studies.check.baseline import read_baseline
from balance.studies.rebalance.deck_folder import check_folder
from balance.studio.open_game import OpenGame

SAMPLES = Path(__file__).with_name("samples") / "1"
pytestmark = pytest.mark.draws


@pytest.fixture(autouse=True)
def samples(home, monkeypatch):
    """A copy to work in, where no game can be played."""
    shutil.copytree(SAMPLES, home, dirs_exist_ok=True)
    monkeypatch.delattr(Simulator, "play")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("seat_1_win", 0.475),
        ("turns", 73.075),
        ("lead_changes", 2.575),
        ("handicap_slope", 0.0125),
        ("card.Milk.win_rate_when_played", 7 / 13),
        ("card.Pigs.gift_lift", 0.2875),
        ("card.Pigs.ban_loss", 0.075),
    ],
)
def test_each_table_of_a_run_gives_its_figures(name, value):
    run = balance.load("cards-run")
    assert run.complete
    assert (run.metric(name).value, run.metric(name).n) == (pytest.approx(value), 40)


def test_a_runs_rows_open_without_balance():
    first = pl.read_parquet("cards-run/games/*.parquet").filter(seat=1)
    assert (first["win"].sum(), first["turns"].sum()) == (19, 2923)


def test_a_tournament_opens_and_is_reported(cli):
    answer = cli("report", "tournament-run", "--json").json
    assert answer["cells"][0]["metrics"]["win.greedy"]["value"] == pytest.approx(0.7)
    assert "hold:at=8" in Path(answer["report"]).read_text()


def test_opening_a_run_runs_none_of_its_code():
    path = Path("cards-run/manifest.json")
    manifest = json.loads(path.read_text())
    for files in manifest["sources"].values():
        files.update(dict.fromkeys(files, "open('ran', 'w')"))
    path.write_text(json.dumps(manifest))
    assert balance.load("cards-run").complete and not Path("ran").exists()


def test_a_baseline_opens():
    baseline = read_baseline(Path("pig.baseline.json"), "")
    figure = baseline.cells["players=2; greedy"].estimate("seat_1_win")
    assert (figure.value, figure.error, figure.n) == (0.534134, 0.000788, 400_622)
    assert baseline.inputs_of("players=2; greedy")["setting target_points"] == "100"


def test_a_scenario_opens():
    scenario = load_scenario("scenario.toml", {})
    assert (scenario.game, scenario.n, scenario.seed) == ("farmers", 1000, 7)
    assert (scenario.players, scenario.strategies) == ([2, 3], ["greedy"])
    assert (scenario.set, scenario.vary) == (
        {"ending": "end_of_round"},
        {"target_points": [20, 25]},
    )
    assert [each.set for each in scenario.variants.values()] == [{}, {"card.Pigs.cost": 2}]
    assert scenario.tolerance == {"card.*.dealt_lift": 0.03}
    assert scenario.expect == [{"where.players": 2, "seat_1_win": [0.49, 0.51]}]
    assert scenario.search == {"card.Pigs.cost": {"min": 1, "max": 4}}


def test_a_sheet_opens():
    cards = find_game("farmers").load().read_cards(Path("sheets"))
    corn, milk = (cards[cards.number_of(name)] for name in ("Corn", "Milk"))
    assert (len(cards), corn.cost, corn.tags, milk.points) == (83, 1, ("Grain",), 3)


@pytest.mark.parametrize(
    ("total", "move"), [(11, "roll"), (13, "hold"), (14, "roll"), (15, "hold")]
)
def test_a_toml_strategy_opens(total, move):
    position = Position("pig")
    position.start_turn()
    position.table.turn_total = total
    assert position.best_moves("wary") == {move}


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("cards-run/manifest.json", "report cards-run"),
        ("cards-run/manifest.json", "cards --game farmers --out cards-run"),
        ("pig.baseline.json", "check pig.toml"),
        ("pig.baseline.json", "check pig.toml --update"),
        ("scenario.toml", "sweep scenario.toml"),
        ("sheets/cards.csv", "sweep --game farmers --cards sheets"),
        ("strategies/wary.toml", "sweep --game pig --strategy wary"),
    ],
)
def test_a_newer_format_is_refused_and_left_alone(cli, file, command):
    Path("pig.toml").write_text('game = "pig"\nstrategies = ["greedy"]\n')
    # In each sample, the first 1 is its format.
    newer = Path(file).read_text().replace("1", "99", 1)
    Path(file).write_text(newer)
    outcome = cli(*command.split())
    assert outcome.code == 2
    assert "newer" in outcome.err and "99" in outcome.err and "Upgrade balance" in outcome.err
    assert Path(file).read_text() == newer


@pytest.mark.parametrize(
    ("run", "figure", "key"),
    [
        ("fair-values", "card.Ferrets.pick_lift", "fair_values"),
        ("pairs", "pair.Cakes + Ponies.synergy", "pairs"),
        ("rebalance", "card.Purse.drawn_lift", "edits"),
        ("review", "decisions_a_game", "problems"),
    ],
)
def test_a_card_study_or_a_review_opens_with_what_it_found(run, figure, key):
    shutil.copytree(SAMPLES.with_name("studies-1"), "studies")
    opened, then = (
        balance.load(f"studies/{run}"),
        json.loads(Path("studies/found.json").read_text()),
    )
    assert opened.complete
    assert opened.metric(figure).value == pytest.approx(then[run]["figure"])
    # The cards that a review left open are now listed too.
    assert len(opened.to_dict()[key]) - (run == "review") == then[run]["entries"] > 0
    assert opened.write_report().exists()


@pytest.mark.parametrize("run", ["tune", "suggest", "learn"])
def test_a_search_opens_with_all_that_it_said(run):
    shutil.copytree(SAMPLES.with_name("studies-1") / run, run)
    then, opened = json.loads(Path(run, "said.json").read_text()), balance.load(run)
    assert then.items() <= json.loads(json.dumps(opened.to_dict())).items()
    assert opened.write_report().exists()


def test_a_folder_of_rebalanced_sheets_is_known_as_one():
    shutil.copytree(SAMPLES.with_name("studies-1") / "sheets", "fair")
    check_folder(Path("fair"), [])
    Path("fair/stalls.csv").write_text("name\n")
    with pytest.raises(balance.BadInput, match="of your own"):
        check_folder(Path("fair"), [])


@pytest.mark.parametrize(
    ("run", "figure", "value"),
    [
        ("together-run", "win", 18 / 40),
        ("teams-run", "team_2_win", 21 / 40),
        ("payoff-run", "seat_2_payoff_edge", 0.65),
        ("roles-run", "matchup.Owl.Hen", 0.75),
        ("roles-run", "ending.draw", 15 / 40),
    ],
)
def test_a_run_of_any_kind_of_game_opens_without_its_game(run, figure, value):
    shutil.copytree(SAMPLES.with_name("3") / run, run)
    opened = balance.load(run)
    assert opened.metric(figure).value == pytest.approx(value)
    assert opened.write_report().exists()


def test_a_partial_run_and_one_with_more_dealt_cards_open():
    shutil.copytree(SAMPLES.with_name("4"), "four")
    stopped, uneven = (balance.load(f"four/{run}-run") for run in ("stopped", "more-dealt"))
    found = stopped.to_dict()
    assert (found["complete"], found["improved"], found["edits"]) == (False, None, [])
    assert found["unconfirmed_edits"] and stopped.write_report().exists()
    assert uneven.metric("card.Star.dealt_lift").value > 0.3


def test_a_run_whose_player_caught_up_opens_with_that_player():
    shutil.copytree(SAMPLES.with_name("5"), "five")
    run, (weights,) = balance.load("five/caught-up-run"), Path("five").glob("*/players/*.npz")
    assert run.metric("win.learned").value == pytest.approx(0.8625)
    assert "first practised for 57,174 games" in run.trust[0]
    assert read_weights(weights.read_bytes()).header.setups[-1].settings == {"bonus": 2}


def test_runs_that_weigh_bought_cards_open():
    shutil.copytree(SAMPLES.with_name("6"), "six")
    cards, review = (balance.load(f"six/{run}-run") for run in ("cards", "review"))
    assert cards.metric("card.Ferrets.worth") == cards.metric("card.Ferrets.choice_lift")
    assert cards.metric("card.Ferrets.worth").value == pytest.approx(0.24557352)
    assert cards.metric("card.Ferrets.ban_loss").value is None
    assert [(edit.card, edit.after) for edit in cards.proposals()] == [("Ferrets", 4)]
    assert len(review.to_dict()["cards"]) == 13 and review.write_report().exists()


def test_a_draft_opens_with_its_edits_and_its_proposals():
    shutil.copytree(SAMPLES.with_name("draft-1"), "drafts")
    draft = OpenGame("farmers").draft
    assert {str(cell): text for cell, text in draft.edits.items() if cell.card != "Boars"} == {
        "Corn, cost": "x",
        "Setting target_points": "25",
    }
    assert draft.size == 3 and [*draft.offers.values()] == [{"4": "Rebalance"}]


def test_a_draft_opens_with_a_renamed_and_a_removed_card():
    shutil.copytree(SAMPLES.with_name("draft-2"), "drafts")
    (opened := OpenGame("farmers")).question()
    cards = {card.name: card for card in opened.cards}
    assert cards["Wool"].targets == ("Ewes",) and not cards.keys() & {"Sheep", "Ducks"}


def test_the_studio_remembers_its_choices_and_its_studies():
    shutil.copytree(SAMPLES.with_name("studio-memory-1"), "runs/studio")
    opened = OpenGame("farmers")
    assert (opened.table["strategies"], opened.table["players"], opened.your_seat) == (
        ["greedy"],
        3,
        2,
    )
    (study,) = opened.memory.studies
    assert study.title == "Price Hogs" and study.worth["Hogs"]["bot"] == "greedy"
