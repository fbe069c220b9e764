"""Results for programs: the JSON document, and flat records for frames and spreadsheets."""

from collections.abc import Iterator, Mapping
from typing import Any

from balance.report.sections.run import unverified_rows
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult, Results

FIGURE_COLUMNS = (
    "cell",
    "title",
    "figure",
    "value",
    "low",
    "high",
    "n",
    "change",
    "change_low",
    "change_high",
)
CARD_COLUMNS = ("cell", "title", "card", "group", *FIGURE_COLUMNS[2:])


def figures_json(figures: Mapping[str, Estimate] | None) -> dict[str, Any] | None:
    return None if figures is None else {name: each.as_json() for name, each in figures.items()}


def cell_json(results: Results, cell: CellResult) -> dict[str, Any]:
    info = cell.info
    # Every table of two or more has these names, though they mean nothing without rivals.
    undefined = dict.fromkeys(
        ("first_player_advantage", "tie") * (info.players > 1), Estimate(None)
    )
    return {
        "cell": info.cell,
        "players": info.players,
        "strategies": info.labels,
        "variant": info.variant,
        "set": info.set,
        "outcome": info.outcome,
        "teams": [[seat + 1 for seat in team] for team in info.teams],
        "games": cell.games,
        "reference_cell": info.reference_cell,
        "metrics": figures_json(
            cell.metrics | {k: e for k, e in undefined.items() if k not in cell.metrics}
        ),
        "difference": figures_json(cell.difference),
        "ratio": figures_json(cell.ratio),
        "precision_reached": results.is_precise(cell),
    }


def run_json(results: Results) -> dict[str, Any]:
    return {
        "complete": results.complete,
        "game": results.manifest.game.name,
        "seed": results.manifest.seed,
        "run": results.store.folder and str(results.folder),
        "unverified": unverified_rows(results.manifest),
        "cells": [cell_json(results, cell) for cell in results.cells],
    }


def records(results: Results, of_cards: bool) -> Iterator[dict[str, Any]]:
    """One for each figure of each cell: either the cards' figures, or all the others."""
    for cell in results.cells:
        groups = {card.name: card.group for card in cell.info.cards}
        for name, figure in cell.metrics.items():
            if name.startswith("card.") != of_cards:
                continue
            record = {"cell": cell.info.cell, "title": results.title_of(cell), "figure": name}
            if of_cards:
                card, _, kind = name.removeprefix("card.").rpartition(".")
                record |= {"card": card, "group": groups[card], "figure": kind}
            change = (cell.difference or {}).get(name, Estimate(None))
            yield (
                record
                | figure.as_json()
                | {"change": change.value, "change_low": change.low, "change_high": change.high}
            )
