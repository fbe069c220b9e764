"""Reads a run block by block into figures. Memory does not grow with the number of games."""

import copy
import math
import threading
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from balance import shell
from balance.engine.background import stop_if_cancelled
from balance.errors import BadInput
from balance.kit.sides import Sides
from balance.notation import write_value
from balance.plurals import counted
from balance.runs.storage.block_store import BlockStore
from balance.runs.storage.blocks import FAILURES, blocks_of, bounds
from balance.runs.storage.manifest import CardInfo, CellInfo, GameInfo, Manifest
from balance.runs.storage.store import Store
from balance.stats.estimators.intervals import Estimate, longest_reach
from balance.stats.estimators.moments import FigureGroup, FigureKind, Formula, Moments
from balance.stats.metrics.card_figures import DRAW_RATE, worth_names
from balance.stats.metrics.figures import PAYOFF_EDGE, figure_groups
from balance.stats.metrics.repeats import Repeats
from balance.stats.metrics.sample import HIDDEN, Sample, read_sample

Figures = dict[str, Estimate]
_ADVANTAGE, _FIRST_SEAT = "first_player_advantage", "seat_1_win"
_STEERED, _SURE = 0.02, 5
"""How far off a rate of draws may be, and by how many standard errors more."""


def _with_advantage(figures: Figures, sides: Sides, fair: float) -> Figures:
    if not sides.have_rivals or _FIRST_SEAT not in figures:
        return figures
    return {
        _FIRST_SEAT: figures[_FIRST_SEAT],
        _ADVANTAGE: figures[_FIRST_SEAT].shifted(-fair),
    } | figures


def as_one_game(figures: Figures) -> Figures:
    """Without their intervals, since playing one game again adds no evidence."""
    return {name: Estimate(each.value, n=1) for name, each in figures.items()}


class Pairing:
    """One cell minus another, deal by deal."""

    def __init__(self, sides: Sides, identical: bool) -> None:
        self._sides, self._identical = sides, identical
        self._moments: dict[str, Moments] = {}

    def add(self, own: dict[str, FigureGroup], other: dict[str, FigureGroup]) -> None:
        for key in (key for key in own if key in other):
            theirs = set(other[key].names)
            names = [name for name in own[key].names if name in theirs and name[0] != HIDDEN]
            rows = min(each[key].variables[0].shape[0] for each in (own, other))
            if names:
                pair = own[key].only(names, rows), other[key].only(names, rows)
                self._moments.setdefault(key, Moments(*pair)).add(*pair)

    def differences(self) -> Figures:
        parts = (each.differences(self._identical) for each in self._moments.values())
        return _with_advantage({k: v for part in parts for k, v in part.items()}, self._sides, 0)

    def ratios(self) -> Figures:
        spreads = (each for each in self._moments.values() if each.formula is Formula.SPREAD)
        return {name: ratio for each in spreads for name, ratio in each.ratios().items()}


@dataclass
class CellResult:
    info: CellInfo
    deals: int = 0
    metrics: Figures = field(default_factory=dict)
    kinds: dict[str, FigureKind] = field(default_factory=dict)
    drawn: Figures = field(default_factory=dict)
    """Series for charts."""
    difference: Figures | None = None
    ratio: Figures | None = None
    """Each `sd.` figure over the reference cell's."""
    lengths: Counter[int] = field(default_factory=Counter)
    margins: Counter[int] = field(default_factory=Counter)
    notable: dict[str, tuple[int, int]] = field(default_factory=dict)
    """"typical", "longest" and "most lopsided": the game's index, and its turns or margin."""
    repeats: Repeats = field(default_factory=Repeats)
    failures: dict[tuple[int, str], str] = field(default_factory=dict)
    """By card and experiment, what went wrong the first time."""

    @property
    def games(self) -> int:
        return self.deals * self.info.rotations

    def __getitem__(self, name: str) -> Estimate:
        return self.metrics.get(name, Estimate(None))

    @property
    def unit(self) -> float:
        """What counts as much as a whole win, where a size is judged.

        A win or a loss has a standard deviation of a half, so for a payoff this is two of those.
        """
        return (2 * (self["sd.score"].value or 0) or 1) if self.info.outcome == "payoff" else 1

    def seat_edge(self, seat: int) -> Estimate:
        """How far what a seat plays for is above an even share."""
        if self.info.outcome == "payoff":
            return self[f"seat_{seat + 1}_{PAYOFF_EDGE}"]
        return self[self.info.seat_figure(seat)].shifted(-self.info.sides.fair)

    def label_edge(self, label: str) -> Estimate:
        """The same for a strategy in a mixed line-up."""
        if self.info.outcome == "payoff":
            return self[f"{PAYOFF_EDGE}.{label}"]
        return self[self.info.label_figure(label)].shifted(-self.info.sides.fair)

    @property
    def par(self) -> float:
        """What an average seat gets of what it plays for."""
        if self.info.sides.is_contest:
            return self.info.sides.fair
        return self["score" if self.info.outcome == "payoff" else _FIRST_SEAT].value or 0

    @property
    def steered_draws(self) -> list[str]:
        """The cards that are drawn clearly more or less often than chance would bring them."""
        rates = {c.name: self.drawn.get(f"{DRAW_RATE}.{c.name}") for c in self.info.cards}
        return [
            name
            for name, rate in rates.items()
            if rate and abs((rate.value or 0) - 1) > _STEERED + _SURE * (rate.error or math.inf)
        ]

    def copy(self) -> "CellResult":
        growing = ("lengths", "margins", "notable", "repeats", "failures")
        return replace(self, **{name: copy.deepcopy(getattr(self, name)) for name in growing})

    def note_shape(self, sample: Sample) -> None:
        self.deals += sample.deals
        self.repeats.add(sample)
        for row in sample.tables[FAILURES].to_dicts() if FAILURES in sample.tables else ():
            self.failures.setdefault((row["card"], row["experiment"]), row["message"])
        turns, margins = sample.turns.ravel().astype(int), sample.margin.ravel().astype(int)
        for counter, values in ((self.lengths, turns), (self.margins, margins)):
            found, counts = np.unique(values, return_counts=True)
            counter.update(dict(zip(found.tolist(), counts.tolist(), strict=True)))
        if not self.notable:
            oddness = abs(turns - np.median(turns)) + abs(margins - np.median(margins))
            self.notable["typical"] = (
                sample.first_game + int(oddness.argmin()),
                int(turns[oddness.argmin()]),
            )
        extremes = {"longest": turns} | (
            {"most lopsided": margins} if self.info.sides.have_rivals else {}
        )
        for name, values in extremes.items():
            if values.max() > self.notable.get(name, (0, -1))[1]:
                self.notable[name] = sample.first_game + int(values.argmax()), int(values.max())


def figure_of(cell: CellResult, card: CardInfo, figure: str) -> Estimate:
    return cell[f"card.{card.name}.{figure}"]


def _name_worths(game: GameInfo, cell: CellResult) -> None:
    for worth, name in worth_names(game, cell.info, cell.metrics).items():
        cell.metrics[worth] = cell[name]
        cell.kinds[worth] = cell.kinds.get(name, FigureKind.PERCENTAGE)
        if cell.difference is not None:
            cell.difference[worth] = cell.difference.get(name, Estimate(None))


class Tally:
    """Running sums over a run's ranges of deals, which must be added in order for each cell."""

    def __init__(self, store: BlockStore, counts_repeats: bool = False) -> None:
        self._counts_repeats = counts_repeats
        self._store, infos = store, store.manifest.cells
        self._cells = [CellResult(info) for info in infos]
        self._moments: list[dict[str, Moments]] = [{} for _ in infos]
        self._pairings = {
            info.cell: Pairing(info.sides, info.inputs == infos[info.reference_cell].inputs)
            for info in infos
            if info.reference_cell is not None
        }
        self._references = {info.reference_cell for info in infos}
        self._added = [0] * len(infos)
        self._known: dict[int, tuple[int, CellResult]] = {}
        """By cell, its figures when they were last asked for, and how far it had been added."""
        self._changing = threading.Lock()
        self.damage: list[str] = []

    def add(self, start: int, stop: int) -> None:
        with self._changing:
            self._add(start, stop)

    def _add(self, start: int, stop: int) -> None:
        kept: dict[int | None, dict[str, FigureGroup]] = {}
        for cell in (cell for cell in self._cells if start < cell.info.deals):
            info = cell.info
            if start < self._added[info.cell]:
                continue
            self._added[info.cell] = stop
            if sample := read_sample(self._store, info, start, min(stop, info.deals), self.damage):
                cell.note_shape(sample)
                groups = figure_groups(sample)
                for key, group in groups.items():
                    self._moments[info.cell].setdefault(key, Moments(group)).add(group)
                if info.cell in self._references:
                    kept[info.cell] = groups
                if info.reference_cell in kept:
                    self._pairings[info.cell].add(groups, kept[info.reference_cell])

    def add_the_rest(self) -> None:
        """Whatever else is stored."""
        for start, stop in bounds(max(cell.info.deals for cell in self._cells)):
            if start >= self._store.furthest_deal:
                break
            if any(self._added[c.info.cell] <= start < c.info.deals for c in self._cells):
                stop_if_cancelled()
                self.add(start, stop)

    def figures(self) -> list[CellResult]:
        """Of the deals added so far. Later ones do not change them."""
        with self._changing:
            known = {n: cell for n, (added, cell) in self._known.items() if added == self._added[n]}
            cells = [known.get(number) or cell.copy() for number, cell in enumerate(self._cells)]
            self._fill_in(cells, known)
            self._known = dict(enumerate(zip(self._added, cells, strict=True)))
            return cells

    def _fill_in(self, cells: list[CellResult], known: Container[int]) -> None:
        for cell, sums in zip(cells, self._moments, strict=True):
            if cell.info.cell in known:
                continue
            found = {name: e for each in sums.values() for name, e in each.estimates().items()}
            cell.drawn = {
                k[1:]: e for k, e in found.items() if k[0] == HIDDEN and e.value is not None
            }
            cell.kinds = {name: each.kind for each in sums.values() for name in each.names}
            cell.kinds[_ADVANTAGE] = FigureKind.PERCENTAGE
            named = {name: each for name, each in found.items() if name[0] != HIDDEN}
            named |= {f"card.{name}.drawn_lift": Estimate(None) for name in cell.steered_draws}
            cell.metrics = _with_advantage(named, cell.info.sides, cell.info.sides.fair)
            if pairing := self._pairings.get(cell.info.cell):
                cell.ratio, other = pairing.ratios(), cells[cell.info.reference_cell or 0]
                cell.difference = {
                    name: Estimate(None)
                    if None in (cell[name].value, other[name].value)
                    else change
                    for name, change in pairing.differences().items()
                }
                if self._is_one_game(cell) and self._is_one_game(other):
                    cell.difference, cell.ratio = as_one_game(cell.difference), {}
            _name_worths(self._store.manifest.game, cell)
            if self._is_one_game(cell):
                cell.metrics, cell.drawn = as_one_game(cell.metrics), as_one_game(cell.drawn)

    def _is_one_game(self, cell: CellResult) -> bool:
        return cell.repeats.is_one_game and not self._counts_repeats


class Results:
    """A run with its figures."""

    def __init__(self, store: BlockStore, tally: Tally, *, is_final: bool = True) -> None:
        self.store, self.is_final = store, is_final
        self.manifest: Manifest = store.manifest
        self.cells, self.damage = tally.figures(), tally.damage

    @classmethod
    def load(cls, folder: Path) -> "Results":
        tally = Tally(store := Store(folder))
        tally.add_the_rest()
        return cls(store, tally)

    @property
    def folder(self) -> Path:
        if self.store.folder is None:
            raise BadInput("This run is only in memory. Give it a folder with save(FOLDER).")
        return self.store.folder

    @cached_property
    def complete(self) -> bool:
        blocks = (block for info in self.manifest.cells for block in blocks_of(info))
        is_sound = self.is_final and not (self.damage or self.manifest.is_partial)
        return is_sound and all(map(self.store.has, blocks))

    def is_precise(self, cell: CellResult) -> bool | None:
        """Whether its win rates are as narrow as `--precision` asked. None if it was not given."""
        if self.manifest.precision is None:
            return None
        rates = [e for name, e in cell.metrics.items() if cell.kinds[name] is FigureKind.WIN_SHARE]
        return bool(rates) and longest_reach(rates) <= self.manifest.precision

    def kind_of(self, name: str) -> FigureKind:
        """A figure that this run lacks, such as one only in a baseline, is a plain amount."""
        return next((c.kinds[name] for c in self.cells if name in c.kinds), FigureKind.AMOUNT)

    def offer(self, purpose: str, name: str, *arguments: str) -> list[tuple[str, str]]:
        """A command on this run with what it is for, or none if the run is only in memory."""
        folder = self.store.folder
        return [(purpose, shell.join(["balance", name, str(folder), *arguments]))] if folder else []

    def reference_of(self, cell: CellResult) -> CellResult | None:
        return None if cell.info.reference_cell is None else self.cells[cell.info.reference_cell]

    def title_of(self, cell: CellResult) -> str:
        """What sets a cell apart from the others in this run."""
        info, infos = cell.info, self.manifest.cells
        parts = [counted(info.players, "player")] if len({i.players for i in infos}) > 1 else []
        parts += [info.variant] if info.variant is not None else []
        for key, value in info.vary.items():
            shown = " v ".join(dict.fromkeys(info.labels)) if key == "strategy" else value
            parts.append(
                shown if key == "strategy" else f"{key.removeprefix('card.')}={write_value(shown)}"
            )
        return " / ".join(parts) or " v ".join(dict.fromkeys(info.labels))
