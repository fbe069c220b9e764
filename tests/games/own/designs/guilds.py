"""Guilds: each round, auction a Charter; then each player collects income and buys from a row."""

from balance import kit


def coins(rules, table, me, n):
    me.coins += n


def goods(rules, table, me, n):
    me.goods += n


def fame(rules, table, me, n):
    me.fame += n


def may_craft(rules, table, me, n, card):
    if me.goods and me.may("use {card}", card):
        me.goods, me.fame = me.goods - 1, me.fame + n


def may_sell(rules, table, me, n, card):
    if me.goods and me.may("use {card}", card):
        me.goods, me.coins = me.goods - 1, me.coins + n


def coin_per(rules, table, me, targets):
    me.coins += sum(card in targets for card in me.town)


def good_per(rules, table, me, targets):
    me.goods += sum(card in targets for card in me.town)


def buy_again(rules, table, me):
    me.buys += 1


def is_cancelled(rules, table, attacker, victim):
    """The victim may cancel an attack, the attacker may cancel that, and so on."""
    player = victim
    while card := player.choose("answer with {card}", player.hand, may_pass=True):
        player.hand.move(card, table.discards)
        player.reactions += 1
        player.resolve(card, "react")
        player = attacker if player == victim else victim
    return player == attacker


def rob(rules, table, me, n):
    victim = me.choose("rob {player}", me.rivals, may_pass=True)
    if victim and not is_cancelled(rules, table, me, victim):
        taken = min(n, victim.coins)
        victim.coins, me.coins = victim.coins - taken, me.coins + taken


def raze(rules, table, me, targets):
    card, victim = me.choose(
        "raze {card} of {player}",
        [(card, rival) for rival in me.rivals for card in rival.town if card in targets],
        may_pass=True,
    )
    if victim and not is_cancelled(rules, table, me, victim):
        victim.town.move(card, table.discards)


VERBS = coins, goods, fame, may_craft, may_sell, coin_per, good_per, buy_again, rob, raze
EFFECTS = kit.Effects(*VERBS, "point per TARGETS", "cancel", triggers=["income", "at end", "react"])


class Card(kit.Card):
    type: kit.one_of(["Building", "Action", "Reaction", "Charter"])
    cost: kit.Whole = kit.column(ge=0, le=20, description="Coins to buy it")
    points: kit.Whole = kit.column(0, ge=0, le=20, description="Points at the end")
    tags: kit.Words = kit.column((), description="What other cards call it")
    effect: EFFECTS = kit.column("", description="What it does")

    @property
    def group(self):
        return self.type


class Settings(kit.BaseSettings):
    rounds: int = kit.setting(8, "Rounds in a game", 1, 8)
    row_size: int = kit.setting(5, "Cards in the market", 1, 8)
    start_coins: kit.PerSeat = kit.setting(5, "Coins at the start")
    wage: int = kit.setting(2, "Coins each turn", 0, 10)


class Player(kit.Player):
    town = hand = kit.pile(seen_by=kit.EVERYONE)
    coins = kit.field(int, start="start_coins")
    goods = fame = buys = kit.field(int)
    paid, reactions = kit.metric("Coins paid at auction"), kit.metric("Reactions played")


class Table(kit.Table):
    deck = kit.deck(Card, lambda card: card.type != "Charter")
    charters = kit.deck(Card, lambda card: card.type == "Charter")
    market = lot = discards = kit.pile(seen_by=kit.EVERYONE)
    bid = kit.field(int)
    players = kit.seats(Player)


def give(rules, table, me, card):
    (me.hand if rules.type[card] == "Reaction" else me.town).add(card)


def gain(rules, table, me, source, card):
    kept = me.hand if rules.type[card] == "Reaction" else me.town
    source.move(card, table.discards if rules.type[card] == "Action" else kept)
    table.deck.draw(table.market, rules.row_size - len(table.market))
    me.resolve(card)


def auction(rules, table):
    """Round the table, raise or drop out."""
    if table.round > 1:
        table.first.next.go_first()
        table.market.move(table.market[0] if table.market else 0, table.discards)
    table.deck.draw(table.market, rules.row_size - len(table.market))
    lot, leader, bidder, table.bid = table.charters.draw(table.lot), None, table.first, 0
    folded = kit.SmallSet()
    while bidder.seat not in folded and bidder != leader:
        bids = range(table.bid + 1, min(bidder.coins, table.bid + 3) + 1)
        bid, _ = bidder.choose("bid {number} for {card}", [(n, lot) for n in bids], may_pass=True)
        if bid:
            table.bid, leader = bid, bidder
        else:
            folded = folded.plus(bidder.seat)
        bidder = min(bidder.rivals, key=lambda rival: rival.seat in folded)
    if leader:
        leader.coins, leader.paid = leader.coins - table.bid, leader.paid + table.bid
        gain(rules, table, leader, table.lot, lot)
    table.lot.move_all_to(table.discards)


def turn(rules, table, me):
    me.coins, me.buys = me.coins + rules.wage, 1
    for position in range(len(me.town) - 1, -1, -1):
        me.resolve(me.town[position], "income")
    while me.buys:
        me.buys -= 1
        card = me.choose(
            "buy {card}", [c for c in table.market if rules.cost[c] <= me.coins], may_pass=True
        )
        me.coins -= rules.cost[card]
        gain(rules, table, me, table.market, card)


def score(rules, table, me):
    bonus = sum(rules.effects.matches(card, "point per", me.town, "at end") for card in me.town)
    return me.fame + me.town.total(rules.points) + me.coins // 4 + bonus


MARKET = [
    kit.Group(name, f"{name}s", got_by="bought", ranked_among="Market cards")
    for name in ("Building", "Action", "Reaction")
]
GAME = kit.Game(
    name="guilds",
    max_players=4,
    settings=Settings,
    table=Table,
    before_round=auction,
    turn=turn,
    rounds="rounds",
    score=score,
    give=give,
    card_moves=("buy", "bid"),
    groups=(*MARKET, kit.Group("Charter", "Charters", got_by="chosen")),
    levers=(kit.Price("cost", 0, 12, groups=[g.name for g in MARKET]), kit.Payout("points", 0, 12)),
)
