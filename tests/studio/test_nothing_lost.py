"""Whatever a designer does in the studio, and whatever happens to it, no accepted edit is lost."""

import json
import os
import random
import re
import time
from pathlib import Path

import pytest

from balance.errors import BalanceError
from balance.studio import actions
from balance.studio import studio as studio_module
from balance.studio.design import SheetCell
from balance.studio.open_game import OpenGame
from balance.studio.studio import Studio

HEADER = "name;type;copies;cost;tags;targets;points;notes"
ROWS = {
    "Rye": ["Crop", "10", " 1", "Grain", "", "", '"\u041f\u0440\u043e\u0441\u043e; ""a"""'],
    "Leek": ["Crop", "6", '"2"', "Greens", "", "", '  a 6" nail'],
    "Oats": ["Crop", "7", "1 ", "Grain", "", ""],
    "Bread": ["Market", "8", "0", "", "Grain", "2", ""],
    "Soup": ["Market", "5", "0", "", "Greens", "3", "\u041a\u0430\u0448\u0430"],
}
PLACES = {"copies": 1, "cost": 2}
STEPS = ["edit"] * 6 + ["version", "compare", "back", "outside", "rename", "kill", "full", "save"]


class NoGames:
    """Stands in for the live figures, which have no say in what is kept."""

    revision = 0

    def __init__(self, *_):
        pass

    def ask(self, *_, **__):
        pass

    close = ask


class Designer:
    """Does things at random, and knows what the file and the page should then hold."""

    def __init__(self, sheet, seed):
        self.sheet, self.chance, self.count = sheet, random.Random(seed), 0
        self.rows, self.draft = {name: [*cells] for name, cells in ROWS.items()}, {}
        sheet.write_bytes(self.content)
        self.studio = Studio()

    @property
    def content(self):
        lines = (";".join([name, *cells]) for name, cells in self.rows.items())
        return "\r\n".join([HEADER, *lines, ""]).encode("cp1251")

    def _some_cell(self):
        return SheetCell("cards", self.chance.choice([*self.rows]), self.chance.choice([*PLACES]))

    def _in_file(self, cell):
        return self.rows[cell.card][PLACES[cell.column]].strip(' "')

    def _put(self, cell, text):
        row, place = self.rows[cell.card], PLACES[cell.column]
        row[place] = row[place].replace(self._in_file(cell), text)

    def edit(self):
        cell, text = self._some_cell(), self.chance.choice("3456789xx")
        actions.edit(self.studio, cell, text)
        self.draft[cell] = text

    def full(self):
        with pytest.MonkeyPatch.context() as patch, pytest.raises(BalanceError):
            patch.setattr(os, "fsync", lambda _: os.close(-1))
            actions.edit(self.studio, self._some_cell(), "99")

    def version(self):
        self.count += 1
        if "x" not in self.draft.values():
            actions.name_version(self.studio, f"version {self.count}")

    def compare(self):
        actions.compare(self.studio, after=self.chance.choice([*self.studio.opened.references]))

    def back(self):
        """There and back again: the draft from before is in one of the versions."""
        typed = self.studio.opened.draft.typed
        actions.go_back(self.studio, self.chance.choice([*self.studio.opened.references]))
        for version in self.studio.opened.versions.all if self.draft else ():
            whole = version.design.edited(version.mistakes).cells
            if whole == typed.cells:
                return actions.go_back(self.studio, version.key)
        assert not self.draft
        return actions.discard(self.studio)

    def outside(self):
        self._put(self._some_cell(), self.chance.choice("3456789"))
        self.sheet.write_bytes(self.content)
        self.studio.files_changed()
        actions.leave_all(self.studio)  # Any action forgets an edit that the file now has.

    def rename(self):
        self.count += 1
        old, new = self.chance.choice([*self.rows]), f"Card {self.count}"
        self.rows = {new if name == old else name: cells for name, cells in self.rows.items()}
        self.sheet.write_bytes(self.content)
        if is_unseen := self.chance.random() < 0.5:
            self.kill()
        self.studio.files_changed()
        for stray in self.studio.opened.draft.strays if is_unseen else ():
            actions.move_edit(self.studio, *stray, new)
        self.draft = {
            c._replace(card=new) if c.card == old else c: t for c, t in self.draft.items()
        }

    def kill(self):
        """The old studio gets no word of it."""
        self.studio = Studio()

    def save(self):
        opened = self.studio.opened
        for cell in opened.draft.clashes:
            actions.edit(self.studio, cell, self.draft[cell])
        if "x" in self.draft.values():
            with pytest.raises(BalanceError, match="Mend"):
                actions.save(self.studio)
            return
        actions.save(self.studio)
        for cell, text in self.draft.items():
            self._put(cell, text)

    def check(self):
        self.draft = {c: text for c, text in self.draft.items() if text != self._in_file(c)}
        assert self.sheet.read_bytes() == self.content
        assert self.studio.opened.draft.edits == OpenGame("farmers").draft.edits == self.draft


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_no_accepted_edit_is_missing_and_save_changes_only_those(sheet, monkeypatch, seed):
    monkeypatch.setattr(studio_module, "Live", NoGames)
    designer = Designer(sheet, seed)
    for _ in range(40):
        getattr(designer, designer.chance.choice(STEPS))()
        designer.check()


def until(condition):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def do(served, action, **values):
    status, answer = served.request(f"/do/{action}?{served.query}", json.dumps(values))
    assert status == 200, answer


@pytest.mark.slow
def test_a_killed_studio_has_kept_every_edit(sheet, serve):
    draft = {SheetCell("cards", "Corn", "cost"): "x", SheetCell("cards", "Hogs", "cost"): "4"}
    served = serve()
    for cell, text in draft.items():
        do(served, "edit", cell=cell, text=text)
    served.process.kill()
    assert OpenGame("farmers").draft.edits == draft


@pytest.mark.slow
@pytest.mark.skipif(not Path("/proc").exists(), reason="Only Linux allows such a name")
def test_the_watch_outlives_a_name_that_is_not_utf_8(sheet, serve):
    served, hogs = serve(), SheetCell("cards", "Hogs", "cost")
    do(served, "edit", cell=hogs, text="4")
    for name in ("Boars", "Sows"):
        time.sleep(1)
        Path(os.fsdecode(b"caf\xe9" + name.encode())).write_text("")
        time.sleep(1)
        sheet.write_text(sheet.read_text().replace(f"{hogs.card},", f"{name},"))
        hogs = hogs._replace(card=name)
        until(lambda name=name: name in Path("drafts/farmers.json").read_text())


@pytest.mark.slow
def test_a_learn_is_saved_when_the_studio_closes(home, monkeypatch):
    monkeypatch.setattr(studio_module, "Live", NoGames)
    actions.open_game(studio := Studio(cores=1), "pig")
    actions.begin(studio, "learn", minutes=2)
    actions.begin(studio, "review")
    job = studio.jobs.all[0]
    until(lambda: re.search(r"\+[\d.]+% on its earlier self", job.news.get("stage", "")))
    assert f"is saved as {Path('strategies/learned.toml')}" in studio.close()[0]
    assert [each.title for each in OpenGame("pig").memory.studies] == ["Learn"]
