"""Bazaar: collect goods in secret, and sell a set before a rival spoils it."""

from balance import kit


class Good(kit.Card):
    value: kit.Whole = kit.column(ge=0, le=100, description="Points for a set of one")


class Settings(kit.BaseSettings):
    start_hand: int = kit.setting(3, "Cards dealt to each player", 0, 10)
    hand_limit: int = kit.setting(5, "With more cards than this you must sell", 1, 10)
    start_points: kit.PerSeat = kit.setting(0, "Points at the start")


class Player(kit.Player):
    hand = kit.pile(seen_by=kit.OWNER)
    points = kit.field(int, start="start_points")
    sales = kit.metric("Sets sold")


class Table(kit.Table):
    deck = kit.deck(Good)
    discards = kit.pile(seen_by=kit.EVERYONE)
    players = kit.seats(Player)


def setup(rules, table):
    for player in table.players:
        table.deck.deal(player.hand, rules.start_hand)


def turn(rules, table, me):
    table.deck.draw(me.hand)
    good = me.choose("sell {card}", me.hand, may_pass=len(me.hand) <= rules.hand_limit)
    if good:
        sold = me.hand.move_all(good, table.discards)
        me.points += rules.value[good] * sold * sold
        me.sales += 1
        for rival in me.rivals:
            if good in rival.hand:
                rival.hand.move(good, table.discards)
    if me.is_last and len(table.deck) < rules.players:
        table.finish()


GAME = kit.Game(
    name="bazaar", max_players=4, settings=Settings, table=Table, setup=setup, turn=turn
)
