"""The choices that a learner made in some games, with all that it saw."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.kit.core.primitives import ints_at, record_at
from balance.kit.core.records import Record, field
from balance.kit.core.rows import Row
from balance.kit.core.shapes import Wide
from balance.kit.state import CARD_ROWS, KIND_MASK
from balance.players.learned.inputs import MAX_INPUTS, SIZE_SHIFT

FIRST_MOVE, NO_SUBJECT = 2, -1
FIRST_CARD = KIND_MASK + 1
SUBJECTS = FIRST_CARD + CARD_ROWS
"""What a move is about: the card that it plays or buys, or else its kind."""
MOST_OPTIONS = 4096
"""A choice between more moves than this is made, but not learned from."""


class Option(Record):
    """One of the moves on offer. The position and the critic each have one for their inputs."""

    first_input = field(Wide)
    inputs = field(Wide)
    kind = subject = field(Wide)
    prior = field(float)


class Decision(Record):
    deal_key = field(Wide)
    seat = field(Wide)
    position = field(Wide)
    """Its `Option`. The critic's follows it, and then those of the moves."""
    moves = field(Wide)
    chosen = field(Wide)
    move = field(Wide)
    chance = field(float)
    """How likely the chosen move was."""
    forecast = field(float)
    game = field(Wide)
    """This and the two below are filled in once the games are over."""
    advantage = field(float)
    target = field(float)


OPTION_SIZE, DECISION_SIZE = Option._size, Decision._size


class Spool(Record):
    start = field(Wide)
    count = field(Wide)
    room = field(Wide)


class Trajectory(Record):
    decisions = field(Spool)
    options = field(Spool)
    inputs = field(Spool)
    overflows = field(bool)
    """Nothing is recorded after the first choice that does not fit."""
    has_chosen_at_once = field(bool)
    """Whether it has ever had to choose without knowing what another had."""


def decision_at(trajectory: Trajectory, index: int) -> Decision:
    return record_at(Decision, trajectory.decisions.start + DECISION_SIZE * index)


def option_at(trajectory: Trajectory, index: int) -> Option:
    return record_at(Option, trajectory.options.start + OPTION_SIZE * index)


def inputs_of(trajectory: Trajectory, option: Option) -> Row[int]:
    return ints_at(trajectory.inputs.start + 8 * option.first_input, option.inputs)


def record_option(
    trajectory: Trajectory, inputs: Row[int], count: int, kind: int, subject: int, prior: float
) -> None:
    trajectory.overflows |= trajectory.options.count == trajectory.options.room
    trajectory.overflows |= trajectory.inputs.count + MAX_INPUTS > trajectory.inputs.room
    if not trajectory.overflows:
        option = option_at(trajectory, trajectory.options.count)
        option.first_input, option.kind, option.prior = trajectory.inputs.count, kind, prior
        option.subject = subject
        kept, used = ints_at(trajectory.inputs.start + 8 * option.first_input, count), 0
        for index in range(count):
            entry = inputs[index]
            kept[used] = entry
            used += entry >> SIZE_SHIFT != 0
        option.inputs = used
        trajectory.options.count += 1
        trajectory.inputs.count += used


def _array_of(kind: type[Record], length: int) -> NDArray[Any]:
    parts = kind._fields.items()
    return np.empty(length, [(name, vars(part.shape)["ctype"]) for name, part in parts])


class Recording:
    """A trajectory and its memory, which never grows."""

    def __init__(self, input_room: int) -> None:
        self.trajectory, option_room = Trajectory(), input_room // 4
        # A decision has at least four options, so decisions cannot run out first.
        self._decisions = _array_of(Decision, option_room // 4 + 1)
        self._options = _array_of(Option, option_room)
        self._inputs = np.empty(input_room, np.int64)
        self._spools = self.trajectory.decisions, self.trajectory.options, self.trajectory.inputs
        arrays = self._decisions, self._options, self._inputs
        for spool, array in zip(self._spools, arrays, strict=True):
            spool.start, spool.room = array.ctypes.data, len(array)

    def clear(self) -> None:
        self.trajectory.overflows = False
        for spool in self._spools:
            spool.count = 0

    @property
    def decisions(self) -> NDArray[Any]:
        return self._decisions[: self.trajectory.decisions.count]

    @property
    def options(self) -> NDArray[Any]:
        return self._options[: self.trajectory.options.count]

    @property
    def inputs(self) -> NDArray[np.int64]:
        return self._inputs[: self.trajectory.inputs.count]
