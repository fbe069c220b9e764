"""The same deals played again with one thing altered, each as a table of what that changed."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance.engine.loop import Column
from balance.engine.move_filter import Order, Watched
from balance.engine.simulator import Experiment, Played
from balance.errors import BadInput
from balance.runs.cell_spec import GameFailed, LoadedCell
from balance.runs.plan import with_handicap
from balance.runs.storage.block_data import Frames
from balance.runs.storage.blocks import (
    ALTERNATIVES,
    CHANCE,
    FAILURES,
    PAIRS,
    PICKS,
    PRICE,
    TABLES,
    Block,
)

Schedule = NDArray[np.int64]
Columns = Iterator[dict[str, Any]]
_BOTH_WAYS = {Order.TAKE: "forced on a player", Order.WITHHOLD: "withheld"}


def tried(loaded: LoadedCell, games: Schedule, block: Block) -> Frames:
    """The tables of a block of experiments. What is impossible, or fails, is null."""
    seat, numbers = _Subject(loaded, games), np.arange(len(games))
    of_cards = {"cards": _cards, PICKS: _picks, ALTERNATIVES: _alternatives, PAIRS: _pairs}
    if block.kind in of_cards:
        columns = of_cards[block.kind](seat, block)
    else:
        columns = {PRICE: _price, CHANCE: _chance}[block.kind](loaded, games, block)
    frames = [pl.DataFrame({"game": numbers, **each}) for each in columns]
    tables = {TABLES[block.kind][0]: pl.concat(frames).fill_nan(None)}
    return tables | ({FAILURES: pl.DataFrame(seat.failures)} if seat.failures else {})


def _price(loaded: LoadedCell, games: Schedule, block: Block) -> Columns:
    setup = loaded.setup()
    for step in block.steps:
        rules = loaded.make_rules(with_handicap(loaded.game, setup, step))
        yield {"step": step, "seat_1_win": loaded.stakes(loaded.play(games, rules).results)[:, 0]}


def outcome_of(loaded: LoadedCell, played: Played, games: Schedule) -> NDArray[np.float64]:
    """Two rows: what the seat under experiment got of what it played for, and its margin."""
    own, margins = (
        (np.arange(len(games)), games[:, 2]),
        loaded.sides.margins(played.results[Column.SCORE]),
    )
    return np.stack([loaded.stakes(played.results)[own], margins[own]])


class _Subject:
    """The seat under experiment, in one block's games."""

    def __init__(self, loaded: LoadedCell, games: Schedule) -> None:
        self.loaded, self.games = loaded, games
        self.failures: list[dict[str, Any]] = []

    @cached_property
    def plain(self) -> Played:
        return self.loaded.play(self.games, experiment=Experiment(watch=True))

    @cached_property
    def usual(self) -> NDArray[np.float64]:
        return outcome_of(self.loaded, self.plain, self.games)

    def play(self, card: int, how: str, games: Schedule, **options: Any) -> Played | None:
        """None if the rules or a strategy fail, as they may in a game that was never meant."""
        try:
            return self.loaded.play(games, **options)
        except GameFailed as failure:
            game = failure.game - self.games[0, 0] * self.loaded.cell_spec.rotations
            row = {"game": int(game), "card": card, "experiment": how, "message": failure.message}
            self.failures.append(row)
            return None

    def change(
        self, card: int, how: str, experiment: Experiment, among: Any = slice(None)
    ) -> NDArray[np.float64]:
        """In its `outcome_of`. That is 0 in the other games, which the experiment cannot touch."""
        games, change = self.games[among], np.zeros_like(self.usual)
        if len(games):
            played = self.play(card, how, games, experiment=experiment)
            now = outcome_of(self.loaded, played, games) if played else np.nan
            change[:, among] = now - self.usual[:, among]
        return change

    def named(self, **cards: int) -> dict[str, NDArray[np.int16]]:
        return {column: np.full(len(self.games), card, np.int16) for column, card in cards.items()}


def _cards(seat: _Subject, block: Block) -> Columns:
    game, unknown = seat.loaded.game, np.full_like(seat.usual, np.nan)
    giftable = () if "gift" in block.skipped else game.giftable(seat.loaded.cards)
    for card in block.cards:
        gift, ban, legal = unknown, unknown, seat.plain.watched[Watched.WAS_LEGAL, :, card] > 0
        if card in giftable:
            gift = seat.change(card, "given free", Experiment(gift=card))
        if game.card_moves and "ban" not in block.skipped:
            ban = seat.change(card, "banned", Experiment(order=Order.BAN, cards=(card,)), legal)
        columns = seat.named(card=card) | {"gift": gift[0], "legal": legal, "ban": ban[0]}
        yield columns | _removal(seat, card, block) | {"gift_margin": gift[1]}


def _removal(seat: _Subject, card: int, block: Block) -> dict[str, Any]:
    def outcome(played: Played) -> NDArray[Any]:
        tied = loaded.sides.are_tied(played.results[Column.WIN])
        stakes = loaded.stakes(played.results)[:, 0]
        return np.stack([stakes, played.results[Column.TURNS, :, 0], tied])

    loaded, played = seat.loaded, None
    if "removal" not in block.skipped:
        with suppress(BadInput):
            played = seat.play(card, "removed", seat.games, rules=loaded.make_rules(without=card))
    unknown = np.full((3, len(seat.games)), np.nan)
    change = outcome(played) - outcome(seat.plain) if played else unknown
    return dict(zip(("removal_seat_1_win", "removal_turns", "removal_tie"), change, strict=True))


def _picks(seat: _Subject, block: Block) -> Columns:
    """Until the first choice, all three games are one. So whether it comes is known beforehand."""
    for card in block.cards:
        offered = seat.plain.watched[Watched.CHANCES, :, card] > 0
        taken, left = (
            seat.change(card, how, Experiment(order=order, cards=(card,)), offered)
            for order, how in _BOTH_WAYS.items()
        )
        win, margin = taken - left
        yield seat.named(card=card) | {"offered": offered, "win": win, "margin": margin}


def _alternatives(seat: _Subject, block: Block) -> Columns:
    """At one chance, the player does the opposite of what it did. So one replay gives both ways."""
    for card in block.cards:
        seen, win = seat.plain.watched[:, :, card], np.zeros(len(seat.games))
        for (order, how), sign in zip(_BOTH_WAYS.items(), (1, -1), strict=True):
            among = (seen[Watched.CHANCES] > 0) & (seen[Watched.TOOK_SAMPLE] == (sign < 0))
            experiment = Experiment(order=order, cards=(card,), due=seen[Watched.SAMPLE, among])
            win += sign * seat.change(card, how, experiment, among)[0]
        took = seen[Watched.TOOK_SAMPLE] > 0
        chances, taken = seen[[Watched.CHANCES, Watched.TAKEN]].astype(np.int32)
        yield seat.named(card=card) | {"chances": chances, "taken": taken, "took": took, "win": win}


def _pairs(seat: _Subject, block: Block) -> Columns:
    alone = {card: seat.change(card, "given free", Experiment(gift=card)) for card in block.cards}
    for card, other in block.pairs:
        how = f"given free with {seat.loaded.cards[other].name}"
        margins = {
            "together": seat.change(card, how, Experiment(gift=card, second_gift=other))[1],
            "card_alone": alone[card][1],
            "other_alone": alone[other][1],
        }
        yield seat.named(card=card, other=other) | margins


def _chance(loaded: LoadedCell, games: Schedule, block: Block) -> Columns:
    """How much more alike two games end if they share one source's luck, than if they share none.

    Over the same for sharing all luck, that is the share of the outcome which that source decides
    on its own: Sobol's first-order index.
    """

    def wins(**experiment: Any) -> NDArray[np.float64]:
        return loaded.stakes(loaded.play(games, experiment=Experiment(**experiment)).results)

    usual, unrelated = wins(), wins(redraw=True)
    for number, sources in enumerate(block.sources):
        # Its other luck is that of `unrelated`, which takes much of the noise out.
        shared = wins(redraw=True, kept_sources=sources) - unrelated
        centred = usual - (
            unrelated.mean() if loaded.sides.for_payoff else 1 / max(len(loaded.sides), 2)
        )
        whole = ((usual - unrelated) ** 2).sum(axis=1) / 2
        yield {"source": number, "shared": (centred * shared).sum(axis=1), "whole": whole}
