"""Writing files so that a crash never leaves half of one."""

import uuid
from pathlib import Path

UNFINISHED_SUFFIX = ".unfinished"


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` with `content` in one step, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}{UNFINISHED_SUFFIX}")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
