"""What `balance compare` says."""

from pathlib import Path
from typing import Any

from balance.plurals import counted
from balance.report import wording as say
from balance.report.comparisons import Difference, difference_section, lead_figure
from balance.report.data import cell_json, figures_json, run_json
from balance.report.document import Document, Finding, Intervals, Rows, Section, Table
from balance.report.sweep import warnings_for
from balance.runs.results import Results
from balance.studies.compare import Agreement, Comparison
from balance.studies.rates import is_share


def comparison_document(comparison: Comparison) -> Document:
    before, now, many = comparison.before, comparison.now, len(comparison.cells) > 1
    differences = [
        Difference(
            now.folder.name + (f" ({now.title_of(each.now)})" if many else ""),
            before.folder.name,
            each.difference,
            each.now.info.rotations,
        )
        for each in comparison.cells
    ]
    section = difference_section(
        differences, lead_figure([c for each in comparison.cells for c in (each.before, each.now)])
    )
    changed = say.listed(comparison.changes, 8) or "no card, setting, strategy or rule"
    section.findings.append(Finding(f"What differs: {changed}.", 10))
    paired = all(each.paired for each in comparison.cells)
    section.notes.append(
        "The runs are compared on the deals that they share."
        if paired
        else (
            "The runs have different seeds, so they are compared unpaired. The same seed gives "
            "narrower intervals."
        )
    )
    warnings = list(dict.fromkeys(warnings_for(before) + warnings_for(now)))
    if comparison.unmatched:
        warnings.append(f"In one run only, and not compared: {say.listed(comparison.unmatched)}.")
    return Document(
        f"{now.manifest.game.title}: two runs compared",
        f"{now.folder} minus {before.folder}",
        [section],
        warnings,
    )


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    cells = [
        cell_json(comparison.now, each.now)
        | {
            "reference_cell": each.before.info.cell,
            "difference": figures_json(each.difference),
            "ratio": None,
            "paired": each.paired,
        }
        for each in comparison.cells
    ]
    return run_json(comparison.now) | {
        "reference_run": str(comparison.before.folder),
        "changes": comparison.changes,
        "cells": cells,
    }


def overall_agreement(agreements: list[Agreement]) -> str:
    verdicts = {each.verdict for each in agreements}
    return next(word for word in ("disagrees", "too short to tell", "agrees") if word in verdicts)


def playtest_document(
    results: Results, path: Path, agreements: list[Agreement], left_out: list[str]
) -> Document:
    verdict = overall_agreement(agreements)
    named = say.listed(
        f"{each.figure} with {counted(each.cell.info.players, 'player')}"
        for each in agreements
        if each.verdict == verdict
    )
    needed = max(each.games_needed for each in agreements)
    text = {
        "agrees": (
            "The log agrees with the simulation: shares are within ten percentage points, and "
            "averages within a tenth."
        ),
        "disagrees": (
            f"The log disagrees with the simulation on {named}, by more than chance explains."
        ),
        "too short to tell": (
            f"The log is too short to tell for {named}. Nothing in it contradicts the "
            f"simulation, but it takes about {needed:,} games for each player count to confirm "
            "it."
        ),
    }[verdict]
    rows: Rows = []
    shares = []
    for each in agreements:
        show = say.percent_entry if is_share(each.figure) else say.entry
        title = counted(each.cell.info.players, "player")
        rows.append(
            [
                title,
                each.figure,
                show(each.logged),
                show(each.cell[each.figure]),
                each.verdict,
                str(each.logged.n),
            ]
        )
        if is_share(each.figure):
            shares += [
                (f"{title}, {each.figure[:6].replace('_', ' ')}, {side}", e)
                for side, e in (("log", each.logged), ("bots", each.cell[each.figure]))
            ]
    chart = Intervals(
        "Win shares in the log (diamonds) and in the simulation",
        "Share of wins (%)",
        shares,
        None,
        marked=frozenset(name for name, _ in shares[::2]),
    )
    table = Table(
        "Log and simulation",
        ["Cell", "Figure", "Log", "Simulation", "Verdict", "Games logged"],
        rows,
        terminal_columns=range(5),
    )
    section = Section("Playtests", [Finding(text, 1)], [chart, table])
    return Document(
        f"{results.manifest.game.title}: playtests",
        f"{path} against {results.folder}",
        [section],
        left_out + warnings_for(results),
    )


def playtest_json(results: Results, agreements: list[Agreement]) -> dict[str, Any]:
    figures = [
        {
            "cell": e.cell.info.cell,
            "figure": e.figure,
            "log": e.logged.as_json(),
            "simulation": e.cell[e.figure].as_json(),
            "verdict": e.verdict,
        }
        for e in agreements
    ]
    return run_json(results) | {"verdict": overall_agreement(agreements), "playtests": figures}
