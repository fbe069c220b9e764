"""Takes from a trained player the readings that hardly sway its choices, as each costs time."""

import itertools
import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from balance.engine.function_pointers import silent
from balance.kit.core.vectors import UNITS
from balance.players.learned.features import Feature, Features
from balance.players.learned.inputs import ONE, ROW_MASK, SIZE_SHIFT
from balance.players.learned.layers import FIRST_KIND, POSITION_BIAS, READOUT, TO_MOVES
from balance.players.learned.seating import Network, seat_network
from balance.players.learned.strategy import Learned, network_pointer
from balance.players.learned.trajectory import FIRST_MOVE, Recording
from balance.players.learned.weights import Weights
from balance.runs.cell_spec import LoadedCell
from balance.training.readings import POSITION, Reader, Reading
from balance.training.samples import GAMES_A_CELL, sample_positions
from balance.training.starting import carried_over

_GAMES, _INPUT_ROOM = 300, 100_000_000
_STEPS_AN_INPUT = 6


@dataclass
class _Part:
    """A feature of the position, or one of a move for one kind of move."""

    feature: int
    kind: int
    places: NDArray[Any]
    """The choices, or the moves, for which it is read."""
    usual: NDArray[Any]
    swing: NDArray[Any]
    """What it adds to the units on average, and beyond that at each place."""
    cost: float


def _recorded(cells: Sequence[LoadedCell], player: Learned) -> Recording:
    """The first cell has half of the play."""
    recording, game, weights = Recording(_INPUT_ROOM), cells[0].game, player.weights
    pointer = network_pointer(game, weights.header.features, True, silent)
    for cell in cells:
        network, base = Network.of(weights, cell.cards), player.base.player(cell.simulator)
        seated = seat_network(pointer, network, base, recording=recording)
        games = _GAMES if cell is cells[0] else _GAMES // (len(cells) - 1)
        cell.play(cell.orders.schedule(0, games), lineup=[seated] * cell.players)
    assert not recording.trajectory.overflows
    return recording


def _steps(reader: Reader, feature: Feature) -> float:
    """The calls that one reading makes in plain Python, which go with its time when compiled."""
    calls, kinds = itertools.count(), frozenset(feature.kinds) or None
    sys.setprofile(lambda _frame, event, _value: event == "call" and next(calls))
    values = reader.glance(Reading(feature.reading, feature.seats, feature.ranges, kinds))
    sys.setprofile(None)
    return next(calls) / max(len(values), 1)


class _Choices:
    """The network's sums for some recorded choices, from which readings can be taken out."""

    def __init__(self, cells: Sequence[LoadedCell], player: Learned) -> None:
        recording, self.features = _recorded(cells, player), player.weights.header.features
        self.matrix, self.cards = player.weights.matrix_for(cells[0].cards), len(cells[0].cards)
        options, entries, counts = recording.options, recording.inputs, recording.decisions["moves"]
        parts = (entries >> SIZE_SHIFT) / ONE, entries & ROW_MASK
        starts = np.append(options["first_input"], len(entries))
        inputs = sparse.csr_array((*parts, starts), (len(options), len(self.matrix)), np.float32)
        self.firsts, self.choice = np.cumsum(counts) - counts, np.repeat(range(len(counts)), counts)
        positions = recording.decisions["position"]
        moves = (positions + FIRST_MOVE - self.firsts)[self.choice] + np.arange(len(self.choice))
        self.kinds, self.priors = options["kind"][moves], options["prior"][moves]
        self.inputs = inputs[positions].tocsc(), inputs[moves].tocsc()
        self.position = self.inputs[0] @ self.matrix + self.matrix[POSITION_BIAS]
        self.move = self.inputs[1] @ self.matrix + self.matrix[FIRST_KIND + 2 * self.kinds]
        self.readout = self.matrix[READOUT] + self.matrix[FIRST_KIND + 2 * self.kinds + 1]
        self.odds = np.exp(self._logs())
        self.at_first = self._logs()

    def _logs(self) -> NDArray[Any]:
        context = np.maximum(self.position, 0) @ self.matrix[TO_MOVES:UNITS]
        units = np.maximum(context[self.choice] + self.move, 0)
        ratings = self.priors + np.einsum("ij,ij->i", units, self.readout)
        ratings -= np.maximum.reduceat(ratings, self.firsts)[self.choice]
        totals = np.add.reduceat(np.exp(ratings), self.firsts)
        return np.asarray(ratings - np.log(totals)[self.choice])

    def drift(self) -> float:
        """How far its odds now are from those at first: a divergence, by the choice."""
        return float(self.odds @ (self.at_first - self._logs()) / len(self.firsts))

    def shift(self, reading: _Part, times: int) -> None:
        sums = self.position if reading.kind == POSITION else self.move
        sums[reading.places] += times * reading.swing

    def readings(self, reader: Reader) -> Iterator[_Part]:
        features, sheet = self.features, self.cards + 1
        for number, (each, start) in enumerate(zip(features.each, features.starts, strict=True)):
            if each.for_critic and not each.is_of_move:
                continue
            first = features.plain_rows + start * sheet if each.is_of_cards else start
            rows = slice(
                first, first + each.groups * (each.is_of_cards * sheet or each.rows_a_group)
            )
            inputs, steps = self.inputs[each.is_of_move][:, rows].tocsr(), _steps(reader, each)
            kinds = (each.kinds or range(features.kinds)) if each.is_of_move else [POSITION]
            for kind in kinds:
                is_read = self.kinds == kind if each.is_of_move else np.ones(len(self.firsts))
                if len(places := np.flatnonzero(is_read)):  # Else it has nothing to go by.
                    added, used = inputs[places] @ self.matrix[rows], inputs[places].nnz
                    reads = len(places) * math.prod(each.ranges) * (1 + (each.seats == "each"))
                    usual, cost = added.mean(axis=0), reads * steps + used * _STEPS_AN_INPUT
                    yield _Part(number, kind, places, usual, added - usual, cost)


def trimmed(cells: Sequence[LoadedCell], player: Learned, most_drift: float) -> Weights:
    """Readings go in order of the sway that they have for their cost, up to that drift."""
    choices, weights = _Choices(cells, player), player.weights

    def sway(reading: _Part) -> float:
        choices.shift(reading, -1)
        drift = choices.drift()
        choices.shift(reading, 1)
        return drift / reading.cost

    reader = Reader(cells[0].game, sample_positions(cells[:1], GAMES_A_CELL))
    readings, plain = sorted(choices.readings(reader), key=sway), weights.plain.astype(np.float32)
    gone: set[tuple[int, int]] = set()
    for reading in readings:
        choices.shift(reading, -1)
        if choices.drift() > most_drift:
            break
        gone.add((reading.feature, reading.kind))
        plain[POSITION_BIAS if reading.kind == POSITION else FIRST_KIND + 2 * reading.kind] += (
            reading.usual
        )
    kept, features = [], choices.features
    for number, each in enumerate(features.each):
        kinds = each.kinds or range(features.kinds)
        left = tuple(kind for kind in kinds if (number, kind) not in gone)
        if left and (number, POSITION) not in gone:
            kept.append(
                each if len(left) == len(kinds) else each.model_copy(update={"kinds": left})
            )
    with_usuals = replace(weights, plain=plain.astype(np.float16))
    return carried_over(with_usuals, Features(kinds=features.kinds, each=tuple(kept)))
