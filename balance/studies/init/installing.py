"""Something that a designer's CI can install: this copy's public source, or a wheel of it."""

import json
import re
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit

from balance.errors import RunFailed
from balance.files import read_text
from balance.resources import shipped_folder
from balance.version import __version__

REQUIREMENTS = Path("requirements.txt")
_DISTRIBUTION = "tabletop-balance"
_STEM = f"tabletop_balance-{__version__}"
WHEEL = Path("wheels", f"{_STEM}-py3-none-any.whl")
WORKFLOW = Path(".github", "workflows", "balance.yml")
_APART = Path(".github", "balance")
_NAMES_BALANCE = re.compile(r"^[^#\n]*tabletop[-_.]balance", re.MULTILINE | re.IGNORECASE)
_HIDES_WHEELS = re.compile(rb"^[^#!\n]*(wheels|\.whl)", re.MULTILINE | re.IGNORECASE)
_BESIDE_THE_PACKAGE = ("strategies", "scenarios", "starter")
_WHEEL_FACTS = "Wheel-Version: 1.0\nGenerator: balance\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _installed() -> Distribution:
    try:
        return distribution(_DISTRIBUTION)
    except PackageNotFoundError:
        raise RunFailed("balance is not installed. In its folder, run: pip install .") from None


def _remote() -> str:
    """Where pip fetched this copy, if that was a repository on the web and needed no password."""
    origin = json.loads(_installed().read_text("direct_url.json") or "{}")
    source, url = origin.get("vcs_info"), urlsplit(origin.get("url", ""))
    is_open = source and url.scheme == "https" and "@" not in url.netloc
    return f"{source['vcs']}+{origin['url']}@{source['commit_id']}" if is_open else ""


def _contents() -> Iterator[tuple[str, bytes]]:
    package = shipped_folder("games").parent
    folders = {"balance": package} | {
        f"balance/{name}": shipped_folder(name) for name in _BESIDE_THE_PACKAGE
    }
    files = {
        f"{inside}/{path.relative_to(folder).as_posix()}": path
        for inside, folder in folders.items()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    yield from ((name, files[name].read_bytes()) for name in sorted(files))
    for name in ("METADATA", "entry_points.txt"):
        yield f"{_STEM}.dist-info/{name}", (_installed().read_text(name) or "").encode()
    yield f"{_STEM}.dist-info/WHEEL", _WHEEL_FACTS.encode()


def _wheel() -> bytes:
    from wheel.wheelfile import WheelFile

    with tempfile.TemporaryDirectory() as folder:
        with WheelFile(path := Path(folder, WHEEL.name), "w") as archive:
            for name, content in _contents():
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return path.read_bytes()


def _text_of(path: Path) -> str:
    return read_text(path) if path.is_file() else ""


def _hides_wheels(folder: Path) -> bool:
    """The usual .gitignore for Python does."""
    lists = (each / ".gitignore" for each in (folder.resolve(), *folder.resolve().parents))
    return any(_HIDES_WHEELS.search(path.read_bytes()) for path in lists if path.is_file())


@dataclass(frozen=True)
class Installation:
    """Where a workspace keeps what its CI installs, clear of any files of the designer's."""

    requirements: Path
    wheel: Path
    has_own_list: bool

    @classmethod
    def in_folder(cls, folder: Path) -> "Installation":
        listed = _text_of(folder / REQUIREMENTS)
        has_own_list = bool(listed.strip()) and not _NAMES_BALANCE.search(listed)
        if has_own_list or (_hides_wheels(folder) and not _remote()):
            return cls(_APART / REQUIREMENTS, _APART / WHEEL.name, has_own_list)
        return cls(REQUIREMENTS, WHEEL, False)

    @property
    def command(self) -> str:
        lists = [self.requirements, *[REQUIREMENTS] * self.has_own_list]
        return "pip install" + "".join(f" -r {each.as_posix()}" for each in lists)

    def files(self) -> Iterator[tuple[Path, bytes]]:
        if self.requirements != REQUIREMENTS:
            yield _APART / ".gitignore", b"# CI needs all of these.\n!*\n"
        if remote := _remote():
            text = f"# Where this copy of balance came from.\n{_DISTRIBUTION} @ {remote}\n"
        else:
            text = f"# The copy of balance that made this workspace.\n./{self.wheel.as_posix()}\n"
            yield self.wheel, _wheel()
        yield self.requirements, text.encode()

    def in_words(self, folder: Path, written: list[Path]) -> str:
        if self.command not in _text_of(folder / WORKFLOW):
            return f"To install balance, your {WORKFLOW.as_posix()} needs to run: {self.command}"
        if folder / self.requirements not in written:
            return (
                f"CI installs what your {self.requirements.as_posix()} names. To renew that, "
                f"delete it and {self.wheel.parent.as_posix()}, and run this again."
            )
        if remote := _remote():
            return f"CI installs balance from {remote}, which must be public."
        return f"CI installs balance from {self.wheel.as_posix()}, so commit that file too."
