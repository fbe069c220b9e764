"""The public functions. Their keywords are the keys of a scenario, which they override."""

import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

from balance.analysis.drift import Outcome
from balance.errors import BadInput
from balance.files import check_output_file
from balance.notation import read_count
from balance.players.notebook import define
from balance.report import check as check_report
from balance.report import compare as compare_report
from balance.report import playtests as playtest_report
from balance.report.answer import Answer, Run
from balance.report.sweep import played_cells
from balance.runs.commands import RESUMABLE, command_line
from balance.runs.planning import Plan, make_plan
from balance.runs.results import Results
from balance.runs.running import Progress, Runner
from balance.runs.scenario import Scenario, load_scenario
from balance.runs.store import check_destination
from balance.studies import cards as card_study
from balance.studies.check import Check, Checker, scenario_files
from balance.studies.compare import compare_runs
from balance.studies.playtests import compare_playtests
from balance.studies.scope import refuse_extras
from balance.studies.suggest import Suggester
from balance.studies.tournament import LADDER_BUDGETS, plan_tournament
from balance.studies.tune import Tuner

File = str | Path | None
_Study = Callable[[Runner, Path | None], Results]


def _plain(value: Any) -> Any:
    """Functions, paths, ranges and NumPy values, as a scenario file would give them."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, FunctionType):
        return define(value)
    if isinstance(value, Path):
        return str(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _as_scenario_keys(options: Mapping[str, Any]) -> dict[str, Any]:
    return {"strategies" if k == "strategy" else k: _plain(value) for k, value in options.items()}


def _announced(plan: Plan) -> _Study:
    return lambda runner, out: runner.run(plan, out, announce=True)


def _play(
    command: str,
    file: File,
    options: dict[str, Any],
    prepare: Callable[[Scenario, str], _Study],
    **own_flags: object,
) -> Run:
    """`prepare` gets the scenario and its command line, and refuses bad input before any play."""
    progress: Progress | None = options.pop("progress", None)
    report_by_default = options.pop("report_by_default", False)
    options = _as_scenario_keys(options)
    scenario = load_scenario(file, options)
    refuse_extras(command, scenario, options)
    study = prepare(scenario, command_line(command, file, options | own_flags))
    report = scenario.report
    if report is True and not report_by_default:
        report = options.get("report", False)
    if isinstance(report, str):
        check_output_file(report, "--report")
    out = Path(scenario.out) if scenario.out else None
    if out and check_destination(out) and command not in RESUMABLE:
        raise BadInput(f"--out: {out} already holds a run. Name a new or empty folder.")
    with Runner(scenario.jobs, scenario.scheduler, progress) as runner:
        run = Run(study(runner, out))
    run.warnings[:0], run.games_spent = runner.warnings, runner.games_spent
    if report:
        run.write_report(None if report is True else report)
    return run


def sweep(scenario: File = None, **options: Any) -> Run:
    """Play games and measure them: `sweep(game=NAME, n=1e5, strategies=["greedy", "expert"])`.

    A strategy may also be a function. `report=True`, or a path, writes the HTML report.
    """

    def prepare(resolved: Scenario, line: str) -> _Study:
        return _announced(make_plan(resolved, "sweep", line))

    return _play("sweep", scenario, options, prepare)


def cards(scenario: File = None, **options: Any) -> Run:
    """Give, ban and remove each card, or those picked by `only`, on the same deals."""

    def prepare(resolved: Scenario, line: str) -> _Study:
        plan = make_plan(resolved, "cards", line)
        card_study.add_card_study(plan, resolved.only)
        card_study.fit_budget(plan, resolved)
        return _announced(plan)

    return _play("cards", scenario, options, prepare)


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

    def prepare(resolved: Scenario, line: str) -> _Study:
        by_default = not resolved.strategies or budgets is not None
        climbs = by_default if ladder is None else ladder
        rungs = LADDER_BUDGETS if budgets is None else budgets
        return _announced(plan_tournament(resolved, line, rungs if climbs else None, games))

    return _play(
        "tournament",
        scenario,
        options,
        prepare,
        ladder=ladder,
        search_n=games,
        search_budgets=budgets,
    )


def tune(scenario: File = None, *, write: File = None, **options: Any) -> Run:
    """Optimise the first strategy's parameters against the second, and write a strategy file."""
    file = Path(write) if write else None
    return _play("tune", scenario, options, lambda resolved, line: Tuner(resolved, line, file).run)


def suggest(scenario: File = None, **options: Any) -> Run:
    """Find the smallest edits in `search` that meet the goals in `expect`."""
    place = str(scenario or "The scenario")
    return _play(
        "suggest", scenario, options, lambda resolved, line: Suggester(resolved, line, place).run
    )


def load(run: str | Path) -> Run:
    """Open a stored run. Nothing is played, and no code in it is run."""
    return Run(Results.load(Path(run)))


def compare(run: str | Path, other: str | Path) -> Answer:
    """`other` minus `run`, or, if `other` is a spreadsheet of playtests, whether it agrees."""
    first, second = Results.load(Path(run)), Path(other)
    played_cells(first)
    name = f"{first.folder.resolve().name}-vs-{second.resolve().stem}"
    if second.is_file() or second.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        agreements, left_out = compare_playtests(first, second)
        document = playtest_report.playtest_document(first, second, agreements, left_out)
        return Answer(document, lambda: playtest_report.playtest_json(first, agreements), name)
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
        return check_report.junit_xml(self._checks)

    def markdown(self) -> str:
        return check_report.markdown(self._checks)

    def __repr__(self) -> str:
        return check_report.check_text(self._checks)


def check(
    *scenarios: str | Path, update: bool = False, progress: Progress | None = None, **options: Any
) -> Checked:
    """Hold scenarios, or folders of them, against their baselines. `update` rewrites those."""
    options = _as_scenario_keys(options)
    checkers = [Checker(path, options, update) for path in scenario_files(scenarios)]
    first = checkers[0].scenario
    with Runner(first.jobs, first.scheduler, progress) as runner:
        checked = Checked([checker.run(runner) for checker in checkers])
    checked.warnings[:0] = [each for each in runner.warnings if each not in checked.warnings]
    checked.games_spent = runner.games_spent
    return checked
