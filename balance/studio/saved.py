"""What the designer's files hold, and writing edits back into them."""

import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path

import tomlkit

from balance.errors import BadInput, RunFailed
from balance.files import decode, read_bytes, write_together
from balance.games import find_game
from balance.importers.sheets.cards import Card
from balance.importers.sheets.grid import Grid
from balance.importers.sheets.rewriting import Originals
from balance.notation import read_value
from balance.runs.resolving import sheet_folders
from balance.runs.scenario import SCENARIO_FORMAT, load_scenario
from balance.studio.design import Design, SheetCell
from balance.studio.workspace import cards_folder, inside, is_inside, scenario_file


class Saved:
    """A game as `scenarios/GAME.toml` has it. Sheets that it does not name are in `cards/GAME`."""

    def __init__(self, name: str) -> None:
        self.file = inside(scenario_file(name))
        self._content = read_bytes(self.file) if self.file.is_file() else None
        self.source = find_game(name)
        self.game = game = self.source.load()
        file, flags = (None, {"game": name}) if self._content is None else (self.file, {})
        self.scenario = load_scenario(file, flags)
        if self.scenario.cards is None and cards_folder(name).exists():
            self.scenario = self.scenario.with_changes(cards=cards_folder(name).as_posix())
        if find_game(self.scenario.game) != self.source:
            raise BadInput(f"{self.file} is for {self.scenario.game}, not {name}. Rename it.")
        self._folders = sheet_folders(game, self.scenario.cards)
        if self.scenario.cards and Path(self.scenario.cards).exists():
            for path in (*self._folders, *self._folders[0].glob("*")):
                inside(path)
        self._cards = game.read_cards(*self._folders, columns=self.scenario.columns)
        self.design = Design.of(game, self._cards, self.scenario.set)

    @property
    def notes(self) -> list[str]:
        readings = (each for each in self._cards.readings if is_inside(Path(each.place)))
        notes = [*self.source.notes, *(n for each in readings for n in (each.line, *each.notes))]
        if idle := [k for k in ("vary", "variants", "precision") if getattr(self.scenario, k)]:
            notes.append(
                f"The studio plays one setup, so it leaves out {' and '.join(idle)} in {self.file}."
            )
        return notes

    @property
    def overrides(self) -> dict[str, object]:
        """The scenario's own edits to cards."""
        return {key: value for key, value in self.scenario.set.items() if key.startswith("card.")}

    def write(self, edits: Mapping[SheetCell, str]) -> list[str]:
        """Says what went where. Nothing is written unless all of it can be."""
        sheets = self._sheets_with({cell: text for cell, text in edits.items() if cell.sheet})
        settings = {cell.column: text for cell, text in edits.items() if not cell.sheet}
        files = {path: content for path, (_, content) in sheets.items()}
        if settings:
            has_new_sheets = any(path.parent == cards_folder(self.game.name) for path in files)
            files[self.file] = self._scenario_with(settings, has_new_sheets)
        expected = {path: grid.content for path, (grid, _) in sheets.items() if path == grid.file}
        for path in files:
            now = read_bytes(path) if inside(path).exists() else None
            if now != (self._content if path == self.file else expected.get(path)):
                raise BadInput(f"{path} has just changed, so nothing was saved. Save again.")
            if now is not None and not os.access(path, os.W_OK):
                raise BadInput(f"{path} is read-only, so nothing was saved.")
        try:
            write_together({path.resolve(): content for path, content in files.items()})
        except RunFailed as failure:
            raise RunFailed(f"{failure} Nothing was saved, and your draft is as it was.") from None
        copies = [path for path, (grid, _) in sheets.items() if not self._is_read(path, grid)]
        told = [f"Saved {path}." for path in files if path not in copies]
        return told + [
            f"{sheets[path][0].file} cannot be written back whole, so it is unchanged. A copy with "
            f"your edits is in {path.parent}."
            for path in copies[:1]
        ]

    def _sheets_with(self, edits: Mapping[SheetCell, str]) -> dict[Path, tuple[Grid, bytes]]:
        if not edits:
            return {}
        game, own = self.game, [self.game.sheet_folder] if self.game.sheet_folder else []
        originals = Originals(game.sheets, [*own, *self._folders], self.scenario.columns)
        if game.read_cards(*self._folders, columns=self.scenario.columns).as_csv() != (
            self._cards.as_csv()
        ):
            raise BadInput("A sheet has just changed, so nothing was saved. Save again.")
        cards = Design.of(game, self._cards, {}).edited(edits).cards(game)
        try:
            played = cards.edited(self.overrides).as_csv()
        except BadInput:  # It names a card that is renamed or removed.
            played = {}
        if played != self.design.edited(edits).cards(game).as_csv():
            raise BadInput(
                f"[set] in {self.file} would undo an edit to a card, so nothing was saved. "
                "Delete that line there."
            )
        files, spare = {}, self._spare_folder()

        def rewritten(kind: type[Card]) -> bytes:
            former = {t: c.card for c, t in edits.items() if c.is_name and c.sheet == kind.sheet}
            return originals.rewritten(kind, cards, former)

        for kind in (each for each in game.sheets if each.sheet in {cell.sheet for cell in edits}):
            grid = originals.grids[kind.sheet]
            home = self._home_of(kind.sheet, grid) or spare / f"{kind.sheet}.csv"
            files[home] = grid, rewritten(kind)
        # A copy is whole, or it would be played with the game's own sheets for the rest.
        for kind in game.sheets if spare in (path.parent for path in files) else ():
            if (copy := spare / f"{kind.sheet}.csv") not in files:
                files[copy] = originals.grids[kind.sheet], rewritten(kind)
        return files

    def _home_of(self, sheet: str, grid: Grid) -> Path | None:
        """Where a sheet is saved so that it will be read, if there is such a place."""
        if grid.file and is_inside(grid.file) and not self._is_shipped(grid.file):
            return grid.file if grid.separator else None
        if self.scenario.cards is None:
            return cards_folder(self.game.name) / f"{sheet}.csv"
        folder = Path(self.scenario.cards or "")
        return folder / f"{sheet}.csv" if self.scenario.cards and folder.is_dir() else None

    def _is_shipped(self, path: Path) -> bool:
        """Such a sheet lies in the workspace if the package is installed there."""
        own = self.game.sheet_folder
        return not self.source.bundle and own is not None and path.is_relative_to(own)

    def _is_read(self, path: Path, grid: Grid) -> bool:
        return path in (grid.file, self._home_of(path.stem, grid))

    def _spare_folder(self) -> Path:
        folders = (Path("cards", f"{self.game.name}-edited-{n}") for n in itertools.count(1))
        return next(folder for folder in folders if not folder.exists())

    def _scenario_with(self, settings: Mapping[str, str], has_new_sheets: bool) -> bytes:
        """Its comments, its layout and its encoding stay."""
        old = decode(self._content or b"\n", str(self.file))
        document = tomlkit.parse(old.text if self._content else "")
        if self._content is None:
            document.update(format=SCENARIO_FORMAT, game=self.game.name)
            if self.scenario.cards or has_new_sheets:
                document["cards"] = f"../{cards_folder(self.game.name).as_posix()}"
        table = document.setdefault("set", tomlkit.table())
        for name, text in settings.items():
            if text:
                table[name] = read_value(text)
            else:
                table.pop(name, None)
        new = tomlkit.dumps(document)
        if not old.can_hold(new):
            raise BadInput(f"{self.file} cannot hold that text. Save it as UTF-8 first.")
        is_crlf = old.text.count("\r\n") == old.text.count("\n") > 0
        return old.with_text(re.sub(r"\r?\n", "\r\n", new) if is_crlf else new)
