"""The tables of one played block."""

import io
from functools import cached_property
from typing import Self

import polars as pl

Frames = dict[str, pl.DataFrame]
Files = dict[str, bytes]
"""Both are by the table's name, which is also that of its folder in a run."""


class BlockData:
    """Made from frames or from Parquet files, and turned into the other only if that is wanted."""

    @classmethod
    def of_frames(cls, frames: Frames) -> Self:
        data = cls()
        data.frames = frames
        return data

    @classmethod
    def of_files(cls, files: Files) -> Self:
        data = cls()
        data.files = files
        return data

    @property
    def has_frames(self) -> bool:
        return "frames" in vars(self)

    @cached_property
    def frames(self) -> Frames:
        return {name: pl.read_parquet(io.BytesIO(file)) for name, file in self.files.items()}

    @cached_property
    def files(self) -> Files:
        return {name: _as_parquet(frame) for name, frame in self.frames.items()}


def _as_parquet(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression="zstd", compression_level=1)
    return buffer.getvalue()
