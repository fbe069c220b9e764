"""A budget is a ceiling on every game that is played, and the plan is said before the first."""

import re
from pathlib import Path

import pytest

import balance
from balance.cli import progress
from balance.engine.simulator import Simulator
from balance.studies.common.progress import Progress

pytestmark = pytest.mark.usefixtures("home")
FARMERS = {"game": "farmers", "strategies": "greedy"}
GIFT_GOAL = FARMERS | {
    "expect": [{"card.type:Animal.gift_lift": [0, 0.1]}],
    "search": {"card.Pigs.cost": [2, 3]},
}
STUDIES = [
    ("cards", 3000, FARMERS),
    ("cards", 5000, FARMERS | {"players": [2, 3], "only": "Animals", "n": 10**6}),
    ("cards", 2000, FARMERS | {"strategies": ["greedy", "random"], "only": "Pigs", "n": 1400}),
    ("tournament", 1001, {"game": "pig", "players": 3, "ladder": False}),
    ("tournament", 500, {"game": "pig", "search_budgets": [2], "search_n": 10**4}),
    ("tune", 4000, {"game": "pig", "strategies": "hold", "players": 3}),
    ("tune", 5000, {"game": "pig", "strategies": "hold", "n": 10**6}),
    ("suggest", 20_000, GIFT_GOAL),
    ("suggest", 20_000, GIFT_GOAL | {"n": 10**6}),
]


class Watcher(Progress):
    """Counts the games that the engine itself plays."""

    def __init__(self, monkeypatch):
        self.games, self.plans, play = 0, [], Simulator.play

        def counting(simulator, rules, lineup, seed, games, **options):
            self.games += len(games)
            return play(simulator, rules, lineup, seed, games, **options)

        monkeypatch.setattr(Simulator, "play", counting)

    def note(self, message):
        if plan := re.search(r"([\d,]+) games", message):
            self.plans.append((self.games, int(plan[1].replace(",", ""))))


@pytest.mark.slow
@pytest.mark.parametrize(("command", "budget", "options"), STUDIES)
def test_a_study_stays_within_its_budget_and_says_so_first(monkeypatch, command, budget, options):
    watcher = Watcher(monkeypatch)
    run = getattr(balance, command)(**options, budget=budget, jobs=1, progress=watcher)
    (played_before, planned), *_ = (each for each in watcher.plans if not each[0])
    assert played_before == 0 and budget / 2 < watcher.games <= run.games_spent <= budget
    was_cut = max(options.get("n", 0), options.get("search_n", 0)) > budget
    assert any("has no room for" in each for each in run.warnings) == was_cut
    assert planned <= budget


@pytest.mark.parametrize("figure", ["turns", "card.Pigs.gift_lift"])
def test_a_check_counts_its_experiments_and_every_look(monkeypatch, figure):
    scenario = f'game = "farmers"\nstrategies = ["greedy"]\n[tolerance]\n"{figure}" = 0.001'
    Path("c.toml").write_text(scenario)
    watcher = Watcher(monkeypatch)
    for update in (True, False):
        watcher.games = 0
        checked = balance.check("c.toml", update=update, budget=14_000, jobs=1, progress=watcher)
        assert 7000 < watcher.games <= checked.games_spent <= 14_000


def test_a_budget_too_small_to_use_is_refused_with_the_least_that_would_do():
    with pytest.raises(balance.BadInput, match=r"too small.*Give at least 2\d\d\."):
        balance.cards(**FARMERS, budget=100)


def test_progress_is_told_in_lines_where_there_is_no_terminal(cli, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    done = cli("sweep", "--game=pig", "--strategy=greedy", "--n=300", "--jobs=1", "--no-report")
    assert done.err.splitlines()[-4:] == [
        "Playing 300 games of Pig.",
        "Pig: 128 of 300 games.",
        "Pig: 256 of 300 games.",
        "Pig: 300 of 300 games.",
    ]
