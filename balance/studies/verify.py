"""Runs the conformance suite on a game, in each of its modes."""

from balance.engine.conformance import PLAYS, check_setup, setups_to_check
from balance.engine.routines import Notify
from balance.games import find_game
from balance.players.entering import enter
from balance.players.finding import Catalogue
from balance.players.seating import seat
from balance.runs.planning import sheet_folders
from balance.runs.recipe import host_for


def verify_game(
    name: str, games: int, sheets: str | None, notify: Notify
) -> tuple[dict[str, str], int]:
    """The first failure of each check, and how many setups were played."""
    host = host_for(find_game(name), notify, warn=notify)
    game, catalogue = host.game, Catalogue(host.game.name)
    cards = game.read_cards(*sheet_folders(game, sheets))
    strategies = [seat(host, enter(catalogue.default, catalogue), notify=notify, warn=notify)]
    failures: dict[str, str] = {}
    played = 0
    for words, setup in setups_to_check(game, cards):
        played += 1
        for failure in check_setup(game, setup, games, strategies):
            failures.setdefault(failure.check, f"With {words}: {failure.detail}")
        if PLAYS in failures:
            break
    return failures, played
