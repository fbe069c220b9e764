"""What crops, tools and upgrades are worth in coins, from the sheets and the turns likely left."""

from balance.games.growing_season import Effect, View
from balance.kit import Record, field, row

HAND, MOST_PLOTS = 5, 49
TURNS_A_DECK = 3
# Rough yields, set by playing the expert against itself.
COINS_A_WATERING = 1.2
GROWTH = 0.03
"""The income a turn that a farm gains on average, for each coin that it has yet to earn."""
WATERINGS_A_PLOT = 3.5
"""What one plot can take in a turn."""


class Notes(Record):
    """Worked out once a choice. Each phase fills in only what its moves need."""

    supply = field(float)
    """Waterings a turn."""
    turns_left = field(float)
    """Your turns after this one."""
    waiting = field(int)
    """Waterings that your crops still need."""
    deck_harvests = field(int)
    spare_card = field(float)
    gains = urgencies = row(float, MOST_PLOTS)
    """By plot: what each watering pays, and how much sooner that is than for others."""


def size_up_farm(view: View, notes: Notes) -> None:
    """Only a full board wins, so plan on having the turns to fill it."""
    seat = view.seat
    sprinkled = view.strength(seat, Effect.SPRINKLER) * view.plot_count(seat)
    notes.supply = view.deck_waters(seat) / TURNS_A_DECK + sprinkled
    notes.deck_harvests, notes.turns_left = view.deck_harvests(seat), 0.0
    if not is_last_turn(view):
        to_go = view.coins_to_go(seat)
        watered = min(notes.supply, WATERINGS_A_PLOT * view.plot_count(seat))
        income = 1.0 + view.strength(seat, Effect.ANIMAL) + COINS_A_WATERING * watered
        notes.turns_left = max(1.0, to_go / (income + GROWTH * to_go))
    notes.waiting = view.warehouse(seat).total(view.rules.level)
    for position in range(view.plot_count(seat)):
        notes.waiting += view.plot(seat, position).needs


def is_last_turn(view: View) -> bool:
    """Whether no turn of yours can follow this one."""
    for seat in range(view.players):
        if view.squares_left(seat) == 0:
            return True
    if view.players == 1:
        return view.natsume_left == 1 and view.turns % view.rules.natsume_every == 0
    return view.coins_to_go(view.seat) <= 0


def spare_card_worth(view: View) -> float:
    """What a starter card brings at the mine or the lake."""
    rules, equipped = view.rules, view.owned(view.seat, Effect.EQUIPMENT) > 0
    trip = rules.mean_side_pay / rules.mean_symbols if rules.fishing else rules.mean_side_pay / 2
    return trip * (1 + equipped)


def water_worth(view: View, notes: Notes, scarcity: float) -> float:
    """One more watering: a share of a crop's profit if water is short, little if plots are."""
    rules = view.rules
    profit = (rules.mean_payout - rules.mean_price) / rules.mean_level
    demand = WATERINGS_A_PLOT * view.plot_count(view.seat)
    return scarcity * max(profit, 0.0) * demand / (demand + notes.supply)


def best_harvest(view: View, crop: int) -> int:
    """What a crop's harvest pays on the best of your empty plots, or on a starter plot."""
    best = view.harvest_pay(crop, 0)
    for position in range(view.plot_count(view.seat)):
        plot = view.plot(view.seat, position)
        if plot.upgrade and not plot.crop:
            best = max(best, view.harvest_pay(crop, position))
    return best


def crop_income(view: View, crop: int, waterings: float) -> float:
    """What a new crop pays, if it gets only so many waterings before the game ends."""
    rules = view.rules
    gathering = rules.to_gather[crop]
    if waterings >= rules.level[crop]:
        return gathering[0] + best_harvest(view, crop)
    return gathering[0] - gathering[int(max(waterings, 0.0))]


def tool_worth(
    view: View, notes: Notes, tool: int, old: int, watering: float, harvest: float
) -> float:
    """What replacing a card adds each time through the deck."""
    rules, seat = view.rules, view.seat
    waters = rules.waters[tool] - rules.waters[old]
    harvests = rules.harvests[tool] - rules.harvests[old]
    # Harvests matter as far as they fall short of the crops that the farm can ripen.
    ripening = TURNS_A_DECK * notes.supply / rules.mean_level
    short = ripening / max(notes.deck_harvests + min(harvests, 0), 0.1)
    if view.owned(seat, Effect.HARVESTER):
        short /= 2
    worth = waters * watering + harvests * harvest * short * short
    if rules.fishing:
        # About a third of all cards go spare.
        line = rules.symbols[tool] - rules.symbols[old]
        worth += line * rules.mean_side_pay / rules.mean_symbols / 3
    return worth


def times_drawn(view: View, turns: float) -> float:
    """How often a card put on the discard pile now is likely to be drawn."""
    return max(turns - view.deck_size(view.seat) / HAND, 0.0) / TURNS_A_DECK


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
