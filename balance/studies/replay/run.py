"""Plays one game of a run again, and tells it turn by turn. No stored code is run."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from numpy.typing import NDArray

from balance.engine.digests import rules_digests
from balance.engine.function_pointers import Notify
from balance.engine.simulator import Player
from balance.engine.stand_ins import Ask, stand_ins
from balance.engine.stepping import listed_in
from balance.engine.telling import tell_events, tell_move, tell_rating, tell_result
from balance.errors import BadInput, RunFailed
from balance.games import find_game
from balance.kit.chance import STREAMS_VERSION
from balance.kit.core.primitives import (
    constant_at,
    ints_at,
    readable_at,
    record_at,
)
from balance.kit.game import Game
from balance.kit.state import LOG_WIDTH, Log, Moves
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy
from balance.players.strategies import Strategy
from balance.plurals import counted
from balance.runs.cell_spec import CellSpec, GameFailed, LoadedCell
from balance.runs.experiments import Schedule
from balance.runs.playing import rows_of
from balance.runs.storage.blocks import GAMES, Block, bounds_around
from balance.runs.storage.manifest import CellInfo, Manifest, StrategyInfo
from balance.runs.storage.store import Store
from balance.studies.common.fresh_players import as_in_run
from balance.studies.common.resuming import rules_made_differently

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
    ending: list[str]


def _strategy(manifest: Manifest, stored: StrategyInfo, game: str) -> Strategy:
    """The shipped strategy if that is what played, so that no local namesake is run instead."""
    local = Catalogue(game)
    with contextlib.suppress(BadInput):
        shipped = load_strategy(stored.spec, Catalogue(game, shipped_only=True))
        files = manifest.sources.get(stored.hash, {}).keys()
        own_files = {each.path.name for each in local.files if not each.shipped}
        is_edited = files <= shipped.sources.keys() and not files & own_files
        if shipped.digest == stored.hash or is_edited:
            return shipped
    return load_strategy(stored.spec, local)


def _cell_spec(store: Store, cell: CellInfo, notify: Notify) -> CellSpec:
    manifest = store.manifest
    source, versions = find_game(manifest.game.name), manifest.versions
    game = source.load()
    if (game.rules_version, STREAMS_VERSION) != (versions.rules, versions.streams):
        raise BadInput(
            f"This run has rules version {versions.rules} and streams version {versions.streams}; "
            f"here they are {game.rules_version} and {STREAMS_VERSION}. "
            f"Its games can be replayed with balance {versions.package}."
        )
    lineup = tuple(
        as_in_run(_strategy(manifest, each, game.name), each.hash, manifest, store.folder)
        for each in cell.lineup
    )
    own = [source.bundle, *(each.script.bundle for each in lineup if not each.script.is_shipped)]
    if paths := dict.fromkeys(bundle.files[0].path for bundle in own if bundle):
        notify(f"Playing with your own {', '.join(paths)}.")
    sheets = tuple((name, manifest.sheets[digest]) for name, digest in cell.sheets.items())
    given = json.dumps({key: value for key, value in cell.settings.items() if key in cell.set})
    seed, width = manifest.seed + cell.seed_offset, manifest.dealt_width
    return CellSpec(
        source,
        given,
        sheets,
        lineup,
        cell.rotations,
        seed,
        width,
        as_partners=cell.as_partners,
    )


def _edited(manifest: Manifest, cell: CellInfo, loaded: LoadedCell) -> list[str]:
    """The code whose text is not the run's. A change that needs no play to see is refused."""
    cell_spec, edited = loaded.cell_spec, []
    if are_rules_edited := cell_spec.source.digest != manifest.versions.rules_hash:
        edited.append(f"the code of {loaded.game.title}")
    elif reason := rules_made_differently(
        cell, rules_digests(loaded.game.make_rules(loaded.setup()))
    ):
        raise BadInput(f"This run cannot be replayed: {reason}")
    for strategy, stored in zip(cell_spec.lineup, cell.lineup, strict=True):
        name, now = f"strategy {strategy.name} ({strategy.script.place})", strategy.parameters
        if strategy.digest != stored.hash:
            # A strategy's digest covers the game's code that it imports.
            edited.append(name + ", or what it imports" * are_rules_edited)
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

    def __init__(
        self, loaded: LoadedCell, players: list[Player], explain: bool, moves: list[int]
    ) -> None:
        """Any `moves` are made in place of the players' own."""
        self.loaded, self.explain, self._moves = loaded, explain, moves
        self._made: dict[tuple[int, int], int] = {}
        self.log_so_far: list[list[int]] = []
        # By length of the log and then by move, since a game with a long log is played twice.
        self._ratings: dict[int, dict[int, list[str]]] = {}
        self.lineup = stand_ins(players, self._choose)

    def _choose(self, index: int, ask: Ask, rules_at: int, table_at: int, moves_at: int) -> int:
        game = self.loaded.game
        rules, table = constant_at(game.rules, rules_at), readable_at(game.table, table_at)
        log = record_at(Log, table.log)
        for entry in range(len(self.log_so_far), min(log.count, log.capacity)):
            self.log_so_far.append(list(ints_at(log.entries + 8 * LOG_WIDTH * entry, LOG_WIDTH)))
        chosen = ask()  # Only now, so that the log is kept if the player fails.
        number = self._made.setdefault((log.count, table.moves_this_turn), len(self._made))
        offered = listed_in(record_at(Moves, moves_at))
        if number < len(self._moves) and self._moves[number] in offered:
            chosen = offered.index(self._moves[number])
        if self.explain:
            strategy, moves = self.loaded.cell_spec.lineup[index], record_at(Moves, moves_at)
            lines = list(self._rate(strategy, rules, table, moves, chosen))
            self._ratings.setdefault(log.count, {})[table.moves_this_turn] = lines
        return chosen

    def _rate(
        self, strategy: Strategy, rules: Any, table: Any, moves: Moves, chosen: int
    ) -> Iterator[str]:
        game = self.loaded.game
        yield f"    Seat {table.seat + 1} ({strategy.label}) rates:"
        for position in range(moves.count):
            move = game.move(rules, table, moves.packed[position])
            mark = "->" if position == chosen else "  "
            words = tell_move(game, self.loaded.cards, move)
            yield f"    {mark} {tell_rating(moves.ratings[position]):>10}  {words}"

    def tell(self, log: Iterable[Any]) -> Iterator[str]:
        events = tell_events(self.loaded.game, self.loaded.cards, log)
        for position, line in enumerate([*events, ""]):
            for ratings in self._ratings.get(position, {}).values():
                yield from ratings
            if line:
                yield line


def _wordless(game: Game, log: NDArray[Any]) -> Iterator[str]:
    events = {event for event in log[:, 0].tolist() if event >= 0}
    only_counted = (event for each in game.card_counts for event in (*each.events, *each.per))
    for event in sorted(events - {*game.story, *only_counted}) if game.story else ():
        yield (
            f"The game's story has no sentence for event {event}, so the replay leaves it out. "
            "Give it one, or an empty one to keep it quiet."
        )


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


def _as_seated(loaded: LoadedCell, cell: CellInfo, start: int, stop: int) -> Schedule:
    """The games of these deals, with everyone where the run had them."""
    orders, games = loaded.orders, loaded.orders.schedule(start, stop)
    if cell.kept_one_order:
        seatings = [*map(orders.labels_in, range(len(orders.seatings)))]
        turned = ((*cell.labels[turn:], *cell.labels[:turn]) for turn in range(cell.rotations))
        games[:, 1] = [*map(seatings.index, turned)] * (stop - start)
    return games


def _rows(loaded: LoadedCell, games: Schedule, first: int, results: NDArray[Any]) -> pl.DataFrame:
    return rows_of(loaded, games, results).with_columns(pl.col("game") + first)


def _compare_others(
    loaded: LoadedCell, cell: CellInfo, stored: pl.DataFrame, edited: list[str]
) -> int:
    """One game can come out alike by luck, so more of its block are played. Returns how many."""
    searches = any(each.plays_games_out for each in loaded.cell_spec.lineup)
    start, rotations = stored["deal"][0], loaded.cell_spec.rotations
    stop = min(stored["deal"][-1] + 1, start + (_SEARCHED_DEALS if searches else _COMPARED_DEALS))
    games = _as_seated(loaded, cell, start, stop)
    try:
        results = loaded.play(games, dealt_width=loaded.cell_spec.dealt_width).results
    except GameFailed as failure:
        raise _changed(edited, f"game {failure.game} now fails") from None
    _require_stored(stored, _rows(loaded, games, start * rotations, results), edited)
    return len(games)


def _ending(game: Game, seats: list[dict[str, Any]]) -> Iterator[str]:
    first = seats[0]
    named = f": {first['ending']}" if first.get("ending") else ""
    yield f"The game is {first['end']} after {counted(first['turns'], 'turn')}{named}."
    for seat, row in enumerate(seats):
        yield "  " + tell_result(
            game, seat, row["strategy"], row["score"], row["win"], row.get("role", "")
        )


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
    loaded = LoadedCell(_cell_spec(store, cell, notify), notify, warn=notify)
    edited, warnings = _edited(store.manifest, cell, loaded), list(cell.caveats)
    deal, rotation = divmod(index, cell.rotations)
    stored = _stored_rows(store, cell, deal)
    games = _as_seated(loaded, cell, deal, deal + 1)[rotation : rotation + 1]
    narrator = _Narrator(loaded, loaded.lineup, explain, store.manifest.moves)

    def uncompiled() -> list[Player]:
        return _Narrator(loaded, loaded.uncompiled(), False, store.manifest.moves).lineup

    logging: dict[str, Any] = {"logged": True, "log_size": _LOG_ROOM}
    logging["dealt_width"] = loaded.cell_spec.dealt_width
    try:
        played = loaded.play(games, None, narrator.lineup, uncompiled=uncompiled, **logging)
    except GameFailed as failure:
        if stored is not None:
            raise _changed(edited, f"game {index} now fails. {failure.message[:-1]}") from None
        story = narrator.tell(narrator.log_so_far)
        raise RunFailed("\n".join([*story, failure.message])) from None
    rows = _rows(loaded, games, index, played.results)
    if stored is not None:
        _require_stored(stored, rows, edited)
    if edited:
        evidence = "The run had not stored this game, so it may have gone otherwise then."
        if stored is not None:
            compared = counted(_compare_others(loaded, cell, stored, edited), "stored game")
            evidence = f"Only the text has changed, as far as {compared} can show."
        warnings.append(f"Edited since this run: {' and '.join(edited)}. {evidence}")
    warnings += _wordless(loaded.game, played.log)
    named = [name for name in ("role", "ending") if getattr(loaded.game, f"{name}s")]
    seats = rows.select("seat", "strategy", "score", "win", "turns", "end", *named).to_dicts()
    title = f"{store.manifest.game.title}, game {index} of cell {cell_number}"
    return Replay(
        title,
        list(narrator.tell(played.log)),
        seats,
        stored is not None,
        warnings,
        [*_ending(loaded.game, seats)],
    )
