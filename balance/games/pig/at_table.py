"""What a person who plays is shown."""

from collections.abc import Iterator

from balance.games.pig.rules import Move, View
from balance.kit import Namer, Shown


def goal(view: View) -> str:
    return f"Be the first to bank {view.rules.target_points} points."


def show(view: View, _name: Namer) -> Iterator[Shown]:
    yield Shown("Turn total", view.turn_total)
    for seat in range(view.players):
        yield Shown("Points banked", view.points[seat], at=seat)


def explain(view: View, move: Move, _name: Namer) -> str:
    if move.is_roll:
        return "A 2 to 6 adds to your turn total. A 1 loses that total, and ends your turn."
    banked = view.points[view.seat] + view.turn_total
    return f"Bank {view.turn_total}, making {banked}, and end your turn."
