"""What the page's buttons ask of the studies, and what becomes of their results."""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from balance.api.run import Run
from balance.errors import BadInput, BalanceError
from balance.importers.sheets.cards import Cards
from balance.kit.tunable_columns import whole_columns
from balance.notation import write_value
from balance.players.finding import LEARNED, Catalogue
from balance.players.learned.strategy import Learned
from balance.players.loading import load_strategy
from balance.stats.metrics.results import Results
from balance.studio.design import SheetCell
from balance.studio.figures import priced_worth
from balance.studio.jobs import Job
from balance.studio.memory import Finished
from balance.studio.open_game import OpenGame
from balance.studio.workspace import SCRATCH, inside

Study = Literal["review", "cards", "rebalance", "learn", "suggest"]
TITLES: dict[Study, str] = {
    "review": "Review",
    "cards": "Price",
    "rebalance": "Rebalance",
    "learn": "Learn",
    "suggest": "Search",
}
QUICK_MINUTES, THOROUGH_MINUTES = 1.0, 5.0
TEACHING_MINUTES = 1.0


class Order(NamedTuple):
    study: Study
    minutes: float
    title: str
    only: str = ""
    column: str = ""
    file: str | None = None


def needs_teaching(opened: OpenGame) -> bool:
    """Whether a designer's own game has yet to be learned, with its rules as they are."""
    if opened.picked_bot or opened.saved.scenario.strategies:
        return False
    if not opened.has_own_learned:
        return True
    bot = load_strategy(LEARNED, opened.catalogue)
    rules = bot.weights.header.setups[-1].rules if isinstance(bot, Learned) else ""
    return rules not in ("", opened.saved.source.rules_key)


def _learning(game: str) -> dict[str, Any]:
    """It goes on from the best that there is, and never takes another game's file."""
    catalogue = Catalogue(game)
    known = [each for each in catalogue.files if each.name == LEARNED]
    usual, spare = (folder / f"{LEARNED}.toml" for folder in catalogue.folders)
    own = [each.path for each in known if not each.shipped]
    file = own[0] if own else spare if usual.exists() else usual
    return {"strategies": [LEARNED] if known else None, "write": inside(file).as_posix()}


def _new_folder() -> dict[str, Any]:
    folders = (SCRATCH / f"rebalanced-{number}" for number in itertools.count(1))
    return {"write": inside(next(each for each in folders if not each.exists())).as_posix()}


def _playable_counts(opened: OpenGame) -> Iterator[int]:
    game, usual, settings = (
        opened.game,
        opened.table["players"],
        opened.design.settings(opened.game),
    )
    for count in dict.fromkeys([usual, *range(game.min_players, game.max_players + 1)]):
        with suppress(BadInput):
            game.make_rules(game.make_setup([LEARNED] * count, settings, opened.cards))
            yield count


def open_columns(opened: OpenGame) -> list[str]:
    """What a rebalance might change, in a game that does not say. A price comes first."""
    game = opened.game
    found = {c: None for sheet in game.sheets for c in whole_columns(sheet) if c != "copies"}
    return [] if game.levers else sorted(found, key=lambda c: c not in ("cost", "price"))


def _options(opened: OpenGame, order: Order) -> dict[str, Any]:
    """Unless a bot was picked in the page, the study finds the strongest."""
    study, only, column = order.study, order.only, order.column
    if study == "suggest":  # Its file says all.
        return {}
    bots = [opened.picked_bot] if opened.picked_bot else None
    options = opened.as_options() | {"n": None, "strategies": bots, "only": only or None}
    if study == "rebalance":
        return options | {"column": [column] if column else open_columns(opened)[:1] or None}
    if study == "review":
        return options | {"players": None}
    is_for_all = study == "learn" and not opened.saved.source.is_shipped
    return options | ({"players": [*_playable_counts(opened)]} if is_for_all else {})


def _proposals(run: Run, cards: Cards) -> Iterator[tuple[SheetCell, str]]:
    for edit in run.proposals():
        card = cards[cards.number_of(edit.card)]
        yield SheetCell(card.sheet, card.name, edit.column), str(edit.after)
    for setting, value in run.proposed_settings().items():
        yield SheetCell("", "", setting), write_value(value)


class Asked:
    """A study of a game's cards as they were when it was ordered."""

    def __init__(self, opened: OpenGame, order: Order, cores: int | None) -> None:
        self._opened, self._order = opened, order
        self._options = _options(opened, order) | {"minutes": order.minutes, "jobs": cores}
        self._cards, self._design, self._picked = opened.cards, opened.design, opened.picked_bot

    def options(self) -> dict[str, Any]:
        if self._order.study == "learn":
            return self._options | _learning(self._opened.name)
        return self._options | (_new_folder() if self._order.study == "rebalance" else {})

    def ending_of(self, job: Job) -> tuple[Finished, dict[SheetCell, str]]:
        """With the edits that it proposes. Reading its run may take seconds."""
        news = {key: job.news.get(key, "") for key in ("told", "run", "report")}
        done = Finished(
            title=job.title, ended=datetime.now(), cards=self._design.fingerprint, **news
        )
        if not done.run:
            return done, {}
        try:
            run = Run(results := Results.load(Path(done.run)))
            done.worth = priced_worth(results) if self._order.study == "cards" else {}
            return done, dict(_proposals(run, self._cards))
        except (BalanceError, OSError) as error:
            done.told, done.run = f"{done.told} {error}".strip(), ""
            return done, {}

    def take_in(self, done: Finished, offers: dict[SheetCell, str]) -> None:
        opened = self._opened
        try:
            opened.draft.propose(
                done.title + ", not confirmed" * bool(done.told), offers, self._design
            )
        except (BalanceError, OSError) as error:
            done.told = f"{done.told} {error}".strip()
        opened.remember(studies=[*opened.memory.studies, done])
        opened.study_shown = len(opened.memory.studies) - 1
        if self._order.study == "learn":
            opened.read_again()
            if done.run and opened.picked_bot == self._picked:
                # Whoever was picked before, in the page or the scenario, is now outdone.
                opened.remember(strategy=LEARNED if opened.saved.scenario.strategies else "")
