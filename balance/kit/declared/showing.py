"""The table as one seat sees it, for a person."""

from collections.abc import Callable, Iterator
from typing import Any

from balance.kit.core.small_set import SmallSet
from balance.kit.declared.layout import Part, own_parts
from balance.kit.declared.unseen import knows
from balance.kit.shown import Shown
from balance.kit.state import CARD_ROWS
from balance.kit.visibility import EVERYONE, OWNER
from balance.plurals import counted

Namer = Callable[[Any], str]
Held = tuple[str, list[int]]
"""Words, and the cards that lie face up."""


def _pile(part: Part, cards: Any, seat: int, name: Namer) -> Held:
    known = [at for at in range(len(cards)) if not part.is_card_pile or knows(cards, at, seat)]
    if part.is_slot:
        return ("", [cards.top]) if known else ("face down" if cards else "empty", [])
    if len(known) == len(cards):
        return "", sorted(cards) if part.seen_by is OWNER else [*cards]
    if part.seen_by is OWNER:
        rest = len(cards) - len(known)
        words = f"and {rest} unseen" if known else counted(rest, "card")
        return words, sorted(cards[at] for at in known)
    places = (f", {name(cards[at])} is no. {len(cards) - at} from the top" for at in known[::-1])
    return counted(len(cards), "card") + "".join(places), []


def _held(part: Part, value: Any, seat: int, name: Namer) -> Held:
    if part.holds_cards:
        return _pile(part, value, seat, name) if part.is_pile else ("", [value] * bool(value))
    if isinstance(value, bool):
        return "yes" if value else "no", []
    if part.is_pile or isinstance(value, SmallSet):
        return ", ".join(map(str, value)), []
    return f"{value:.4g}" if isinstance(value, float) else repr(value), []


def _by_place(part: Part, view: Any, owner: int | None, name: Namer) -> Iterator[tuple[str, Held]]:
    for place in part.places(1):
        at = place if owner is None else (owner, *place[1:])
        value, rest = part.of(view._table, at), at[part.is_by_seat :]
        if rest and (words := part.indexes[-1].labels):
            last, is_listed = words.word_for(rest[-1]), bool(rest[-1])
        elif rest and part.indexes[-1].length == CARD_ROWS:
            last, is_listed = name(rest[-1]) if value else "", bool(value)
        else:
            last, is_listed = f"[{rest[-1]}]" if rest else "", True
        if is_listed:
            label = "".join(f"[{each}]" for each in rest[:-1]) + last
            yield label, _held(part, value, view.seat, name)


def _entries(view: Any, owner: int | None, name: Namer) -> Iterator[Shown]:
    at = "" if owner is None else owner
    for part in own_parts(type(view._table)):
        is_seen = part.seen_by is EVERYONE or (part.seen_by is OWNER and owner == view.seat)
        is_listed = not part.is_metric and part.name[0] != "_" and (is_seen or part.is_card_pile)
        if not is_listed or part.is_by_seat != (owner is not None):
            continue
        title, places = part.name.replace("_", " ").capitalize(), _by_place(part, view, owner, name)
        if part.holds_cards:
            yield from (Shown(f"{title} {label}".strip(), *held, at) for label, held in places)
        else:
            told = (f"{label} {words or 'none'}".strip() for label, (words, _) in places)
            yield Shown(title, "; ".join(told), at=at)


def show(view: Any, name: Namer) -> Iterator[Shown]:
    yield Shown("Round", view._table.round or "setting up")
    yield from _entries(view, None, name)
    for seat, player in enumerate(view._table._seats):
        yield from [Shown("In play", "no", at=seat)] * (not player.is_in)
        yield from _entries(view, seat, name)
