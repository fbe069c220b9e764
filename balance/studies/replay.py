"""Plays one game of a run again, and tells it turn by turn. No stored code is run."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from balance.engine.chance import STREAMS_VERSION
from balance.engine.host import Contestant, schedule_of
from balance.engine.loop import Column, Player
from balance.engine.primitives import address_of, call, constant_at, ints_at, record_at
from balance.engine.routines import Notify, Routine
from balance.engine.state import LOG_WIDTH, End, Log, Moves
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

_LOG_ROOM = 100_000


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
            f"This run has rules version {versions.rules} and streams version {versions.streams}; "
            f"here they are {game.rules_version} and {STREAMS_VERSION}. "
            f"Its games can be replayed with balance {versions.package}."
        )
    catalogue = Catalogue(game.name)
    lineup = tuple(enter(each.spec, catalogue) for each in cell.lineup)
    for entrant, stored in zip(lineup, cell.lineup, strict=True):
        if entrant.digest != stored.hash:
            raise BadInput(
                f"Strategy {entrant.name} ({entrant.place}) has changed since this run, so its "
                "games cannot be replayed. The run's manifest.json keeps the old source."
            )
    sheets = tuple((name, manifest.sheets[digest]) for name, digest in cell.sheets.items())
    given = {key: value for key, value in cell.settings.items() if key in cell.set}
    return Recipe(
        source, json.dumps(given), sheets, lineup, cell.rotations, manifest.seed + cell.seed_offset
    )


class _Narrator:
    """Sits in for every player, to note the ratings and to keep the log of a game that fails."""

    def __init__(self, sitting: Sitting, explain: bool) -> None:
        self.sitting, self.explain = sitting, explain
        self.log_so_far: list[list[int]] = []
        # By length of the log and then by move, since a game with a long log is played twice.
        self._ratings: dict[int, dict[int, list[str]]] = {}
        self._routine = Routine(self._choose, "", compiled=False)
        self.lineup = [self._stand_in(index) for index in range(sitting.players)]

    def _stand_in(self, index: int) -> Contestant:
        player = Player()
        player.choose, player.workspace = self._routine.address, index
        return Contestant(player, pulse=self.sitting.lineup[index].pulse)

    def _choose(self, rules_at: int, table_at: int, moves_at: int, who: int) -> int:
        game, index = self.sitting.game, record_at(Player, who).workspace
        rules, table = constant_at(game.rules, rules_at), constant_at(game.table, table_at)
        log, real = record_at(Log, table.log), self.sitting.lineup[index].player
        for entry in range(len(self.log_so_far), min(log.count, log.capacity)):
            self.log_so_far.append(list(ints_at(log.entries + 8 * LOG_WIDTH * entry, LOG_WIDTH)))
        chosen = call(real.choose, rules_at, table_at, moves_at, address_of(real))
        if self.explain:
            entrant, moves = self.sitting.recipe.lineup[index], record_at(Moves, moves_at)
            lines = list(self._rate(entrant, rules, table, moves, chosen))
            self._ratings.setdefault(log.count, {})[table.moves_this_turn] = lines
        return chosen

    def _rate(
        self, entrant: Entrant, rules: Any, table: Any, moves: Moves, chosen: int
    ) -> Iterator[str]:
        game = self.sitting.game
        view = game.view(rules, table, table.seat)
        yield f"    Seat {table.seat + 1} ({entrant.label}) rates:"
        for position in range(moves.count):
            move = game.move(rules, table, moves.packed[position])
            mark = "->" if position == chosen else "  "
            words = tell_move(game, self.sitting.cards, move)
            yield f"    {mark} {_rating(entrant, view, move):>10}  {words}"

    def tell(self, log: Iterable[Any]) -> Iterator[str]:
        events = tell_events(self.sitting.game, self.sitting.cards, log)
        for position, line in enumerate([*events, ""]):
            for ratings in self._ratings.get(position, {}).values():
                yield from ratings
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
    sitting = Sitting(_recipe(store.manifest, cell), notify, warn=notify)
    deal, rotation = divmod(index, cell.rotations)
    games = schedule_of([deal], cell.rotations, cell.players)[rotation : rotation + 1]
    narrator = _Narrator(sitting, explain)
    try:
        played = sitting.play(games, lineup=narrator.lineup, logged=True, log_size=_LOG_ROOM)
    except GameFailed as failure:
        story = narrator.tell(narrator.log_so_far)
        raise RunFailed("\n".join([*story, failure.message])) from None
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
            f"Game {index} now ends differently from the stored one, "
            "so the rules have changed since this run."
        )
    title = f"{store.manifest.game.title}, game {index} of cell {cell_number}"
    return Replay(title, list(narrator.tell(played.log)), seats, stored is not None)
