"""Edits that are not saved yet. They lie over the files, and so survive a change to those.

The draft's own file is the truth. Each change reads it and writes it under a lock, so two studios
share one draft as two tabs do, and a change that cannot be written is not made.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from balance.errors import BadInput, RunFailed, quoted
from balance.files import read_bytes, write_together
from balance.importers.sheets.grid import tidy
from balance.importers.sheets.guesses import TOTAL
from balance.studio.design import Design, SheetCell
from balance.studio.draft_file import Edit, Edits, Proposals, as_file, from_file
from balance.studio.workspace import SCRATCH, inside

_LONGEST_WAIT = 30
"""Seconds, for another studio to finish saving."""


class Draft:
    def __init__(self, file: Path, saved: Design) -> None:
        self.file, self._saved = file, saved
        self._edits: Edits = {}
        self._proposals: Proposals = {}
        self._content: bytes | None = None
        self._lock = FileLock(SCRATCH.absolute() / ".lock", _LONGEST_WAIT)
        self.read_again()

    def read_again(self) -> bool:
        """Whether another studio has changed it."""
        content = read_bytes(self.file) if inside(self.file).exists() else None
        if is_changed := content != self._content:
            self._edits, self._proposals = from_file(content, self.file) if content else ({}, {})
            self._content = content
        return is_changed

    @contextmanager
    def held(self) -> Iterator[None]:
        """No other studio changes the draft or the files meanwhile."""
        inside(SCRATCH).mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise RunFailed("Another studio in this folder is busy. Try again.") from None
        try:
            self.read_again()
            yield
        finally:
            self._lock.release()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.held():
            before = dict(self._edits), dict(self._proposals)
            try:
                self._edits = self._unsaved
                yield
                self._write()
            except BaseException:
                self._edits, self._proposals = before
                raise

    def _write(self) -> None:
        content = as_file(self._edits, self._proposals) if self._edits or self._proposals else None
        if content and content != self._content:
            write_together({self.file: content})
        elif not content:
            self.file.unlink(missing_ok=True)
            with suppress(OSError):
                self.file.parent.rmdir()
        self._content = content

    def _has_place(self, cell: SheetCell) -> bool:
        is_of_new_card = cell._replace(column="name") in self._edits
        return cell in self._saved.cells or is_of_new_card

    @property
    def _unsaved(self) -> Edits:
        """An edit that the files have too is kept until the next change to the draft. They may
        only seem to have it, as when a sheet is away for a moment and the game's own is read."""
        return {c: edit for c, edit in self._edits.items() if edit.text != self._saved.cells.get(c)}

    @property
    def edits(self) -> dict[SheetCell, str]:
        """The latest last."""
        return {cell: edit.text for cell, edit in self._unsaved.items() if self._has_place(cell)}

    @property
    def strays(self) -> dict[SheetCell, str]:
        """Edits whose card or column is no longer in the files. They wait for it, or for a word."""
        return {cell: edit.text for cell, edit in self._edits.items() if not self._has_place(cell)}

    @property
    def size(self) -> int:
        """A new card counts as one edit."""
        return len({cell[:2] if e.was is None else cell for cell, e in self._unsaved.items()})

    def set(self, saved: Design, cell: SheetCell, text: str) -> None:
        with self._changing():
            if cell not in saved.edited(self.edits).cells or (cell.sheet and cell.column == "name"):
                raise BadInput(f"{cell} cannot be edited here.")
            self._put(saved, cell, tidy(text))

    def _put(self, saved: Design, cell: SheetCell, text: str) -> None:
        was = saved.cells.get(cell)
        if was is not None:
            self._edits.pop(cell, None)  # A new card keeps its place among the new ones.
        if text != was:
            self._edits[cell] = Edit(text, was)

    def copy_card(self, saved: Design, sheet: str, card: str, name: str) -> None:
        with self._changing():
            rows, name = saved.edited(self.edits).rows(sheet), tidy(name)
            if not sheet or card not in rows:
                raise BadInput(f"There is no card {quoted(card)}.")
            taken = [*rows, *(cell.card for cell in self.strays if cell.sheet == sheet)]
            if not name or name.startswith("#") or name.casefold() in map(str.casefold, taken):
                raise BadInput(
                    "Give the new card a name that no other has, with no # at its start."
                )
            if TOTAL.fullmatch(name):
                raise BadInput(f"A last row called {name} is taken for totals. Use another name.")
            for column, text in (rows[card] | {"name": name}).items():
                self._put(saved, SheetCell(sheet, name, column), text)

    def revert(self, saved: Design, cell: SheetCell) -> None:
        """A new card goes whole."""
        with self._changing():
            is_new = cell in self.edits and cell not in saved.cells
            self._edits = {
                other: edit
                for other, edit in self._edits.items()
                if not (other[:2] == cell[:2] if is_new else other == cell)
            }

    def move(self, saved: Design, stray: SheetCell, card: str) -> None:
        """Give a stray edit to another card."""
        with self._changing():
            if stray not in self.strays:
                raise BadInput(f"{stray} is no longer waiting for a card.")
            if (cell := stray._replace(card=card)) in self.edits and cell in saved.cells:
                raise BadInput(f"{cell} has an edit of its own. Undo that first.")
            self.set(saved, cell, self._edits.pop(stray).text)

    def clear(self) -> None:
        with self._changing():
            self._edits = {}

    def forget_saved(self, *, has_all: bool) -> None:
        """Those that the files now have; with `has_all`, every one but the strays."""
        with self._changing():
            self._edits = {c: self._edits[c] for c in self.strays} if has_all else self._edits

    def become(self, saved: Design, wanted: Design) -> None:
        """A card that `wanted` lacks keeps its row, with no copies, so that nothing is lost."""
        with self._changing():
            self._edits = {cell: self._edits[cell] for cell in self.strays}
            absent = (c for c in saved.cells if c.column == "copies" and c not in wanted.cells)
            for cell, text in {**wanted.cells, **dict.fromkeys(absent, "0")}.items():
                self._put(saved, cell, text)

    def follow(self, saved: Design) -> None:
        """Edits go with a card that was renamed."""
        seemed_saved = self._edits.keys() - self._unsaved.keys()
        renamed, self._saved = saved.renamed_since(self._saved), saved

        def now(cell: SheetCell) -> SheetCell:
            moved = cell._replace(card=renamed.get(cell[:2], cell.card))
            return cell if moved in self._edits else moved

        edits, proposals = self._edits.items(), self._proposals.items()
        self._proposals = {
            (now(cell), study): text
            for (cell, study), text in proposals
            if text != saved.cells.get(now(cell))
        }
        self._edits = {
            now(cell): edit
            for cell, edit in edits
            if cell not in seemed_saved or saved.cells.get(now(cell)) in edit
        }
        with suppress(RunFailed):  # The file then still has all that it had.
            self._write()

    def clashes(self, saved: Design) -> list[SheetCell]:
        """The cells that were changed outside as well."""
        return [cell for cell in self.edits if saved.cells.get(cell) != self._edits[cell].was]

    @property
    def offers(self) -> dict[SheetCell, dict[str, str]]:
        """Each proposed value that its cell does not hold, with its study. The latest is last."""
        cells, found = self._saved.edited(self.edits).cells, dict[SheetCell, dict[str, str]]()
        for (cell, study), text in self._proposals.items():
            if cells.get(cell, text) != text:
                found.setdefault(cell, {})[text] = study
        return found

    def propose(self, study: str, values: Mapping[SheetCell, str]) -> None:
        """They stay until they are left or saved, or the same study proposes another."""
        with self._changing():
            for cell, text in values.items():
                self._proposals.pop((cell, study), None)
                self._proposals[cell, study] = text

    def settle(self, take: bool, cell: SheetCell | None, text: str | None) -> list[SheetCell]:
        """Take or leave one offer, or all. Returns the cells that "all" passed over, as they hold
        something that was typed."""
        with self._changing():
            typed = []
            for each, offered in self.offers.items():
                texts = [one for one in offered if cell in (None, each) and text in (None, one)]
                if texts and not take:
                    own = [
                        key for key, t in self._proposals.items() if key[0] == each and t in texts
                    ]
                    self._proposals = {k: t for k, t in self._proposals.items() if k not in own}
                elif texts and cell is None and each in self.edits:
                    typed.append(each)
                elif texts:
                    self._put(self._saved, each, texts[-1])
            return typed
