"""The whole of Pig."""

from enum import IntEnum

from balance import kit

SIDES = 6
BUST = 1


class Kind(IntEnum):
    HOLD = kit.PASS
    ROLL = 1


class Settings(kit.BaseSettings):
    target_points: int = kit.setting(100, "Points that win", 1, 10_000)
    start_points: kit.PerSeat = kit.setting(0, "Points at the start: one value, or one a seat")


class Rules(kit.BaseRules):
    target_points: int
    start_points: kit.Row[int]


class Table(kit.Table):
    points = kit.row(int, kit.MAX_SEATS)
    turn_total = kit.field(int)
    decisions = kit.metric("Rolls and holds")


class View(kit.BaseView[Rules, Table]):
    @property
    def points(self) -> kit.Row[int]:
        """Banked points, by seat."""
        return self._table.points

    @property
    def turn_total(self) -> int:
        """What holding now would bank."""
        return self._table.turn_total


class Move(kit.Move):
    @property
    def is_roll(self) -> bool:
        """Whether this rolls the die. Holding is the pass."""
        return self.kind == Kind.ROLL


def prepare(rules: Rules, _setup: kit.Setup[Settings]) -> None:
    if max(rules.start_points) >= rules.target_points:
        raise kit.BadInput(f"Setting start_points must be below the target, {rules.target_points}.")


def setup(rules: Rules, table: Table) -> None:
    for seat in range(rules.players):
        table.points[seat] = rules.start_points[seat]


def score(_rules: Rules, table: Table, player: kit.Player) -> int:
    return table.points[player.seat]


def turn(rules: Rules, table: Table, me: kit.Player) -> None:
    seat = table.seat
    table.decisions[seat] += 1
    while me.choose({"hold": True, "roll": _is_short(rules, table, seat)}) == "roll":
        # Each seat has its own die, so one player's choices never change another's rolls.
        if (face := kit.roll(table, seat, SIDES)) == BUST:
            table.tell("{seat} rolls 1 and loses {number}.", seat, table.turn_total)
            table.turn_total = 0
            return
        table.turn_total += face
        table.decisions[seat] += 1
        table.tell("{seat} rolls {number}, making {number}.", seat, face, table.turn_total)
    table.tell("{seat} holds and banks {number}.", seat, table.turn_total)
    table.points[seat], table.turn_total = table.points[seat] + table.turn_total, 0
    if not _is_short(rules, table, seat):
        table.finish()


def _is_short(rules: Rules, table: Table, seat: int) -> bool:
    return table.points[seat] + table.turn_total < rules.target_points
