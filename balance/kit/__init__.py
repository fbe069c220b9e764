"""Everything that a game is written with. The shipped games use nothing else."""

from pydantic import Field as column

from balance.errors import BadInput, nearest, quoted
from balance.importers.sheets.cards import Card, Cards
from balance.importers.sheets.cells import (
    Decimal,
    Flag,
    Whole,
    Wholes,
    Words,
    same_word,
    singulars,
)
from balance.importers.sheets.effects import FIRST_TRIGGER, LASTING, ON_PLAY, Effects, Trigger, Verb
from balance.kit.chance import add_copies, draw, mark_dealt, roll, shuffle
from balance.kit.core.bitsets import each_bit, lowest_bit
from balance.kit.core.primitives import (
    assign,
    rarely,
    scratch,
    scratch_floats,
    swap,
    uncleared,
    wipe,
    wrapped,
)
from balance.kit.core.records import Record, listing
from balance.kit.core.rows import Pile, Row
from balance.kit.core.shapes import CardSlot, Small, Wide
from balance.kit.core.small_set import SmallSet, numbers_below
from balance.kit.core.words import one_of
from balance.kit.declared.answers import Move
from balance.kit.declared.declaring import (
    counted_pile,
    deck,
    field,
    grouped_pile,
    matching_pile,
    pile,
    row,
    seats,
    slot,
)
from balance.kit.declared.piles import CardPile
from balance.kit.declared.table import Player, Table
from balance.kit.declared.views import View
from balance.kit.draws import mark_drawn
from balance.kit.effects import CardEffects, Effect, Pending, load_effects
from balance.kit.game import Game, Namer
from balance.kit.hidden import Seen, pass_hands, redeal_piles
from balance.kit.measures import CardCount, Group, Handicap, Luck
from balance.kit.phases import Phases
from balance.kit.ranking import ranked_by
from balance.kit.settings import BaseSettings, PerSeat, Setup, setting
from balance.kit.shown import Shown
from balance.kit.state import (
    CARD_ROWS,
    MAX_DEALT,
    MAX_PILE,
    MAX_SEATS,
    NO_CARD,
    PASS,
    BaseRules,
    BaseTable,
    End,
    Moves,
    by_card,
    end_turn,
    metric,
    note,
    opponent,
    play_before_first_turn,
    seat_after,
)
from balance.kit.tableaux import Tableau, tableau
from balance.kit.tunable_columns import Payout, Price
from balance.kit.views import BaseMove, BaseView
from balance.kit.visibility import EVERYONE, NOBODY, OWNER, private, public, secret
from balance.kit.winning import team_of

__all__ = [
    "CARD_ROWS",
    "EVERYONE",
    "FIRST_TRIGGER",
    "LASTING",
    "MAX_DEALT",
    "MAX_PILE",
    "MAX_SEATS",
    "NOBODY",
    "NO_CARD",
    "ON_PLAY",
    "OWNER",
    "PASS",
    "BadInput",
    "BaseMove",
    "BaseRules",
    "BaseSettings",
    "BaseTable",
    "BaseView",
    "Card",
    "CardCount",
    "CardEffects",
    "CardPile",
    "CardSlot",
    "Cards",
    "Decimal",
    "Effect",
    "Effects",
    "End",
    "Flag",
    "Game",
    "Group",
    "Handicap",
    "Luck",
    "Move",
    "Moves",
    "Namer",
    "Payout",
    "Pending",
    "PerSeat",
    "Phases",
    "Pile",
    "Player",
    "Price",
    "Record",
    "Row",
    "Seen",
    "Setup",
    "Shown",
    "Small",
    "SmallSet",
    "Table",
    "Tableau",
    "Trigger",
    "Verb",
    "View",
    "Whole",
    "Wholes",
    "Wide",
    "Words",
    "add_copies",
    "assign",
    "by_card",
    "column",
    "counted_pile",
    "deck",
    "draw",
    "each_bit",
    "end_turn",
    "field",
    "grouped_pile",
    "listing",
    "load_effects",
    "lowest_bit",
    "mark_dealt",
    "mark_drawn",
    "matching_pile",
    "metric",
    "nearest",
    "note",
    "numbers_below",
    "one_of",
    "opponent",
    "pass_hands",
    "pile",
    "play_before_first_turn",
    "private",
    "public",
    "quoted",
    "ranked_by",
    "rarely",
    "redeal_piles",
    "roll",
    "row",
    "same_word",
    "scratch",
    "scratch_floats",
    "seat_after",
    "seats",
    "secret",
    "setting",
    "shuffle",
    "singulars",
    "slot",
    "swap",
    "tableau",
    "team_of",
    "uncleared",
    "wipe",
    "wrapped",
]
