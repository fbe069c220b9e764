"""What a review says of ways to play: the lines of cards that players build, and stalling."""

from collections.abc import Callable, Iterator
from typing import Any

from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Finding, Intervals, Rows, Section, Table
from balance.report.sections.problem_words import Told
from balance.report.stakes import stakes_of
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.marks import Mark
from balance.studies.common.study import Studied
from balance.studies.review.result import Line, Review

_WORTH_NAMING, _MOST_NAMED = 0.05, 4
pc = say.rounded_percent


def _experiments(review: Review, cell: CellResult, line: Line, forced: bool) -> Intervals:
    rows = [(each.name, each.forced if forced else each.barred) for each in review.lines]
    title = f"A player who {'must build' if forced else 'may not build'} each line"
    stakes, marked = stakes_of(cell), frozenset([line.name])
    return Intervals(title, stakes.gain_axis, rows, 0, "free play", stakes.scale, marked)


def tellers(review: Review) -> dict[str, Callable[[Mark], Told]]:
    lines = {line.name: line for line in review.lines}

    def dominant(mark: Mark) -> Told:
        line, cell = lines[mark.figure], mark.cell
        return Told(
            f"One line of cards is the way to win with {say.players_in(cell.info)}: {line.name}. "
            f"{pc(line.by_winners.value)} of winners build it, and a player who may not "
            f"{stakes_of(cell).gets(line.barred.value)}.",
            _experiments(review, cell, line, forced=False),
        )

    def dead(mark: Mark) -> Told:
        line, cell = lines[mark.figure], mark.cell
        cards = f" ({say.listed(line.cards, _MOST_NAMED)})"
        return Told(
            f"A line of cards does not pay with {say.players_in(cell.info)}: {line.name}{cards}. "
            f"The bots take them at {pc(line.chosen_rate)} of their chances, and a player who is "
            f"made to take {line.length} {stakes_of(cell).gets(line.forced.value)}.",
            _experiments(review, cell, line, forced=True),
        )

    def stall(mark: Mark) -> Told:
        found, cell = review.stall, mark.cell
        assert found
        habit = f'{"always" if found.always else "never"} chooses "{found.move}"'
        rows = [("everyone plays to win", cell["unfinished"]), (f"one {habit}", found.unfinished)]
        return Told(
            f"One player can keep the game from ending: with {say.players_in(cell.info)}, "
            f"{pc(mark.value)} of games never finish if one of them {habit}.",
            Intervals("Games that never finish", "Share of games (%)", rows, None),
            "A player who is losing has no reason to stop.",
        )

    return {"dominant line": dominant, "dead line": dead, "stall": stall}


def line_sections(results: Studied[Review], cell: CellResult) -> Iterator[Section]:
    if not (lines := results.found.lines):
        return
    stakes, who = stakes_of(cell), say.players_in(cell.info)
    built = [
        f"{line.name} ({pc(line.by_winners.value)} of winners; a builder {stakes.verb} "
        f"{stakes.rounded(line.result.value)})"
        for line in lines
        if (line.by_winners.value or 0) >= _WORTH_NAMING and line.result.n >= FEWEST_DEALS
    ]
    text = f"With {who}, winners build {say.listed(built, _MOST_NAMED)}."
    text = text if built else f"With {who}, winners seldom take two cards of one line."
    rows: Rows = [
        [
            line.name,
            ", ".join(line.cards),
            *map(say.percent_entry, (line.built, line.by_winners)),
            stakes.level_entry(line.result),
            *map(stakes.gain_entry, (line.forced, line.barred)),
        ]
        for line in lines
    ]
    columns = [
        "Line",
        "Cards",
        "Players who build it",
        "Winners who do",
        f"A builder {stakes.verb}*",
    ]
    note = (
        "A line is a tag of the sheet, or cards that the same players take. A player builds it by "
        "taking two or more of its cards, and no more of any other line. The last two columns are "
        f"extra {stakes.units} for a player who must take its cards at the first few chances, or "
        f"may take none. Each is from {counted(lines[0].built.n, 'game')}. * This shows "
        "association, not cause."
    )
    shares = [(line.name, line.by_winners) for line in lines]
    chart = Intervals("The lines that winners build", "Share of winners (%)", shares, None)
    table = Table("Lines of cards", [*columns, "If forced", "If barred"], rows, note, of_cards=True)
    yield Section("Ways to win", [Finding(text, chart=chart)], [table])


def lines_json(review: Review) -> list[dict[str, Any]]:
    return [
        {name: each.as_json() if isinstance(each, Estimate) else each for name, each in line}
        for line in review.lines
    ]
