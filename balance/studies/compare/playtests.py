"""A log of real games, and whether a run agrees with it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from balance.errors import BadInput
from balance.importers.playlogs.plays import NO_WINNER, Play
from balance.importers.playlogs.reading import read_log
from balance.plurals import counted
from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.intervals import (
    Estimate,
    mean_estimate,
    normal_quantile,
    rate_estimate,
)
from balance.stats.metrics.results import CellResult, Results
from balance.text import listed

AGREEMENT = 0.1
"""A log agrees when it pins a share to within this, or a mean to within this part of itself."""
_FEWEST_PLAYTESTS = 10


@dataclass(frozen=True)
class Agreement:
    cell: CellResult
    figure: str
    logged: Estimate
    verdict: str
    """`agrees`, `disagrees` or `too short to tell`."""
    games_needed: int


@dataclass(frozen=True)
class Playtests:
    agreements: list[Agreement]
    used: int
    left_out: Counter[str]
    """How many plays, by reason."""
    notes: list[str]


def _win_shares(play: Play, cell: CellInfo) -> Iterator[tuple[str, float]]:
    """For each side whose result the log shows. Of two sides, the second's follows from the
    first's."""
    sides, winners, seated = cell.sides, sum(p.has_won for p in play.players), play.by_seat()
    if not play.says_who_won or sides.for_payoff:
        return
    if not sides.have_rivals:
        yield cell.seat_figure(0), float(winners > 0)
    elif not sides.teams:
        for seat in (s for s in seated if s == 1 or len(sides) > 2):
            yield cell.seat_figure(seat - 1), seated[seat].has_won / winners
    elif len(seated) == cell.players:
        won = [any(seated[seat + 1].has_won for seat in team) for team in sides.teams]
        for team, has_won in [*zip(sides.teams, won, strict=True)][: None if len(sides) > 2 else 1]:
            yield cell.seat_figure(team[0]), has_won / sum(won)


def _logged_figures(play: Play, cell: CellInfo) -> Iterator[tuple[str, float]]:
    yield from _win_shares(play, cell)
    if play.turns:
        yield "turns", play.turns
    if scores := play.scores:
        yield "score", sum(scores) / len(scores)


def _is_upset(play: Play) -> bool:
    """Whether a winner has fewer points than someone who lost."""
    best = max(play.scores, default=None)
    won = [each.score for each in play.players if each.has_won]
    return best is not None and bool(won) and best not in won


def _doubts(used: list[tuple[Play, CellInfo]]) -> Iterator[str]:
    contested = [(play, cell) for play, cell in used if cell.sides.is_contest]
    if upsets := [play.place for play, cell in contested if not cell.teams and _is_upset(play)]:
        yield (
            f"In {counted(len(upsets), 'logged game')} the winner has a lower score than someone "
            f"else, first at {upsets[0]}. Check that winners and scores follow the same order."
        )
    if unseated := sum(not any(_win_shares(*each)) for each in contested):
        yield (
            f"The seats, or the winner, are unknown in {counted(unseated, 'logged game')}, which "
            "cannot show whether going first matters. Log who went first and who won."
        )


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


def compare_playtests(results: Results, path: Path, logged_as: str | None = None) -> Playtests:
    """Each logged figure against the first cell with as many players."""
    game = results.manifest.game
    log = read_log(path, [logged_as] if logged_as else [game.title, game.name])
    cells = {cell.info.players: cell for cell in reversed(results.cells) if cell.games}
    used, left_out = list[tuple[Play, CellInfo]](), log.left_out.copy()
    values = defaultdict[tuple[int, str], list[float]](list)
    for play in log.plays:
        if not (cell := cells.get(count := len(play.players))):
            left_out[f"of {counted(count, 'player')}, which the run lacks"] += 1
        elif (
            cell.info.sides.is_contest
            and play.says_who_won
            and not any(p.has_won for p in play.players)
        ):
            left_out[NO_WINNER] += 1
        else:
            used.append((play, cell.info))
            for name, value in _logged_figures(play, cell.info):
                values[count, name].append(value)
    reasons = listed((f"{count:,} {reason}" for reason, count in left_out.most_common()), 12)
    notes = [f"Used {counted(len(used), 'logged game')}, and left out {reasons}."] * bool(left_out)
    notes += [*_doubts(used), *log.notes]
    if not values:
        sizes = sorted({len(play.players) for play in log.plays} - cells.keys())
        advice = f" Sweep with --players {','.join(map(str, sizes))} to match." * bool(sizes)
        raise BadInput(f"{path} has nothing to compare. {' '.join(notes)}{advice}")
    in_order = sorted(values, key=lambda key: (key[0], not key[1].endswith("win"), key[1]))
    agreements = [
        _agreement(cells[count], name, values[count, name], len(values)) for count, name in in_order
    ]
    return Playtests(agreements, len(used), left_out, notes)
