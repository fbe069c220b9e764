"""Does the seat matter, what is it worth, and which strategy wins?"""

from collections.abc import Iterator
from dataclasses import replace

from balance.analysis.intervals import Estimate, normal_quantile
from balance.analysis.verdicts import FEWEST_DEALS, Verdict, deals_to_resolve, judge
from balance.plurals import counted, plural
from balance.report import wording as say
from balance.report.document import Entry, Finding, Intervals, Rows, Section, Table
from balance.runs.commands import stored_command
from balance.runs.results import CellResult, Results
from balance.studies.evidence import is_uninformative, judge_in, why_uninformative

_MOST_CHART_ROWS = 40
_MOST_SENTENCES = 4
_WORTH_A_STEP = 0.6
"""At half a step, a handicap only hands the same edge to the other side."""


def shares(cell: CellResult) -> list[Estimate]:
    return [cell[f"seat_{seat}_win"] for seat in range(1, cell.info.players + 1)]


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


def _seat_finding(results: Results, cell: CellResult, table_size: int) -> Finding:
    who, players, rotations = setting_of(results, cell), cell.info.players, cell.info.rotations
    if cell.repeats.is_one_game or (players > 1 and is_uninformative(cell)):
        question = "whether the seats are fair" if players > 1 else "how hard the game is"
        return Finding(f"{why_uninformative(cell)} {who}, so they cannot show {question}.", 20)
    if players == 1:
        return Finding(f"The game is won {say.percent(cell['seat_1_win'])} of the time {who}.", 5)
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
    text = f"Going first {verb} {say.points(say.size_of(edge))} {who}."
    if judgement.verdict is Verdict.UNSETTLED:
        text = (
            f"Going first changes a player's chance by {say.points(edge, signed=True)} {who}. "
            + say.whether_it_matters(edge, judgement, rotations)
        )
    elif judgement.verdict is Verdict.NEGLIGIBLE:
        text += " That is too small to matter."
    text += _other_seats(cell, table_size) if players > 2 else ""
    return Finding(text, 10 + 100 * abs(edge.value or 0) * (judgement.verdict is Verdict.MATTERS))


def _many_cells(results: Results, cells: list[CellResult]) -> Finding:
    contested = [cell for cell in cells if cell.info.players > 1]
    name = "first_player_advantage" if contested else "seat_1_win"
    alike = sorted(contested or cells, key=lambda cell: cell[name].value or 0)
    low, high = (
        (say.in_100(c[name].value or 0) if contested else say.rounded_percent(c[name].value, True))
        + f" with {results.title_of(c)}"
        for c in (alike[0], alike[-1])
    )
    subject = "The worth of going first" if contested else "The win rate"
    edges = [cell["first_player_advantage"] for cell in alike if not is_uninformative(cell)]
    clear = [e for e in edges if judge(e, len(edges)).verdict is Verdict.MATTERS]
    weight = 10 + 100 * max((abs(each.value or 0) for each in clear), default=0)
    return Finding(f"{subject} runs from {low} to {high}.", weight)


def _price_finding(results: Results, cell: CellResult) -> Finding:
    unit, who = results.manifest.game.handicap_unit or "point", setting_of(results, cell)
    price, slope = cell["first_player_price"], cell["handicap_slope"]
    buys = f"One {unit} changes a player's chance by {say.points(slope, signed=True)} {who}"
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
        f"{text} The nearest playable handicap, {change}, {how} {say.points(left, signed=True)}.", 9
    )


def handicap_cure(results: Results, cell: CellResult) -> str:
    """What the nearest whole handicap does for seat 1, if that was measured."""
    price, unit = cell["first_player_price"], results.manifest.game.handicap_unit or "point"
    if price.value is None or price.n < FEWEST_DEALS:
        return ""
    slope, step = cell["handicap_slope"].value or 0, -round(price.value)
    if step == 0 or abs(price.value) < _WORTH_A_STEP:
        return (
            f"One {unit} is worth {100 * abs(slope):.0f} wins in 100, which overshoots. Try "
            "giving everyone as many turns."
        )
    left = cell.drawn.get(f"handicap.{step}")
    change = f"Give seat 1 {abs(step)} {'more' if step > 0 else 'fewer'} {plural(unit, abs(step))}"
    if step < 0 and -1 not in cell.info.handicap_steps:
        change = f"Give every other seat {-step} more {plural(unit, -step)}"
    if left is None:
        return f"{change}: each is worth {100 * abs(slope):.1f} wins in 100."
    share = say.rounded_percent((left.value or 0) + 1 / cell.info.players, sharp=True)
    return f"{change}: seat 1 then wins {share}."


def _seat_table(results: Results, cells: list[CellResult], size: int) -> Table:
    rows: Rows = []
    for cell in cells:
        for seat, share in enumerate(shares(cell), 1):
            gap = share.shifted(-1 / cell.info.players)
            solo = cell.info.players == 1
            verdict = "" if solo else say.verdict(judge_in(cell, gap, size), cell.info.rotations)
            verdict = "no verdict" if verdict and is_uninformative(cell) else verdict
            rows.append(
                [
                    results.title_of(cell),
                    Entry(str(seat), seat),
                    say.percent_entry(share),
                    "" if solo else say.points_entry(gap),
                    verdict,
                    say.percent_entry(cell["unfinished"]),
                    Entry(f"{cell.games:,}", cell.games),
                ]
            )
    columns = ["Setup", "Seat", "Wins", "Points from fair", "Verdict", "Unfinished", "Games"]
    return Table("Win share by seat", columns, rows)


def seat_section(results: Results, cells: list[CellResult]) -> Section:
    section = Section("Seats")
    # With two players, the second seat's verdict is the first's.
    size = sum(cell.info.players if cell.info.players > 2 else 1 for cell in cells)
    if len(cells) > _MOST_SENTENCES:
        section.findings = [_many_cells(results, cells)]
    else:
        section.findings = [_seat_finding(results, cell, size) for cell in cells]
    section.findings = [replace(each, topic="seats") for each in section.findings]
    priced = [cell for cell in cells if "handicap_slope" in cell.metrics and cell.info.players > 1]
    for place, cell in enumerate(priced[:_MOST_SENTENCES]):
        found = _price_finding(results, cell)
        section.findings.append(replace(found, weight=found.weight * (not place)))
    counts = sorted({cell.info.players for cell in cells})
    if len(counts) > 2:
        contested = [cell for cell in cells if cell.info.players > 1][:_MOST_CHART_ROWS]
        edges = [(results.title_of(cell), cell["first_player_advantage"]) for cell in contested]
        section.figures.append(
            Intervals("What going first is worth", "Extra wins in 100 games", edges)
        )
    for players in counts if len(counts) <= 2 else ():
        alike = [cell for cell in cells if cell.info.players == players]
        seats = (
            players
            if len(alike) * players <= _MOST_CHART_ROWS and (players > 2 or len(alike) == 1)
            else 1
        )
        rows = [
            ((f"{results.title_of(cell)}: " if len(alike) > 1 else "") + f"seat {seat + 1}", share)
            for cell in alike[:_MOST_CHART_ROWS]
            for seat, share in enumerate(shares(cell)[:seats])
        ]
        values = [100 * (share.value or 0) for _, share in rows]
        title = (
            f"Win shares run from {min(values):.1f}% to {max(values):.1f}% with "
            f"{counted(players, 'player')}"
        )
        section.figures.append(
            Intervals(title, "Share of wins (%)", rows, 1 / players if players > 1 else None)
        )
    section.figures.append(_seat_table(results, cells, size))
    manifest = results.manifest
    can_ask = manifest.command == "sweep" and stored_command(manifest)
    if can_ask and manifest.game.handicap_unit and not cells[0].info.handicap_steps:
        command = f"{manifest.command_line} --price"
        section.commands.append(
            (f"To price the seats in {plural(manifest.game.handicap_unit)}", command)
        )
    return section


def _strategy_verdict(cell: CellResult, wins: dict[str, Estimate], best: str, cells: int) -> str:
    if reason := why_uninformative(cell):
        return f" {reason}, so they cannot show which strategy is stronger."
    edges = {label: share.shifted(-1 / cell.info.players) for label, share in wins.items()}
    size = cells * (len(wins) if len(wins) > 2 else 1)
    judged = {label: judge(edge, size) for label, edge in edges.items()}
    clear = [label for label, each in judged.items() if each.verdict is Verdict.MATTERS]
    unsure = [label for label, each in judged.items() if each.verdict is Verdict.UNSETTLED]
    if clear:
        others = [f"{label} takes {say.percent(wins[label])}" for label in wins if label != best]
        return f" {say.listed(others, 7)}." if len(wins) > 2 else ""
    if best in unsure:
        return f" {say.whether_it_matters(edges[best], judged[best], cell.info.rotations)}"
    if unsure:
        open_ones = [judged[label] for label in unsure]
        return f" {say.too_few('call them evenly matched', open_ones, cell.info.rotations)}"
    return " The strategies are evenly matched."


def strategy_sections(results: Results, cells: list[CellResult]) -> Iterator[Section]:
    mixed = [cell for cell in cells if len(set(cell.info.labels)) > 1]
    if not mixed:
        return
    section, rows = Section("Strategies"), []
    table: Rows = []
    for cell in mixed:
        wins = {label: cell[f"win.{label}"] for label in cell.info.labels}
        best = max(wins, key=lambda label: wins[label].value or 0)
        title, rivals = results.title_of(cell), say.listed(each for each in wins if each != best)
        each_seat = " in each of its seats" * (cell.info.labels.count(best) > 1)
        text = (
            f"{best} takes {say.percent(wins[best])} of the wins{each_seat} against {rivals}"
            + (f" ({title})" if len(cells) > 1 else "")
            + (", seats rotated." if cell.info.rotations > 1 else ", in fixed seats.")
            + _strategy_verdict(cell, wins, best, len(mixed))
        )
        section.findings.append(
            Finding(text, 25 * (len(section.findings) < _MOST_SENTENCES), "skill")
        )
        for label, share in wins.items():
            rows.append(((f"{title}: " if len(mixed) > 1 else "") + label, share))
            table.append(
                [title, label, say.percent_entry(share), say.entry(cell[f"score.{label}"])]
            )
    counts = {cell.info.players for cell in mixed}
    fair = 1 / counts.pop() if len(counts) == 1 else None
    title = "What each strategy wins, for each seat that it holds"
    section.figures.append(
        Intervals(title, "Share of wins (%)", rows[:_MOST_CHART_ROWS], fair, "even")
    )
    section.figures.append(Table("Strategies", ["Setup", "Strategy", "Wins", "Score"], table))
    yield section
