"""The public functions. Their keywords are the keys of a scenario, which they override."""

import itertools
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from balance.analysis.drift import Outcome
from balance.calls import Call, File, Study, announced, as_scenario_keys, playing, take_runner
from balance.errors import BadInput
from balance.notation import read_count
from balance.playlogs.reading import SUFFIXES as LOG_SUFFIXES
from balance.report import check as check_report
from balance.report import check_for_ci
from balance.report import compare as compare_report
from balance.report import playtests as playtest_report
from balance.report.answer import Answer, Run
from balance.report.history import history_document, history_json
from balance.report.sweep import played_cells
from balance.runs.planning import make_plan
from balance.runs.results import Results
from balance.runs.running import Progress
from balance.runs.scenario import Scenario
from balance.studies.cards import add_card_study
from balance.studies.check import Check, Checker, scenario_files
from balance.studies.compare import compare_runs
from balance.studies.fair_values import CardStudy
from balance.studies.learning_plan import LearningPlan
from balance.studies.pairs import PairStudy
from balance.studies.playtests import compare_playtests
from balance.studies.stories import with_stories
from balance.studies.suggest import Suggester
from balance.studies.tournament import LADDER_BUDGETS, plan_tournament
from balance.studies.tune import Tuner


def sweep(scenario: File = None, **options: Any) -> Run:
    """Play games and measure them: `sweep(game=NAME, n=1e5, strategies=["greedy", "expert"])`.

    A strategy may also be a function. `report=True`, or a path, writes the HTML report.
    """

    def prepare(resolved: Scenario, line: str) -> Study:
        plan = make_plan(resolved, "sweep", line)
        return lambda runner, out: with_stories(runner.run(plan, out, announce=True), plan)

    return Call("sweep", scenario, options, prepare).run()


def review(scenario: File = None, *, minutes: float | None = None, **options: Any) -> Run:
    """Play every player count at several levels of skill, and list the problems, worst first."""
    began = time.monotonic()

    def prepare(resolved: Scenario, line: str) -> Study:
        from balance.studies.review import Reviewer

        return Reviewer(resolved, line, minutes, began).run

    return Call("review", scenario, options, prepare, minutes=minutes).run()


def cards(scenario: File = None, **options: Any) -> Run:
    """Find the worth and the fair value of each card, or of those picked by `only`.

    With `pairs=True`, find instead the two that are worth most, or least, together.
    """

    def prepare(resolved: Scenario, line: str) -> Study:
        plan = make_plan(resolved, "cards", line)
        if resolved.pairs:
            return PairStudy(plan, resolved).run
        add_card_study(plan, resolved.only)
        return CardStudy(plan, resolved).run

    return Call("cards", scenario, options, prepare).run()


def tournament(
    scenario: File = None,
    *,
    ladder: bool | None = None,
    search_budgets: Sequence[int] | None = None,
    search_n: object = None,
    **options: Any,
) -> Run:
    """Every strategy against every other. The ladder is played unless strategies are named."""
    budgets = None if search_budgets is None else sorted(set(search_budgets))
    games = None if search_n is None else read_count(search_n, "--search-n")

    def prepare(resolved: Scenario, line: str) -> Study:
        by_default = not resolved.strategies or budgets is not None
        climbs = by_default if ladder is None else ladder
        rungs = LADDER_BUDGETS if budgets is None else budgets
        return announced(plan_tournament(resolved, line, rungs if climbs else None, games))

    return Call(
        "tournament",
        scenario,
        options,
        prepare,
        ladder=ladder,
        search_n=games,
        search_budgets=budgets,
    ).run()


def tune(scenario: File = None, *, write: File = None, **options: Any) -> Run:
    """Optimise the first strategy's parameters against the second, and write a strategy file."""
    file = Path(write) if write else None
    return Call(
        "tune", scenario, options, lambda resolved, line: Tuner(resolved, line, file).run
    ).run()


def learn(
    scenario: File = None,
    *,
    against: object = None,
    minutes: float | None = None,
    write: File = None,
    **options: Any,
) -> Run:
    """Train a player on top of a strategy, by self-play or `against` another, and write it."""
    rival = as_scenario_keys({"against": against})["against"]

    def prepare(resolved: Scenario, line: str) -> Study:
        from balance.studies.learn import Learner

        if minutes is not None and options.get("budget") is None:
            resolved = resolved.with_changes(budget=None)  # A flag overrides the file.
        spec = None if rival is None else str(rival)
        return Learner(
            LearningPlan(resolved, spec, minutes, Path(write) if write else None), line
        ).run

    return Call("learn", scenario, options, prepare, against=rival, minutes=minutes).run()


def suggest(scenario: File = None, **options: Any) -> Run:
    """Find the smallest edits in `search` that meet the goals in `expect`."""
    place = str(scenario or "The scenario")
    return Call(
        "suggest", scenario, options, lambda resolved, line: Suggester(resolved, line, place).run
    ).run()


def rebalance(scenario: File = None, *, write: File = None, **options: Any) -> Run:
    """Edit prices and payouts until cards are level with their peers, and `write` the sheets."""

    def prepare(resolved: Scenario, line: str) -> Study:
        from balance.studies.rebalance import Rebalancer

        if not write:
            raise BadInput("Name a folder for the new sheets, as in --write rebalanced.")
        return Rebalancer(resolved, line, str(scenario or "The scenario"), Path(write)).run

    return Call("rebalance", scenario, options, prepare).run()


def load(run: str | Path) -> Run:
    """Open a stored run. Nothing is played, and no code in it is run."""
    return Run(Results.load(Path(run)))


def _history(folders: Sequence[str | Path]) -> Answer:
    runs = [Results.load(Path(folder)) for folder in folders]
    steps = [compare_runs(*pair) for pair in itertools.pairwise(runs)]
    whole, name = compare_runs(runs[0], runs[-1]), f"{runs[-1].folder.resolve().name}-history"
    return Answer(history_document(steps, whole), lambda: history_json(steps, whole), name)


def compare(
    run: str | Path, other: str | Path, *later: str | Path, logged_as: str | None = None
) -> Answer:
    """`other` minus `run`, or, if `other` is a log of real games, whether it agrees.

    With `later` runs too, all are shown as a history. `logged_as` is the log's name for the game.
    """
    is_log = not later and (Path(other).is_file() or Path(other).suffix.lower() in LOG_SUFFIXES)
    if logged_as and not is_log:
        raise BadInput("--logged-as is for a log of real games, and these are runs.")
    if later:
        return _history([run, other, *later])
    first, second = Results.load(Path(run)), Path(other)
    played_cells(first)
    name = f"{first.folder.resolve().name}-vs-{second.resolve().stem}"
    if is_log:
        playtests = compare_playtests(first, second, logged_as)
        document = playtest_report.playtest_document(first, second, playtests)
        return Answer(document, lambda: playtest_report.playtest_json(first, playtests), name)
    comparison = compare_runs(first, Results.load(second))
    return Answer(
        compare_report.comparison_document(comparison),
        lambda: compare_report.comparison_json(comparison),
        name,
    )


class Checked(Answer):
    """The outcome of `check`."""

    def __init__(self, checks: list[Check]) -> None:
        name = f"check-{time.strftime('%Y%m%d-%H%M%S')}"
        super().__init__(
            check_report.check_document(checks), lambda: check_report.check_json(checks), name
        )
        self._checks = checks
        self.verdict: Outcome = check_report.overall(checks)

    def junit(self) -> str:
        return check_for_ci.junit_xml(self._checks)

    def markdown(self) -> str:
        return check_for_ci.markdown(self._checks)

    def __repr__(self) -> str:
        return check_report.check_text(self._checks)


def check(
    *scenarios: str | Path, update: bool = False, progress: Progress | None = None, **options: Any
) -> Checked:
    """Hold scenarios, or folders of them, against their baselines. `update` rewrites those."""
    warm = take_runner(options)
    options = as_scenario_keys(options)
    checkers = [Checker(path, options, update) for path in scenario_files(scenarios)]
    with playing(checkers[0].scenario, warm, progress) as runner:
        checked = Checked([checker.run(runner) for checker in checkers])
    checked.warnings[:0] = [each for each in runner.warnings if each not in checked.warnings]
    checked.games_spent = runner.games_spent
    return checked
