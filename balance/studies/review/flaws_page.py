"""Each problem of a review, with whether other bots have it, and any fix that was measured."""

from collections.abc import Iterator
from dataclasses import replace

from balance import shell
from balance.notation import write_value
from balance.report import wording as say
from balance.report.document import Finding
from balance.report.sections.problems import problem_findings
from balance.stats.verdicts.marks import CARD_KINDS, Mark, Severity
from balance.stats.verdicts.problems import Problem
from balance.studies.common.fair_value_words import Verdict, side_effects
from balance.studies.common.study import Studied
from balance.studies.review.fix_searches import search_file
from balance.studies.review.result import Review, ReviewAssessment
from balance.studies.review.ways_page import tellers

_SUBJECTS = {
    "seat": "the uneven seats",
    "role": "the uneven roles",
    "too easy": "the easy wins",
    "too hard": "the hopeless odds",
    "strong": "these strong cards",
    "weak": "these weak cards",
    "dead": "these dead cards",
    "bargain": "these strong cards",
    "overpriced": "these weak cards",
    "long": "the long games",
    "drags": "the games that drag",
    "ties": "the ties",
    "unfinished": "the endless games",
    "runaway": "the runaway leader",
    "no choice": "the turns with no choice",
    "left behind": "the hopeless positions",
}


def _other_players(assessment: ReviewAssessment, mark: Mark) -> str:
    """Whether it holds with the strongest bots, or else with the main ones or the next below."""
    level, levels, subject = mark.cell.info.labels[0], assessment.levels, _SUBJECTS.get(mark.kind)
    other = assessment.main if level != assessment.main else levels[-1]
    other = levels[-2] if other == level and levels[1:] else other
    if not subject or other == level or not (there := assessment.at_level(mark, other)):
        return ""
    who = f"{'weaker' if levels.index(other) < levels.index(level) else 'stronger'} bots ({other})"
    if there.severity.is_flaw and mark.cards and not {*mark.cards[:3]} & {*there.cards}:
        return f"For {who} it is other cards: {say.listed(there.cards, 3)}."
    return {
        Severity.FINE: f"No: {who} are spared {subject}.",
        Severity.UNKNOWN: f"Too few games to tell whether {who} have {subject}.",
    }.get(there.severity, f"Yes: {who} also have {subject}.")


def _fair_values(assessment: ReviewAssessment, mark: Mark) -> list[Verdict]:
    is_main = mark.kind in CARD_KINDS and mark.cell.info.labels == assessment.cells[0].info.labels
    found = (Verdict.on(each, mark.cell) for each in assessment.review.fair if is_main)
    return [each for each in found if {*each.cards} & {*mark.cards}]


def _measured_fix(assessment: ReviewAssessment, mark: Mark) -> str:
    """Nothing is offered that was not played, and found to be better."""
    if mark.kind == "seat" and (found := assessment.review.head_start):
        ((setting, values),) = found.set.items()
        before, after = (
            say.rounded_percent(each.value, True) for each in found.figures["seat_1_win"]
        )
        return (
            f"With {say.players_in(assessment.cells[0].info)}, {setting}={write_value(values)} "
            f"takes seat 1's wins from {before} to {after}. "
            f"{side_effects('It', found.figures, 'seat_1_win')}"
        )
    alike: dict[str, list[str]] = {}
    for each in (each for each in _fair_values(assessment, mark) if each.is_a_fix):
        alike.setdefault(side_effects("", each.side_effects), []).append(
            f"{each.names} at {each.value}"
        )
    return " ".join(
        f"{say.listed(tried, len(tried))} proved fairer in play."
        + f" {'Each of those' if tried[1:] else 'That'}{effects}" * bool(effects)
        for effects, tried in alike.items()
    )


def flaw_findings(
    results: Studied[Review], assessment: ReviewAssessment
) -> Iterator[tuple[Problem, Finding]]:
    cures = {
        kind: [("Search the settings for a cure", shell.join(["balance", "suggest", str(file)]))]
        for kind in results.found.searches
        if (file := results.store.folder and search_file(results.folder, kind))
    }
    for problem, finding in problem_findings(
        assessment, cures=cures, tellers=tellers(results.found)
    ):
        mark, details = problem.worst, dict(finding.details)
        details = {"Holds?": _other_players(assessment, mark), "Why": "", "Fix": ""} | details
        details["Fix"] = _measured_fix(assessment, mark) or details["Fix"]
        fixes = [each for each in _fair_values(assessment, mark) if each.is_a_fix]
        text, _, also = finding.text.partition(" Also ")
        text += f" {'; '.join(each.advice for each in fixes)}." * bool(fixes)
        text += f" Also {also}" * bool(also)
        yield (
            problem,
            replace(finding, text=text, details=[each for each in details.items() if each[1]]),
        )
