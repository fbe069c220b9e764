"""What `balance suggest` says."""

from typing import Any

from balance import shell
from balance.report import wording as say
from balance.report.document import Document, Finding, Intervals, Rows, Section, Table
from balance.report.sections.run import run_document
from balance.report.sections.seats import shares
from balance.report.stakes import stakes_of
from balance.stats.estimators.drift import Outcome
from balance.stats.estimators.intervals import Estimate
from balance.studies.common.goals import Goal
from balance.studies.common.study import Studied
from balance.studies.suggest.result import (
    UNCHANGED,
    Suggestions,
    cells_of,
    outcome_of,
    scenario_file,
)

_WORDS = {
    Outcome.PASS: "meets the goals",
    Outcome.INCONCLUSIVE: "is too close to call",
    Outcome.FAIL: "misses",
}


def _ranked(results: Studied[Suggestions]) -> list[tuple[str, int]]:
    """Names and file numbers: those that meet the goals, smallest first, then the nearest."""
    names = list(results.found.candidates)

    def rank(name: str) -> tuple[int, float]:
        outcome, found = outcome_of(results, name)
        return list(Outcome).index(outcome), sum(goal.miss(figure) for goal, figure in found)

    return [(name, names.index(name) + 1) for name in sorted(names, key=rank)]


def _hardest(found: list[tuple[Goal, Estimate]]) -> tuple[Goal, Estimate]:
    return max(
        found,
        key=lambda each: (
            abs(2 * (each[1].value or 0) - each[0].low - each[0].high)
            / (each[0].high - each[0].low)
        ),
    )


def _told(results: Studied[Suggestions], goal: Goal, figure: Estimate) -> str:
    scale, unit = say.scale_of(results.kind_of(goal.figure))
    return (
        f"{goal.figure} is {say.amount(figure, unit, scale)}, for a goal of {goal.low * scale:g} "
        f"to {goal.high * scale:g}{unit}"
    )


def _finding(results: Studied[Suggestions], name: str, weight: float) -> Finding:
    outcome, found = outcome_of(results, name)
    cell = cells_of(results, name)[0]
    change = cell.difference or {}
    effects = (
        [f"length {say.quantity(change['turns'], 'turn', signed=True)}"]
        if "turns" in change
        else []
    )
    effects += (
        [f"ties {say.percentage_points(change['tie'], signed=True)}"]
        if "tie" in change and cell.info.sides.is_contest
        else []
    )
    who = f"The {'teams' if cell.info.teams else 'seats'} {stakes_of(cell).verb[:-1]}"
    who = "The table wins" if cell.info.outcome == "together" else who
    seats = ", ".join(stakes_of(cell).level_entry(share).text for share in shares(cell))
    return Finding(
        f"{name} {_WORDS[outcome]}: {_told(results, *_hardest(found))}. Side effects: "
        f"{say.listed(effects)}. {who} {seats}.",
        weight,
    )


def suggest_document(results: Studied[Suggestions]) -> Document:
    ranked, tried = _ranked(results), results.found.tried
    none = f"None of the {tried:,} edits tried" if tried > 1 else "No edit tried"
    as_it_is, found = outcome_of(results, UNCHANGED)
    best, standing = outcome_of(results, ranked[0][0])[0], _told(results, *_hardest(found))
    lead = {
        Outcome.PASS: f"The smallest edit found that meets the goals is {ranked[0][0]}.",
        Outcome.INCONCLUSIVE: (
            f"{none} clearly meets the goals; a larger --budget may settle it. The nearest follow."
        ),
        Outcome.FAIL: f"{none} meets the goals. The nearest follow.",
    }[best]
    lead = "The game already meets the goals." if as_it_is is Outcome.PASS else lead
    section = Section("Suggestions", [Finding(f"{lead} As it is, {standing}.", 100)])
    section.findings += [
        _finding(results, name, 10 - place) for place, (name, _) in enumerate(ranked)
    ]
    section.notes.append(
        "Every figure here was measured after the search, on deals that it had not seen."
    )
    goal, names = _hardest(found)[0], [UNCHANGED, *(name for name, _ in ranked)]
    figures = [(name, cells_of(results, name)[goal.cell][goal.figure]) for name in names]
    scale, unit = say.scale_of(results.kind_of(goal.figure))
    section.figures.append(
        Intervals(
            f"{goal.figure} under each edit; the goal is shaded",
            "Share (%)" if unit else "Value",
            figures,
            None,
            scale=scale,
            band=(goal.low, goal.high),
        )
    )
    rows: Rows = [
        [name, _WORDS[outcome_of(results, name)[0]], str(scenario_file(results.folder, number))]
        for name, number in ranked
    ]
    section.figures.append(
        Table(
            "Scenarios ready to run", ["Edit", "Verdict", "Scenario"], rows, terminal_columns=(0, 2)
        )
    )
    section.commands.append(
        ("To play the first", shell.join(["balance", "sweep", str(rows[0][2])]))
    )
    return run_document(results, [section], "suggested fixes")


def suggest_json(results: Studied[Suggestions]) -> dict[str, Any]:
    suggestions = [
        {
            "set": results.found.candidates[name],
            "verdict": outcome_of(results, name)[0],
            "scenario": str(scenario_file(results.folder, number)),
            "cells": [cell.info.cell for cell in cells_of(results, name)],
        }
        for name, number in _ranked(results)
    ]
    met = Outcome.PASS in (suggestions[0]["verdict"], outcome_of(results, UNCHANGED)[0])
    return {"met": met, "tried": results.found.tried, "suggestions": suggestions}


def proposed_settings(results: Studied[Suggestions]) -> dict[str, Any]:
    """The best, unless it clearly misses the goals or the game meets them as it is."""
    best = _ranked(results)[0][0]
    is_needed = outcome_of(results, UNCHANGED)[0] is not Outcome.PASS
    is_a_fix = is_needed and outcome_of(results, best)[0] is not Outcome.FAIL
    return results.found.candidates[best] if is_a_fix else {}
