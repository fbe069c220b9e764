"""What seats know of the cards that they cannot see, and which of the rest could be which."""

from balance.kit.core.primitives import constant_at, rarely
from balance.kit.core.records import Record, field, listing, row
from balance.kit.core.shapes import Small, Wide
from balance.kit.state import MAX_PILE, BaseRules, BaseTable

MAX_FACTS = 1000
MAX_PILES = 1000
MAX_DECKS = 31
ANY_CARD = -1


class Knowledge(Record):
    """Each fact is a pile, a card, where in the pile that is, and the seats that know, as bits.

    In a stack, `at` is a position. In a hand it says which copy is meant, and whoever knows of a
    later copy knows of the earlier ones too.
    """

    piles = cards = ats = seats = listing(MAX_FACTS)

    def __len__(self) -> int:
        return len(self.piles)

    def _find(self, pile: int, card: int, at: int) -> int:
        for fact in range(len(self.piles)):
            if self.piles[fact] == pile and self.cards[fact] == card and self.ats[fact] == at:
                return fact
        return -1

    def _drop(self, fact: int) -> None:
        for column in (self.piles, self.cards, self.ats, self.seats):
            column[fact] = column[len(column) - 1]
            column.pop()

    def knowers(self, pile: int, card: int, at: int) -> int:
        fact = self._find(pile, card, at)
        return self.seats[fact] if fact >= 0 else 0

    def add(self, pile: int, card: int, at: int, seats: int) -> None:
        fact = self._find(pile, card, at)
        if fact >= 0:
            self.seats[fact] |= seats
        elif seats and len(self.piles) < MAX_FACTS:  # To forget gives nothing away.
            self.piles.add(pile)
            self.cards.add(card)
            self.ats.add(at)
            self.seats.add(seats)

    def add_copy(self, pile: int, card: int, seats: int) -> None:
        """These seats saw one more go into a hand."""
        at = 0
        while seats:
            knew = self.knowers(pile, card, at)
            self.add(pile, card, at, seats)
            seats, at = seats & knew, at + 1

    def forget(self, pile: int, seats: int) -> None:
        for fact in range(len(self.piles) - 1, -1, -1):
            if self.piles[fact] == pile:
                self.seats[fact] &= ~seats
                if self.seats[fact] == 0:
                    self._drop(fact)

    def keep_only(self, pile: int, seat: int) -> None:
        """The facts about a pile that this seat knows."""
        for fact in range(len(self.piles) - 1, -1, -1):
            if self.piles[fact] == pile and not self.seats[fact] >> seat & 1:
                self._drop(fact)

    def close_up(self, pile: int, card: int, at: int) -> None:
        """One has gone, and those after it move down."""
        for fact in range(len(self.piles) - 1, -1, -1):
            if self.piles[fact] == pile and card in (self.cards[fact], ANY_CARD):
                if self.ats[fact] == at:
                    self._drop(fact)
                else:
                    self.ats[fact] -= self.ats[fact] > at

    def raise_all(self, pile: int) -> None:
        """A card has gone under a stack."""
        for fact in range(len(self.piles)):
            self.ats[fact] += self.piles[fact] == pile


class Handful(Record):
    """Cards on their way from pile to pile, each with a number."""

    cards = marks = listing(MAX_PILE)

    def add(self, card: int, mark: int) -> None:
        self.cards.add(card)
        self.marks.add(mark)

    def clear(self) -> None:
        self.cards.clear()
        self.marks.clear()


class CardTable(BaseTable):
    """The part of a table that its piles use.

    Two unknown cards could be each other if their piles are in one pool and they have one back.
    Piles join a pool when a card passes between them unseen, and backs when they are shuffled
    together. So a seat may be taken to know less than it could work out, but never more.
    """

    _rules_at = field(Wide)
    _players = _everyone = field(int)
    _tells_itself = field(bool)
    _chooser = _chosen = field(int)
    """Whoever has just chosen a card that they know can follow it, wherever it goes next."""
    _known = field(Knowledge)
    _pools = listing(MAX_PILES)
    _joined_backs = row(Small, MAX_DECKS + 1)
    """The back that each now counts as, or 0 for its own."""
    _handfuls = row(Handful, 2)


def rules_of(table: CardTable) -> BaseRules:
    return constant_at(BaseRules, table._rules_at)


def join_pools(table: CardTable, one: int, other: int) -> None:
    kept, gone = table._pools[one], table._pools[other]
    if rarely(kept != gone):
        for pile in range(len(table._pools)):
            if table._pools[pile] == gone:
                table._pools[pile] = kept


def back_of(table: CardTable, card: int) -> int:
    own = rules_of(table)._back_of[card]
    return table._joined_backs[own] - 1 if table._joined_backs[own] else own


def join_backs(table: CardTable, card: int, other: int) -> None:
    kept, gone = back_of(table, card), back_of(table, other)
    if rarely(kept != gone):
        for back in range(MAX_DECKS + 1):
            if back == gone or table._joined_backs[back] == gone + 1:
                table._joined_backs[back] = kept + 1
