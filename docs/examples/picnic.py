"""Picnic, a draft: everyone keeps a card at once, and passes the rest to the left."""

from balance import kit

HAND = 7


class Food(kit.Card):
    points: kit.Whole = kit.column(ge=0, le=100, description="For each copy")
    for_a_pair: kit.Whole = kit.column(ge=0, le=100, description="For each two copies")


class Player(kit.Player):
    hand = kit.pile(seen_by=kit.OWNER)
    basket = kit.pile(seen_by=kit.EVERYONE)


class Table(kit.Table):
    deck = kit.deck(Food)
    players = kit.seats(Player)


def setup(rules, table):
    for player in table.players:
        table.deck.deal(player.hand, HAND)


def draft(rules, table):
    table.choose_all("keep {card}", lambda player: player.hand)
    for player in table.players:
        player.hand.move(player.answer.card, player.basket)
    table.pass_on("hand")


def score(rules, table, player):
    basket = player.basket
    pairs = sum(basket.count(card) // 2 * rules.for_a_pair[card] for card in basket.different())
    return basket.total(rules.points) + pairs


GAME = kit.Game(
    name="picnic",
    max_players=5,
    table=Table,
    setup=setup,
    round=draft,
    rounds=HAND,
    score=score,
    groups=(kit.Group("Card", "Foods", got_by="chosen"),),
    levers=(kit.Payout("points", 0, 9),),
)
