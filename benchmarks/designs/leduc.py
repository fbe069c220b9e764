"""Leduc poker (Southey and others, 2005): six cards, and betting before and after one is shown."""

from balance import kit


class Player(kit.Player):
    card = kit.slot(seen_by=kit.OWNER)
    paid = kit.field(int)
    points = kit.field(int)


class Table(kit.Table):
    deck = kit.deck([1, 1, 2, 2, 3, 3])
    board = kit.slot(seen_by=kit.NOBODY)
    players = kit.seats(Player)


def setup(rules, table):
    for player in table.players:
        table.deck.deal(player.card)
        player.paid = 1
    table.deck.deal(table.board)


def pay(table, winner):
    winner.points, winner.next.points = winner.next.paid, -winner.next.paid
    table.finish()


def betting(table, size):
    for player in table.players:
        if player.choose("check", "bet") == "bet":
            player.paid += size
            other = player.next
            reply = other.choose("fold", "call", "raise")
            if reply == "fold":
                pay(table, player)
            other.paid += size
            if reply == "raise":
                other.paid += size
                if player.choose("fold", "call") == "fold":
                    pay(table, other)
                player.paid += size
            return


def rank(table, player):
    return player.card.top + 10 * (player.card.top == table.board.top)


def hand(rules, table):
    betting(table, 2)
    table.board.reveal()
    betting(table, 4)
    for player in table.players:
        if rank(table, player) > rank(table, player.next):
            pay(table, player)
    table.finish()


GAME = kit.Game(name="leduc", table=Table, setup=setup, round=hand, outcome="payoff")
