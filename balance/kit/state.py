"""What every game's rules, table and list of moves start from."""

from abc import abstractmethod
from enum import IntEnum
from typing import Any, Literal, cast, overload

from balance.importers.sheets.cards import MAX_CARDS
from balance.kit.core.bitsets import SET_ROOM, bit_count
from balance.kit.core.primitives import address_of, ints_at, name_key, rarely, record_at
from balance.kit.core.records import Field, Record, field, listing, row
from balance.kit.core.rows import AT_ONCE, Pile, Row, T, write_members
from balance.kit.core.shapes import NUMBERS, Many, Small, Wide
from balance.kit.core.small_set import SmallSet, bits_of

MAX_SEATS = 8
CARD_ROWS = MAX_CARDS + 1
"""Cards are numbered from 1, so a row by card needs this many items."""
NO_CARD = 0
MAX_PILE = 2000
MAX_DEALT = 60
MAX_LABELS = 128
MAX_SOURCES = 32
MAX_MOVES = 1 << 17
MAX_TURNS = 1_000_000
MAX_MOVES_A_TURN = 10_000
PASS = 0
"""The kind of move that does nothing, in every game."""

CARD_SHIFT, TARGET_SHIFT, AMOUNT_SHIFT = 8, 24, 40
PART_SHIFTS = {"card": CARD_SHIFT, "target": TARGET_SHIFT, "amount": AMOUNT_SHIFT}
KIND_MASK, PART_MASK = 0xFF, 0xFFFF
HISTORY, SPEAKER_SHIFT, SECRET, FORGOTTEN = 8, 56, 1 << 59, 1 << 60
"""How many moves a table remembers, and what each has above its packed parts."""
PUBLIC_EVENTS = 62
"""A game's own events can be remembered if their numbers are below this."""


@overload
def by_card(kind: type[Small | Wide]) -> Row[int]: ...
@overload
def by_card(kind: type[T]) -> Row[T]: ...
@overload
def by_card(kind: T) -> Row[T]: ...
def by_card(kind: Any) -> Any:
    """Declare one of something for each card number."""
    return row(kind, CARD_ROWS)


class End(IntEnum):
    LIVE = 0
    FINISHED = 1
    STALLED = 2
    CAPPED = 3


class BaseRules(Record):
    """Settings and card values. The engine fills in these fields before a game adds its own."""

    _never_changes = True
    players = field(int)
    max_turns = field(int)
    card_count = field(int)
    copies = row(int, CARD_ROWS)
    card_key = row(Wide, CARD_ROWS)
    label_count = row(int, CARD_ROWS)
    label_keys = row(row(Wide, MAX_LABELS), CARD_ROWS)
    _side_of_seat = row(int, MAX_SEATS)
    _back_of = row(Small, CARD_ROWS)
    _backs = field(int)
    """Each declared deck has its own back, counted from 1, unless it shares a card with another."""

    def card_is(self, card: int, label: str) -> bool:
        """Whether a card has this name, group or tag."""
        found = False
        for position in range(self.label_count[card]):
            found |= self.label_keys[card][position] == name_key(label)
        return found

    def card_named(self, name: str) -> int:
        """The number of the card with this name, or 0."""
        for card in range(1, self.card_count + 1):
            if self.label_keys[card][0] == name_key(name):
                return card
        return NO_CARD


class BaseTable(Record):
    """Everything that changes during a game."""

    seat = field(int)
    turns = field(int)
    end = field(int)
    in_turn = field(bool)
    moves_this_turn = field(int)
    chance_key = field(Wide)
    choice_key = field(Wide)
    log = field(Wide)
    _memories = field(Wide)
    _journal = field(Wide)
    _match = field(Wide)
    _trail = field(Wide)
    _awaits_reveal = field(bool)
    _commitments = row(Wide, MAX_SEATS)
    """These two are for simultaneous moves, which count from 1."""
    _public_events = _remembered = field(Wide)
    _history = row(Wide, HISTORY)
    """A ring of the last choices; or in a game that tells its own story, of the events that are
    among these bits. Only a learned player reads it."""
    draws = row(int, MAX_SOURCES)
    dealt = row(listing(MAX_DEALT), MAX_SEATS)


class Metric(Field):
    """A table field that is stored for each seat of each game."""

    def __init__(self, meaning: str, role: str, fractional: bool, only_with: str) -> None:
        super().__init__(Many(NUMBERS[float], MAX_SEATS))
        self.stride = self.shape.size // MAX_SEATS
        """From one seat's value to the next one's."""
        self.meaning, self.role, self.fractional = meaning, role, fractional
        self.only_with = only_with


def metric(
    meaning: str,
    role: Literal["count", "income"] = "count",
    *,
    fractional: bool = False,
    only_with: str = "",
) -> Row[float]:
    """Declare something counted for each seat. Reports show where `income` comes from.

    With `only_with`, it is left out of runs in which that setting is off.
    """
    return cast("Row[float]", Metric(meaning, role, fractional, only_with))


class Offers(Record):
    """Where the rules offer the legal moves of the player to move."""

    _sieve = field(Wide)
    """One bit for each move that `_add_new` has seen, so that few need looking for."""

    def add(self, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0) -> None:
        """Offer a move. `kind` is below 256; `target` and `amount` are from 0 to 65,535."""
        self.add_if(True, kind, card, target, amount)

    @abstractmethod
    def add_if(
        self, legal: bool, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0
    ) -> None:
        """Offer a move if it is legal. Faster than `if`, where the answer is hard to predict."""

    @abstractmethod
    def add_each(
        self, places: SmallSet | int, kind: int, card: int = NO_CARD, amount: int = 0
    ) -> None:
        """Offer a move for each member of a set of places. Place 0 is `target` 1."""

    def add_cards(self, cards: Pile, kind: int) -> None:
        """Offer a move for each different card in a pile."""
        for position, card in enumerate(cards):
            self.add_if(cards.is_first_copy(position), kind, card)

    @abstractmethod
    def _has(self, move: int) -> bool: ...

    def _add_new(self, kind: int, card: int, target: int, amount: int) -> None:
        bit = 1 << (kind + card + 7 * target + 23 * amount) % SET_ROOM
        is_new = not self._sieve & bit or not self._has(pack(kind, card, target, amount))
        self._sieve |= bit
        self.add_if(is_new, kind, card, target, amount)


class Moves(Offers):
    """The legal moves, as a list."""

    count = field(Wide)
    packed = row(Wide, MAX_MOVES)
    ratings = row(float, MAX_MOVES)

    def _has(self, move: int) -> bool:
        return move in ints_at(address_of(self.packed), self.count)

    def add_if(
        self, legal: bool, kind: int, card: int = NO_CARD, target: int = 0, amount: int = 0
    ) -> None:
        if rarely(too_large(kind, card, target, amount)):
            refuse_move(legal)
        else:
            self.packed[self.count] = pack(kind, card, target, amount)
            self.count += legal != 0

    def add_each(
        self, places: SmallSet | int, kind: int, card: int = NO_CARD, amount: int = 0
    ) -> None:
        left = bits_of(places)
        if rarely(too_large(kind, card, 1, amount)):
            refuse_move(left != 0)
            return
        move = pack(kind, card, 1, amount)
        while True:
            write_members(self.packed, self.count, left, move, 1 << TARGET_SHIFT)
            self.count += bit_count(left % (1 << AT_ONCE))
            left, move = left >> AT_ONCE, move + (AT_ONCE << TARGET_SHIFT)
            if not rarely(left > 0):
                return


def too_large(kind: int, card: int, target: int, amount: int) -> bool:
    """Whether a part of a move is negative, or would spill into the next when packed."""
    return (kind & ~KIND_MASK | (card | target | amount) & ~PART_MASK) != 0


def refuse_move(is_offered: bool) -> None:
    if is_offered:
        raise OverflowError(
            "a move's kind goes from 0 to 255, and its card, target and amount from 0 to 65,535"
        )


def pack(kind: int, card: int, target: int, amount: int) -> int:
    return kind | card << CARD_SHIFT | target << TARGET_SHIFT | amount << AMOUNT_SHIFT


def end_turn(table: BaseTable, next_seat: int) -> None:
    """Hand over. The engine counts the next turn and calls the game's `start_turn`."""
    table.seat = next_seat
    table.in_turn = False


def require_mover(table: BaseTable, players: int) -> None:
    if rarely(table.seat & 0xFFFFFFFF >= players):  # One test, which a negative seat fails too.
        raise ValueError("the turn has passed to a seat where nobody sits. Seats count from 0")


def seat_after(rules: BaseRules, seat: int, steps: int = 1) -> int:
    """Round the table. `steps` goes from 0 to the number of players."""
    later = seat + steps
    return later - rules.players if later >= rules.players else later


def opponent(seat: int, nth: int) -> int:
    """One of the other seats, in order. `nth` runs from 0 to two less than the players."""
    return nth + (nth >= seat)


def play_before_first_turn(table: BaseTable) -> None:
    """Call in `setup` if moves, such as a draft, come before the first `end_turn`."""
    table.in_turn = True


LOG_COLUMNS = ("event", "seat", "card", "amount", "other")
LOG_WIDTH = len(LOG_COLUMNS)


class Milestone(IntEnum):
    """What the engine itself writes in the log. A game's own events are 0 and up."""

    GAME = -1
    TURN = -2
    SCORE = -3
    PLAYS = -4
    """A move that uses a card, in a game that declares no `played_events`."""
    ROLL = -5
    SHUFFLE = -6
    SHUFFLED = -7
    """These three are logged only `with_chance`. A shuffle is followed by each of its cards."""
    CHOICE = -8
    """A choice between `amount` moves. `other` is the kind of the move that was made."""
    ENDLESS = -9
    """A chain of effects was cut off, and the game with it."""
    ROUND_SCORE = -10
    """A seat's score, as `amount`, after round `other`."""
    ROUND = -11
    """Round `amount` begins."""
    ANSWER = -12
    DIE = -13
    """In these two, `amount` is the packed move or the face, and `other` whether it is secret."""
    DEALT = -14
    DRAWN = -15
    MOVED = -16
    SHOWN = -17
    SWAPPED = -18
    MIXED = -19
    GATHERED = -20
    PASSED_ON = -21
    """These eight have a pile's number as `seat`, that of any second pile as `amount`, and as
    `other` the seats that see the card, as bits."""
    ORDER = -22
    """The order of play changes, in the way that `amount` says."""
    TOLD = -100
    """The game's own sentences count down from here. The other four columns fill them in."""


class Tamper(Record):
    """For `verify`: one shuffle or roll, counted from 1, that is to come out otherwise."""

    due = first = second = field(int)
    """The last two are the positions to swap, and afterwards the cards or faces."""


class Log(Record):
    """Events of the games being played. `count` runs on past `capacity`, to show what is needed."""

    count = field(Wide)
    capacity = field(Wide)
    entries = field(Wide)
    with_chance = field(bool)
    tamper = field(Tamper)


def note(
    table: BaseTable, event: int, seat: int, card: int = NO_CARD, amount: int = 0, other: int = 0
) -> None:
    """Log an event for replays and card counts. It costs next to nothing when nobody listens."""
    if rarely(table.log):
        _write_entry(table.log, event, seat, card, amount, other)
    if table._public_events and 0 <= event < PUBLIC_EVENTS and table._public_events >> event & 1:
        remember(table, seat, pack(event, card & PART_MASK, other & PART_MASK, amount & PART_MASK))


def remember(table: BaseTable, seat: int, move: int) -> None:
    table._history[table._remembered & HISTORY - 1] = move | (seat & MAX_SEATS - 1) << SPEAKER_SHIFT
    table._remembered += 1


def forget_secrets(table: BaseTable, seat: int) -> None:
    """On a table dealt afresh for one seat. The others keep only what everyone was told."""
    for at in range(HISTORY):
        table._history[at] |= FORGOTTEN * (
            table._history[at] >> SPEAKER_SHIFT & MAX_SEATS - 1 != seat
        )


def logs_chance(table: BaseTable) -> bool:
    return rarely(table.log) and record_at(Log, table.log).with_chance


def _write_entry(address: int, event: int, seat: int, card: int, amount: int, other: int) -> None:
    log = record_at(Log, address)
    if log.count < log.capacity:
        entry = ints_at(log.entries + 8 * LOG_WIDTH * log.count, LOG_WIDTH)
        entry[0], entry[1], entry[2], entry[3], entry[4] = event, seat, card, amount, other
    log.count += 1
