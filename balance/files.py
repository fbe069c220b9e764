"""Reading a designer's files, and writing ours so that a crash never leaves half of one."""

import codecs
import os
import re
from pathlib import Path

from balance.errors import BadInput, RunFailed

MAX_FILE_BYTES = 5_000_000
UNFINISHED_SUFFIX = ".unfinished"
# How each kind of output starts.
REPORT = re.compile(
    rb'<!doctype html>.*<link rel="icon" href="data:,">.*'
    rb'(Brackets are 95%|<h1>Balance reports|content="balance")',
    re.DOTALL,
)
JUNIT = re.compile(rb'<\?xml [^>]*>\s*<testsuites name="balance"')
MARKDOWN = re.compile(rb"## Balance check: (pass|fail|inconclusive)\r?\n\r?\n\*\*")
FIGURES = re.compile(rb"(\xef\xbb\xbf)?cell,title,(card,group,)?figure,[\w,]*change_high\r?\n")
BASELINE = re.compile(rb'.*"(format|package|figures)"', re.DOTALL)
"""Loose, so that one which a merge has broken can be made afresh."""
_NOT_OURS = "holds something else, which would be lost. Move it, or name another file."
_ENOUGH_TO_TELL = 100_000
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


def is_draft(name: str) -> bool:
    """Whether a file is one that `write_atomically` did not finish."""
    return name.startswith(".") and name.endswith(UNFINISHED_SUFFIX)


def _is_device(path: Path) -> bool:
    """Such as /dev/stdout or a pipe, which is written to and never replaced."""
    # Unlike Path's methods, these do not raise on an impossible name.
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH110, PTH112, PTH113


def is_free(path: Path, kind: re.Pattern[bytes] | None) -> bool:
    """Whether writing there loses nothing but an earlier output of that kind."""
    if not os.path.isfile(path):  # noqa: PTH113
        return True
    try:
        with path.open("rb") as file:
            start = file.read(_ENOUGH_TO_TELL)
    except OSError:
        return False
    return not re.search(rb"[\w\x80-\xff]", start) or bool(kind and kind.match(start))


def write_output(path: Path, content: bytes | str, kind: re.Pattern[bytes] | None = REPORT) -> Path:
    """For a file that the user is waiting for. It may replace only one that starts as `kind`."""
    if not is_free(path, kind):
        raise BadInput(f"{path} {_NOT_OURS}")
    try:
        if _is_device(path):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            write_atomically(Path(os.path.realpath(path)), content)
    except OSError as error:
        raise RunFailed(f"{path} cannot be written: {error.strerror}.") from None
    return path


def check_output_file(path: str | Path, flag: str, kind: re.Pattern[bytes] | None = REPORT) -> None:
    """Refuse, before any work, a place that is unwritable or holds another kind of file."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112
        raise BadInput(f"{flag}: {path} is a folder. Name a file.")
    parent = next(each for each in path.absolute().parents if os.path.exists(each))  # noqa: PTH110
    has_room = parent.is_dir() and os.access(parent, os.W_OK) and len(os.fsencode(path.name)) < 256
    if "\0" in str(path) or not (has_room or _is_device(path)):
        raise BadInput(f"{flag}: {path} cannot be written.")
    if not is_free(path, kind):
        raise BadInput(f"{flag}: {path} {_NOT_OURS}")
