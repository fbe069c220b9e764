"""The table as one seat sees it, for a person."""

from collections.abc import Callable, Iterator
from typing import Any

from balance.kit.core.small_set import SmallSet
from balance.kit.declared.layout import Part, own_parts
from balance.kit.declared.unseen import knows
from balance.kit.state import CARD_ROWS
from balance.kit.visibility import EVERYONE, OWNER
from balance.plurals import counted

Namer = Callable[[Any], str]
_MOST_LISTED = 12


def _listed(cards: list[int], name: Namer) -> str:
    if len(cards) <= _MOST_LISTED:
        return name(cards)
    return ", ".join(f"{cards.count(card)} {name(card)}" for card in dict.fromkeys(cards))


def _pile(part: Part, cards: Any, seat: int, name: Namer) -> str:
    known = [at for at in range(len(cards)) if not part.is_card_pile or knows(cards, at, seat)]
    if part.is_slot:
        return name(cards.top) if known else "face down" if cards else "empty"
    if len(known) == len(cards):
        return _listed(sorted(cards) if part.seen_by is OWNER else [*cards], name)
    size = counted(len(cards), "card")
    if part.seen_by is OWNER:
        return size + f", among them {name(sorted(cards[at] for at in known))}" * bool(known)
    places = (f", {name(cards[at])} is no. {len(cards) - at} from the top" for at in known[::-1])
    return size + "".join(places)


def _value(part: Part, value: Any, seat: int, name: Namer) -> str:
    if part.holds_cards:
        return _pile(part, value, seat, name) if part.is_pile else name(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if part.is_pile or isinstance(value, SmallSet):
        return ", ".join(map(str, value)) or "none"
    return f"{value:.4g}" if isinstance(value, float) else repr(value)


def _entries(view: Any, owner: int | None, name: Namer) -> Iterator[str]:
    for part in own_parts(type(view._table)):
        is_seen = part.seen_by is EVERYONE or (part.seen_by is OWNER and owner == view.seat)
        is_listed = not part.is_metric and part.name[0] != "_" and (is_seen or part.is_card_pile)
        if not is_listed or part.is_by_seat != (owner is not None):
            continue
        told = []
        for place in part.places(1):
            at = place if owner is None else (owner, *place[1:])
            value, rest = part.of(view._table, at), at[part.is_by_seat :]
            is_by_card = bool(rest) and part.indexes[-1].length == CARD_ROWS
            if rest and (words := part.indexes[-1].labels):
                label = ".".join([*map(str, rest[:-1]), words.word_for(rest[-1])])
                told += [f"{label} {_value(part, value, view.seat, name)}"] * bool(rest[-1])
            elif value or not is_by_card:
                label = name(rest[-1]) if is_by_card else ".".join(map(str, rest))
                told.append(f"[{label}] " * bool(rest) + _value(part, value, view.seat, name))
        yield f"{part.name.replace('_', ' ').capitalize()}: {'; '.join(told) or 'none'}"


def show(view: Any, name: Namer) -> Iterator[str]:
    yield f"Round {view._table.round}" if view._table.round else "Setting up"
    yield from _entries(view, None, name)
    for seat, player in enumerate(view._table._seats):
        yield f"Seat {seat + 1}{' (you)' * (seat == view.seat)}{', out' * (not player.is_in)}"
        yield from (f"  {entry}" for entry in _entries(view, seat, name))
