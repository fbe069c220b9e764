"""What `balance tournament` says."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

from balance.players.finding import LEARNED, SEARCH
from balance.report import wording as say
from balance.report.data import figures_json
from balance.report.document import (
    Document,
    Entry,
    Finding,
    HeatMap,
    Intervals,
    Rows,
    Section,
    Table,
)
from balance.report.sections.run import ONE_ORDER, run_document, warnings_for
from balance.report.stakes import PAYOFF, WINS, stakes_of
from balance.stats.estimators.intervals import Estimate, newcombe
from balance.stats.estimators.ratings import cycles, dominant, unsettled
from balance.stats.estimators.sizes import Verdict, judge
from balance.stats.metrics.results import CellResult, figure_of
from balance.stats.verdicts.standings import peers_in
from balance.studies.common.study import Studied
from balance.studies.tournament.result import Entrants, Tournament, read_tournament, steps_of

_SKILL_LEVELS = ("random", "novice", "greedy", "expert", LEARNED)


def _styles(tournament: Tournament) -> list[str]:
    """The entrants that differ in plan and not merely in skill."""
    return [
        name
        for name in tournament.field
        if name not in _SKILL_LEVELS and not name.startswith("search")
    ]


def _patterns(tournament: Tournament) -> dict[str, Any]:
    shares, styles = tournament.round_robin, _styles(tournament)
    return {
        "dominant": dominant(tournament.field, shares) if shares else None,
        "dominant_style": dominant(styles, shares) if shares and len(styles) > 1 else None,
        "cycles": cycles(tournament.field, shares),
    }


def _result(tournament: Tournament, first: str, second: str) -> str:
    """What the first does against the second."""
    if tournament.gains:
        return f"gains {PAYOFF.gain(tournament.gains[first, second])} a game"
    return f"takes {say.percent(tournament.shares[first, second])}"


def _matrix(tournament: Tournament) -> dict[tuple[str, str], Estimate]:
    return tournament.earnings or tournament.shares


def _round_robin(tournament: Tournament, seats: int) -> Iterator[Section]:
    shares, patterns = tournament.round_robin, _patterns(tournament)
    if not shares:
        return
    rated, unsure = tournament.ratings, unsettled(shares)
    order = sorted(rated, key=lambda name: -(rated[name].value or 0))
    best, style = patterns["dominant"], patterns["dominant_style"]
    if best:
        lead = f"{best} is dominant: it clearly beats every other strategy."
    elif hopeful := dominant(order, shares, possible=True):
        own = [each for (first, _), each in unsure.items() if first == hopeful]
        too_few = say.too_few("say whether one strategy beats all the others", own, seats)
        lead = f"{too_few} So far {order[0]} rates highest."
    else:
        lead = f"No strategy clearly beats all the others. {order[0]} rates highest."
    leader = best or order[0]
    rivals = [name for name in order if name != leader]
    closest = min(rivals, key=lambda other: shares[leader, other].value or 0)
    hardest = f"{closest}, {'over' if tournament.gains else 'against'} which it "
    hardest += _result(tournament, leader, closest)
    section = Section("Round robin", [Finding(f"{lead} Its hardest match is {hardest}.", 9)])
    if tournament.gains:
        earned = say.listed((f"{name} {PAYOFF.rounded(rated[name].value)}" for name in order), 8)
        section.findings.append(Finding(f"Against the whole field, a game earns {earned}.", 8.5))
        section.notes.append(
            "One strategy beats another if a player earns more by playing it, on average against "
            "those two."
        )
    if style and style != best:
        section.findings.append(
            Finding(
                f"Among the styles, {style} is dominant: it clearly beats "
                f"{say.listed(s for s in _styles(tournament) if s != style)}.",
                8,
            )
        )
    section.findings += [
        Finding(f"There is a cycle: {a} beats {b}, {b} beats {c}, and {c} beats {a}.", 8)
        for a, b, c in patterns["cycles"][:3]
    ]
    if not patterns["cycles"] and len(order) > 2:
        text = "No three strategies clearly beat each other in a cycle."
        if cycles(order, shares, possible=True):
            text = say.too_few(
                "rule out three that beat each other in turn", unsure.values(), seats
            )
        section.findings.append(Finding(text, 1))
    section.figures = [*_standings(tournament, order, best)]
    yield section


def _standings(
    tournament: Tournament, order: list[str], best: str | None
) -> Iterator[Intervals | HeatMap | Table]:
    rated, matrix, is_paid = tournament.ratings, _matrix(tournament), bool(tournament.gains)
    stakes, title = PAYOFF if is_paid else WINS, f"{best} is dominant" if best else "Ratings"
    by_rating = [(name, rated[name]) for name in order]
    if is_paid:
        yield Intervals(f"{title}: what each earns", stakes.axis, by_rating, None, scale=1)
    else:
        title += "; 100 points is about a 64% chance"
        yield Intervals(title, "Rating (Elo scale)", by_rating, 0, "average", 1)
    values = [
        [stakes.scale * (matrix[a, b].value or 0) if (a, b) in matrix else None for b in order]
        for a in order
    ]
    yield HeatMap(
        f"What each row's strategy {'earns' if is_paid else 'takes'} against each column's",
        stakes.axis,
        "Strategy",
        "Opponent",
        order,
        order,
        values,
        fmean(each.value or 0 for each in rated.values()) if is_paid else 50,
    )
    rows: Rows = [
        [
            a,
            say.entry(rated[a]),
            *(stakes.level_entry(matrix[a, b]) if (a, b) in matrix else "" for b in order),
        ]
        for a in order
    ]
    yield Table(
        "What each earns" if is_paid else "Ratings and win matrix",
        ["Strategy", stakes.axis if is_paid else "Rating", *(f"v {name}" for name in order)],
        rows,
        terminal_columns=(0, 1),
    )


def _holds(
    subject: str, base: CellResult, figures: dict[str, Estimate], among: int = 1
) -> tuple[str, bool]:
    """Whether a figure found at the best scripted rung is the same at the others.

    One that was picked as the most extreme `among` several owes some of its size to luck.
    """
    level, gain = base.info.labels[0], stakes_of(base).gain
    judged = {
        name: judge(newcombe(e, figures[level]).over(base.unit), len(figures) * among)
        for name, e in figures.items()
        if name != level
    }
    moved, same, unsure = (
        [name for name in judged if judged[name].verdict is verdict] for verdict in Verdict
    )
    text = f"{subject} is {gain(figures[level])} for {level}"
    if moved:
        others = say.listed(f"{name} {gain(figures[name])}" for name in moved)
        text += f", and does not hold at every level of play: {others}"
    elif same:
        text += f", and holds {f'for {say.listed(same)}' if unsure else 'at every level of play'}"
    too_few = say.too_few(f"tell for {say.listed(unsure)}", (judged[name] for name in unsure), 1)
    return f"{text}. {too_few}" if unsure else f"{text}.", bool(moved)


def _card_findings(
    results: Studied[Entrants], base: str, mirrors: dict[str, CellResult]
) -> Iterator[Finding]:
    for peers in peers_in(results.manifest.game)[:1]:
        figure = peers.worth(mirrors[base])
        cards = peers.measured(mirrors[base], figure)
        for word, card in (("top", cards[0]), ("bottom", cards[-1])) if figure else ():
            lifts = {name: figure_of(cell, card, figure) for name, cell in mirrors.items()}
            text, moved = _holds(
                f"The worth of {card.name}, the {word} {card.group},",
                mirrors[base],
                lifts,
                len(cards),
            )
            yield Finding(text, 4 + 3 * moved)


def _ladder(results: Studied[Entrants], tournament: Tournament) -> Iterator[Section]:
    steps = {
        pair: (tournament.gains or tournament.shares)[pair[::-1]]
        for pair in steps_of(tournament.ladder)
        if pair in tournament.shares
    }
    mirrors = {
        name: tournament.mirrors[name] for name in tournament.ladder if name in tournament.mirrors
    }
    if not mirrors:
        return
    stakes, against = stakes_of(results.cells[0]), "over" if tournament.gains else "against"
    told = [f"{upper} {_result(tournament, upper, low)} {against} {low}" for low, upper in steps]
    climb = f"Up the ladder, {say.listed(told, 8)}."
    if len(tournament.ladder) == 1:
        climb = (
            f"The ladder has only {tournament.ladder[0]}. Write or learn a strategy to climb it."
        )
    section = Section(
        "Skill ladder", [Finding(climb, 7.5)] if told or not tournament.ladder[1:] else []
    )
    base = next(
        (name for name in reversed(mirrors) if not name.startswith((SEARCH.name, LEARNED))),
        next(iter(mirrors)),
    )
    text, moved = _holds(
        "The first seat's advantage",
        mirrors[base],
        {name: cell.seat_edge(0) for name, cell in mirrors.items()},
    )
    section.findings += [Finding(text, 5 + 3 * moved), *_card_findings(results, base, mirrors)]
    rows: Rows = [
        [
            name,
            stakes.gain_entry(c.seat_edge(0)),
            say.entry(c["turns"]),
            Entry(f"{c.games:,}", c.games),
        ]
        for name, c in mirrors.items()
    ]
    by_step = [(upper, each) for (_, upper), each in steps.items()]
    if by_step and tournament.gains:
        title = "What each level gains over the one below"
        section.figures.append(Intervals(title, stakes.axis, by_step, 0, "even", 1))
    elif by_step:
        title = "What each level takes against the one below"
        section.figures.append(Intervals(title, stakes.axis, by_step, 0.5, "even"))
    section.figures += [
        Intervals(
            "The first seat's advantage as play improves",
            say.capitalised(stakes.change_units),
            [(name, c.seat_edge(0)) for name, c in mirrors.items()],
            scale=stakes.scale,
        ),
        Table(
            "Each level against itself",
            ["Strategy", "First seat's advantage", "Turns", "Games"],
            rows,
        ),
    ]
    yield section


def _warnings(results: Studied[Entrants]) -> list[str]:
    first = results.cells[0].info
    # What a strategy earns among its own kind is exact where nothing is left to chance.
    judged = (cell for cell in results.cells if cell.info.is_mixed or first.outcome != "payoff")
    is_one_sided = results.manifest.format == 1 and first.players > 2
    return [*dict.fromkeys(warnings_for(results, judged) + [ONE_ORDER] * is_one_sided)]


def tournament_document(results: Studied[Entrants]) -> Document:
    tournament = read_tournament(results)
    return run_document(
        results,
        [*_round_robin(tournament, results.cells[0].info.players), *_ladder(results, tournament)],
        "tournament",
        warnings=_warnings(results),
    )


def tournament_json(results: Studied[Entrants]) -> dict[str, Any]:
    tournament = read_tournament(results)
    matrix: dict[str, dict[str, Any]] = {}
    for (first, second), share in _matrix(tournament).items():
        matrix.setdefault(first, {})[second] = share.as_json()
    rated = tournament.ratings if tournament.round_robin else None
    return {
        "matrix": matrix,
        "ratings": figures_json(rated),
        "ladder": tournament.ladder,
        **_patterns(tournament),
    }
