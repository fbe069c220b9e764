"""Named states of a game. Each is a folder with its sheets and an ordinary scenario."""

import re
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit

from balance.errors import BadInput, quoted
from balance.files import read_bytes, write_together
from balance.importers.sheets.grid import tidy
from balance.kit.game import Game
from balance.runs.scenario import Scenario, load_scenario
from balance.studio.design import Design, SheetCell
from balance.studio.draft_file import Edit, as_file, from_file
from balance.studio.workspace import VERSIONS, inside

LONGEST_NAME = 60
_SCENARIO, _MISTAKES = "scenario.toml", "draft.json"


@dataclass(frozen=True)
class Version:
    key: str
    name: str
    design: Design
    mistakes: Mapping[SheetCell, str] = field(default_factory=dict)
    """Edits that could not be played. They come back with it, as part of the draft."""


def _number_of(folder: Path) -> int:
    found = re.match(r"\d{1,9}", folder.name, re.ASCII)
    return int(found[0]) if found else 0


class Versions:
    def __init__(self, game: Game) -> None:
        self._game, self._folder = game, VERSIONS / game.name
        self.all: list[Version] = []
        """The oldest first."""
        self.notes: list[str] = []
        folders = (file.parent for file in self._folder.glob(f"[!.]*/{_SCENARIO}"))
        for folder in sorted(folders, key=lambda folder: (_number_of(folder), folder.name)):
            try:
                self.all.append(self._read(folder))
            except BadInput as refusal:
                cause = str(refusal).splitlines()[0]
                self.notes.append(f"The version in {folder} cannot be read. {cause}")

    def _read(self, folder: Path) -> Version:
        for path in folder.iterdir():
            inside(path)
        scenario = load_scenario(folder / _SCENARIO, {})
        cards = self._game.read_cards(*[folder] * bool(self._game.sheets))
        design = Design.of(self._game, cards, scenario.set)
        file = folder / _MISTAKES
        edits, _ = from_file(read_bytes(file), file) if file.exists() else ({}, {})
        mistakes = {cell: edit.text for cell, edit in edits.items()}
        return Version(folder.name, scenario.title or folder.name, design, mistakes)

    def add(self, name: str, design: Design, mistakes: Mapping[SheetCell, str]) -> Version:
        game, name = self._game, tidy(name)
        if not 0 < len(name) <= LONGEST_NAME:
            raise BadInput(f"Give the version a name of 1 to {LONGEST_NAME} characters.")
        if any(each.name.casefold() == name.casefold() for each in self.all):
            raise BadInput(f"There is already a version called {quoted(name)}.")
        number = max(map(_number_of, self._folder.glob("*")), default=0) + 1
        words = re.findall(r"[a-z0-9]+", name.casefold())
        folder = inside(self._folder / "-".join([f"{number:02}", *words]))
        values = {"title": name, "game": game.name, "set": design.settings(game)}
        scenario = Scenario.checked(values | ({"cards": "."} if game.sheets else {}))
        self._folder.mkdir(parents=True, exist_ok=True)
        # It appears whole or not at all.
        with tempfile.TemporaryDirectory(prefix=".", dir=self._folder) as holder:
            unfinished = Path(holder, folder.name)
            files = design.sheet_files(game, unfinished)
            files[unfinished / _SCENARIO] = tomlkit.dumps(scenario.as_toml()).encode()
            if edits := {
                cell: Edit(text, design.cells.get(cell)) for cell, text in mistakes.items()
            }:
                files[unfinished / _MISTAKES] = as_file(edits, {})
            write_together(files)
            unfinished.rename(folder)
        self.all.append(self._read(folder))
        return self.all[-1]
