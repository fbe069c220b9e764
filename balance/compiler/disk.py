"""The cache's files. One that is damaged, or cannot be written, costs time and never a result."""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from balance.files import write_atomically

_DIGEST_SIZE = 32


def cache_folder() -> Path:
    return Path(os.environ.get("BALANCE_CACHE") or platformdirs.user_cache_dir("tabletop-balance"))


def read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    digest, body = stored[:_DIGEST_SIZE], stored[_DIGEST_SIZE:]
    return body if hashlib.sha256(body).digest() == digest else None


def write(path: Path, body: bytes) -> None:
    with contextlib.suppress(OSError):
        write_atomically(path, hashlib.sha256(body).digest() + body)


@contextlib.contextmanager
def claimed(path: Path) -> Iterator[bool]:
    """False if another process is making the same."""
    from filelock import FileLock, Timeout

    with contextlib.ExitStack() as held:
        is_ours = True
        try:
            held.enter_context(FileLock(f"{path}.lock", timeout=0))
        except (OSError, RuntimeError) as error:  # A folder may not allow locks.
            is_ours = not isinstance(error, Timeout)
        yield is_ours
