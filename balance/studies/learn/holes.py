"""Ways in which a learned player breaks its game, each with a game that shows it."""

from typing import NamedTuple

import numpy as np

from balance.report import wording as say
from balance.report.document import Finding, Section
from balance.report.sections.examples import example_of
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult, Results
from balance.studies.learn.result import AGAINST_ITSELF, STALLER

_NEARLY_ALWAYS, _FAR_SHORTER = 0.9, 0.5
_WORTH_TELLING = 0.001


class Hole(NamedTuple):
    topic: str
    sentence: str
    replay: str | None


def _unfinished(results: Results, cells: list[CellResult]) -> list[Hole]:
    def least(cell: CellResult) -> float:
        rate = cell["unfinished"]
        return (rate.value or 0) if cell.repeats.is_one_game else rate.bounds[0]

    if least(cell := max(cells, key=least)) < _WORTH_TELLING:
        return []
    stalls = (cell["stalled"].value or 0) > (cell["capped"].value or 0)
    text = (
        f"Games can fail to end: with {say.players_in(cell.info)}, "
        f"{say.percent(cell['unfinished'])} {'stall' if stalls else 'run into the turn cap'}."
    )
    if cell.info.variant == STALLER:
        text += (
            f" It found this on the way. That player is saved as {cell.info.labels[0]}, so that "
            "you can test a cure."
        )
    replay = example_of(results, cell, lambda sample: ~sample.ended("finished"))
    return [Hole("unfinished", text, replay)]


def _sure_seat(results: Results, cell: CellResult) -> list[Hole]:
    shares = [cell[f"seat_{seat + 1}_win"] for seat in range(cell.info.players)]
    seat = int(np.argmax([each.value or 0 for each in shares]))
    share = shares[seat]
    if not cell.info.sides.is_contest:
        return []
    if share.bounds[0] < _NEARLY_ALWAYS and not (cell.repeats.is_one_game and share.value == 1):
        return []
    text = (
        f"The seat decides the game: with {say.players_in(cell.info)}, seat {seat + 1} takes "
        f"{say.percent(share)}. It may have a sure win."
    )
    return [Hole("seats", text, example_of(results, cell, lambda s: s.win[:, :, seat] == 1))]


def _short_cut(results: Results, cell: CellResult, start: CellResult) -> list[Hole]:
    """Any trained player finishes far sooner than `random` does, which shows no hole."""
    usual = start["turns"].bounds[0]
    is_skilled = not any(each.spec.endswith("random") for each in start.info.lineup)
    if not is_skilled or not cell["turns"].bounds[1] < _FAR_SHORTER * usual:
        return []
    text = (
        f"It has found a short cut: its games last {say.quantity(cell['turns'], 'turn')}, where "
        f"they began at {say.amount(start['turns'])}."
    )
    return [
        Hole("length", text, example_of(results, cell, lambda s: s.turns < _FAR_SHORTER * usual))
    ]


def holes_in(results: Results) -> list[Hole]:
    first, start, *others = results.cells
    holes = _unfinished(results, [first, *others])
    for cell in others:
        if cell.info.variant == AGAINST_ITSELF and cell.games >= FEWEST_DEALS:
            holes += _sure_seat(results, cell)
    return holes + _short_cut(results, first, start)


def hole_section(results: Results) -> Section:
    holes, section = holes_in(results), Section("Holes in the rules")
    for hole in holes:
        commands = [("To see such a game", hole.replay)] if hole.replay else []
        section.findings.append(Finding(hole.sentence, 8.5, commands=commands))
    if not holes:
        text = "It showed no way to stop games ending, no sure win for a seat and no short cut."
        section.findings.append(Finding(f"{text} That does not prove that there is none."))
    return section
