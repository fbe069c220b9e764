"""Rock, paper, scissors, over some rounds, between animals of which the Fox wins a draw."""

from balance import kit


class Settings(kit.BaseSettings):
    rounds: int = kit.setting(1, "", 1, 9)
    cunning: bool = kit.setting(False, "Whether the Fox beats the Hen on a draw")


class Rules(kit.BaseRules):
    rounds = cunning = kit.field(int)


class Table(kit.BaseTable):
    thrown = points = animals = kit.row(int, 2)


class View(kit.BaseView):
    @property
    def their_throw(self) -> int:
        """A careless view, which would show a commitment if one were on the table."""
        return self._table.thrown[1 - self.seat]


def prepare(rules, setup):
    rules.rounds, rules.cunning = setup.settings.rounds, setup.settings.cunning


def setup(rules, table):
    table.animals[0], table.animals[1] = kit.roll(table, 0, 3) - 1, kit.roll(table, 0, 3) - 1


def legal_moves(rules, table, moves):
    for throw in (1, 2, 3):
        moves.add(throw)


def apply(rules, table, move):
    table.thrown[table.seat] = move.kind


def reveal(rules, table):
    for seat in range(2):
        gap = (table.thrown[seat] - table.thrown[1 - seat]) % 3
        outwits = rules.cunning and table.animals[seat] == 0 and table.animals[1 - seat] == 1
        table.points[seat] += gap == 1 or (gap == 0 and bool(outwits))
    table.thrown[0] = table.thrown[1] = 0
    if table.turns == 2 * rules.rounds:
        table.end = kit.End.FINISHED
    kit.end_turn(table, 0)


GAME = kit.Game(
    name="fists",
    title="Fists",
    settings=Settings,
    rules=Rules,
    table=Table,
    view=View,
    prepare=prepare,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    reveal=reveal,
    score=lambda rules, table, seat: table.points[seat],
    nothing_hidden=True,
    move_words={1: "rock", 2: "paper", 3: "scissors"},
    roles=("Fox", "Hen", "Owl"),
    role=lambda rules, table, seat: table.animals[seat],
    endings=("win", "draw"),
    ending=lambda rules, table: table.points[0] == table.points[1],
)
