"""Reading a designer's files, and writing ours so that a crash never leaves half of one."""

import codecs
import os
from pathlib import Path

from balance.errors import BadInput, RunFailed

MAX_FILE_BYTES = 5_000_000
UNFINISHED_SUFFIX = ".unfinished"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"{path} cannot be read: {cause}.") from None
    if len(content) > limit:
        raise BadInput(f"{path} is over the limit of {limit / 1e6:g} MB for a file.")
    return content


def decode(content: bytes, place: str) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    encodings = [name for mark, name in _MARKS if content.startswith(mark)][:1]
    if not encodings and content.count(0) > len(content) // 4:
        encodings = ["utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8-sig", "cp1252"]:
        try:
            text = content.decode(encoding).rstrip("\0")
        except UnicodeError:
            continue
        if "\0" not in text:
            return text
    raise BadInput(f"{place} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` with `content` in one step, or leave it as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(16).hex()}{UNFINISHED_SUFFIX}")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_output(path: Path, content: bytes | str) -> Path:
    """`write_atomically`, for a file that the user is waiting for."""
    try:
        write_atomically(path, content)
    except OSError as error:
        raise RunFailed(f"{path} cannot be written: {error.strerror}.") from None
    return path


def check_output_file(
    path: str | Path, flag: str, starts: tuple[bytes, ...] = (b"<!doctype html", b"<html")
) -> None:
    """Refuse, before any work, a place that is unwritable or holds another kind of file."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112  (these do not raise on an impossible name)
        raise BadInput(f"{flag}: {path} is a folder. Name a file.")
    parent = next(each for each in path.absolute().parents if os.path.exists(each))  # noqa: PTH110
    if not parent.is_dir() or not os.access(parent, os.W_OK) or len(os.fsencode(path.name)) > 255:
        raise BadInput(f"{flag}: {path} cannot be written.")
    if path.is_file() and path.suffix.lower() not in (".html", ".htm", ".xml", ".md"):
        held = path.read_bytes()[:100].lower()
        if held and not held.startswith(starts):
            raise BadInput(
                f"{flag}: {path} holds something else, which would be lost. Name another file."
            )
