"""What the page's buttons ask of the studies, and what becomes of their results."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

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


def needs_teaching(opened: OpenGame) -> bool:
    """Whether a designer's own game has yet to be learned, with its rules as they are."""
    if opened.saved.source.is_shipped or opened.picked_bot or opened.saved.scenario.strategies:
        return False
    if not opened.has_own_learned:
        return True
    bot = load_strategy(LEARNED, opened.catalogue)
    rules = bot.weights.header.setups[-1].rules if isinstance(bot, Learned) else None
    return rules not in (None, opened.saved.source.rules_key)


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


def _options(opened: OpenGame, study: Study, only: str, column: str) -> dict[str, Any]:
    """Unless a bot was picked in the page, the study finds the strongest."""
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


def job_for(
    opened: OpenGame,
    study: Study,
    minutes: float,
    changing: Callable[[], AbstractContextManager[object]],
    *,
    only: str = "",
    column: str = "",
    file: str | None = None,
    title: str = "",
    jobs: int | None = None,
) -> Job:
    """Of the cards as they are now. Its results reach `opened` within `changing`."""
    options = _options(opened, study, only, column) | {"minutes": minutes, "jobs": jobs}
    title = title or f"{TITLES[study]} {only}".strip()
    cards, design, picked = opened.cards, opened.design, opened.picked_bot

    def at_start() -> dict[str, Any]:
        if study == "learn":
            return options | _learning(opened.name)
        return options | (_new_folder() if study == "rebalance" else {})

    def on_end(job: Job) -> None:
        news = {key: job.news.get(key, "") for key in ("told", "run", "report")}
        done = Finished(title=title, ended=datetime.now(), cards=design.fingerprint, **news)
        offers, source = dict[SheetCell, str](), title
        try:
            if done.run:
                run = Run(results := Results.load(Path(done.run)))
                offers, source = (
                    dict(_proposals(run, cards)),
                    source + ", not confirmed" * (not run.complete),
                )
                done.worth = priced_worth(results) if study == "cards" else {}
        except (BalanceError, OSError) as error:
            done.told, done.run = f"{done.told} {error}".strip(), ""
        with changing():
            try:
                opened.draft.propose(source, offers, design)
            except (BalanceError, OSError) as error:
                done.told = f"{done.told} {error}".strip()
            opened.remember(studies=[*opened.memory.studies, done])
            opened.study_shown = len(opened.memory.studies) - 1
            if study == "learn":
                opened.read_again()
            if study == "learn" and done.run and opened.picked_bot == picked:
                # Whoever was picked before, in the page or the scenario, is now outdone.
                opened.remember(strategy=LEARNED if opened.saved.scenario.strategies else "")

    return Job(opened.name, study, title, at_start, on_end, file)
