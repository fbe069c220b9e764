"""Plays one game of a run again, and tells it turn by turn. No stored code is run."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from balance.engine.chance import STREAMS_VERSION
from balance.engine.host import Contestant, Notify, Played, Routine, schedule_of
from balance.engine.loop import Column, Player
from balance.engine.primitives import address_of, call, constant_at, record_at
from balance.engine.state import End, Log, Moves
from balance.engine.telling import tell_events, tell_move
from balance.errors import BadInput, RunFailed
from balance.games import find_game
from balance.players.entering import enter
from balance.players.entrants import MISTAKES, Entrant, declared_parameters
from balance.players.finding import Catalogue
from balance.runs.blocks import GAMES, Block, bounds
from balance.runs.manifest import CellInfo, Manifest
from balance.runs.recipe import GameFailed, Recipe, Sitting
from balance.runs.store import Store


@dataclass
class Replay:
    title: str
    lines: list[str]
    seats: list[dict[str, Any]]
    checked: bool
    """Whether the run had stored this game, so that the result could be held against it."""


def _recipe(manifest: Manifest, cell: CellInfo) -> Recipe:
    source, versions = find_game(manifest.game.name), manifest.versions
    game = source.load()
    if (game.rules_version, STREAMS_VERSION) != (versions.rules, versions.streams):
        raise BadInput(
            f"This run has rules version {versions.rules} and streams version {versions.streams}; here they are "
            f"{game.rules_version} and {STREAMS_VERSION}. Its games can be replayed with balance {versions.package}."
        )
    catalogue = Catalogue(game.name)
    lineup = tuple(enter(each.spec, catalogue) for each in cell.lineup)
    for entrant, stored in zip(lineup, cell.lineup, strict=True):
        if entrant.digest != stored.hash:
            raise BadInput(
                f"Strategy {entrant.name} ({entrant.place}) has changed since this run, so its games cannot be replayed. The run's manifest.json keeps the old source."
            )
    sheets = tuple((name, manifest.sheets[digest]) for name, digest in cell.sheets.items())
    given = {key: value for key, value in cell.settings.items() if key in cell.set}
    return Recipe(
        source, json.dumps(given), sheets, lineup, cell.rotations, manifest.seed + cell.seed_offset
    )


class _Narrator:
    """Sits in for every player, noting how far the log has got and how each move is rated."""

    def __init__(self, sitting: Sitting, explain: bool) -> None:
        self.sitting = sitting
        self.notes: dict[int, list[str]] = {}
        self._routine = Routine(self._choose, "", compiled=False)
        self.lineup = (
            [self._stand_in(index) for index in range(sitting.players)] if explain else None
        )

    def _stand_in(self, index: int) -> Contestant:
        player = Player()
        player.choose, player.workspace = self._routine.address, index
        return Contestant(player, pulse=self.sitting.lineup[index].pulse)

    def _choose(self, rules_at: int, table_at: int, moves_at: int, who: int) -> int:
        game, index = self.sitting.game, record_at(Player, who).workspace
        real, entrant = self.sitting.lineup[index].player, self.sitting.recipe.lineup[index]
        chosen = call(real.choose, rules_at, table_at, moves_at, address_of(real))
        rules, table = constant_at(game.rules, rules_at), constant_at(game.table, table_at)
        moves, view = record_at(Moves, moves_at), game.view(rules, table, table.seat)
        lines = [f"    Seat {table.seat + 1} ({entrant.label}) rates:"]
        for position in range(moves.count):
            move = game.move(rules, table, moves.packed[position])
            mark = "->" if position == chosen else "  "
            lines.append(
                f"    {mark} {_rating(entrant, view, move):>10}  {tell_move(game, self.sitting.cards, move)}"
            )
        self.notes.setdefault(record_at(Log, table.log).count, []).extend(lines)
        return chosen

    def tell(self, played: Played) -> Iterator[str]:
        for position, line in enumerate(
            tell_events(self.sitting.game, self.sitting.cards, played.log)
        ):
            yield from self.notes.get(position, ())
            if line:
                yield line


def _rating(entrant: Entrant, view: Any, move: Any) -> str:
    if entrant.rollout:
        return "(search)"
    own = declared_parameters(entrant.function)
    given = {key: value for key, value in entrant.changed if key != MISTAKES or key in own}
    return f"{entrant.function(view, move, **given):.4g}"


def _stored_rows(store: Store, cell: CellInfo, index: int) -> pl.DataFrame | None:
    deal = index // cell.rotations
    block = next(Block(cell.cell, GAMES, *each) for each in bounds(cell.deals) if deal < each[1])
    if deal >= store.stop_of(block):
        return None
    return store.read(block, GAMES)[GAMES].filter(pl.col("game") == index)


def replay(folder: Path, index: int, cell_number: int, explain: bool, notify: Notify) -> Replay:
    store = Store(folder)
    cells = store.manifest.cells
    if not 0 <= cell_number < len(cells):
        raise BadInput(f"--cell {cell_number}: this run's cells are 0 to {len(cells) - 1}.")
    cell = cells[cell_number]
    if not 0 <= index < cell.deals * cell.rotations:
        raise BadInput(
            f"--index {index}: this cell's games are 0 to {cell.deals * cell.rotations - 1:,}."
        )
    sitting = Sitting(_recipe(store.manifest, cell), notify)
    deal, rotation = divmod(index, cell.rotations)
    games = schedule_of([deal], cell.rotations, cell.players)[rotation : rotation + 1]
    try:
        log_size = len(sitting.play(games, logged=True).log)
        narrator = _Narrator(sitting, explain)
        played = sitting.play(games, lineup=narrator.lineup, logged=True, log_size=log_size)
    except GameFailed as failure:
        raise RunFailed(failure.message) from None
    score, win, turns, end = played.results[: Column.FIRST_METRIC, 0]
    seats = [
        {
            "seat": seat + 1,
            "strategy": cell.labels[(seat + rotation) % cell.players],
            "score": int(score[seat]),
            "win": float(win[seat]),
            "turns": int(turns[seat]),
            "end": End(int(end[seat])).name.lower(),
        }
        for seat in range(cell.players)
    ]
    stored = _stored_rows(store, cell, index)
    if stored is not None and stored.select(*seats[0]).to_dicts() != seats:
        raise BadInput(
            f"Game {index} now ends differently from the stored one, so the rules have changed since this run."
        )
    title = f"{store.manifest.game.title}, game {index} of cell {cell_number}"
    return Replay(title, list(narrator.tell(played)), seats, stored is not None)
