"""Edits that are not saved yet. They lie over the files, and so survive a change to those."""

from typing import NamedTuple

from balance.errors import BadInput, quoted
from balance.sheets.grid import tidy
from balance.studio.design import Cell, Design


class _Edit(NamedTuple):
    text: str
    was: str | None
    """In the files, when the edit was made. None for a new card."""


class Draft:
    def __init__(self) -> None:
        self._edits: dict[Cell, _Edit] = {}

    @property
    def edits(self) -> dict[Cell, str]:
        """The latest last."""
        return {cell: edit.text for cell, edit in self._edits.items()}

    @property
    def size(self) -> int:
        """A new card counts as one edit."""
        return len({cell[:2] if e.was is None else cell for cell, e in self._edits.items()})

    def set(self, saved: Design, cell: Cell, text: str) -> None:
        if cell not in saved.edited(self.edits).cells or (cell.sheet and cell.column == "name"):
            raise BadInput(f"{cell} cannot be edited here.")
        self._put(saved, cell, tidy(text))

    def _put(self, saved: Design, cell: Cell, text: str) -> None:
        was = saved.cells.get(cell)
        if was is not None:
            self._edits.pop(cell, None)  # A new card keeps its place among the new ones.
        if text != was:
            self._edits[cell] = _Edit(text, was)

    def copy_card(self, saved: Design, sheet: str, card: str, name: str) -> None:
        rows, name = saved.edited(self.edits).rows(sheet), tidy(name)
        if not sheet or card not in rows:
            raise BadInput(f"There is no card {quoted(card)}.")
        if not name or name.startswith("#") or name.casefold() in map(str.casefold, rows):
            raise BadInput("Give the new card a name that no other has, with no # at its start.")
        for column, text in (rows[card] | {"name": name}).items():
            self._put(saved, Cell(sheet, name, column), text)

    def revert(self, saved: Design, cell: Cell) -> None:
        """A new card goes whole."""
        is_new = cell not in saved.cells
        self._edits = {
            other: edit
            for other, edit in self._edits.items()
            if not (other[:2] == cell[:2] if is_new else other == cell)
        }

    def clear(self) -> None:
        self._edits.clear()

    def become(self, saved: Design, wanted: Design) -> None:
        """A card that `wanted` lacks keeps its row, with no copies, so that nothing is lost."""
        self.clear()
        absent = (c for c in saved.cells if c.column == "copies" and c not in wanted.cells)
        for cell, text in {**wanted.cells, **dict.fromkeys(absent, "0")}.items():
            self._put(saved, cell, text)

    def follow(self, saved: Design) -> list[str]:
        """Drop the edits that the files now have too. Returns those whose cells have gone."""
        gone = [c for c, e in self._edits.items() if e.was is not None and c not in saved.cells]
        lost = [f"{cell} = {self._edits[cell].text}" for cell in gone]
        self._edits = {
            cell: edit
            for cell, edit in self._edits.items()
            if cell not in gone and edit.text != saved.cells.get(cell)
        }
        return lost

    def clashes(self, saved: Design) -> list[Cell]:
        """The cells that were changed outside as well."""
        return [cell for cell, edit in self._edits.items() if saved.cells.get(cell) != edit.was]
