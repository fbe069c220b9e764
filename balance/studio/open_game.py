"""One game in the studio: its files, the draft over them, its versions, and what to play."""

import itertools
import shlex
from contextlib import nullcontext
from typing import Any

from balance import shell
from balance.errors import BadInput, in_words, quoted
from balance.importers.sheets.cards import Card, Cards
from balance.importers.sheets.grid import tidy
from balance.notation import read_value
from balance.players.finding import LEARNED, Catalogue
from balance.players.loading import load_strategy
from balance.runs.scenario import DEFAULT_GAMES, Scenario
from balance.studies import sweep
from balance.studio.card_edits import new_card, renaming
from balance.studio.design import Design, SheetCell
from balance.studio.draft import Draft, Seen
from balance.studio.live import Question
from balance.studio.memory import Memory
from balance.studio.saved import Saved
from balance.studio.seat import Seat
from balance.studio.versions import Version, Versions
from balance.studio.workspace import draft_file, scratch_sheets

START, NOW = "start", "now"
_LONGEST_COMMAND = 12
"""In edits to cards. More are written to a folder."""
Fault = tuple[SheetCell | None, str]


class OpenGame:
    def __init__(self, name: str) -> None:
        """Refuses a game whose files cannot be read."""
        self.name = name
        self._take(Saved(name))
        self.draft = Draft(draft_file(name), self.saved.design)
        self.start = Version(START, "the start", self.saved.design)
        self.before, self.after = START, NOW
        """The keys of the two that are compared."""
        self.memory = Memory.of(name)
        self.study_shown: int | None = None
        self.seat: Seat | None = None
        self.trouble = ""
        """Why the files cannot be read now. The last that could be are kept."""
        self.faults: list[Fault] = []
        self.design, self.cards = self.saved.design, Cards((), ())
        """The latest that was valid."""

    def _take(self, saved: Saved) -> None:
        self.saved, self.game, self.versions = saved, saved.game, Versions(saved.game)
        self.catalogue = Catalogue(self.name)

    def read_again(self) -> None:
        try:
            with self.draft.held() if self.draft.file.exists() else nullcontext():
                self.draft.read_again()
                self._take(Saved(self.name))
                self.draft.follow(self.saved.design)
            self.trouble = ""
        except Exception as error:  # A designer's code can raise anything.
            self.trouble = in_words(error)

    @property
    def references(self) -> dict[str, Version]:
        return {each.key: each for each in (self.start, *self.versions.all)}

    def version(self, key: str) -> Version:
        if key not in self.references:
            raise BadInput(f"There is no version {quoted(key)}.")
        return self.references[key]

    @property
    def shown(self) -> Design:
        return self.draft.typed if self.after == NOW else self.version(self.after).design

    @property
    def ranked_cards(self) -> list[Card]:
        """Those that a study can price."""
        groups = {group.name for group in self.game.groups}
        return [
            each for each in self.cards if each.copies and each.group in (groups or [each.group])
        ]

    def remember(self, **changes: Any) -> None:
        self.memory = self.memory.model_copy(update=changes)
        self.memory.keep_for(self.name)

    @property
    def bots(self) -> list[str]:
        return sorted({each.name for each in self.catalogue.files})

    @property
    def picked_bot(self) -> str:
        return self.memory.strategy if self.memory.strategy in self.bots else ""

    @property
    def has_own_learned(self) -> bool:
        return any(each.name == LEARNED and not each.shipped for each in self.catalogue.files)

    @property
    def usual_lineup(self) -> list[str]:
        """A shipped learned player is too slow to be the usual one."""
        usual = LEARNED if self.has_own_learned else self.catalogue.default
        return self.saved.scenario.strategies or [usual]

    @property
    def table(self) -> dict[str, Any]:
        """Who plays, and how many games."""
        saved, game, players = self.saved.scenario, self.game, self.memory.players or 0
        players *= game.min_players <= players <= game.max_players
        lineup = [self.picked_bot] if self.picked_bot else self.usual_lineup
        lineup = lineup if players in (0, len(lineup)) else lineup[:1]
        usual = len(lineup) if lineup[1:] else (saved.players or [game.usual_players])[0]
        return {
            "game": self.name,
            "n": self.memory.n or saved.n or DEFAULT_GAMES,
            "players": players or usual,
            "strategies": lineup,
            "seed": saved.seed,
            "rotate": saved.rotate,
        }

    @property
    def your_seat(self) -> int:
        return int(min(max(self.memory.seat, 1), self.table["players"]))

    @property
    def seated(self) -> Seat:
        if not self.seat:
            raise BadInput("Deal a game first.")
        return self.seat

    def edit(self, cell: SheetCell, text: str, seen: Seen | None = None) -> list[str]:
        """Returns the other cards that were edited, since they name one that this renames."""
        self.after = NOW
        with self.draft.held():
            if not cell.is_name or cell not in (typed := self.draft.typed).cells:
                self.draft.set(cell, text, seen)
                return []
            self.draft.set_all(texts := renaming(self.game, typed, self.cards, cell, tidy(text)))
        return [*dict.fromkeys(each.card for each in texts if each != cell)]

    def revert(self, cell: SheetCell) -> None:
        if cell.is_name and self.draft.edits.get(cell) and cell in self.saved.design.cells:
            self.edit(cell, cell.card)
        else:
            self.draft.revert(cell)

    def add_card(self, sheet: str, name: str, like: str | None) -> None:
        self.after = NOW
        with self.draft.held():
            self.draft.set_all(new_card(self.game, self.draft.typed, sheet, tidy(name), like))

    def question(self) -> Question | None:
        """None while something is wrong, which `trouble` or `faults` then tells."""
        self.before = self.before if self.before in self.references else START
        self.after = self.after if self.after in self.references else NOW
        self.faults, shown = [], self.shown
        try:
            question = self._question(shown)
        except BadInput as refusal:
            self.faults = [*shown.located(refusal)]
        except Exception as error:
            self.faults = [(None, in_words(error))]
        return None if self.faults or self.trouble else question

    def _question(self, shown: Design) -> Question:
        game, table = self.game, self.table
        strategies = [load_strategy(spec, self.catalogue) for spec in table["strategies"]]
        labels = [*itertools.islice(itertools.cycle(strategies), table["players"])]
        cards, settings = shown.cards(game), shown.settings(game)
        game.make_rules(game.make_setup([each.label for each in labels], settings, cards))
        self.design, self.cards = Design.of(game, cards, settings), cards
        designs = [(self._title(self.after), self.design)]
        if (before := self.version(self.before).design) != self.design:
            designs.insert(0, (self._title(self.before), before))
        digests = tuple(each.digest for each in strategies)
        return Question(Scenario.checked(table), self.saved.source, digests, (*designs,))

    def _title(self, key: str) -> str:
        if key == NOW:
            return NOW
        return self.start.name if key == START else quoted(self.version(key).name)

    def require_valid(self) -> None:
        if self.faults or self.trouble:
            raise BadInput("Mend what is marked as wrong first.")

    def as_options(self) -> dict[str, Any]:
        """What is shown, as the keys of a scenario that no later edit changes."""
        self.require_valid()
        cards, settings = scratch_sheets(self.game, self.design), self.design.settings(self.game)
        return self.table | {"cards": cards, "set": settings}

    def command(self) -> str:
        """The sweep that gives the figures of what is shown, or "" if its cards cannot be kept."""
        saved, edits = self.saved, {c: t for c, t in self.draft.edits.items() if c.sheet}
        is_plain = not (saved.scenario.columns or saved.overrides) and self.after == NOW
        if (
            is_plain
            and edits.keys() <= saved.design.cells.keys()
            and not any(cell.is_name for cell in edits)
            and len(edits) <= _LONGEST_COMMAND
        ):
            changes = self.design.settings(self.game)
            for cell, text in edits.items():
                sheet = f"{cell.sheet}." * (len(self.game.sheets) > 1)
                is_whole = type(value := read_value(text)) is int
                changes[f"card.{sheet}{cell.card}.{cell.column}"] = value if is_whole else text
            options = self.table | {"cards": saved.scenario.cards, "set": changes}
        else:
            try:
                options = self.as_options()
            except (BadInput, OSError):
                return ""
        options["seed"] = options["seed"] or None
        return shell.join(shlex.split(sweep.COMMAND.line(None, options)))

    def _require_valid_now(self) -> None:
        self.after = NOW
        self.read_again()
        self.question()
        self.require_valid()

    def save(self) -> list[str]:
        with self.draft.held():
            self._require_valid_now()
            if clashes := self.draft.clashes:
                raise BadInput(
                    f"Nothing was saved, because these were changed in the file too: "
                    f"{'; '.join(map(str, clashes[:5]))}. Choose which value to keep."
                )
            told = self.saved.write(self.draft.edits)
            self.read_again()
            # An edit may be spelt otherwise than the file now reads, as with "Crops" for "Crop".
            self.draft.forget_saved(has_all=self.saved.design == self.design)
        return told

    def name_version(self, name: str) -> None:
        with self.draft.held():
            self._require_valid_now()
            self.before = self.versions.add(name, self.design, {}).key

    def go_back(self, key: str) -> str | None:
        """Returns the name of the version that now has the draft from before."""
        with self.draft.held():
            self.after = NOW
            self.read_again()
            wanted, kept = self.version(key), self._keep_as_version()
            self.draft.become(wanted.design.edited(wanted.mistakes))
        return kept

    def _sound_part(self) -> tuple[Design, dict[SheetCell, str]]:
        """The files with the edits that the game can read, and then the other edits."""
        saved, edits = self.saved.design, self.draft.edits
        sound = dict(edits)
        while True:
            try:
                design = saved.edited(sound).checked(self.game)
                return design, {cell: text for cell, text in edits.items() if cell not in sound}
            except BadInput as refusal:
                if not sound:
                    raise
                cells = {cell for cell, _ in saved.edited(sound).located(refusal) if cell}
                new_cards = {cell[:2] for cell in cells if cell not in saved.cells}
                rest = {c: t for c, t in sound.items() if c not in cells and c[:2] not in new_cards}
                sound = rest if rest != sound else {}

    def _keep_as_version(self) -> str | None:
        if not self.draft.edits:
            return None
        design, mistakes = self._sound_part()
        known = [(self.saved.design, {}), *((v.design, v.mistakes) for v in self.versions.all)]
        if (design, mistakes) in known:
            return None
        taken = {each.name.casefold() for each in self.versions.all}
        names = (f"Unsaved draft {number}" for number in itertools.count(1))
        name = next(each for each in names if each.casefold() not in taken)
        return self.versions.add(name, design, mistakes).name
