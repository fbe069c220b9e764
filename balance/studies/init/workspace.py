"""The files that `balance init` writes."""

from collections.abc import Iterator
from pathlib import Path

from balance.errors import BadInput
from balance.files import write_output
from balance.games import local_games, shipped_games
from balance.resources import shipped_folder
from balance.studies.init.forking import Fork, module_of
from balance.studies.init.installing import REQUIREMENTS, WORKFLOW, Installation
from balance.studies.init.own_games import NEW_GAME, new_game_files, scenario_file

_STARTER = "starter"


def _files(installation: Installation, with_ours: bool) -> Iterator[tuple[Path, bytes]]:
    yield from installation.files()
    starter = shipped_folder(_STARTER)
    for path in sorted(starter.rglob("*")):
        top = path.relative_to(starter).parts[0]
        is_wanted = top.startswith("dot-") or (with_ours and top != NEW_GAME)
        if is_wanted and path.is_file() and "__pycache__" not in path.parts:
            # Names that start with a dot are stored with "dot-", so that packaging keeps them.
            place = Path(str(path.relative_to(starter)).replace("dot-", "."))
            content = path.read_bytes()
            if place == WORKFLOW:
                usual = f"pip install -r {REQUIREMENTS}"
                content = content.replace(usual.encode(), installation.command.encode())
            yield place, content
    for name, source in shipped_games().items() if with_ours else ():
        folder = source.load().sheet_folder
        for sheet in sorted(folder.glob("*.csv")) if folder else ():
            yield Path("cards", name, sheet.name), sheet.read_bytes()


def own_games(folder: Path) -> list[str]:
    return sorted(local_games(folder).keys() - shipped_games().keys())


def write_workspace(
    folder: Path, fork: Fork | None = None, new_game: str = ""
) -> tuple[list[Path], list[Path]]:
    """The files written, and those that were there already and are left alone."""
    own = [name for name in own_games(folder) if not fork or name != fork.name]
    files = [*_files(Installation.in_folder(folder), not (own or new_game))]
    if new_game and new_game not in own:
        files += new_game_files(new_game)
        if _holds_something(rules := folder / f"{module_of(new_game)}.py"):
            raise BadInput(f"{rules} is there already, and is not a game. Choose another name.")
        own.append(new_game)
    written, kept = _write(folder, [*files, *(fork.files() if fork else ())])
    gates = _write(folder, [scenario_file(name, folder) for name in own])
    written, kept = written + gates[0], kept + gates[1]
    # The two files of a learned player are of use only together.
    learned = [*fork.learned_files(folder)] if fork else []
    if taken := [folder / path for path, _ in learned if _holds_something(folder / path)]:
        return written, kept + taken
    return written + _write(folder, learned)[0], kept


def _write(folder: Path, contents: list[tuple[Path, bytes]]) -> tuple[list[Path], list[Path]]:
    files = {folder / relative: content for relative, content in contents}
    for parent in {parent for path in files for parent in path.parents}:
        if parent.exists() and not parent.is_dir():
            raise BadInput(f"{parent} is a file, where the workspace needs a folder.")
    kept = [path for path in files if _holds_something(path)]
    written = [path for path in files if path not in kept]
    for path in written:
        write_output(path, files[path], kind=None)
    return written, kept


def _holds_something(path: Path) -> bool:
    """An empty file is what a full disk leaves behind."""
    return path.is_symlink() or (path.exists() and (path.is_dir() or path.stat().st_size > 0))
