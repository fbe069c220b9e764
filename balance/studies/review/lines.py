"""The lines of cards that players build, and what comes of being made to build one, or not to."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

from balance.engine.move_filter import Order, Watched
from balance.engine.simulator import Experiment
from balance.runs.cell_spec import GameFailed, LoadedCell
from balance.runs.experiments import outcome_of
from balance.stats.estimators.intervals import Estimate, mean_of
from balance.studies.review.result import Line
from balance.text import listed

Kinds = Sequence[Sequence[int]]
"""The numbers of each set of peers."""
MOST_LINES, _MOST_OF_PEERS = 8, 0.6
GAMES_A_DEAL = 2 + 2 * MOST_LINES
_NEGLECTED, _OF_THE_USUAL, _MOST_NAMED = 0.1, 0.4, 3
"""A line is neglected if it is taken at under both of these shares of its chances."""
_FIRST_DEAL = 1 << 40
"""Far from the run's own."""
_TO_BUILD, _USUAL_LENGTH, _TOGETHER = 2, 3, 0.1
"""The fewest cards that make a line, how many are forced where nobody builds it, and the least
correlation of two cards that players take together."""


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
        names = [loaded.cards[number].name for number in own[:_MOST_NAMED]]
        yield " + ".join(names + ["others"] * bool(own[_MOST_NAMED:])), sorted(own)


def _neglected(
    tagged: dict[str, list[int]], numbers: Sequence[int], watched: NDArray[Any]
) -> list[str]:
    chances, taken = (watched[each].sum(axis=0) for each in (Watched.CHANCES, Watched.TAKEN))
    usual = taken[[*numbers]].sum() / chances[[*numbers]].sum()
    least = min(_NEGLECTED, usual * _OF_THE_USUAL)
    return [name for name, own in tagged.items() if taken[own].sum() < least * chances[own].sum()]


def _share_of_peers(own: Sequence[int], kinds: Kinds) -> float:
    """To bar a player from a whole kind of card is to bar them from part of the game."""
    return max(len({*own} & {*peers}) / len(peers) for peers in kinds)


def _candidates(
    loaded: LoadedCell, kinds: Kinds, watched: NDArray[Any], are_bought: bool
) -> tuple[dict[str, list[int]], str]:
    """The sheet's tags, and what players take together; and the name of any that is neglected.

    Neglected tags are one line, since one may make what another uses up.
    """
    chances, taken = watched[Watched.CHANCES], watched[Watched.TAKEN]
    offered = sorted(n for peers in kinds for n in peers if chances[:, n].any())
    found: dict[str, list[int]] = {}

    def add(lines: Iterable[tuple[str, list[int]]]) -> None:
        for name, own in lines:
            is_new = not any({*own} <= {*other} for other in found.values())
            if len(own) >= _TO_BUILD and _share_of_peers(own, kinds) <= _MOST_OF_PEERS and is_new:
                found[name] = own

    add(_by_tags(loaded, offered).items())
    left = _neglected(found, offered, watched) if found and are_bought else []
    dead = {listed(left, 3): sorted({n for name in left for n in found.pop(name)})} if left else {}
    add(_by_habit(loaded, [n for n in offered if n not in dead.get(listed(left, 3), ())], taken))
    most_taken = sorted(found.items(), key=lambda line: -taken[:, line[1]].sum())
    return dict(most_taken[: MOST_LINES - len(dead)]) | dead, listed(left, 3)


def lines_in(loaded: LoadedCell, kinds: Kinds, deals: int, are_bought: bool) -> list[Line]:
    """Among these cards. They are found on some deals, and measured on others."""
    first, games = (
        loaded.orders.schedule(start, start + deals) for start in (_FIRST_DEAL, _FIRST_DEAL + deals)
    )
    seen = loaded.play(first, experiment=Experiment(watch=True)).watched
    lines, neglected = _candidates(loaded, kinds, seen, are_bought)
    if not lines:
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
        return mean_of(outcome_of(loaded, played, games)[0] - usual)

    found = []
    for (name, own), count, offered in zip(lines.items(), counts, chances, strict=True):
        builds = (count >= _TO_BUILD) & (count == counts.max(axis=0))
        is_built = name != neglected and builds.any()
        length = round(count[builds].mean()) if is_built else _USUAL_LENGTH
        found.append(
            Line(
                name=name,
                cards=[loaded.cards.title(loaded.cards[number]) for number in own],
                share_of_cards=_share_of_peers(own, kinds),
                chosen_rate=count.sum() / max(offered.sum(), 1),
                is_neglected=name == neglected,
                built=mean_of(builds, is_rate=True),
                by_winners=mean_of(builds[usual > usual.mean()], is_rate=True),
                result=mean_of(usual[builds], is_rate),
                length=length,
                forced=change(Order.TAKE, own, length),
                barred=change(Order.BAN, own),
            )
        )
    return sorted(found, key=lambda line: -(line.by_winners.value or 0))
