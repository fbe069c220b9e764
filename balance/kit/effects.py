"""A sheet's effects as numbers in the rules, and those that wait their turn on the table.

They are data, so that editing one compiles nothing. They wait in a list, since compiled code cannot
call itself and since an effect may have to stop for a player's choice.
"""

from balance.errors import BadInput
from balance.importers.sheets.cards import Cards
from balance.importers.sheets.effects import LASTING, MAX_TRIGGERS, ON_PLAY, effects_of, targets_of
from balance.kit.core.primitives import looked_up, rarely
from balance.kit.core.records import Record, field, listing, row
from balance.kit.core.rows import Pile
from balance.kit.core.shapes import Small, Wide
from balance.kit.state import CARD_ROWS, BaseTable, End, Milestone, by_card, note

MAX_EFFECTS = 2000
"""On all of a game's cards."""
MAX_WAITING = 600
MAX_EFFECTS_A_TURN = 10_000
_BITS = 63


class Effect(Record):
    """One effect of one card."""

    verb = amount = card = field(int)
    _is_last = field(bool)
    _targets = row(Wide, -(-CARD_ROWS // _BITS))

    def targets(self, card: int) -> bool:
        """Whether its TARGETS pick out a card."""
        return self._targets[card // _BITS] >> card % _BITS & 1 == 1

    __contains__ = targets


class CardEffects(Record):
    """Every card's effects: a field of `Rules`. `effects[index]` is one of them."""

    count = field(int)
    _starts = _counts = by_card(row(Small, MAX_TRIGGERS))
    _each = row(Effect, MAX_EFFECTS)

    def __getitem__(self, index: int) -> Effect:
        return self._each[index]

    def of(self, card: int, trigger: int | str = ON_PLAY) -> range:
        """The indexes of a card's effects, in the order written."""
        when = looked_up(self, "trigger", trigger)
        start = self._starts[card][when]
        return range(start, start + self._counts[card][when])

    def has(self, card: int, trigger: int | str = ON_PLAY) -> bool:
        return self._counts[card][looked_up(self, "trigger", trigger)] > 0

    def total(self, card: int, verb: int | str, trigger: int | str = ON_PLAY) -> int:
        """The sum of a card's numbers for a verb. An effect with no number counts as 1."""
        total, code = 0, looked_up(self, "verb", verb)
        for index in self.of(card, trigger):
            total += max(self[index].amount, 1) * (self[index].verb == code)
        return total

    def does(self, card: int, verb: int | str, trigger: int | str = ON_PLAY) -> bool:
        return self.total(card, verb, trigger) > 0

    def covers(self, card: int, verb: int | str, target: int) -> bool:
        """Whether a card has an effect with this verb, and no trigger, that picks out `target`."""
        found, code = False, looked_up(self, "verb", verb)
        for when in (LASTING, ON_PLAY):
            for index in self.of(card, when):
                found |= self[index].verb == code and self[index].targets(target)
        return found

    def matches(self, card: int, verb: int | str, cards: Pile, trigger: int | str = ON_PLAY) -> int:
        """How many cards of a pile are picked out, added up over a card's effects with a verb."""
        count, code = 0, looked_up(self, "verb", verb)
        for index in self.of(card, trigger):
            for target in cards:
                count += self[index].verb == code and self[index].targets(target)
        return count


def load_effects(effects: CardEffects, cards: Cards) -> None:
    """Call in `prepare`, to copy the effects of every sheet into the rules."""
    every = list(cards)
    for card in every:
        written = [each for column in effects_of(card).values() for each in column]
        if effects.count + len(written) > MAX_EFFECTS:
            raise BadInput(
                f"{card.place}: the sheets are over the limit of {MAX_EFFECTS:,} effects."
            )
        for each in sorted(written, key=lambda each: each.when):
            starts, counts = effects._starts[card.number], effects._counts[card.number]
            if counts[each.when]:
                effects[effects.count - 1]._is_last = False
            else:
                starts[each.when] = effects.count
            counts[each.when] += 1
            effect = effects[effects.count]
            effect.verb, effect.amount, effect.card = each.verb.code, each.amount, card.number
            effect._is_last, effects.count = True, effects.count + 1
            for target in targets_of(each, every) if each.targets else ():
                effect._targets[target // _BITS] |= 1 << target % _BITS


class Pending(Record):
    """The effects that have yet to happen: a field of `Table`."""

    index = seat = field(int)
    """Of the effect in hand, and whose it is."""
    _turn = _done_this_turn = field(int)
    _overflows = field(bool)
    _indexes = _seats = listing(MAX_WAITING)

    def add(self, effects: CardEffects, card: int, seat: int, trigger: int = ON_PLAY) -> None:
        """A card's effects will happen for a seat, before any that are waiting already."""
        if not effects.has(card, trigger):
            return
        if rarely(len(self._indexes) == MAX_WAITING):
            self._overflows = True
            return
        self._indexes.add(effects._starts[card][trigger])
        self._seats.add(seat)

    def next(self, effects: CardEffects, table: BaseTable) -> bool:
        """Take up the next effect, if there is one. A chain that will not end caps the game."""
        if len(self._indexes) == 0 or table.end != End.LIVE:
            return False
        self.index, self.seat = self._indexes.pop(), self._seats.pop()
        self._done_this_turn = self._done_this_turn * (self._turn == table.turns) + 1
        self._turn = table.turns
        if rarely(self._overflows or self._done_this_turn > MAX_EFFECTS_A_TURN):
            table.end = End.CAPPED
            note(table, Milestone.ENDLESS, self.seat, effects[self.index].card)
            return False
        if not effects[self.index]._is_last:
            self._indexes.add(self.index + 1)
            self._seats.add(self.seat)
        return True
