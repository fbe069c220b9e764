"""What crops, tools and upgrades are worth in coins, from the sheets and the turns likely left."""

from balance.games.growing_season import Effect, View
from balance.kit import NO_CARD, Record, field, rarely, row

HAND, STARTER_PLOTS, MOST_PLOTS, BANDS = 5, 3, 49, 3
TURNS_A_DECK = 3
# Rough yields, set by playing the expert against itself.
COINS_A_WATERING = 1.2
GROWTH = 0.03
"""The income a turn that a farm gains on average, for each coin that it has yet to earn."""
WATERINGS_A_PLOT = 3.5
"""What one plot can take in a turn."""


class Notes(Record):
    """What the expert has worked out. Each phase fills in only what its moves need."""

    # Of the farm, when it gains or loses a tool or an upgrade.
    cards_gained = upgrades = deck_harvests = fertiliser = field(int)
    supply = field(float)
    """Waterings a turn."""
    income = demand = profit = spare_card = sprinklers = field(float)
    ripening = field(float)
    """The crops that can ripen each time through the deck."""

    # Of the choice.
    is_last_turn = would_lose_solo = field(bool)
    turns_left = field(float)
    """Your turns after this one."""
    times_drawn = field(float)
    """How often a card put on the discard pile now is likely to be drawn."""
    waiting = field(int)
    """Waterings that your crops still need."""
    extras = row(int, BANDS)
    """By a crop's band: what Fertiliser and your best empty plot add to its harvest."""
    gains = urgencies = row(float, MOST_PLOTS)
    """By plot: what each watering pays, and how much sooner that is than for others."""


def size_up_farm(view: View, notes: Notes) -> None:
    rules, seat = view.rules, view.seat
    gained, upgrades = view.cards_gained(seat) + 1, view.upgrade_count(seat)
    if not rarely((gained != notes.cards_gained) | (upgrades != notes.upgrades)):
        return
    notes.cards_gained, notes.upgrades = gained, upgrades
    notes.sprinklers = view.strength(seat, Effect.SPRINKLER)
    notes.supply = view.deck_waters(seat) / TURNS_A_DECK + notes.sprinklers * view.plot_count(seat)
    notes.demand = WATERINGS_A_PLOT * view.plot_count(seat)
    watered = min(notes.supply, notes.demand)
    notes.income = 1.0 + view.strength(seat, Effect.ANIMAL) + COINS_A_WATERING * watered
    notes.profit = max((rules.mean_payout - rules.mean_price) / rules.mean_level, 0.0)
    notes.ripening = TURNS_A_DECK * notes.supply / rules.mean_level
    notes.deck_harvests, notes.spare_card = view.deck_harvests(seat), spare_card_worth(view)
    notes.fertiliser = view.harvest_pay(NO_CARD, 0)


def size_up_prospects(view: View, notes: Notes) -> None:
    """Only a full board wins, so plan on having the turns to fill it."""
    rules, seat, to_go = view.rules, view.seat, max(view.coins_to_go(view.seat), 0)
    turns = max(1.0, to_go / (notes.income + GROWTH * to_go))
    notes.turns_left = turns = 0.0 if notes.is_last_turn else turns
    notes.times_drawn = max(turns - view.deck_size(seat) / HAND, 0.0) / TURNS_A_DECK
    waiting = view.warehouse(seat).total(rules.level) if rarely(len(view.warehouse(seat))) else 0
    for position in range(STARTER_PLOTS):
        waiting += view.plot(seat, position).needs
    for band in range(BANDS):
        notes.extras[band] = notes.fertiliser
    for position in range(STARTER_PLOTS, view.plot_count(seat)):
        plot = view.plot(seat, position)
        waiting += plot.needs
        for band in range(BANDS):
            extra = notes.fertiliser + rules.values[plot.upgrade][band] * (plot.crop == NO_CARD)
            notes.extras[band] = max(notes.extras[band], extra)
    notes.waiting = waiting


def is_last_turn(view: View) -> bool:
    """Whether no turn of yours can follow this one."""
    is_last = view.coins_to_go(view.seat) <= 0
    if view.players == 1:
        is_last = view.natsume_left == 1 and view.turns % view.rules.natsume_every == 0
    for seat in range(view.players):
        is_last |= view.squares_left(seat) == 0
    return is_last


def spare_card_worth(view: View) -> float:
    """What a starter card brings at the mine or the lake."""
    rules, equipped = view.rules, view.owned(view.seat, Effect.EQUIPMENT) > 0
    trip = rules.mean_side_pay / rules.mean_symbols if rules.fishing else rules.mean_side_pay / 2
    return trip * (1 + equipped)


def water_worth(notes: Notes, scarcity: float) -> float:
    """One more watering: a share of a crop's profit if water is short, little if plots are."""
    return scarcity * notes.profit * notes.demand / (notes.demand + notes.supply)


def crop_income(view: View, notes: Notes, crop: int, waterings: float) -> float:
    """What a new crop pays, if it gets only so many waterings before the game ends."""
    rules = view.rules
    gathering, level = rules.to_gather[crop], rules.level[crop]
    unripe = gathering[0] - gathering[int(min(max(waterings, 0.0), level))]
    ripe = view.payout(crop) + notes.extras[rules.band[crop]]
    return ripe if waterings >= level else unripe


def tool_worth(
    view: View, notes: Notes, tool: int, old: int, watering: float, harvest: float
) -> float:
    """What replacing a card adds each time through the deck."""
    rules = view.rules
    waters = rules.waters[tool] - rules.waters[old]
    harvests = rules.harvests[tool] - rules.harvests[old]
    # Harvests matter as far as they fall short of the crops that the farm can ripen.
    short = notes.ripening / max(notes.deck_harvests + min(harvests, 0), 0.1)
    short *= 0.5 if view.owned(view.seat, Effect.HARVESTER) else 1.0
    worth = waters * watering + harvests * harvest * short * short
    if rules.fishing:
        # About a third of all cards go spare.
        line = rules.symbols[tool] - rules.symbols[old]
        worth += line * rules.mean_side_pay / rules.mean_symbols / 3
    return worth


def upgrade_worth(view: View, notes: Notes, upgrade: int, herding: float, spare: float) -> float:
    """Coins a turn. `herding` scales what animals bring, and `spare` the mine or the lake.

    The factors follow the margins by which an expert wins when given each upgrade free.
    """
    rules, seat = view.rules, view.seat
    effect, value = rules.effect[upgrade], rules.mean_value[upgrade]
    harvests = min(notes.supply / rules.mean_level + 0.4, view.plot_count(seat))
    if effect == Effect.ANIMAL:
        return herding * (value + view.strength(seat, Effect.FODDER))
    if effect == Effect.FODDER:
        return herding * value * (view.owned(seat, Effect.ANIMAL) + 0.4)
    if effect == Effect.PLOT:
        return 0.45 + 0.55 * value
    if effect == Effect.SPRINKLER:
        return 0.6 * value * view.plot_count(seat)
    if effect == Effect.FERTILISER:
        return 0.9 * value * harvests
    if effect == Effect.PET:
        return spare * rules.mean_pet_pay
    if effect == Effect.PICKLER:
        return value * min(harvests, 0.7)
    if effect == Effect.SEED_MAKER:
        return 0.5 * rules.mean_price
    if effect == Effect.EQUIPMENT:
        return spare * 0.7 * rules.mean_side_pay
    if effect == Effect.ASSORTED_SEEDS:
        return 0.8 * harvests * (rules.mean_price - rules.blind_price)
    if effect == Effect.HARVESTER:
        return 0.3 + 0.2 * view.owned(seat, Effect.SPRINKLER)
    return 0.1 * harvests
