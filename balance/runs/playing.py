"""What a worker does: play one block and return its tables."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance.engine.loop import Column
from balance.kit.draws import DRAW_SUMS
from balance.kit.state import End
from balance.runs.cell_spec import CellSpec, LoadedCell, load_cell
from balance.runs.details import as_stored, detail_tables
from balance.runs.experiments import Schedule, tried
from balance.runs.storage.block_data import BlockData, Files
from balance.runs.storage.blocks import (
    DRAWS,
    FEWEST_REPEATS,
    GAMES,
    MORE_DEALT,
    PATHS,
    Block,
    batches,
)
from balance.runs.storage.row_order import as_rows, goes_seat_by_seat

_ENDS = [end.name.lower() for end in End]
_LOGGED_TURNS = 500_000
_loading = threading.Lock()


def ready_to_play(cell_spec: CellSpec) -> LoadedCell:
    """Safe for a cluster worker's many threads: a searcher's memory is never shared."""
    with _loading:
        searches = any(each.plays_games_out for each in cell_spec.lineup)
        return LoadedCell(cell_spec) if searches else load_cell(cell_spec)


def play_block(cell_spec: CellSpec, block: Block) -> Files:
    """For another process, which sends the tables back as Parquet."""
    return play_here(cell_spec, block).files


def play_here(cell_spec: CellSpec, block: Block) -> BlockData:
    loaded = ready_to_play(cell_spec)
    games = loaded.orders.schedule(block.start, block.stop)
    tables = _games(loaded, games, block) if block.part == GAMES else tried(loaded, games, block)
    first_game = block.start * cell_spec.rotations
    return BlockData.of_frames(
        {name: _numbered(frame, block.cell, first_game) for name, frame in tables.items()}
    )


def _numbered(frame: pl.DataFrame, cell: int, first_game: int) -> pl.DataFrame:
    """With its cell in front, and its games counted within the cell."""
    game, *others = frame.get_columns()
    cells = pl.Series("cell", np.full(len(game), cell, np.int32))
    return pl.DataFrame([cells, pl.Series("game", game.to_numpy() + first_game, pl.Int64), *others])


def _games(loaded: LoadedCell, games: Schedule, block: Block) -> dict[str, pl.DataFrame]:
    width, seat_by_seat = loaded.cell_spec.dealt_width, goes_seat_by_seat(block.start)
    details: dict[str, pl.DataFrame] = {}
    starts = batches(block.start, block.stop)
    counted = starts if len(loaded.cards) else None
    if block.detailed:
        results, draws, details = _in_detail(loaded, games, counted)
    else:
        played = loaded.play(games, dealt_width=width, batches=counted)
        results, draws = played.results, played.draws
    if draws.any():
        details[DRAWS] = _draws(draws[:, 1:], starts.step * loaded.cell_spec.rotations)
    if (more := results[_first_dealt(loaded) + width :]).any():
        details[MORE_DEALT] = _more_dealt(more, width)
    if block.start == 0 and block.stop >= FEWEST_REPEATS and _end_alike(games, results):
        paths = results[Column.PATH, :, 0].astype(np.int64)
        details[PATHS] = pl.DataFrame({"game": np.arange(len(games)), "path": paths})
    return {GAMES: rows_of(loaded, games, results, seat_by_seat), **details}


def _in_detail(
    loaded: LoadedCell, games: Schedule, counted: range | None
) -> tuple[NDArray[Any], NDArray[Any], dict[str, pl.DataFrame]]:
    """Logs are large, so they are boiled down a few games at a time."""
    step, width = max(1, _LOGGED_TURNS // loaded.rules[0].max_turns), loaded.cell_spec.dealt_width
    results, parts, draws = [], [], np.zeros(())
    for first in range(0, len(games), step):
        some = games[first : first + step]
        played = loaded.play(some, dealt_width=width, logged=True, batches=counted)
        results.append(played.results)
        parts.append(detail_tables(loaded.game, played, len(loaded.cards), first))
        draws = draws + played.draws
    tables = {
        name: pl.DataFrame({key: np.concatenate([p[name][key] for p in parts]) for key in columns})
        for name, columns in parts[0].items()
    }
    widest = max(map(len, results))
    padded = [np.pad(each, [(0, widest - len(each)), (0, 0), (0, 0)]) for each in results]
    return np.concatenate(padded, axis=1), draws, tables


def _first_dealt(loaded: LoadedCell) -> int:
    return Column.FIRST_METRIC + len(loaded.game.metrics)


def _more_dealt(cards: NDArray[Any], width: int) -> pl.DataFrame:
    """Every file of games has the same columns, so cards beyond those get a row each."""
    game, seat, place = np.nonzero(cards.transpose(1, 2, 0))
    columns = {"seat": seat + 1, "place": width + place + 1, "card": cards[place, game, seat]}
    return pl.DataFrame({"game": game} | {k: v.astype(np.int16) for k, v in columns.items()})


def _draws(sums: NDArray[Any], games_a_batch: int) -> pl.DataFrame:
    """A row for each batch and each card that could have been drawn in it."""
    batch, card = np.nonzero(sums[:, :, DRAW_SUMS.index("expected")])
    columns = dict(zip(DRAW_SUMS, sums[batch, card].T.astype(np.float32), strict=True))
    return pl.DataFrame({"game": batch * games_a_batch, "card": np.int16(card + 1), **columns})


def _end_alike(games: Schedule, results: NDArray[Any]) -> bool:
    """Whether each seating always gives the same result."""
    _, firsts, seatings = np.unique(games[:, 1], return_index=True, return_inverse=True)
    endings = np.delete(results, Column.PATH, axis=0)
    return np.array_equal(endings, endings[:, firsts[seatings]])


def rows_of(
    loaded: LoadedCell, games: Schedule, results: NDArray[Any], seat_by_seat: bool = False
) -> pl.DataFrame:
    def arranged(values: NDArray[Any]) -> NDArray[Any]:
        return as_rows(np.broadcast_to(values, results.shape[1:]), seat_by_seat)

    def column(values: NDArray[Any], kind: type) -> NDArray[Any]:
        return arranged(values).astype(kind, order="C").ravel()

    def whole(index: int, subject: str) -> NDArray[Any]:
        return as_stored(arranged(results[index]), f"In {loaded.game.title}, {subject}").ravel()

    def named(names: Sequence[str], places: NDArray[Any]) -> pl.Series:
        return pl.Series(names)[column(places, np.uint32)]

    data = {
        "game": column(np.arange(len(games))[:, None], np.int64),
        "deal": column(games[:, :1], np.int64),
        "seat": column(np.arange(loaded.players) + 1, np.int32),
        "strategy": named(loaded.orders.labels, loaded.orders.seatings.take(games[:, 1], 0)),
        "score": whole(Column.SCORE, "a score"),
        "win": column(results[Column.WIN], float),
        "turns": column(results[Column.TURNS], np.int32),
        "end": named(_ENDS, results[Column.END]),
    }
    for index, (name, metric) in enumerate(loaded.game.metrics.items(), Column.FIRST_METRIC):
        if name not in loaded.cell_spec.left_out:
            data[name] = column(results[index], float) if metric.fractional else whole(index, name)
    if loaded.game.roles:
        data["role"] = named(loaded.game.roles, results[Column.ROLE])
    if loaded.game.endings:
        # A game that did not finish has no ending of the designer's.
        how = results[Column.ENDING]
        how = np.where(results[Column.END] == End.FINISHED, how, len(loaded.game.endings))
        data["ending"] = named([*loaded.game.endings, ""], how)
    dealt = results[_first_dealt(loaded) :][: loaded.cell_spec.dealt_width]
    data |= {f"dealt_{k}": column(cards, np.int16) for k, cards in enumerate(dealt, 1)}
    return pl.DataFrame(data)
