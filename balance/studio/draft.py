"""Edits that are not saved yet. They lie over the files, and so survive a change to those.

The draft's own file is the truth. Each change reads it and writes it under a lock, so two studios
share one draft as two tabs do, and a change that cannot be written is not made.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from balance.errors import BadInput, RunFailed, quoted
from balance.files import read_bytes, write_together
from balance.importers.sheets.grid import tidy
from balance.studio.design import Design, SheetCell
from balance.studio.draft_file import Edit, Edits, Proposals, as_file, from_file
from balance.studio.workspace import SCRATCH, inside

_LONGEST_WAIT = 30
"""Seconds, for another studio to finish saving."""
_ANOTHER_TAB = "Another tab"


class Seen(NamedTuple):
    """What a cell held when the typing began: in the page, and in the file."""

    shown: str
    in_file: str | None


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
        name = self._edits.get(cell._replace(column="name"))
        return cell in self._saved.cells or bool(name and name.was is None)

    def _is_saved(self, cell: SheetCell) -> bool:
        name = cell._replace(column="name")
        is_removed = name in self._edits and not self._edits[name].text
        if is_removed and name not in self._saved.cells:
            return True
        return self._edits[cell].text == self._saved.cells.get(cell)

    @property
    def _unsaved(self) -> Edits:
        """An edit that the files have too is kept until the next change to the draft. They may
        only seem to have it, as when a sheet is away for a moment and the game's own is read."""
        return {cell: edit for cell, edit in self._edits.items() if not self._is_saved(cell)}

    @property
    def edits(self) -> dict[SheetCell, str]:
        """The latest last."""
        return {cell: edit.text for cell, edit in self._unsaved.items() if self._has_place(cell)}

    @property
    def strays(self) -> dict[SheetCell, str]:
        """Edits whose card or column is no longer in the files. They wait for it, or for a word."""
        return {cell: e.text for cell, e in self._unsaved.items() if not self._has_place(cell)}

    @property
    def size(self) -> int:
        """A new card counts as one edit."""
        return len({cell[:2] if e.was is None else cell for cell, e in self._unsaved.items()})

    @property
    def typed(self) -> Design:
        """The files with the draft, valid or not."""
        return self._saved.edited(self.edits)

    def set(self, cell: SheetCell, text: str, seen: Seen | None = None) -> None:
        """With `seen`, whatever has changed since is a clash. Without, this settles any clash."""
        with self._changing():
            if cell not in self.typed.cells:
                raise BadInput(f"{cell} cannot be edited here.")
            other, text = self._edits.get(cell), tidy(text)
            self._put(cell, text)
            if seen and other and other.text not in (seen.shown, text):
                self._proposals[cell, _ANOTHER_TAB] = Edit(other.text, text)
            if seen and seen.in_file is not None and cell in self._edits.keys() & self._saved.cells:
                self._edits[cell] = Edit(text, seen.in_file)

    def _put(self, cell: SheetCell, text: str) -> None:
        was = self._saved.cells.get(cell)
        if was is not None:
            self._edits.pop(cell, None)  # A new card keeps its place among the new ones.
        if text != was:
            self._edits[cell] = Edit(text, was)

    def set_all(self, texts: Mapping[SheetCell, str]) -> None:
        """A card that is not in the files yet goes by its latest name."""
        with self._changing():
            for cell, text in texts.items():
                if cell in self.strays:
                    raise BadInput(f"An edit is still waiting for a card called {cell.card}.")
                self._put(cell, text)
            names = (each for each in texts if each.is_name and each not in self._saved.cells)
            self._follow_renames({cell[:2]: texts[cell] for cell in names})

    def _drop_card(self, cell: SheetCell) -> None:
        self._edits = {other: e for other, e in self._edits.items() if other[:2] != cell[:2]}

    def remove(self, name: SheetCell) -> None:
        with self._changing():
            if name not in self.typed.cells:
                raise BadInput(f"There is no card {quoted(name.card)}.")
            if name in self._saved.cells:
                self._put(name, "")
            else:
                self._drop_card(name)

    def revert(self, cell: SheetCell) -> None:
        """A new card goes whole."""
        with self._changing():
            if cell in self.edits and cell not in self._saved.cells:
                self._drop_card(cell)
            self._edits.pop(cell, None)

    def move(self, stray: SheetCell, card: str) -> None:
        """Give a stray edit to another card."""
        with self._changing():
            if stray not in self.strays:
                raise BadInput(f"{stray} is no longer waiting for a card.")
            if (cell := stray._replace(card=card)) in self.edits and cell in self._saved.cells:
                raise BadInput(f"{cell} has an edit of its own. Undo that first.")
            self.set(cell, self._edits.pop(stray).text)

    def clear(self) -> None:
        with self._changing():
            self._edits = {}

    def forget_saved(self, *, has_all: bool) -> None:
        """Those that the files now have; with `has_all`, every one but the strays."""
        with self._changing():
            self._edits = {c: self._edits[c] for c in self.strays} if has_all else self._edits

    def become(self, wanted: Design) -> None:
        """A card that `wanted` lacks keeps its row, with no copies, so that nothing is lost."""
        with self._changing():
            self._edits, saved = {cell: self._edits[cell] for cell in self.strays}, self._saved
            wanted = wanted.with_cards_as(saved.renamed_since(wanted))
            absent = (c for c in saved.cells if c.column == "copies" and c not in wanted.cells)
            for cell, text in {**wanted.cells, **dict.fromkeys(absent, "0")}.items():
                self._put(cell, text)

    def _follow_renames(self, renamed: Mapping[tuple[str, str], str]) -> None:
        def now(cell: SheetCell) -> SheetCell:
            moved = cell._replace(card=renamed.get(cell[:2], cell.card))
            return cell if moved in self._edits else moved

        self._proposals = {(now(c), study): each for (c, study), each in self._proposals.items()}
        self._edits = {now(cell): edit for cell, edit in self._edits.items()}

    def follow(self, saved: Design) -> None:
        """Edits go with a card that was renamed in the files, by this draft or otherwise."""
        seemed_saved = {id(e) for cell, e in self._edits.items() if self._is_saved(cell)}
        own = {
            cell[:2]: text
            for cell, text in self.edits.items()
            if cell.is_name and cell not in saved.cells and cell._replace(card=text) in saved.cells
        }
        self._follow_renames(saved.renamed_since(self._saved) | own)
        self._saved, proposals = saved, self._proposals.items()
        self._proposals = {key: p for key, p in proposals if p.text != saved.cells.get(key[0])}
        self._edits = {
            cell: edit
            for cell, edit in self._edits.items()
            if id(edit) not in seemed_saved or saved.cells.get(cell) in edit
        }
        with suppress(RunFailed):  # The file then still has all that it had.
            self._write()

    @property
    def clashes(self) -> list[SheetCell]:
        """The cells that were changed outside as well."""
        return [c for c in self.edits if self._saved.cells.get(c) != self._edits[c].was]

    @property
    def offers(self) -> dict[SheetCell, dict[str, str]]:
        """Each proposed value that its cell does not hold, with its study. The latest is last."""
        cells, found = self.typed.cells, dict[SheetCell, dict[str, str]]()
        for (cell, study), (text, _) in self._proposals.items():
            if cells.get(cell, text) != text:
                found.setdefault(cell, {})[text] = study
        return found

    @property
    def latest_offers(self) -> tuple[str, int]:
        """The latest study that has any open, and how many."""
        cells = self.typed.cells
        studies = [s for (c, s), (text, _) in self._proposals.items() if cells.get(c, text) != text]
        return (studies[-1], studies.count(studies[-1])) if studies else ("", 0)

    def propose(self, study: str, values: Mapping[SheetCell, str], studied: Design) -> None:
        """They stay until they are left or saved, or the same study proposes others."""
        with self._changing():
            in_file = {(c.sheet, name): c.card for c, name in self.edits.items() if c.is_name}
            if values:
                self._proposals = {k: p for k, p in self._proposals.items() if k[1] != study}
            for cell, text in values.items():
                own = cell._replace(card=in_file.get(cell[:2], cell.card))
                self._proposals[own, study] = Edit(text, studied.cells.get(cell))

    def settle(self, take: bool, cell: SheetCell, text: str) -> None:
        with self._changing():
            if take and text in self.offers.get(cell, ()):
                self._put(cell, text)
            elif not take:
                others = self._proposals.items()
                self._proposals = {k: p for k, p in others if (k[0], p.text) != (cell, text)}

    def take_all(self, study: str) -> list[SheetCell]:
        """One study's edits are meant to go together. Returns the cells that it passed over, as
        they were edited after the study saw them."""
        with self._changing():
            passed, edits, offers = [], self.edits, self.offers
            for (cell, source), (text, was) in self._proposals.items():
                if source != study or text not in offers.get(cell, ()):
                    continue
                if cell in edits and edits[cell] != was:
                    passed.append(cell)
                else:
                    self._put(cell, text)
            return passed

    def leave_all(self) -> None:
        with self._changing():
            offers, every = self.offers, self._proposals.items()
            self._proposals = {k: p for k, p in every if p.text not in offers.get(k[0], ())}
