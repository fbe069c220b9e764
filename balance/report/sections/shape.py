"""What players feel: a game's length, its tension, its choices and its income."""

import math
from collections.abc import Iterator

from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import (
    Chart,
    Entry,
    Finding,
    Histogram,
    Intervals,
    Lines,
    Rows,
    Section,
    Table,
)
from balance.report.sections.seats import setting_of
from balance.runs.scenario import SECONDS_PER_DECISION
from balance.stats.estimators.intervals import quantile
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.feel_figures import MOST_ROUNDS
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.marks import runaway_yardstick

_MOST_SERIES = 4
_MOST_COUNTED, _SHOWN_ROUNDS = 40, 0.9


def minutes_of(results: Results, cell: CellResult) -> int:
    """An estimate, as round as one should be; or 0 if decisions were not counted."""
    seconds = results.manifest.scenario.get("seconds_per_decision", SECONDS_PER_DECISION)
    minutes = (cell["decisions_a_game"].value or 0) * seconds / 60
    return int(5 * round(minutes / 5) if minutes > 12 else math.ceil(minutes))


def _rounds(results: Results, cell: CellResult) -> float:
    """The game's own, or else the turns that each player has."""
    own = cell.drawn.get("rounds") if results.manifest.game.has_rounds else None
    return own.value if own and own.value else (cell["turns"].value or 0) / cell.info.players


def _in_rounds(results: Results, count: int) -> str:
    has_rounds = results.manifest.game.has_rounds
    return counted(count, "round") if has_rounds else f"{counted(count, 'turn')} each"


def _length(results: Results, cell: CellResult) -> Finding:
    short, long = quantile(cell.lengths, 0.05), quantile(cell.lengths, 0.95)
    turns, who = cell["turns"].value or 0, setting_of(results, cell)
    length = counted(round(turns), "turn")
    if len(cell.lengths) == 1 and (cell.deals >= FEWEST_DEALS or cell.repeats.is_one_game):
        text = f"Every game lasts {length} {who}."
    elif cell.deals < FEWEST_DEALS or short == long:
        text = f"A game lasts about {length} {who}."
    else:
        text = f"A game lasts about {length} {who}, and nine in ten last from {short} to {long}."
    if minutes := minutes_of(results, cell):
        rounds = _in_rounds(results, round(_rounds(results, cell)))
        text += f" That is {rounds}, or an estimated {counted(minutes, 'minute')}."
    return Finding(text, 6, "length")


def _findings(results: Results, cell: CellResult) -> Iterator[Finding]:
    yield _length(results, cell)
    pc, leader = say.rounded_percent, cell["halfway_leader_win"]
    if leader.value is not None and leader.n >= FEWEST_DEALS:
        yield Finding(
            f"The winner takes the lead for good {pc(cell['decided_at'].value)} of the way "
            f"through, on average. Whoever leads at halfway wins {pc(leader.value)} of games, "
            f"against {pc(runaway_yardstick(cell).value)} if a lead did nothing to earn more "
            "points."
        )
    if (rounds := cell["rounds_out_of_running"]).value is not None and rounds.n >= FEWEST_DEALS:
        yield Finding(
            f"{pc(cell['out_of_running'].value)} of players fall out of the running before the "
            f"end, and they play about {_in_rounds(results, round(rounds.value))} that way."
        )
    if (forced := cell["turns_without_choice"]).value is not None:
        passed = cell["turns_passed"].value
        yield Finding(
            f"{pc(forced.value)} of turns offer no choice at all."
            + f" In {pc(passed)} of turns the player has a choice, and passes." * bool(passed)
        )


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
    if first.info.sides.is_contest:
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
    a_turn = _rounds(results, first) / (first["turns"].value or 1)
    rounds = range(min(round(quantile(first.lengths, _SHOWN_ROUNDS) * a_turn) + 1, MOST_ROUNDS))
    unit = "Round" if game.has_rounds else "Turns each"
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
            f"In games still going, seat 1's score moves from {start:.0f} to {end:.0f} in "
            f"{_in_rounds(results, int(series[0][1][-1][0]))}{where}"
        )
        charts.append(Lines(title, "Average score", unit, series))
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


def _tables(results: Results, cells: list[CellResult]) -> Iterator[Table]:
    seconds = results.manifest.scenario.get("seconds_per_decision", SECONDS_PER_DECISION)
    endings: Rows = []
    contested = any(cell.info.sides.is_contest for cell in cells)
    for cell in cells:
        rounds, minutes = _rounds(results, cell), minutes_of(results, cell)
        endings.append(
            [
                results.title_of(cell),
                say.entry(cell["turns"]),
                Entry(f"{rounds:.0f}", rounds),
                Entry(str(minutes) if minutes else say.UNKNOWN, minutes),
                *[say.entry(cell["winning_margin"]), say.percent_entry(cell["tie"])] * contested,
                *(say.percent_entry(cell[name]) for name in ("stalled", "capped")),
            ]
        )
    columns = [
        "Setup",
        "Turns",
        "Rounds" if results.manifest.game.has_rounds else "Turns each",
        "Minutes (estimate)",
        *["Winning margin", "Tied"] * contested,
    ]
    note = (
        f"A turn is one player's. Minutes allow {seconds:g} seconds for each decision, which "
        "--seconds-per-decision changes."
    )
    yield Table(
        "Length, and how games end", [*columns, "Stalled", "Hit the turn cap"], endings, note
    )
    shares = {
        "Decided at": "decided_at",
        "Halfway leader wins": "halfway_leader_win",
        "Players who drop out of the running": "out_of_running",
        "Time out of the running": "time_out_of_running",
    }
    shares = shares if contested else {}
    shares |= {"Turns with no choice": "turns_without_choice", "Turns passed": "turns_passed"}
    rows: Rows = [
        [
            results.title_of(c),
            *[say.entry(c["lead_changes"])] * contested,
            *(say.percent_entry(c[n]) for n in shares.values()),
        ]
        for c in cells
    ]
    note = (
        "A player is out of the running when further behind than 19 in 20 trailing players make up "
        "from that stage. "
    ) * contested + f"These come from each setup's first {cells[0].info.detail_deals:,} deals."
    if cells[0].info.detail_deals:
        yield Table(
            "Tension and choice", ["Setup", *["Lead changes"] * contested, *shares], rows, note
        )


def shape_section(results: Results, cells: list[CellResult]) -> Section:
    first, game = cells[0], results.manifest.game
    figures: list[Chart | Table] = [*_charts(results, cells), *_tables(results, cells)]
    section = Section("What players feel", [*_findings(results, first)], figures)
    meanings = {"score": "Score"} | {name: each.meaning for name, each in game.metrics.items()}
    counts: Rows = [
        [results.title_of(cell), meaning, say.entry(cell[name]), say.entry(cell[f"sd.{name}"])]
        for cell in cells[:_MOST_COUNTED]
        for name, meaning in meanings.items()
    ]
    section.figures.append(
        Table("For each player", ["Setup", "Figure", "Average", "Spread"], counts)
    )
    return section
