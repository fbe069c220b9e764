"""The shipped games, and finding a designer's own. Each is a module with a `GAME`."""

import hashlib
import importlib
import pkgutil
import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from balance.errors import BadInput, unknown
from balance.kit.game import Game
from balance.sources import Bundle, gather_file, outline_of, read_source

ENTRY_POINTS = "balance.games"
_DEFINES_GAME = re.compile(
    rb"(?:^|\r)(GAME\b.*= *[\w.]+\(|from \S+ import (\([^)]*|.*)\bGAME\b)", re.MULTILINE
)


@dataclass(frozen=True)
class GameSource:
    """Where a game comes from: an installed module, or a designer's files as text."""

    module: str = ""
    bundle: Bundle | None = None
    found_as: str = ""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What else has the same name, and is passed over."""

    def load(self) -> Game:
        name, _, attribute = self.module.partition(":")
        try:
            module = self.bundle.load() if self.bundle else importlib.import_module(name)
        except ImportError as error:
            raise BadInput(f"The game module {name} cannot be imported: {error}.") from None
        game = getattr(module, attribute or "GAME", None)
        if not isinstance(game, Game):
            raise BadInput(f"{module.__file__} must define GAME = Game(...).")
        # Runs and strategies know a game by its own name, so that name must find it again.
        if self.found_as and _as_name(game.name) != self.found_as:
            raise BadInput(
                f'{module.__file__} is found as {self.found_as}, but says name="{game.name}". '
                "Make the two the same."
            )
        return game

    @property
    def is_shipped(self) -> bool:
        return self.module.startswith(f"{__name__}.")

    @property
    def texts(self) -> list[str]:
        """The rules' source, file by file."""
        if self.bundle:
            return [file.text for file in self.bundle.files]
        main = Path(importlib.import_module(self.module.partition(":")[0]).__file__ or "")
        paths = sorted(main.parent.rglob("*.py")) if main.name == "__init__.py" else [main]
        return list(map(read_source, paths))

    @cached_property
    def digest(self) -> str:
        """A hash of that."""
        if self.bundle:
            return self.bundle.digest
        return hashlib.sha256("\0".join(self.texts).encode()).hexdigest()[:16]

    @cached_property
    def rules_key(self) -> str:
        """Changes with the rules, but not with their comments or their layout."""
        if self.is_shipped:
            return f"version {self.load().rules_version}"
        return key_of_rules(self.texts)


def key_of_rules(texts: list[str]) -> str:
    return hashlib.sha256(repr(sorted(map(outline_of, texts))).encode()).hexdigest()[:16]


def _as_name(module: str) -> str:
    return module.replace("_", "-").lower()


@cache
def shipped_games() -> dict[str, GameSource]:
    modules = pkgutil.iter_modules(__path__)
    return {_as_name(each.name): GameSource(f"{__name__}.{each.name}") for each in modules}


def _installed() -> dict[str, GameSource]:
    from importlib.metadata import entry_points

    modules = {_as_name(point.name): point.value for point in entry_points(group=ENTRY_POINTS)}
    return {name: GameSource(module, found_as=name) for name, module in modules.items()}


def local_games(home: Path = Path(), only: str = "") -> dict[str, Path]:
    """Files and packages in `home` and `home/games` that look like games, without running them."""
    patterns = ("*.py", "*/__init__.py", "games/*.py", "games/*/__init__.py")
    named = (
        (_as_name(path.parent.name if path.name == "__init__.py" else path.stem), path)
        for pattern in patterns
        for path in sorted(home.glob(pattern))
    )
    return {
        name: path
        for name, path in named
        if only in ("", name) and path.is_file() and _DEFINES_GAME.search(path.read_bytes())
    }


def game_names(home: Path = Path()) -> list[str]:
    return sorted({*shipped_games(), *_installed(), *local_games(home)})


def find_game(name: str, home: Path = Path()) -> GameSource:
    """A game by name: shipped, else in the designer's folder, else from an entry point."""
    wanted = _as_name(name)
    path = local_games(home, wanted).get(wanted)
    if source := shipped_games().get(wanted):
        if path and not path.resolve().is_relative_to(__path__[0]):
            raise BadInput(f"{wanted} is both a shipped game and your {path}. Rename yours.")
        return source
    installed = _installed().get(wanted)
    if path:
        notes = (f"Your {path} replaces the installed game {wanted}.",) if installed else ()
        return GameSource(bundle=gather_file(path, [home]), found_as=wanted, notes=notes)
    if installed:
        return installed
    raise unknown("game", name, game_names(home))
