"""Seat 3 cannot win, and says which of the others does."""

from balance import kit


class Player(kit.Player):
    points = kit.field(int)


class Table(kit.Table):
    players = kit.seats(Player)


def crown(rules, table):
    for player in table.players[2].rivals:
        player.points = player.roll()
    table.players[2].choose("crown {player}", table.players[2].rivals).points += 10


GAME = kit.Game(name="crown", min_players=3, max_players=3, table=Table, round=crown, rounds=1)
