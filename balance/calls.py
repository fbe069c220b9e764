"""What the public functions share: their keywords, and the way from those to a finished run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import FunctionType
from typing import Any

from balance.errors import BadInput, quoted
from balance.files import check_output_file
from balance.games import find_game
from balance.players.notebook import define
from balance.report.answer import Run
from balance.runs.commands import RESUMABLE, command_line
from balance.runs.planning import Plan
from balance.runs.pool import WorkerPool
from balance.runs.results import Results
from balance.runs.running import PlanRunner, Progress, new_folder, plan_runner
from balance.runs.scenario import Scenario, load_scenario
from balance.runs.stopping import on_stop
from balance.runs.store import check_destination, locked, require_no_run, run_in
from balance.studies.scope import refuse_extras

File = str | Path | None
Study = Callable[[PlanRunner, Path], Results]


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


def as_scenario_keys(options: Mapping[str, Any]) -> dict[str, Any]:
    return {"strategies" if k == "strategy" else k: _plain(value) for k, value in options.items()}


def announced(plan: Plan) -> Study:
    return lambda runner, out: runner.run(plan, out, announce=True)


def take_runner(options: dict[str, Any]) -> WorkerPool | None:
    pool = options.pop("runner", None)
    if pool is not None and not isinstance(pool, WorkerPool):
        raise BadInput(f"runner: {quoted(pool)} is not a balance.Runner.")
    for key in ("jobs", "scheduler") if pool else ():
        if options.get(key) not in (None, getattr(pool, key)):
            raise BadInput(f"A runner has its own workers. Give {key} to balance.Runner instead.")
    return pool


@contextmanager
def playing(
    scenario: Scenario, warm: WorkerPool | None, progress: Progress | None
) -> Iterator[PlanRunner]:
    """On the warm workers if there are any, and else on some that end with this call."""
    own = nullcontext(warm) if warm else WorkerPool(scenario.jobs, scenario.scheduler)
    with own as pool, plan_runner(pool, progress) as runner:
        for key in ("jobs", "scheduler"):
            if getattr(scenario, key) not in (None, getattr(pool, key)):
                runner.warn(f"The scenario's {key} is not used, as the runner has its own workers.")
        yield runner


class Call:
    """One call of a function that plays a scenario. Bad input is refused as it is made."""

    def __init__(
        self,
        command: str,
        file: File,
        options: dict[str, Any],
        prepare: Callable[[Scenario, str], Study],
        **own_flags: object,
    ) -> None:
        """`prepare` gets the scenario and its command line."""
        self._progress: Progress | None = options.pop("progress", None)
        self._warm = take_runner(options)
        report_by_default = options.pop("report_by_default", False)
        options = as_scenario_keys(options)
        self._scenario = scenario = load_scenario(file, options)
        refuse_extras(command, scenario, options)
        self._study = prepare(scenario, command_line(command, file, options | own_flags))
        self._report = scenario.report
        if self._report is True and not report_by_default:
            self._report = options.get("report", False)
        if isinstance(self._report, str):
            check_output_file(self._report, "--report")
        self._command, self.out = command, Path(scenario.out) if scenario.out else None
        self._require_room()

    def _require_room(self) -> None:
        if self.out and self._command in RESUMABLE:
            check_destination(self.out)
        elif self.out:
            require_no_run(self.out, "--out: ")

    @contextmanager
    def _folder(self) -> Iterator[Path]:
        """It is taken before any game is played, and held until the last file is written."""
        game = find_game(self._scenario.game, Path(self._scenario.home)).load().name
        with nullcontext(self.out) if self.out else new_folder(game) as folder, locked(folder):
            self._require_room()
            yield folder

    def run(self) -> Run:
        with (
            self._folder() as folder,
            on_stop(lambda: self._keep_partial(folder)),
            playing(self._scenario, self._warm, self._progress) as runner,
        ):
            results = self._study(runner, folder)
        return self._told(Run(results), runner)

    def run_in_memory(self, study: Callable[[PlanRunner], Results]) -> Run:
        with playing(self._scenario, self._warm, self._progress) as runner:
            results = study(runner)
        return self._told(Run(results), runner)

    def _told(self, run: Run, runner: PlanRunner | None = None) -> Run:
        if runner:
            run.warnings[:0], run.games_spent = runner.warnings, runner.games_spent
        if self._report:
            run.write_report(None if self._report is True else self._report)
        return run

    def _keep_partial(self, folder: Path) -> str:
        """A run that can go on has said how, and needs no report yet."""
        if self._command in RESUMABLE or not run_in(folder):
            return ""
        results = Results.load(folder)
        if not any(cell.games for cell in results.cells):
            return ""
        run = self._told(Run(results))
        if self._progress:
            self._progress.keep(folder, run.report_path)
        report = f" Its report is {run.report_path}." if run.report_path else ""
        return f"What was measured is kept in {folder}, as a partial run.{report}"
