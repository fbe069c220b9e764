"""Reading a designer's files, and writing ours so that a crash never leaves half of one."""

import codecs
import contextlib
import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import charset_normalizer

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
MARKDOWN = re.compile(rb"## Balance check: (pass|fail|inconclusive|error)\r?\n\r?\n\*\*")
FIGURES = re.compile(rb"(\xef\xbb\xbf)?cell,title,(card,group,)?figure,[\w,]*change_high\r?\n")
BASELINE = re.compile(rb'.*"(format|package|figures)"', re.DOTALL)
"""Loose, so that one which a merge has broken can be made afresh."""
_NOT_OURS = "holds something else, which would be lost. Move it, or name another file."
_ENOUGH_TO_TELL = 100_000
_ENCODINGS = [
    "utf_8",
    "utf_16",
    "utf_16_le",
    "utf_16_be",
    "utf_32",
    "utf_32_le",
    "utf_32_be",
    "cp1252",
]
_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8)
"""Seconds between tries at a file that is in use. A virus scanner soon lets go."""


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"{path} cannot be read: {cause_of(error)}") from None
    if len(content) > limit:
        raise BadInput(f"{path} is over the limit of {limit / 1e6:g} MB for a file.")
    return content


class Decoded(NamedTuple):
    text: str
    encoding: str
    content: bytes

    @property
    def is_windows_1252(self) -> bool:
        """Any single-byte encoding passes for it, so its letters may be the wrong ones."""
        return self.encoding == "cp1252" and not self.text.isascii()

    def can_hold(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def with_text(self, text: str) -> bytes:
        """Other text in the same encoding, after the same mark."""
        encoding = self.encoding
        if encoding in ("utf_16", "utf_32"):
            encoding += "_le" if self.content.startswith(codecs.BOM_LE) else "_be"
        mark, _, padding = self.content.partition(self.text.encode(encoding))
        return mark + text.encode(encoding) + padding


def decode(content: bytes, place: str) -> Decoded:
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0)
    # Its own favourite for a short UTF-8 file with one Russian name is Windows-1252.
    found = next(
        (m for m in matches if m.encoding == "utf_8" and "\0" not in str(m)), matches.best()
    )
    if found is None or "\0" in (text := str(found).rstrip("\0")):
        raise BadInput(f"{place} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return Decoded(
        text, "utf_8" if content.isascii() and b"\0" not in content else found.encoding, content
    )


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path)).text


def cause_of(error: Exception) -> str:
    """Why a file cannot be used, as the end of a sentence."""
    cause = getattr(error, "strerror", None) or error
    in_use = " If it is open in Excel or another program, close it and try again."
    return f"{cause}.{in_use * isinstance(error, PermissionError)}"


@contextlib.contextmanager
def _staged(path: Path, content: bytes, *, flushed: bool = False) -> Iterator[Path]:
    """A file beside `path`, with its mode and its owner, that is ready to take its place."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(16).hex()}{UNFINISHED_SUFFIX}")
    try:
        draft.write_bytes(content)
        if flushed:
            with draft.open("ab") as file:
                os.fsync(file.fileno())
        # There may be no such file yet, or no right to give one away, or no owners at all.
        with contextlib.suppress(OSError, AttributeError):
            shutil.copymode(path, draft)
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    for wait in _WAITS:
        with contextlib.suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(wait)
    draft.replace(path)


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` with `content` in one step, or leave it as it was."""
    with _staged(path, content.encode() if isinstance(content, str) else content) as draft:
        _replace(draft, path)


def write_together(files: Mapping[Path, bytes]) -> None:
    """For a designer's own work: all of these reach the disk, or none does. Raises `RunFailed`."""
    with contextlib.ExitStack() as staging, contextlib.ExitStack() as undoing:
        try:
            drafts, earlier = {}, {}
            for path, content in files.items():
                drafts[path] = staging.enter_context(_staged(path, content, flushed=True))
                if len(files) > 1 and path.is_file():  # Undoing must need no room on the disk.
                    earlier[path] = staging.enter_context(_staged(path, path.read_bytes()))
            for path, draft in drafts.items():
                _replace(draft, path)
                undoing.callback(
                    partial(earlier[path].replace, path) if path in earlier else path.unlink
                )
        except OSError as error:
            raise RunFailed(f"{relative(path)} cannot be written: {cause_of(error)}") from None
        undoing.pop_all()


def relative(path: str | Path, start: str | Path = ".") -> str:
    """From one folder, with forward slashes; or in full, if it is on another drive."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return Path(path).absolute().as_posix()


def nearest_existing(path: Path) -> Path | None:
    """Itself or a folder above it. None on a drive that is not there."""
    # Unlike Path's method, this does not raise on an impossible name.
    return next(filter(os.path.exists, (path, *path.absolute().parents)), None)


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
        raise RunFailed(f"{path} cannot be written: {cause_of(error)}") from None
    return path


def check_output_file(path: str | Path, flag: str, kind: re.Pattern[bytes] | None = REPORT) -> None:
    """Refuse, before any work, a place that is unwritable or holds another kind of file."""
    path = Path(path)
    if os.path.isdir(path):  # noqa: PTH112
        raise BadInput(f"{flag}: {path} is a folder. Name a file.")
    parent = nearest_existing(path.parent)
    has_room = (
        parent
        and parent.is_dir()
        and os.access(parent, os.W_OK)
        and len(os.fsencode(path.name)) < 256
    )
    if "\0" in str(path) or not (has_room or _is_device(path)):
        raise BadInput(f"{flag}: {path} cannot be written.")
    if not is_free(path, kind):
        raise BadInput(f"{flag}: {path} {_NOT_OURS}")
