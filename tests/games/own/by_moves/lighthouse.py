"""Lighthouse, a co-operative game: keep the lamp lit and the wall standing until dawn."""

from balance import kit

WEATHER, CREW = 0, 1  # Sources of luck.
FILL, MEND = 1, 2  # Kinds of move.
BATTERS, FILLS, MENDS = range(3)  # Events.
ROLES = ("Keeper", "Mason", "Sailor")
OIL_FROM = [4, 3, 3]  # By role.
WALL_FROM = [3, 5, 4]
DAMAGE = {1: 0, 2: 1, 3: 1, 4: 2, 5: 3, 6: 5}  # By the roll of a die.
DAWN, DARKNESS, FLOOD = range(3)


class Settings(kit.BaseSettings):
    hours: int = kit.setting(12, "Turns until dawn", 1, 100)
    start: int = kit.setting(6, "Oil, and wall, at dusk", 1, 100)


class Rules(kit.BaseRules):
    hours = start = kit.field(int)


class Table(kit.BaseTable):
    oil = wall = kit.field(int)
    roles = kit.row(int, kit.MAX_SEATS)


class View(kit.BaseView):
    @property
    def oil(self) -> int:
        """The lamp burns 2 an hour."""
        return self._table.oil

    @property
    def wall(self) -> int:
        """The sea takes up to 5 an hour."""
        return self._table.wall

    def role(self, seat) -> int:
        """0 for the Keeper, 1 for the Mason and 2 for the Sailor."""
        return self._table.roles[seat]


def prepare(rules, setup):
    rules.hours, rules.start = setup.settings.hours, setup.settings.start


def setup(rules, table):
    table.oil = table.wall = rules.start
    first = kit.roll(table, CREW, len(ROLES))
    for seat in range(rules.players):
        table.roles[seat] = (first + seat) % len(ROLES)


def legal_moves(rules, table, moves):
    moves.add(FILL)
    moves.add(MEND)


def apply(rules, table, move):
    role = table.roles[table.seat]
    if move.kind == FILL:
        table.oil += OIL_FROM[role]
        kit.note(table, FILLS, table.seat, amount=table.oil)
    else:
        table.wall += WALL_FROM[role]
        kit.note(table, MENDS, table.seat, amount=table.wall)
    table.oil -= 2
    table.wall -= DAMAGE[kit.roll(table, WEATHER, 6)]
    kit.note(table, BATTERS, table.seat, amount=table.wall)
    if min(table.oil, table.wall) <= 0 or table.turns == rules.hours:
        table.end = kit.End.FINISHED
    kit.end_turn(table, kit.seat_after(rules, table.seat))


def score(rules, table, seat):
    """Above 0, everyone wins."""
    return min(table.oil, table.wall)


def role(rules, table, seat):
    return table.roles[seat]


def ending(rules, table):
    return FLOOD if table.wall <= 0 else DARKNESS if table.oil <= 0 else DAWN


GAME = kit.Game(
    name="lighthouse", title="Lighthouse", min_players=1, max_players=3,
    outcome="together", roles=ROLES, role=role,
    endings=("dawn", "darkness", "flood"), ending=ending,
    settings=Settings, rules=Rules, table=Table, view=View, nothing_hidden=True,
    prepare=prepare, setup=setup, legal_moves=legal_moves, apply=apply, score=score,
    story={
        FILLS: "{seat} fills the lamp to {amount}.",
        MENDS: "{seat} builds the wall up to {amount}.",
        BATTERS: "The sea leaves the wall at {amount}.",
    },
    move_words={FILL: "fill the lamp", MEND: "mend the wall"},
    sources={WEATHER: "the weather", CREW: "the crew"},
)  # fmt: skip
