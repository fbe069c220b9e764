"""Does the seat or the team matter, and what is it worth?"""

from dataclasses import replace

from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Entry, Finding, Intervals, Rows, Section, Table
from balance.report.stakes import WINS, stakes_of
from balance.stats.estimators.intervals import Estimate, normal_quantile
from balance.stats.estimators.sizes import FEWEST_DEALS, Verdict, deals_to_resolve, judge
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.evidence import is_uninformative, judge_in, why_uninformative

_MOST_CHART_ROWS = 40
_MOST_SENTENCES = 4
_THE_WIN_RATE = 21
"""It leads the report on a game that is won together."""


def shares(cell: CellResult) -> list[Estimate]:
    """What each side gets of what it plays for."""
    return [cell[cell.info.seat_figure(side[0])] for side in cell.info.sides.each]


def side_names(results: Results, cell: CellResult) -> list[str]:
    """Such as "seat 2", "team 1" or "Fox (seat 1)"."""
    game, sides = results.manifest.game, cell.info.sides
    if cell.info.outcome == "together":
        return ["the table"]
    names = [f"{'team' if sides.teams else 'seat'} {number + 1}" for number in range(len(sides))]
    if not game.roles_by_seat:
        return names
    roles = (
        say.listed(game.roles[seat] for seat in side if game.roles[seat:]) for side in sides.each
    )
    return [f"{role} ({name})" for role, name in zip(roles, names, strict=True)]


def is_about_turn_order(results: Results, cell: CellResult) -> bool:
    """Whether its sides differ only in when they move, and play to win."""
    sides = cell.info.sides
    return sides.is_contest and not sides.teams and not results.manifest.game.roles_by_seat


def ends_mid_round(cell: CellResult) -> float:
    """The share of games in which the seats have not all had as many turns."""
    uneven = sum(count for turns, count in cell.lengths.items() if turns % cell.info.players)
    return uneven / (cell.lengths.total() or 1)


def setting_of(results: Results, cell: CellResult) -> str:
    """Such as "with two greedy players (dear-pigs)"."""
    extra = cell.info.variant is not None or set(cell.info.vary) - {"strategy"}
    return f"with {say.players_in(cell.info)}" + (f" ({results.title_of(cell)})" if extra else "")


def _other_seats(cell: CellResult, table_size: int) -> str:
    """With three or more, a fair first seat does not make the others fair."""
    players, by_seat = cell.info.players, shares(cell)
    judged = [judge(share.shifted(-1 / players), table_size) for share in by_seat]
    order = sorted(range(players), key=lambda seat: by_seat[seat].value or 0)
    told = [
        f"seat {seat + 1} wins {word} {say.percent(by_seat[seat])}"
        for seat, word in ((order[0], "only"), (order[-1], "as much as"))
        if judged[seat].verdict is Verdict.MATTERS and (seat or word == "only")
    ]
    if told:
        return f" {say.capitalised(say.listed(told))}, against a fair {100 / players:.1f}%."
    unsure = [each for each in judged if each.verdict is Verdict.UNSETTLED]
    if unsure and judged[0].verdict is Verdict.NEGLIGIBLE:
        return f" {say.too_few('say the same of every seat', unsure, cell.info.rotations)}"
    return ""


def _side_finding(results: Results, cell: CellResult, table_size: int) -> Finding:
    """For teams, for seats with roles, and for payoffs."""
    stakes, sides, names = stakes_of(cell), cell.info.sides, side_names(results, cell)
    edges = [cell.seat_edge(side[0]) for side in sides.each]
    judged = [judge_in(cell, edge, table_size) for edge in edges]
    worst, *_, best = sorted(range(len(sides)), key=lambda side: edges[side].value or 0)
    most, least = (stakes.level(shares(cell)[side]) for side in (best, worst))
    text = (
        f"{say.capitalised(setting_of(results, cell))}, {names[best]} {stakes.verb} {most} and "
        f"{names[worst]} {least}."
    )
    if any(each.verdict is Verdict.MATTERS for each in judged):
        return Finding(text, 10 + min(100 * (edges[best].value or 0) / cell.unit, 10))
    if unsure := [each for each in judged if each.verdict is Verdict.UNSETTLED]:
        return Finding(f"{text} {say.too_few('call that even', unsure, cell.info.rotations)}", 10)
    return Finding(f"{text} The gap is too small to matter.", 10)


def _seat_finding(results: Results, cell: CellResult, table_size: int) -> Finding:
    who, players, rotations = setting_of(results, cell), cell.info.players, cell.info.rotations
    rivals, stakes = cell.info.sides.have_rivals, stakes_of(cell)
    if cell.repeats.is_one_game or (rivals and is_uninformative(cell)):
        question = "whether the seats are fair" if rivals else "how hard the game is"
        return Finding(f"{why_uninformative(cell)} {who}, so they cannot show {question}.", 20)
    if not rivals and stakes is not WINS:
        return Finding(f"A player scores {stakes.level(shares(cell)[0])} {who}.", 5)
    if not rivals:
        weight = _THE_WIN_RATE if cell.info.outcome == "together" else 5
        return Finding(
            f"The game is won {say.percent(cell['seat_1_win'])} of the time {who}.", weight
        )
    if not is_about_turn_order(results, cell):
        return _side_finding(results, cell, table_size)
    edge = cell["first_player_advantage"]
    judgement = judge(edge, table_size)
    if edge.n < FEWEST_DEALS:
        enough = deals_to_resolve(0.5, 1, table_size) * rotations
        return Finding(
            f"{counted(cell.games, 'game')} cannot show whether going first matters {who}. That "
            f"is too few games: about {enough:,} would do.",
            5,
        )
    verb = "is worth" if (edge.value or 0) >= 0 else "costs"
    text = f"Going first {verb} {say.percentage_points(say.size_of(edge))} {who}."
    if judgement.verdict is Verdict.UNSETTLED:
        text = (
            f"Going first changes a player's chance by "
            f"{say.percentage_points(edge, signed=True)} {who}. "
            + say.whether_it_matters(edge, judgement, rotations)
        )
    elif judgement.verdict is Verdict.NEGLIGIBLE:
        text += " That is too small to matter."
    text += _other_seats(cell, table_size) if players > 2 else ""
    return Finding(text, 10 + 100 * abs(edge.value or 0) * (judgement.verdict is Verdict.MATTERS))


def _many_cells(results: Results, cells: list[CellResult]) -> Finding:
    contested = [cell for cell in cells if cell.info.sides.is_contest]
    name = "first_player_advantage" if contested else cells[0].info.seat_figure(0)
    stakes = stakes_of(cells[0])
    alike = sorted(contested or cells, key=lambda cell: cell[name].value or 0)
    low, high = (
        (say.in_100(c[name].value or 0) if contested else stakes.rounded(c[name].value, True))
        + f" with {results.title_of(c)}"
        for c in (alike[0], alike[-1])
    )
    subject = "The worth of going first" if contested else "The win rate"
    subject = subject if stakes is WINS else "The score of seat 1"
    edges = [cell["first_player_advantage"] for cell in contested if not is_uninformative(cell)]
    clear = [e for e in edges if judge(e, len(edges)).verdict is Verdict.MATTERS]
    weight = 10 + 100 * max((abs(each.value or 0) for each in clear), default=0)
    return Finding(f"{subject} runs from {low} to {high}.", weight)


def _price_finding(results: Results, cell: CellResult) -> Finding:
    unit, who = results.manifest.game.handicap_unit or "point", setting_of(results, cell)
    price, slope = cell["first_player_price"], cell["handicap_slope"]
    buys = (
        f"One {unit} changes a player's chance by {say.percentage_points(slope, signed=True)} {who}"
    )
    if price.value is None or price.n < FEWEST_DEALS:
        # A price needs a slope that is clear of 0, however small.
        if (judgement := judge(slope)).verdict is Verdict.NEGLIGIBLE:
            return Finding(f"{buys}, which is too little to price the first seat in.", 3)
        too_few = say.too_few("price the first seat", [judgement], cell.info.rotations)
        return Finding(f"{buys}. {too_few}", 3)
    text = f"{buys}, so going first is worth {say.quantity(price, unit)}."
    step = -round(price.value)
    if step == 0 and max(map(abs, price.bounds)) > 0.5:
        near_half = judge(price, size=0.5)
        too_few = say.too_few("say whether a handicap would help", [near_half], cell.info.rotations)
        return Finding(f"{text} {too_few}", 9)
    if step == 0:
        return Finding(
            f"{text} That is under half of one, so no whole handicap is fairer than none.", 9
        )
    change = f"seat 1 starting with {abs(step)} {'more' if step > 0 else 'fewer'}"
    if step < 0 and -1 not in cell.info.handicap_steps:
        change = f"every other seat starting with {-step} more"
    left, how = cell.drawn.get(f"handicap.{step}"), "leaves"
    if left is None:
        # The two errors are correlated in an unknown way, so they are added outright.
        edge = cell.drawn["handicap.0"]
        value = (edge.value or 0) + step * (slope.value or 0)
        reach = normal_quantile() * ((edge.error or 0) + abs(step) * (slope.error or 0))
        left, how = (
            Estimate(value, value - reach, value + reach),
            "would, if the trend holds, leave",
        )
    return Finding(
        f"{text} The nearest playable handicap, {change}, {how} "
        f"{say.percentage_points(left, signed=True)}.",
        9,
    )


def handicap_cure(results: Results, cell: CellResult) -> str:
    """The nearest whole handicap, if that was played, and took off half of seat 1's edge."""
    price, unit = cell["first_player_price"], results.manifest.game.handicap_unit or "point"
    if price.value is None or price.n < FEWEST_DEALS or len(cell.info.sides) > 2:
        return ""
    step = -round(price.value)
    if (left := cell.drawn.get(f"handicap.{step}")) is None or not step:
        return ""
    if max(map(abs, left.bounds)) > abs(cell.drawn["handicap.0"].value or 0) / 2:
        return ""
    share = say.rounded_percent((left.value or 0) + cell.par, sharp=True)
    return f"Give seat 1 one {'more' if step > 0 else 'fewer'} {unit}: it then wins {share}."


def _seat_table(results: Results, cells: list[CellResult], size: int) -> Table:
    rows: Rows = []
    stakes, rivals = stakes_of(cells[0]), any(cell.info.sides.have_rivals for cell in cells)
    for cell in cells:
        sides, names = cell.info.sides, side_names(results, cell)
        for number, (side, share) in enumerate(zip(sides.each, shares(cell), strict=True)):
            gap = cell.seat_edge(side[0])
            verdict = say.verdict(judge_in(cell, gap, size), cell.info.rotations)
            judged: list[Entry | str] = [
                stakes.gain_entry(gap),
                "no verdict" if is_uninformative(cell) else verdict,
            ]
            name = names[number].removeprefix("seat ")
            name += f": seats {say.listed((str(seat + 1) for seat in side), 8)}" * bool(sides.teams)
            rows.append(
                [
                    results.title_of(cell),
                    Entry(name, number + 1),
                    stakes.level_entry(share),
                    *(judged if sides.have_rivals else ["", ""] * rivals),
                    say.percent_entry(cell["unfinished"]),
                    Entry(f"{cell.games:,}", cell.games),
                ]
            )
    columns = [
        "Setup",
        "Seat",
        say.capitalised(stakes.noun),
        *["Points from fair", "Verdict"] * rivals,
    ]
    title = "Win share by seat" if stakes is WINS else "Score by seat"
    return Table(
        title if rivals else say.capitalised(stakes.noun), [*columns, "Unfinished", "Games"], rows
    )


def _side_chart(results: Results, alike: list[CellResult]) -> Intervals:
    """For cells with as many sides."""
    sides, stakes = alike[0].info.sides, stakes_of(alike[0])
    has_room = len(alike) * len(sides) <= _MOST_CHART_ROWS and (len(sides) > 2 or len(alike) == 1)
    rows = [
        ((f"{results.title_of(cell)}: " if len(alike) > 1 else "") + name, share)
        for cell in alike[:_MOST_CHART_ROWS]
        for name, share in [*zip(side_names(results, cell), shares(cell), strict=True)][
            : None if has_room else 1
        ]
    ]
    values = [share.value or 0 for _, share in rows]
    low, high = (stakes.number(x) + "%" * (stakes is WINS) for x in (min(values), max(values)))
    title = f"{'Win shares' if stakes is WINS else 'Scores'} run from {low} to {high}"
    title += "" if has_room else f" for {side_names(results, alike[0])[0]},"
    title += f" with {say.player_counts(cell.info.players for cell in alike)}"
    if len(rows) == 1:
        title = f"{say.capitalised(rows[0][0])} {stakes.verb} {low}"
    return Intervals(
        title, stakes.axis, rows, sides.fair if sides.is_contest else None, scale=stakes.scale
    )


def seat_section(results: Results, cells: list[CellResult]) -> Section:
    first, stakes = cells[0].info, stakes_of(cells[0])
    section = Section(
        "Winning" if first.outcome == "together" else "Teams" if first.teams else "Seats"
    )
    # With two sides, the second's verdict is the first's.
    size = sum(count if (count := len(cell.info.sides)) > 2 else 1 for cell in cells)
    if len(cells) > _MOST_SENTENCES:
        section.findings = [_many_cells(results, cells)]
    else:
        section.findings = [_seat_finding(results, cell, size) for cell in cells]
    section.findings = [replace(each, topic="seats") for each in section.findings]
    priced = [cell for cell in cells if "first_player_price" in cell.metrics]
    for place, cell in enumerate(priced[:_MOST_SENTENCES]):
        found = _price_finding(results, cell)
        section.findings.append(replace(found, weight=found.weight * (not place)))
    by_count: dict[int, list[CellResult]] = {}
    for cell in sorted(cells, key=lambda cell: len(cell.info.sides)):
        by_count.setdefault(len(cell.info.sides), []).append(cell)
    if len(by_count) > 2:
        contested = [cell for cell in cells if cell.info.sides.have_rivals][:_MOST_CHART_ROWS]
        edges = [(results.title_of(cell), cell.seat_edge(0)) for cell in contested]
        section.figures.append(
            Intervals("What going first is worth", stakes.gain_axis, edges, scale=stakes.scale)
        )
    else:
        section.figures += [_side_chart(results, alike) for alike in by_count.values()]
    section.figures.append(_seat_table(results, cells, size))
    return section
