"""Topics by table, each with a mark and the figure behind it."""

from collections.abc import Sequence

from balance.report import wording as say
from balance.report.document import Scorecard
from balance.report.stakes import WINS, stakes_of
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.marks import TOPICS, Mark

MOST_COLUMNS = 8
HEADINGS = {
    "seats": "Seats: furthest from a fair share, in {}",
    "cards": "Cards: furthest out of line, in {}",
    "difficulty": "Games won",
    "length": "Length: all players' turns",
    "ties": "Games tied",
    "unfinished": "Games never finished",
    "runaway": "Halfway leader wins",
    "idle": "Turns with no choice",
}
SHORT_HEADINGS = {
    "seats": "Seat gap, {}",
    "cards": "Card gap, {}",
    "difficulty": "Won",
    "length": "Turns",
    "ties": "Tied",
    "unfinished": "Unfinished",
    "runaway": "Halfway leader wins",
    "idle": "Turns with no choice",
}
_SHARES = {
    "difficulty": "win",
    "ties": "tie",
    "unfinished": "unfinished",
    "runaway": "halfway_leader_win",
}


def _figure(mark: Mark, marks: Sequence[Mark]) -> str:
    cell = mark.cell
    if mark.kind == "stall" and mark.severity.is_flaw:
        return "stalls"
    if mark.topic in _SHARES:
        return say.rounded_percent(cell[_SHARES[mark.topic]].value)
    if mark.topic == "length":
        return f"{cell['turns'].value or 0:,.0f}"
    if mark.kind == "left behind" and mark.severity.is_flaw:
        return f"{say.rounded_percent(mark.value)} out"
    if mark.topic == "idle":
        forced = cell["turns_without_choice"].value
        return "" if forced is None else say.rounded_percent(forced)
    gaps = [
        e
        for e in marks
        if e.figure != "dead_rate" and e.kind != "dead line" and e.severity is mark.severity
    ]
    if not gaps:
        return "dead"
    gap = max(0, *(each.value for each in gaps))
    if stakes_of(cell) is not WINS:
        return stakes_of(cell).number(gap * cell.unit)
    gap *= 100
    return f"{gap:.1f}" if gap < 9.95 else f"{gap:.0f}"


def _entry(marks: Sequence[Mark], topic: str) -> tuple[str, str]:
    if not (own := [mark for mark in marks if mark.topic == topic]):
        return "", ""
    worst = min(own, key=lambda mark: mark.severity.rank)
    return worst.severity.value, _figure(worst, own)


def scorecard_of(
    columns: Sequence[tuple[str, CellResult, Sequence[Mark]]], across: bool = False
) -> Scorecard | None:
    """Player counts run across. Other cells have long names, and run down unless `across`."""
    topics = [t for t in TOPICS if any(m.topic == t for _, _, marks in columns for m in marks)]
    counts = [cell.info.players for _, cell, _ in columns]
    units = "points" if columns and stakes_of(columns[0][1]) is not WINS else "wins per 100"
    if across or len({*counts}) == len(counts) <= MOST_COLUMNS:
        rows = [
            (HEADINGS[t].format(units), [_entry(marks, t) for _, _, marks in columns])
            for t in topics
        ]
        heads = [title for title, _, _ in columns] if across else [*map(str, counts)]
        return Scorecard(heads, rows, "" if across else "Players") if rows else None
    rows = [(title, [_entry(marks, topic) for topic in topics]) for title, _, marks in columns]
    return Scorecard([SHORT_HEADINGS[topic].format(units) for topic in topics], rows)
