"""A network as a player at the table."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.asking import PlayerRecord
from balance.engine.function_pointers import FunctionPointer
from balance.engine.simulator import Player
from balance.importers.sheets.cards import Cards
from balance.kit.core.primitives import address_of
from balance.players.learned.choosing import Learner
from balance.players.learned.inputs import LARGEST, LEAST_READY, ONE, READY, SIZE_SHIFT
from balance.players.learned.trajectory import Recording
from balance.players.learned.weights import Weights


def as_read(scales: NDArray[Any], limit: float = LARGEST) -> NDArray[np.int64]:
    """Stored scales, as `add_number` reads them."""
    centre, scale, rows = scales[:, :1].copy(), ONE * scales[:, 1:], np.arange(len(scales))[:, None]
    sizes = np.clip((np.arange(READY) + LEAST_READY - centre) * scale, -limit, limit)
    ready = sizes.astype(np.int64) << SIZE_SHIFT | rows
    parts = centre, scale, np.full_like(scale, limit)
    return np.hstack([*(each.view(np.int64) for each in parts), ready])


@dataclass(frozen=True, eq=False)
class Network:
    """Weights as a player reads them. The rest is as in `Learner`."""

    weights: NDArray[np.float32]
    scales: NDArray[np.int64]
    patience: int = 0
    reach: float = math.inf
    mixes: bool = True

    @classmethod
    def of(cls, weights: Weights, cards: Cards) -> "Network":
        header, matrix = weights.header, weights.matrix_for(cards)
        return cls(matrix, as_read(weights.scales), header.patience, header.reach, header.mixes)


def seat_network(
    chooser: FunctionPointer,
    network: Network,
    base: Player | None,
    *,
    overruler: Player | None = None,
    recording: Recording | None = None,
    odd_games: float = 0.0,
    usual_turns: int = 1,
) -> Player:
    learner, record = Learner(), PlayerRecord()
    learner.weights, learner.scales = network.weights.ctypes.data, network.scales.ctypes.data
    learner.patience, learner.reach, learner.mixes = network.patience, network.reach, network.mixes
    learner.odd_games, learner.usual_turns = odd_games, usual_turns
    learner.base = address_of(base.record) if base else 0
    learner.overruler = address_of(overruler.record) if overruler else 0
    learner.trajectory = address_of(recording.trajectory) if recording else 0
    record.choose, record.workspace = chooser.address, address_of(learner)
    return Player(record, [chooser, learner, network, base, overruler, recording])
