"""Each sentence of a verdict, with figures that must make it false."""

import re
from pathlib import Path

import pytest

import balance
from balance.api.run import Run
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import Results
from balance.studies.review.result import Line, Review, Stall
from balance.studies.sweep.second_opinion import Opinion, Swept

pytestmark = pytest.mark.usefixtures("home")
FARMERS = {"game": "farmers", "jobs": 1}


def sure(value, error=0.0001):
    return Estimate(value, value - 2 * error, value + 2 * error, 10**6, error)


def figures(cell, **values):
    cell.metrics |= {k: v if isinstance(v, Estimate) else sure(v) for k, v in values.items()}


def seats(cell, *shares, error=0.0001):
    figures(cell, **{f"seat_{n}_win": sure(share, error) for n, share in enumerate(shares, 1)})


def said(results, words):
    found = [f for section in Run(results).document.sections for f in section.findings]
    return next((each for each in found if words in each.text), None)


def marks(results):
    return {row.partition(":")[0]: entries for row, entries in Run(results).document.scorecard.rows}


@pytest.fixture
def pig():
    return Results.load(balance.sweep(game="pig", players=[2, 3, 4], n=200, jobs=1).path)


@pytest.fixture(scope="module")
def _reviewed(tmp_path_factory):
    out = tmp_path_factory.mktemp("review") / "run"
    levels = ["greedy", "expert"]
    return balance.review(
        **FARMERS, players=[2, 4], strategies=levels, n=128, minutes=30, out=out
    ).path


@pytest.fixture
def review(_reviewed):
    """Cells 0 and 1 are of expert, and 2 and 3 of greedy."""
    return Results.load(_reviewed)


def with_findings(results, **changes):
    Review.of(results.manifest).model_copy(update=changes).store_in(results.manifest)
    return results


def test_it_also_shows_only_where_the_same_seat_leads(pig):
    two, three, four = pig.cells
    seats(two, 0.67, 0.33)
    seats(three, 0.32, 0.28, 0.4)
    seats(four, 0.31, 0.25, 0.22, 0.22)
    text = said(pig, "Going first is an advantage").text
    assert "with two expert players" in text or "with two greedy players" in text
    assert "it also shows with 4 players; with 3 players they are uneven in other ways" in text


@pytest.mark.parametrize(
    ("shares", "claim"),
    [((0.338, 0.3, 0.337), "The seats are uneven"), ((0.38, 0.3, 0.32), "Going first is an")],
)
def test_going_first_is_blamed_only_if_the_first_seat_is_out_of_line(pig, shares, claim):
    seats(pig.cells[1], *shares)
    assert said(pig, "with three").text.startswith(claim)


def test_a_chart_of_one_seat_says_so():
    run = balance.sweep(game="pig", vary={"max_turns": [1000, 2000]}, n=200, jobs=1)
    assert any(" for seat 1, with 2 players" in title for title in run.charts())


@pytest.mark.parametrize(("typical", "beyond"), [(0.03, ", which is 12 more than"), (0.0, ". The")])
def test_a_bargains_figures_are_those_of_its_chart_and_table(fete, typical, beyond):
    run = balance.review(**fete, players=2, n=128, minutes=30)
    results = Results.load(run.path)
    (cell,) = (each for each in results.cells if each.info.valued)
    cell.info.dearest = []
    for name in (cell.info.cards[number - 1].name for number in cell.info.valued):
        own = {"choice_lift": -0.01, "offer_lift": 0.15 if name == "Jam" else typical}
        figures(cell, **{f"card.{name}.{k}": v for k, v in (own | {"chosen_rate": 0.5}).items()})
    found = said(results, "Jam is too strong")
    assert f"wins 15 more games in 100 than one who may not{beyond}" in found.text
    assert dict(found.chart.rows)["Jam"].value == 0.15
    tables = (each for s in Run(results).document.sections for each in s.figures)
    table = next(each for each in tables if "Beyond the usual" in getattr(each, "columns", ()))
    row = next(row for row in table.rows if row[0] == "Jam")
    assert row[table.columns.index("Beyond the usual")].text == f"+{15 - 100 * typical:.0f}"


@pytest.mark.parametrize(("turns", "is_advised"), [(20, False), (21, True)])
def test_equal_turns_are_advised_only_to_a_game_without_them(pig, turns, is_advised):
    seats(pig.cells[0], 0.67, 0.33)
    pig.cells[0].lengths.clear()
    pig.cells[0].lengths[turns] = 200
    told = str(said(pig, "Going first is an advantage").details)
    assert ("as many turns" in told, "get more turns" in told) == (is_advised, is_advised)


@pytest.mark.parametrize(("left", "is_offered"), [(-0.14, False), (0.02, True)])
def test_a_head_start_is_offered_only_if_it_is_better(left, is_offered):
    priced = Results.load(balance.sweep(game="pig", n=200, price=True, jobs=1).path)
    (cell,) = priced.cells
    seats(cell, 0.67, 0.33)
    figures(cell, first_player_price=-0.6)
    cell.drawn |= {"handicap.0": sure(0.17), "handicap.1": sure(left)}
    assert ("Give seat 1 one more" in str(said(priced, "is an advantage").details)) == is_offered


@pytest.mark.parametrize(("share", "mark"), [(0.045, "fine"), (0.061, "watch"), (0.2, "problem")])
def test_ties_are_marked_by_the_side_of_the_line_that_they_are_on(pig, share, mark):
    figures(pig.cells[0], tie=sure(share, 0.003 if share == 0.061 else 0.0001))
    assert marks(pig)["Games tied"][0][0] == mark


def test_rounds_are_the_same_in_the_sentence_and_the_table(pig):
    figures(pig.cells[0], turns=54.9)
    (section,) = (s for s in Run(pig).document.sections if s.title == "What players feel")
    table = next(each for each in section.figures if each.title.startswith("Length"))
    assert f"That is {table.rows[0][2].text} " in section.findings[0].text


def test_a_notable_game_says_who_played_it(review):
    titles = [game.title for section in Run(review).document.sections for game in section.replays]
    assert any(re.match(r"The longest game with two expert players: \d+", each) for each in titles)


def test_no_count_is_said_to_come_from_no_games(review):
    review.cells[0].info.detail_deals = 0
    for name in [name for name in review.cells[0].metrics if name.count(".") == 2]:
        if not name.endswith(("_lift", "worth")):
            del review.cells[0].metrics[name]
    assert "first 0 games" not in Run(review).write_report().read_text()


@pytest.mark.parametrize(
    ("share", "error", "holds"),
    [
        (0.6, 0.0001, "Yes: weaker bots (greedy) also have"),
        (0.5, 0.0001, "No: weaker bots (greedy) are spared"),
        (0.6, 0.1, "Too few games to tell"),
    ],
)
def test_whether_a_flaw_holds_follows_the_other_bots_own_figures(review, share, error, holds):
    seats(review.cells[0], 0.6, 0.4)
    seats(review.cells[2], share, 1 - share, error=error)
    assert dict(said(review, "with two expert players, seat 1").details)["Holds?"].startswith(holds)


def test_a_flaw_of_other_bots_is_told_as_theirs_and_stays_off_the_scorecard(review):
    seats(review.cells[0], 0.5, 0.5, error=0.1)
    seats(review.cells[2], 0.7, 0.3)
    found = said(review, "with two greedy players, seat 1 wins 70%")
    assert dict(found.details)["Holds?"].startswith("Too few games to tell whether stronger")
    assert marks(review)["Seats"][0] == ("unknown", "0.0")
    assert Run(review).document.description.endswith("The scorecard is for expert.")


def test_open_marks_are_listed_and_are_not_called_no_problem(review):
    for cell in review.cells:
        cell.metrics = {
            k: e if e.error is None else sure(e.value, 1) for k, e in cell.metrics.items()
        }
    figures(
        review.cells[0],
        **{"card.Wax.drawn_lift": sure(0, 0.5), "card.Bees.drawn_lift": sure(0, 0.5)},
    )
    run = Run(review)
    assert run.document.verdict.startswith("No verdict yet")
    unsure = [each for each in run.to_dict()["problems"] if each["severity"] == "unknown"]
    assert {"Wax", "Bees"} <= {card for each in unsure for card in each["cards"]}


@pytest.mark.parametrize(("lift", "is_dead"), [(0.0, False), (-0.1, True)])
def test_a_card_that_is_never_played_is_dead_only_if_it_is_bad_to_have(review, lift, is_dead):
    cell = review.cells[0]
    for card in cell.info.cards:
        figures(cell, **{f"card.{card.name}.drawn_lift": 0.0, f"card.{card.name}.dead_rate": 0.0})
    figures(cell, **{"card.Corn.drawn_lift": lift})
    cell.drawn["plays.Corn"] = sure(0)
    assert bool(said(review, "Corn is dead weight")) == is_dead


@pytest.mark.parametrize(
    ("facts", "start"),
    [
        ({"by_winners": sure(0.9), "barred": sure(-0.45)}, "One line of cards is the way to win"),
        ({"by_winners": sure(0.9), "barred": sure(-0.1)}, ""),
        ({"by_winners": sure(0.5), "barred": sure(-0.45)}, ""),
        ({"by_winners": sure(0.9), "barred": sure(-0.45), "share_of_cards": 0.5}, ""),
        ({"is_neglected": True, "forced": sure(-0.35)}, "A line of cards does not pay"),
        ({"is_neglected": True, "forced": sure(0.02)}, ""),
        ({"forced": sure(-0.35)}, ""),
    ],
)
def test_a_line_is_dominant_or_dead_only_if_forcing_it_says_so(review, facts, start):
    usual = dict.fromkeys(("built", "by_winners", "result", "forced", "barred"), sure(0.01))
    usual |= {"share_of_cards": 0.1, "chosen_rate": 0.05, "is_neglected": False, "length": 3}
    line = Line(name="Pork", cards=["Pigs", "Hogs"], **usual | facts)
    found = said(with_findings(review, lines=[line]), "line of cards")
    assert found.text.startswith(start) if start else not found


@pytest.mark.parametrize(("share", "is_told"), [(0.9, True), (0.01, False)])
def test_a_way_to_stall_is_told_only_if_it_works(review, share, is_told):
    stall = Stall(move="pass", always=True, unfinished=sure(share))
    assert bool(said(with_findings(review, stall=stall), 'always chooses "pass"')) == is_told


@pytest.mark.parametrize(("share", "differs"), [(0.5, True), (0.452, False)])
def test_a_sweeps_headline_gives_a_stronger_bots_figure_where_it_differs(pig, share, differs):
    cell = pig.cells[0]
    seats(cell, 0.45, 0.55)
    its = {"seat_1_win": sure(share), "seat_2_win": sure(1 - share), "turns": cell["turns"]}
    Swept(opinions=[Opinion(cell=0, label="learned", games=2500, figures=its)]).store_in(
        pig.manifest
    )
    headline = Run(pig).findings[0]
    assert (
        "learned bots (2 players), in 2,500 games, seat 1 wins 50%, not 45%" in headline
    ) == differs


def test_a_stronger_bot_plays_a_default_sweep_too_and_adds_no_cell():
    run = balance.sweep(game="growing-season", n=80_000, jobs=1)
    answer = run.to_dict()
    assert [each["strategies"] for each in answer["cells"]] == [["expert", "expert"]]
    assert "two expert players" in run.findings[0]
    assert answer["stronger"][0]["strategy"] == "learned"
    assert balance.load(run.path).findings == run.findings
    named = balance.sweep(game="growing-season", n=40_000, jobs=1, strategy="expert")
    assert not named.to_dict()["stronger"]


@pytest.mark.parametrize(
    ("vary", "words"),
    [
        (
            {"start_points": [[0, 0], [0, 8], [0, 40]]},
            r"fairest for the seats is start_points=\[0, ?8\]",
        ),
        ({"max_turns": [1000, 2000]}, "none of these values is clearly fairer"),
    ],
)
def test_vary_says_which_value_is_fairest(vary, words):
    run = balance.sweep(game="pig", vary=vary, n=20_000, jobs=1)
    assert any(re.search(words, each) for each in run.findings)


def test_a_varied_card_is_judged_by_its_own_worth(fete):
    run = balance.sweep(**fete, vary={"card.Purse.value": [3, 1, -3]}, n=5000)
    assert "the fairest for Purse is Purse.value=1" in run.findings[0]


@pytest.mark.usefixtures("uncompiled")
def test_compare_shows_a_change_of_rules_as_its_lines(fete):
    rules, line = Path("fete.py"), "        table.points[table.seat] -= rules.price[move.card]\n"
    number = rules.read_text().splitlines(keepends=True).index(line) + 1
    balance.sweep(**fete, n=20, out="before")
    rules.write_text(rules.read_text().replace(line, ""))
    balance.sweep(**fete, n=20, out="after")
    changes = balance.compare("before", "after").to_dict()["changes"]
    assert changes[0].startswith(f'fete.py, line {number}: removed "table.points[table.seat] -=')
    assert not any("rules source" in each for each in changes)
