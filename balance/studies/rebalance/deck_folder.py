"""The folder that `balance rebalance` writes. A sheet that a person edited is never replaced."""

import os
import re
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from balance.errors import BadInput
from balance.files import check_output_file, read_bytes, write_together

CHANGES = "changes.md"
_SEAL = re.compile(rb"<!-- balance rebalance format 1: (\d+) -->\s*$")
_ANYTHING = re.compile(b"")


def _checksum(files: Mapping[str, bytes]) -> int:
    return zlib.crc32(b"\0".join(name.encode() + b"\0" + files[name] for name in sorted(files)))


def _is_as_written(paths: Sequence[Path]) -> bool:
    if CHANGES not in (path.name for path in paths) or not all(path.is_file() for path in paths):
        return False
    files = {path.name: read_bytes(path) for path in paths}
    seal = _SEAL.search(files[CHANGES])
    files[CHANGES] = _SEAL.sub(b"", files[CHANGES])
    return seal is not None and int(seal[1]) == _checksum(files)


def _held(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]


def check_folder(folder: Path, sources: Sequence[Path]) -> None:
    """It must be new, empty, or an earlier result that nobody has touched."""
    check_output_file(folder / CHANGES, "--write", _ANYTHING)
    if not os.path.isdir(folder):  # noqa: PTH112  (it does not raise on an impossible name)
        return
    if any(folder.samefile(each if each.is_dir() else each.parent) for each in sources):
        raise BadInput(
            f"--write: {folder} holds the sheets that are being rebalanced, and those are never "
            "replaced. Name a new folder."
        )
    if (held := _held(folder)) and not _is_as_written(held):
        own = next((path for path in held if path.name != CHANGES), held[0])
        raise BadInput(
            f"--write: {folder} holds sheets or other files of your own, such as {own.name}, and "
            "those are never replaced. Name a new or empty folder."
        )


def write_folder(folder: Path, sheets: Mapping[str, bytes], changes: str) -> None:
    files = {**sheets, CHANGES: f"{changes}\n\n".encode()}
    files[CHANGES] += f"<!-- balance rebalance format 1: {_checksum(files)} -->\n".encode()
    write_together({folder / name: content for name, content in files.items()})
    for stale in (path for path in _held(folder) if path.name not in files):
        stale.unlink()
