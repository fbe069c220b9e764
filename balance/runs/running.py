"""Plays a plan into a folder, starting from whatever that folder already holds."""

import heapq
import shlex
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from balance.errors import BadInput, Interrupted, RunFailed
from balance.runs.blocks import Block, blocks_of
from balance.runs.changes import reasons_not_to_resume
from balance.runs.crew import Crew, Job, LocalCrew
from balance.runs.manifest import Manifest
from balance.runs.planning import Plan
from balance.runs.precision import Stopper
from balance.runs.recipe import GameFailed, Sitting
from balance.runs.results import Results
from balance.runs.store import Store, check_destination, locked

RUNS_FOLDER = Path("runs")
_MOST_REASONS = 12


class Progress:
    """Hears how a run is going. This one says nothing; the command line draws a bar."""

    def note(self, message: str) -> None: ...

    def begin(self, title: str, games: int) -> None: ...

    def advance(self, games: int) -> None: ...

    def end(self) -> None: ...


def new_folder(game: str) -> Path:
    """Claims a name under `runs/`, so that two runs started together never share one."""
    stamp, attempt = f"{game}-{time.strftime('%Y%m%d-%H%M%S')}", 1
    while True:
        folder = RUNS_FOLDER / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            if not folder.is_dir():
                raise RunFailed(f"{folder} cannot be made: {error.strerror}. Use --out.") from None
            attempt += 1
        else:
            return folder


class Runner:
    """A crew and a progress display, kept for as many runs as a study needs."""

    def __init__(
        self,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.progress = progress or Progress()
        self.warnings: list[str] = []
        self._jobs, self._scheduler = jobs, scheduler
        self._crew: Crew | None = None
        self._said: set[str] = set()
        self._prepared: set[object] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.end()
        if self._crew:
            self._crew.close()

    def note(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self.progress.note(message)
            if not message.startswith("Compiling"):
                self.warnings.append(message)

    def _prepare(self, plan: Plan) -> Crew:
        """Compile here, once, so that workers only load."""
        if self._crew is None and self._scheduler:
            from balance.runs.cluster import ClusterCrew

            self._crew = ClusterCrew(self._scheduler)
        self._crew = self._crew or LocalCrew(self._jobs)
        for recipe in plan.recipes:
            needs = (recipe.source, *sorted({each.code_key for each in recipe.lineup}))
            if needs not in self._prepared:
                self._prepared.add(needs)
                Sitting(recipe, self.note)
        return self._crew

    def run(self, plan: Plan, out: Path | None = None, title: str = "") -> Results:
        if out:
            _require_same_inputs(out, check_destination(out), plan.manifest)
        crew = self._prepare(plan)
        folder = out or new_folder(plan.game.name)
        with locked(folder):
            stored = check_destination(folder)
            _require_same_inputs(folder, stored, plan.manifest)
            store = Store(folder, plan.manifest)
            if stored:
                self._take_over(store, stored)
            store.save_manifest()
            with _telling_how_to_resume(plan.manifest, folder):
                self._play(plan, store, crew, title or plan.game.title)
                return Results(store)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for runs that are not kept, unless one fails and should be replayed."""
        folder = Path(tempfile.mkdtemp(prefix="balance-"))
        keep = False
        try:
            yield folder
        except RunFailed:
            keep = True
            raise
        finally:
            if not keep:
                shutil.rmtree(folder, ignore_errors=True)

    def _take_over(self, store: Store, stored: Manifest) -> None:
        """Keep all that the stored run has, even if less is asked for now."""
        for old, new in zip(stored.cells, store.manifest.cells, strict=True):
            if old.deals > new.deals:
                self.note(f"{store.folder} already has more games than --n asks for. All are kept.")
            new.deals = max(old.deals, new.deals)
            new.experiment_deals = max(old.experiment_deals, new.experiment_deals)
            new.handicap_steps = new.handicap_steps or old.handicap_steps
            for block in blocks_of(old):
                if damage := store.drop_if_damaged(block):
                    self.note(f"{damage} Its games are played again.")

    def _play(self, plan: Plan, store: Store, crew: Crew, title: str) -> None:
        cells, precision = store.manifest.cells, store.manifest.precision
        stoppers = [Stopper(store, cell, precision) for cell in cells] if precision else []

        def missing() -> Iterator[Block]:
            # Cells advance together, so that a partial run can still compare them.
            for block in heapq.merge(*map(blocks_of, cells), key=lambda block: block.start):
                if not store.has(block) and (not stoppers or stoppers[block.cell].wants(block)):
                    yield block

        def size(block: Block) -> int:
            return block.most_games(cells[block.cell].rotations)

        jobs: Iterator[Job] = ((plan.recipes[block.cell], block) for block in missing())
        self.progress.begin(title, sum(map(size, missing())))
        for block, outcome in crew.play(lambda: next(jobs, None)):
            if isinstance(outcome, BaseException):
                raise _with_replay_command(outcome, store.folder, block)
            store.write(block, outcome)
            self.progress.advance(size(block))
            if stoppers:
                stoppers[block.cell].catch_up()
        self.progress.end()
        for cell, stopper in zip(cells, stoppers, strict=False):
            # Workers may have run ahead of the stop. Their blocks would make it depend on luck.
            for block in (block for block in blocks_of(cell) if not stopper.wants(block)):
                store.discard(block)
            cell.deals = stopper.stop or cell.deals
            cell.experiment_deals = min(cell.experiment_deals, cell.deals)
        if stoppers:
            store.save_manifest()


def _require_same_inputs(folder: Path, stored: Manifest | None, wanted: Manifest) -> None:
    if reasons := stored and reasons_not_to_resume(stored, wanted):
        more = [f"and {len(reasons) - _MOST_REASONS} more"] * (len(reasons) > _MOST_REASONS)
        listed = "".join(f"\n  {reason}" for reason in reasons[:_MOST_REASONS] + more)
        raise BadInput(
            f"{folder} holds a different run, so this one cannot continue it. Use another --out.{listed}"
        )


def _with_replay_command(error: BaseException, folder: Path, block: Block) -> BaseException:
    if not isinstance(error, GameFailed):
        return error
    during = f" That was in the {block.part} experiments, which alter this game." * bool(
        block.cards or block.steps
    )
    command = shlex.join(
        ["balance", "replay", str(folder), "--index", str(error.game), "--cell", str(block.cell)]
    )
    return RunFailed(f"{error.message}{during}\nTo see that game:\n  {command}")


@contextmanager
def _telling_how_to_resume(manifest: Manifest, folder: Path) -> Iterator[None]:
    kept = f"Finished blocks are kept in {folder}."
    if manifest.command_line:
        kept += f" To go on:\n  {manifest.command_line} --out {shlex.quote(str(folder))}"
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(
            f"Interrupted. {kept}" if manifest.command_line else "Interrupted."
        ) from None
    except RunFailed as failure:
        # Once a strategy is mended its hash differs, and the run cannot be continued.
        advice = kept.partition(" To go on")[0] if "balance replay" in str(failure) else kept
        raise RunFailed(f"{failure}\n{advice}") from None
