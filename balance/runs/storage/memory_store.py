"""A scratch run, which has no folder and is gone when nothing refers to it."""

import tempfile
import threading
import weakref
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from balance.errors import RunFailed
from balance.runs.storage.block_data import BlockData, Frames
from balance.runs.storage.block_store import BlockStore
from balance.runs.storage.blocks import Block
from balance.runs.storage.manifest import Manifest
from balance.runs.storage.store import Store

_FRAME_BYTES = 64 << 20
_PARQUET_BYTES = 64 << 20


class _Kept(NamedTuple):
    stop: int
    frames: Frames
    spans: dict[str, tuple[int, int]]
    """For a table kept as Parquet instead: where it starts in the spool, and its length."""


class MemoryStore(BlockStore):
    """Frames while they are few, and then Parquet, which overflows into a file with no name."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest, self.folder, self.furthest_deal = manifest, None, 0
        self._kept: dict[str, _Kept] = {}
        self._frame_bytes = 0.0
        self._spool = tempfile.SpooledTemporaryFile(_PARQUET_BYTES)  # noqa: SIM115
        self._spooling = threading.Lock()
        weakref.finalize(self, self._spool.close)

    def _stored_stop(self, block: Block) -> int | None:
        kept = self._kept.get(block.name)
        return kept.stop if kept else None

    def read(self, block: Block, *tables: str) -> Frames:
        kept, files = self._kept[block.name], {}
        if kept.frames:
            return {name: kept.frames[name] for name in tables or kept.frames}
        with self._spooling:
            for name in tables or kept.spans:
                self._spool.seek(kept.spans[name][0])
                files[name] = self._spool.read(kept.spans[name][1])
        return BlockData.of_files(files).frames

    def write(self, block: Block, data: BlockData) -> None:
        if data.has_frames and self._frame_bytes < _FRAME_BYTES:
            self._frame_bytes += sum(frame.estimated_size() for frame in data.frames.values())
            self._kept[block.name] = _Kept(block.stop, data.frames, {})
        else:
            spans = {name: self._spooled(file) for name, file in data.files.items()}
            self._kept[block.name] = _Kept(block.stop, {}, spans)
        self.furthest_deal = max(self.furthest_deal, block.stop)

    def _spooled(self, file: bytes) -> tuple[int, int]:
        with self._spooling:
            try:
                return self._spool.seek(0, 2), self._spool.write(file)
            except OSError as error:
                raise RunFailed(
                    f"This run is too large for memory, and {tempfile.gettempdir()} cannot take "
                    f"the rest: {error.strerror}."
                ) from None

    def take_cell(self, other: BlockStore, cell: int) -> None:
        """Begin with what another run has played of the very same cell."""
        for block in filter(other.has, other.begun(self.manifest.cells[cell])):
            self.write(block, BlockData.of_frames(other.read(block)))

    def trim(self) -> None:
        self._kept = {name: self._kept[name] for name in self._wanted()}

    def save_manifest(self) -> None:
        self.manifest.checksum = self.manifest.figures_checksum()

    def save(self, folder: Path) -> Store:
        """As an ordinary run, in a folder that is free or holds a part of this same run."""
        store = Store(folder, self.manifest)
        store.save_manifest()
        for block in (block for cell in self.manifest.cells for block in self.begun(cell)):
            if not store.has(stored := replace(block, stop=self.stop_of(block))):
                store.write(stored, BlockData.of_frames(self.read(block)))
        return store
