"""Noughts and crosses, which is drawn with best play."""

from balance import kit

LINES = ((0, 1), (3, 1), (6, 1), (0, 3), (1, 3), (2, 3), (0, 4), (2, 2))
"""The first square of each, and the step to the next."""


class Player(kit.Player):
    points = kit.field(int)


class Table(kit.Table):
    board = kit.row(int, 9)
    players = kit.seats(Player)


def turn(rules, table, me):
    mark = me.seat + 1
    table.board[me.choose("mark {number}", [at for at in range(9) if not table.board[at]])] = mark
    for start, step in LINES:
        if all(table.board[start + step * along] == mark for along in range(3)):
            me.points = 1
    if me.points or table.turns == 9:
        table.finish()


GAME = kit.Game(name="noughts", table=Table, turn=turn)
