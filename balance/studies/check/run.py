"""`balance check`: has the balance moved since the baseline, and does it meet expectations?"""

import operator
import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from balance import shell
from balance.errors import BadInput
from balance.files import BASELINE, check_output_file
from balance.notation import MAX_COUNT
from balance.plurals import counted
from balance.runs.plan import Plan, too_small
from balance.runs.planning import make_plan
from balance.runs.scenario import Scenario, find_scenario, load_scenario
from balance.runs.storage.blocks import bounds_around, most_games
from balance.runs.storage.changes import SEATING, card_input, changes_in, inputs_of
from balance.runs.storage.memory_store import MemoryStore
from balance.stats.estimators.drift import (
    Gate,
    Outcome,
    Ruling,
    SequentialTest,
    deals_needed,
    looks,
    rule_on,
    worst,
)
from balance.stats.estimators.intervals import Estimate, normal_quantile
from balance.stats.metrics.results import Results
from balance.stats.verdicts.standings import peers_in
from balance.studies.check.baseline import (
    Baseline,
    BaselineCell,
    NewerBaseline,
    baseline_path,
    read_baseline,
    write_baseline,
)
from balance.studies.common.driver import Driver, StoppingRule
from balance.studies.common.goals import (
    CARD_TOLERANCE,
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


class _Gated(NamedTuple):
    cell: int
    figure: str
    expected: tuple[float, float] | None = None
    """A figure may have several expectations as well as its tolerance."""
    is_new_card: bool = False


_Gates = dict[_Gated, Gate]


@dataclass(frozen=True)
class Judged:
    cell: int
    figure: str
    gate: Gate
    ruling: Ruling
    is_new_card: bool = False


@dataclass
class Check:
    path: Path
    results: Results
    judged: list[Judged]
    changes: list[str]
    """How the cards, settings, strategies or rules differ from the baseline's."""
    updated: bool = False
    what_if: bool = False
    warnings: list[str] = field(default_factory=list)
    seconds: float = 0

    @property
    def outcome(self) -> Outcome:
        return (
            Outcome.PASS if self.updated else worst([each.ruling.outcome for each in self.judged])
        )

    @property
    def update_command(self) -> str:
        return _update_command(self.path)


def _update_command(path: Path) -> str:
    return shell.join(["balance", "check", str(path), "--update"])


def _looks_at_whole_blocks(needed: int, last: int) -> list[int]:
    """A block that a look cut short would be played again, and so overrun the budget."""
    return sorted({min(bounds_around(deals - 1)[1], last) for deals in looks(needed, last)})


def scenario_files(names: Sequence[str | Path]) -> list[Path]:
    files: list[Path] = []
    for name in shell.expanded(names):
        found = sorted(name.rglob("*.toml")) if name.is_dir() else [find_scenario(name)]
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
        self.scenario: Scenario = load_scenario(path, flags).with_changes(precision=None)
        self.seed = self.scenario.seed + _BASELINE_SEEDS * update
        self.plan: Plan = make_plan(
            self.scenario.with_changes(seed=self.seed),
            "check",
            catches_up=not self.scenario.names_strategies,
        )
        # It asks only whether the games have changed, which one game does show.
        self.plan.counts_repeats = True
        self.identities = self.plan.manifest.identities
        add_studies_for(self.plan, self.scenario)
        self.a_deal = [most_games(cell, 1) for cell in self.plan.manifest.cells]
        """In each cell, with its experiments."""
        if (budget := self.scenario.budget) and budget < (least := 2 * max(self.a_deal)):
            raise too_small(budget, f"check {path}", least)
        for cell in self.plan.manifest.cells:
            cell.reference_cell = None
            cell.deals = 0  # The tolerances size a check, and `n` has no say.
        self.baseline: Baseline | None = None
        try:
            self.baseline = self._matching_baseline()
        except BadInput as problem:
            if not update or isinstance(problem, NewerBaseline):
                raise
        if update:
            check_output_file(baseline_path(path), "--update", BASELINE)
        elif self.baseline:
            self._require_same_seating(self.baseline)

    def _require_same_seating(self, baseline: Baseline) -> None:
        for cell in self.plan.manifest.cells:
            if cell.reorders and SEATING not in baseline.inputs_of(self.identities[cell.cell]):
                raise BadInput(
                    f"{baseline_path(self.path)} was made with one order round the table, and "
                    "every order is played now, so its figures cannot be held against today's. "
                    f"To make it afresh:\n  {_update_command(self.path)}"
                )

    def _matching_baseline(self) -> Baseline:
        file, command = baseline_path(self.path), _update_command(self.path)
        baseline = read_baseline(file, command)
        theirs = {f"{baseline.game}: {identity}" for identity in baseline.cells}
        ours = {f"{self.plan.game.name}: {identity}" for identity in self.identities}
        if ours != theirs:
            lines = [f"only in the scenario: {each}" for each in sorted(ours - theirs)[:5]]
            lines += [f"only in the baseline: {each}" for each in sorted(theirs - ours)[:5]]
            raise BadInput(
                "\n  ".join([f"{file} is for other cells.", *lines])
                + f"\nTo make it afresh:\n  {command}"
            )
        return baseline

    def run(self, driver: Driver) -> Check:
        began = time.monotonic()
        store = MemoryStore(self.plan.manifest)
        check = driver.run_until(self.plan, store, self._looks(driver), self.path.stem)
        check.seconds = time.monotonic() - began
        return check

    def _looks(self, driver: Driver) -> StoppingRule[Check]:
        cells, budget = self.plan.manifest.cells, self.scenario.budget
        most = [
            budget // a_deal if budget else DEFAULT_BUDGET // cell.rotations
            for cell, a_deal in zip(cells, self.a_deal, strict=True)
        ]

        def games_in(deals: Iterable[int]) -> str:
            return counted(sum(map(operator.mul, deals, self.a_deal)), "game")

        first = [min(_PILOT_DEALS, each) for each in most]
        driver.progress.note(f"{self.path}: sizing the check on {games_in(first)}.")
        pilot = yield first
        gates = self._gates(pilot)
        by_gate = self._needed(gates, pilot)
        needed = [
            max((n for k, n in by_gate.items() if k.cell == c.cell), default=2) for c in cells
        ]
        affordable = list(map(min, needed, most))
        last = list(map(max, first, most if budget and not self.update else affordable))
        driver.progress.note(f"{self.path}: playing up to {games_in(last)} in all.")
        if self.update:
            if affordable != needed:
                driver.warn(
                    f"{self.path}: the budget is too small for these tolerances, so checks "
                    "may be inconclusive."
                )
            self._settle_cards({key: max(n, first[key.cell]) for key, n in by_gate.items()})
            return self._write((yield list(map(max, first, affordable))), gates)
        schedules = list(map(_looks_at_whole_blocks, affordable, last))
        results, judged = yield from self._look_until_settled(gates, schedules)
        judged += self._vanished(results)
        warnings = list(dict.fromkeys(self.plan.warnings))
        return Check(self.path, results, judged, self._changes(), False, self.what_if, warnings)

    def _look_until_settled(
        self, gates: _Gates, schedules: list[list[int]]
    ) -> StoppingRule[tuple[Results, list[Judged]]]:
        cells, most_looks = self.plan.manifest.cells, max(map(len, schedules))
        test, results = SequentialTest(dict[Hashable, Gate](gates.items()), most_looks), None
        for look in range(most_looks):
            unsure = gates.keys() & test.open
            growing = {key.cell for key in unsure}
            sizes = [
                max(schedule[: look + 1][-1] if cell.cell in growing else 0, cell.deals)
                for cell, schedule in zip(cells, schedules, strict=True)
            ]
            if results is None or sizes != [cell.deals for cell in cells]:
                results = yield sizes
                test.look({key: results.cells[key.cell][key.figure] for key in unsure})
                settled = gates.keys() - test.open
                self._settle_cards(
                    dict.fromkeys(gates, MAX_COUNT) | {k: sizes[k.cell] for k in settled}
                )
        assert results is not None
        return results, [
            Judged(k.cell, k.figure, gates[k], test.rulings[k], k.is_new_card) for k in gates
        ]

    def _settle_cards(self, deals: Mapping[_Gated, int]) -> None:
        """A card's experiment ends with the block in which all its gates have so many deals."""
        for cell in self.plan.manifest.cells:
            wanted = defaultdict[str, int](int)
            for key in (key for key in deals if key.cell == cell.cell):
                card = key.figure.rpartition(".")[0]
                wanted[card] = max(wanted[card], deals[key])
            for number in cell.valued:
                if (most := wanted[f"card.{cell.cards[number - 1].name}"]) < MAX_COUNT:
                    cell.settled_at.setdefault(number, bounds_around(max(most, cell.deals) - 1)[1])

    def _before(self, cell: int, name: str) -> Estimate:
        identity = self.identities[cell]
        return self.baseline.cells[identity].estimate(name) if self.baseline else Estimate(None)

    def _gates(self, pilot: Results) -> _Gates:
        gates: _Gates = {}
        for (cell, name), size in tolerances_of(self.scenario, pilot.cells, str(self.path)).items():
            before, now = self._before(cell, name), pilot.cells[cell][name]
            if before.value is None and now.value is None:
                raise BadInput(
                    f"{self.path}, tolerance: {name} is undefined in "
                    f"{pilot.cells[cell].info.identity}."
                )
            if before.value is None and not self.update:
                if bounds := self._bounds_if_new(
                    cell, name, size or CARD_TOLERANCE * pilot.cells[cell].unit
                ):
                    gates[_Gated(cell, name, bounds, is_new_card=True)] = Gate(*bounds)
                    continue
                raise BadInput(
                    f"{baseline_path(self.path)} has no figure {name}. To add it:\n  "
                    f"{_update_command(self.path)}"
                )
            size = size or usual_tolerance(name, now if self.update else before, pilot.cells[cell])
            gates[_Gated(cell, name)] = Gate(-size, size, before)
        for goal in goals_of(self.scenario, pilot.cells, str(self.path)):
            gates[_Gated(goal.cell, goal.figure, (goal.low, goal.high))] = goal.gate(
                pilot.kind_of(goal.figure)
            )
        return gates

    def _bounds_if_new(self, cell: int, name: str, size: float) -> tuple[float, float] | None:
        """For a figure of a card that the baseline lacks: its peers' range there, widened."""
        info, (title, _, figure) = self.plan.manifest.cells[cell], name.rpartition(".")
        number = next((n for n, c in enumerate(info.cards, 1) if f"card.{c.name}" == title), 0)
        if not (number and self.baseline):
            return None
        card = self.plan.setups[cell].cards[number]
        was = self.baseline.inputs_of(self.identities[cell]).get(
            card_input(info, card.sheet, card.name)
        )
        if was is not None and "copies=0" not in was.split(" | "):
            return None
        kinds = [
            p.numbers(info) for p in peers_in(self.plan.manifest.game) if card.group in p.groups
        ]
        for numbers in (*kinds, range(1, len(info.cards) + 1)):
            known = (self._before(cell, f"card.{info.cards[n - 1].name}.{figure}") for n in numbers)
            if values := [each.value for each in known if each.value is not None]:
                return round(min(values) - size, 3), round(max(values) + size, 3)
        return None

    def _needed(self, gates: _Gates, pilot: Results) -> dict[_Gated, int]:
        needed = dict.fromkeys(gates, 2)
        for key, gate in gates.items():
            cell, name = key.cell, key.figure
            now = pilot.cells[cell][name]
            known = gate.before if gate.before and not self.update else now
            size = (gate.high - gate.low) / 2
            if gate.before or not self.update:
                size = (
                    size
                    if gate.before
                    else min(size, usual_tolerance(name, now, pilot.cells[cell]))
                )
                needed[key] = deals_needed(spread_of(known), size)
        return needed

    def _vanished(self, results: Results) -> Iterator[Judged]:
        """A gated figure that no longer exists, such as a removed card's, is a change."""
        assert self.baseline is not None
        for cell in results.cells:
            for name in self.baseline.cells[self.identities[cell.info.cell]].figures:
                if cell[name].value is None:
                    ruling = Ruling(Outcome.FAIL, Estimate(None), Estimate(None))
                    yield Judged(
                        cell.info.cell, name, Gate(0, 0, self._before(cell.info.cell, name)), ruling
                    )

    def _changes(self) -> list[str]:
        if self.baseline is None:
            return []
        manifest, before = self.plan.manifest, self.baseline.inputs_of
        return changes_in(
            (before(self.identities[c.cell]), inputs_of(manifest, c)) for c in manifest.cells
        )

    def _write(self, results: Results, gates: _Gates) -> Check:
        inputs = [inputs_of(results.manifest, cell.info) for cell in results.cells]
        shared = {
            k: v for k, v in sorted(inputs[0].items()) if all(each.get(k) == v for each in inputs)
        }
        drifting = {(cell, name): gate for (cell, name, *_), gate in gates.items() if gate.before}
        cells = {}
        for cell, own in zip(results.cells, inputs, strict=True):
            names = sorted(name for number, name in drifting if number == cell.info.cell)
            figures = {
                name: (float(f"{e.value:.6g}"), float(f"{e.error:.3g}"), e.n)
                for name in names
                if (e := cell[name]).error is not None
            }
            cells[self.identities[cell.info.cell]] = BaselineCell(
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
