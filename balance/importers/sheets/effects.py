"""Effects as designers write them in a cell, such as `draw 2; steal Crop`, read into data."""

import difflib
import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

from balance.errors import Mistake, Place, nearest, quoted
from balance.importers.sheets.cells import read_whole, same_word

ON_PLAY, LASTING, FIRST_TRIGGER = 0, 1, 2
"""When an effect happens. A game's own triggers count on from the last."""
MAX_TRIGGERS, MAX_EFFECTS_A_CARD, MAX_EFFECT_TEXT = 8, 12, 1000
_PARTS = _NUMBER, _TARGETS = "N", "TARGETS"
_FORM = re.compile(rf"([a-z]+(?: [a-z]+)*)( {_NUMBER})?( {_TARGETS})?")
_UNION = re.compile(r"&|(?:^| )(?:or|and) ", re.IGNORECASE)


@dataclass(frozen=True)
class Verb:
    """`form` is its words, and then `N`, `TARGETS`, both or neither: "draw N", "steal TARGETS"."""

    code: int
    form: str
    meaning: str
    among: tuple[str, ...] = ()
    """The groups of card that its targets are picked from, if not all."""
    on: tuple[str, ...] = ()
    """The groups of card that may have it, if not all."""
    lasting: bool = False
    """If so it never happens, but holds while its card is in play."""
    most: int = 1000
    does: Callable[..., None] | None = None
    """Of (rules, table, me), and then any of `n`, `targets` and `card`."""

    @classmethod
    def of(cls, code: int, given: str | Callable[..., None]) -> "Verb":
        """From "FORM" or "FORM: meaning"; or from a function's name, arguments and docstring."""
        if isinstance(given, str):
            form, _, meaning = given.partition(":")
            return cls(code, form.strip(), meaning.strip())
        takes = [*inspect.signature(given).parameters][3:]
        words = [*given.__name__.strip("_").split("_"), *(w for w in _PARTS if w.lower() in takes)]
        return cls(code, " ".join(words), (inspect.getdoc(given) or "").rstrip("."), does=given)

    def __post_init__(self) -> None:
        if not _FORM.fullmatch(self.form):
            raise ValueError(
                "a verb's form is words in small letters, then N, TARGETS or both: not "
                f'"{self.form}".'
            )
        takes = [*inspect.signature(self.does).parameters] if self.does else [""] * 3
        if len(takes) < 3 or {*takes[3:]} - {"n", "targets", "card"}:
            raise ValueError(
                f"the verb {self.words} must take (rules, table, me), and then any of n, targets "
                "and card."
            )

    @property
    def words(self) -> str:
        return self.form.removesuffix(f" {_TARGETS}").removesuffix(f" {_NUMBER}")

    @property
    def takes_number(self) -> bool:
        return _NUMBER in self.form.split()

    @property
    def takes_targets(self) -> bool:
        return self.form.endswith(_TARGETS)


@dataclass(frozen=True)
class Trigger:
    """Written before an effect, with a colon. Its `code` goes from 2 to 7."""

    code: int
    words: str
    meaning: str
    on: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not FIRST_TRIGGER <= self.code < MAX_TRIGGERS:
            raise ValueError(
                f"a trigger's code goes from {FIRST_TRIGGER} to {MAX_TRIGGERS - 1}, not "
                f"{self.code}."
            )


class Written(NamedTuple):
    """One effect of a cell."""

    verb: Verb
    trigger: Trigger | None
    amount: int
    targets: str

    @property
    def when(self) -> int:
        return self.trigger.code if self.trigger else LASTING if self.verb.lasting else ON_PLAY

    @property
    def opening(self) -> str:
        return f"{self.trigger.words}: {self.verb.words}" if self.trigger else self.verb.words

    def __str__(self) -> str:
        return " ".join(filter(None, [self.opening, str(self.amount or ""), self.targets]))


class EffectText(str):
    """A cell's effects in their tidy spelling, which also knows them one by one."""

    each: tuple[Written, ...]

    def __new__(cls, each: Iterable[Written] = ()) -> Self:
        each = tuple(each)
        text = super().__new__(cls, "; ".join(map(str, each)))
        text.each = each
        return text

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return EffectText, (self.each,)


class Effects:
    """A game's verbs and triggers. A column of them is declared as `effect: EFFECTS`."""

    def __init__(
        self, *parts: Verb | Trigger | str | Callable[..., None], triggers: Sequence[str] = ()
    ) -> None:
        """A function or a text is a verb, and is numbered after those that give their own code."""
        codes = itertools.count(1 + max((p.code for p in parts if isinstance(p, Verb)), default=0))
        self.verbs = [
            each if isinstance(each, Verb) else Verb.of(next(codes), each)
            for each in parts
            if not isinstance(each, Trigger)
        ]
        self.triggers = [each for each in parts if isinstance(each, Trigger)]
        first = max((each.code + 1 for each in self.triggers), default=FIRST_TRIGGER)
        for code, words in enumerate([triggers] if isinstance(triggers, str) else triggers, first):
            self.triggers.append(Trigger(code, words, ""))
        alike: Any
        for alike in (self.verbs, self.triggers):
            if min(len({e.code for e in alike}), len({e.words for e in alike})) < len(alike):
                raise ValueError(
                    "each verb, and each trigger, needs its own code and its own words."
                )

    def __get_pydantic_core_schema__(self, _kind: Any, _handler: GetCoreSchemaHandler) -> Any:
        return core_schema.no_info_plain_validator_function(self.read)

    def read(self, text: str) -> EffectText:
        if len(text) > MAX_EFFECT_TEXT:
            raise ValueError(f"effects are limited to {MAX_EFFECT_TEXT:,} characters")
        parts = [" ".join(part.split()).rstrip(".") for part in text.split(";")]
        if len(parts := [part for part in parts if part]) > MAX_EFFECTS_A_CARD:
            raise ValueError(f"a card is limited to {MAX_EFFECTS_A_CARD} effects")
        return EffectText(map(self._read_one, parts))

    def _read_one(self, text: str) -> Written:
        trigger, rest = self._trigger_of(text)
        verb, rest = self._verb_of(rest)
        if trigger and verb.lasting:
            raise ValueError(
                f'{quoted(verb.words)} holds all the time. Leave out "{trigger.words}:"'
            )
        if later := next((v for v in self.verbs if _follows_on(v, rest)), None):
            raise ValueError(f'put a semicolon between effects, before "{later.words}"')
        amount = 0
        if verb.takes_number:
            number, _, rest = rest.partition(" ")
            amount = _amount(verb, number, rest)
        if verb.takes_targets and not rest:
            example = verb.form.replace(_TARGETS, verb.among[0] if verb.among else "NAME")
            raise ValueError(
                f'{quoted(text)} needs a target, as in "{example.replace(" N ", " 1 ")}"'
            )
        written = Written(verb, trigger, amount, rest if verb.takes_targets else "")
        if rest and not verb.takes_targets:
            raise ValueError(f"{quoted(text)} has words to spare. Did you mean {quoted(written)}?")
        return written

    def _trigger_of(self, text: str) -> tuple[Trigger | None, str]:
        opening, colon, rest = text.partition(":")
        for trigger in self.triggers:
            if colon and opening.strip().casefold() == trigger.words.casefold():
                return trigger, rest.strip()
            if (after := _after(trigger.words, text.replace(",", ""))) is not None:
                raise ValueError(
                    f'{quoted(text)} lacks a colon. Did you mean "{trigger.words}: {after}"?'
                )
        if colon and all(_after(verb.words, text) is None for verb in self.verbs):
            hint = nearest(f"{opening}:", [f"{each.words}:" for each in self.triggers])
            raise ValueError(f"there is no trigger {quoted(opening.strip())}. {hint}")
        return None, text

    def _verb_of(self, text: str) -> tuple[Verb, str]:
        for verb in sorted(self.verbs, key=lambda verb: -len(verb.words)):
            if (rest := _after(verb.words, text)) is not None:
                return verb, rest
        word, _, rest = text.partition(" ")
        by_words = {verb.words: verb for verb in self.verbs}
        hint = f"Choose from: {', '.join(verb.form for verb in self.verbs)}."
        for close in difflib.get_close_matches(word.casefold(), by_words, n=1):
            hint = f"Did you mean {quoted(f'{close} {rest}' if rest else by_words[close].form)}?"
        raise ValueError(f"there is no effect {quoted(word)}. {hint}")


def _after(words: str, text: str) -> str | None:
    """What follows these words, if the text starts with them."""
    found = re.match(rf"{re.escape(words)}(?![^\W\d])\s*(.*)", text, re.IGNORECASE)
    return found[1] if found else None


def _follows_on(verb: Verb, text: str) -> bool:
    """Whether a second effect has been joined on with a comma or a word."""
    joined = rf"(,| and| then|\d) {re.escape(verb.words)} " + (r"\d" if verb.takes_number else "")
    return bool(re.search(joined, text))


def _amount(verb: Verb, number: str, rest: str) -> int:
    if not re.match(r"[+-]?\d", number):
        targets = " ".join(filter(None, [number, rest])) if verb.takes_targets else ""
        raise ValueError(
            f"{verb.words} needs a number, as in {quoted(f'{verb.words} 1 {targets}'.strip())}"
        )
    if not 1 <= (amount := int(read_whole(number))) <= verb.most:
        raise ValueError(f"{verb.words} takes a number from 1 to {verb.most:,}, not {amount:,}")
    return amount


def effects_of(card: Any) -> dict[str, tuple[Written, ...]]:
    """By column."""
    return {k: value.each for k, value in vars(card).items() if isinstance(value, EffectText)}


def _named(word: str, cards: Iterable[Any]) -> list[Any]:
    return [card for card in cards if any(same_word(word, label) for label in card.labels)]


def _candidates(verb: Verb, cards: Sequence[Any]) -> list[Any]:
    return [card for card in cards if card.group in (verb.among or [card.group])]


def _target_words(effect: Written, cards: Sequence[Any]) -> list[str]:
    """Split at commas, "&" and "or", unless those are part of a name."""
    parts = [effect.targets] if _named(effect.targets, cards) else effect.targets.split(",")
    words = (w for p in parts for w in ([p] if _named(p.strip(), cards) else _UNION.split(p)))
    return [word.strip() for word in words if word.strip()]


def targets_of(effect: Written, cards: Sequence[Any]) -> set[int]:
    """The numbers of the cards that an effect picks out by name, group or tag."""
    among = _candidates(effect.verb, cards)
    return {card.number for word in _target_words(effect, cards) for card in _named(word, among)}


def effect_problems(cards: Sequence[Any]) -> Iterator[Mistake]:
    """What is wrong with effects, given every card of the game."""
    for card in cards:
        for column, effects in effects_of(card).items():
            for effect in effects:
                for cause in _causes(card, effect, cards):
                    yield Mistake.at(card.place, Place(card.sheet, card.sheet_row, column), cause)


def _causes(card: Any, effect: Written, cards: Sequence[Any]) -> Iterator[str]:
    verb = effect.verb
    for part in filter(None, [effect.trigger, verb]):
        if part.on and card.group not in part.on:
            yield f'only these can have "{part.words}": {", ".join(part.on)}.'
    if not verb.takes_targets:
        return
    among, words = _candidates(verb, cards), _target_words(effect, cards)
    for word in words or [effect.targets]:
        if _named(word, among) or any(same_word(word, group) for group in verb.among):
            continue
        if _named(word, cards):
            yield f"{verb.words} cannot take {quoted(word)}, only these: {', '.join(verb.among)}."
            continue
        labels = [*verb.among, *(label for each in among for label in each.labels)]
        plain = re.sub(r"(?i)^(an?|one|the|any|\d+) ", "", word)
        yield f"{quoted(word)} matches no card or tag. {nearest(plain, labels)}"
