"""One game in the studio: its files, the draft over them, its versions, and what to play."""

import itertools
import shlex
from contextlib import nullcontext
from typing import Any

from balance import shell
from balance.errors import BadInput, in_words, quoted
from balance.importers.sheets.cards import Cards
from balance.notation import read_value
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy
from balance.runs.scenario import DEFAULT_GAMES, Scenario
from balance.studies import sweep
from balance.studio.design import Design, SheetCell
from balance.studio.draft import Draft
from balance.studio.jobs import Job
from balance.studio.live import Question
from balance.studio.saved import Saved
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
        self.chosen: dict[str, Any] = {}
        """Keys of a scenario that were picked in the page."""
        self.job: Job | None = None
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
    def typed(self) -> Design:
        """The files with the draft, valid or not."""
        return self.saved.design.edited(self.draft.edits)

    @property
    def shown(self) -> Design:
        return self.typed if self.after == NOW else self.version(self.after).design

    @property
    def table(self) -> dict[str, Any]:
        """Who plays, and how many games."""
        saved, chosen = self.saved.scenario, self.chosen
        lineup = saved.strategies or [self.catalogue.default]
        lineup = chosen.get("strategies") or lineup[: 1 if "players" in chosen else None]
        usual = len(lineup) if lineup[1:] else (saved.players or [self.game.usual_players])[0]
        return {
            "game": self.name,
            "n": chosen.get("n") or saved.n or DEFAULT_GAMES,
            "players": chosen.get("players", usual),
            "strategies": lineup,
            "seed": saved.seed,
            "rotate": saved.rotate,
        }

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

    def with_one_strategy(self) -> dict[str, Any]:
        """The same, for a study or a game that fills the seats itself."""
        return self.as_options() | {"strategies": self.table["strategies"][:1]}

    def command(self) -> str:
        """The sweep that gives the figures of what is shown, or "" if its cards cannot be kept."""
        saved, edits = self.saved, {c: t for c, t in self.draft.edits.items() if c.sheet}
        is_plain = not (saved.scenario.columns or saved.overrides) and self.after == NOW
        if (
            is_plain
            and edits.keys() <= saved.design.cells.keys()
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
            if clashes := self.draft.clashes(self.saved.design):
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
            self.draft.become(self.saved.design, wanted.design.edited(wanted.mistakes))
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
