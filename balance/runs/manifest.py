"""`manifest.json`: all that is needed to read a run without the game's code."""

import json
from typing import Any

from pydantic import BaseModel, ConfigDict

from balance.notation import write_value

RUN_FORMAT = 1
DETAIL_DEALS = 4096
"""Card counts and scores by round come from this many deals at the start of each cell."""


class _Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Versions(_Model):
    package: str
    rules: int
    rules_hash: str
    streams: int


class MetricInfo(_Model):
    meaning: str
    role: str = "count"


class CountInfo(_Model):
    meaning: str
    per_game: bool
    is_rate: bool


class LuckInfo(_Model):
    luck: str
    income: str
    trips: str


class GameInfo(_Model):
    name: str
    title: str
    metrics: dict[str, MetricInfo]
    groups: dict[str, str]
    """Name -> plural, in the order that reports use."""
    card_counts: dict[str, CountInfo]
    luck: dict[str, LuckInfo]
    handicap_setting: str | None
    handicap_unit: str | None
    unverified: dict[str, str]


class CardInfo(_Model):
    """Card number K of a cell is item K - 1 of its list."""

    name: str
    sheet: str
    group: str
    copies: int
    """In play in this cell."""
    source: str
    facts: dict[str, float] = {}


class StrategyInfo(_Model):
    label: str
    spec: str
    hash: str
    parameters: dict[str, Any]


class CellInfo(_Model):
    cell: int
    variant: str | None
    vary: dict[str, Any]
    set: dict[str, Any]
    reference_cell: int | None
    lineup: list[StrategyInfo]
    rotations: int
    settings: dict[str, Any]
    sheets: dict[str, str]
    """Sheet name -> hash."""
    cards: list[CardInfo]
    caveats: list[str]
    payouts: dict[str, list[float]]
    deals: int
    seed_offset: int = 0
    """Added to the run's seed, where cells must not share deals."""
    detail_deals: int = DETAIL_DEALS
    experiment_deals: int = 0
    handicap_steps: list[int] = []
    """The changes to seat 1's handicap that are played: [1, -1], or [1] where -1 is illegal."""
    studied: list[int] = []
    """The numbers of the cards under experiment."""

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def labels(self) -> list[str]:
        return [each.label for each in self.lineup]

    @property
    def identity(self) -> str:
        """What names this cell in baselines and comparisons."""
        parts = [
            f"players={self.players}",
            " v ".join(dict.fromkeys(self.labels) if len({*self.labels}) == 1 else self.labels),
        ]
        parts += ["unrotated"] if len({*self.labels}) > 1 and self.rotations == 1 else []
        parts += [f"variant={self.variant}"] if self.variant is not None else []
        return "; ".join(parts + [f"{k}={write_value(v)}" for k, v in sorted(self.vary.items())])

    @property
    def inputs(self) -> str:
        """Equal for two cells exactly when they play the same games."""
        lineup = [
            (each.hash, each.parameters, each.label if self.rotations > 1 else "")
            for each in self.lineup
        ]
        return json.dumps([self.settings, self.sheets, lineup, self.rotations], sort_keys=True)

    @property
    def cards_by_source(self) -> dict[str, list[CardInfo]]:
        by_source: dict[str, list[CardInfo]] = {}
        for card in self.cards:
            if card.copies:
                by_source.setdefault(card.source.casefold(), []).append(card)
        return by_source


class Manifest(_Model):
    format: int = RUN_FORMAT
    versions: Versions
    command: str
    command_line: str
    scenario: dict[str, Any]
    seed: int
    precision: float | None
    dealt_width: int
    game: GameInfo
    cells: list[CellInfo]
    sheets: dict[str, str]
    """Hash -> CSV."""
    sources: dict[str, dict[str, str]]
    """Strategy hash -> file name -> source. Kept for the record, and never run."""
    findings: dict[str, Any] = {}
    """What a study that plays several runs concluded from the others."""
