"""Reads a run block by block into figures. Memory does not grow with the number of games."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from balance.analysis.intervals import Estimate, longest_reach
from balance.analysis.moments import Family, Formula, Moments
from balance.notation import write_value
from balance.runs.blocks import GAMES, PRICE, blocks_at, blocks_of, bounds
from balance.runs.families import HIDDEN, Sample, families_of
from balance.runs.manifest import CellInfo, Manifest
from balance.runs.store import Damaged, Store

Figures = dict[str, Estimate]
_ADVANTAGE, _FIRST_SEAT = "first_player_advantage", "seat_1_win"


def _with_advantage(figures: Figures, players: int, fair: float) -> Figures:
    if players == 1 or _FIRST_SEAT not in figures:
        return figures
    return {
        _FIRST_SEAT: figures[_FIRST_SEAT],
        _ADVANTAGE: figures[_FIRST_SEAT].shifted(-fair),
    } | figures


class Pairing:
    """One cell minus another, deal by deal."""

    def __init__(self, players: int, identical: bool) -> None:
        self._players, self._identical = players, identical
        self._moments: dict[str, Moments] = {}

    def add(self, own: dict[str, Family], other: dict[str, Family]) -> None:
        for key in (key for key in own if key in other):
            theirs = set(other[key].names)
            names = [name for name in own[key].names if name in theirs and name[0] != HIDDEN]
            deals = min(each[key].variables[0].shape[0] for each in (own, other))
            if names:
                pair = own[key].only(names, deals), other[key].only(names, deals)
                self._moments.setdefault(key, Moments(*pair)).add(*pair)

    def differences(self) -> Figures:
        parts = (each.differences(self._identical) for each in self._moments.values())
        return _with_advantage({k: v for part in parts for k, v in part.items()}, self._players, 0)

    def ratios(self) -> Figures:
        spreads = (each for each in self._moments.values() if each.formula is Formula.SPREAD)
        return {name: ratio for each in spreads for name, ratio in each.ratios().items()}


@dataclass
class CellResult:
    info: CellInfo
    deals: int = 0
    metrics: Figures = field(default_factory=dict)
    drawn: Figures = field(default_factory=dict)
    """Series for charts."""
    difference: Figures | None = None
    ratio: Figures | None = None
    """Each `sd.` figure over the reference cell's."""
    lengths: Counter[int] = field(default_factory=Counter)
    margins: Counter[int] = field(default_factory=Counter)
    notable: dict[str, tuple[int, int]] = field(default_factory=dict)
    """"typical", "longest" and "most lopsided": the game's index, and its turns or margin."""

    @property
    def games(self) -> int:
        return self.deals * self.info.rotations

    def __getitem__(self, name: str) -> Estimate:
        return self.metrics.get(name, Estimate(None))

    def note_shape(self, sample: Sample) -> None:
        self.deals += sample.deals
        turns, margins = sample.turns.ravel().astype(int), sample.margin.ravel().astype(int)
        for counter, values in ((self.lengths, turns), (self.margins, margins)):
            counter.update(
                dict(zip(*(x.tolist() for x in np.unique(values, return_counts=True)), strict=True))
            )
        if not self.notable:
            oddness = abs(turns - np.median(turns)) + abs(margins - np.median(margins))
            self.notable["typical"] = (
                sample.first_game + int(oddness.argmin()),
                int(turns[oddness.argmin()]),
            )
        extremes = {"longest": turns} | (
            {"most lopsided": margins} if self.info.players > 1 else {}
        )
        for name, values in extremes.items():
            if values.max() > self.notable.get(name, (0, -1))[1]:
                self.notable[name] = sample.first_game + int(values.argmax()), int(values.max())


def read_sample(
    store: Store, cell: CellInfo, start: int, stop: int, damage: list[str]
) -> Sample | None:
    """What is stored, and whole, of one range of deals."""
    tables: dict[str, Any] = {}
    experiments = []
    blocks = blocks_at(cell, start, stop)
    for block in blocks:
        # After an extension was cut short, the old, shorter block of games is still good.
        usable = store.has(block) or (block.part == GAMES and store.stop_of(block) > start)
        try:
            found = store.read(block) if usable else {}
        except Damaged as error:
            damage.append(str(error))
            found = {}
        if block.part == GAMES and not found:
            return None
        experiments += [found.pop("experiments")] if "experiments" in found else []
        tables |= found
    if not store.has(blocks[0]):
        tables.pop(PRICE, None)
    elif experiments and len(experiments) == sum(bool(block.cards) for block in blocks):
        tables["experiments"] = pl.concat(experiments)
    return Sample(store.manifest.game, cell, tables)


class Results:
    """A stored run with its figures."""

    def __init__(self, store: Store) -> None:
        self.store, self.folder = store, store.folder
        self.manifest: Manifest = store.manifest
        self.cells = [CellResult(info) for info in self.manifest.cells]
        self.damage: list[str] = []
        self._read()

    @classmethod
    def load(cls, folder: Path) -> "Results":
        return cls(Store(folder))

    def _read(self) -> None:
        infos = self.manifest.cells
        moments: list[dict[str, Moments]] = [{} for _ in infos]
        pairings = {
            info.cell: Pairing(info.players, info.inputs == infos[info.reference_cell].inputs)
            for info in infos
            if info.reference_cell is not None
        }
        references = {info.reference_cell for info in infos}
        for start, stop in bounds(max(info.deals for info in infos)):
            if start >= self.store.furthest_deal:
                break
            kept: dict[int | None, dict[str, Family]] = {}
            for cell in (cell for cell in self.cells if start < cell.info.deals):
                info = cell.info
                if sample := read_sample(
                    self.store, info, start, min(stop, info.deals), self.damage
                ):
                    cell.note_shape(sample)
                    families = families_of(sample)
                    for key, family in families.items():
                        moments[info.cell].setdefault(key, Moments(family)).add(family)
                    if info.cell in references:
                        kept[info.cell] = families
                    if info.reference_cell in kept:
                        pairings[info.cell].add(families, kept[info.reference_cell])
        for cell, sums in zip(self.cells, moments, strict=True):
            found = {name: e for each in sums.values() for name, e in each.estimates().items()}
            cell.drawn = {
                k[1:]: e for k, e in found.items() if k[0] == HIDDEN and e.value is not None
            }
            named = {name: each for name, each in found.items() if name[0] != HIDDEN}
            cell.metrics = _with_advantage(named, cell.info.players, 1 / cell.info.players)
            if pairing := pairings.get(cell.info.cell):
                cell.ratio, other = pairing.ratios(), self.cells[cell.info.reference_cell or 0]
                cell.difference = {
                    name: Estimate(None)
                    if None in (cell[name].value, other[name].value)
                    else change
                    for name, change in pairing.differences().items()
                }

    @cached_property
    def complete(self) -> bool:
        blocks = (block for info in self.manifest.cells for block in blocks_of(info))
        return not self.damage and all(map(self.store.has, blocks))

    def is_precise(self, cell: CellResult) -> bool | None:
        """Whether its win rates are as narrow as `--precision` asked. None if it was not given."""
        if self.manifest.precision is None:
            return None
        rates = [
            e for name, e in cell.metrics.items() if re.fullmatch(r"seat_\d+_win|win\..*", name)
        ]
        return bool(rates) and longest_reach(rates) <= self.manifest.precision

    def command(self, name: str, *arguments: str) -> str:
        return shlex.join(["balance", name, str(self.folder), *arguments])

    def reference_of(self, cell: CellResult) -> CellResult | None:
        return None if cell.info.reference_cell is None else self.cells[cell.info.reference_cell]

    def title_of(self, cell: CellResult) -> str:
        """What sets a cell apart from the others in this run."""
        info, infos = cell.info, self.manifest.cells
        parts = (
            [f"{info.players} player{'s' * (info.players > 1)}"]
            if len({i.players for i in infos}) > 1
            else []
        )
        parts += [info.variant] if info.variant is not None else []
        for key, value in info.vary.items():
            shown = " v ".join(dict.fromkeys(info.labels)) if key == "strategy" else value
            parts.append(
                shown if key == "strategy" else f"{key.removeprefix('card.')}={write_value(shown)}"
            )
        return " / ".join(parts) or " v ".join(dict.fromkeys(info.labels))
