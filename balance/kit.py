"""Everything that a game is written with. The shipped games use nothing else."""

from pydantic import Field as column

from balance.engine.bitsets import each_bit, lowest_bit
from balance.engine.chance import add_copies, draw, mark_dealt, roll, shuffle
from balance.engine.draws import mark_drawn
from balance.engine.effects import CardEffects, Effect, Pending, load_effects
from balance.engine.game import CardCount, Game, Group, Handicap, Luck, Namer
from balance.engine.hidden import Seen, pass_hands, redeal_piles
from balance.engine.kept_piles import counted_pile, grouped_pile, matching_pile
from balance.engine.levers import Payout, Price
from balance.engine.phases import Phases
from balance.engine.primitives import (
    assign,
    rarely,
    scratch,
    scratch_floats,
    swap,
    uncleared,
    wipe,
    wrapped,
)
from balance.engine.ranking import ranked_by
from balance.engine.records import Record, field, listing, pile, row
from balance.engine.rows import Pile, Row
from balance.engine.settings import BaseSettings, PerSeat, Setup, setting
from balance.engine.shapes import CardSlot, Small, Wide
from balance.engine.small_set import SmallSet, numbers_below
from balance.engine.state import (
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
from balance.engine.tableau import Tableau, tableau
from balance.engine.views import BaseMove, BaseView
from balance.engine.visibility import private, public, secret
from balance.engine.winning import team_of
from balance.errors import BadInput, nearest, quoted
from balance.sheets.cards import Card, Cards
from balance.sheets.cells import Decimal, Flag, Whole, Wholes, Words, one_of, same_word, singulars
from balance.sheets.effects import FIRST_TRIGGER, LASTING, ON_PLAY, Effects, Trigger, Verb

__all__ = [
    "CARD_ROWS",
    "FIRST_TRIGGER",
    "LASTING",
    "MAX_DEALT",
    "MAX_PILE",
    "MAX_SEATS",
    "NO_CARD",
    "ON_PLAY",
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
    "Moves",
    "Namer",
    "Payout",
    "Pending",
    "PerSeat",
    "Phases",
    "Pile",
    "Price",
    "Record",
    "Row",
    "Seen",
    "Setup",
    "Small",
    "SmallSet",
    "Tableau",
    "Trigger",
    "Verb",
    "Whole",
    "Wholes",
    "Wide",
    "Words",
    "add_copies",
    "assign",
    "by_card",
    "column",
    "counted_pile",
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
    "secret",
    "setting",
    "shuffle",
    "singulars",
    "swap",
    "tableau",
    "team_of",
    "uncleared",
    "wipe",
    "wrapped",
]
