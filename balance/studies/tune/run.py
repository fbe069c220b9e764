"""Tunes a strategy's numbers with CMA-ES, then measures the result on deals that it never saw."""

import itertools
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit

from balance import shell
from balance.errors import BadInput, BalanceError, RunFailed, unknown
from balance.files import check_output_file, write_output
from balance.players.finding import FOLDER
from balance.players.scripted.preferences import PREFERENCES_FORMAT
from balance.players.strategies import MISTAKES, Strategy, plain_label
from balance.plurals import counted
from balance.runs.plan import cut_short, too_small
from balance.runs.scenario import DEFAULT_GAMES, Variant
from balance.stats.metrics.results import Results
from balance.studies.common.driver import Driver
from balance.studies.common.stopping import on_stop
from balance.studies.common.study import Request, Study
from balance.studies.common.trials import SCRATCH_SEEDS, Trial, Trials, confirm
from balance.studies.tune.page import tune_document, tune_json
from balance.studies.tune.result import LABEL, Tuning, share_of_candidate

DEFAULT_BUDGET = 2_000_000
_FEWEST_GAMES, _MOST_GENERATIONS, _FEWEST_GENERATIONS = 100, 60, 4
_FIRST_STEP = 0.4


def _free_file(folder: Path, stem: str) -> Path:
    stems = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(path for each in stems if not (path := folder / f"{each}.toml").exists())


class Tuner:
    a_deal = 1
    """The games that one deal of one candidate takes."""

    def __init__(self, request: Request, write: str | None = None) -> None:
        self.scenario = scenario = request.scenario
        specs = scenario.strategies or []
        if len(specs) > 2:
            raise BadInput("tune takes the --strategy to tune, and at most one to play against.")
        resolver = request.resolver
        self.game, catalogue, self.players = resolver.game, resolver.catalogue, resolver.players
        self.start, self.opponent = map(resolver.strategy, [*specs, None, None][:2])
        self.trials = Trials(request, [(self.players, None, Variant(), {})])
        self._centres: list[Any] = []
        self.names = self._tunable()
        self.file = Path(write or _free_file(catalogue.home / FOLDER, f"{self.start.name}_tuned"))
        check_output_file(self.file, "--write", kind=None)
        if self.file.suffix != ".toml" or self.file.exists():
            raise BadInput(f"--write {self.file}: name a .toml file that does not exist yet.")
        self.population = 6 + 2 * len(self.names).bit_length()
        least = self.population * _FEWEST_GAMES * _FEWEST_GENERATIONS
        self.budget = scenario.budget or DEFAULT_BUDGET + 2 * (scenario.n or 0)
        if self.budget < least:
            raise too_small(self.budget, f"tune {counted(len(self.names), 'parameter')}", least)
        self.a_deal = self.trials.plan([self._trial("start", self.start, 1)]).games_a_deal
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

    def _trial(self, name: str, strategy: Strategy, games: int) -> Trial:
        spec = f"{LABEL}={plain_label(strategy.name, strategy.changed)}"
        lineup = self.game.sides(self.players).lineup(spec, self.opponent.spec)
        return Trial(games // self.a_deal, name=name, lineup=lineup)

    def _search(self, driver: Driver) -> Strategy:
        with warnings.catch_warnings(action="ignore"):
            import cma

        budget = self.budget - 2 * self.final_games
        affordable = max(budget // (self.population * _FEWEST_GAMES), _FEWEST_GENERATIONS)
        generations = min(10 + 3 * len(self.names), _MOST_GENERATIONS, affordable)
        games = self._whole_deals(budget // (generations * self.population))
        driver.progress.note(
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
            trials = [self._trial(name, each, games) for name, each in unique.items()]
            plan = self.trials.plan(trials, SCRATCH_SEEDS + generation).without_extras()
            results = driver.run_in_memory(plan, f"Round {generation + 1} of {generations}")
            shares = {
                cell.info.variant: cell[share_of_candidate(cell)].value or 0
                for cell in results.cells
            }
            with warnings.catch_warnings(action="ignore"):
                optimiser.tell(points, [-shares[each.label] for each in candidates])
            self._centres.append(optimiser.mean.copy())
        # The centre wanders with the noise, so its last few places are averaged.
        recent = self._centres[-max(generations // 4, 1) :]
        return self._candidate(sum(recent) / len(recent))

    def _so_far(self) -> str:
        if not self._centres:
            return ""
        flag = shell.join(["--strategy", self._candidate(self._centres[-1]).spec])
        return f"To try what it had reached, which is not confirmed, or to tune on: {flag}"

    def __call__(self, driver: Driver, out: Path) -> Results:
        with on_stop(self._so_far):
            tuned = self._search(driver)
        games = self.final_games
        if self.is_cut:
            driver.warn(cut_short("--n", self.budget, games))
        plan = self.trials.plan(
            [self._trial("start", self.start, games), self._trial("tuned", tuned, games)]
        )
        result = Tuning.model_validate(
            {
                "strategy": self.start.name,
                "opponent": self.opponent.label,
                "parameters": {
                    name: (self.start.parameters[name], tuned.parameters[name])
                    for name in self.names
                },
                "file": str(self.file),
            }
        )
        description = f"{self.start.name}, tuned against {self.opponent.label}."
        document = {
            "format": PREFERENCES_FORMAT,
            "description": description,
            "game": self.game.name,
            "base": self.start.name,
            "parameters": dict(tuned.changed),
        }
        try:
            write_output(self.file, tomlkit.dumps(document), kind=None)
        except BalanceError as failure:
            raise RunFailed(f"{failure} The result was {tuned.spec}") from None
        with on_stop(lambda: f"The strategy is saved as {self.file}."):
            return confirm(driver, plan, result, out)


STUDY = Study(Tuning, Tuner, tune_document, tune_json)
