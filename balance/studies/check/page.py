"""A check that explains itself: as a document, as text and as JSON."""

from collections.abc import Sequence
from typing import Any

from balance.plurals import counted, plural
from balance.report import wording as say
from balance.report.card_words import card_labels
from balance.report.data import cell_json
from balance.report.document import Document, Entry, Finding, Intervals, Section, Table
from balance.report.sections.run import warnings_for
from balance.report.trust import trust_remarks
from balance.stats.estimators.drift import Outcome, worst
from balance.stats.estimators.intervals import Estimate
from balance.studies.check.baseline import baseline_path
from balance.studies.check.cards_page import card_drifts, card_lines, moved_cards
from balance.studies.check.run import Check, Judged
from balance.text import inert

MOST_LISTED = 12
_BEFORE_HEADLINES = 10
COLUMNS = ("Setup", "Figure", "Before", "Now", "Difference", "Allowed", "Verdict")


def _scale(check: Check, judged: Judged) -> tuple[float, str]:
    return say.scale_of(check.results.kind_of(judged.figure))


def allowed(check: Check, judged: Judged) -> str:
    gate, (scale, unit) = judged.gate, _scale(check, judged)
    if gate.before:
        size = f"{gate.high * scale:.3g}"
        return f"\u00b1{size} {plural('point', float(size))}" if unit else f"\u00b1{size}"
    return f"{gate.low * scale:g}{unit} to {gate.high * scale:g}{unit}"


def explain(check: Check, judged: Judged) -> str:
    (scale, unit), ruling, before = _scale(check, judged), judged.ruling, judged.gate.before
    name = f"{judged.figure} ({check.results.cells[judged.cell].info.identity})"
    if ruling.now.value is None:
        return f"{name} is no longer defined."
    if before is None:
        return (
            f"{name} is {say.amount(ruling.judged, unit, scale)}; it is expected from "
            f"{allowed(check, judged)}."
        )
    change = (
        say.quantity(ruling.judged, "point", scale, signed=True)
        if unit
        else say.amount(ruling.judged, signed=True)
    )
    was, now = (say.entry(each, scale, unit).text for each in (before, ruling.now))
    return (
        f"{name} was {was} and is now {now}: a difference of {change}, against a tolerance of "
        f"{allowed(check, judged)}."
    )


def troubles(check: Check) -> list[Judged]:
    """Failures first, cards before the rest. After an update, what moved beyond tolerance."""
    wanted = [Outcome.FAIL] if check.updated else [Outcome.FAIL, Outcome.INCONCLUSIVE]
    cards = [drift.judged for drift in card_drifts(check)]
    judged = cards + [each for each in check.judged if each not in cards]
    return [each for outcome in wanted for each in judged if each.ruling.outcome is outcome]


def headline(check: Check) -> str:
    count, games = (
        counted(len(check.judged), "figure"),
        sum(c.games for c in check.results.cells),
    )
    if check.updated:
        compared = any(each.ruling.judged.value is not None for each in check.judged)
        moved = (
            f" {len(troubles(check))} clearly moved beyond tolerance since the old one."
            if compared
            else ""
        )
        return f"Wrote {baseline_path(check.path)}: {count} from {games:,} games.{moved}"
    bad = sum(each.ruling.outcome is check.outcome for each in check.judged)
    summary = {
        Outcome.PASS: f"all {count} hold",
        Outcome.FAIL: f"{bad} of {count} failed",
        Outcome.INCONCLUSIVE: f"{bad} of {count} could not be settled",
    }
    return f"{check.outcome.upper()} {check.path}: {summary[check.outcome]}, on {games:,} games."


def advice(check: Check) -> list[tuple[str, str]]:
    drifted = any(each.gate.before or each.is_new_card for each in troubles(check))
    if check.updated or not drifted:
        return []
    first = "Make the edit in the scenario or the sheets. Then, to" if check.what_if else "To"
    purpose = f"{first} accept the change"
    if check.outcome is Outcome.INCONCLUSIVE:
        purpose = "Raise `budget`, or widen the tolerance, to settle it. Or accept it as it is"
        purpose += ", once the edit is in the scenario or the sheets" * bool(check.what_if)
    return [(purpose, check.update_command)]


def lines_of(check: Check) -> list[str]:
    """All that a reader of a CI log needs."""
    found = troubles(check)
    lines = card_lines(check)
    lines += [
        f"{'moved' if check.updated else each.ruling.outcome}: {explain(check, each)}"
        for each in found[:MOST_LISTED]
    ]
    lines += [f"and {len(found) - MOST_LISTED} more."] if len(found) > MOST_LISTED else []
    if check.changes:
        lines.append(f"Since the baseline: {say.listed(check.changes, MOST_LISTED)}.")
    elif found and any(each.gate.before for each in found):
        lines.append("No card, setting, strategy or rule differs from the baseline's.")
    return lines


def check_text(checks: Sequence[Check]) -> str:
    return "\n".join(
        inert(line)
        for check in checks
        for line in (
            headline(check),
            *lines_of(check),
            *(f"{label}: {text}" for label, text in trust_remarks(check.results.manifest)),
            *(f"{why}:\n  {command}" for why, command in advice(check)),
        )
    )


def figure_row(check: Check, judged: Judged) -> list[Entry | str]:
    (scale, unit), ruling = _scale(check, judged), judged.ruling
    change = say.entry(ruling.judged, scale, signed=True) if judged.gate.before else ""
    before = say.entry(judged.gate.before, scale, unit) if judged.gate.before else ""
    title = check.results.title_of(check.results.cells[judged.cell])
    return [
        title,
        judged.figure,
        before,
        say.entry(ruling.now, scale, unit),
        change,
        allowed(check, judged),
        str(ruling.outcome),
    ]


def _charts(check: Check) -> list[Intervals]:
    known = [
        each for each in check.judged if each.gate.before and each.ruling.judged.value is not None
    ]
    known.sort(key=lambda each: -abs(each.ruling.judged.value or 0) / each.gate.high)

    def label(each: Judged) -> str:
        return (
            f"{each.cell}: " if len(check.results.cells) > 1 else ""
        ) + each.figure.removeprefix("card.").removesuffix(".worth")

    def in_tolerances(each: Judged) -> Estimate:
        found = each.ruling.judged
        value, low, high = ((x or 0) / each.gate.high for x in (found.value, found.low, found.high))
        return Estimate(value, low, high)

    rates = [each for each in known if _scale(check, each)[1]][:6]
    pairs = [
        (f"{label(e)}, {when}", x)
        for e in rates
        for when, x in (("before", e.gate.before), ("now", e.ruling.now))
        if x
    ]
    failed = frozenset(map(label, troubles(check)))
    changes = [(label(each), in_tolerances(each)) for each in known[: 2 * MOST_LISTED]]
    charts = [
        Intervals(
            "The largest changes. A figure passes inside the shaded band",
            "Change, in tolerances",
            changes,
            0,
            "no change",
            1,
            failed,
            (-1, 1),
        ),
        Intervals(
            "The shares that moved most, before and now (diamonds)",
            "Share (%)",
            pairs,
            None,
            marked=frozenset(name for name, _ in pairs[1::2]),
        ),
    ]
    return [chart for chart in charts if chart.rows]


def check_warnings(check: Check) -> list[str]:
    return [*check.warnings, *warnings_for(check.results)]


def overall(checks: Sequence[Check]) -> Outcome:
    return worst([check.outcome for check in checks])


def check_document(checks: Sequence[Check]) -> Document:
    sections = []
    for check in checks:
        section = Section(
            str(check.path),
            [Finding(headline(check), 1 + list(Outcome).index(check.outcome))],
            commands=advice(check),
        )
        section.findings += map(Finding, lines_of(check))
        note = (
            "A difference's interval is widened for the number of figures and looks, and counts "
            "the baseline's own noise."
        )
        section.figures = [
            *_charts(check),
            Table(
                "Gated figures", COLUMNS, [figure_row(check, each) for each in check.judged], note
            ),
        ]
        if moved := moved_cards(check, _BEFORE_HEADLINES + section.findings[0].weight):
            section.findings.insert(0, moved[0])
            section.figures.insert(0, moved[1])
        sections.append(section)
    warnings = dict.fromkeys(warning for check in checks for warning in check_warnings(check))
    return Document(
        f"Balance check: {overall(checks)}",
        counted(len(checks), "scenario"),
        sections,
        list(warnings),
        remarks=trust_remarks(*(check.results.manifest for check in checks)),
        card_labels=card_labels(*(check.results.manifest for check in checks)),
    )


def _figure_json(judged: Judged) -> dict[str, Any]:
    gate, ruling = judged.gate, judged.ruling
    return {
        "cell": judged.cell,
        "figure": judged.figure,
        "verdict": ruling.outcome,
        "now": ruling.now.as_json(),
        "before": gate.before.as_json() if gate.before else None,
        "difference": ruling.judged.as_json() if gate.before else None,
        "tolerance": gate.high if gate.before else None,
        "expected": None if gate.before else [gate.low, gate.high],
    }


def check_json(checks: Sequence[Check]) -> dict[str, Any]:
    scenarios, cells = [], []
    for check in checks:
        own: list[dict[str, Any]] = [
            cell_json(check.results, cell) | {"scenario": str(check.path)}
            for cell in check.results.cells
        ]
        for each in check.judged if not check.updated else ():
            figure = own[each.cell]["metrics"].setdefault(each.figure, Estimate(None).as_json())
            figure["verdict"] = worst([each.ruling.outcome, figure.get("verdict", Outcome.PASS)])
        cells += own
        scenarios.append(
            {
                "scenario": str(check.path),
                "game": check.results.manifest.game.name,
                "baseline": str(baseline_path(check.path)),
                "verdict": check.outcome,
                "updated": check.updated,
                "changes": check.changes,
                "cards": [*dict.fromkeys(each.card for each in card_drifts(check))],
                "figures": [_figure_json(each) for each in check.judged],
            }
        )
    games = {each["game"] for each in scenarios}
    first = checks[0].results.manifest
    return {
        "complete": True,
        "game": first.game.name if len(games) == 1 else None,
        "seed": first.seed,
        "run": None,
        "verdict": overall(checks),
        "cells": cells,
        "scenarios": scenarios,
    }
