"""Every topic of a run, with its flaws first."""

from collections.abc import Sequence
from dataclasses import replace

from balance.report.document import Commands, Document, Section
from balance.report.sections.cards import card_sections
from balance.report.sections.comparisons import comparison_sections
from balance.report.sections.lineups import strategy_sections
from balance.report.sections.luck import luck_sections
from balance.report.sections.problems import problem_findings
from balance.report.sections.questions import peers_asked_about, question_of
from balance.report.sections.replays import replay_sections
from balance.report.sections.roles import role_sections
from balance.report.sections.run import played_cells, run_document
from balance.report.sections.seats import seat_section
from balance.report.sections.shape import shape_section
from balance.stats.metrics.results import Results
from balance.stats.verdicts.problems import Assessment

_ANSWERS = 20.5
"""A finding above this weight answers what was asked, and comes before any flaw."""


def overview(
    results: Results,
    leading: Sequence[Section],
    for_seats: Commands = (),
    for_cards: Commands = (),
) -> Document:
    """After the study's own sections, and with its commands under the seats and the cards."""
    cells = played_cells(results)
    assessment = Assessment(results)
    focus = Assessment(results, only=peers) if (peers := peers_asked_about(results)) else assessment
    flaws = Section("More to watch", [found for _, found in problem_findings(focus)])
    seats = seat_section(results, cells)
    seats.commands += for_seats
    sections = [
        *leading,
        *strategy_sections(results, cells),
        *comparison_sections(results, cells),
        seats,
        *role_sections(results, cells),
        *luck_sections(results, cells),
        *card_sections(results, cells, for_cards),
        shape_section(results, cells),
        *replay_sections(results, cells[0]),
    ]
    # A flaw says in plain words what these would say again in figures.
    question = question_of(results)
    told = {each.topic for each in flaws.findings} - {question and question.about}
    for section in sections:
        section.findings = [
            replace(each, weight=0) if each.topic in told and each.weight < _ANSWERS else each
            for each in section.findings
        ]
    document = run_document(results, [flaws, *sections], assessment=assessment, question=question)
    document.leads_with_answer = (
        bool(document.findings) and document.findings[0][0].weight > _ANSWERS
    )
    return document
