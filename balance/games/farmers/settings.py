"""Farmers' settings."""

from typing import Literal

from balance.games.farmers.state import MAX_FARM, MAX_HAND
from balance.kit import BaseSettings, PerSeat, setting


class Settings(BaseSettings):
    target_points: int = setting(20, "Points that end the game", 1, 100_000)
    start_points: PerSeat = setting(10, "Points at the start: one value, or one a seat")
    start_hand: int = setting(3, "Cards dealt to each player", 0, MAX_HAND)
    hand_limit: int = setting(4, "Cards kept at the end of a turn", 0, MAX_HAND)
    farm_size: int = setting(5, "Resources that a farm holds without Improvements", 0, MAX_FARM)
    extra_card_cost: int = setting(3, "Points for a second draw", 0, 100_000)
    ending: Literal["at_once", "end_of_turn", "end_of_round"] = setting(
        "at_once", "When the target is checked: right after a Market, or later"
    )
    debt: bool = setting(False, "Whether Overheads can take points below 0")
    over_limit: Literal["discard", "keep"] = setting(
        "discard", "What happens to Resources that a lost Improvement had room for"
    )
    replace_resource: bool = setting(
        False, "Whether a full farm may discard a Resource to plant another"
    )
