"""A network while it learns: its weights, and how they move."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.importers.sheets.cards import Cards
from balance.kit.core.vectors import UNITS
from balance.players.learned.card_columns import card_key, card_matrix, values_of
from balance.players.learned.features import Features
from balance.players.learned.inputs import ONE, ROW_MASK, SIZE_SHIFT
from balance.players.learned.layers import CRITIC_READOUT, FIRST_KIND, POSITION_BIAS, READOUT
from balance.players.learned.seating import as_read
from balance.players.learned.trajectory import Recording
from balance.players.learned.weights import Weights, aligned_rows

_CENSUS_CENTRE, _CENSUS_LIMIT = -(2.0**20), 2.0**31 - 1
_CENSUS_INPUTS = 12_000_000
_MOMENTUM, _PATIENCE, _FLOOR = 0.9, 0.995, 1e-5
_PACE_OF_EXTRAS = 0.3
_FORGETTING = 0.03
"""Draws what it knows of a card by name towards 0, so that the card's columns must say it."""


def _number_rows(features: Features) -> NDArray[np.bool_]:
    found = np.zeros(features.plain_rows, bool)
    for feature, start in zip(features.each, features.starts, strict=True):
        if feature.form in ("number", "size"):
            found[start : start + feature.groups * feature.rows_a_group] = True
    return found


def _extras(features: Features) -> Iterator[tuple[bool, slice]]:
    """Rows, or sheets of cards, that most games have little use for. Their noise would slow it."""
    numbers = {each.reading for each in features.each if each.form == "number"}
    for feature, start in zip(features.each, features.starts, strict=True):
        repeats = feature.form == "choice" and feature.reading in numbers and not feature.is_of_move
        if (repeats and feature.seats and not feature.ranges) or feature.reading.startswith(
            "history."
        ):
            yield feature.is_of_cards, slice(start, start + feature.groups * feature.rows_a_group)


def known_cards(cards: Cards) -> dict[str, dict[str, float]]:
    return {card_key(card): values_of(card) for card in cards}


class Student:
    """`matrix`, `transposed` and `scales` are changed in place, since players point at them."""

    def __init__(self, start: Weights, cards: Cards) -> None:
        self.header = start.header.model_copy(update={"cards": known_cards(cards)})
        parts = start.plain, start.named_rows(cards), start.by_column
        self._all = np.concatenate([each.ravel() for each in parts], dtype=np.float32)
        self._plain, self._by_name, self._by_column = self._split(self._all, parts)
        self._slope = np.zeros_like(self._all)
        self._slopes = self._split(self._slope, parts)
        self._mean, self._square, self._steps = (
            np.zeros_like(self._all),
            np.zeros_like(self._all),
            0,
        )
        self._pace = np.ones_like(self._all)
        self._average, self._averaged = self._all.copy(), 0
        self._lately = self._all.copy()
        self._pace_by_name = self._split(self._pace, parts)[1]
        self._usual_pace = np.ones_like(self._all)
        plain, *of_cards = self._split(self._usual_pace, parts)
        for is_of_cards, rows in _extras(self.header.features):
            for part in of_cards if is_of_cards else [plain]:
                part[rows] = _PACE_OF_EXTRAS
        known = start.header.cards
        self._edited = [
            card.number for card in cards if known.get(card_key(card)) != values_of(card)
        ]
        self._matrix = card_matrix(cards, self.header.columns).astype(np.float32)
        self._scales, self.scales = start.scales.copy(), as_read(start.scales)
        self.matrix = aligned_rows(len(self._plain) + self._by_name.size // UNITS)
        self.transposed = aligned_rows(2 * UNITS)
        self._lay_out()

    @staticmethod
    def _split(whole: NDArray[Any], like: Sequence[NDArray[Any]]) -> list[NDArray[Any]]:
        pieces = np.split(whole, np.cumsum([each.size for each in like[:-1]]))
        return [piece.reshape(each.shape) for piece, each in zip(pieces, like, strict=True)]

    def _lay_out(self) -> None:
        self.matrix[: len(self._plain)] = self._plain
        of_cards = self.matrix[len(self._plain) :].reshape(self._by_name.shape)
        np.add(self._matrix @ self._by_column, self._by_name, out=of_cards)
        squares = self._plain[: 2 * UNITS].reshape(2, UNITS, UNITS)
        self.transposed[:] = squares.transpose(0, 2, 1).reshape(-1, UNITS)

    def for_census(self) -> NDArray[np.int64]:
        """Scales with which a trajectory holds each number as it is, 0 included."""
        return as_read(np.tile([_CENSUS_CENTRE, 1.0], (len(self._plain), 1)), _CENSUS_LIMIT)

    def take_census(self, recordings: Sequence[Recording], chance: np.random.Generator) -> None:
        """Scales and starts the inputs that it has never used, from games played `for_census`."""
        inputs = np.concatenate(
            [each.inputs[: _CENSUS_INPUTS // len(recordings)] for each in recordings]
        )
        rows = (inputs & ROW_MASK).astype(np.int32)
        ends = np.cumsum(np.bincount(rows, minlength=len(self.matrix)))
        values = np.split((inputs >> SIZE_SHIFT)[np.argsort(rows, kind="stable")], ends[:-1])
        is_new, is_met = not self._all.any(), np.array([len(each) > 0 for each in values])
        is_unused = np.count_nonzero(self.matrix, axis=1) == 0
        for row in np.flatnonzero(
            _number_rows(self.header.features) & is_unused[: len(self._plain)]
        ):
            seen = values[row] / ONE + _CENSUS_CENTRE if is_met[row] else np.zeros(1)
            centre = float(np.quantile(seen, 0.5, method="lower"))
            moved = seen[seen != centre] - centre
            spread = np.sqrt(np.mean(moved**2)) if len(moved) else max(abs(centre), 1.0)
            self._scales[row], is_met[row] = (centre, float(f"{1 / spread:.3g}")), len(moved) > 0
        self.scales[:] = as_read(self._scales)
        if is_new:
            self._start_at_random(is_met, chance)
        self._lay_out()

    def _start_at_random(self, is_met: NDArray[np.bool_], chance: np.random.Generator) -> None:
        """The readouts stay at 0, so that it begins by playing as its base does."""
        plain = len(self._plain)
        self._plain[:] = chance.normal(0, 0.15, self._plain.shape) * is_met[:plain, None]
        self._plain[:POSITION_BIAS] = chance.normal(0, UNITS**-0.5, (POSITION_BIAS, UNITS))
        self._plain[[CRITIC_READOUT, READOUT]] = 0
        kinds = self._plain[FIRST_KIND : FIRST_KIND + 2 * self.header.features.kinds]
        kinds[0::2], kinds[1::2] = chance.normal(0, 0.3, kinds[0::2].shape), 0
        met = is_met[plain:].reshape(self._by_name.shape[:2]).astype(np.float32)
        self._by_name[:] = chance.normal(0, 0.05, self._by_name.shape) * met[..., None]
        is_used = met @ np.abs(self._matrix) > 0
        self._by_column[:] = chance.normal(0, 0.05, self._by_column.shape) * is_used[..., None]
        self._all *= self._usual_pace == 1

    def slow_down(self, share: float) -> None:
        """Keeps what it knows from being shaken loose. New and changed cards go at full pace."""
        self._pace[:], self._lately[:] = share * self._usual_pace, self._all
        self._pace_by_name[:, self._edited] = 1

    def step(self, gradient: NDArray[np.float32], rate: float) -> None:
        """Adam (Kingma and Ba, 2015), given the gradient of `matrix`."""
        of_plain, of_names, of_columns = self._slopes
        of_plain[:] = gradient[: len(of_plain)]
        of_names[:] = gradient[len(of_plain) :].reshape(of_names.shape)
        np.matmul(self._matrix.T, of_names, out=of_columns)
        self._steps += 1
        self._mean += (1 - _MOMENTUM) * (self._slope - self._mean)
        self._square += (1 - _PATIENCE) * (self._slope * self._slope - self._square)
        warmed = (1 - _PATIENCE**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        self._all += rate * warmed * self._pace * self._mean / (np.sqrt(self._square) + _FLOOR)
        if self._steps % 100 == 0:
            # On their way to 0, an idle row's averages would become numbers that are very slow.
            for averages in (self._mean, self._square):
                averages[np.abs(averages) < 1e-25] = 0
        self._by_name *= 1 - rate * _FORGETTING * self._pace_by_name
        self._lay_out()

    def soften(self, share: float) -> None:
        """Shrinks the gaps between its ratings, so that it tries other moves again."""
        kinds = self._plain[FIRST_KIND : FIRST_KIND + 2 * self.header.features.kinds]
        self._plain[READOUT] *= share
        kinds[1::2] *= share
        self._lay_out()

    def damp(self, lag: float, pull: float) -> None:
        """Draws its weights back towards where they have lately been. Both are by the round."""
        self._lately += (self._all - self._lately) / lag
        self._all += pull * (self._lately - self._all)
        self._lay_out()

    def add_to_average(self) -> None:
        """In a game of bluff its weights circle round the best, which their average is near."""
        self._averaged += 1
        self._average += (self._all - self._average) / self._averaged

    @property
    def has_average(self) -> bool:
        return self._averaged > 0

    def settle(self) -> None:
        """Goes on from the average, and begins another."""
        if self._averaged:
            self._all[:], self._averaged = self._average, 0
            self._lay_out()

    def weights(self, **changes: object) -> Weights:
        """The average, if it has begun one, as it would be stored."""
        parts = self._split(self._average if self._averaged else self._all, self._slopes)
        halves = (each.astype(np.float16) for each in parts)
        return Weights(self.header.model_copy(update=changes), self._scales.copy(), *halves)
