"""What a strategy is handed: a read-only view for one seat, and a move.

Games subclass these with properties and methods. Those may read `_table`; strategies may not.
"""

from typing import Any, Generic, TypeVar

from balance.kit.chance import fraction, habit_bits
from balance.kit.core.records import frozen
from balance.kit.state import (
    AMOUNT_SHIFT,
    CARD_SHIFT,
    KIND_MASK,
    PART_MASK,
    PASS,
    TARGET_SHIFT,
    BaseRules,
    BaseTable,
)

RulesT = TypeVar("RulesT", bound=BaseRules)
TableT = TypeVar("TableT", bound=BaseTable)


class TableReader(Generic[RulesT, TableT]):
    """The rules, the table and one number, which compiled code keeps in registers."""

    _rules: RulesT
    _table: TableT
    _word: int

    def __init__(self, rules: RulesT, table: TableT, word: int) -> None:
        vars(self).update(_rules=frozen(rules), _table=frozen(table), _word=word)

    def __setattr__(self, name: str, value: Any) -> None:
        raise TypeError(f"{name} belongs to the game, and may be read but not changed")


class BaseView(TableReader[RulesT, TableT]):
    """What one seat may know."""

    @property
    def seat(self) -> int:
        """Your seat, counted from 0."""
        return self._word

    @property
    def players(self) -> int:
        """How many are playing."""
        return self._rules.players

    @property
    def turns(self) -> int:
        """Single players' turns begun so far."""
        return self._table.turns

    @property
    def rules(self) -> RulesT:
        """The settings and card values in play."""
        return self._rules

    def card_is(self, card: int, label: str) -> bool:
        """Whether a card has this name, group or tag."""
        return self._rules.card_is(card, label)

    def card_named(self, name: str) -> int:
        """The number of the card with this name, or 0."""
        return self._rules.card_named(name)

    def whim(self, topic: int) -> float:
        """A random number from 0 to 1 that is yours for the whole game, one for each topic."""
        return fraction(habit_bits(self._table, self._word, topic))


class BaseMove(TableReader[RulesT, TableT]):
    """One legal move."""

    @property
    def kind(self) -> int:
        """What sort of move this is."""
        return self._word & KIND_MASK

    @property
    def is_pass(self) -> bool:
        """Whether this move declines to act."""
        return self._word & KIND_MASK == PASS

    @property
    def card(self) -> int:
        """The number of the card that it uses, or 0."""
        return self._word >> CARD_SHIFT & PART_MASK

    @property
    def target(self) -> int:
        """The seat or place that it is aimed at, where it has one."""
        return self._word >> TARGET_SHIFT & PART_MASK

    @property
    def amount(self) -> int:
        """A further number, where it has one."""
        return self._word >> AMOUNT_SHIFT & PART_MASK

    def card_is(self, label: str) -> bool:
        """Whether its card has this name, group or tag."""
        return self._rules.card_is(self.card, label)
