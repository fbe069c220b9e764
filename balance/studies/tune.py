"""Tunes a strategy's numbers with CMA-ES, then measures the result on deals that it never saw."""

import itertools
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from balance import shell
from balance.errors import BadInput, BalanceError, RunFailed, unknown
from balance.files import check_output_file, write_output
from balance.players.finding import FOLDER
from balance.players.loading import load_strategy
from balance.players.preferences import PREFERENCES_FORMAT
from balance.players.strategies import MISTAKES, Strategy, plain_label
from balance.plurals import counted
from balance.runs.planning import cut_short, make_plan, too_small
from balance.runs.results import CellResult, Results
from balance.runs.running import PlanRunner
from balance.runs.scenario import DEFAULT_GAMES, Scenario, Variant
from balance.runs.stopping import on_stop
from balance.studies.scope import scope_of

DEFAULT_BUDGET = 2_000_000
LABEL = "candidate"
FRESH_SEEDS = 1 << 40
"""A search plays seeds this far past the one given, which is kept for the final measurement."""
_FEWEST_GAMES, _MOST_GENERATIONS, _FEWEST_GENERATIONS = 100, 60, 4
_FIRST_STEP = 0.4


def share_of_candidate(cell: CellResult) -> str:
    return cell.info.label_figure(LABEL)


def _free_file(folder: Path, stem: str) -> Path:
    stems = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(path for each in stems if not (path := folder / f"{each}.toml").exists())


class Tuner:
    def __init__(self, scenario: Scenario, command_line: str, write: Path | None) -> None:
        self.scenario, self.command_line = scenario, command_line
        specs = scenario.strategies or []
        if len(specs) > 2:
            raise BadInput("tune takes the --strategy to tune, and at most one to play against.")
        self.game, catalogue, self.players = scope_of(scenario)
        self.start, self.opponent = (
            load_strategy(spec, catalogue)
            for spec in [*specs, catalogue.default, catalogue.default][:2]
        )
        self.names = self._tunable()
        self.file = write or _free_file(catalogue.home / FOLDER, f"{self.start.name}_tuned")
        check_output_file(self.file, "--write", kind=None)
        if self.file.suffix != ".toml" or self.file.exists():
            raise BadInput(f"--write {self.file}: name a .toml file that does not exist yet.")
        self.population = 6 + 2 * len(self.names).bit_length()
        least = self.population * _FEWEST_GAMES * _FEWEST_GENERATIONS
        self.budget = scenario.budget or DEFAULT_BUDGET + 2 * (scenario.n or 0)
        if self.budget < least:
            raise too_small(self.budget, f"tune {counted(len(self.names), 'parameter')}", least)
        self.a_deal = make_plan(self._scenario({"start": self.start}, 1, 0)).games_a_deal
        wanted = scenario.n or min(DEFAULT_GAMES, self.budget // 8)
        room = self.budget // 4 if scenario.budget else wanted + self.a_deal
        self.is_cut = bool(scenario.n) and room < wanted
        self.final_games = self._whole_deals(min(wanted + self.a_deal - 1, room))
        """For the start, and as many for the result. The search has the rest of the budget."""

    def _whole_deals(self, games: int) -> int:
        return games - games % self.a_deal

    def _tunable(self) -> list[str]:
        numbers = [
            k for k, v in self.start.defaults.items() if type(v) in (int, float) and k != MISTAKES
        ]
        if not numbers or self.start.plays_games_out:
            raise BadInput(
                f"Strategy {self.start.name} has no number to tune. Name a scripted strategy "
                "with parameters."
            )
        for name in self.scenario.only:
            if name not in numbers:
                raise unknown("parameter", name, numbers, "--only")
        return list(dict.fromkeys(self.scenario.only)) or numbers

    def _candidate(self, point: Any) -> Strategy:
        """The search moves each parameter in steps of its own size."""
        values = {}
        for name, step in zip(self.names, point, strict=False):
            start, default = float(self.start.parameters[name]), self.start.defaults[name]
            value = start + step * (max(abs(start), abs(float(default))) or 1)
            values[name] = round(value) if isinstance(default, int) else float(f"{value:.4g}")
        return self.start.with_parameters(values)

    def _scenario(self, strategies: dict[str, Strategy], games: int, seed: int) -> Scenario:
        sides = self.game.sides(self.players)
        variants = {
            name: Variant(
                strategies=sides.lineup(
                    f"{LABEL}={plain_label(each.name, each.changed)}", self.opponent.spec
                )
            )
            for name, each in strategies.items()
        }
        return self.scenario.with_changes(
            variants=variants,
            strategies=None,
            players=[self.players],
            n=games,
            seed=seed,
            precision=None,
        )

    def _search(self, runner: PlanRunner, centres: list[Any]) -> Strategy:
        with warnings.catch_warnings(action="ignore"):
            import cma

        budget = self.budget - 2 * self.final_games
        affordable = max(budget // (self.population * _FEWEST_GAMES), _FEWEST_GENERATIONS)
        generations = min(10 + 3 * len(self.names), _MOST_GENERATIONS, affordable)
        games = self._whole_deals(budget // (generations * self.population))
        runner.progress.note(
            f"Playing up to {counted(self.budget, 'game')} of {self.game.title}: {generations} "
            f"rounds of {self.population} candidates with {games:,} games each, and then "
            f"{2 * self.final_games:,} on fresh deals."
        )
        # CMA-ES needs two dimensions; a spare one changes nothing. Given a seed, it would reseed
        # NumPy's global generator, so it gets a generator instead.
        options = {
            "popsize": self.population,
            "seed": np.nan,
            "randn": np.random.RandomState(1 + self.scenario.seed % 2**31).randn,
            "verbose": -9,
        }
        optimiser = cma.CMAEvolutionStrategy([0.0] * max(len(self.names), 2), _FIRST_STEP, options)
        for generation in range(generations):
            points = optimiser.ask()
            candidates = [self._candidate(point) for point in points]
            unique = {each.label: each for each in candidates}
            scenario = self._scenario(unique, games, self.scenario.seed + FRESH_SEEDS + generation)
            plan = make_plan(scenario, "tune").without_extras()
            results = runner.run_in_memory(plan, f"Round {generation + 1} of {generations}")
            shares = {
                cell.info.variant: cell[share_of_candidate(cell)].value or 0
                for cell in results.cells
            }
            with warnings.catch_warnings(action="ignore"):
                optimiser.tell(points, [-shares[each.label] for each in candidates])
            centres.append(optimiser.mean.copy())
        # The centre wanders with the noise, so its last few places are averaged.
        recent = centres[-max(generations // 4, 1) :]
        return self._candidate(sum(recent) / len(recent))

    def _so_far(self, centres: list[Any]) -> str:
        if not centres:
            return ""
        flag = shell.join(["--strategy", self._candidate(centres[-1]).spec])
        return f"To try what it had reached, which is not confirmed, or to tune on: {flag}"

    def run(self, runner: PlanRunner, out: Path) -> Results:
        centres: list[Any] = []
        with on_stop(lambda: self._so_far(centres)):
            tuned = self._search(runner, centres)
        games = self.final_games
        if self.is_cut:
            runner.warn(cut_short("--n", self.budget, games))
        plan = make_plan(
            self._scenario({"start": self.start, "tuned": tuned}, games, self.scenario.seed),
            "tune",
            self.command_line,
        )
        parameters = {
            name: [self.start.parameters[name], tuned.parameters[name]] for name in self.names
        }
        plan.manifest.findings = {
            "strategy": self.start.name,
            "opponent": self.opponent.label,
            "parameters": parameters,
            "file": str(self.file),
        }
        description = f"{self.start.name}, tuned against {self.opponent.label}."
        document = {
            "format": PREFERENCES_FORMAT,
            "description": description,
            "game": self.game.name,
            "base": self.start.name,
            "parameters": dict(tuned.changed),
        }
        try:
            write_output(self.file, tomli_w.dumps(document), kind=None)
        except BalanceError as failure:
            raise RunFailed(f"{failure} The result was {tuned.spec}") from None
        with on_stop(lambda: f"The strategy is saved as {self.file}."):
            return runner.run(plan, out, "Measuring on fresh deals")
