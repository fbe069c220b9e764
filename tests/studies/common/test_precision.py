import pytest
from runs.harness import FARMERS, PIG, AfterBlocks, assert_same_run, interrupt, stamps

import balance
from balance import Runner
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario

pytestmark = pytest.mark.usefixtures("home")


def reach(run, cell=0):
    figure = run.metric("seat_1_win", cell)
    return max(figure.high - figure.value, figure.value - figure.low)


def test_each_cell_stops_at_the_first_block_that_is_narrow_enough():
    run = balance.sweep(n=1e12, precision=0.02, vary={"start_points": [0, [80, 0]]}, **PIG)
    even, lopsided = run.to_dict()["cells"]
    # An even game needs (1.96 * 0.5 / 0.02) ** 2 = 2,401 deals, and blocks end at 2,048 and 3,072.
    assert even["games"] == 3072 > lopsided["games"]
    assert reach(run) <= 0.02 and reach(run, 1) <= 0.02
    assert run.complete and even["precision_reached"] and lopsided["precision_reached"]


def test_cells_that_hit_the_ceiling_are_named():
    run = balance.sweep(n=1500, precision=0.02, vary={"start_points": [0, [80, 0]]}, **PIG)
    assert [cell["precision_reached"] for cell in run.to_dict()["cells"]] == [False, True]
    (warning,) = [each for each in run.warnings if "did not reach" in each]
    assert "start_points=0" in warning and "80" not in warning


def test_the_stop_does_not_depend_on_workers_that_run_ahead(parent_held):
    options = PIG | {"n": 1e6, "precision": 0.04}
    ahead = AfterBlocks(9, parent_held.set)
    balance.sweep(out="two", progress=ahead, **options | {"jobs": 2})
    balance.sweep(out="one", **options)
    assert_same_run("two", "one")
    # What was played ahead and dropped must not be taken for stored when more is asked.
    for folder in ("two", "fresh"):
        assert not balance.sweep(out=folder, **options | {"precision": 0.02}).warnings
    assert_same_run("two", "fresh")


def test_an_interrupted_card_study_stops_where_an_unbroken_one_does():
    options = FARMERS | {"n": 5000, "precision": 0.05, "only": ["Milk"]}
    with pytest.raises(KeyboardInterrupt):
        balance.cards(out="run", progress=AfterBlocks(4, interrupt), **options)
    for folder in ("run", "whole"):
        assert balance.cards(out=folder, **options).metric("turns").n < 1000
    assert_same_run("run", "whole")


@pytest.mark.parametrize("first", [{"n": 3072}, {"n": 1e6, "precision": 0.02}])
def test_a_looser_precision_throws_no_games_away(first):
    balance.sweep(out="run", **PIG | first)
    before = stamps("run")
    for _ in range(2):
        run = balance.sweep(out="run", n=1e6, precision=0.1, **PIG)
        assert run.complete and run.metric("turns").n == 3072 and stamps("run") == before


@pytest.mark.slow
def test_intervals_cover_a_known_truth():
    # To 2 points, any roll but a 1 wins, so the first player wins (5/6) / (1 - 1/36) = 6/7.
    # At this precision the stop falls on one block or another, as the games happen to go.
    scenario = Scenario.checked(PIG | {"precision": 0.031, "set": {"target_points": 2}})
    plans = (make_plan(scenario.with_changes(seed=seed)).without_extras() for seed in range(1000))
    with Runner(1) as runner, runner.driver() as driver:
        figures = [driver.run_in_memory(plan).cells[0]["seat_1_win"] for plan in plans]
    assert len({each.n for each in figures}) > 1
    covered = sum(each.low <= 6 / 7 <= each.high for each in figures)
    assert 0.93 <= covered / len(figures) <= 0.97
