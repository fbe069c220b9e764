"""All that a person needs for a choice, for the page and the terminal alike."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.engine.narration import kind_name
from balance.engine.telling import cards_in_move
from balance.kit.shown import Shown
from balance.plurals import counted
from balance.report.wording import capitalised
from balance.studies.play.context import Context
from balance.studies.play.faces import Face
from balance.studies.play.plain_view import plain_show
from balance.text import listed

_MOST_IN_ORDER, _MOST_KINDS = 12, 6


class Item(NamedTuple):
    label: str
    words: str
    cards: list[Face]

    @property
    def heaps(self) -> list[tuple[Face, int]]:
        """A long pile loses its order, so that it fits."""
        if len(self.cards) > _MOST_IN_ORDER or self.cards == sorted(
            self.cards, key=self.cards.index
        ):
            return [*Counter(self.cards).items()]
        return [(face, 1) for face in self.cards]

    def __str__(self) -> str:
        names = [f"{count} of " * (count > 1) + face.name for face, count in self.heaps]
        held = ", ".join(names) + f" ({self.words})" * bool(self.words) if names else self.words
        held = held or "none"
        return f"{self.label}: {held}" if self.label else self.words


class Area(NamedTuple):
    title: str
    items: list[Item]
    seat: int | None
    is_yours: bool


class Option(NamedTuple):
    words: str
    """As `legal_moves` has it."""
    label: str
    does: str
    kind: int


class Layout:
    """The table as one seat sees it: the middle, any other places, and the seats."""

    def __init__(self, context: Context, view: Any) -> None:
        named: dict[int, None] = {}

        def name(cards: Any) -> str:
            cards = cards if isinstance(cards, int) else [*cards]
            named.update(dict.fromkeys([cards] if isinstance(cards, int) else cards))
            return context.name(cards)

        def faces(cards: Any) -> list[Face]:
            return [context.faces[card] for card in cards if card]

        places: dict[int | str, list[Item]] = {"": []}
        for each in (context.game.show or plain_show)(view, name):
            label, value, cards, at = each if isinstance(each, Shown) else Shown("", each)
            places.setdefault(at, []).append(Item(label, str(value), faces(cards)))
        self.areas = [
            Area(at, items, None, False) if isinstance(at, str) else _seat(at, items, view.seat)
            for at, items in sorted(places.items(), key=lambda each: isinstance(each[0], int))
            if items
        ]
        lying = {face for area in self.areas for item in area.items for face in item.cards}
        self.mentioned = [face for face in faces(named) if face not in lying]
        """Cards that are named only in words."""

    @property
    def faces(self) -> list[Face]:
        lying = (face for area in self.areas for item in area.items for face in item.cards)
        return [*dict.fromkeys([*lying, *self.mentioned])]

    def lines(self) -> Iterator[str]:
        for title, items, *_ in self.areas:
            yield from [title] * bool(title)
            yield from (f"{'  ' * bool(title)}{item}" for item in items)


def _seat(seat: int, items: list[Item], yours: int) -> Area:
    return Area(f"Seat {seat + 1}{' (you)' * (seat == yours)}", items, seat, seat == yours)


def _goal(context: Context, view: Any) -> str:
    game, sides = context.game, context.game.sides(view.players)
    if game.goal:
        return game.goal if isinstance(game.goal, str) else game.goal(view)
    rounds = game.rounds
    rounds = getattr(context.setup.settings, rounds) if isinstance(rounds, str) else rounds
    when = f"after {counted(rounds, 'round')}" if rounds else "when the game ends"
    scored_by = game.course.scored_by.replace("_", " ") if game.course else ""
    if sides.for_payoff:
        aim = f"Score as much as you can {when}."
    elif not sides.have_rivals:
        aim = "Win against the game itself." if view.players == 1 else "You all win, or all lose."
    elif game.standing:
        aim = f"Be ahead {when}."
    else:
        aim = f"Have the {f'most {scored_by}' if scored_by else 'highest score'} {when}."
    partners = [f"seat {s + 1}" for t in sides.teams if view.seat in t for s in t if s != view.seat]
    team = f"You play with {listed(partners)}." * bool(partners)
    return " ".join(filter(None, [game.summary, aim, team]))


def _question(context: Context, view: Any, moves: Mapping[str, Any]) -> str:
    game = context.game
    if game.question:
        return game.question(view)
    in_order = sorted(moves.values(), key=lambda move: move.is_pass)
    kinds = [*dict.fromkeys(kind_name(game, move.kind, "a number") for move in in_order)]
    if len(kinds) > _MOST_KINDS:
        return "Choose a move."
    asked = " or ".join(filter(None, [", ".join(kinds[:-1]), kinds[-1]]))
    return f"{capitalised(asked)}{'?' if kinds[1:] else '.'}"


def _option(context: Context, view: Any, words: str, move: Any) -> Option:
    told = context.game.explain(view, move, context.name) if context.game.explain else ""
    label, does = told if isinstance(told, tuple) else (words, told)
    faces = [context.faces[card] for card in cards_in_move(context.game, move) if card]
    facts = (f"{face.name}: " * (len(faces) > 1) + face.facts for face in faces if face.facts)
    return Option(words, label, does or " ".join(facts), move.kind)


@dataclass(frozen=True)
class Scene:
    goal: str
    layout: Layout
    question: str
    options: list[Option]

    @classmethod
    def of(cls, context: Context, view: Any, moves: Mapping[str, Any]) -> "Scene":
        """`moves` are those that are open to the view's seat, by their words."""
        options = [_option(context, view, words, move) for words, move in moves.items()]
        question = _question(context, view, moves) if moves else ""
        return cls(_goal(context, view), Layout(context, view), question, options)
