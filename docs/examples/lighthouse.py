"""Lighthouse, a co-operative game: keep the lamp lit and the wall standing until dawn."""

from balance import kit

ROLES = ("Keeper", "Mason", "Sailor")
OIL_FROM = [4, 3, 3]  # By role.
WALL_FROM = [3, 5, 4]
DAMAGE = {1: 0, 2: 1, 3: 1, 4: 2, 5: 3, 6: 5}  # By the roll of a die.
DAWN, DARKNESS, FLOOD = range(3)


class Settings(kit.BaseSettings):
    hours: int = kit.setting(12, "Turns until dawn", 1, 100)
    start: int = kit.setting(6, "Oil, and wall, at dusk", 1, 100)


class Player(kit.Player):
    role = kit.field(int)


class Table(kit.Table):
    oil = wall = kit.field(int, start="start")
    players = kit.seats(Player)


def setup(rules, table):
    first = table.first.roll(len(ROLES))
    for player in table.players:
        player.role = (first + player.seat) % len(ROLES)


def turn(rules, table, me):
    if me.choose("fill the lamp", "mend the wall") == "fill the lamp":
        table.oil += OIL_FROM[me.role]
    else:
        table.wall += WALL_FROM[me.role]
    table.oil -= 2
    table.wall -= DAMAGE[table.roll(6)]
    table.tell("The oil is at {number}, and the wall at {number}.", table.oil, table.wall)
    if min(table.oil, table.wall) <= 0 or table.turns == rules.hours:
        table.finish()


def score(rules, table, player):
    """Above 0, everyone wins."""
    return min(table.oil, table.wall)


def role(rules, table, player):
    return player.role


def ending(rules, table):
    return FLOOD if table.wall <= 0 else DARKNESS if table.oil <= 0 else DAWN


GAME = kit.Game(
    name="lighthouse",
    min_players=1,
    max_players=3,
    settings=Settings,
    table=Table,
    setup=setup,
    turn=turn,
    score=score,
    outcome="together",
    roles=ROLES,
    role=role,
    endings=("dawn", "darkness", "flood"),
    ending=ending,
)
