"""The figures of cards and of pairs of them. docs/reference/statistics.md defines each."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from balance.kit.draws import DRAW_SUMS
from balance.runs.storage.blocks import (
    ALTERNATIVES,
    DRAWS,
    EXPERIMENTS,
    MORE_DEALT,
    PAIRS,
    PICKS,
    batches,
)
from balance.runs.storage.manifest import CellInfo, GameInfo
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.moments import Array, FigureGroup, FigureKind, Formula
from balance.stats.metrics.sample import HIDDEN, FigureGroups, Sample

AMOUNT, PERCENTAGE, SHARE = FigureKind.AMOUNT, FigureKind.PERCENTAGE, FigureKind.SHARE
DRAW_RATE = "draw_rate"
"""Times drawn over times expected, which is 1 unless players can see or steer what comes next."""
CHANCES = "chances"
"""To take a card, for one player in one game."""
_FOR_WORTH = ("choice_lift", "drawn_lift", "dealt_lift")


def _lift(sample: Sample) -> FigureKind:
    return AMOUNT if sample.sides.for_payoff else PERCENTAGE


def _cards_dealt(sample: Sample) -> Array:
    """By deal, rotation, seat and place in the hand."""
    names = [name for name in sample.rows.columns if re.fullmatch(r"dealt_\d+", name)]
    dealt = [sample.arranged(sample.rows[name]) for name in names]
    cards = np.stack(dealt or [np.zeros(sample.win.shape, int)], axis=3)
    if (more := sample.tables.get(MORE_DEALT)) is not None:
        game, seat, place = (more[name].to_numpy() for name in ("game", "seat", "place"))
        cards = np.pad(cards, [(0, 0)] * 3 + [(0, place.max() - cards.shape[3])])
        deal, rotation = np.divmod(game - sample.first_game, sample.cell.rotations)
        cards[deal, rotation, seat - 1, place - 1] = more["card"].to_numpy()
    return cards


def _dealt(sample: Sample) -> FigureGroups:
    cards = _cards_dealt(sample)
    cards[cards > len(sample.cell.cards)] = 0  # A joker or a token is on no sheet.
    firsts = np.array([0, *sample.cell.first_twins])
    # Centring on the block's own seat shares loses one degree of freedom, restored here.
    surplus = (
        (sample.stake - sample.stake.mean(axis=(0, 1))) * sample.deals / max(sample.deals - 1, 1)
    )
    counted = (cards > 0) & (sample.deals > 1)
    deals, width = np.arange(sample.deals)[:, None, None, None], len(sample.cell.cards)
    variables = sample.sparse(
        deals, np.maximum(firsts - 1, 0)[cards], width, surplus[..., None] * counted, counted
    )
    variables = [each[:, firsts[1:] - 1] for each in variables]
    yield (
        "dealt",
        FigureGroup(Formula.RATIO, sample.card_names("dealt_lift"), variables, _lift(sample)),
    )


def _drawn(sample: Sample) -> FigureGroups:
    table, first = sample.tables[DRAWS], sample.first_game // sample.cell.rotations
    starts, numbers = batches(first, first + sample.deals), range(1, len(sample.cell.cards) + 1)
    sums = np.zeros((len(DRAW_SUMS), len(starts), len(numbers)))
    places = sample.deal_of(table) // starts.step, table["card"].to_numpy() - 1
    for values, column in zip(sums, DRAW_SUMS, strict=True):
        values[places] = table[column].to_numpy()
    gain, expected, drawn = (sample.pooled(values, numbers) for values in sums)
    rates = [f"{HIDDEN}{DRAW_RATE}.{card.name}" for card in sample.cell.cards]
    for key, names, top in (
        ("drawn", sample.card_names("drawn_lift"), gain),
        (DRAW_RATE, rates, drawn),
    ):
        yield key, FigureGroup(Formula.RATIO, names, [top, expected], _lift(sample), sample.deals)


def _counts(sample: Sample) -> FigureGroups:
    table, width = sample.tables["counts"], len(sample.cell.cards)
    deals, cards = sample.deal_of(table), table["card"].to_numpy() - 1

    counted = [name for name in table.columns if name not in ("cell", "game", "card")]
    sums = sample.dense(deals, cards, width, *(table[name].to_numpy() for name in counted))
    variable = dict(zip(counted, sums, strict=True))
    played = [variable["played_wins"], variable["played_by"]]
    yield (
        "win_rate_when_played",
        FigureGroup(Formula.RATIO_RATE, sample.card_names("win_rate_when_played"), played, SHARE),
    )
    plays = [f"{HIDDEN}plays.{card.name}" for card in sample.cell.cards]
    yield f"{HIDDEN}plays", FigureGroup(Formula.MEAN, plays, [played[1] / sample.cell.rotations])
    for name, count in sample.game.card_counts.items():
        total, names = variable[f"{name}_total"], sample.card_names(name)
        if count.per_game:
            yield name, FigureGroup(Formula.MEAN, names, [total / sample.cell.rotations])
        else:
            kind = PERCENTAGE if count.is_rate else AMOUNT
            yield name, FigureGroup(Formula.RATIO, names, [total, variable[f"{name}_per"]], kind)


def _experiments(sample: Sample) -> FigureGroups:
    studied, lift = sample.cell.studied, _lift(sample)

    def by_card(column: str) -> Array:
        return sample.by_subject(EXPERIMENTS, column, len(studied))

    figures = {
        "gift_lift": ([sample.pooled(by_card("gift"), studied)], lift),
        "ban_loss": ([-by_card("ban")], lift),
        "ban_loss_when_legal": ([-by_card("ban"), by_card("legal")], lift),
        "removal": ([by_card("removal_seat_1_win")], lift),
        "removal_turns": ([by_card("removal_turns")], AMOUNT),
        "removal_tie": ([by_card("removal_tie")], PERCENTAGE),
    }
    if "gift_margin" in sample.tables[EXPERIMENTS].columns:
        figures["gift_margin"] = [sample.pooled(by_card("gift_margin"), studied)], AMOUNT
    for figure, (variables, kind) in figures.items():
        formula = Formula.MEAN if len(variables) == 1 else Formula.RATIO
        yield figure, FigureGroup(formula, sample.card_names(figure, studied), variables, kind)


def _picks(sample: Sample) -> FigureGroups:
    picked = sample.cell.picked
    offered, win, margin = (
        sample.pooled(sample.by_subject(PICKS, column, len(picked)), picked)
        for column in ("offered", "win", "margin")
    )
    for figure, top, kind in (("pick_lift", win, _lift(sample)), ("pick_margin", margin, AMOUNT)):
        names = sample.card_names(figure, picked)
        yield figure, FigureGroup(Formula.RATIO, names, [top, offered], kind)


def _alternatives(sample: Sample) -> FigureGroups:
    """The one chance that was played both ways stands for all that its game had."""
    valued = sample.cell.valued
    played = sample.cell.valued_from(sample.first_game // sample.cell.rotations)
    gains = pl.col("chances") * pl.col("win")
    table = sample.tables[ALTERNATIVES].select(
        "chances", "taken", gain=gains, won=gains * pl.col("took")
    )

    def by_card(column: pl.Series) -> Array:
        own = column.cast(float).to_numpy().reshape(len(played), -1, sample.cell.rotations)
        values = np.zeros((own.shape[1], len(valued)))
        values[:, np.searchsorted(valued, played)] = own.mean(axis=2).T
        return sample.pooled(values, valued)

    chances, taken, gain, won = map(by_card, table)
    for figure, formula, top, kind in (
        ("choice_lift", Formula.RATIO, gain, _lift(sample)),
        ("offer_lift", Formula.RATIO, won, _lift(sample)),
        ("chosen_rate", Formula.RATIO_RATE, taken, SHARE),
    ):
        yield figure, FigureGroup(formula, sample.card_names(figure, valued), [top, chances], kind)
    names = [f"{HIDDEN}{CHANCES}.{sample.cell.cards[number - 1].name}" for number in valued]
    was_played = np.broadcast_to(np.isin(valued, played).astype(float), chances.shape)
    yield CHANCES, FigureGroup(Formula.RATIO, names, [chances, was_played])


def worth_names(game: GameInfo, cell: CellInfo, figures: Mapping[str, Estimate]) -> dict[str, str]:
    """For each card's `worth`, the figure that it stands for: the one that fits how it is got."""
    found = {}
    for card in cell.cards:
        start, got_by = f"card.{card.name}.", game.got_by.get(card.group, "")
        known = {f for f in _FOR_WORTH if figures.get(start + f, Estimate(None)).value is not None}
        order = [*_FOR_WORTH[: 1 if got_by in ("bought", "chosen") else None]]
        order = order[1:] if got_by == "drawn" or (not got_by and "dealt_lift" in known) else order
        found[f"{start}worth"] = start + next((f for f in order if f in known), order[0])
    return found


def pair_figure(cell: CellInfo, pair: tuple[int, int], figure: str) -> str:
    return f"pair.{' + '.join(cell.cards[number - 1].name for number in pair)}.{figure}"


def _pairs(sample: Sample) -> FigureGroups:
    pairs = sample.cell.pairs
    columns = ("together", "card_alone", "other_alone")
    together, first, second = (sample.by_subject(PAIRS, each, len(pairs)) for each in columns)
    figures = {"synergy": together - first - second, "together": together, "apart": first + second}
    figures |= {"first_alone": first, "second_alone": second}
    for figure, values in figures.items():
        names = [pair_figure(sample.cell, pair, figure) for pair in pairs]
        yield figure, FigureGroup(Formula.MEAN, names, [values])


def card_figure_groups(sample: Sample) -> dict[str, FigureGroup]:
    if not sample.cell.cards:
        return {}
    found = dict(_dealt(sample))
    by_table = {DRAWS: _drawn, EXPERIMENTS: _experiments, PICKS: _picks, PAIRS: _pairs}
    by_table[ALTERNATIVES] = _alternatives
    for table, define in by_table.items():
        found |= dict(define(sample)) if table in sample.tables else {}
    if "counts" in sample.tables:
        found |= {f"counts: {key}": group for key, group in _counts(sample)}
    return found
