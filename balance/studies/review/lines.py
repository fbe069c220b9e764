"""The lines of cards that players build, and what comes of being made to build one, or not to."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from balance.engine.move_filter import Order, Watched
from balance.engine.simulator import Experiment
from balance.runs.cell_spec import GameFailed, LoadedCell
from balance.runs.experiments import outcome_of
from balance.stats.estimators.intervals import Estimate, mean_estimate, rate_estimate
from balance.studies.review.result import NEGLECTED, Line
from balance.text import listed

MOST_LINES = 8
GAMES_A_DEAL = 2 + 2 * MOST_LINES
_FIRST_DEAL = 1 << 40
"""Far from the run's own."""
_TO_BUILD, _USUAL_LENGTH, _TOGETHER = 2, 3, 0.1
"""The fewest cards that make a line, how many are forced where nobody builds it, and the least
correlation of two cards that players take together."""


def _mean(values: NDArray[Any], is_rate: bool = False) -> Estimate:
    if not (count := len(values)):
        return Estimate(None)
    make = rate_estimate if is_rate else mean_estimate
    return make(float(values.mean()), float(values.var()) / count, count, count)


def _by_tags(loaded: LoadedCell, numbers: Sequence[int]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number in numbers:
        _name, _group, *tags = loaded.cards[number].labels
        for tag in dict.fromkeys(tags):
            found.setdefault(tag, []).append(number)
    return found


def _by_habit(
    loaded: LoadedCell, numbers: Sequence[int], taken: NDArray[Any]
) -> Iterator[tuple[str, list[int]]]:
    """Cards that the same players take, beyond what taking more of everything explains."""
    used = [number for number in numbers if taken[:, number].std()]
    if len(used) <= _TO_BUILD:
        return
    counts, totals = taken[:, used].astype(float), taken[:, numbers].sum(axis=1, keepdims=True)
    surplus = counts - totals * counts.sum(axis=0) / totals.sum()
    with np.errstate(all="ignore"):
        apart = 1 - np.nan_to_num(np.corrcoef(surplus.T))
    tree = linkage(apart[np.triu_indices(len(used), 1)].clip(0), "average")
    clusters = fcluster(tree, 1 - _TOGETHER, "distance")
    for cluster in dict.fromkeys(clusters):
        own = [number for number, each in zip(used, clusters, strict=True) if each == cluster]
        own.sort(key=lambda number: -taken[:, number].sum())
        yield listed((loaded.cards[number].name for number in own), 3), sorted(own)


def _candidates(
    loaded: LoadedCell, numbers: Sequence[int], watched: NDArray[Any]
) -> dict[str, list[int]]:
    """The sheet's tags, and what players are seen to take together."""
    chances, taken = watched[Watched.CHANCES], watched[Watched.TAKEN]
    offered, found = [n for n in numbers if chances[:, n].any()], dict[str, list[int]]()
    for name, own in (*_by_tags(loaded, offered).items(), *_by_habit(loaded, offered, taken)):
        is_new = not any({*own} <= {*other} for other in found.values())
        if _TO_BUILD <= len(own) <= (len(offered) + 1) // 2 and is_new:
            found[name] = own
    return dict(
        sorted(found.items(), key=lambda line: -chances[:, line[1]].sum())[: MOST_LINES - 1]
    )


def _with_neglected_as_one(
    lines: dict[str, list[int]], watched: NDArray[Any]
) -> dict[str, list[int]]:
    """One may make what another uses up, so neither would pay if it were forced alone."""
    chances, taken = (watched[each].sum(axis=0) for each in (Watched.CHANCES, Watched.TAKEN))
    left = [
        name for name, own in lines.items() if taken[own].sum() < NEGLECTED * chances[own].sum()
    ]
    together = {listed(left): sorted({number for name in left for number in lines[name]})}
    return {name: own for name, own in lines.items() if name not in left} | (
        together if left else {}
    )


def lines_in(loaded: LoadedCell, numbers: Sequence[int], deals: int) -> list[Line]:
    """Among these cards. They are found on some deals, and measured on others."""
    first, games = (
        loaded.orders.schedule(start, start + deals) for start in (_FIRST_DEAL, _FIRST_DEAL + deals)
    )
    seen = loaded.play(first, experiment=Experiment(watch=True)).watched
    if not (lines := _with_neglected_as_one(_candidates(loaded, numbers, seen), seen)):
        return []
    plain = loaded.play(games, experiment=Experiment(watch=True))
    usual, is_rate = outcome_of(loaded, plain, games)[0], not loaded.sides.for_payoff
    counts, chances = (
        np.stack([plain.watched[each][:, own].sum(axis=1) for own in lines.values()])
        for each in (Watched.TAKEN, Watched.CHANCES)
    )

    def change(order: Order, cards: list[int], times: int = 1) -> Estimate:
        try:
            played = loaded.play(
                games, experiment=Experiment(order=order, cards=(*cards,), times=times)
            )
        except GameFailed:
            return Estimate(None)
        return _mean(outcome_of(loaded, played, games)[0] - usual)

    found = []
    for (name, own), count, offered in zip(lines.items(), counts, chances, strict=True):
        builds = (count >= _TO_BUILD) & (count == counts.max(axis=0))
        rate = count.sum() / max(offered.sum(), 1)
        length = (
            round(count[builds].mean()) if rate >= NEGLECTED and builds.any() else _USUAL_LENGTH
        )
        found.append(
            Line(
                name=name,
                cards=[loaded.cards.title(loaded.cards[number]) for number in own],
                chosen_rate=rate,
                built=_mean(builds, is_rate=True),
                by_winners=_mean(builds[usual > usual.mean()], is_rate=True),
                result=_mean(usual[builds], is_rate),
                length=length,
                forced=change(Order.TAKE, own, length),
                barred=change(Order.BAN, own),
            )
        )
    return sorted(found, key=lambda line: -(line.by_winners.value or 0))
