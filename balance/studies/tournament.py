"""Every strategy against every other, and a ladder of rising skill."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from balance.analysis.intervals import Estimate, average, newcombe
from balance.analysis.ratings import ratings
from balance.errors import BadInput
from balance.players.finding import LEARNED, SEARCH, Catalogue
from balance.players.loading import load_strategy
from balance.players.strategies import Strategy
from balance.runs.manifest import REORDERED_FORMAT, Manifest
from balance.runs.planning import Plan, cut_short, make_plan
from balance.runs.results import CellResult, Results
from balance.runs.scenario import DEFAULT_GAMES, Scenario, Variant
from balance.runs.store import check_destination
from balance.studies.scope import scope_of

DEFAULT_BUDGET = 2_000_000
LADDER_BUDGETS = (20, 80)
_NOVICE_MISTAKES = 0.15
_SEARCH_SLOWDOWN, _FEWEST_SEARCH_GAMES = 500, 20


def _entrants(catalogue: Catalogue, stored: Manifest | None) -> set[str]:
    """A stored tournament goes on without a learned player that it began without."""
    names = {found.name for found in catalogue.files if found is not SEARCH}
    if stored and stored.command == "tournament":
        began_with = {*stored.findings["field"], *stored.findings["ladder"]}
        names -= {LEARNED} - began_with
    return names


def _ladder(names: set[str], best: str, budgets: Sequence[int]) -> list[str]:
    novice = [f"novice={best}:mistakes={_NOVICE_MISTAKES}"] if best != "random" else []
    named = [name for name in ("greedy", "expert", LEARNED) if name in names]
    return ["random", *novice, *named, *(f"search:budget={budget}" for budget in budgets)]


def steps_of(ladder: Sequence[str]) -> list[tuple[str, str]]:
    """Each rung with the one that it stands on. `learned` and `search` stand on the same one."""
    below = dict(itertools.pairwise(reversed([name for name in ladder if name != LEARNED])))
    return [(below.get(upper, lower), upper) for lower, upper in itertools.pairwise(ladder)]


def is_one_sided(manifest: Manifest) -> bool:
    """Whether a tournament is seated as the first release did it, by the order of its flags."""
    return (
        manifest.command == "tournament" and manifest.format == 1 and manifest.cells[0].players > 2
    )


def plan_tournament(
    scenario: Scenario, command_line: str, ladder: Sequence[int] | None, search_n: int | None
) -> Plan:
    """`ladder` has the search budgets, or is None for no ladder."""
    game, catalogue, players = scope_of(scenario)
    if game.outcome == "together":
        raise BadInput(
            f"{game.title} is won together, so it has no tournament. To compare strategies, use "
            "balance sweep --vary strategy=A,B."
        )
    stored = check_destination(Path(scenario.out)) if scenario.out else None
    names, peeks = _entrants(catalogue, stored), bool(ladder) and not game.can_be_searched
    ladder = () if peeks else ladder
    field = [load_strategy(spec, catalogue) for spec in scenario.strategies or sorted(names)]
    rungs = (
        [load_strategy(spec, catalogue) for spec in _ladder(names, catalogue.default, ladder)]
        if ladder is not None
        else []
    )
    if players < 2 or len({each.label for each in field}) < max(len(field), 1 if rungs else 2):
        raise BadInput(
            "A tournament needs two or more seats, and two or more strategies, all different."
        )

    every_way = players > 2 and not (stored and is_one_sided(stored))
    if every_way:
        field.sort(key=lambda each: each.label)

    def lineup(first: Strategy, second: Strategy) -> Variant:
        return Variant(strategies=[(first, second)[seat % 2].spec for seat in range(players)])

    by_label = {each.label: each for each in rungs}
    pairs = [
        *itertools.combinations(field, 2),
        *((by_label[lower], by_label[upper]) for lower, upper in steps_of(list(by_label))),
        *zip(rungs, rungs, strict=True),
        # What a strategy earns depends on the company, its own included.
        *((each, each) for each in field if game.outcome == "payoff"),
    ]
    unique = {frozenset((a.label, b.label)): (a, b) for a, b in reversed(pairs)}
    matches = list(reversed(unique.values()))
    if every_way and players % 2:
        # The first of a pair holds the odd seat, so each has its turn at being first.
        matches = [way for a, b in matches for way in ((a, b), (b, a))]
    variants = {f"{a.label} v {b.label}": lineup(a, b) for a, b in matches}
    games = scenario.n or DEFAULT_GAMES
    if scenario.budget or not scenario.n:
        games = min(games, max((scenario.budget or DEFAULT_BUDGET) // len(variants), 1))
    plan = make_plan(
        scenario.with_changes(variants=variants, strategies=None, players=None, n=games),
        "tournament",
        command_line,
    )
    # Separate deals make the pairs independent, which the ratings' intervals assume.
    plan.without_extras().on_separate_deals()
    for cell, cell_spec in zip(plan.manifest.cells, plan.cell_specs, strict=True):
        if any(
            each.plays_games_out and (search_n or each not in field) for each in cell_spec.lineup
        ):
            plan.resize(
                cell.cell,
                search_n or max(games // _SEARCH_SLOWDOWN, min(games, _FEWEST_SEARCH_GAMES)),
            )
    if scenario.budget:
        wanted = plan.games
        plan.fit(scenario.budget)
        asked = scenario.n and games < scenario.n
        if asked or (search_n and plan.games + plan.games_a_deal < wanted):
            most = max(cell.deals * cell.rotations for cell in plan.manifest.cells)
            plan.warnings.append(cut_short("--n" if asked else "--search-n", scenario.budget, most))
    plan.manifest.format = plan.manifest.needs_format(REORDERED_FORMAT if every_way else 1)
    if peeks:
        plan.warnings.append(
            f"search is left out, because {game.title} has neither a redeal nor "
            "nothing_hidden=True, so it could win by peeking."
        )
    plan.manifest.findings = {
        "field": [each.label for each in field],
        "ladder": [each.label for each in rungs],
    }
    return plan


@dataclass(frozen=True)
class Tournament:
    field: list[str]
    ladder: list[str]
    shares: dict[tuple[str, str], Estimate]
    mirrors: dict[str, CellResult]
    """Each rung of the ladder playing itself."""
    earnings: dict[tuple[str, str], Estimate]
    """In a game of payoffs, what the first scores among the second. Else empty."""
    gains: dict[tuple[str, str], Estimate]
    """Likewise, what playing the first in place of the second gains. `shares` follow these."""

    @property
    def ratings(self) -> dict[str, Estimate]:
        """On the Elo scale, or for payoffs each one's mean against the whole field."""
        if not self.gains:
            return ratings(self.field, self.round_robin)
        met = self.earnings
        return {a: average([met[a, b] for b in self.field if (a, b) in met]) for a in self.field}

    @property
    def round_robin(self) -> dict[tuple[str, str], Estimate]:
        """Empty until every pair has played."""
        pairs = list(itertools.permutations(self.field, 2))
        return {pair: self.shares[pair] for pair in pairs} if set(pairs) <= set(self.shares) else {}


def _head_to_head(cell: CellResult, label: str) -> Estimate:
    """Its wins for each seat held, as a share of that and its opponent's."""
    held, players, wins = cell.info.labels.count(label), cell.info.players, cell[f"win.{label}"]

    def share(own: float) -> float:
        return own / (own + max(1 - held * own, 0) / (players - held))

    value, (low, high) = wins.value or 0, wins.bounds
    if wins.error is None:
        return Estimate(share(value), n=wins.n)
    stretch = (share(high) - share(low)) / (high - low)
    return Estimate(share(value), share(low), share(high), wins.n, (wins.error or 0) * stretch)


Pair = tuple[str, str]


def _by_pair(
    cells: Sequence[CellResult], figure: Callable[[CellResult, str], Estimate]
) -> dict[Pair, Estimate]:
    """The first one's figure, over the ways in which the two were seated."""
    ways: dict[Pair, list[Estimate]] = {}
    for cell in cells:
        first, second = cell.info.labels[:2]
        for pair in dict.fromkeys([(first, second), (second, first)]):
            ways.setdefault(pair, []).append(figure(cell, pair[0]))
    return {pair: average(each) for pair, each in ways.items()}


def _earned(cell: CellResult, label: str) -> Estimate:
    """Where a strategy meets itself and leaves nothing to chance, that is exact."""
    found = cell[cell.info.label_figure(label)]
    is_exact = cell.repeats.is_one_game and not cell.info.is_mixed
    return Estimate(found.value, found.value, found.value, cell.deals, 0) if is_exact else found


def _lead(cell: CellResult, label: str) -> Estimate:
    """Its payoff less its opponent's, in the same games."""
    return cell.label_edge(label).over(1 - cell.info.labels.count(label) / cell.info.players)


def _gain(lead: Estimate, own: Estimate | None, other: Estimate | None) -> Estimate:
    """The mean of what a switch gains against each of the two, given what each earns among its
    own kind. A lead alone would reward spite, which costs the rival more than it costs oneself."""
    return average([lead, newcombe(own, other)]) if own and other else lead


def read_tournament(results: Results) -> Tournament:
    cells, found = [cell for cell in results.cells if cell.games], results.manifest.findings
    matches = [cell for cell in cells if cell.info.is_mixed]
    mirrors = {cell.info.labels[0]: cell for cell in cells if not cell.info.is_mixed}
    if results.cells[0].info.outcome != "payoff":
        shares = _by_pair(matches, _head_to_head)
        return Tournament(found["field"], found["ladder"], shares, mirrors, {}, {})
    earnings = _by_pair(cells, _earned)
    gains = {
        (a, b): _gain(lead, earnings.get((a, a)), earnings.get((b, b)))
        for (a, b), lead in _by_pair(matches, _lead).items()
    }
    units = {frozenset(cell.info.labels): cell.unit for cell in matches}
    shares = {pair: gain.over(units[frozenset(pair)]).shifted(0.5) for pair, gain in gains.items()}
    return Tournament(found["field"], found["ladder"], shares, mirrors, earnings, gains)
