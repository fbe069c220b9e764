"""A small game to make your own: draw a card, play a card, and have the most points at the end."""

from balance import kit


class Card(kit.Card):
    """A row of my-game-cards/cards.csv. The rules read its columns as rules.points[card]."""

    points: kit.Whole = kit.column(ge=0, le=20, description="What playing it scores")
    steals: kit.Whole = kit.column(0, ge=0, le=20, description="Points that it takes from a rival")


class Settings(kit.BaseSettings):
    """What --set and --vary can change. The rules read these as rules.start_hand."""

    rounds: int = kit.setting(6, "Rounds in a game", 1, 50)
    start_hand: int = kit.setting(3, "Cards dealt to each player", 0, 6)
    start_points: kit.PerSeat = kit.setting(3, "Points at the start")


class Player(kit.Player):
    hand = kit.pile(seen_by=kit.OWNER)
    points = kit.field(int, start="start_points")


class Table(kit.Table):
    deck = kit.deck(Card)
    discards = kit.pile(seen_by=kit.EVERYONE)
    players = kit.seats(Player)


def setup(rules, table):
    for player in table.players:
        table.deck.deal(player.hand, rules.start_hand)


def turn(rules, table, me):
    table.deck.draw(me.hand, reshuffle=table.discards)
    card = me.choose("play {card}", me.hand)
    me.hand.move(card, table.discards)
    me.points += rules.points[card]
    if rules.steals[card]:
        rival = me.choose("steal from {player}", me.rivals)
        stolen = min(rules.steals[card], rival.points)
        rival.points -= stolen
        me.points += stolen


GAME = kit.Game(
    name="my-game",
    max_players=4,
    settings=Settings,
    table=Table,
    setup=setup,
    turn=turn,
    rounds="rounds",
    levers=(kit.Payout("points", 0, 20),),  # The column that a rebalance may change.
)
