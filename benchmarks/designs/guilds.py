"""Guilds, an engine-builder: an auction opens each round, and then each player earns and buys."""

from balance import kit

ROUNDS, MARKET_SIZE, WAGE, LARGEST_RAISE, COINS_A_POINT = 8, 5, 2, 3, 4


def coins(rules, table, me, n):
    me.coins += n


def goods(rules, table, me, n):
    me.goods += n


def fame(rules, table, me, n):
    me.fame += n


def may_craft(rules, table, me, n, card):
    if me.goods and me.may("use {card}", card):
        me.goods -= 1
        me.fame += n


def may_sell(rules, table, me, n, card):
    if me.goods and me.may("use {card}", card):
        me.goods -= 1
        me.coins += n


def coin_per(rules, table, me, targets):
    me.coins += sum(card in targets for card in me.town)


def good_per(rules, table, me, targets):
    me.goods += sum(card in targets for card in me.town)


def buy_again(rules, table, me):
    me.buys += 1


def gets_through(rules, table, attacker, victim):
    """Each reaction undoes the one before it."""
    player = victim
    while card := player.choose("answer with {card}", player.reactions, may_pass=True):
        player.reactions.move(card, table.discards)
        player.resolve(card, "react")
        player = attacker if player == victim else victim
    return player == victim


def rob(rules, table, me, n):
    victim = me.choose("rob {player}", me.rivals)
    if gets_through(rules, table, me, victim):
        taken = min(n, victim.coins)
        victim.coins -= taken
        me.coins += taken


def raze(rules, table, me, targets):
    options = [(card, rival) for rival in me.rivals for card in rival.town if card in targets]
    if len(options):
        card, victim = me.choose("raze {card} of {player}", options)
        if gets_through(rules, table, me, victim):
            victim.town.move(card, table.discards)


EFFECTS = kit.Effects(
    *(coins, goods, fame, may_craft, may_sell, coin_per, good_per, buy_again, rob, raze),
    *("point per TARGETS", "cancel"),
    triggers=["income", "at end", "react"],
)
Type = kit.one_of(["Building", "Action", "Reaction", "Charter"])


class Card(kit.Card):
    type: Type = kit.column()
    cost: kit.Whole = kit.column(ge=0, le=20)
    points: kit.Whole = kit.column(0, ge=0, le=20)
    tags: kit.Words = kit.column(())
    effect: EFFECTS = kit.column("")

    @property
    def group(self):
        return self.type


class Player(kit.Player):
    town = reactions = kit.pile(seen_by=kit.EVERYONE)
    coins = kit.field(int, start=5)
    goods = fame = buys = kit.field(int)
    has_folded = kit.field(bool)


class Table(kit.Table):
    deck = kit.deck(Card, lambda card: card.type != "Charter")
    charters = kit.deck(Card, lambda card: card.type == "Charter")
    market = discards = kit.pile(seen_by=kit.EVERYONE)
    lot = kit.slot(seen_by=kit.EVERYONE)
    bid = kit.field(int)
    players = kit.seats(Player)


def auction(rules, table):
    if table.round > 1:
        table.first.next.go_first()
    if table.market:
        table.market.move_at(0, table.discards)
    table.deck.draw(table.market, MARKET_SIZE - len(table.market))
    charter = table.charters.draw(table.lot)
    table.bid, leader, player = 0, -1, table.first
    for each in table.players:
        each.has_folded = False
    while any(not each.has_folded and each.seat != leader for each in table.players):
        if not player.has_folded and player.seat != leader:
            most = min(player.coins, table.bid + LARGEST_RAISE)
            bid = player.choose("bid {number}", range(table.bid + 1, most + 1), may_pass=True)
            player.has_folded = not bid
            if bid:
                table.bid, leader = bid, player.seat
        player = player.next
    if leader < 0:
        table.lot.move(charter, table.discards)
        return
    buyer = table.players[leader]
    buyer.coins -= table.bid
    table.lot.move(charter, buyer.town)
    buyer.resolve(charter)


def turn(rules, table, me):
    me.coins, me.buys = me.coins + WAGE, 1
    for position in range(len(me.town) - 1, -1, -1):
        me.resolve(me.town[position], "income")
    while me.buys:
        me.buys -= 1
        affordable = [card for card in table.market if rules.cost[card] <= me.coins]
        if card := me.choose("buy {card}", affordable, may_pass=True):
            me.coins -= rules.cost[card]
            kept = me.reactions if rules.type[card] == "Reaction" else me.town
            table.market.move(card, table.discards if rules.type[card] == "Action" else kept)
            table.deck.draw(table.market)
            me.resolve(card)


def score(rules, table, player):
    town = player.town
    bonus = sum(rules.effects.matches(card, "point per", town, "at end") for card in town)
    return player.fame + town.total(rules.points) + player.coins // COINS_A_POINT + bonus


GAME = kit.Game(
    name="guilds",
    max_players=4,
    table=Table,
    before_round=auction,
    turn=turn,
    rounds=ROUNDS,
    score=score,
    card_moves=("buy",),
    groups=tuple(
        kit.Group(name, f"{name}s", got_by="bought", ranked_among="Market cards")
        for name in ("Building", "Action", "Reaction")
    ),
    levers=(kit.Price("cost", 0, 12),),
)
