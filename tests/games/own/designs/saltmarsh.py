"""Saltmarsh: send your workers out, build a village, and feed it before the tide turns."""

from balance import kit

Space = kit.one_of(["Woods", "Claypit", "Creek", "Fair", "Hall", "Cottage", "Yard", "Wharf"])
Good = kit.one_of(["Wood", "Clay", "Fish", "Coin"])
Counts = kit.one_of(["Wood", "Clay", "Fish", "Coin", "Workers", "Buildings"])
MARKET_SIZE = 4
GROWS = {"Woods": 3, "Claypit": 2, "Creek": 2}


def gain(player, good, n):
    if good == "Wood":
        player.wood += n
    elif good == "Clay":
        player.clay += n
    elif good == "Fish":
        player.fish += n
    else:
        player.coins += n


def held(player, good):
    if good == "Wood":
        return player.wood
    if good == "Clay":
        return player.clay
    if good == "Fish":
        return player.fish
    return player.coins


def fish(rules, table, me, n):
    """Gain that many fish."""
    me.fish += n


def wood(rules, table, me, n):
    """Gain that much wood."""
    me.wood += n


def coins(rules, table, me, n):
    """Gain that many coins."""
    me.coins += n


def pick(rules, table, me, n):
    """Gain that many of one good."""
    gain(me, me.choose("take {Good}", Good), n)


def barter(rules, table, me):
    """You may swap one good for two of another."""
    swaps = [(a, b) for a in Good for b in Good if a != b and held(me, a) > 0]
    give, get = me.choose("swap {Good} for {Good}", swaps, may_pass=True)
    if give:
        gain(me, give, -1)
        gain(me, get, 2)


def levy(rules, table, me, n):
    """A rival hands you up to that many of a good that they choose."""
    rival = me.choose("levy {player}", [p for p in table.players if p != me])
    good = rival.choose("hand over {Good}", [g for g in Good if held(rival, g)])
    if good:
        amount = min(n, held(rival, good))
        gain(rival, good, -amount)
        gain(me, good, amount)


def scrap(rules, table, me):
    """You may throw away a building from the market."""
    table.market.move(me.choose("scrap {card}", table.market, may_pass=True), table.scrapped)


EFFECTS = kit.Effects(fish, wood, coins, pick, barter, levy, scrap, triggers=["harvest"])


class Building(kit.Card):
    sheet = "buildings"
    wood: kit.Whole = kit.column(0, ge=0, le=10, description="Wood to build it")
    clay: kit.Whole = kit.column(0, ge=0, le=10, description="Clay to build it")
    coin: kit.Whole = kit.column(0, ge=0, le=10, description="Coins to build it")
    points: kit.Whole = kit.column(0, ge=0, le=20, description="Points at the end")
    effect: EFFECTS = kit.column("", description="What it does")


class Goal(kit.Card):
    sheet = "goals"
    counts: Counts = kit.column(description="What it counts")
    per: kit.Whole = kit.column(1, ge=1, le=10, description="How many make a set")
    bonus: kit.Whole = kit.column(1, ge=0, le=10, description="Points a set")


class Settings(kit.BaseSettings):
    length: int = kit.setting(6, "Rounds in a game", 1, 12)
    max_workers: int = kit.setting(4, "Most workers a player can have", 2, 6)
    hunger_penalty: int = kit.setting(2, "Points lost for each unfed worker", 0, 10)
    start_fish: kit.PerSeat = kit.setting(3, "Fish at the start")


class Player(kit.Player):
    goal = kit.slot(seen_by=kit.OWNER)
    village = kit.pile(seen_by=kit.EVERYONE)
    wood = clay = coins = hunger = placed = kit.field(int)
    fish = kit.field(int, start="start_fish")
    workers = kit.field(int, start=2)
    built = kit.metric("Buildings built")


class Table(kit.Table):
    deck = kit.deck(Building)
    goals = kit.deck(Goal)
    market = scrapped = kit.pile(seen_by=kit.EVERYONE)
    taken = kit.row(bool, Space)
    stock = kit.row(int, Space)
    players = kit.seats(Player)


def setup(rules, table):
    for player in table.players:
        table.goals.deal(player.goal)


def dawn(rules, table):
    table.deck.draw(table.market, MARKET_SIZE - len(table.market))
    for space in Space:
        table.taken[space] = False
        table.stock[space] += GROWS.get(space, 0)
    for player in table.players:
        player.placed = 0


def affordable(rules, table, me):
    return [
        card
        for card in table.market
        if rules.wood[card] <= me.wood
        and rules.clay[card] <= me.clay
        and rules.coin[card] <= me.coins
    ]


def can_use(rules, table, me, space):
    if table.taken[space]:
        return False
    if space == "Cottage":
        return me.workers < rules.max_workers and me.wood >= 2
    if space in ("Yard", "Wharf"):
        return len(affordable(rules, table, me)) > 0
    return True


def build(rules, table, me):
    card = me.choose("build {card}", affordable(rules, table, me))
    me.wood -= rules.wood[card]
    me.clay -= rules.clay[card]
    me.coins -= rules.coin[card]
    table.market.move(card, me.village)
    me.built += 1
    me.resolve(card)


def turn(rules, table, me):
    space = me.choose("go to {Space}", [s for s in Space if can_use(rules, table, me, s)])
    if not space:
        me.fish += 1
        me.leave_round()
        return
    table.taken[space] = True
    me.placed += 1
    match space:
        case "Woods":
            me.wood += table.stock[space]
        case "Claypit":
            me.clay += table.stock[space]
        case "Creek":
            me.fish += table.stock[space]
        case "Fair":
            me.coins += 2
        case "Hall":
            me.go_first()
            me.fish += 1
        case "Cottage":
            me.wood -= 2
            me.workers += 1
            me.placed += 1
        case "Yard" | "Wharf":
            build(rules, table, me)
    table.stock[space] = 0
    if me.placed >= me.workers:
        me.leave_round()


def harvest(rules, table):
    for player in table.players:
        for card in player.village:
            player.resolve(card, "harvest")
        short = max(0, player.workers - player.fish)
        player.fish -= player.workers - short
        if short:
            bought = player.choose("buy {number} fish", range(min(short, player.coins) + 1))
            player.coins -= bought
            player.hunger += short - bought
            table.tell("{player} leaves {number} unfed.", player, short - bought)


def score(rules, table, player):
    goal = player.goal.top
    kind = rules.counts[goal]
    if kind == "Workers":
        have = player.workers
    elif kind == "Buildings":
        have = len(player.village)
    else:
        have = held(player, kind)
    return (
        player.village.total(rules.points)
        + have // rules.per[goal] * rules.bonus[goal]
        - rules.hunger_penalty * player.hunger
    )


GAME = kit.Game(
    name="saltmarsh",
    min_players=2,
    max_players=4,
    settings=Settings,
    table=Table,
    setup=setup,
    before_round=dawn,
    turn=turn,
    after_round=harvest,
    rounds="length",
    score=score,
    card_moves=("build",),
)
