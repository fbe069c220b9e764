"""Boils a log of events down to card counts and scores by round."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance.engine.game import Game
from balance.engine.loop import Column
from balance.engine.simulator import Played
from balance.engine.state import Milestone
from balance.errors import RunFailed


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


def _game_numbers(played: Played) -> NDArray[Any]:
    starts: NDArray[np.bool_] = played.log[:, 0] == Milestone.GAME
    return np.cumsum(starts) - 1


def count_cards(game: Game, played: Played, cards: int, first_game: int) -> pl.DataFrame:
    """One row for each game and each card that anything happened to."""
    wins = played.results[Column.WIN]
    games, players = wins.shape
    on_a_card = np.flatnonzero((played.log[:, 2] > 0) & (played.log[:, 2] <= cards))
    event, seat, card, amount = (played.log[:, column][on_a_card] for column in range(4))
    # One bin for each pair of a game and a card. Card 0 stands for none.
    keys, size = _game_numbers(played)[on_a_card] * (cards + 1) + card, games * (cards + 1)

    def where(events: tuple[int, ...]) -> NDArray[Any]:
        return np.flatnonzero(np.isin(event, events, kind="sort"))

    def total(events: tuple[int, ...], amounts: bool = False) -> NDArray[Any]:
        picked = where(events)
        sums = np.bincount(keys[picked], amount[picked] if amounts else None, size)
        return as_stored(sums, "A card count")

    was_played = where(game.played_events or (Milestone.PLAYS,))
    by_seat = np.zeros((games, cards + 1, players), bool)
    by_seat.reshape(size, players)[keys[was_played], seat[was_played]] = True
    columns = {
        "played_by": by_seat.sum(axis=2, dtype=np.int32).ravel(),
        "played_wins": (by_seat * wins[:, None]).sum(axis=2).ravel(),
    }
    for count in game.card_counts:
        columns[f"{count.name}_total"] = total(count.events, count.amounts)
        if count.per:
            columns[f"{count.name}_per"] = total(count.per)
    kept = np.flatnonzero(np.any([values != 0 for values in columns.values()], axis=0))
    numbers = {
        "game": kept // (cards + 1) + first_game,
        "card": (kept % (cards + 1)).astype(np.int16),
    }
    return pl.DataFrame(numbers | {name: values[kept] for name, values in columns.items()})


def scores_by_round(played: Played, first_game: int) -> pl.DataFrame:
    """Each seat's score at the start (round 0), after every whole round and at the end."""
    players = played.results.shape[2]
    is_score = played.log[:, 0] == Milestone.SCORE
    _, seat, _, score, turns = played.log[is_score].T
    game = _game_numbers(played)[is_score]
    kept = (turns % players == 0) | (turns == played.results[Column.TURNS, game, 0])
    columns = {"round": -(-turns // players), "seat": seat + 1, "score": score}
    whole = {name: as_stored(values[kept], f"A {name}") for name, values in columns.items()}
    return pl.DataFrame({"game": game[kept] + first_game, **whole})
