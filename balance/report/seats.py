"""Does the seat matter, what is it worth, and which strategy wins?"""

from collections.abc import Iterator

from balance.analysis.intervals import Estimate, normal_quantile
from balance.analysis.verdicts import FEWEST_DEALS, Judgement, Verdict, judge
from balance.plurals import counted, plural
from balance.report import wording as say
from balance.report.document import Entry, Finding, Intervals, Rows, Section, Table
from balance.runs.results import CellResult, Results

_MOST_CHART_ROWS = 40
_MOST_SENTENCES = 4
_TOO_UNFINISHED = 0.5


def shares(cell: CellResult) -> list[Estimate]:
    return [cell[f"seat_{seat}_win"] for seat in range(1, cell.info.players + 1)]


def is_uninformative(cell: CellResult) -> bool:
    """When games mostly tie or never finish, even shares say nothing about fairness."""
    return max(cell["unfinished"].value or 0, cell["tie"].value or 0) > _TOO_UNFINISHED


def judge_in(cell: CellResult, effect: Estimate, table_size: int) -> Judgement:
    return Judgement(Verdict.UNSETTLED) if is_uninformative(cell) else judge(effect, table_size)


def setting_of(results: Results, cell: CellResult) -> str:
    """Such as "with two greedy players (dear-pigs)"."""
    extra = cell.info.variant is not None or set(cell.info.vary) - {"strategy"}
    return f"with {say.players_in(cell.info)}" + (f" ({results.title_of(cell)})" if extra else "")


def _seat_finding(results: Results, cell: CellResult, table_size: int) -> Finding:
    who, players = setting_of(results, cell), cell.info.players
    if players == 1:
        return Finding(f"The game is won {say.percent(cell['seat_1_win'])} of the time {who}.", 5)
    if is_uninformative(cell):
        return Finding(
            f"Most games are tied or unfinished {who}, so they cannot show whether the seats are "
            "fair.",
            20,
        )
    edge = cell["first_player_advantage"]
    if edge.n < FEWEST_DEALS:
        return Finding(
            f"{counted(cell.games, 'game')} cannot show whether going first matters {who}.", 5
        )
    judgement = judge(edge, table_size)
    verb = "is worth" if (edge.value or 0) >= 0 else "costs"
    text = f"Going first {verb} {say.points(say.size_of(edge))} {who}."
    if judgement.verdict is Verdict.UNSETTLED:
        more = (
            judgement.more_deals
            and f"; about {judgement.more_deals * cell.info.rotations:,} more should"
        )
        text = (
            f"Going first changes a player's chance by {say.points(edge, signed=True)} {who}. "
            f"There are not enough games to say whether that matters{more or ''}."
        )
    elif judgement.verdict is Verdict.NEGLIGIBLE:
        text += " That is too small to matter."
    if players > 2:
        by_seat = shares(cell)
        worst = min(range(players), key=lambda seat: by_seat[seat].value or 0)
        if judge(by_seat[worst].shifted(-1 / players), table_size).verdict is Verdict.MATTERS:
            text += (
                f" Seat {worst + 1} wins only {say.percent(by_seat[worst])}, against a fair "
                f"{100 / players:.1f}%."
            )
    return Finding(text, 10 + 100 * abs(edge.value or 0) * (judgement.verdict is Verdict.MATTERS))


def _many_cells(results: Results, cells: list[CellResult]) -> Finding:
    contested = [cell for cell in cells if cell.info.players > 1]
    name = "first_player_advantage" if contested else "seat_1_win"
    alike = sorted(contested or cells, key=lambda cell: cell[name].value or 0)
    low, high = (
        f"{say.points(c[name], True) if contested else say.percent(c[name])} "
        f"{setting_of(results, c)}"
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
        return Finding(f"{buys}, so no price can be put on the first seat.", 3)
    text = f"{buys}, so going first is worth {say.quantity(price, unit)}."
    step = -round(price.value)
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
    columns = ["Cell", "Seat", "Wins", "Points from fair", "Verdict", "Unfinished", "Games"]
    return Table("Win share by seat", columns, rows, terminal_columns=(0, 1, 2, 4))


def seat_section(results: Results, cells: list[CellResult]) -> Section:
    section = Section("Seats")
    # With two players, the second seat's verdict is the first's.
    size = sum(cell.info.players if cell.info.players > 2 else 1 for cell in cells)
    if len(cells) > _MOST_SENTENCES:
        section.findings = [_many_cells(results, cells)]
    else:
        section.findings = [_seat_finding(results, cell, size) for cell in cells]
    priced = [cell for cell in cells if "handicap_slope" in cell.metrics and cell.info.players > 1]
    section.findings += [_price_finding(results, cell) for cell in priced[:_MOST_SENTENCES]]
    for players in sorted({cell.info.players for cell in cells}):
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
    can_ask = manifest.command == "sweep" and manifest.command_line
    if can_ask and manifest.game.handicap_unit and not cells[0].info.handicap_steps:
        command = f"{manifest.command_line} --price"
        section.commands.append(
            (f"To price the seats in {plural(manifest.game.handicap_unit)}", command)
        )
    return section


def strategy_sections(results: Results, cells: list[CellResult]) -> Iterator[Section]:
    mixed = [cell for cell in cells if len(set(cell.info.labels)) > 1]
    if not mixed:
        return
    section, rows = Section("Strategies"), []
    table: Rows = []
    for cell in mixed:
        wins = {label: cell[f"win.{label}"] for label in cell.info.labels}
        best = max(wins, key=lambda label: wins[label].value or 0)
        edge, title = wins[best].shifted(-1 / cell.info.players), results.title_of(cell)
        judgement = judge_in(cell, edge, len(mixed) * len(wins))
        closing = {Verdict.MATTERS: "", Verdict.NEGLIGIBLE: " The strategies are evenly matched."}
        rivals = say.listed(label for label in wins if label != best)
        text = (
            f"{best} takes {say.percent(wins[best])} of the wins against {rivals}"
            + (f" ({title})" if len(cells) > 1 else "")
            + (", seats rotated." if cell.info.rotations > 1 else ", in fixed seats.")
            + closing.get(judgement.verdict, " That does not yet show a difference that matters.")
        )
        section.findings.append(Finding(text, 12 * (len(section.findings) < _MOST_SENTENCES)))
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
    section.figures.append(Table("Strategies", ["Cell", "Strategy", "Wins", "Score"], table))
    yield section
