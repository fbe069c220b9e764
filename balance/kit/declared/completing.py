"""Works out each part of a `Game` that its author has left out."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from balance.errors import BadInput, nearest, quoted, unknown, with_place
from balance.importers.sheets.cards import Card
from balance.kit.core.code import is_library, names_in, outside_values
from balance.kit.core.primitives import Stopped, name_key
from balance.kit.core.records import Record
from balance.kit.core.words import OneOf
from balance.kit.declared import binding, checking
from balance.kit.declared.answers import Move
from balance.kit.declared.by_word import key_by_words, scopes_of
from balance.kit.declared.generating import function
from balance.kit.declared.layout import Part, every_part, own_parts
from balance.kit.declared.origins import argument
from balance.kit.declared.phrases import Phrase, kinds_of
from balance.kit.declared.piles import TooFewCards
from balance.kit.declared.rewriting import rewrite
from balance.kit.declared.rules import Fill, effects_in, rules_for
from balance.kit.declared.showing import show
from balance.kit.declared.table import Table
from balance.kit.declared.views import View, view_for
from balance.kit.settings import Setup
from balance.kit.visibility import EVERYONE

_TABLE = ("rules", "table")
_HOOKS = {
    **dict.fromkeys(("setup", "before_round", "round", "after_round", "ending"), _TABLE),
    **dict.fromkeys(("score", "standing", "role", "redeal"), (*_TABLE, "player")),
    "turn": (*_TABLE, "me"),
    "give": (*_TABLE, "player", "card"),
}
_LONG_ROUNDS = {"end_round", "leave_round"}
_OUT_OF_ORDER = {
    *("knock_out", "leave_game", "take_extra_turn", "skip_turn", "go_next", "go_first", "reverse"),
    *("finish_after_round", *_LONG_ROUNDS),
}


@dataclass(frozen=True)
class Course:
    """What the engine needs to know of a game that has a `turn`."""

    phrases: Mapping[int, Phrase]
    """By kind of move."""
    sentences: list[Phrase]
    in_the_open: set[str]
    """The origins of a card that everyone may be told of."""
    words: list[OneOf]
    has_long_rounds: bool
    flows_on: bool
    """Whether a round starts with whoever is next, as the rules never say who does."""
    is_plain: bool
    """Whether each seat simply follows the last, with nothing between rounds."""
    tells_itself: bool
    shows_cards: bool
    """Whether the rules ever let a seat look at a hidden card."""
    fills: list[Fill]
    cards_named: list[tuple[str, str]]
    may_run_short: bool
    scored_by: str
    """The field that is a player's score, or "" if a function gives that."""
    unsearchable: str
    """Why its hidden parts cannot be dealt afresh, or ""."""

    def fill(self, rules: Any, setup: Setup[Any]) -> None:
        labels = {name_key(label): label for card in setup.cards for label in card.labels}
        for name, place in self.cards_named:
            if name_key(name) not in labels:
                raise unknown("card, group or tag", name, labels.values(), place)
        for each in self.fills:
            each(rules, setup)


def check_deal(game: Any, rules: Any) -> None:
    """A deck that is too small to deal is bad input. Play itself reports any other failure."""
    table = game.table()
    with contextlib.suppress(Stopped):
        try:
            table._lay_out(rules)
            game.setup(rules, table)
            table.round = 1
            if game.before_round:
                game.before_round(rules, table)
        except TooFewCards as error:
            place = with_place(error).partition(type(error).__name__)[0]
            raise BadInput(f"{place}with {rules.players} players, {error}.") from None
        except Exception:
            return


def is_shipped(table: type) -> bool:
    return table.__module__.startswith("balance.games.")


def _is_own(value: Any) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return not is_library(value) and not f"{module}.".startswith("balance.kit.")


def _methods(kind: type) -> Iterator[Any]:
    for member in (each for base in kind.__mro__ for each in vars(base).values()):
        yield member.fget if isinstance(member, property) else member
        shape = getattr(member, "shape", None)
        while hasattr(shape, "item"):
            shape = shape.item  # type: ignore[union-attr]
        if issubclass(inner := getattr(shape, "record", int), Record) and _is_own(inner):
            yield from _methods(inner)


def _reached(starts: Iterable[Any], visit: Callable[[FunctionType], object]) -> list[FunctionType]:
    """The game's own functions. Each is visited before what it names is followed."""
    found: dict[FunctionType, None] = {}
    waiting = [*starts]
    while waiting:
        each = waiting.pop()
        if isinstance(each, FunctionType) and each not in found and _is_own(each):
            found[each] = None
            visit(each)
            for value in outside_values(each).values():
                is_module = isinstance(value, ModuleType) and _is_own(value)
                waiting += map(vars(value).get, names_in(each)) if is_module else [value]
    return [*found]


def _by_seat(hook: Any, more: str = "") -> Any:
    """The engine speaks of seats, and the rules of players."""
    call = f"return hook(rules, table, table._seats[seat]{more})"
    return function(f"by_seat(rules, table, seat{more})", [call], {"hook": hook})


def _score(given: Any, parts: list[Part]) -> Any:
    if callable(given):
        return _by_seat(given)
    own = {p.name: p for p in parts if p.is_by_seat and len(p.indexes) == 1 and not p.is_pile}
    if (name := given or "points") not in own:
        raise ValueError(
            f"a player has no field {quoted(name)} to score by. {nearest(name, own)} Or give "
            "score=, a function of (rules, table, player)"
        )
    return function("score(rules, table, seat)", [f"return int({own[name].code('table')})"], {})


def _card_moves(
    given: Iterable[Any] | None, phrases: Mapping[int, Phrase], names: Any
) -> tuple[int, ...]:
    """If only one choice has a card, it is the one that plays or buys it."""
    if given is None:
        with_cards = {kind: p.name for kind, p in phrases.items() if "card" in p.slots}
        return tuple(with_cards) * (len({*with_cards.values()}) == 1)
    given = [given] if isinstance(given, str) else given
    for name in (each for each in given if isinstance(each, str) and each not in names):
        raise ValueError(f"card_moves: there is no choice {quoted(name)}. {nearest(name, names)}")
    return tuple(kind for each in given for kind in names.get(each, [each]))


def _hidden_parts(given: Mapping[str, Any], table: type[Table]) -> tuple[dict[str, Any], str]:
    hidden = [part for part in own_parts(table) if part.seen_by is not EVERYONE]
    if "redeal" in given or "nothing_hidden" in given:
        return {}, ""
    for part in (each for each in hidden if not each.is_card_pile and not each.traits.could_be):
        return {}, (
            f"{part.code('table')} is hidden, so say what it might be, as in "
            "could_be=range(1, 7), or write a redeal"
        )
    return {"redeal": binding.redealing(table)} if hidden else {"nothing_hidden": True}, ""


def _in_the_open(parts: list[Part], verbs: list[Any]) -> set[str]:
    """What everyone sees, and the card whose effect is being carried out."""
    shown, hidden = {argument(verb.__name__, "card") for verb in verbs if verb}, set[str]()
    for part in parts:
        is_shown = part.seen_by is EVERYONE and (part.is_card_pile or not part.holds_cards)
        (shown if is_shown else hidden).add([s for s in part.steps if isinstance(s, str)][-1])
    return shown - hidden


def _glossary(phrases: Mapping[int, Phrase], sentences: list[Phrase]) -> dict[str, Any]:
    names: dict[str, tuple[int, ...]] = {}
    for kind, phrase in phrases.items():
        for name in dict.fromkeys((phrase.name, phrase.text)):
            names[name] = (*names.get(name, ()), kind)
    return {
        "choice": names,
        "kind": {phrase.text: kind for kind, phrase in phrases.items()},
        "sentence": {sentence.text: number for number, sentence in enumerate(sentences)},
    }


def _words_of(functions: list[FunctionType], *records: type[Record]) -> list[OneOf]:
    held = (getattr(part.shape, "words", None) for each in records for part in every_part(each))
    named = (value for each in functions for scope in scopes_of(each) for value in scope.values())
    return [*dict.fromkeys(kind for kind in (*held, *named) if isinstance(kind, OneOf) and kind)]


def complete(game: Any, given: Mapping[str, Any], tells_itself: bool) -> dict[str, Any]:
    """`given` has those of the game's parts that are not as they are by default."""
    if not isinstance(game.table, type) or not issubclass(game.table, Table):
        raise TypeError("in a game with a turn, the table's class is `class Table(kit.Table)`")
    hooks = {name: given[name] for name in _HOOKS if given.get(name) is not None}
    for name, hook in hooks.items():
        if (name, type(hook)) != ("score", str):
            checking.check_arguments(name, hook, _HOOKS[name])
    table = binding.with_players(game.table)
    has_own_view = "view" in given and not issubclass(game.view, View)
    checking.check_table(table, game.settings, has_own_view and "redeal" in given)
    parts = own_parts(table)
    decks = [part for part in parts if part.traits.contents]
    dealt = (part.traits.contents.cards for part in decks if part.traits.contents)
    named_sheets = (each for each in dealt if isinstance(each, type) and each is not Card)
    sheets = tuple(dict.fromkeys([*game.sheets, *named_sheets]))
    effects = effects_in(sheets)
    verbs = [verb.does for verb in effects.verbs] if effects else []

    functions = _reached([*hooks.values(), *verbs, *_methods(table)], rewrite)
    said = [rewrite(each) for each in functions]
    by_text: dict[str, Phrase] = {}
    for phrase in (phrase for each in said for phrase in each.questions):
        by_text[phrase.text] = phrase.beside(by_text.get(phrase.text, phrase))
    phrases = {kind: by_text[text] for text, kind in kinds_of(by_text, game.move_words).items()}
    sentences = sorted({s for each in said for s in each.sentences}, key=lambda s: s.text)
    glossary = _glossary(phrases, sentences)

    named = {name for each in functions for name in names_in(each)}
    rules, fills = rules_for(game.rules, game.settings, sheets, decks, named)
    move = given.get("move", Move)
    members = binding.members_for(table, game.settings, game.max_players, effects, tells_itself)
    members["_as_word"] = binding.wording(phrases)
    table = binding.bound(table, rules, move, _glossary=glossary, **members)
    is_checked = not is_shipped(game.table)
    words = _words_of(functions, rules, table) if is_checked else []
    if is_checked:
        player = binding.player_of(table)
        owners = {"rules": rules, "table": table, "me": player}
        texts = [*glossary["choice"], *(text for kind in words for text in kind.choices)]
        checking.check_rules(functions, owners, texts)
        key_by_words(functions, words)
        checking.check_options(functions)
        checking.check_answers(functions, table)
        if "leave_round" in named:
            checking.check_rotation(f for f in functions if f is not game.before_round)
        if game.teams or game.outcome != "ranked":
            checking.check_none_knocked_out(functions)

    hidden, unsearchable = _hidden_parts(given, table)
    between_rounds = given.keys() & {"before_round", "after_round", "round", "rounds"}
    course = Course(
        phrases=phrases,
        sentences=sentences,
        in_the_open=_in_the_open(parts, verbs),
        words=words,
        has_long_rounds=bool(named & _LONG_ROUNDS) and "turn" in given,
        flows_on=not named & {"go_first", *_LONG_ROUNDS} and "turn" in given,
        is_plain=not (named & _OUT_OF_ORDER or between_rounds),
        tells_itself=tells_itself,
        shows_cards=bool(named & {"look_at", "reveal"}),
        fills=fills,
        cards_named=[*checking.cards_named(functions)] if is_checked else [],
        may_run_short="deal" in named and is_checked,
        scored_by="" if callable(given.get("score")) else given.get("score") or "points",
        unsearchable=unsearchable,
    )
    found = hidden | {
        "course": course,
        "table": table,
        "rules": rules,
        "move": move,
        "sheets": sheets,
        "score": _score(given.get("score"), parts),
        "card_moves": _card_moves(given.get("card_moves"), phrases, glossary["choice"]),
        "sources": binding.source_names(table, game.max_players) | dict(game.sources),
    }
    found |= {n: _by_seat(hooks[n]) for n in ("standing", "role", "redeal") if n in hooks}
    if not has_own_view:
        found |= {"view": view_for(given.get("view", View), table), "show": game.show or show}
    if sheets and not game.sheet_folder:
        path = (hooks.get("turn") or hooks["round"]).__code__.co_filename
        found["sheet_folder"] = Path(path).with_name(f"{game.name}-cards")
    hand = None if named & {"gather", "pass_on"} else binding.gift_pile(parts)
    if "give" in hooks:
        found["give"] = _by_seat(hooks["give"], ", card")
    elif hand and "give" not in given:
        found["give"] = function(
            "give(rules, table, seat, card)", [f"{hand.code('table')}.add(card)"], {}
        )
    return found
