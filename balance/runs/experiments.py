"""The same deals played again with one thing altered, each as a table of what that changed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance.engine.loop import Column
from balance.engine.simulator import Experiment, Played
from balance.errors import BadInput
from balance.runs.cell_spec import LoadedCell
from balance.runs.plan import with_handicap
from balance.runs.storage.block_data import Frames
from balance.runs.storage.blocks import CHANCE, PAIRS, PICKS, PRICE, TABLES, Block

Schedule = NDArray[np.int64]
Columns = Iterator[dict[str, Any]]


def tried(loaded: LoadedCell, games: Schedule, block: Block) -> Frames:
    """The table of a block of experiments. What is impossible is null."""
    play = {PRICE: _price, "cards": _cards, PICKS: _picks, PAIRS: _pairs, CHANCE: _chance}[
        block.kind
    ]
    numbers = np.arange(len(games))
    frames = [pl.DataFrame({"game": numbers, **each}) for each in play(loaded, games, block)]
    return {TABLES[block.kind][0]: pl.concat(frames).fill_nan(None)}


def _price(loaded: LoadedCell, games: Schedule, block: Block) -> Columns:
    setup = loaded.setup()
    for step in block.steps:
        rules = loaded.make_rules(with_handicap(loaded.game, setup, step))
        yield {"step": step, "seat_1_win": loaded.stakes(loaded.play(games, rules).results)[:, 0]}


def _outcome(loaded: LoadedCell, played: Played, games: Schedule) -> NDArray[np.float64]:
    """Two rows: what the seat under experiment got of what it played for, and its margin."""
    own, margins = (
        (np.arange(len(games)), games[:, 2]),
        loaded.sides.margins(played.results[Column.SCORE]),
    )
    return np.stack([loaded.stakes(played.results)[own], margins[own]])


def _outcome_under(loaded: LoadedCell, games: Schedule, **experiment: Any) -> NDArray[np.float64]:
    if not len(games):
        return np.zeros((2, 0))
    return _outcome(loaded, loaded.play(games, experiment=Experiment(**experiment)), games)


def _named(games: Schedule, **cards: int) -> dict[str, NDArray[np.int16]]:
    return {column: np.full(len(games), card, np.int16) for column, card in cards.items()}


def _cards(loaded: LoadedCell, games: Schedule, block: Block) -> Columns:
    base = loaded.play(games, experiment=Experiment(watch=True))
    usual, giftable = _outcome(loaded, base, games), loaded.game.giftable(loaded.cards)
    for card in block.cards:
        gift = np.full_like(usual, np.nan)
        if card in giftable:
            gift = _outcome_under(loaded, games, gift=card) - usual
        ban = np.full(len(games), 0.0 if loaded.game.card_moves else np.nan)
        legal = base.offered[:, card] > 0
        ban[legal] = _outcome_under(loaded, games[legal], ban=card)[0] - usual[0, legal]
        columns = _named(games, card=card) | {"gift": gift[0], "legal": legal, "ban": ban}
        yield columns | _removal(loaded, games, base, card) | {"gift_margin": gift[1]}


def _removal(loaded: LoadedCell, games: Schedule, base: Played, card: int) -> dict[str, Any]:
    def outcome(played: Played) -> NDArray[Any]:
        tied = loaded.sides.are_tied(played.results[Column.WIN])
        stakes = loaded.stakes(played.results)[:, 0]
        return np.stack([stakes, played.results[Column.TURNS, :, 0], tied])

    try:
        change = outcome(loaded.play(games, loaded.make_rules(without=card))) - outcome(base)
    except BadInput:
        change = np.full((3, len(games)), np.nan)
    return dict(zip(("removal_seat_1_win", "removal_turns", "removal_tie"), change, strict=True))


def _picks(loaded: LoadedCell, games: Schedule, block: Block) -> Columns:
    """Until the first choice, all three games are one. So whether it comes is known beforehand."""
    optional = loaded.play(games, experiment=Experiment(watch=True)).optional
    for card in block.cards:
        chosen, change = optional[:, card], np.zeros((2, len(games)))
        change[:, chosen] = _outcome_under(loaded, games[chosen], take=card)
        change[:, chosen] -= _outcome_under(loaded, games[chosen], withhold=card)
        yield _named(games, card=card) | {"offered": chosen, "win": change[0], "margin": change[1]}


def _pairs(loaded: LoadedCell, games: Schedule, block: Block) -> Columns:
    usual = _outcome_under(loaded, games)
    alone = {card: _outcome_under(loaded, games, gift=card) - usual for card in block.cards}
    for card, other in block.pairs:
        both = _outcome_under(loaded, games, gift=card, second_gift=other) - usual
        margins = {
            "together": both[1],
            "card_alone": alone[card][1],
            "other_alone": alone[other][1],
        }
        yield _named(games, card=card, other=other) | margins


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
