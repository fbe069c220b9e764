"""The table and the players of a game that has a `turn`: who is in, who starts, who is next."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import Any, Generic, Self, TypeVar
from weakref import WeakValueDictionary

from balance.kit.chance import roll
from balance.kit.core.primitives import address_of, apart, looked_up, rarely, stop, thawed
from balance.kit.core.records import Record, field, row
from balance.kit.core.rows import Row
from balance.kit.core.shapes import NUMBERS, Small, Wide
from balance.kit.core.words import word_like
from balance.kit.declared.answers import Answer
from balance.kit.declared.knowledge import CardTable, join_pools, rules_of
from balance.kit.declared.piles import (
    NO_OWNER,
    CardPile,
    never_a_number,
    place_of,
    table_of,
)
from balance.kit.declared.tracking import tell_of
from balance.kit.state import (
    MAX_PILE,
    MAX_SEATS,
    NO_CARD,
    SECRET,
    End,
    Metric,
    Milestone,
    note,
    remember,
    require_mover,
)
from balance.kit.views import TableReader

P = TypeVar("P", bound="Player")
NOT_WRITTEN_OUT = (
    "{} must be called from your rules, with its words written out in quotes where it is called"
)
_IN = 0
_SEAT_BITS, _COUNT_SHIFT = 3, 32
_players_in_use: WeakValueDictionary[tuple[type, int, bool], Any] = WeakValueDictionary()


class OrderChange(IntEnum):
    """The first three are also how far out a player is."""

    OUT_OF_ROUND = 1
    OUT_OF_GAME = 2
    KNOCKED_OUT = 3
    EXTRA_TURN = 4
    SKIPPED_TURN = 5
    REVERSED = 6


def _refuse_clashes(kind: type[Record], base: type[Record]) -> None:
    for name in vars(kind).keys() & {name for name in dir(base) if name[0] != "_"}:
        raise TypeError(
            f"{kind.__name__}.{name} is something that every kit.{base.__name__} has already. "
            "Use that, or choose another name"
        )


class Players(TableReader[Any, Any], Generic[P]):
    """Some players in order, which stay the same whatever happens to them meanwhile."""

    def __len__(self) -> int:
        return self._word >> _COUNT_SHIFT

    def __getitem__(self, position: int) -> P:
        if not 0 <= position < len(self):
            raise IndexError("there is no player at that position. Positions count from 0")
        player: P = thawed(self._table)._seats[self._word >> _SEAT_BITS * position & MAX_SEATS - 1]
        return player

    def __contains__(self, player: P) -> bool:
        found = False
        for each in self:
            found |= each.seat == player.seat
        return found

    def __iter__(self) -> Iterator[P]:
        return (self[position] for position in range(len(self)))


class Player(Record):
    """One seat. A game adds its piles, fields and metrics."""

    _offset = field(int)
    """From the start of the table."""
    seat = field(int)
    """Counted from 0. If it came first, compiled code could not tell it from the table's own."""
    _standing = _extra_turns = _skipped_turns = field(Small)
    _answer = field(Wide)
    _secret_in = field(int)
    """The turn in which that was given secretly, counted from 1, or else 0."""
    _table: Any

    def __init_subclass__(cls) -> None:
        _refuse_clashes(cls, Player)
        for part in vars(cls).values():
            if isinstance(part, Metric):
                part.shape = NUMBERS[float]
        super().__init_subclass__()

    @classmethod
    def _at(cls, address: int, frozen: bool = False, memory: object = None) -> Self:
        """One object for each player, so that `is` works as it does when compiled."""
        player = _players_in_use.get((cls, address, frozen))
        if player is None or (memory is not None and player._memory is not memory):
            fresh = super()._at(address, frozen, memory)
            if player is None:
                return _players_in_use.setdefault((cls, address, frozen), fresh)  # type: ignore[no-any-return]
            vars(player).update(vars(fresh))
        return player  # type: ignore[no-any-return]

    __eq__ = never_a_number("a player is not a number. To compare one, write player.seat")
    __hash__ = Record.__hash__

    @property
    def is_in(self) -> bool:
        """Whether they have left neither the round nor the game."""
        return self._standing == _IN

    @property
    def rivals(self) -> Players[Self]:
        """The others who are in, in order of play from this one."""
        return self._table._in_from(self.seat, 1)  # type: ignore[no-any-return]

    @property
    def and_rivals(self) -> Players[Self]:
        """This player, if in, and then the rivals."""
        return self._table._in_from(self.seat, 0)  # type: ignore[no-any-return]

    @property
    def next(self) -> Self:
        """The next who is in; or this one, if nobody else is."""
        return self.rivals[0] if self.rivals else self

    @property
    def neighbour(self) -> Self:
        """The next who has not left the game, even if they are out of this round."""
        table, seat = self._table, self._table._after(self.seat)
        while seat != self.seat and table._seats[seat]._standing > OrderChange.OUT_OF_ROUND:
            seat = table._after(seat)
        return table._seats[seat]  # type: ignore[no-any-return]

    @property
    def previous(self) -> Self:
        return self.rivals[len(self.rivals) - 1] if self.rivals else self

    @property
    def is_last(self) -> bool:
        """Whether nobody is due a turn after theirs, before play comes round to the first."""
        table, seat = self._table, self._table._after(self.seat)
        has_the_turn = table._passed > 0 and table._cursor == self.seat
        seat = table._next - 1 if has_the_turn and table._next else seat
        for _ in range(table._players - table._passed * has_the_turn):
            if seat == table._first and not has_the_turn:
                break
            if table._seats[seat].is_in and not table._seats[seat]._skipped_turns:
                return False
            seat = table._after(seat)
        return has_the_turn or self.is_in

    @property
    def answer(self) -> Answer:
        """What they chose in the last `table.choose_all`."""
        if rarely(0 < self._secret_in <= self._table.turns):
            raise ValueError(
                "that answer was a secret of an earlier turn. Keep it in a hidden field or slot"
            )
        return Answer(self._table._rules, self._table, self._answer)

    def leave_round(self) -> None:
        self._leave(OrderChange.OUT_OF_ROUND)

    def leave_game(self) -> None:
        """Their score still counts."""
        self._leave(OrderChange.OUT_OF_GAME)

    def knock_out(self) -> None:
        """They leave the game, and lose to anyone who is not knocked out."""
        self._leave(OrderChange.KNOCKED_OUT)

    def _leave(self, how: int) -> None:
        if how > self._standing:
            self._standing = how
            tell_of(self._table, Milestone.ORDER, self.seat, NO_CARD, how, 0)

    def take_extra_turn(self) -> None:
        """After this turn. Play then goes on from where it was."""
        self._extra_turns += 1
        self._table._has_extra_turns = True
        tell_of(self._table, Milestone.ORDER, self.seat, NO_CARD, OrderChange.EXTRA_TURN, 0)

    def skip_turn(self) -> None:
        self._skipped_turns += 1
        tell_of(self._table, Milestone.ORDER, self.seat, NO_CARD, OrderChange.SKIPPED_TURN, 0)

    def go_next(self) -> None:
        """Have the next turn. Play goes on from there."""
        self._table._next = self.seat + 1

    def go_first(self) -> None:
        """Start each round from now on."""
        self._table._first = self.seat

    def look_at(self, cards: CardPile, top: int = MAX_PILE) -> None:
        """See a whole pile, or its top cards, and remember them."""
        cards._show(max(len(cards) - top, 0), len(cards), 1 << self.seat)

    def roll(self, sides: int = 6, secretly: bool = False) -> int:
        """Each player has their own die, so nobody's choices change another's rolls."""
        return self._table._roll(self.seat, sides, secretly)  # type: ignore[no-any-return]

    def resolve(self, card: int, when: str | int = "") -> None:
        """Carry out a card's effects for this player: its plain ones, or those of a trigger."""
        table = self._table
        trigger = looked_up(table._rules.effects, "trigger", when)
        if len(table._rules.effects.of(card, trigger)):
            apart(_resolve, (table, self.seat, card, trigger))

    def choose(
        self, *question: Any, may_pass: bool = False, secretly: bool = False, aloud: bool = False
    ) -> Any:
        """Ask this player. See docs/reference/kit.md for the forms of a question."""
        raise TypeError(NOT_WRITTEN_OUT.format("choose"))

    def may(self, words: str, *parts: Any, secretly: bool = False, aloud: bool = False) -> bool:
        """Ask this player for a yes or a no."""
        raise TypeError(NOT_WRITTEN_OUT.format("may"))


def _resolve(table: Any, seat: int, card: int, trigger: int) -> None:
    table._resolve(seat, card, trigger)


def _give_back(cards: CardPile, deck: CardPile) -> None:
    table, here, home = table_of(cards), place_of(cards), place_of(deck)
    if here.number != home.number and home.owner in (NO_OWNER, here.owner):
        if rarely(here.back == home.back):
            raise ValueError(
                "another deck has the same cards, so gather cannot tell whose they are. Bring "
                "them back with shuffle_in"
            )
        for position in range(len(cards) - 1, -1, -1):
            if rules_of(table)._back_of[cards[position]] == home.back:
                deck.add(cards.take(position))


class Table(CardTable):
    """Everything that changes during a game. A game adds its piles, fields and `seats`."""

    round = field(int)
    """Counted from 1."""
    _stage = _first = _cursor = _next = _passed = _asked = field(int)
    """`_cursor` is who had the last turn that was no extra one. `_next` counts from 1."""
    _is_backwards = _has_extra_turns = _ends_round = _ends_game = field(bool)
    _remembers_choices = field(int)
    _gifts = row(Small, 2)
    _gifted = _depth = field(Small)
    _effects_turn = _effects_done = field(int)

    # These are added for each game, once all its parts are known.
    _rules: Any
    _seats: Row[Any]
    _first_die: int
    _lay_out: Callable[[Any], None]
    _each_pile: Callable[[Any, Any], None]
    _as_move: Callable[[int], Any]
    _as_word: Callable[[int, int], int]

    def __init_subclass__(cls) -> None:
        _refuse_clashes(cls, Table)
        super().__init_subclass__()

    @property
    def first(self) -> Any:
        """The player who starts the round."""
        return self._seats[self._first]

    @property
    def still_in(self) -> Players[Any]:
        """Those who are in, in order of play from the first."""
        return self._in_from(self._first, 0)

    def finish(self) -> None:
        """End the game here and now."""
        self.end = End.FINISHED
        stop()

    def stall(self) -> None:
        """End it because nobody can go on, which reports count as unfinished."""
        self.end = End.STALLED
        stop()

    def finish_after_round(self) -> None:
        self._ends_game = True

    def end_round(self) -> None:
        """Nobody has another turn in this round."""
        self._ends_round = True

    def reverse(self) -> None:
        """Play goes the other way round."""
        self._is_backwards = not self._is_backwards
        tell_of(self, Milestone.ORDER, 0, NO_CARD, OrderChange.REVERSED, 0)

    def roll(self, sides: int = 6) -> int:
        return self._roll(MAX_SEATS, sides, False)

    def gather(self, deck: CardPile) -> None:
        """Bring all of a deck's cards back from wherever they lie, and shuffle it."""
        if rarely(place_of(deck).back == 0):
            raise ValueError("gather is for a kit.deck. Fill any other pile with shuffle_in")
        before = len(deck)
        self._each_pile(_give_back, deck)
        if len(deck) > before:
            tell_of(self, Milestone.GATHERED, place_of(deck).number, NO_CARD, 0, 0)
        deck.shuffle()

    def pass_on(self, name: str, backwards: bool = False) -> None:
        """Each player who is in hands their pile of this name to the next, or to the one before."""
        order, held, taken = self.still_in, self._handfuls[0], self._handfuls[1]
        first = getattr(order[0], name)
        first._lift(held, place_of(first).is_hand)
        for step in range(1, len(order) + 1):
            cards = getattr(order[(len(order) - step if backwards else step) % len(order)], name)
            cards._lift(taken, place_of(cards).is_hand)
            cards._lay(held)
            join_pools(self, place_of(first).number, place_of(cards).number)
            held, taken = taken, held
        tell_of(self, Milestone.PASSED_ON, place_of(first).number, NO_CARD, backwards, 0)
        for player in order:
            getattr(player, name)._tell_what_came()

    def ask(self, offer: Callable[..., None], about: Any = None) -> Any:
        """Ask `table.seat` for one of the moves that `offer(rules, table, moves)` adds.

        With `about`, the offer gets that as a fourth argument.
        """
        require_mover(self, self._players)
        return self._as_move(self._ask(offer, about))

    def ask_all(self, offer: Callable[..., None], about: Any = None) -> None:
        """Like `ask`, of everyone at once. Each move is then that player's `answer`."""
        self._ask_all(offer, about)

    def choose_all(
        self, *question: Any, may_pass: Any = False, secretly: bool = False, aloud: bool = False
    ) -> None:
        """Ask everyone who is in, all at once. Each choice is then that player's `answer`."""
        raise TypeError(NOT_WRITTEN_OUT.format("choose_all"))

    def tell(self, sentence: str, *parts: Any) -> None:
        """Add a sentence to the story that everyone is told."""
        raise TypeError(NOT_WRITTEN_OUT.format("tell"))

    def _ask(self, offer: Any, about: Any) -> int:
        raise TypeError("a player can be asked only from setup, a turn or a round")

    def _ask_all(self, offer: Any, about: Any) -> None:
        self._ask(offer, about)

    def _choose(self, player: Player, offer: Any, about: Any, words: str, secretly: bool) -> Answer:
        self._asked, mover, self.seat = self._kind(words), self.seat, player.seat
        move = self._ask(offer, about)
        self.seat = mover
        self._answered(player.seat, move, secretly)
        return Answer(self._rules, self, move)

    def _choose_all(self, offer: Any, about: Any, words: str, secretly: bool) -> None:
        self._asked = self._kind(words)
        self._ask_all(offer, about)
        for player in self.still_in:
            player._secret_in = secretly * (self.turns + 1)
            self._answered(player.seat, player._answer, secretly)

    def _answered(self, seat: int, move: int, secretly: bool) -> None:
        tell_of(self, Milestone.ANSWER, seat, NO_CARD, move, secretly)
        if self._remembers_choices:
            remember(self, seat, move | SECRET * secretly)

    def _tell(self, sentence: str, first: int, second: int, third: int, fourth: int) -> None:
        event = Milestone.TOLD - looked_up(self, "sentence", sentence)
        note(self, event, first, second, third, fourth)

    def _kind(self, words: str) -> int:
        return looked_up(self, "kind", words)  # type: ignore[no-any-return]

    def _word_like(self, example: Any, number: int) -> Any:
        return word_like(example, number)

    def _roll(self, die: int, sides: int, secretly: bool) -> int:
        face = roll(self, self._first_die + die, sides)
        tell_of(self, Milestone.DIE, die, NO_CARD, face, secretly)
        return face

    def _sit(self, seat: int) -> Any:
        """Tells a player where they sit, which spares compiled code from looking that up."""
        player = self._seats[seat]
        player.seat, player._offset = seat, address_of(player) - address_of(self)
        return player

    def _after(self, seat: int) -> int:
        later = seat + (self._players - 1 if rarely(self._is_backwards) else 1)
        return later - self._players if later >= self._players else later

    def _in_from(self, seat: int, skipped: int) -> Players[Any]:
        order, count = 0, 0
        for step in range(self._players):
            if step >= skipped and self._seats[seat].is_in:
                order, count = order | seat << _SEAT_BITS * count, count + 1
            seat = self._after(seat)
        return Players(self._rules, self, order | count << _COUNT_SHIFT)

    def _bring_back(self) -> bool:
        """Those who left the last round. False if nobody is left in the game."""
        is_anyone_in = False
        for player in self._seats:
            player._standing *= player._standing != OrderChange.OUT_OF_ROUND
            is_anyone_in |= player.is_in
        return is_anyone_in
