"""Growing Season's settings, and which of them cannot go together."""

from collections.abc import Iterator
from typing import Literal

from balance.games.growing_season.state import MAX_CROPS, MAX_SQUARES, SHARED_STORE_SIZE
from balance.kit import BadInput, BaseSettings, PerSeat, Setup, nearest, quoted, setting

_COINS = {1: 3, 2: 3, 3: 0, 4: 0}
_WHEAT = {1: (2,), 2: (2, 3), 3: (3, 3, 2), 4: (3, 3, 2, 2)}
_SOLO_ONLY = (
    "difficulty",
    "natsume_start",
    "natsume_squares",
    "natsume_every",
    "solo_crops",
    "solo_deck_loss",
)


class Settings(BaseSettings):
    side_deck: Literal["mine", "fishing"] = setting("mine", "What spare cards are spent on")
    mine: Literal["minus", "plus"] = setting("minus", "Which marked cards the mine holds")
    fishing_bust: Literal["previous", "all"] = setting(
        "previous", "Which caught fish escape along with one that is too big"
    )
    advanced_tools: bool = setting(False, "Whether the star tools, Mythril and Iridium, are in")
    advanced_upgrades: bool = setting(False, "Whether the star upgrades are in")
    board: Literal["standard", "quick", "long"] = setting(
        "standard", "The players' board; the quick one starts with a draft"
    )
    asymmetrical_seat: int | None = setting(
        None, "The seat, from 1, that gets the asymmetrical board", 1
    )
    asymmetrical_for: str | None = setting(
        None, "The label of the strategy that gets the asymmetrical board, in whichever seat"
    )
    target: int | None = setting(
        None, "Coins to invest with 3-4 players, such as 60 or 70; the whole board if not set", 10
    )
    ending: Literal["end_of_round", "at_once"] = setting(
        "end_of_round", "Whether the round is played out once a board is full"
    )
    haggling: bool = setting(
        False, "With 3-4 players: whether opponents may mark a crop down before a player buys"
    )
    start_coins: PerSeat | None = setting(
        None, "Coins at the start, one value or one a seat; if not set 3, or 0 with 3-4 players"
    )
    start_wheat: PerSeat | None = setting(
        None, "What the starter wheat pays, one value or one a seat; if not set 2 or 3 by seat"
    )
    warehouse_size: int | None = setting(
        None, "Crops that the Warehouse holds; no limit if not set", 0, MAX_CROPS
    )
    assorted_seeds_per_turn: int | None = setting(
        None, "Assorted Seeds purchases in a turn; no limit if not set", 0, MAX_CROPS
    )
    assorted_seeds_price: int = setting(1, "Coins for an unseen crop", 0, 1000)
    difficulty: Literal["easy", "normal", "hard", "expert"] | None = setting(
        None, "Solo: a preset for natsume_start; easy if not set"
    )
    natsume_start: int | None = setting(
        None, "Solo: NATSUME's squares filled at the start", 0, MAX_SQUARES
    )
    natsume_squares: int | None = setting(
        None, "Solo: NATSUME's squares; its board's, 10, if not set", 1, MAX_SQUARES
    )
    natsume_every: int = setting(3, "Solo: turns between NATSUME's advances", 1, 1000)
    solo_crops: int = setting(40, "Solo: crops in the game", SHARED_STORE_SIZE, MAX_CROPS)
    solo_deck_loss: Literal["empty", "failed_draw"] = setting(
        "empty", "Solo: whether the game is lost with the crop deck's last card, or the draw after"
    )


def start_coins(setup: Setup[Settings]) -> tuple[int, ...]:
    if setup.settings.start_coins is None:
        return (_COINS[setup.players],) * setup.players
    return setup.by_seat("start_coins")


def start_wheat(setup: Setup[Settings]) -> tuple[int, ...]:
    if setup.settings.start_wheat is None:
        return _WHEAT[setup.players]
    return setup.by_seat("start_wheat")


def asymmetrical_seat(setup: Setup[Settings]) -> int | None:
    """The seat, from 0, that plays on the asymmetrical board."""
    settings, label = setup.settings, setup.settings.asymmetrical_for
    if label is None and settings.asymmetrical_seat is None:
        return None
    name = "asymmetrical_seat" if label is None else "asymmetrical_for"
    if settings.board != "standard":
        raise BadInput(
            f"Setting {name}: the asymmetrical board stands in for a standard one, so it cannot "
            f"go with board={settings.board}."
        )
    if settings.asymmetrical_seat is not None:
        if label is not None:
            raise BadInput(
                "Settings asymmetrical_seat and asymmetrical_for both place the one asymmetrical "
                "board. Keep one."
            )
        if settings.asymmetrical_seat > setup.players:
            raise BadInput(
                f"Setting {name}: there is no seat {settings.asymmetrical_seat}. "
                f"The last is seat {setup.players}."
            )
        return settings.asymmetrical_seat - 1
    seats = [seat for seat, seated in enumerate(setup.lineup) if seated == label]
    if not seats:
        hint = nearest(label, setup.lineup)
        raise BadInput(f"Setting {name}: no player is labelled {quoted(label)}. {hint}")
    if len(seats) > 1:
        raise BadInput(
            f"Setting {name}: {len(seats)} players are labelled {quoted(label)}, and there is one "
            "asymmetrical board. Give its player a label of their own, or use asymmetrical_seat."
        )
    return seats[0]


def check_together(setup: Setup[Settings]) -> None:
    settings, players = setup.settings, setup.players
    for name in _SOLO_ONLY:
        if players > 1 and getattr(settings, name) != Settings.model_fields[name].default:
            raise BadInput(f"Setting {name} is for the solo game, not for {players} players.")
    if settings.haggling and players < 3:
        raise BadInput("Setting haggling needs 3 or 4 players, who each have a store.")
    if players == 1 and settings.board == "quick":
        raise BadInput("Setting board: the quick game's draft needs at least 2 players.")
    if settings.difficulty is not None and settings.natsume_start is not None:
        raise BadInput("Setting difficulty is a preset for natsume_start. Keep one of the two.")


def caveats(setup: Setup[Settings]) -> Iterator[str]:
    settings = setup.settings
    if setup.players > 2:
        yield (
            "Haggling is one-off discounts only: promises and pacts are not modelled."
            if settings.haggling
            else "Crops sell at list prices only. With haggling=true, sellers may offer discounts."
        )
        if settings.board != "standard":
            yield f"The rulebook gives the {settings.board} board no rules for 3-4 players."
    if settings.side_deck == "fishing" and settings.mine == "plus":
        yield "Fishing replaces the mine, so mine=plus changes nothing."
    if setup.players == 2 and settings.ending == "at_once":
        yield "The rulebook gives two players equal turns; ending=at_once does not."
