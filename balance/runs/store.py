"""A run on disk: its manifest, its Parquet files, and a ledger of the blocks that are whole."""

import io
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import ValidationError

from balance.errors import BadInput, RunFailed
from balance.files import UNFINISHED_SUFFIX, write_atomically
from balance.runs.blocks import Block
from balance.runs.manifest import RUN_FORMAT, Manifest

MANIFEST, LEDGER, LOCK = "manifest.json", "blocks.jsonl", ".lock"


class Damaged(BadInput):
    """A file that the ledger lists is missing or altered."""


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not os.path.isfile(path):  # noqa: PTH113  (it does not raise on an impossible name)
        cause = f"it has no {MANIFEST}" if os.path.exists(folder) else "there is no such folder"  # noqa: PTH110
        raise BadInput(f"{folder} is not a run: {cause}.")
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > RUN_FORMAT:
            raise BadInput(
                f"{folder} has run format {stored['format']}, which is newer than this version "
                "reads. Upgrade balance."
            )
        return Manifest.model_validate(stored)
    except BadInput:
        raise
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        cause = (
            "a part is missing or wrong"
            if isinstance(error, ValidationError | KeyError)
            else str(error)
        )
        raise BadInput(f"{path} is damaged, or is not a run's manifest: {cause}.") from None


class Store:
    def __init__(self, folder: Path, manifest: Manifest | None = None) -> None:
        self.folder = folder
        self.manifest = manifest or read_manifest(folder)
        self._ledger: dict[str, dict[str, Any]] = {}
        path = folder / LEDGER
        for line in path.read_bytes().splitlines() if path.is_file() else ():
            try:
                entry = json.loads(line)
                self._ledger[entry["block"]] = {
                    "stop": int(entry["stop"]),
                    "crc": dict(entry["crc"]),
                }
            except (ValueError, LookupError, TypeError):
                continue  # A line cut off by a crash: its block is simply played again.

    def has(self, block: Block) -> bool:
        return self._ledger.get(block.name, {}).get("stop") == block.stop

    def stop_of(self, block: Block) -> int:
        """Where the stored block ends. That is early if the run has since been extended."""
        return min(self._ledger.get(block.name, {}).get("stop", block.start), block.stop)  # type: ignore[no-any-return]

    def _path(self, table: str, block: Block) -> Path:
        return self.folder / Path(table).name / f"{block.name}.parquet"

    def _content(self, table: str, block: Block) -> bytes:
        path = self._path(table, block)
        try:
            content = path.read_bytes()
        except OSError:
            raise Damaged(f"{path} is missing.") from None
        if zlib.crc32(content) != self._ledger[block.name]["crc"][table]:
            raise Damaged(f"{path} is damaged.")
        return content

    def read(self, block: Block, *tables: str) -> dict[str, pl.DataFrame]:
        """A block's tables: those named, or all."""
        names = tables or self._ledger[block.name]["crc"]
        return {name: pl.read_parquet(io.BytesIO(self._content(name, block))) for name in names}

    def drop_if_damaged(self, block: Block) -> str:
        """Forget a damaged block, so that it is played again, and say what was wrong."""
        try:
            for table in self._ledger.get(block.name, {}).get("crc", ()):
                self._content(table, block)
        except Damaged as damage:
            del self._ledger[block.name]
            return str(damage)
        return ""

    def write(self, block: Block, files: dict[str, bytes]) -> None:
        entry = {
            "stop": block.stop,
            "crc": {name: zlib.crc32(data) for name, data in files.items()},
        }
        with self._writing():
            for table, content in files.items():
                write_atomically(self._path(table, block), content)
            with (self.folder / LEDGER).open("a") as ledger:
                # The line break comes first, so that a line cut off earlier spoils only itself.
                ledger.write("\n" + json.dumps({"block": block.name, **entry}))
        self._ledger[block.name] = entry

    def discard(self, block: Block) -> None:
        for table in self._ledger.pop(block.name, {}).get("crc", ()):
            self._path(table, block).unlink(missing_ok=True)

    def save_manifest(self) -> None:
        with self._writing():
            write_atomically(self.folder / MANIFEST, self.manifest.model_dump_json(indent=1))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RunFailed(f"{self.folder} cannot be written: {error.strerror}.") from None


def check_destination(folder: Path) -> Manifest | None:
    """The manifest of the run in `folder`, or None if it is free. Anything else is refused."""
    try:
        if (folder / MANIFEST).exists():
            return read_manifest(folder)
        nearest_existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not nearest_existing.is_dir():
            raise BadInput(f"--out: {nearest_existing} is a file. Name a new or empty folder.")
        held = [path.name for path in folder.iterdir()] if folder.exists() else []
    except (OSError, ValueError) as error:
        if isinstance(error, BadInput):
            raise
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
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise BadInput(
            f"Another process is writing {folder}. Wait for it, or use another --out."
        ) from None
    except OSError as error:
        raise RunFailed(f"{folder} cannot be written: {error.strerror}.") from None
    try:
        for leftover in folder.rglob(f"*{UNFINISHED_SUFFIX}"):
            leftover.unlink()
        yield
    finally:
        lock.release()
