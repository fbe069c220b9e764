"""Wharf: bid in secret for a ship each round, then collect your income and buy from the market."""

from balance import kit

MARKET_SIZE, WAGE = 4, 2


def coins(rules, table, me, n):
    """Gain that many coins."""
    me.coins += n


def raid(rules, table, me, n):
    """Take coins from a rival, unless they discard a Guard."""
    victim = me.choose("raid {player}", me.rivals)
    if guard := victim.choose("block with {card}", victim.guards, may_pass=True):
        victim.guards.move(guard, table.discards)
    else:
        taken = min(n, victim.coins)
        victim.coins -= taken
        me.coins += taken


EFFECTS = kit.Effects(coins, raid, triggers=["each turn"])
Type = kit.one_of(["Building", "Action", "Guard", "Ship"])


class Card(kit.Card):
    type: Type = kit.column(description="What kind of card it is")
    cost: kit.Whole = kit.column(ge=0, le=20, description="Coins to buy it")
    points: kit.Whole = kit.column(0, ge=0, le=20, description="Points at the end")
    effect: EFFECTS = kit.column("", description="What it does")

    @property
    def group(self):
        return self.type


class Settings(kit.BaseSettings):
    start_coins: kit.PerSeat = kit.setting(4, "Coins at the start")


class Player(kit.Player):
    owned = guards = kit.pile(seen_by=kit.EVERYONE)
    coins = kit.field(int, start="start_coins")
    bids = kit.metric("Coins paid for ships")


class Table(kit.Table):
    deck = kit.deck(Card, lambda card: card.type != "Ship")
    ships = kit.deck(Card, lambda card: card.type == "Ship")
    lot = kit.slot(seen_by=kit.EVERYONE)
    market = discards = kit.pile(seen_by=kit.EVERYONE)
    players = kit.seats(Player)


def auction(rules, table):
    """A tie goes to whoever is earlier in the round. The buyer then goes last."""
    table.deck.draw(table.market, MARKET_SIZE - len(table.market))
    ship = table.ships.draw(table.lot)
    table.choose_all("bid {number}", lambda player: range(min(player.coins, 8) + 1))
    buyer = max(table.still_in, key=lambda player: player.answer.number)
    buyer.coins -= buyer.answer.number
    buyer.bids += buyer.answer.number
    table.lot.move(ship, buyer.owned)
    buyer.resolve(ship)
    buyer.next.go_first()


def turn(rules, table, me):
    me.coins += WAGE
    for card in me.owned:
        me.resolve(card, "each turn")
    affordable = [card for card in table.market if rules.cost[card] <= me.coins]
    if card := me.choose("buy {card}", affordable, may_pass=True):
        me.coins -= rules.cost[card]
        kept = me.guards if rules.type[card] == "Guard" else me.owned
        table.market.move(card, table.discards if rules.type[card] == "Action" else kept)
        table.deck.draw(table.market, reshuffle=table.discards)
        me.resolve(card)


def score(rules, table, player):
    return player.owned.total(rules.points) + player.coins // 3


GAME = kit.Game(
    name="wharf",
    max_players=4,
    settings=Settings,
    table=Table,
    before_round=auction,
    turn=turn,
    rounds=6,
    score=score,
    card_moves=("buy",),
    groups=tuple(
        kit.Group(name, f"{name}s", got_by="bought", ranked_among="Market cards")
        for name in ("Building", "Action", "Guard")
    ),
    levers=(kit.Price("cost", 0, 12),),
)
