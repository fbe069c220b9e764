"""One call of a study: its keywords, its folder, and the way from those to a finished run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from types import FunctionType
from typing import Any

from balance.api.run import Run
from balance.errors import BadInput
from balance.files import check_output_file
from balance.players.notebook import define
from balance.runs.commands import Command, all_commands, command_named, does_not_apply
from balance.runs.scenario import Scenario, load_scenario
from balance.runs.storage.store import check_destination, locked, new_folder, require_no_run, run_in
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver
from balance.studies.common.progress import Progress
from balance.studies.common.stopping import on_stop
from balance.studies.common.study import Play, Request, study_named

File = str | Path | None
Driving = AbstractContextManager[Driver]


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


def _refuse_others_flags(command: Command, given: Mapping[str, Any]) -> None:
    """A file may serve several commands, so its idle keys pass where the same flags do not."""
    own = {flag.key for flag in command.flags}
    for flag in (flag for each in all_commands() for flag in each.own_flags):
        if given.get(flag.key) and flag.key not in own:
            raise BadInput(does_not_apply(flag.name, command.name))


def _refuse_cells(command: Command, scenario: Scenario) -> None:
    refused = {
        "[variants]": scenario.variants and not command.takes_variants,
        "--vary": scenario.vary and all(flag.key != "vary" for flag in command.flags),
        "more than one player count": (scenario.players or [])[1:]
        and not command.takes_player_counts,
    }
    for source in filter(refused.get, refused):
        raise BadInput(f"`balance {command.name}` makes its own cells, so it cannot take {source}.")


class Call:
    """Bad input is refused as it is made."""

    def __init__(self, name: str, file: File, options: dict[str, Any]) -> None:
        self._command = command = command_named(name)
        self.progress: Progress | None = options.pop("progress", None)
        report_by_default = options.pop("report_by_default", False)
        given = as_scenario_keys(options)
        _refuse_others_flags(command, given)
        own = {flag.key for flag in command.flags} - Scenario.model_fields.keys()
        self._own = {key: given[key] for key in own if given.get(key) is not None}
        scenario = load_scenario(file, {k: v for k, v in given.items() if k not in own})
        _refuse_cells(command, scenario)
        self.request = Request(command, scenario, file, given)
        self._report = scenario.report
        if self._report is True and not report_by_default:
            self._report = given.get("report", False)
        if isinstance(self._report, str):
            check_output_file(self._report, "--report")
        self.out = Path(scenario.out) if scenario.out else None
        self._require_room()

    def prepare(self) -> Play:
        return study_named(self._command.name).prepare(self.request, **self._own)

    def _require_room(self) -> None:
        if self.out and self._command.can_resume:
            check_destination(self.out)
        elif self.out:
            require_no_run(self.out, "--out: ")

    @contextmanager
    def _folder(self) -> Iterator[Path]:
        """It is taken before any game is played, and held until the last file is written."""
        game = self.request.resolver.game.name
        with nullcontext(self.out) if self.out else new_folder(game) as folder, locked(folder):
            self._require_room()
            yield folder

    def run(self, play: Play, driving: Driving) -> Run:
        with (
            self._folder() as folder,
            on_stop(lambda: self._keep_partial(folder)),
            driving as driver,
        ):
            results = play(driver, folder)
        return self._told(Run(results), driver)

    def run_in_memory(self, play: Callable[[Driver], Results], driving: Driving) -> Run:
        with driving as driver:
            results = play(driver)
        return self._told(Run(results), driver)

    def _told(self, run: Run, driver: Driver | None = None) -> Run:
        if driver:
            run.first_warnings, run.games_spent = [*driver.warnings], driver.games_spent
        if self._report:
            run.write_report(None if self._report is True else self._report)
        return run

    def _keep_partial(self, folder: Path) -> str:
        """A run that can go on has said how, and needs no report yet."""
        if self._command.can_resume or not run_in(folder):
            return ""
        results = Results.load(folder)
        if not any(cell.games for cell in results.cells):
            return ""
        run = self._told(Run(results))
        if self.progress:
            self.progress.keep(folder, run.report_path)
        report = f" Its report is {run.report_path}." if run.report_path else ""
        return f"What was measured is kept in {folder}, as a partial run.{report}"
