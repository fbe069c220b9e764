"""The whole of Pig."""

from enum import IntEnum

from balance.kit import (
    MAX_SEATS,
    NO_CARD,
    PASS,
    BadInput,
    BaseMove,
    BaseRules,
    BaseSettings,
    BaseTable,
    BaseView,
    End,
    Moves,
    PerSeat,
    Row,
    Setup,
    end_turn,
    field,
    metric,
    note,
    roll,
    row,
    seat_after,
    setting,
)

SIDES = 6
BUST = 1


class Kind(IntEnum):
    HOLD = PASS
    ROLL = 1


class Event(IntEnum):
    ROLLS = 0
    BUSTS = 1
    HOLDS = 2


class Settings(BaseSettings):
    target_points: int = setting(100, "Points that win", 1, 10_000)
    start_points: PerSeat = setting(0, "Points at the start: one value, or one a seat")


class Rules(BaseRules):
    target_points = field(int)
    start_points = row(int, MAX_SEATS)


class Table(BaseTable):
    points = row(int, MAX_SEATS)
    turn_total = field(int)
    decisions = metric("Rolls and holds")


class View(BaseView[Rules, Table]):
    @property
    def points(self) -> Row[int]:
        """Banked points, by seat."""
        return self._table.points

    @property
    def turn_total(self) -> int:
        """What holding now would bank."""
        return self._table.turn_total


class Move(BaseMove[Rules, Table]):
    @property
    def is_roll(self) -> bool:
        """Whether this rolls the die. Holding is the pass."""
        return self.kind == Kind.ROLL


def prepare(rules: Rules, setup: Setup[Settings]) -> None:
    rules.target_points = setup.settings.target_points
    for seat, points in enumerate(setup.by_seat("start_points")):
        if points >= rules.target_points:
            raise BadInput(f"Setting start_points must be below the target, {rules.target_points}.")
        rules.start_points[seat] = points


def setup(rules: Rules, table: Table) -> None:
    for seat in range(rules.players):
        table.points[seat] = rules.start_points[seat]


def legal_moves(rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.HOLD)
    moves.add_if(table.points[table.seat] + table.turn_total < rules.target_points, Kind.ROLL)


def apply(rules: Rules, table: Table, move: Move) -> None:
    seat = table.seat
    table.decisions[seat] += 1
    if move.is_roll:
        # Each seat has its own die, so one player's choices never change another's rolls.
        face = roll(table, seat, SIDES)
        if face != BUST:
            table.turn_total += face
            note(table, Event.ROLLS, seat, NO_CARD, face, table.turn_total)
            return
        note(table, Event.BUSTS, seat, NO_CARD, table.turn_total)
    else:
        table.points[seat] += table.turn_total
        note(table, Event.HOLDS, seat, NO_CARD, table.turn_total)
        if table.points[seat] >= rules.target_points:
            table.end = End.FINISHED
    table.turn_total = 0
    end_turn(table, seat_after(rules, seat))


def score(_rules: Rules, table: Table, seat: int) -> int:
    return table.points[seat]
