"""`balance check`: has the balance moved since the baseline, and does it meet expectations?"""

import shlex
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.analysis.drift import (
    Gate,
    Outcome,
    Ruling,
    SequentialTest,
    deals_needed,
    looks,
    rule_on,
    worst,
)
from balance.analysis.intervals import Estimate, normal_quantile
from balance.errors import BadInput
from balance.runs.changes import describe_changes, inputs_of
from balance.runs.planning import Plan, make_plan
from balance.runs.results import Results
from balance.runs.running import Runner
from balance.runs.scenario import Scenario, find_scenario, load_scenario
from balance.studies.baseline import (
    Baseline,
    BaselineCell,
    NewerBaseline,
    baseline_path,
    read_baseline,
    write_baseline,
)
from balance.studies.goals import (
    add_studies_for,
    goals_of,
    spread_of,
    tolerances_of,
    usual_tolerance,
)
from balance.version import __version__

DEFAULT_BUDGET = 4_000_000
_PILOT_DEALS = 1024
_BASELINE_SEEDS = 1 << 62
"""Added to the seed, so that a baseline shares no deals, and so no noise, with any check."""


@dataclass(frozen=True)
class Judged:
    cell: int
    figure: str
    gate: Gate
    ruling: Ruling


@dataclass
class Check:
    path: Path
    results: Results
    judged: list[Judged]
    changes: list[str]
    """How the cards, settings, strategies or rules differ from the baseline's."""
    updated: bool = False
    what_if: bool = False

    @property
    def outcome(self) -> Outcome:
        return (
            Outcome.PASS if self.updated else worst([each.ruling.outcome for each in self.judged])
        )

    @property
    def update_command(self) -> str:
        return _update_command(self.path)


def _update_command(path: Path) -> str:
    return shlex.join(["balance", "check", str(path), "--update"])


def scenario_files(names: Sequence[str | Path]) -> list[Path]:
    files: list[Path] = []
    for name in names:
        found = sorted(Path(name).rglob("*.toml")) if Path(name).is_dir() else [find_scenario(name)]
        if not found:
            raise BadInput(f"{name} holds no scenario (*.toml), so there is nothing to check.")
        files += found
    if not files:
        raise BadInput("Name a scenario, or a folder of them, to check.")
    return list(dict.fromkeys(files))


class Checker:
    """One scenario. Making it refuses what can be refused before any game is played."""

    def __init__(self, path: Path, flags: Mapping[str, Any], update: bool) -> None:
        if update and flags.get("set"):
            raise BadInput(
                "--set asks what an edit would do, so it cannot go with --update. Make the edit "
                "in the scenario or the sheets."
            )
        self.path, self.update, self.what_if = path, update, bool(flags.get("set"))
        self.scenario: Scenario = load_scenario(path, flags).with_changes(
            precision=None, price=False
        )
        self.seed = self.scenario.seed + _BASELINE_SEEDS * update
        self.plan: Plan = make_plan(self.scenario.with_changes(seed=self.seed), "check")
        add_studies_for(self.plan, self.scenario)
        for cell in self.plan.manifest.cells:
            cell.reference_cell = None
        self.baseline: Baseline | None = None
        try:
            self.baseline = self._matching_baseline()
        except BadInput as problem:
            if not update or isinstance(problem, NewerBaseline):
                raise

    def _matching_baseline(self) -> Baseline:
        file, command = baseline_path(self.path), _update_command(self.path)
        baseline = read_baseline(file, command)
        theirs = {f"{baseline.game}: {identity}" for identity in baseline.cells}
        ours = {f"{self.plan.game.name}: {cell.identity}" for cell in self.plan.manifest.cells}
        if ours != theirs:
            lines = [f"only in the scenario: {each}" for each in sorted(ours - theirs)[:5]]
            lines += [f"only in the baseline: {each}" for each in sorted(theirs - ours)[:5]]
            raise BadInput(
                "\n  ".join([f"{file} is for other cells.", *lines])
                + f"\nTo make it afresh:\n  {command}"
            )
        return baseline

    def run(self, runner: Runner) -> Check:
        cells = self.plan.manifest.cells
        budgets = [
            max((self.scenario.budget or DEFAULT_BUDGET) // cell.rotations, 2) for cell in cells
        ]
        with runner.scratch() as folder:

            def play(deals: Sequence[int]) -> Results:
                for cell, wanted in zip(cells, deals, strict=True):
                    self.plan.resize(cell.cell, wanted * cell.rotations)
                return runner.run(self.plan, folder, self.path.stem)

            pilot = play([min(_PILOT_DEALS, budget) for budget in budgets])
            gates = self._gates(pilot)
            needed = [
                min(n, budget)
                for n, budget in zip(self._needed(gates, pilot), budgets, strict=True)
            ]
            if self.update:
                if any(
                    n > most for n, most in zip(self._needed(gates, pilot), budgets, strict=True)
                ):
                    runner.warn(
                        f"{self.path}: the budget is too small for these tolerances, so checks "
                        "may be inconclusive."
                    )
                return self._write(
                    play([max(n, cell.deals) for n, cell in zip(needed, cells, strict=True)]), gates
                )
            last = budgets if self.scenario.budget else needed
            schedules = [
                looks(n, max(most, cell.deals))
                for n, most, cell in zip(needed, last, cells, strict=True)
            ]
            test = SequentialTest(dict(gates), max(map(len, schedules)))  # type: ignore[arg-type]
            results = self._look_until_settled(test, schedules, play)
        judged = [Judged(key[0], key[1], gate, test.rulings[key]) for key, gate in gates.items()]
        return Check(
            self.path,
            results,
            judged + list(self._vanished(results)),
            self._changes(),
            what_if=self.what_if,
        )

    def _look_until_settled(
        self, test: SequentialTest, schedules: list[list[int]], play: Any
    ) -> Results:
        cells, results = self.plan.manifest.cells, None
        for look in range(max(map(len, schedules))):
            keys: list[Any] = test.open
            unsure = {key[0] for key in keys}
            sizes = [
                max(sizes[min(look, len(sizes) - 1)] if cell.cell in unsure else 0, cell.deals)
                for cell, sizes in zip(cells, schedules, strict=True)
            ]
            if results is None or sizes != [cell.deals for cell in cells]:
                results = play(sizes)
                test.look({key: results.cells[key[0]][key[1]] for key in keys})
        assert results is not None
        return results  # type: ignore[no-any-return]

    def _before(self, cell: int, name: str) -> Estimate:
        identity = self.plan.manifest.cells[cell].identity
        return self.baseline.cells[identity].estimate(name) if self.baseline else Estimate(None)

    def _gates(self, pilot: Results) -> dict[tuple[int, str, Hashable], Gate]:
        """Keyed by cell, figure, and the bounds if it is an expectation."""
        gates: dict[tuple[int, str, Hashable], Gate] = {}
        for (cell, name), size in tolerances_of(self.scenario, pilot.cells, str(self.path)).items():
            before, now = self._before(cell, name), pilot.cells[cell][name]
            if before.value is None and now.value is None:
                raise BadInput(
                    f"{self.path}, tolerance: {name} is undefined in "
                    f"{pilot.cells[cell].info.identity}."
                )
            if before.value is None and not self.update:
                raise BadInput(
                    f"{baseline_path(self.path)} has no figure {name}. To add it:\n  "
                    f"{_update_command(self.path)}"
                )
            size = size or usual_tolerance(
                name, now if self.update else before, pilot.manifest.game
            )
            gates[cell, name, None] = Gate(-size, size, before)
        for goal in goals_of(self.scenario, pilot.cells, str(self.path)):
            gates[goal.cell, goal.figure, (goal.low, goal.high)] = goal.gate
        return gates

    def _needed(self, gates: Mapping[Any, Gate], pilot: Results) -> list[int]:
        needed = [2] * len(pilot.cells)
        for (cell, name, _), gate in gates.items():
            now = pilot.cells[cell][name]
            known = gate.before if gate.before and not self.update else now
            size = (gate.high - gate.low) / 2
            if gate.before or not self.update:
                size = (
                    size
                    if gate.before
                    else min(size, usual_tolerance(name, now, pilot.manifest.game))
                )
                needed[cell] = max(needed[cell], deals_needed(spread_of(known), size))
        return needed

    def _vanished(self, results: Results) -> Iterator[Judged]:
        """A gated figure that no longer exists, such as a removed card's, is a change."""
        assert self.baseline is not None
        for cell in results.cells:
            for name in self.baseline.cells[cell.info.identity].figures:
                if cell[name].value is None:
                    ruling = Ruling(Outcome.FAIL, Estimate(None), Estimate(None))
                    yield Judged(
                        cell.info.cell, name, Gate(0, 0, self._before(cell.info.cell, name)), ruling
                    )

    def _changes(self) -> list[str]:
        manifest, baseline = self.plan.manifest, self.baseline
        return list(
            dict.fromkeys(
                change
                for cell in (manifest.cells if baseline else ())
                if baseline
                for change in describe_changes(
                    baseline.inputs_of(cell.identity), inputs_of(manifest, cell)
                )
            )
        )

    def _write(self, results: Results, gates: Mapping[Any, Gate]) -> Check:
        inputs = [inputs_of(results.manifest, cell.info) for cell in results.cells]
        shared = {
            k: v for k, v in sorted(inputs[0].items()) if all(each.get(k) == v for each in inputs)
        }
        drifting = {(cell, name): gate for (cell, name, _), gate in gates.items() if gate.before}
        cells = {}
        for cell, own in zip(results.cells, inputs, strict=True):
            names = sorted(name for number, name in drifting if number == cell.info.cell)
            figures = {
                name: (float(f"{e.value:.6g}"), float(f"{e.error:.3g}"), e.n)
                for name in names
                if (e := cell[name]).error is not None
            }
            cells[cell.info.identity] = BaselineCell(
                games=cell.games,
                figures=figures,
                inputs={k: own[k] for k in sorted(own.keys() - shared.keys())},
            )
        baseline = Baseline(
            game=self.plan.game.name,
            package=__version__,
            seed=self.seed,
            cells=dict(sorted(cells.items())),
            inputs=shared,
        )
        write_baseline(baseline_path(self.path), baseline)
        z = normal_quantile(len(drifting))
        judged = [
            Judged(cell, name, gate, rule_on(gate, results.cells[cell][name], z))
            for (cell, name), gate in drifting.items()
        ]
        return Check(self.path, results, judged, self._changes(), updated=True)
