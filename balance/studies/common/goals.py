"""A scenario's `[[expect]]` bounds and `[tolerance]` table, matched to cells and figures."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from balance.errors import BadInput, quoted, unknown
from balance.runs.plan import Plan, add_price
from balance.runs.scenario import Scenario
from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.drift import Gate
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.moments import FigureKind
from balance.stats.metrics.results import CellResult
from balance.stats.metrics.role_figures import role_figure
from balance.stats.verdicts.choices import CHOICE, CHOICE_LINE
from balance.studies.common.card_experiments import EXPERIMENT_OF, add_card_study, chosen_cards

RATE_TOLERANCE, CARD_TOLERANCE = 0.01, 0.03
_WHERE = "where."


class Goal(NamedTuple):
    cell: int
    figure: str
    low: float
    high: float

    def fits(self, cells: int) -> bool:
        return 0 <= self.cell < cells and self.low < self.high

    def gate(self, kind: FigureKind) -> Gate:
        return Gate(self.low, self.high, is_rate=kind.is_share)

    def miss(self, estimate: Estimate) -> float:
        """How far outside the bounds a figure lies, in half-widths of them."""
        if estimate.value is None:
            return math.inf
        return (
            max(self.low - estimate.value, estimate.value - self.high, 0)
            * 2
            / (self.high - self.low)
        )


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """`*` stands for any text. All else is literal, whatever its case, so any card can be named."""
    parts = [part.casefold() for part in pattern.split("*")]
    return [name for name in names if _fits(name.casefold(), parts)]


def _fits(name: str, parts: list[str]) -> bool:
    if len(parts) == 1:
        return name == parts[0]
    position = len(parts[0])
    for part in parts[1:-1]:
        if (position := name.find(part, position)) < 0:
            return False
        position += len(part)
    return name.startswith(parts[0]) and name[position:].endswith(parts[-1])


def figures_named(pattern: str, cell: CellResult) -> list[str]:
    """`card.type:GROUP.FIGURE` picks a group. A wildcard skips what is undefined here."""
    group = re.fullmatch(r"card\.type:([^.]+)\.(.+)", pattern)
    cards = [
        card for card in cell.info.cards if group and card.group.casefold() == group[1].casefold()
    ]
    patterns = [f"card.{card.name}.{group[2]}" for card in cards] if group else [pattern]
    found = [name for each in patterns for name in matching(each, cell.metrics)]
    return [name for name in found if cell[name].value is not None or not (group or "*" in pattern)]


def add_studies_for(plan: Plan, scenario: Scenario) -> None:
    """Plan the experiments behind any figure that the scenario names."""
    named = [*scenario.tolerance, *(key for each in scenario.expect for key in each)]
    found = (re.fullmatch(r"card\.(.+)\.(\w+)", key) for key in named)
    wanted = [(m[1], EXPERIMENT_OF[m[2]]) for m in found if m and m[2] in EXPERIMENT_OF]
    if not chosen_cards(plan, plan.manifest.cells[0]):
        wanted = [each for each in wanted if each[1] != "worth"]
    if wanted:
        words, experiments = zip(*wanted, strict=True)
        add_card_study(plan, [] if any("*" in word for word in words) else words, experiments)
    if {"first_player_price", "handicap_slope"} & set(named) and not plan.manifest.cells[
        0
    ].handicap_steps:
        add_price(plan)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _applies(where: dict[str, Any], cell: CellInfo, place: str) -> bool:
    facts = {"players": cell.players, "variant": cell.variant, "strategies": cell.labels}
    facts |= {"strategy": cell.labels[0] if len({*cell.labels}) == 1 else cell.labels}
    facts = cell.settings | cell.set | facts
    for key in where.keys() - facts.keys():
        raise unknown("setting", key, facts, f"{place}, where")
    return all(
        facts[key] == value or (isinstance(value, list) and facts[key] in value)
        for key, value in where.items()
    )


def goals_of(scenario: Scenario, cells: list[CellResult], place: str) -> Iterator[Goal]:
    for number, table in enumerate(scenario.expect, 1):
        here = f"{place}, expect {number}"
        where = {key.removeprefix(_WHERE): v for key, v in table.items() if key.startswith(_WHERE)}
        bounds = {key: v for key, v in table.items() if not key.startswith(_WHERE)}
        chosen = [cell for cell in cells if _applies(where, cell.info, here)]
        if not chosen or not bounds:
            cause = "its `where` matches no cell" if bounds else "it names no figure"
            raise BadInput(
                f"{here}: {cause}. The cells are: {' / '.join(c.info.identity for c in cells[:5])}."
            )
        for pattern, pair in bounds.items():
            if not (
                isinstance(pair, list | tuple)
                and len(pair) == 2
                and all(map(_is_number, pair))
                and pair[0] < pair[1]
            ):
                raise BadInput(
                    f"{here}: write {pattern} = [LOW, HIGH], with LOW below HIGH, not "
                    f"{quoted(pair)}."
                )
            goals = [
                Goal(cell.info.cell, name, *pair)
                for cell in chosen
                for name in figures_named(pattern, cell)
            ]
            if not goals:
                raise unknown("metric", pattern, chosen[0].metrics, here)
            yield from goals


def _played_for(cell: CellResult) -> list[str]:
    """The figures of what seats, strategies and roles get."""
    info = cell.info
    if info.outcome == "ranked" and not info.teams:
        names = [name for name in cell.metrics if cell.kinds[name] is FigureKind.WIN_SHARE]
    else:
        names = [*map(info.seat_figure, range(info.players))]
        names += map(info.label_figure, info.labels if info.is_mixed else ())
        names += matching(role_figure(info, "*"), cell.metrics)
    return [name for name in names if cell[name].value is not None]


def usual_tolerance(name: str, figure: Estimate, cell: CellResult) -> float:
    kind = cell.kinds.get(name, FigureKind.AMOUNT)
    if name.startswith("card."):
        card, _, last = name.rpartition(".")
        is_bought = last in ("worth", CHOICE) and cell[name] == cell.metrics.get(f"{card}.{CHOICE}")
        return (CHOICE_LINE if is_bought else CARD_TOLERANCE) * cell.unit
    if name in _played_for(cell):
        return RATE_TOLERANCE * cell.unit
    if kind is not FigureKind.AMOUNT:
        return RATE_TOLERANCE
    return max(0.02 * abs(figure.value or 0), 0.05 * spread_of(figure)) or RATE_TOLERANCE


def spread_of(figure: Estimate) -> float:
    """The standard deviation over deals."""
    return (figure.error or 0) * math.sqrt(figure.n)


def tolerances_of(
    scenario: Scenario, cells: list[CellResult], place: str
) -> dict[tuple[int, str], float | None]:
    """Each gated figure's tolerance, by cell, or None for the usual. The longest pattern wins."""
    gated: dict[tuple[int, str], float | None] = {
        (cell.info.cell, name): None
        for cell in cells
        for name in (
            *_played_for(cell),
            *["tie"] * cell.info.sides.is_contest,
            "unfinished",
            "turns",
        )
    }
    for pattern in sorted(
        scenario.tolerance, key=lambda key: ("*" not in key and "type:" not in key, len(key), key)
    ):
        size = scenario.tolerance[pattern]
        if size != "default" and not (_is_number(size) and size > 0):
            raise BadInput(
                f'{place}, tolerance {pattern}: give a number above 0 or "default", not '
                f"{quoted(size)}."
            )
        found = [(cell.info.cell, name) for cell in cells for name in figures_named(pattern, cell)]
        if not found:
            raise unknown("metric", pattern, cells[0].metrics, f"{place}, tolerance")
        gated |= dict.fromkeys(found, None if size == "default" else size)
    return gated
