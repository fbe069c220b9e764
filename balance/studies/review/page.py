"""What `balance review` says: the problems, what is fine, and what it could not tell."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Document, Finding, Section
from balance.report.sections.cards import card_sections
from balance.report.sections.replays import replay_sections
from balance.report.sections.roles import role_sections
from balance.report.sections.run import played_cells, run_document, warnings_for
from balance.report.sections.seats import seat_section
from balance.report.sections.shape import shape_section
from balance.runs.storage.command_lines import on_same_game
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.evidence import why_uninformative
from balance.stats.verdicts.marks import Severity
from balance.stats.verdicts.standings import peers_in, tried_peers
from balance.studies.common.fair_value_words import Verdict
from balance.studies.common.study import CardEdit, Studied
from balance.studies.review.flaws_page import flaw_findings
from balance.studies.review.luck_page import skill_sections
from balance.studies.review.result import PICKS_CELL, Review, ReviewAssessment
from balance.studies.review.ways_page import line_sections, lines_json

_MOST_SHOWN = 8
_FINE = {
    "seats": "the seats are fair",
    "difficulty": "it is neither always won nor always lost",
    "cards": "no card is far out of line",
    "length": "the length is steady",
    "ties": "ties are rare",
    "unfinished": "games finish",
    "runaway": "no leader runs away",
    "idle": "players stay involved",
    "luck": "skill counts",
    "strategy": "no line of cards is the only way to win",
}
_OPEN = {
    "seats": "whether the seats are fair",
    "difficulty": "whether it is too easy or too hard",
    "cards": "whether the cards are even",
    "length": "whether the length is steady",
    "ties": "whether ties are rare",
    "unfinished": "whether every game finishes",
    "runaway": "whether a leader runs away",
    "idle": "whether players stay involved",
    "luck": "how much skill counts",
    "strategy": "whether one line of cards is the only way to win",
}


def _where(assessment: ReviewAssessment, topic: str, counts: list[int]) -> str:
    """Nothing, if that is wherever the topic applies."""
    applies = [c for c in assessment.shown if topic in {m.topic for m in assessment.column(c)}]
    return f" with {say.player_counts(counts)}" if len(counts) < len(applies) else ""


def _is_random(assessment: ReviewAssessment) -> bool:
    return assessment.main.endswith("random")


def _only_random(results: Studied[Review], assessment: ReviewAssessment) -> Iterator[Finding]:
    if _is_random(assessment):
        line = on_same_game(results.manifest, results.cells[0].info, "review", same_bots=False)
        yield Finding(
            "Only random moves were played, which shows little: a card or a seat may be far better "
            "in the hands of someone who plays to win.",
            10,
            "strategy",
            severity=Severity.UNKNOWN.value,
            commands=[("Review it with the strongest player", line)] if line else [],
        )


def _unknown(assessment: ReviewAssessment) -> Iterator[tuple[str, list[int], list[str], str]]:
    """Each topic with an open mark, whatever else it has: its player counts, cards and question."""
    by_topic: dict[str, list[int]] = {}
    for cell in assessment.shown:
        marks = assessment.column(cell)
        flawed = {mark.topic for mark in marks if mark.severity.is_flaw}
        for topic in dict.fromkeys(m.topic for m in marks if m.severity is Severity.UNKNOWN):
            by_topic.setdefault(topic, []).extend([cell.info.players] * (topic not in flawed))
    usual, cards = assessment.cells[0].info.players, _cards_marked(assessment, Severity.UNKNOWN)
    if cards:
        verb, more = "are" if cards[1:] else "is", by_topic.get("cards", [])
        by_topic["cards"] = [count for count in more if count != usual]
        yield "cards", [usual], cards, f"whether {say.listed(cards)} {verb} fair"
    for topic, counts in by_topic.items():
        if counts:
            yield topic, counts, [], _OPEN[topic] + _where(assessment, topic, counts)


def _cards_marked(assessment: ReviewAssessment, severity: Severity) -> list[str]:
    return [mark.cards[0] for mark in assessment.cards if mark.severity is severity]


def _fine(assessment: ReviewAssessment) -> dict[str, list[int]]:
    """Not where other bots have a flaw that is listed."""
    flawed = {(p.worst.topic, count) for p in assessment.problems() for count in p.counts}
    found = assessment.topics(Severity.FINE).items()
    fine = {topic: [n for n in counts if (topic, n) not in flawed] for topic, counts in found}
    return {topic: counts for topic, counts in fine.items() if counts}


def _verdict(assessment: ReviewAssessment, findings: list[Finding], is_whole: bool) -> str:
    problems, watched = (
        sum(f.severity == s for f in findings) for s in (Severity.PROBLEM, Severity.WATCH)
    )
    parts = [counted(problems, "problem")] * bool(problems)
    parts += [f"{counted(watched, 'thing')} to watch"] * bool(watched)
    if not is_whole:
        return f"Stopped early, with {' and '.join(parts) + ' so far' if parts else 'no verdict'}."
    marks = {each: sum(map(len, assessment.topics(each).values())) for each in Severity}
    unsure, in_all = marks[Severity.UNKNOWN], sum(marks.values())
    cards = len(_cards_marked(assessment, Severity.UNKNOWN)), len(assessment.cards)
    for open_ones, whole, noun in ((unsure, in_all, "marks"), (*cards, "cards")):
        if not problems and 2 * open_ones > whole:
            so_far = f", with {parts[0]}" if parts else ""
            return f"No verdict yet: {open_ones} of {whole} {noun} are still open{so_far}."
    if not problems and _is_random(assessment):
        return f"No verdict: only random moves were played{f', with {parts[0]}' if parts else ''}."
    parts = parts if problems else ["No problem", *parts]
    return f"{', and '.join(parts)}{', worst first' if problems + watched > 1 else ''}."


def _way_on(results: Studied[Review]) -> str:
    if not results.complete:
        return "A whole review"
    most = results.manifest.scenario.get("n")
    is_capped = most and any(cell.games >= most for cell in results.cells)
    return "A larger --n" if is_capped else "More --minutes"


def _card_sections(results: Studied[Review], plain: list[CellResult]) -> Iterator[Section]:
    """Those that took an experiment are shown from its cells."""
    picks = [cell for cell in played_cells(results) if cell.info.variant == PICKS_CELL]
    every = peers_in(results.manifest.game)
    chosen = tried_peers(results.manifest.game, [cell.info for cell in picks])
    for cells, among in ((picks, chosen), (plain, [each for each in every if each not in chosen])):
        yield from card_sections(results, cells, among=among) if among else ()


def review_document(results: Studied[Review]) -> Document:
    cells, assessment = played_cells(results), ReviewAssessment(results, results.found)
    flaws = [finding for _, finding in flaw_findings(results, assessment)]
    plain = [cell for cell in cells if cell.info.variant is None]
    warnings = warnings_for(results, tells_unfinished=False)  # That is a problem of its own.
    if not plain:  # It stopped within its first few blocks.
        return run_document(results, [], "review", assessment, warnings=warnings)
    sections = [
        seat_section(results, plain),
        *role_sections(results, plain),
        *_card_sections(results, plain),
        *line_sections(results, cells[0]),
        shape_section(results, plain),
        *skill_sections(assessment),
        *replay_sections(results, cells[0]),
    ]
    for section in sections:
        section.findings = [replace(each, weight=0) for each in section.findings]
    top = Section("More to watch", [*flaws, *_only_random(results, assessment)])
    is_too_short = not flaws and cells[0].deals < FEWEST_DEALS and not why_uninformative(cells[0])
    verdict = "No verdict." if is_too_short else _verdict(assessment, flaws, results.complete)
    if not top.findings and not results.complete:
        text = "It stopped before it could say whether anything is wrong."
        top.findings.append(Finding(text, 1, severity=Severity.UNKNOWN.value))
    elif not top.findings and not is_too_short and verdict.startswith("No verdict"):
        text = "Nothing stands out so far, but most of what was asked is still open."
        top.findings.append(Finding(text, 1, severity=Severity.UNKNOWN.value))
    elif not top.findings:
        top.findings.append(
            Finding("There was no time for enough games.", 1, severity=Severity.UNKNOWN.value)
            if is_too_short
            else Finding("Nothing stands out in these games.", 1, severity=Severity.FINE.value)
        )
    document = run_document(results, [top, *sections], "review", assessment, warnings=warnings)
    document.verdict, document.leads_with_answer = verdict, False
    document.description = f"{document.description} The scorecard is for {assessment.main}.".strip()
    document.most_findings, document.terminal_tables = _MOST_SHOWN, 0
    # The scorecard shows what is fine in some setups only.
    passed = _fine(assessment)
    fine = [_FINE[topic] for topic in passed if not _where(assessment, topic, passed[topic])]
    if "cards" not in passed and (cards := _cards_marked(assessment, Severity.FINE)):
        fine.append(
            f"{len(cards)} of the {len(assessment.cards)} cards {'are' if cards[1:] else 'is'} fair"
        )
    if fine:
        document.remarks.append(("Fine", f"{say.capitalised(say.listed(fine, 8))}."))
    if unknown := [question for *_, question in _unknown(assessment)]:
        why = why_uninformative(cells[0]) or f"{_way_on(results)} may settle that"
        document.remarks.append(("Unsure", f"{say.capitalised('; '.join(unknown))}. {why}."))
    return document


def review_json(results: Studied[Review]) -> dict[str, Any]:
    assessment = ReviewAssessment(results, results.found)

    def entry(finding: Finding, counts: list[int], cards: list[str]) -> dict[str, Any]:
        return {
            "topic": finding.topic,
            "players": counts,
            "severity": finding.severity,
            "sentence": finding.text,
            "cards": cards,
            "details": dict(finding.details),
            "commands": [command for _, command in finding.commands],
        }

    problems = [entry(f, p.counts, [*p.worst.cards]) for p, f in flaw_findings(results, assessment)]
    every = [cell.info.players for cell in assessment.shown]
    problems += [entry(finding, every, []) for finding in _only_random(results, assessment)]
    for topic, counts, cards, question in _unknown(assessment):
        unknown = Finding(
            f"These games cannot tell {question}.", 0, topic, severity=Severity.UNKNOWN.value
        )
        problems.append(entry(unknown, counts, cards))
    fine = [{"topic": topic, "players": n} for topic, n in _fine(assessment).items()]
    fixes = [Verdict.on(each, results.cells[0]) for each in results.found.fair]
    return {
        "problems": problems,
        "fine": fine,
        "levels": assessment.levels,
        "judge": assessment.main,
        "cards": [
            {
                "card": mark.cards[0],
                "severity": mark.severity,
                "worth": mark.cell[f"card.{mark.cards[0]}.worth"].as_json(),
                "fair_value": next(
                    ({e.column: e.value} for e in fixes if e.is_a_fix and mark.cards[0] in e.cards),
                    None,
                ),
            }
            for mark in assessment.cards
        ],
        "lines": lines_json(results.found),
    }


def proposals(results: Studied[Review]) -> Iterator[CardEdit]:
    for each in (Verdict.on(found, results.cells[0]) for found in results.found.fair):
        for card in each.cards if each.is_a_fix else ():
            yield CardEdit(card=card, column=each.column, before=each.today, after=each.value)


def proposed_settings(results: Studied[Review]) -> dict[str, Any]:
    return dict(results.found.head_start.set) if results.found.head_start else {}
