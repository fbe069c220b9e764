"""A run on disk: its manifest, its Parquet files, and a ledger of the blocks that are whole."""

import csv
import itertools
import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ValidationError

from balance.errors import BadInput, RunFailed
from balance.files import is_draft, nearest_existing, relative, write_atomically
from balance.runs.storage.block_data import BlockData, Frames
from balance.runs.storage.block_store import BlockStore
from balance.runs.storage.blocks import MORE_DEALT, Block
from balance.runs.storage.command_lines import how_to_resume
from balance.runs.storage.consistency import contradictions, first_problem
from balance.runs.storage.ledger import LEDGER, Entry, read_ledger
from balance.runs.storage.manifest import PARTIAL_FORMAT, PLAYERS_FORMAT, RUN_FORMAT, Manifest

MANIFEST, LOCK = "manifest.json", ".lock"
RUNS_FOLDER = Path("runs")


class Damaged(BadInput):
    """A file that the ledger lists is missing or altered."""


def damaged_manifest(folder: Path, cause: object) -> BadInput:
    return BadInput(f"{folder / MANIFEST} is damaged, or is not a run's manifest: {cause}.")


def weights_file(folder: Path, digest: str) -> Path:
    return folder / "players" / f"{digest}.npz"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    # Unlike Path's methods, these do not raise on an impossible name.
    if not os.path.exists(folder):  # noqa: PTH110
        raise BadInput(f"{folder} is not a run: there is no such folder.")
    if not os.path.isfile(path):  # noqa: PTH113
        raise BadInput(f"{folder} is not a run: it has no {MANIFEST}.")
    try:
        content = path.read_text("utf-8-sig")
        stored = json.loads(content)
        if type(stored["format"]) is not int or stored["format"] <= RUN_FORMAT:
            manifest = Manifest.model_validate_json(content, strict=True)
            if problem := next(contradictions(manifest), ""):
                raise ValueError(problem)
            return manifest
    except ValidationError as error:
        raise damaged_manifest(folder, first_problem(error)) from None
    except (LookupError, TypeError):
        raise damaged_manifest(folder, "format is missing") from None
    except (OSError, ValueError, RecursionError, csv.Error) as error:
        raise damaged_manifest(folder, error) from None
    raise BadInput(
        f"{folder} has run format {stored['format']}, which is newer than this version reads. "
        "Upgrade balance."
    )


class Store(BlockStore):
    folder: Path

    def __init__(self, folder: Path, manifest: Manifest | None = None) -> None:
        """Given a manifest, it is for writing, and `mend_ledger` deals with any damaged lines."""
        self.folder = folder
        self.manifest = manifest or read_manifest(folder)
        self._ledger, self._bad_lines = read_ledger(folder / LEDGER)
        if self._bad_lines and not manifest:
            way_on = how_to_resume(self.manifest, folder)
            mend = way_on and f" To play those games again:\n  {way_on}"
            raise BadInput(self._bad_lines[0] + mend)
        self.furthest_deal = max((entry.stop for entry in self._ledger.values()), default=0)

    def mend_ledger(self) -> list[str]:
        """Drop the damaged lines, so that their blocks are played again, and say which."""
        if self._bad_lines:
            self._rewrite_ledger()
        return self._bad_lines

    def _rewrite_ledger(self) -> None:
        lines = (entry.line(name) for name, entry in self._ledger.items())
        with _writing(self.folder):
            write_atomically(self.folder / LEDGER, "".join(lines))

    def _stored_stop(self, block: Block) -> int | None:
        entry = self._ledger.get(block.name)
        return entry.stop if entry else None

    def _path(self, table: str, block: Block) -> Path:
        return self.folder / Path(table).name / f"{block.name}.parquet"

    def _content(self, table: str, block: Block) -> bytes:
        path = self._path(table, block)
        try:
            content = path.read_bytes()
        except OSError:
            raise Damaged(f"{path} is missing.") from None
        if zlib.crc32(content) != self._ledger[block.name].crc.get(table):
            raise Damaged(f"{path} is damaged.")
        return content

    def read(self, block: Block, *tables: str) -> Frames:
        names = tables or self._ledger[block.name].crc
        return BlockData.of_files({name: self._content(name, block) for name in names}).frames

    def drop_if_damaged(self, block: Block) -> str:
        """Forget a stored block if it is damaged, so that it is played again, and say why."""
        try:
            for table in self._ledger[block.name].crc:
                self._content(table, block)
        except Damaged as damage:
            del self._ledger[block.name]
            return str(damage)
        return ""

    def write(self, block: Block, data: BlockData) -> None:
        entry = Entry(block.stop, {table: zlib.crc32(file) for table, file in data.files.items()})
        with _writing(self.folder):
            if MORE_DEALT in data.files and not (self.folder / MORE_DEALT).exists():
                (self.folder / MORE_DEALT).mkdir()
                self.save_manifest()
            for table, content in data.files.items():
                write_atomically(self._path(table, block), content)
            with (self.folder / LEDGER).open("a") as ledger:
                ledger.write(entry.line(block.name))
        self._ledger[block.name] = entry
        self.furthest_deal = max(self.furthest_deal, block.stop)

    def trim(self) -> None:
        wanted = self._wanted()
        self._ledger = {name: entry for name, entry in self._ledger.items() if name in wanted}
        self._rewrite_ledger()
        with _writing(self.folder):
            for path in list(self.folder.glob("*/*cell-*-deal-*[0-9].parquet")):
                if path.stem not in wanted:
                    path.unlink()

    def discard(self) -> None:
        """Of a run that stopped before it had a whole deal, so that another may take its folder."""
        for cell in self.manifest.cells:
            cell.deals = cell.experiment_deals = 0
        self.trim()
        (self.folder / MANIFEST).unlink()

    def save_manifest(self) -> None:
        self.manifest.checksum = self.manifest.figures_checksum()
        stored = self.manifest
        if stored.is_partial or (self.folder / MORE_DEALT).exists():
            stored = stored.model_copy(update={"format": PARTIAL_FORMAT})
        if stored.moves or stored.players or any(e.caught_up_from for e in stored.learned.values()):
            stored = stored.model_copy(update={"format": PLAYERS_FORMAT})
        if any(cell.valued or cell.skipped for cell in stored.cells):
            stored = stored.model_copy(update={"format": RUN_FORMAT})
        with _writing(self.folder):
            for digest, weights in stored.players.items():
                if not (file := weights_file(self.folder, digest)).exists():
                    write_atomically(file, weights)
            write_atomically(self.folder / MANIFEST, stored.model_dump_json(indent=1))


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunFailed(f"{folder} cannot be written: {error.strerror}.") from None


def run_in(folder: Path) -> Manifest | None:
    return read_manifest(folder) if (folder / MANIFEST).exists() else None


def check_destination(folder: Path) -> Manifest | None:
    """The manifest of the run in `folder`, or None if it is free. Anything else is refused."""
    try:
        if stored := run_in(folder):
            return stored
        if not (nearest := nearest_existing(folder)):
            raise BadInput(f"--out: there is no drive {folder.anchor}")
        if not nearest.is_dir():
            raise BadInput(f"--out: {relative(nearest)} is a file. Name a new or empty folder.")
        held = [path.name for path in folder.iterdir()] if folder.exists() else []
    except BadInput:
        raise
    except (OSError, ValueError) as error:
        raise BadInput(f"--out: {folder} cannot be used: {error}.") from None
    if any(name != LOCK and not is_draft(name) for name in held):
        raise BadInput(
            f"--out: {folder} holds something that is not a run. Name a new or empty folder."
        )
    return None


def require_no_run(folder: Path, place: str = "") -> None:
    if check_destination(folder):
        raise BadInput(f"{place}{folder} already holds a run. Name a new or empty folder.")


@contextmanager
def new_folder(game: str) -> Iterator[Path]:
    """Claims a name under `runs/`, so that two runs started together never share one."""
    stamp, is_first = f"{game}-{time.strftime('%Y%m%d-%H%M%S')}", not RUNS_FOLDER.exists()
    for attempt in itertools.count(1):
        folder = RUNS_FOLDER / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir(parents=True)
            break
        except OSError as error:
            if not folder.is_dir():
                raise RunFailed(f"{folder} cannot be made: {error.strerror}. Use --out.") from None
    try:
        yield folder
    finally:
        _remove_if_empty([folder, RUNS_FOLDER][: 1 + is_first])


def _remove_if_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for each in folders:
            each.rmdir()


@contextmanager
def locked(folder: Path, flag: str = "--out") -> Iterator[None]:
    """The operating system holds the lock, so it ends with the process, however that ends.

    A folder that was made for it, and is still empty afterwards, is taken away again.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK)
    made = [*itertools.takewhile(lambda each: not os.path.exists(each), (folder, *folder.parents))]  # noqa: PTH110
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise BadInput(
                f"Another process is writing {folder}. Wait for it, or use another {flag}."
            ) from None
    try:
        for leftover in [path for path in folder.rglob(".*") if is_draft(path.name)]:
            leftover.unlink()
        yield
    finally:
        lock.release()
        with suppress(OSError):
            if not (folder / MANIFEST).exists():
                (folder / LOCK).unlink(missing_ok=True)
        _remove_if_empty(made)
