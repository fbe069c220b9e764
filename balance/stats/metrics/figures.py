"""A game's figures, as per-deal variables of one block. docs/reference/statistics.md says why."""

from typing import Any

import numpy as np

from balance.runs.storage.blocks import CHANCE, CHOICES, PRICE
from balance.stats.estimators.moments import Array, FigureGroup, FigureKind, Formula
from balance.stats.metrics.card_figures import card_figure_groups
from balance.stats.metrics.feel_figures import chance_shares, choices, course
from balance.stats.metrics.role_figures import named_figures
from balance.stats.metrics.sample import HIDDEN, FigureGroups, Sample, dense

LUCK_BINS = range(-30, 31)
PAYOFF_EDGE = "payoff_edge"
"""A seat's score less the average of its table."""
AMOUNT, PERCENTAGE, SHARE = FigureKind.AMOUNT, FigureKind.PERCENTAGE, FigureKind.SHARE


def win_rates(sample: Sample) -> FigureGroup:
    rates = {f"seat_{seat + 1}_win": sample.win[:, :, seat] for seat in range(sample.cell.players)}
    rates |= {
        sample.cell.seat_figure(s[0]): sample.win[:, :, s[0]]
        for s in sample.sides.each
        if not sample.sides.for_payoff
    }
    for label, by_seat in sample.by_label(sample.win):
        rates[f"win.{label}"] = np.stack(list(by_seat.values()), axis=1)
        rates |= {f"win.{label}.seat_{seat + 1}": wins for seat, wins in by_seat.items()}
    return dense(Formula.RATE, rates, FigureKind.WIN_SHARE)


def _others(values: Array, pick: Any) -> Array:
    """For each seat, `pick` over the other seats."""
    seats = range(values.shape[2])
    return np.stack([pick(np.delete(values, seat, axis=2), axis=2) for seat in seats], axis=2)


def _outcomes(sample: Sample) -> FigureGroups:
    players, sides = sample.cell.players, sample.sides
    yield "wins", win_rates(sample)
    stalled, capped = sample.ended("stalled"), sample.ended("capped")
    ends = {"unfinished": stalled | capped, "stalled": stalled, "capped": capped}
    means, spreads = {"turns": sample.turns}, {"turns": sample.turns}
    if sides.have_rivals:
        ends["tie"] = sides.are_tied(sample.win)
        means["winning_margin"] = sample.margin
        spreads["final_margin"] = sides.margins(sample.score)
    yield "ends", dense(Formula.RATE, ends, SHARE)
    columns = {name: sample.column(name) for name in ("score", *sample.game.metrics)}
    if sides.for_payoff:
        columns[PAYOFF_EDGE] = sample.score - sample.score.mean(axis=2, keepdims=True)
    for name, values in columns.items():
        means[name] = spreads[name] = values
        means |= {f"seat_{seat + 1}_{name}": values[:, :, seat] for seat in range(players)}
        for label, by_seat in sample.by_label(values):
            means[f"{name}.{label}"] = np.stack(list(by_seat.values()), axis=1)
    yield "means", dense(Formula.MEAN, means)
    yield "spreads", dense(Formula.SPREAD, {f"sd.{k}": (x, x * x) for k, x in spreads.items()})


def _luck(sample: Sample) -> FigureGroups:
    def line(x: Array) -> tuple[Array, ...]:
        return x, stake, x * x, stake**2, x * stake

    stake, is_paid = sample.stake, sample.sides.for_payoff
    formula, kind = (Formula.RATIO, AMOUNT) if is_paid else (Formula.RATIO_RATE, SHARE)
    for name, gamble in sample.game.luck.items():
        luck = sample.column(gamble.luck)
        edge = luck - _others(luck, np.mean) if sample.sides.is_contest else luck
        a_trip = sample.column(gamble.income), sample.column(gamble.trips)
        yield f"{name} trips", dense(Formula.RATIO, {f"luck.{name}.payout": a_trip})
        yield f"{name} slope", dense(Formula.SLOPE, {f"luck.{name}.slope": line(luck)})
        yield f"{name} share", dense(Formula.R_SQUARED, {f"luck.{name}.share": line(edge)}, SHARE)
        bins = np.rint(luck).clip(LUCK_BINS[0], LUCK_BINS[-1]).astype(int) - LUCK_BINS[0]
        deals = np.arange(sample.deals)[:, None, None]
        variables = sample.sparse(deals, bins, len(LUCK_BINS), stake, 1)
        names = [f"{HIDDEN}luck.{name}.{amount}" for amount in LUCK_BINS]
        yield f"{name} bins", FigureGroup(formula, names, variables, kind)


def _handicap_wins(sample: Sample) -> dict[int, Array]:
    """Seat 1's share of each deal, by the change to its handicap."""
    steps = sample.cell.handicap_steps
    wins = (
        sample.tables["price"]["seat_1_win"]
        .to_numpy()
        .reshape(len(steps), -1, sample.cell.rotations)
    )
    by_step = dict(zip(steps, wins.mean(axis=2), strict=True))
    return by_step | {0: sample.stake[: wins.shape[1], :, 0].mean(axis=1)}


def _slope(wins: dict[int, Array]) -> Array:
    return np.asarray((wins[max(wins)] - wins[min(wins)]) / (max(wins) - min(wins)))


def _price(sample: Sample) -> FigureGroups:
    wins, fair = _handicap_wins(sample), sample.sides.fair
    figures = {"handicap_slope": _slope(wins)}
    figures |= {f"{HIDDEN}handicap.{step}": each - fair for step, each in wins.items()}
    yield "handicap", dense(Formula.MEAN, figures)
    if sample.sides.is_contest:
        yield (
            "price",
            dense(Formula.FIELLER, {"first_player_price": (wins[0] - fair, _slope(wins))}),
        )


def _points_worth(sample: Sample, gift: FigureGroup) -> FigureGroup:
    slope = np.broadcast_to(_slope(_handicap_wins(sample))[:, None], gift.variables[0].shape)
    names = sample.card_names("points_worth", sample.cell.studied)
    return FigureGroup(Formula.FIELLER, names, [*gift.variables, slope])


def figure_groups(sample: Sample) -> dict[str, FigureGroup]:
    found = dict(_outcomes(sample)) | dict(_luck(sample)) | card_figure_groups(sample)
    found |= dict(named_figures(sample))
    by_table = {"rounds": course, CHOICES: choices, CHANCE: chance_shares, PRICE: _price}
    for table, define in by_table.items():
        if table in sample.tables:
            found |= {f"{table}: {key}": group for key, group in define(sample)}
    if PRICE in sample.tables and "gift_lift" in found:
        found["points_worth"] = _points_worth(sample, found["gift_lift"])
    return found
