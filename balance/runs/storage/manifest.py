"""`manifest.json`: all that is needed to read a run without the game's code."""

import csv
import io
import json
import zlib
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from balance.kit.game import MAX_NAMES
from balance.kit.sides import Outcome, Sides
from balance.kit.state import MAX_SEATS, MAX_SOURCES
from balance.notation import MAX_COUNT, write_value
from balance.runs.orders import has_several_orders
from balance.runs.storage.identities import portable

REORDERED_FORMAT, DECLARED_FORMAT, PARTIAL_FORMAT, PLAYERS_FORMAT, RUN_FORMAT = 2, 3, 4, 5, 6
"""A run has the lowest format whose readers would understand it: 2 where the order round the table
changes, 3 where a game declares an outcome, teams, roles or endings, 4 where the run
`is_partial` or has a table of more dealt cards, 5 where it holds its own `players`, and 6 where
cards are `valued` or an experiment is `skipped`."""
DETAIL_DEALS = 4096
"""Card counts and scores by round come from this many deals at the start of each cell."""


Count = Annotated[int, Field(ge=0, le=MAX_COUNT)]
Finite = Annotated[float, Field(allow_inf_nan=False)]
Hash = Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
CardExperiment = Literal["gift", "ban", "removal"]
Seed = Annotated[int, Field(ge=0, lt=2**64)]
_IN_CHECKSUM: Any = dict.fromkeys(("command", "seed", "precision", "dealt_width"), True) | {
    "game": {"name", "metrics", "groups", "card_counts", "luck", "roles", "endings"},
    "cells": True,
    "sheets": True,
    "findings": True,
    "is_partial": True,
}
_NOT_IN_CHECKSUM: Any = {"cells": {"__all__": {"caveats": True, "lineup": {"__all__": {"hash"}}}}}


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
    got_by: dict[str, str] = {}
    ranked_among: dict[str, str] = {}
    """Both by group, where the game says."""
    card_counts: dict[str, CountInfo]
    luck: dict[str, LuckInfo]
    handicap_setting: str | None
    handicap_unit: str | None
    unverified: dict[str, str]
    roles: list[str] = Field([], max_length=MAX_NAMES)
    roles_by_seat: bool = False
    """Whether the first seat always has the first role, and so on."""
    endings: list[str] = Field([], max_length=MAX_NAMES)
    has_rounds: bool = False
    """Whether it counts its own. If not, a "round" of its tables is only a turn for each seat."""


class CardInfo(_Model):
    """Card number K of a cell is item K - 1 of its list."""

    name: str
    sheet: str
    group: str
    copies: Count
    """In play in this cell."""
    source: str
    facts: dict[str, Finite] = {}
    twin_of: Count = 0
    """The number of the first card with the same text, if that is another."""
    remark: str = ""


class StrategyInfo(_Model):
    label: str
    spec: str
    hash: str
    parameters: dict[str, Any]


class Taken(_Model):
    """What a best reply gained over a learned player."""

    games: Count
    players: Count
    value: Finite
    low: Finite
    high: Finite
    unit: Annotated[Finite, Field(gt=0)]
    is_current: bool


class LearnedInfo(_Model):
    name: str
    games: Count
    mixes: bool
    was_improving: bool
    best_reply: Taken | None
    blind_to: tuple[str, ...] = ()
    caught_up_from: str = ""
    """The hash of the strategy as stored, or as untaught, if the run holds these weights itself."""
    games_catching_up: Count = 0
    changes: list[str] = []
    """What it caught up with. There is nothing if it only had to match another side's practice."""


class CellInfo(_Model):
    cell: int
    variant: str | None
    vary: dict[str, Any]
    set: dict[str, Any]
    reference_cell: Count | None
    lineup: list[StrategyInfo] = Field(min_length=1, max_length=MAX_SEATS)
    rotations: int
    reorders: bool = False
    """Whether the order round the table changes from deal to deal."""
    outcome: Outcome = "ranked"
    teams: list[list[int]] = []
    as_partners: bool = False
    """Whether each team has one strategy, so that whole teams change places."""
    settings: dict[str, Any]
    sheets: dict[str, str]
    """Sheet name -> hash."""
    cards: list[CardInfo]
    caveats: list[str]
    payouts: dict[str, list[Finite]]
    prepared: dict[str, str] = {}
    """A hash of each field that a designer's own `prepare` filled in."""
    deals: Count = Field(ge=1)
    seed_offset: Seed = 0
    """Added to the run's seed, where cells must not share deals."""
    detail_deals: Count = DETAIL_DEALS
    experiment_deals: Count = 0
    handicap_steps: list[int] = []
    """The changes to seat 1's handicap that are played: [1, -1], or [1] where -1 is illegal."""
    studied: list[int] = []
    """The numbers of the cards that are given, banned and removed."""
    skipped: list[CardExperiment] = []
    """Those of the three that are not played."""
    picked: list[int] = []
    """The cards that a player is made to take, and to leave, at the first chance."""
    valued: list[int] = []
    """Those that are held against the best alternative, at a chance drawn by lot."""
    dearest: list[int] = []
    """Where any are valued, those that cost as much as any of their peers, and more than most."""
    auctioned: list[int] = []
    """The valued cards whose price the players set."""
    settled_at: dict[int, Count] = {}
    """For any valued card, the deals after which it needed no more."""
    pairs: list[tuple[int, int]] = []
    """Of those that are given together."""
    sources: dict[str, list[Annotated[int, Field(ge=0, lt=MAX_SOURCES)]]] = {}
    """By name, the sources of chance whose share of the luck is measured."""

    @property
    def players(self) -> int:
        return len(self.lineup)

    @property
    def sides(self) -> Sides:
        return Sides(self.players, self.outcome, tuple(map(tuple, self.teams)))

    def seat_figure(self, seat: int) -> str:
        """The figure for what a seat, counted from 0, plays for."""
        if self.outcome == "payoff":
            return f"seat_{seat + 1}_score"
        if self.teams:
            return f"team_{self.sides.of_seat[seat] + 1}_win"
        return "win" if self.outcome == "together" else f"seat_{seat + 1}_win"

    def label_figure(self, label: str) -> str:
        """The same for a strategy."""
        if not self.is_mixed or self.outcome == "together":
            return "score" if self.outcome == "payoff" else self.seat_figure(0)
        return f"{'score' if self.outcome == 'payoff' else 'win'}.{label}"

    @property
    def labels(self) -> list[str]:
        return [each.label for each in self.lineup]

    @property
    def is_mixed(self) -> bool:
        return len({*self.labels}) > 1

    @property
    def identity(self) -> str:
        """Its name. Baselines and comparisons match cells by `Manifest.identities`."""
        parts = [
            f"players={self.players}",
            " v ".join(self.labels if self.is_mixed else self.labels[:1]),
        ]
        parts += ["unrotated"] if self.is_mixed and self.rotations == 1 else []
        parts += [f"variant={self.variant}"] if self.variant is not None else []
        return "; ".join(parts + [f"{k}={write_value(v)}" for k, v in sorted(self.vary.items())])

    @property
    def inputs(self) -> str:
        """Equal for two cells exactly when they play the same games."""
        lineup = [
            (each.hash, each.parameters, each.label if self.rotations > 1 else "")
            for each in self.lineup
        ]
        seating = self.rotations, self.reorders
        return json.dumps([self.settings, self.sheets, lineup, seating], sort_keys=True)

    @property
    def kept_one_order(self) -> bool:
        """Whether it could have changed the order round the table, and did not."""
        can_change = self.rotations > 2 and not self.as_partners and has_several_orders(self.labels)
        return can_change and not self.reorders

    @property
    def first_twins(self) -> list[int]:
        """For each card in order, the number of the first with its text."""
        return [card.twin_of or number for number, card in enumerate(self.cards, 1)]

    @property
    def has_experiments(self) -> bool:
        cards = self.studied or self.picked or self.valued or self.pairs
        return bool(cards or self.handicap_steps or self.sources)

    def valued_from(self, deal: int) -> list[int]:
        return [card for card in self.valued if deal < self.settled_at.get(card, MAX_COUNT)]

    @property
    def cards_by_source(self) -> dict[str, list[CardInfo]]:
        by_source: dict[str, list[CardInfo]] = {}
        for card in self.cards:
            if card.copies:
                by_source.setdefault(card.source.casefold(), []).append(card)
        return by_source


class Turn(_Model):
    heading: str
    scores: list[int]
    """As it began."""
    lines: list[str]


class Story(_Model):
    """One game, told turn by turn."""

    name: str
    cell: Count
    game: Count
    turns: list[Turn]
    left_out: Count = 0
    """Turns from the middle of a very long game."""


class Manifest(_Model):
    format: int = Field(1, ge=1)
    versions: Versions
    command: str
    """The study that made it, or "" for a scratch run."""
    command_line: str
    scenario: dict[str, Any]
    seed: Seed
    precision: Annotated[float, Field(gt=0, lt=0.5)] | None
    dealt_width: Count
    game: GameInfo
    cells: list[CellInfo] = Field(min_length=1)
    sheets: dict[str, str]
    """Hash -> CSV."""
    sources: dict[str, dict[str, str]]
    """Strategy hash -> file name -> source. Kept for the record, and never run."""
    learned: dict[Hash, LearnedInfo] = {}
    """By strategy hash."""
    players: dict[str, bytes] = Field(default={}, exclude=True)
    """The weights of those that caught up, until they are stored beside it."""
    rules_files: dict[str, str] = {}
    """The source of a designer's own game, by file name. It too is never run."""
    moves: list[Seed] = []
    """In place of games: the packed moves of one that failed in training."""
    findings: dict[str, Any] = {}
    """The study's own `Result`, as it is stored."""
    is_partial: bool = False
    """Whether the study stopped short of its conclusion, though every block may be stored."""
    stories: list[Story] = []
    checksum: int | None = None
    """Of the parts that shape the figures. The first release wrote none."""

    @property
    def identities(self) -> list[str]:
        """By cell, a name that is the same on any machine and from any folder."""
        return portable([cell.identity for cell in self.cells])

    @property
    def were_bots_named(self) -> bool:
        variants = self.scenario.get("variants", {}).values()
        is_varied = "strategy" in self.scenario.get("vary", ())
        return is_varied or any("strategies" in each for each in (self.scenario, *variants))

    @property
    def why_closed(self) -> str:
        """Why no games can be added to this stored run, or ""."""
        if any(cell.kept_one_order for cell in self.cells):
            return "it kept one order round the table, and every order is played now"
        return "it has no checksums, as an early release made it" if self.checksum is None else ""

    def card_rows(self, cell: CellInfo) -> list[dict[str, str]]:
        """For each of the cell's cards in order, its row of the sheet."""
        sheets = (io.StringIO(self.sheets[digest]) for digest in cell.sheets.values())
        return [row for sheet in sheets for row in csv.DictReader(sheet)]

    def needs_format(self, least: int = 1) -> int:
        declares = any(cell.teams or cell.outcome != "ranked" for cell in self.cells)
        if declares or self.game.roles or self.game.endings:
            return DECLARED_FORMAT
        return max(least, REORDERED_FORMAT if any(cell.reorders for cell in self.cells) else 1)

    def figures_checksum(self) -> int:
        parts = self.model_dump_json(
            include=_IN_CHECKSUM, exclude=_NOT_IN_CHECKSUM, exclude_defaults=True
        )
        return zlib.crc32(json.dumps(json.loads(parts), sort_keys=True).encode())
