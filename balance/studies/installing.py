"""Something that a designer's CI can install: this copy's public source, or a wheel of it."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit

from balance.errors import RunFailed
from balance.resources import shipped_folder
from balance.version import __version__

REQUIREMENTS = Path("requirements.txt")
_DISTRIBUTION = "tabletop-balance"
_STEM = f"tabletop_balance-{__version__}"
WHEEL = Path("wheels", f"{_STEM}-py3-none-any.whl")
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


def install_files() -> list[tuple[Path, bytes]]:
    if remote := _remote():
        return [
            (
                REQUIREMENTS,
                f"# Where this copy of balance came from.\n{_DISTRIBUTION} @ {remote}\n".encode(),
            )
        ]
    text = f"# The copy of balance that made this workspace.\n./{WHEEL.as_posix()}\n"
    return [(REQUIREMENTS, text.encode()), (WHEEL, _wheel())]


def how_ci_installs(folder: Path, written: list[Path]) -> str:
    if folder / REQUIREMENTS not in written:
        return (
            f"CI installs what your {REQUIREMENTS} names. To renew that, delete it and "
            f"{WHEEL.parent}, and run this again."
        )
    if remote := _remote():
        return f"CI installs balance from {remote}, which must be public."
    return f"CI installs balance from {WHEEL.as_posix()}, so commit that file too."
