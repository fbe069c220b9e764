"""A shipped game as a designer's own: its rules, sheets and strategies, under a new name."""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from balance.errors import BadInput, quoted, unknown
from balance.games import key_of_rules, shipped_games
from balance.kit.core.code import LIBRARIES
from balance.players.finding import FOLDER, Catalogue
from balance.players.learned.weights import read_weights
from balance.players.loading import load_strategy
from balance.resources import shipped_folder

_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_LONGEST_NAME = 40


def module_of(name: str) -> str:
    return name.replace("-", "_")


def checked_name(name: str, place: str = "--name") -> str:
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise BadInput(
            f"{place} {quoted(name)}: use up to {_LONGEST_NAME} small letters, digits and "
            "hyphens, starting with a letter."
        )
    taken = {*shipped_games(), *LIBRARIES, "balance", "games", "tests", "pytest", FOLDER}
    if {name, module_of(name)} & taken or keyword.iskeyword(module_of(name)):
        raise BadInput(f"{place} {quoted(name)} is taken. Choose another.")
    return name


@dataclass(frozen=True)
class Fork:
    original: str
    name: str

    @classmethod
    def checked(cls, original: str, name: str | None) -> "Fork":
        if original not in shipped_games():
            raise unknown("shipped game", original, shipped_games(), "--fork")
        return cls(original, checked_name(f"my-{original}" if name is None else name))

    @property
    def module(self) -> str:
        return module_of(self.name)

    @property
    def folder(self) -> Path:
        return Path("games", self.module)

    @property
    def _old_module(self) -> str:
        return module_of(self.original)

    def _renamed(self, path: Path) -> bytes:
        text = path.read_text(encoding="utf-8")
        text = re.sub(rf"(?m)^(from|import) {self._old_module}_", rf"\1 {self.module}_", text)
        text = re.sub(rf"\bbalance\.games\.{self._old_module}\b", self.module, text)
        text = re.sub(rf'\b(game ?= ?|name=)"{self.original}"', rf'\1"{self.name}"', text)
        return re.sub(r'(?m)^    title=".*",\n', "", text).encode()

    def files(self) -> Iterator[tuple[Path, bytes]]:
        package, strategies = shipped_folder("games") / self._old_module, shipped_folder(FOLDER)
        for path in sorted(package.rglob("*")):
            if path.suffix in (".py", ".csv"):
                content = self._renamed(path) if path.suffix == ".py" else path.read_bytes()
                yield self.folder / path.relative_to(package), content
        for path in sorted(strategies.glob(f"{self._old_module}*.py")):
            # One with the game's own name would hide the game from the others.
            ending = path.stem.removeprefix(self._old_module) or "_baseline"
            yield Path(FOLDER, f"{self.module}{ending}.py"), self._renamed(path)

    def learned_files(self, home: Path) -> Iterator[tuple[Path, bytes]]:
        """Once the others are written, since the weights record which base they stand on."""
        own = ((path, text) for path, text in self.files() if path.is_relative_to(self.folder))
        rules = key_of_rules([text.decode() for path, text in own if path.suffix == ".py"])
        for path in sorted((shipped_folder(FOLDER) / self.original).glob("*.toml")):
            weights = read_weights(path.with_suffix(".npz").read_bytes())
            base = load_strategy(weights.header.base, Catalogue(self.name, home))
            setups = (
                *(each.model_copy(update={"rules": rules}) for each in weights.header.setups),
            )
            weights = weights.with_header(game=self.name, base_hash=base.digest, setups=setups)
            yield Path(FOLDER, path.name), self._renamed(path)
            yield Path(FOLDER, f"{path.stem}.npz"), weights.to_bytes()
