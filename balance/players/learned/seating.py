"""A network as a player at the table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.asking import PlayerRecord
from balance.engine.function_pointers import FunctionPointer
from balance.engine.simulator import Player
from balance.kit.core.primitives import address_of
from balance.players.learned.choosing import Learner
from balance.players.learned.inputs import LARGEST, ONE
from balance.players.learned.trajectory import Recording


def as_read(scales: NDArray[Any], limit: float = LARGEST) -> NDArray[np.float64]:
    """Stored scales, as `add_number` reads them."""
    return np.column_stack([scales[:, 0], ONE * scales[:, 1], np.full(len(scales), limit)]).copy()


def seat_network(
    chooser: FunctionPointer,
    weights: NDArray[np.float32],
    scales: NDArray[np.float64],
    base: Player | None,
    *,
    overruler: Player | None = None,
    recording: Recording | None = None,
    explores: bool = False,
    patience: int = 0,
) -> Player:
    learner, record = Learner(), PlayerRecord()
    learner.weights, learner.explores = weights.ctypes.data, explores
    learner.scales, learner.patience = scales.ctypes.data, patience
    learner.base = address_of(base.record) if base else 0
    learner.overruler = address_of(overruler.record) if overruler else 0
    learner.trajectory = address_of(recording.trajectory) if recording else 0
    record.choose, record.workspace = chooser.address, address_of(learner)
    return Player(record, [chooser, learner, weights, scales, base, overruler, recording])
