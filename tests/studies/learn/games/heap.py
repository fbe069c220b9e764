"""Take one to three stones, and win by taking the last. Its settings each break it in one way."""

from balance import kit

TAKE = 1


class Settings(kit.BaseSettings):
    by_lot: bool = kit.setting(False, "A die picks the winner")
    may_wait: bool = kit.setting(False, "A player may pass")
    blind: bool = kit.setting(False, "Nobody sees the heap")
    breaks_after: int = kit.setting(0, "The rules fail when a game is won in this many turns")


class Rules(kit.BaseRules):
    by_lot = may_wait = blind = kit.field(bool)
    breaks_after = kit.field(int)


class Table(kit.BaseTable):
    stones = winner = kit.field(int)


class View(kit.BaseView):
    @property
    def stones(self):
        return 0 if self._rules.blind else self._table.stones


def prepare(rules, setup):
    for name in ("by_lot", "may_wait", "blind", "breaks_after"):
        setattr(rules, name, getattr(setup.settings, name))


def setup(rules, table):
    table.stones, table.winner = 5 + 4 * kit.roll(table, 0, 3), -1


def legal_moves(rules, table, moves):
    moves.add_if(rules.may_wait, kit.PASS)
    for amount in range(1, min(table.stones, 3) + 1):
        moves.add(TAKE, amount=amount)


def apply(rules, table, move):
    table.stones -= move.amount
    if table.stones == 0:
        if table.turns == rules.breaks_after:
            raise ValueError("the heap fell over")
        table.winner = kit.roll(table, 0, 2) - 1 if rules.by_lot else table.seat
        table.end = kit.End.FINISHED
    kit.end_turn(table, 1 - table.seat)


def score(rules, table, seat):
    return int(table.winner == seat)


GAME = kit.Game(
    name="heap",
    title="Heap",
    settings=Settings,
    rules=Rules,
    table=Table,
    view=View,
    prepare=prepare,
    setup=setup,
    legal_moves=legal_moves,
    apply=apply,
    score=score,
    move_words={TAKE: "take {amount}"},
    nothing_hidden=True,
)
