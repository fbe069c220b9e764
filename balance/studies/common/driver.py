"""Plays a plan into a folder or into memory."""

import heapq
import tempfile
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TypeVar

from balance import shell
from balance.compiler.target import Headway
from balance.engine.function_pointers import compiles_watched
from balance.engine.log_summary import log_reader
from balance.errors import Cancelled, Interrupted, RunFailed
from balance.plurals import counted
from balance.runs.cell_spec import CellSpec, GameFailed, LoadedCell
from balance.runs.manifest_parts import strategy_info
from balance.runs.plan import Plan
from balance.runs.storage.block_store import BlockStore
from balance.runs.storage.blocks import GAMES, Block, blocks_of, bounds_around, most_games
from balance.runs.storage.changes import edits_to_code
from balance.runs.storage.command_lines import resuming_command
from balance.runs.storage.manifest import CellInfo, Manifest
from balance.runs.storage.memory_store import MemoryStore
from balance.runs.storage.store import Store, run_in
from balance.runs.workers import Task, Workers
from balance.stats.metrics.live_tally import LiveTally
from balance.stats.metrics.results import Results, Tally
from balance.studies.common.fresh_players import FreshPlayers
from balance.studies.common.precision import Stopper
from balance.studies.common.progress import Progress
from balance.studies.common.resuming import (
    blocks_to_compare,
    difference,
    refusal,
    require_same_inputs,
)
from balance.training.failures import TrainingFailed

Watcher = Callable[[LiveTally], None]
"""Is handed a run's tally as play begins, to read the figures so far."""


Outcome = TypeVar("Outcome")
StoppingRule = Generator[Sequence[int], Results, Outcome]
"""Yields the deals that each cell is to have, is sent their figures, and ends when it is sure."""


class Driver:
    """Plays the plans of one command, and keeps count of its games and its warnings."""

    def __init__(
        self,
        workers: Callable[[], Workers],
        scheduler: str | None,
        jobs: int | None = None,
    ) -> None:
        self.progress, self.jobs = Progress(), jobs
        self.warnings: list[str] = []
        self.games_spent = 0
        """As a budget counts them: a ban counts in every deal, though it may not be played."""
        self._workers, self._scheduler = workers, scheduler
        self._prepared: set[object] = set()
        self.fresh_players = FreshPlayers(jobs)

    def warn(self, message: str) -> None:
        """Say it now, once, and keep it for the report."""
        if message not in self.warnings:
            self.warnings.append(message)
            self.progress.note(message)

    def prepare(self, plan: Plan) -> Workers:
        """Compile here, once, so that workers only load."""
        for note in (each for each in plan.notes if each not in self._prepared):
            self._prepared.add(note)
            self.progress.note(note)
        for warning in plan.warnings:
            self.warn(warning)
        with replayable_training(plan), self._helped_with(plan.cell_specs[0]):
            self.fresh_players.seat_in(plan, self.progress)
        workers = self._workers()
        plan.mark_long_runs()
        for cell_spec in plan.cell_specs:
            needs = cell_spec.code, cell_spec.long_run
            if needs not in self._prepared:
                self._prepared.add(needs)
                with self._helped_with(cell_spec):
                    LoadedCell(cell_spec, self.progress.note, self.warn)
        if any(cell.detail_deals for cell in plan.manifest.cells):
            log_reader()
        return workers

    def _helped_with(self, cell_spec: CellSpec) -> AbstractContextManager[None]:
        def call_for_help(_title: str, headway: Headway | None) -> None:
            if headway:
                self._workers().help_compile(cell_spec)

        return compiles_watched(call_for_help)

    def run(
        self,
        plan: Plan,
        folder: Path,
        title: str = "",
        *,
        announce: bool = False,
        watcher: Watcher | None = None,
    ) -> Results:
        """Into a folder that the caller has locked, starting from whatever that already holds."""
        if stored := run_in(folder):
            require_same_inputs(folder, stored, plan)
            self.fresh_players.go_on_as_stored(plan, stored, folder)
        workers, store = self.prepare(plan), Store(folder, plan.manifest)
        with self._telling_how_to_resume(plan.manifest, folder):
            kept = self._take_over(store, stored) if stored else {}
            if announce:
                done = plan.games - sum(_games_left(store, c) for c in plan.manifest.cells)
                already = f" {done:,} of them are stored already." if done else ""
                self.progress.note(plan.announcement + already)
            if stored:
                self._require_same_games(plan, store, stored, workers)
            return self._play(plan, store, workers, title, kept, watcher)

    def run_in_memory(
        self,
        plan: Plan,
        title: str = "",
        *,
        store: MemoryStore | None = None,
        watcher: Watcher | None = None,
    ) -> Results:
        """Given the `store` of the same plan, it plays only what that lacks."""
        store = store or MemoryStore(plan.manifest)
        return self._play(plan, store, self.prepare(plan), title, {}, watcher)

    def run_until(
        self, plan: Plan, store: MemoryStore, rule: StoppingRule[Outcome], title: str = ""
    ) -> Outcome:
        """Plays on for as long as the rule asks. No game is played twice."""
        tally, sizes = None, next(rule)
        while True:
            for cell, deals in zip(plan.manifest.cells, sizes, strict=True):
                if deals != cell.deals and bounds_around(cell.deals)[0] != cell.deals:
                    tally = None  # It has added a part of a block, which cannot be taken out.
                plan.resize(cell.cell, deals * cell.rotations)
            tally = tally or Tally(store, plan.counts_repeats)
            results = self._play(plan, store, self.prepare(plan), title, {}, None, tally)
            try:
                sizes = rule.send(results)
            except StopIteration as end:
                outcome: Outcome = end.value
                return outcome

    def _require_same_games(
        self, plan: Plan, store: Store, stored: Manifest, workers: Workers
    ) -> None:
        edits, cells = edits_to_code(stored, plan.manifest), stored.cells
        blocks = list(blocks_to_compare(store, stored, plan))
        games = sum(block.most_games(cells[block.cell].rotations) for block in blocks)
        if edits and games:
            self.progress.note(f"The code has been edited. First playing {games:,} games again.")
        self.progress.begin("Comparing with the stored games", games)
        tasks = ((plan.cell_specs[each.cell], each) for each in blocks)
        with closing(workers.play(tasks, self.warn)) as outcomes:
            for block, outcome in outcomes:
                if isinstance(outcome, GameFailed):
                    raise refusal(store.folder, [*edits, outcome.message])
                if isinstance(outcome, BaseException):
                    raise outcome
                if found := difference(store, block, outcome):
                    raise refusal(store.folder, [*edits, found])
                self._count(block, cells[block.cell])
        self.progress.end()
        if edits and games:
            self.warn(
                f"Only the text has changed ({'; '.join(edits)}): the "
                f"{counted(games, 'stored game')} played again came out the same."
            )
        plan.manifest.sources = stored.sources | plan.manifest.sources

    def _count(self, block: Block, cell: CellInfo, shown: int = 0) -> None:
        self.games_spent += block.most_games(cell.rotations)
        self.progress.advance(block.most_games(cell.rotations) - shown)

    @contextmanager
    def _telling_how_to_resume(self, manifest: Manifest, folder: Path) -> Iterator[None]:
        kept = f"Finished blocks are kept in {folder}."
        way_on = resuming_command(manifest, folder, self._scheduler)
        resume = f"{kept} To go on:\n  {way_on}"
        try:
            yield
        except KeyboardInterrupt:
            raise Interrupted(f"Interrupted. {resume}" if way_on else "Interrupted.") from None
        except Cancelled as stop:
            raise Cancelled(f"{stop} {resume}" if way_on else str(stop)) from None
        except _Replayable as failure:
            raise _Replayable(f"{failure}\n{kept}" if way_on else str(failure)) from None
        except RunFailed as failure:
            raise RunFailed(f"{failure}\n{resume}" if way_on else str(failure)) from None

    def _take_over(self, store: Store, stored: Manifest) -> dict[int, int]:
        """Keep all that the stored run has, even if less is asked for now.

        Returns, by cell, the deals that `--precision` must not cut.
        """
        kept = {}
        for damage in store.mend_ledger():
            self.warn(f"{damage} Its games are played again.")
        for old, new in zip(stored.cells, store.manifest.cells, strict=True):
            blocks = store.begun(old)
            played = max(map(store.stop_of, blocks), default=0)
            experiments = (store.stop_of(block) for block in blocks if block.part != GAMES)
            if played > new.deals:
                self.warn(f"{store.folder} already has more games than --n asks for. All are kept.")
            new.deals = max(new.deals, played)
            new.experiment_deals = max(new.experiment_deals, max(experiments, default=0))
            new.detail_deals, new.skipped = old.detail_deals, old.skipped
            new.picked = old.picked or new.picked
            new.handicap_steps = new.handicap_steps or old.handicap_steps
            # Otherwise the last blocks may be those of workers that ran ahead of the same stop.
            if stored.precision != store.manifest.precision or _games_left(store, old) == 0:
                kept[new.cell] = played
            for block in blocks:
                if damage := store.drop_if_damaged(block):
                    self.warn(f"{damage} Its games are played again.")
        return kept

    def _play(
        self,
        plan: Plan,
        store: BlockStore,
        workers: Workers,
        title: str,
        kept: dict[int, int],
        watcher: Watcher | None,
        so_far: Tally | None = None,
    ) -> Results:
        cells, precision = store.manifest.cells, store.manifest.precision
        stoppers = []
        if precision:
            stoppers = [Stopper(store, cell, precision, kept.get(cell.cell, 0)) for cell in cells]
        store.save_manifest()
        self.progress.begin(title or plan.game.title, sum(_games_left(store, c) for c in cells))
        shown = Counter[Block]()

        def show(block: Block, games: int) -> None:
            """With `search`, a block can take minutes."""
            games = min(games, block.most_games(cells[block.cell].rotations))
            self.progress.advance(games - shown[block])
            shown[block] = games

        outcomes = workers.play(_tasks_left(plan, store), self.warn, show)
        with LiveTally(store, so_far) as tally, closing(outcomes):
            if watcher:
                watcher(tally)
            for block, outcome in outcomes:
                cell = cells[block.cell]
                if block.start >= cell.deals:
                    self.games_spent += block.most_games(cell.rotations)
                    continue  # A worker ran ahead of the stop, which must not depend on such luck.
                if isinstance(outcome, GameFailed):
                    raise _with_replay_command(outcome, store, block)
                if isinstance(outcome, BaseException):
                    raise outcome
                store.write(block, outcome)
                self._count(block, cell, shown.pop(block, 0))
                if stoppers:
                    stoppers[block.cell].catch_up()
                if workers.leaves_a_core or watcher:
                    tally.catch_up()
            self.progress.end()
            if stoppers:
                store.trim()
                store.save_manifest()
            return tally.results()


def _tasks_left(plan: Plan, store: BlockStore) -> Iterator[Task]:
    """Cells advance together, so that a partial run can still compare them."""
    cells = store.manifest.cells
    for block in heapq.merge(*map(blocks_of, cells), key=lambda block: block.start):
        if block.start < cells[block.cell].deals and not store.has(block):
            yield plan.cell_specs[block.cell], block


def _games_left(store: BlockStore, cell: CellInfo) -> int:
    done = filter(store.has, store.begun(cell))
    return most_games(cell) - sum(block.most_games(cell.rotations) for block in done)


class _Replayable(RunFailed):
    """One game failed, and the message has the command that shows it."""


def _replay_command(manifest: Manifest, folder: Path | None, game: int, cell: int) -> str:
    if not folder:
        # The manifest is all that a replay needs.
        folder = Path(tempfile.mkdtemp(prefix="balance-"))
        Store(folder, manifest).save_manifest()
    words = ["balance", "replay", str(folder), "--index", str(game), "--cell", str(cell)]
    return f"To see that game:\n  {shell.join(words)}"


def _with_replay_command(error: GameFailed, store: BlockStore, block: Block) -> RunFailed:
    message = error.message
    if block.part != GAMES:
        message += f" That was in the {block.part} experiments, which alter this game."
    command = _replay_command(store.manifest, store.folder, error.game, block.cell)
    return _Replayable(f"{message}\n{command}")


@contextmanager
def replayable_training(plan: Plan) -> Iterator[None]:
    """For training in this plan's cells."""
    try:
        yield
    except TrainingFailed as failure:
        plan, failed = plan.lender or plan, failure.cell_spec
        like = next(
            cell
            for cell, each in zip(plan.manifest.cells, plan.cell_specs, strict=True)
            if (each.settings, each.sheets, cell.players)
            == (failed.settings, failed.sheets, len(failed.lineup))
        )
        seating = {
            "lineup": [*map(strategy_info, failed.lineup)],
            "rotations": failed.rotations,
            "as_partners": failed.as_partners,
            "reorders": failed.orders.reorders,
        }
        alone = {"cell": 0, "reference_cell": None, "seed_offset": 0, "experiment_deals": 0}
        cell = like.model_copy(update=seating | alone | {"deals": failure.game + 1, "caveats": []})
        parts = {"cells": [cell], "seed": failed.seed, "moves": failure.moves, "findings": {}}
        manifest = plan.manifest.model_copy(update=parts | {"command": "", "command_line": ""})
        command = _replay_command(manifest, None, failure.game, 0)
        raise _Replayable(f"{failure} That was in training.\n{command}") from None
