"""Tinkers, a deck-builder whose cards are written in its sheet: play your hand, and buy a card."""

from balance import kit

HAND = 5


def coins(rules, table, me, n):
    """Spend that much more this turn."""
    me.coins += n


def draw(rules, table, me, n):
    """Draw that many cards, and play them."""
    for _ in range(n):
        me.resolve(me.deck.draw(me.in_play, reshuffle=me.discards))


def fame(rules, table, me, n):
    """Score that many points."""
    me.points += n


def melt(rules, table, me, targets):
    """You may remove a match from your discards, for good."""
    matches = [card for card in me.discards if card in targets]
    me.discards.move(me.choose("melt {card}", matches, may_pass=True), table.melted)


EFFECTS = kit.Effects(coins, draw, fame, melt, triggers=["when bought"])


class Gadget(kit.Card):
    cost: kit.Whole = kit.column(ge=0, le=100, description="Coins to buy it")
    starter: kit.Whole = kit.column(0, ge=0, le=20, description="Copies in each starting deck")
    effect: EFFECTS = kit.column("", description="What it does when played")


class Player(kit.Player):
    deck = kit.deck(Gadget, copies="starter")
    in_play = discards = kit.pile(seen_by=kit.EVERYONE)
    coins = points = kit.field(int)


class Table(kit.Table):
    supply = kit.deck(Gadget, seen_by=kit.EVERYONE)
    melted = kit.pile(seen_by=kit.EVERYONE)
    players = kit.seats(Player)


def turn(rules, table, me):
    draw(rules, table, me, HAND)
    card = me.choose(
        "buy {card}", [card for card in table.supply if rules.cost[card] <= me.coins], may_pass=True
    )
    table.supply.move(card, me.in_play)
    me.resolve(card, "when bought")
    me.in_play.move_all_to(me.discards)
    me.coins = 0


GAME = kit.Game(
    name="tinkers",
    max_players=4,
    table=Table,
    turn=turn,
    rounds=15,
    card_moves=("buy",),
    groups=(kit.Group("Card", "Gadgets", got_by="bought"),),
    levers=(kit.Price("cost", 0, 12),),
)
