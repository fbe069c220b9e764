"""Plays one game of a run again, and tells it turn by turn. No stored code is run."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from numpy.typing import NDArray

from balance.engine.chance import STREAMS_VERSION
from balance.engine.digests import rules_digests
from balance.engine.host import Contestant
from balance.engine.loop import Player
from balance.engine.primitives import address_of, call, constant_at, ints_at, readable_at, record_at
from balance.engine.routines import Notify, Routine
from balance.engine.state import LOG_WIDTH, Log, Moves
from balance.engine.telling import tell_events, tell_move
from balance.errors import BadInput, RunFailed
from balance.games import find_game
from balance.players.entering import enter
from balance.players.entrants import MISTAKES, Entrant, declared_parameters
from balance.players.finding import Catalogue
from balance.plurals import counted
from balance.runs.blocks import GAMES, Block, bounds_around
from balance.runs.manifest import CellInfo, Manifest, StrategyInfo
from balance.runs.playing import Schedule, rows_of
from balance.runs.recipe import GameFailed, Recipe, Sitting
from balance.runs.resuming import unsteady_rules
from balance.runs.store import Store

_LOG_ROOM = 100_000
_COMPARED_DEALS, _SEARCHED_DEALS = 128, 4


@dataclass
class Replay:
    title: str
    lines: list[str]
    seats: list[dict[str, Any]]
    checked: bool
    """Whether the run had stored this game, so that the result could be held against it."""
    warnings: list[str]


def _entrant(manifest: Manifest, stored: StrategyInfo, game: str) -> Entrant:
    """The shipped strategy if that is what played, so that no local namesake is run instead."""
    local = Catalogue(game)
    with contextlib.suppress(BadInput):
        shipped = enter(stored.spec, Catalogue(game, shipped_only=True))
        files = manifest.sources.get(stored.hash, {}).keys()
        own_files = {each.path.name for each in local.listings if not each.shipped}
        is_edited = files <= shipped.sources.keys() and not files & own_files
        if shipped.digest == stored.hash or is_edited:
            return shipped
    return enter(stored.spec, local)


def _recipe(manifest: Manifest, cell: CellInfo, notify: Notify) -> Recipe:
    source, versions = find_game(manifest.game.name), manifest.versions
    game = source.load()
    if (game.rules_version, STREAMS_VERSION) != (versions.rules, versions.streams):
        raise BadInput(
            f"This run has rules version {versions.rules} and streams version {versions.streams}; "
            f"here they are {game.rules_version} and {STREAMS_VERSION}. "
            f"Its games can be replayed with balance {versions.package}."
        )
    lineup = tuple(_entrant(manifest, each, game.name) for each in cell.lineup)
    own = [source.bundle, *(each.bundle for each in lineup if not each.is_shipped)]
    if paths := dict.fromkeys(bundle.files[0].path for bundle in own if bundle):
        notify(f"Playing with your own {', '.join(paths)}.")
    sheets = tuple((name, manifest.sheets[digest]) for name, digest in cell.sheets.items())
    given = json.dumps({key: value for key, value in cell.settings.items() if key in cell.set})
    seed, width = manifest.seed + cell.seed_offset, manifest.dealt_width
    return Recipe(
        source, given, sheets, lineup, cell.rotations, seed, width, reorders=cell.reorders
    )


def _edited(manifest: Manifest, cell: CellInfo, sitting: Sitting) -> list[str]:
    """The code whose text is not the run's. A change that needs no play to see is refused."""
    recipe, edited = sitting.recipe, []
    if recipe.source.digest != manifest.versions.rules_hash:
        edited.append(f"the code of {sitting.game.title}")
    elif reason := unsteady_rules(cell, rules_digests(sitting.game.make_rules(sitting.setup()))):
        raise BadInput(f"This run cannot be replayed: {reason}")
    for entrant, stored in zip(recipe.lineup, cell.lineup, strict=True):
        name, now = f"strategy {entrant.name} ({entrant.place})", entrant.parameters
        edited += [name] if entrant.digest != stored.hash else []
        for key, before in stored.parameters.items():
            if now.get(key, before) != before:
                raise _changed([name], f"{key} was {before}, and is now {now[key]}")
    return list(dict.fromkeys(edited))


def _changed(edited: list[str], evidence: str) -> BadInput:
    subject = " or ".join(edited) or "something that the rules or a strategy rely on"
    return BadInput(
        f"{subject[0].upper()}{subject[1:]} has changed since this run, so its games cannot be "
        f"replayed: {evidence}. The run's manifest.json keeps each strategy's old source."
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
        rules, table = constant_at(game.rules, rules_at), readable_at(game.table, table_at)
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


def _stored_rows(store: Store, cell: CellInfo, deal: int) -> pl.DataFrame | None:
    """Those of the block that holds this deal, if the run got that far."""
    start, stop = bounds_around(deal)
    block = Block(cell.cell, GAMES, start, min(stop, cell.deals))
    return store.read(block, GAMES)[GAMES].drop("cell") if deal < store.stop_of(block) else None


def _require_stored(stored: pl.DataFrame, now: pl.DataFrame, edited: list[str]) -> None:
    """An edit may add a metric, which changes no game."""
    shared = [name for name in stored.columns if name in now.columns]
    before = stored.filter(pl.col("game").is_in(now["game"].to_list())).sort("game", "seat")
    if before.height != now.height:
        raise BadInput("This run is damaged: its manifest.json does not fit its games.")
    for old, new in zip(before.iter_rows(named=True), now.iter_rows(named=True), strict=True):
        if any(str(old[name]) != str(new[name]) for name in shared):
            raise _changed(edited, f"game {old['game']} now ends differently from the stored one")


def _rows(sitting: Sitting, games: Schedule, first: int, results: NDArray[Any]) -> pl.DataFrame:
    return rows_of(sitting, games, results).with_columns(pl.col("game") + first)


def _compare_others(sitting: Sitting, stored: pl.DataFrame, edited: list[str]) -> int:
    """One game can come out alike by luck, so more of its block are played. Returns how many."""
    searches = any(each.rollout for each in sitting.recipe.lineup)
    start, rotations = stored["deal"][0], sitting.recipe.rotations
    stop = min(stored["deal"][-1] + 1, start + (_SEARCHED_DEALS if searches else _COMPARED_DEALS))
    games = sitting.orders.schedule(start, stop)
    try:
        results = sitting.play(games, dealt_width=sitting.recipe.dealt_width).results
    except GameFailed as failure:
        raise _changed(edited, f"game {failure.game} now fails") from None
    _require_stored(stored, _rows(sitting, games, start * rotations, results), edited)
    return len(games)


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
    sitting = Sitting(_recipe(store.manifest, cell, notify), notify, warn=notify)
    edited, warnings = _edited(store.manifest, cell, sitting), list(cell.caveats)
    deal, rotation = divmod(index, cell.rotations)
    stored = _stored_rows(store, cell, deal)
    games = sitting.orders.schedule(deal, deal + 1)[rotation : rotation + 1]
    narrator = _Narrator(sitting, explain)
    logging = {"logged": True, "log_size": _LOG_ROOM, "dealt_width": sitting.recipe.dealt_width}
    try:
        played = sitting.play(games, None, narrator.lineup, **logging)
    except GameFailed as failure:
        if stored is not None:
            raise _changed(edited, f"game {index} now fails. {failure.message[:-1]}") from None
        story = narrator.tell(narrator.log_so_far)
        raise RunFailed("\n".join([*story, failure.message])) from None
    rows = _rows(sitting, games, index, played.results)
    if stored is not None:
        _require_stored(stored, rows, edited)
    if edited:
        evidence = "The run had not stored this game, so it may have gone otherwise then."
        if stored is not None:
            compared = counted(_compare_others(sitting, stored, edited), "stored game")
            evidence = f"Only the text has changed, as far as {compared} can show."
        warnings.append(f"Edited since this run: {' and '.join(edited)}. {evidence}")
    seats = rows.select("seat", "strategy", "score", "win", "turns", "end").to_dicts()
    title = f"{store.manifest.game.title}, game {index} of cell {cell_number}"
    return Replay(title, list(narrator.tell(played.log)), seats, stored is not None, warnings)
