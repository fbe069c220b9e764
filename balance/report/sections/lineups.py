"""Which strategy of a mixed line-up does best?"""

from collections.abc import Iterator

from balance.report import wording as say
from balance.report.document import Finding, Intervals, Rows, Section, Table
from balance.report.stakes import WINS, stakes_of
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import Verdict, judge
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.evidence import why_uninformative

_MOST_CHART_ROWS = 40
_MOST_SENTENCES = 4


def _strategy_verdict(cell: CellResult, wins: dict[str, Estimate], best: str, cells: int) -> str:
    if reason := why_uninformative(cell):
        return f" {reason}, so they cannot show which strategy is stronger."
    edges = {label: cell.label_edge(label).over(cell.unit) for label in wins}
    size = cells * (len(wins) if len(wins) > 2 else 1)
    judged = {label: judge(edge, size) for label, edge in edges.items()}
    clear = [label for label, each in judged.items() if each.verdict is Verdict.MATTERS]
    unsure = [label for label, each in judged.items() if each.verdict is Verdict.UNSETTLED]
    if clear:
        others = [
            f"{label} takes {stakes_of(cell).level(wins[label])}" for label in wins if label != best
        ]
        return f" {say.listed(others, 7)}." if len(wins) > 2 else ""
    if best in unsure:
        return f" {say.whether_it_matters(edges[best], judged[best], cell.info.rotations)}"
    if unsure:
        open_ones = [judged[label] for label in unsure]
        return f" {say.too_few('call them evenly matched', open_ones, cell.info.rotations)}"
    return " The strategies are evenly matched."


def strategy_sections(results: Results, cells: list[CellResult]) -> Iterator[Section]:
    mixed = [cell for cell in cells if cell.info.is_mixed and cell.info.sides.have_rivals]
    if not mixed:
        return
    section, rows = Section("Strategies"), []
    table: Rows = []
    stakes = stakes_of(mixed[0])
    for cell in mixed:
        wins = {label: cell[cell.info.label_figure(label)] for label in cell.info.labels}
        best = max(wins, key=lambda label: wins[label].value or 0)
        title, rivals = results.title_of(cell), say.listed(each for each in wins if each != best)
        each_seat = " in each of its seats" * (
            cell.info.labels.count(best) > 1 and not cell.info.as_partners
        )
        result = stakes.level(wins[best])
        result = f"takes {result} of the wins" if stakes is WINS else f"scores {result}"
        text = (
            f"{best} {result}{each_seat} against {rivals}"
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
                [
                    title,
                    label,
                    say.percent_entry(cell[f"win.{label}"]),
                    say.entry(cell[f"score.{label}"]),
                ]
            )
    pars = {cell.par for cell in mixed}
    fair = pars.pop() if len(pars) == 1 else None
    title = f"What each strategy {stakes.verb}, for each seat that it holds"
    section.figures.append(
        Intervals(title, stakes.axis, rows[:_MOST_CHART_ROWS], fair, "even", stakes.scale)
    )
    section.figures.append(Table("Strategies", ["Setup", "Strategy", "Wins", "Score"], table))
    yield section
