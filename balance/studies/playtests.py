"""A log of real games, and whether a run agrees with it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field, create_model

from balance.analysis.intervals import Estimate, mean_estimate, normal_quantile, rate_estimate
from balance.engine.state import MAX_SEATS
from balance.errors import BadInput, quoted
from balance.plurals import counted
from balance.runs.results import CellResult, Results
from balance.sheets.cells import Decimal, Whole, Wholes
from balance.sheets.grid import read_grids
from balance.sheets.rows import SheetRow, read_rows, refuse

AGREEMENT = 0.1
"""A log agrees when it pins a share to within this, or a mean to within this part of itself."""
_FEWEST_PLAYTESTS = 10
_SCORES = tuple(f"score_{seat}" for seat in range(1, MAX_SEATS + 1))
_REMARKS = ("date", "game", "id", "name", "location")


class _Playtest(SheetRow):
    other_spellings = {
        "winning_seat": "winner",
        "winner_seat": "winner",
        "winners": "winner",
        "player_count": "players",
    } | {
        spelling: f"score_{seat}"
        for seat in range(1, MAX_SEATS + 1)
        for spelling in (f"seat_{seat}_score", f"score{seat}", f"score_seat_{seat}")
    }
    optional_columns = ("turns", "scores", *_SCORES, *_REMARKS)
    players: Whole = Field(ge=1, le=MAX_SEATS)
    winner: Wholes
    turns: Whole | None = Field(None, ge=1)
    scores: Wholes = ()


def _playtest_row() -> Any:
    columns: dict[str, Any] = dict.fromkeys(_SCORES, (Decimal | None, None)) | dict.fromkeys(
        _REMARKS, (str, "")
    )
    return create_model("Playtest", __base__=_Playtest, **columns)


def _playtest_problems(row: Any) -> Iterator[str]:
    seats = range(0 if row.players == 1 else 1, row.players + 1)
    if not set(row.winner) <= set(seats) or len(set(row.winner)) < len(row.winner):
        shown = quoted(" ".join(map(str, row.winner)))
        yield (
            f"{row.place}, column winner: {shown} is not a seat from {seats[0]} to {seats[-1]}. "
            "For a tie, list the seats: 1 2."
        )
    if len(_scores(row)) not in (0, row.players):
        scores = counted(len(_scores(row)), "score")
        yield f"{row.place}: it has {scores} for {counted(row.players, 'player')}."


def _scores(row: Any) -> list[float]:
    return list(row.scores) or [
        score for name in _SCORES if (score := getattr(row, name)) is not None
    ]


def read_playtests(path: Path) -> list[Any]:
    kind = _playtest_row()
    grids = list(read_grids(path, kind.known_columns).values())
    logs = [grid for grid in grids if grid.known_columns(kind.known_columns)] or grids[:1]
    rows = [row for grid in logs for row in read_rows(grid, kind)]
    refuse([problem for row in rows for problem in _playtest_problems(row)])
    if not rows:
        raise BadInput(f"{path} logs no games. Give one row a game, with players and winner.")
    return rows


@dataclass(frozen=True)
class Agreement:
    cell: CellResult
    figure: str
    logged: Estimate
    verdict: str
    """`agrees`, `disagrees` or `too short to tell`."""
    games_needed: int


def _logged_figures(rows: list[Any], players: int) -> dict[str, list[float]]:
    figures = {
        f"seat_{seat}_win": [(seat in row.winner) / len(row.winner) for row in rows]
        for seat in range(1, 2 if players == 2 else players + 1)
    }
    figures["turns"] = [row.turns for row in rows if row.turns]
    figures["score"] = [float(np.mean(scores)) for row in rows if (scores := _scores(row))]
    return {name: values for name, values in figures.items() if values}


def _agreement(cell: CellResult, name: str, values: list[float], table_size: int) -> Agreement:
    from scipy.stats import binom

    count, mean, simulated = len(values), float(np.mean(values)), cell[name]
    is_win_share = cell.kinds[name].is_share
    logged = (rate_estimate if is_win_share else mean_estimate)(
        mean, float(np.var(values)) / count, count, count
    )
    expected, z = simulated.value or 0, normal_quantile(table_size)
    # The simulation knows the spread far better than a short log does.
    spread = (
        (expected * (1 - expected)) ** 0.5
        if is_win_share
        else max(cell[f"sd.{name}"].value or 0, float(np.std(values)))
    )
    reach = z * float(np.hypot(spread / count**0.5, simulated.error or spread))
    differs = abs(mean - expected) > reach and count >= _FEWEST_PLAYTESTS
    if is_win_share:
        low, high = simulated.bounds
        tail = min(
            binom.cdf(np.ceil(sum(values)), count, low),
            binom.sf(np.floor(sum(values)) - 1, count, high),
        )
        differs = 2 * tail * table_size < 0.05
    size = AGREEMENT * (1 if is_win_share else max(abs(expected), 1))
    close = abs(mean - expected) + reach < size and count >= _FEWEST_PLAYTESTS
    verdict = "agrees" if close else "disagrees" if differs else "too short to tell"
    return Agreement(cell, name, logged, verdict, int((1.5 * z * spread / size) ** 2) + 1)


def compare_playtests(results: Results, path: Path) -> tuple[list[Agreement], list[str]]:
    """Each logged figure against the first cell with as many players; and what was left out."""
    rows = read_playtests(path)
    cells = {cell.info.players: cell for cell in reversed(results.cells) if cell.games}
    counts = Counter(row.players for row in rows)
    if not counts.keys() & cells.keys():
        raise BadInput(
            f"{path} logs games of {sorted(counts)} players, and {results.folder} has "
            f"{sorted(cells)}. Sweep with --players to match."
        )
    logged = [
        (cells[players], name, values)
        for players in sorted(counts.keys() & cells.keys())
        for name, values in _logged_figures(
            [row for row in rows if row.players == players], players
        ).items()
    ]
    left_out = [
        f"The run has no cell of {counted(p, 'player')}, which leaves out "
        f"{counted(counts[p], 'logged game')}."
        for p in counts.keys() - cells.keys()
    ]
    return [_agreement(*each, len(logged)) for each in logged], left_out
