"""Variants and grids, as differences on the same deals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from balance.notation import write_value
from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Chart, Finding, HeatMap, Intervals, Lines, Rows, Section, Table
from balance.report.sections.card_changes import (
    card_moves,
    clear_moves,
    evenness_sentences,
    move_sentence,
    moves_table,
)
from balance.report.sections.fairest import fairest_findings
from balance.report.stakes import WINS, stakes_of
from balance.runs.storage.manifest import GameInfo
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import FEWEST_DEALS, Judgement, Verdict, judge
from balance.stats.metrics.results import CellResult, Results

_MOST_ROWS = 40
_MOST_SENTENCES = 4
UNCLEAR_WEIGHT = 22
_NOTHING = Estimate(None)


class Difference(NamedTuple):
    title: str
    reference: str
    """What it is compared with."""
    figures: Mapping[str, Estimate]
    rotations: int
    cells: tuple[CellResult, CellResult]
    """Before and after."""
    looks: int = 1
    """How often it may be judged as it grows."""

    def judged(self, name: str, table_size: int) -> Judgement:
        change = self.figures.get(name, _NOTHING).over(self.cells[0].unit)
        return judge(change, table_size * self.looks)


def lead_figure(cells: Sequence[CellResult], by_strategy: bool = True) -> tuple[str, str]:
    """The figure that a comparison is about, and its name in words."""
    info, label = cells[0].info, cells[0].info.labels[0]
    noun = "score" if info.sides.for_payoff else "win share"
    if not any(cell.info.sides.have_rivals for cell in cells):
        return info.seat_figure(0), "the score" if info.sides.for_payoff else "the win rate"
    if by_strategy and all(cell.info.is_mixed and label in cell.info.labels for cell in cells):
        return info.label_figure(label), f"the {noun} of {label}"
    if all(cell.info.teams for cell in cells):
        return "team_1_win", "team 1's win share"
    return f"seat_1_{noun.split()[0]}", f"seat 1's {noun}"


def _finding(difference: Difference, lead: tuple[str, str], size: int) -> Finding:
    (title, reference, figures, rotations, *_), (name, words) = difference, lead
    change = figures.get(name, _NOTHING)
    if change.bounds == (0, 0):
        return Finding(f"{title} plays exactly the same games as {reference}.", 23)
    judgement, stakes = difference.judged(name, size), stakes_of(difference.cells[0])
    change = change.over(difference.cells[0].unit)
    if change.n < FEWEST_DEALS:
        return Finding(say.too_few(f"compare {title} with {reference}", [judgement], rotations), 23)
    unsure = say.whether_it_matters(change, judgement, rotations, f"the change in {stakes.noun}")
    closing = {
        Verdict.MATTERS: "",
        Verdict.NEGLIGIBLE: f" The change in {stakes.noun} is too small to matter.",
    }

    def figure(name: str, show: Callable[[float], str]) -> str:
        before, after = (show(cell[name].value or 0) for cell in difference.cells)
        return f"stays at {after}" if before == after else f"goes from {before} to {after}"

    def level(value: float) -> str:
        return stakes.number(value) + "%" * (stakes is WINS)

    text = (
        f"From {reference} to {title}, {words} {figure(name, level)}, and the "
        f"length {figure('turns', lambda turns: f'{turns:.0f}')} turns."
    )
    text += closing.get(judgement.verdict, f" {unsure}")
    if judgement.verdict is not Verdict.MATTERS:
        return Finding(text, UNCLEAR_WEIGHT)
    return Finding(text, 23 + min(abs(change.value or 0), 1))


def add_card_moves(section: Section, game: GameInfo, differences: Sequence[Difference]) -> None:
    """Every card for the few comparisons in which cards move most."""
    found = [
        (each, card_moves(game, each.cells[0], each.cells[1], each.figures)) for each in differences
    ]
    size = sum(len(moves) * each.looks for each, moves in found)
    ranked = [(each, moves, clear_moves(moves, size)) for each, moves in found if moves]
    ranked.sort(key=lambda each: -max((move.size for move in each[2]), default=0))
    for place, (each, moves, clear) in enumerate(ranked[:_MOST_SENTENCES]):
        where = f" ({each.title})" if len(differences) > 1 else ""
        sentences = [move_sentence(clear)] if clear else []
        sentences += evenness_sentences(game, *each.cells, each.looks)
        if sentences:
            text = " ".join(sentences)
            section.findings.append(
                Finding(f"With {each.title}: {text}" if where else text, 21.5 - place / 10)
            )
        title = f"Cards before and after{where}, biggest moves first"
        section.figures.append(moves_table(title, moves, bool(clear) and place == 0))


def difference_section(
    differences: Sequence[Difference],
    lead: tuple[str, str],
    chart: Chart | None = None,
) -> Section:
    (name, words), stakes = lead, stakes_of(differences[0].cells[0])
    findings = sorted(
        (_finding(each, lead, len(differences)) for each in differences), key=lambda f: -f.weight
    )
    section = Section("Comparisons", findings[:_MOST_SENTENCES])
    topic = "skill" if "." in name else "seats"
    # Only the first of those that show no clear change needs a place at the top.
    section.findings = [
        replace(each, topic=topic, weight=each.weight * (not place or each.weight > UNCLEAR_WEIGHT))
        for place, each in enumerate(section.findings)
    ]
    changes = [
        (title, figures.get(name, _NOTHING)) for title, _, figures, *_ in differences[:_MOST_ROWS]
    ]
    most = max(differences, key=lambda each: abs(each.figures.get(name, _NOTHING).value or 0))
    largest, is_clear = most.title, most.judged(name, len(differences)).verdict is Verdict.MATTERS
    heading = f"{words} moves most with {largest}" if is_clear else f"the change in {words}"
    axis = f"Change ({stakes.change_units})"
    section.figures.append(
        chart or Intervals(say.capitalised(heading), axis, changes, 0, "no change", stakes.scale)
    )
    rates = {"Ties": "tie"} if differences[0].cells[0].info.sides.is_contest else {}
    rates["Unfinished"] = "unfinished"
    rows: Rows = [
        [
            each.title,
            each.reference,
            stakes.gain_entry(each.figures.get(name)),
            say.verdict(each.judged(name, len(differences)), each.rotations),
            say.entry(each.figures.get("turns"), signed=True),
            *(say.percentage_points_entry(each.figures.get(rate)) for rate in rates.values()),
        ]
        for each in differences
    ]
    columns = ["Setup", "Next to", say.capitalised(words), "Verdict", "Turns", *rates]
    section.figures.append(
        Table("Changes", columns, rows, "Shares change in percentage points.", (0, 2, 3))
    )
    return section


def _grid_chart(results: Results, cells: list[CellResult], lead: tuple[str, str]) -> Chart | None:
    """A line for one numeric axis, and a heat map for two axes."""
    axes, (name, words) = list(cells[0].info.vary), lead
    axis, scale = f"Change ({stakes_of(cells[0]).change_units})", stakes_of(cells[0]).scale

    def change(cell: CellResult) -> Estimate:
        return cell.difference.get(name, _NOTHING) if cell.difference else Estimate(0, 0, 0)

    if any(cell.info.variant != cells[0].info.variant for cell in cells):
        return None
    counts = sorted({cell.info.players for cell in cells})
    if len(axes) == 1 and all(type(cell.info.vary[axes[0]]) in (int, float) for cell in cells):
        series = [
            (
                counted(count, "player"),
                sorted(
                    ((c.info.vary[axes[0]], change(c)) for c in cells if c.info.players == count),
                    key=lambda p: p[0],
                ),
            )
            for count in counts
        ]
        title = f"How {words} follows {axes[0]}"
        return Lines(title, axis, axes[0], series, 0, "no change", scale)
    if len(axes) == 2 and len(counts) == 1:
        found = {
            tuple(write_value(c.info.vary[key]) for key in axes): change(c).value for c in cells
        }
        rows, columns = (list(dict.fromkeys(key[part] for key in found)) for part in (0, 1))
        values = [
            [None if (v := found.get((r, c))) is None else scale * v for c in columns] for r in rows
        ]
        title = (
            f"The change in {words}, next to {results.title_of(cells[0])}. The table gives the "
            "intervals"
        )
        return HeatMap(title, axis, axes[0], axes[1], rows, columns, values)
    return None


def comparison_sections(results: Results, cells: list[CellResult]) -> Iterator[Section]:
    differences = [
        Difference(
            results.title_of(cell),
            results.title_of(reference),
            cell.difference,
            cell.info.rotations,
            (reference, cell),
        )
        for cell in cells
        if cell.difference and (reference := results.reference_of(cell))
    ]
    if differences:
        lead = lead_figure(cells)
        section = difference_section(differences, lead, _grid_chart(results, cells, lead))
        section.findings += fairest_findings(results, cells)
        add_card_moves(section, results.manifest.game, differences)
        section.notes.append(
            "Each setup is played on the same deals as the one that it is compared with, which "
            "takes much of the luck out of the difference."
        )
        yield section
