"""What `balance sweep` says, with the commands that would look deeper."""

import re
from dataclasses import replace
from typing import Any

from balance.plurals import counted, plural
from balance.report import wording as say
from balance.report.data import figures_json
from balance.report.document import Commands, Document
from balance.report.sections.overview import overview
from balance.report.sections.run import played_cells
from balance.report.sections.seats import side_names
from balance.report.stakes import stakes_of
from balance.runs.storage.command_lines import stored_command
from balance.stats.estimators.intervals import normal_quantile
from balance.stats.estimators.sizes import SIZE_THAT_MATTERS
from balance.stats.metrics.results import Results
from balance.stats.verdicts.standings import gap_between
from balance.studies.common.study import Studied
from balance.studies.sweep.second_opinion import Opinion, Swept, figures_of

_LONGER = 0.15
"""A change in length that is worth a word."""


def _to_price_seats(results: Results, line: str) -> Commands:
    first, unit = played_cells(results)[0].info, results.manifest.game.handicap_unit
    if not (line and unit) or first.outcome != "ranked" or first.handicap_steps:
        return []
    return [(f"To price the seats in {plural(unit)}", f"{line} --price")]


def _to_price_cards(line: str) -> Commands:
    line = line.replace("balance sweep", "balance cards", 1)
    # Each deal is played hundreds of times there, so the sweep's size would be far too many.
    line = re.sub(r" --price(?= |$)| --(n|precision) [\d.e-]+(?= |$)", "", line)
    return [("To find what each card should cost", line)] if line else []


def _differences(results: Results, opinion: Opinion) -> str:
    """Such as "seat 1 wins 50%, not 45%". Of the seats, only the one that differs most."""
    cell, parts = results.cells[opinion.cell], []
    stakes, names = stakes_of(cell), side_names(results, cell)
    seats = dict(zip(figures_of(cell.info), names, strict=False))
    gaps = {name: gap_between(figure, cell[name]) for name, figure in opinion.figures.items()}
    widest = max(seats, key=lambda name: round(abs(gaps[name].value or 0), 9))
    for name in (widest, *(name for name in gaps if name not in seats)):
        its, usual = opinion.figures[name].value or 0, cell[name].value or 0
        least = _LONGER * usual if name == "turns" else SIZE_THAT_MATTERS * cell.unit
        if abs(its - usual) <= max(least, normal_quantile(len(gaps)) * (gaps[name].error or 1)):
            continue
        if name in seats:
            parts.append(
                f"{seats[name]} {stakes.verb} {stakes.rounded(its)}, not {stakes.rounded(usual)}"
            )
        elif name == "turns":
            parts.append(f"a game lasts {its:.0f} turns, not {usual:.0f}")
        else:
            parts.append(
                f"{say.rounded_percent(its)} of games are tied, not {say.rounded_percent(usual)}"
            )
    return "; ".join(parts)


def _add_opinions(results: Studied[Swept], document: Document) -> None:
    """Where a stronger bot disagrees, the first finding says so, whatever that is about."""
    opinions = results.found.opinions
    differing = [(each, text) for each in opinions if (text := _differences(results, each))]
    if not differing:
        games = counted(sum(each.games for each in opinions), "game")
        text = f"{opinions[0].label}, in {games}, did not clearly differ on seats, length or ties."
        document.remarks.append(("Stronger bots", text))
        return
    sentences = [
        f"With the stronger {each.label} bots"
        + f" ({results.title_of(results.cells[each.cell])})" * (len(results.cells) > 1)
        + f", in {counted(each.games, 'game')}, {text}."
        for each, text in differing
    ]
    for first, place in document.findings[:1]:
        findings, (text, also, rest) = (
            document.sections[place].findings,
            first.text.partition(" Also "),
        )
        findings[findings.index(first)] = replace(
            first, text=f"{text} {sentences.pop(0)}{also}{rest}"
        )
    document.remarks += [("Stronger bots", " ".join(sentences))] * bool(sentences)


def sweep_document(results: Studied[Swept]) -> Document:
    line = stored_command(results.manifest)
    document = overview(results, [], _to_price_seats(results, line), _to_price_cards(line))
    document.terminal_tables = 0
    if results.found.opinions:
        _add_opinions(results, document)
    return document


def sweep_json(results: Studied[Swept]) -> dict[str, Any]:
    opinions = [
        {"cell": e.cell, "strategy": e.label, "games": e.games, "metrics": figures_json(e.figures)}
        for e in results.found.opinions
    ]
    return {"stronger": opinions}
