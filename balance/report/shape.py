"""The shape of a game: its length, its margins, its lead changes and its income."""

import itertools
from collections import Counter

from balance.analysis.verdicts import FEWEST_DEALS
from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import (
    Chart,
    Finding,
    Histogram,
    Intervals,
    Lines,
    Rows,
    Section,
    Table,
)
from balance.report.seats import setting_of
from balance.runs.figures import MOST_ROUNDS
from balance.runs.results import CellResult, Results

_MOST_SERIES = 4
_SHOWN_ROUNDS = 0.9


def quantile(counts: Counter[int], share: float) -> int:
    values = sorted(counts)
    totals = itertools.accumulate(counts[value] for value in values)
    wanted = share * counts.total()
    return next(value for value, total in zip(values, totals, strict=True) if total >= wanted)


def _findings(results: Results, cell: CellResult) -> list[Finding]:
    short, long = quantile(cell.lengths, 0.05), quantile(cell.lengths, 0.95)
    length, who = say.quantity(cell["turns"], "turn"), setting_of(results, cell)
    if cell.repeats.is_one_game and len(cell.lengths) == 1:
        return [Finding(f"Every game lasts {counted(short, 'turn')} {who}.", 6)]
    if cell.deals < FEWEST_DEALS:
        text = f"A game lasts {length} on average {who}."
    elif len(cell.lengths) == 1:
        text = f"Every game lasts {length} {who}."
    else:
        usual = short if short == long else f"from {short} to {long}"
        text = f"A game lasts {length} on average {who}, and nine in ten last {usual}."
    if cell.info.players > 1:
        text += (
            f" {say.percent(cell['tie'])} are tied and {say.percent(cell['unfinished'])} are "
            "unfinished."
        )
    else:
        text += f" {say.percent(cell['unfinished'])} are unfinished."
    findings = [Finding(text, 6)]
    leader = cell["halfway_leader_win"]
    if leader.value is not None and leader.n >= FEWEST_DEALS:
        text = (
            f"Whoever leads at halfway wins {say.percent(leader)} of the time, and the lead "
            f"changes hands {say.quantity(cell['lead_changes'], 'time')} a game."
        )
        findings.append(Finding(text, 2.5))
    return findings


def _charts(results: Results, cells: list[CellResult]) -> list[Chart]:
    first, shown, game = cells[0], cells[:_MOST_SERIES], results.manifest.game
    where = f" ({results.title_of(first)})" if len(cells) > 1 else ""
    title = (
        f"Half of all games are over within {counted(quantile(first.lengths, 0.5), 'turn')}{where}"
    )
    charts: list[Chart] = [
        Histogram(
            title,
            "Turns (single players' turns)",
            [(results.title_of(c), c.lengths) for c in shown],
        )
    ]
    if first.info.players > 1:
        title = (
            f"Half of all games end with a margin of {quantile(first.margins, 0.5)} or less{where}"
        )
        charts.append(
            Histogram(
                title,
                "Top score minus second score",
                [(results.title_of(c), c.margins) for c in shown],
            )
        )
    rounds = range(
        min(quantile(first.lengths, _SHOWN_ROUNDS) // first.info.players + 1, MOST_ROUNDS)
    )
    series = [
        (
            f"seat {seat}",
            [
                (float(r), first.drawn[key])
                for r in rounds
                if (key := f"round.{r}.{seat}") in first.drawn
            ],
        )
        for seat in range(1, first.info.players + 1)
    ]
    if len(series[0][1]) > 1:
        start, end = (series[0][1][at][1].value or 0 for at in (0, -1))
        title = (
            f"In games still going, seat 1's score moves from {start:.0f} to {end:.0f} by round "
            f"{series[0][1][-1][0]:.0f}{where}"
        )
        charts.append(Lines(title, "Average score", "Round", series))
    incomes = [
        (name.replace("_", " "), first[name])
        for name, each in game.metrics.items()
        if each.role == "income" and first[name].value
    ]
    if incomes:
        incomes.sort(key=lambda row: -(row[1].value or 0))
        charts.append(
            Intervals(
                f"The largest source is {incomes[0][0]}{where}",
                "For each player, over a game",
                incomes,
                None,
                scale=1,
            )
        )
    return charts


def shape_section(results: Results, cells: list[CellResult]) -> Section:
    first, game = cells[0], results.manifest.game
    section = Section(
        "The shape of a game", _findings(results, first), list(_charts(results, cells))
    )
    rows: Rows = [
        [
            results.title_of(cell),
            say.entry(cell["turns"]),
            say.entry(cell["winning_margin"]),
            *(say.percent_entry(cell[name]) for name in ("tie", "stalled", "capped")),
            say.entry(cell["lead_changes"]),
            say.percent_entry(cell["halfway_leader_win"]),
        ]
        for cell in cells
    ]
    columns = [
        "Cell",
        "Turns",
        "Margin",
        "Tied",
        "Stalled",
        "Capped",
        "Lead changes",
        "Halfway leader wins",
    ]
    note = (
        "Leads are compared after each round, in the first "
        f"{counted(min(first.deals, first.info.detail_deals), 'deal')}."
    )
    section.figures.append(Table("Length and endings", columns, rows, note))
    meanings = {"score": "Score"} | {name: each.meaning for name, each in game.metrics.items()}
    counts: Rows = [
        [results.title_of(cell), meaning, say.entry(cell[name]), say.entry(cell[f"sd.{name}"])]
        for cell in cells[:_MOST_SERIES]
        for name, meaning in meanings.items()
    ]
    section.figures.append(
        Table("For each player", ["Cell", "Figure", "Average", "Spread"], counts)
    )
    for name, (index, size) in first.notable.items():
        what = f"a margin of {size}" if name == "most lopsided" else counted(size, "turn")
        purpose = f"{'A' if name == 'typical' else 'The'} {name} game, with {what}"
        place = "--index", str(index), "--cell", str(first.info.cell)
        section.commands += results.offer(purpose, "replay", *place)
    return section
