"""Where a run's blocks are kept: what a folder and memory have in common."""

from abc import ABC, abstractmethod
from itertools import takewhile
from pathlib import Path

from balance.runs.storage.block_data import BlockData, Frames
from balance.runs.storage.blocks import Block, blocks_of
from balance.runs.storage.manifest import CellInfo, Manifest


class BlockStore(ABC):
    manifest: Manifest
    folder: Path | None
    furthest_deal: int

    @abstractmethod
    def _stored_stop(self, block: Block) -> int | None:
        """Where the stored block of this name ends, if there is one."""

    @abstractmethod
    def read(self, block: Block, *tables: str) -> Frames:
        """A block's tables: those named, or all."""

    @abstractmethod
    def write(self, block: Block, data: BlockData) -> None: ...

    @abstractmethod
    def trim(self) -> None:
        """Remove the blocks that lie beyond the end of their cell."""

    @abstractmethod
    def save_manifest(self) -> None: ...

    def has(self, block: Block) -> bool:
        return self._stored_stop(block) == block.stop

    def stop_of(self, block: Block) -> int:
        """Where the stored block ends. That is early if the run has since been extended."""
        return min(self._stored_stop(block) or block.start, block.stop)

    def begun(self, cell: CellInfo) -> list[Block]:
        """The cell's blocks that are stored, whole or as the end of a shorter run."""
        near = takewhile(lambda block: block.start < self.furthest_deal, blocks_of(cell))
        return [block for block in near if self._stored_stop(block) is not None]

    def _wanted(self) -> set[str]:
        return {block.name for cell in self.manifest.cells for block in self.begun(cell)}
