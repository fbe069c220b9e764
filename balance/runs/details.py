"""The tables that are kept for a run's first deals: card counts, scores by round, choices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.engine.log_summary import Sum, summarise
from balance.engine.loop import Column
from balance.engine.simulator import Played
from balance.errors import RunFailed
from balance.kit.game import Game
from balance.kit.state import Milestone
from balance.runs.storage.blocks import CHOICES

Columns = dict[str, NDArray[Any]]


def as_stored(values: NDArray[Any], subject: str) -> NDArray[np.int32]:
    """For a column of whole numbers, which would otherwise wrap round or lose a fraction."""
    with np.errstate(invalid="ignore"):
        stored = values.astype(np.int32, order="C")
    if not np.array_equal(stored, values):
        value, limit = float(values[stored != values][0]), np.iinfo(np.int32).max
        if value % 1:
            raise RunFailed(
                f"{subject} came to {value:g}, where a whole number is stored. Round it in the "
                "rules. A metric may instead be declared with fractional=True."
            )
        raise RunFailed(f"{subject} came to {value:,.0f}, beyond the limit of \u00b1{limit:,}.")
    return stored


def detail_tables(game: Game, played: Played, cards: int, first_game: int) -> dict[str, Columns]:
    sums = {}
    for count in game.card_counts:
        sums[f"{count.name}_total"] = Sum(count.events, count.amounts)
        if count.per:
            sums[f"{count.name}_per"] = Sum(count.per)
    summary = summarise(played, cards, game.played_events or (Milestone.PLAYS,), [*sums.values()])
    return {
        "counts": _card_counts(summary.cards, played.results[Column.WIN], [*sums], first_game),
        "rounds": _scores_by_round(summary.scores, first_game),
        CHOICES: _choices(summary.choices, first_game),
    }


def _card_counts(
    rows: NDArray[np.int64], wins: NDArray[Any], names: list[str], first_game: int
) -> Columns:
    """One row for each game and each card that anything happened to."""
    game, card, seats, *sums = rows
    played_by, played_wins = np.zeros(len(game), np.int32), np.zeros(len(game))
    for seat, won in enumerate(wins.T):
        has_played = (seats & 1 << seat) != 0
        played_by += has_played
        played_wins += has_played * won.take(game)
    columns = {"game": game + first_game, "card": card.astype(np.int16)}
    columns |= {"played_by": played_by, "played_wins": played_wins}
    totals = (as_stored(each, "A card count") for each in sums)
    return columns | dict(zip(names, totals, strict=True))


def _scores_by_round(rows: NDArray[np.int64], first_game: int) -> Columns:
    """Each seat's score at the start (round 0), after every whole round and at the end."""
    game, rounds, seat, score = rows
    columns = {"round": rounds, "seat": seat + 1, "score": score}
    whole = {name: as_stored(values, f"A {name}") for name, values in columns.items()}
    return {"game": game + first_game, **whole}


def _choices(rows: NDArray[np.int64], first_game: int) -> Columns:
    names = ("decisions", "turns_with_choice", "turns_with_action")
    columns = dict(zip(names, rows.astype(np.int32), strict=True))
    return {"game": np.arange(rows.shape[1]) + first_game, **columns}
