"""The sentences that a game gets for nothing: what players chose, and where the cards went."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum
from itertools import takewhile

from balance.importers.sheets.cards import Cards
from balance.kit.declared.layout import piles_by_number
from balance.kit.declared.phrases import Blank, Phrase
from balance.kit.declared.table import OrderChange
from balance.kit.game import Game
from balance.kit.state import (
    KIND_MASK,
    MAX_SEATS,
    PART_MASK,
    PART_SHIFTS,
    PASS,
    Milestone,
)
from balance.plurals import counted

Entry = Sequence[int]
_OF_CARDS = (Milestone.DEALT, Milestone.DRAWN, Milestone.MOVED, Milestone.SHOWN)
_OF_THE_ORDER = {
    OrderChange.OUT_OF_ROUND: "{} is out until the next round.",
    OrderChange.OUT_OF_GAME: "{} leaves the game.",
    OrderChange.KNOCKED_OUT: "{} is knocked out.",
    OrderChange.EXTRA_TURN: "{} gets an extra turn.",
    OrderChange.SKIPPED_TURN: "{} will miss a turn.",
    OrderChange.REVERSED: "play now goes the other way round.",
}
_UNSEEN, _MOST_NAMED = -1, 14
_BLANKS = dict.fromkeys(("card", "target_card", "amount_card"), "a card") | {
    "target_seat": "a seat"
}


def card_name(cards: Cards, number: int) -> str:
    if 0 < number <= len(cards):
        return cards[number].name
    return f"card {number}" if number else "nothing"


def kind_name(game: Game, kind: int, number: str = "N") -> str:
    for key, phrase in game.move_words.items():
        if key == kind and isinstance(key, Enum):
            return key.name.lower().replace("_", " ")
        if key == kind and isinstance(phrase, str):
            return phrase.format_map(defaultdict(lambda: number, _BLANKS))
    if own := game.phrases.get(kind):
        return own.filled(
            [number if b.sort == "number" else f"a {b.sort.lower()}" for b in own.blanks]
        )
    return "pass" if kind == PASS else f"move {kind}"


def _word_for(blank: Blank, cards: Cards, value: int) -> str:
    if blank.sort == "card":
        return "a card" if value == _UNSEEN else card_name(cards, value)
    if blank.words:
        return blank.words.word_for(value)
    return f"seat {value + 1}" if blank.is_seat else str(value)


def _filled(phrase: Phrase, cards: Cards, values: Sequence[int]) -> str:
    return phrase.filled(
        [_word_for(b, cards, v) for b, v in zip(phrase.blanks, values, strict=False)]
    )


def parts_of(phrase: Phrase, move: int) -> list[int]:
    return [move >> PART_SHIFTS[slot] & PART_MASK for slot in phrase.slots]


def phrase_for(phrase: Phrase, cards: Cards, move: int) -> str:
    return _filled(phrase, cards, parts_of(phrase, move))


class Narration:
    """For a `reader`, a card is named only if that seat knows which it is."""

    def __init__(self, game: Game, cards: Cards, log: Sequence[Entry], reader: int | None) -> None:
        self._game, self._cards, self._log, self._reader = game, cards, log, reader

    def sentence(self, position: int) -> str:
        event, seat, _, amount, other = entry = self._log[position]
        if not (course := self._game.course):
            return ""
        if event <= Milestone.TOLD:
            return _filled(course.sentences[Milestone.TOLD - event], self._cards, entry[1:])
        if event == Milestone.ANSWER:
            return self._answer(entry)
        if event == Milestone.ORDER:
            return _OF_THE_ORDER[OrderChange(amount)].format(f"seat {seat + 1}")
        if event == Milestone.DIE:
            who = f"seat {seat + 1} rolls" if seat < MAX_SEATS else "the die shows"
            return f"{who} {amount if not other or self._is_among(1 << seat) else 'in secret'}."
        return self._of_cards(position) if event in _OF_CARDS else self._of_pile(entry)

    def _is_among(self, seats: int) -> bool:
        return self._reader is None or bool(seats >> self._reader & 1)

    def _owner(self, pile: int) -> int | None:
        part, place = piles_by_number(self._game.table)[pile]
        return place[0] if part.is_by_seat else None

    def _pile(self, pile: int, whose: str = "") -> str:
        part, place = piles_by_number(self._game.table)[pile]
        words = " ".join([part.name.replace("_", " "), *map(str, place[part.is_by_seat :])])
        return f"{whose or f'seat {place[0] + 1}'}'s {words}" if part.is_by_seat else f"the {words}"

    def _pile_for(self, seat: int, pile: int) -> str:
        return self._pile(pile).replace(f"seat {seat + 1}'s", "their")

    def _of_pile(self, entry: Entry) -> str:
        event, pile, _, second, _ = entry
        if event == Milestone.SWAPPED:
            return f"{self._pile(pile)} and {self._pile(second)} are exchanged."
        if event == Milestone.MIXED:
            return f"{self._pile(pile)} is shuffled."
        if event == Milestone.GATHERED:
            return f"all the cards of {self._pile(pile)} go back to it."
        if event == Milestone.PASSED_ON:
            return f"{self._pile(pile, 'each player')} is passed {'back' if second else 'on'}."
        return ""

    def _of_cards(self, position: int) -> str:
        """Cards that go the same way one after another share the first one's sentence."""

        def is_alike(other: int) -> bool:
            return all(self._log[other][at] == self._log[position][at] for at in (0, 1, 3))

        if position and is_alike(position - 1):
            return ""
        run = [self._log[at] for at in takewhile(is_alike, range(position, len(self._log)))]
        event, pile, _, second, _ = run[0]
        # In the order of their numbers, since their own order may be a secret.
        seen = Counter(sorted(card for _, _, card, _, seats in run if self._is_among(seats)))
        seen = seen if len(seen) <= _MOST_NAMED else Counter()
        named = [f"{n} " * (n > 1) + card_name(self._cards, card) for card, n in seen.items()]
        unseen = len(run) - seen.total()
        rest = ["a card" if unseen == 1 else counted(unseen, "card")] * bool(unseen)
        cards, is_one = ", ".join(named + rest), len(run) == 1
        if event == Milestone.SHOWN:
            if second & second - 1:
                return f"{self._pile(pile)} shows {cards}."
            looker = second.bit_length() - 1
            return f"seat {looker + 1} looks at {self._pile_for(looker, pile)}, and sees {cards}."
        if event == Milestone.MOVED or (taker := self._owner(second)) is None:
            goes = "goes" if is_one else "go"
            return f"{cards} {goes} from {self._pile(pile)} to {self._pile(second)}."
        if event == Milestone.DEALT:
            return f"seat {taker + 1} is dealt {cards}."
        return f"seat {taker + 1} draws {cards} from {self._pile_for(taker, pile)}."

    def _answer(self, entry: Entry) -> str:
        _, seat, _, move, is_secret = entry
        phrase, is_own = self._game.phrases.get(move & KIND_MASK), self._is_among(1 << seat)
        if is_secret and not is_own:
            return f"seat {seat + 1} chooses in secret."
        if not phrase:
            return f"seat {seat + 1} passes."
        parts = parts_of(phrase, move)
        assert self._game.course
        for at, origin in () if is_own else phrase.origins:
            parts[at] = parts[at] if origin in self._game.course.in_the_open else _UNSEEN
        return f"seat {seat + 1}: {_filled(phrase, self._cards, parts)}."
