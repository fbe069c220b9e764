"""What `balance compare` says of three or more runs: each step, and the whole way."""

from collections.abc import Sequence
from typing import Any

from balance.report import wording as say
from balance.report.card_words import TITLES, axis_of, legend
from balance.report.document import Document, Finding, Intervals, Lines, Rows, Section, Table
from balance.report.sections.card_changes import card_moves, spreads
from balance.report.sections.comparisons import lead_figure
from balance.report.stakes import stakes_of
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.standings import peers_in
from balance.studies.compare.page import comparison_document, comparison_json
from balance.studies.compare.two_runs import Comparison

_MOST_LINES = 5


def _followed(steps: Sequence[Comparison]) -> list[CellResult | None]:
    """The first cell that the first two runs share, in each run that has it."""
    cells: list[CellResult | None] = [steps[0].cells[0].before]
    for step in steps:
        cells.append(next((each.now for each in step.cells if each.before is cells[-1]), None))
    return cells


def _overview(steps: Sequence[Comparison], whole: Comparison) -> Section:
    game, runs = whole.now.manifest.game, [steps[0].before, *(step.now for step in steps)]
    changes = ["", *(say.listed(step.changes, 3) or "nothing" for step in steps)]
    played = [
        (f"{number}. {run.folder.name}", cell, change)
        for number, (run, cell, change) in enumerate(
            zip(runs, _followed(steps), changes, strict=True), 1
        )
        if cell
    ]
    names, cells = [each[0] for each in played], [each[1] for each in played]
    (name, words), stakes = lead_figure(cells), stakes_of(cells[0])
    ranked = [(peers, f) for peers in peers_in(game) if (f := peers.worth(*cells))]
    rows: Rows = [
        [
            run,
            stakes.level_entry(cell[name]),
            say.entry(cell["turns"]),
            say.percent_entry(cell["tie"]),
            *(say.entry(spreads(peers, figure, cell)[0], stakes.scale) for peers, figure in ranked),
            change,
        ]
        for run, cell, change in played
    ]
    columns = ["Run", say.capitalised(words), "Turns", "Ties"]
    columns += [*(f"Spread of the {peers.title}" for peers, _ in ranked), "What changed"]
    note = f"A spread is how far a typical card lies from its peers' average, in {stakes.units}."
    section = Section("Run by run")
    shares = [(run, cell[name]) for run, cell in zip(names, cells, strict=True)]
    fair = cells[0].par if cells[0].info.sides.is_contest else None
    section.figures += [
        Intervals(
            f"{say.capitalised(words)}, run by run", stakes.axis, shares, fair, scale=stakes.scale
        ),
        Table("Every run", columns, rows, note * bool(ranked), range(3)),
    ]
    moves = card_moves(game, cells[0], cells[-1], {})
    histories = {m.name: [cell[f"card.{m.name}.{m.figure}"] for cell in cells] for m in moves}

    def swing(card: str) -> float:
        values = [each.value for each in histories[card] if each.value is not None]
        return max(values) - min(values)

    if moves := sorted(moves, key=lambda move: -swing(move.name)):
        alike = [move.name for move in moves if move.figure == moves[0].figure][:_MOST_LINES]
        series = [(card, [*enumerate(histories[card], 1)]) for card in alike]
        rows = [
            [m.name, TITLES[m.figure], *map(stakes.gain_entry, histories[m.name])] for m in moves
        ]
        section.figures += [
            Lines(
                "The cards that moved most",
                axis_of(moves[0].figure, stakes),
                "Run",
                series,
                scale=stakes.scale,
            ),
            Table(
                "Every card, biggest moves first",
                ["Card", "Figure", *names],
                rows,
                legend([m.figure for m in moves], stakes),
            ),
        ]
    return section


def history_document(steps: Sequence[Comparison], whole: Comparison) -> Document:
    overall, documents = comparison_document(whole), [*map(comparison_document, steps)]
    overall.sections[0].title = "From first to last"
    sections = [_overview(steps, whole), *overall.sections]
    for step, document in zip(steps, documents, strict=True):
        section = document.sections[0]
        section.title = f"From {step.before.folder.name} to {step.now.folder.name}"
        section.findings = [Finding(each.text) for each in section.findings]
        section.figures = [
            Table(t.title, t.columns, t.rows, t.note)
            for t in section.figures
            if isinstance(t, Table)
        ]
        sections.append(section)
    return Document(
        f"{whole.now.manifest.game.title}: {len(steps) + 1} runs compared",
        f"From {whole.before.folder} to {whole.now.folder}",
        sections,
        [*dict.fromkeys(warning for each in documents for warning in each.warnings)],
        scorecard=overall.scorecard,
        remarks=[*dict.fromkeys(remark for each in documents for remark in each.remarks)],
        card_labels={k: v for each in documents for k, v in each.card_labels.items()},
    )


def history_json(steps: Sequence[Comparison], whole: Comparison) -> dict[str, Any]:
    return comparison_json(whole) | {"history": [*map(comparison_json, steps)]}
