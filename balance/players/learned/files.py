"""Where a learned strategy is written, so that nothing that was there is lost."""

import itertools
from pathlib import Path

import tomlkit

from balance.errors import BadInput, RunFailed
from balance.files import check_output_file, write_atomically
from balance.players.finding import Catalogue
from balance.players.scripted.preferences import PREFERENCES_FORMAT
from balance.players.strategies import read_spec
from balance.sources import read_toml

EARLIER = "earlier"
WEIGHTS_SUFFIX = ".npz"


def _is_learned(file: Path) -> bool:
    try:
        return "weights" in read_toml(file)
    except BadInput:
        return False


def check_learned_file(file: Path, catalogue: Catalogue) -> None:
    """It may replace only an earlier learned strategy, which is kept."""
    name, weights = file.stem, file.with_suffix(WEIGHTS_SUFFIX) if file.name else file
    if (
        file.suffix != ".toml"
        or name.startswith(".")
        or {*name} & {*":=,"}
        or read_spec(name)[1] != name
    ):
        raise BadInput(
            f"--write {file}: name a .toml file. Its name is the strategy's, so leave out any "
            "colon, comma or equals sign."
        )
    for path in () if file.is_file() and _is_learned(file) else (file, weights):
        check_output_file(path, "--write", kind=None)
    for other in catalogue.files:
        is_beside = other.path.parent.resolve() == file.parent.resolve()
        if other.name == name and is_beside and other.path.name != file.name:
            raise BadInput(
                f"--write {file}: {other.path} already defines {name}. Name another file."
            )


def strategy_text(file: Path, game: str, base: str, description: str) -> str:
    document = {"format": PREFERENCES_FORMAT, "description": description, "game": game}
    return tomlkit.dumps(document | {"base": base, "weights": file.stem + WEIGHTS_SUFFIX})


def write_learned(file: Path, text: str, weights: bytes) -> Path | None:
    """Returns the folder that now holds what was there, if anything was."""
    paths = file.with_suffix(WEIGHTS_SUFFIX), file
    folders = (file.parent / EARLIER / str(number) for number in itertools.count(1))
    try:
        old = {path.name: path.read_bytes() for path in paths if path.is_file()}
        kept = next(each for each in folders if not each.exists())
        for name, content in old.items():
            write_atomically(kept / name, content)
        write_atomically(paths[0], weights)
        write_atomically(file, text)
    except OSError as error:
        raise RunFailed(f"{file} and its weights cannot be written: {error.strerror}.") from None
    return kept if old else None
