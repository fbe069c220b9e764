"""Finds a strategy by name: in `./strategies/` first, then among the shipped ones."""

import ast
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from balance.errors import BadInput, quoted, unknown
from balance.resources import shipped_folder
from balance.sources import constants_of, parse_source, read_source, read_toml

FOLDER = "strategies"
LEARNED, TAUGHT = "learned", "taught"
"""The second has no file: whichever study needs it teaches it, and the cache keeps it."""


@dataclass(frozen=True)
class StrategyFile:
    """A strategy as its file describes it, found without running the file."""

    name: str
    path: Path
    game: str | None
    shipped: bool


SEARCH = StrategyFile("search", Path(__file__).parent / "search" / "strategy.py", None, True)


@lru_cache(maxsize=64)
def _declared(text: str, path: Path) -> list[tuple[str, str | None]]:
    """(name, game) of each function under `@strategy`."""
    module = parse_source(text, str(path))
    constants, found = constants_of(module), []
    for function in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        for mark in function.decorator_list:
            call = mark if isinstance(mark, ast.Call) else ast.Call(mark, [], [])
            if ast.unparse(call.func).rpartition(".")[2] == "strategy":
                given = next((each.value for each in call.keywords if each.arg == "game"), None)
                given = constants.get(given.id) if isinstance(given, ast.Name) else given
                game = given.value if isinstance(given, ast.Constant) else None
                found.append((function.name, game if isinstance(game, str) else None))
    return found


def _scan(paths: list[Path], shipped: bool, problems: list[BadInput]) -> list[StrategyFile]:
    files = []
    for path in paths:
        try:
            if path.suffix.lower() == ".toml":
                game = read_toml(path).get("game")
                files.append(StrategyFile(path.stem, path, str(game) if game else None, shipped))
            elif "strategy" in (text := read_source(path)):
                files += [StrategyFile(n, path, game, shipped) for n, game in _declared(text, path)]
        except BadInput as problem:
            problems.append(problem)
    return files


def _files(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.glob("*")) if not path.name.startswith(".")]
    return [path for path in paths if path.suffix == ".py" or path.suffix.lower() == ".toml"]


class Circular(BadInput):
    """TOML strategies that are each other's base."""


class Catalogue:
    """The strategies that can be named from one folder."""

    def __init__(self, game: str, home: Path = Path(), *, shipped_only: bool = False) -> None:
        self.game, self.home = game, home
        self.notes: list[str] = []
        """For each shipped name that was asked for and found in a designer's file."""
        self.roots = [home / FOLDER, home, home / "games", shipped_folder(FOLDER)]
        self._problems: list[BadInput] = []
        local = home / FOLDER
        is_shipped = shipped_only or local.resolve() == shipped_folder(FOLDER).resolve()
        self.folders = local, local / game
        """The second lets two games in one workspace each have a `learned`."""
        own = [] if is_shipped else [*_files(local), *sorted((local / game).glob("[!.]*.toml"))]
        self._all = _scan(own, False, self._problems)
        # Every game's learned player is called the same, so each has a folder.
        shipped = [
            *_files(shipped_folder(FOLDER)),
            *sorted(shipped_folder(FOLDER).glob("*/*.toml")),
        ]
        self._all += _scan(shipped, True, self._problems) + [SEARCH]

    @property
    def files(self) -> list[StrategyFile]:
        """Those that play this game, the designer's own first."""
        fitting = [each for each in self._all if each.game in (None, self.game)]
        return sorted(fitting, key=lambda each: (each.shipped, each.game is None))

    @property
    def default(self) -> str:
        """`expert`, or for a new game that has none, the best that there is."""
        names = {found.name for found in self.files}
        return next(name for name in ("expert", "greedy", "random") if name in names)

    def find(self, name: str, *, skip: tuple[Path, ...] = ()) -> StrategyFile:
        # A file that cannot be read may hold the designer's own version of this very name.
        if self._problems:
            raise self._problems[0]
        named = [each for each in self.files if each.name == name and each.path not in skip]
        if not named:
            if name in (chain := [path.stem for path in skip]):
                circle = " -> ".join([*chain[chain.index(name) :], name])
                raise Circular(
                    f"{skip[-1]}: strategies build on each other in a circle: {circle}. "
                    "Give one of them another base."
                )
            namesakes = [each for each in self._all if each.name == name and each.path not in skip]
            if others := sorted({each.game for each in namesakes if each.game}):
                raise BadInput(
                    f"Strategy {quoted(name)} plays {', '.join(others)}, not {self.game}. "
                    f"Choose from: {', '.join(sorted({each.name for each in self.files}))}."
                )
            raise unknown("strategy", name, (each.name for each in self.files))
        best, rival = named[0], named[1:2]
        if rival and (rival[0].path.parent, rival[0].game) == (best.path.parent, best.game):
            raise BadInput(
                f"{best.path} and {rival[0].path} both define {quoted(name)}. Rename one."
            )
        note = f"Your {best.path} replaces the shipped strategy {quoted(name)}."
        if not best.shipped and named[-1].shipped and note not in self.notes:
            self.notes.append(note)
        return best
