"""The settings of 3 Seeds."""

from typing import Literal

from balance.kit import BaseSettings, PerSeat, setting


class Settings(BaseSettings):
    start_points: PerSeat = setting(0, "Points at the start: one value, or one a seat")
    start_events: PerSeat | None = setting(
        None, "Events dealt: one value, or one a seat. As printed, 2 with two players and else 1"
    )
    ending: Literal["cannot_replace", "deck_empty"] = setting(
        "cannot_replace",
        "Whether the game ends when a scored crop cannot be replaced, or as the last is drawn",
    )
    must_place: bool = setting(False, "Whether a player who can place a seed must place one")
    wild_uses_placement: bool = setting(False, "Whether a Wild Seed is one of the turn's two seeds")
    early_harvest_min_seeds: int = setting(
        0, "Seeds that a crop must hold before an Early Harvest", 0, 300
    )
