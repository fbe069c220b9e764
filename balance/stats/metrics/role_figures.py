"""The figures of named roles, of their match-ups, and of named endings."""

import numpy as np
import polars as pl

from balance.runs.storage.manifest import CellInfo
from balance.stats.estimators.moments import FigureGroup, FigureKind, Formula
from balance.stats.metrics.sample import FigureGroups, Sample, dense


def role_figure(cell: CellInfo, role: str) -> str:
    return f"role.{role}.{'score' if cell.outcome == 'payoff' else 'win'}"


def matchup_figure(role: str, other: str) -> str:
    return f"matchup.{role}.{other}"


def _roles(sample: Sample) -> FigureGroups:
    names, count, sides = sample.game.roles, len(sample.game.roles), sample.sides
    roles = sample.arranged(sample.rows["role"].cast(pl.Enum(names)).to_physical()).astype(int)
    deals = np.arange(sample.deals)[:, None, None]
    wins, scores, held = sample.sparse(deals, roles, count, sample.win, sample.score, 1)
    for figure, total, formula, kind in (
        ("win", wins, Formula.RATIO_RATE, FigureKind.WIN_SHARE),
        ("score", scores, Formula.RATIO, FigureKind.AMOUNT),
    ):
        figures = [f"role.{name}.{figure}" for name in names]
        yield f"role {figure}", FigureGroup(formula, figures, [total, held], kind)
    # A seat meets its rivals, or where there are none, its fellows.
    side = np.array(sides.of_seat) if sides.have_rivals else np.arange(sides.players)
    own, other = np.nonzero(side[:, None] != side)
    if len(own):
        pairs = roles[:, :, own] * count + roles[:, :, other]
        variables = sample.sparse(deals, pairs, count * count, sample.stake[:, :, own], 1)
        figures = [matchup_figure(first, second) for first in names for second in names]
        if sides.for_payoff:
            yield "matchups", FigureGroup(Formula.RATIO, figures, variables)
        else:
            yield "matchups", FigureGroup(Formula.RATIO_RATE, figures, variables, FigureKind.SHARE)


def named_figures(sample: Sample) -> FigureGroups:
    if sample.game.roles:
        yield from _roles(sample)
    if endings := sample.game.endings:
        column = sample.rows["ending"]
        shares = {f"ending.{name}": sample.arranged(column == name)[:, :, 0] for name in endings}
        yield "endings", dense(Formula.RATE, shares, FigureKind.SHARE)
