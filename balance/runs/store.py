"""A run on disk: its manifest, its Parquet files, and a ledger of the blocks that are whole."""

import io
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import polars as pl
from pydantic import ValidationError

from balance.errors import BadInput, RunFailed
from balance.files import UNFINISHED_SUFFIX, write_atomically
from balance.runs.blocks import Block, blocks_of
from balance.runs.manifest import RUN_FORMAT, CellInfo, Manifest

MANIFEST, LEDGER, LOCK = "manifest.json", "blocks.jsonl", ".lock"


class Damaged(BadInput):
    """A file that the ledger lists is missing or altered."""


class _Entry(NamedTuple):
    stop: int
    crc: dict[str, int]
    """The checksum of each table's file."""

    def line(self, name: str) -> str:
        # The line break comes first, so that a line cut off earlier spoils only itself.
        return "\n" + json.dumps({"block": name, **self._asdict()})


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    # Unlike Path's methods, these do not raise on an impossible name.
    if not os.path.exists(folder):  # noqa: PTH110
        raise BadInput(f"{folder} is not a run: there is no such folder.")
    if not os.path.isfile(path):  # noqa: PTH113
        raise BadInput(f"{folder} is not a run: it has no {MANIFEST}.")
    damaged = f"{path} is damaged, or is not a run's manifest"
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] <= RUN_FORMAT:
            return Manifest.model_validate(stored)
    except (ValidationError, LookupError, TypeError):
        raise BadInput(f"{damaged}: a part is missing or wrong.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise BadInput(f"{damaged}: {error}.") from None
    raise BadInput(
        f"{folder} has run format {stored['format']}, which is newer than this version reads. "
        "Upgrade balance."
    )


def _read_ledger(path: Path) -> dict[str, _Entry]:
    """A block's last line counts. One that a crash cut off is skipped, and so played again."""
    ledger = {}
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        with suppress(ValueError, LookupError, TypeError):
            entry = json.loads(line)
            ledger[str(entry["block"])] = _Entry(int(entry["stop"]), dict(entry["crc"]))
    return ledger


class Store:
    def __init__(self, folder: Path, manifest: Manifest | None = None) -> None:
        self.folder = folder
        self.manifest = manifest or read_manifest(folder)
        self._ledger = _read_ledger(folder / LEDGER)
        self.furthest_deal = max((entry.stop for entry in self._ledger.values()), default=0)

    def has(self, block: Block) -> bool:
        return block.name in self._ledger and self._ledger[block.name].stop == block.stop

    def stop_of(self, block: Block) -> int:
        """Where the stored block ends. That is early if the run has since been extended."""
        entry = self._ledger.get(block.name)
        return min(entry.stop, block.stop) if entry else block.start

    def begun(self, cell: CellInfo) -> list[Block]:
        """The cell's blocks that are stored, whole or as the end of a shorter run."""
        near = takewhile(lambda block: block.start < self.furthest_deal, blocks_of(cell))
        return [block for block in near if block.name in self._ledger]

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

    def read(self, block: Block, *tables: str) -> dict[str, pl.DataFrame]:
        """A block's tables: those named, or all."""
        names = tables or self._ledger[block.name].crc
        return {name: pl.read_parquet(io.BytesIO(self._content(name, block))) for name in names}

    def drop_if_damaged(self, block: Block) -> str:
        """Forget a stored block if it is damaged, so that it is played again, and say why."""
        try:
            for table in self._ledger[block.name].crc:
                self._content(table, block)
        except Damaged as damage:
            del self._ledger[block.name]
            return str(damage)
        return ""

    def write(self, block: Block, files: dict[str, bytes]) -> None:
        entry = _Entry(block.stop, {table: zlib.crc32(data) for table, data in files.items()})
        with _writing(self.folder):
            for table, content in files.items():
                write_atomically(self._path(table, block), content)
            with (self.folder / LEDGER).open("a") as ledger:
                ledger.write(entry.line(block.name))
        self._ledger[block.name] = entry
        self.furthest_deal = max(self.furthest_deal, block.stop)

    def trim(self) -> None:
        """Remove the blocks that lie beyond the end of their cell."""
        cells = self.manifest.cells
        wanted = {block.name for cell in cells for block in self.begun(cell)}
        self._ledger = {name: entry for name, entry in self._ledger.items() if name in wanted}
        lines = (entry.line(name) for name, entry in self._ledger.items())
        with _writing(self.folder):
            write_atomically(self.folder / LEDGER, "".join(lines))
            for path in list(self.folder.glob("*/*cell-*-deal-*[0-9].parquet")):
                if path.stem not in wanted:
                    path.unlink()

    def save_manifest(self) -> None:
        with _writing(self.folder):
            write_atomically(self.folder / MANIFEST, self.manifest.model_dump_json(indent=1))


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunFailed(f"{folder} cannot be written: {error.strerror}.") from None


def check_destination(folder: Path) -> Manifest | None:
    """The manifest of the run in `folder`, or None if it is free. Anything else is refused."""
    try:
        if (folder / MANIFEST).exists():
            return read_manifest(folder)
        nearest_existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not nearest_existing.is_dir():
            raise BadInput(f"--out: {nearest_existing} is a file. Name a new or empty folder.")
        held = [path.name for path in folder.iterdir()] if folder.exists() else []
    except BadInput:
        raise
    except (OSError, ValueError) as error:
        raise BadInput(f"--out: {folder} cannot be used: {error}.") from None
    if any(name != LOCK and not name.endswith(UNFINISHED_SUFFIX) for name in held):
        raise BadInput(
            f"--out: {folder} holds something that is not a run. Name a new or empty folder."
        )
    return None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The operating system holds the lock, so it ends with the process, however that ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / LOCK)
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise BadInput(
                f"Another process is writing {folder}. Wait for it, or use another --out."
            ) from None
    try:
        for leftover in folder.rglob(f"*{UNFINISHED_SUFFIX}"):
            leftover.unlink()
        yield
    finally:
        lock.release()
