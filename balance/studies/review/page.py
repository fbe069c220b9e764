"""What `balance review` says: the problems, what is fine, and what it could not tell."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from balance import shell
from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Document, Finding, Intervals, Section
from balance.report.sections.cards import card_sections
from balance.report.sections.problems import problem_findings
from balance.report.sections.replays import replay_sections
from balance.report.sections.roles import role_sections
from balance.report.sections.run import played_cells, run_document, warnings_for
from balance.report.sections.seats import seat_section
from balance.report.sections.shape import shape_section
from balance.report.stakes import WINS, stakes_of
from balance.runs.storage.command_lines import on_same_game
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.verdicts.evidence import why_uninformative
from balance.stats.verdicts.marks import Severity
from balance.stats.verdicts.problems import Problem, skill_share
from balance.studies.common.study import Studied
from balance.studies.review.fix_searches import search_file
from balance.studies.review.result import PICKS_CELL, SKILL_CELL, Review, ReviewAssessment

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
}
_SUBJECTS = {
    "seat": "the uneven seats",
    "role": "the uneven roles",
    "too easy": "the easy wins",
    "too hard": "the hopeless odds",
    "strong": "these strong cards",
    "weak": "these weak cards",
    "dead": "these dead cards",
    "long": "the long games",
    "drags": "the games that drag",
    "ties": "the ties",
    "unfinished": "the endless games",
    "runaway": "the runaway leader",
    "no choice": "the turns with no choice",
    "left behind": "the hopeless positions",
}


def _stronger_play(assessment: ReviewAssessment, problem: Problem) -> str:
    mark, stronger = problem.worst, assessment.stronger_than(problem.worst)
    level, subject = mark.cell.info.labels[0], _SUBJECTS.get(mark.kind)
    if not subject:
        return ""
    if level != assessment.main:
        is_weaker = assessment.is_weaker(mark.cell.info)
        return f"Only {'weaker' if is_weaker else 'stronger'} bots ({level}) have {subject}."
    if stronger is None:
        return f"There is no bot stronger than {level} to test {subject} with."
    who = f"stronger bots ({assessment.levels[-1]})"
    if stronger.severity.is_flaw and mark.cards and not {*mark.cards[:3]} & {*stronger.cards}:
        return f"For {who} it is other cards: {say.listed(stronger.cards, 3)}."
    return {
        Severity.FINE: f"No: {who} are spared {subject}.",
        Severity.UNKNOWN: f"Too few games to tell whether {who} have {subject}.",
    }.get(stronger.severity, f"Yes: {who} also have {subject}.")


def _flaws(
    results: Studied[Review], assessment: ReviewAssessment
) -> Iterator[tuple[Problem, Finding]]:
    cures = {
        kind: [("Search the settings for a cure", shell.join(["balance", "suggest", str(file)]))]
        for kind in results.found.searches
        if (file := results.store.folder and search_file(results.folder, kind))
    }
    for problem, finding in problem_findings(assessment, cures=cures):
        holds = [("Holds?", text)] if (text := _stronger_play(assessment, problem)) else []
        yield problem, replace(finding, details=[*holds, *finding.details])


def _where(assessment: ReviewAssessment, topic: str, counts: list[int]) -> str:
    """Nothing, if that is wherever the topic applies."""
    applies = [c for c in assessment.shown if topic in {m.topic for m in assessment.column(c)}]
    return f" with {say.player_counts(counts)}" if len(counts) < len(applies) else ""


def _only_random(results: Studied[Review], assessment: ReviewAssessment) -> Iterator[Finding]:
    if not assessment.main.endswith("random"):
        return
    cell, others = results.cells[0].info, results.found.others
    commands = [
        (
            "Train a player, and then review again",
            on_same_game(results.manifest, cell, "learn", same_bots=False),
        )
    ]
    if others:
        command = on_same_game(results.manifest, cell, "review").replace(" --strategy random", "")
        commands.append(
            ("Or use one of yours", command and f"{command} --strategy {shell.join(others[:1])}")
        )
    yield Finding(
        "Only random moves were played, which shows little: a card or a seat may be far better in "
        "the hands of someone who plays to win. Get a better player with `balance learn`, or write "
        "a strategy called expert.",
        10,
        "strategy",
        severity=Severity.UNKNOWN.value,
        commands=[each for each in commands if each[1]],
    )


def _skill_and_luck(assessment: ReviewAssessment) -> Iterator[Section]:
    section = Section("Skill and luck")
    matches = [
        c for c in assessment.cells if c.info.variant == SKILL_CELL and c.deals >= FEWEST_DEALS
    ]
    if matches and not matches[0].info.sides.have_rivals:
        players = matches[0].info.players
        plain = [
            c for c in assessment.cells if c.info.variant is None and c.info.players == players
        ]
        rows = [(c.info.labels[0], c["win"]) for c in (*plain, *matches)]
        told = say.listed(f"{say.rounded_percent(share.value)} for {name}" for name, share in rows)
        chart = Intervals("What better play wins", WINS.axis, rows, None)
        section.findings.append(Finding(f"The table wins {told}.", chart=chart))
    elif matches:
        rows = [(" against ".join(dict.fromkeys(c.info.labels)), skill_share(c)) for c in matches]
        stakes, fair = stakes_of(matches[0]), matches[0].par
        told = say.listed(f"{stakes.rounded(share.value)} for {name}" for name, share in rows)
        chart = Intervals(
            f"What better play {stakes.verb}", stakes.axis, rows, fair, "even", stakes.scale
        )
        noun = "share of the wins" if stakes is WINS else "score"
        text = f"The better player's {noun} is {told}, where {stakes.rounded(fair)} is even."
        section.findings.append(Finding(text, chart=chart))
    for cell in (c for c in assessment.cells if c.info.sources and c.deals >= FEWEST_DEALS):
        rows = [(name, cell[f"chance.{name}.share"]) for name in cell.info.sources]
        if rows := sorted(
            (r for r in rows if r[1].value is not None), key=lambda r: -(r[1].value or 0)
        ):
            shares = (f"{name} {min(max(e.value or 0, 0), 1):.0%}" for name, e in rows)
            chart = Intervals(
                "Where the luck comes from", "Share of the outcome decided (%)", rows, None
            )
            text = (
                f"Of {'who wins between equals' if cell.info.sides.is_contest else 'the result'}, "
                "each source of chance alone decides: "
                f"{say.listed(shares, 8)}."
            )
            section.findings.append(Finding(text, chart=chart))
            section.notes.append(
                "Each deal was played again with new luck in all but one source. What no source "
                "decides alone comes from how they combine, and from the bots' own coin flips."
            )
    if section.findings:
        yield section


def _unknown(assessment: ReviewAssessment) -> Iterator[tuple[str, list[int], str]]:
    """Each open topic, its player counts, and the question."""
    for topic, counts in assessment.topics(Severity.UNKNOWN).items():
        yield topic, counts, _OPEN[topic] + _where(assessment, topic, counts)


def _verdict(findings: list[Finding], is_whole: bool) -> str:
    problems, watched = (
        sum(f.severity == s for f in findings) for s in (Severity.PROBLEM, Severity.WATCH)
    )
    parts = [counted(problems, "problem")] if problems else ["No problem"] * is_whole
    parts += [f"{counted(watched, 'thing')} to watch"] if watched else []
    if not is_whole:
        return f"Stopped early, with {' and '.join(parts) + ' so far' if parts else 'no verdict'}."
    return f"{', and '.join(parts)}{', worst first' if problems + watched > 1 else ''}."


def _way_on(results: Studied[Review]) -> str:
    if not results.complete:
        return "A whole review"
    most = results.manifest.scenario.get("n")
    is_capped = most and any(cell.games >= most for cell in results.cells)
    return "A larger --n" if is_capped else "More --minutes"


def review_document(results: Studied[Review]) -> Document:
    cells, assessment = played_cells(results), ReviewAssessment(results, results.found)
    flaws = [finding for _, finding in _flaws(results, assessment)]
    plain = [cell for cell in cells if cell.info.variant is None]
    picks = [cell for cell in cells if cell.info.variant == PICKS_CELL]
    picks.sort(key=lambda cell: cell.info.labels[0] != assessment.main)
    warnings = warnings_for(results, tells_unfinished=False)  # That is a problem of its own.
    if not plain:  # It stopped within its first few blocks.
        return run_document(results, [], "review", assessment, warnings=warnings)
    sections = [
        seat_section(results, plain),
        *role_sections(results, plain),
        *card_sections(results, picks or plain),
        shape_section(results, plain),
        *_skill_and_luck(assessment),
        *replay_sections(results, cells[0]),
    ]
    for section in sections:
        section.findings = [replace(each, weight=0) for each in section.findings]
    top = Section("More to watch", [*flaws, *_only_random(results, assessment)])
    is_too_short = not flaws and cells[0].deals < FEWEST_DEALS and not why_uninformative(cells[0])
    if not top.findings and not results.complete:
        text = "It stopped before it could say whether anything is wrong."
        top.findings.append(Finding(text, 1, severity=Severity.UNKNOWN.value))
    elif not top.findings:
        top.findings.append(
            Finding("There was no time for enough games.", 1, severity=Severity.UNKNOWN.value)
            if is_too_short
            else Finding("Nothing stands out in these games.", 1, severity=Severity.FINE.value)
        )
    document = run_document(results, [top, *sections], "review", assessment, warnings=warnings)
    document.verdict, document.leads_with_answer = (
        "No verdict." if is_too_short else _verdict(flaws, results.complete),
        False,
    )
    document.description = f"{document.description} The figures are for {assessment.main}.".strip()
    document.most_findings, document.terminal_tables = _MOST_SHOWN, 0
    # The scorecard shows what is fine in some setups only.
    passed = assessment.topics(Severity.FINE)
    fine = [_FINE[topic] for topic in passed if not _where(assessment, topic, passed[topic])]
    if fine:
        document.remarks.append(("Fine", f"{say.capitalised(say.listed(fine, 8))}."))
    if unknown := [question for _, _, question in _unknown(assessment)]:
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

    problems = [entry(f, p.counts, [*p.worst.cards]) for p, f in _flaws(results, assessment)]
    every = [cell.info.players for cell in assessment.shown]
    problems += [entry(finding, every, []) for finding in _only_random(results, assessment)]
    for topic, counts, question in _unknown(assessment):
        unknown = Finding(
            f"These games cannot tell {question}.", 0, topic, severity=Severity.UNKNOWN.value
        )
        problems.append(entry(unknown, counts, []))
    fine = [{"topic": topic, "players": n} for topic, n in assessment.topics(Severity.FINE).items()]
    return {"problems": problems, "fine": fine, "levels": assessment.levels}
