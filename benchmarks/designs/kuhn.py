"""Kuhn's poker (1950): three cards and one bet. With best play, seat 1 loses 1/18 a hand."""

from balance import kit


class Player(kit.Player):
    card = kit.slot(seen_by=kit.OWNER)
    points = kit.field(int)


class Table(kit.Table):
    deck = kit.deck(range(1, 4))
    players = kit.seats(Player)


def setup(rules, table):
    for player in table.players:
        table.deck.deal(player.card)


def pay(table, winner, stake):
    winner.points, winner.next.points = stake, -stake
    table.finish()


def showdown(table, stake):
    pay(table, max(table.players, key=lambda player: player.card.top), stake)


def hand(rules, table):
    for player in table.players:
        if player.choose("check", "bet") == "bet":
            if player.next.choose("fold", "call") == "fold":
                pay(table, player, 1)
            showdown(table, 2)
    showdown(table, 1)


GAME = kit.Game(name="kuhn", table=Table, setup=setup, round=hand, outcome="payoff")
