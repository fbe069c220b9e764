"""Finds a stored game that shows something, and gives the command that replays it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balance.runs.storage.blocks import bounds
from balance.stats.metrics.results import CellResult, Results
from balance.stats.metrics.sample import Sample, read_sample


def replay_command(results: Results, cell: CellResult, game: int) -> str | None:
    where = "--index", str(game), "--cell", str(cell.info.cell)
    return next((command for _, command in results.offer("", "replay", *where)), None)


def game_showing(results: Results, cell: CellResult, shows: Callable[[Sample], Any]) -> int | None:
    """`shows` says, by deal and rotation, which games would do. The first is taken."""
    for start, stop in bounds(cell.deals):
        sample = read_sample(results.store, cell.info, start, min(stop, cell.info.deals), [])
        if sample and len(found := np.flatnonzero(shows(sample))):
            return sample.first_game + int(found[0])
    return None


def example_of(results: Results, cell: CellResult, shows: Callable[[Sample], Any]) -> str | None:
    game = game_showing(results, cell, shows) if results.store.folder else None
    return None if game is None else replay_command(results, cell, game)
