"""A strong Growing Season player for every variant."""

import growing_season_worth as worth
from growing_season_haggling import discount_gain
from growing_season_worth import Notes

from balance import strategy
from balance.games.growing_season import Effect, Kind, Move, Phase, Square, View
from balance.kit import rarely

NEVER, PASSING, LAST, FIRST = -1000.0, 0.0, 0.001, 1000.0


def _think(view: View, notes: Notes) -> None:
    if view.phase in (Phase.PLACE, Phase.SPARE_CARDS, Phase.FISH, Phase.HAGGLE):
        return
    worth.size_up_farm(view, notes)
    notes.is_last_turn = worth.is_last_turn(view)
    if view.phase == Phase.TEND:
        _size_up_plots(view, notes)
    else:
        notes.would_lose_solo = view.players == 1 and _would_use_up_the_deck(view)
        worth.size_up_prospects(view, notes)


def _size_up_plots(view: View, notes: Notes) -> None:
    waters = view.waters_left + view.hand.total(view.rules.waters)
    harvests = view.harvests_left + view.hand.total(view.rules.harvests) - len(view.ripe_plots)
    notes.waiting = 0
    for position in view.thirsty_plots.only_if(waters > 0):
        _size_up_watering(view, notes, position, waters, harvests > 0)


@strategy(game="growing-season", memory=Notes, before=_think)
def expert(
    view: View,
    move: Move,
    notes: Notes,
    scarcity: float = 0.55,
    thrift: float = 1.3,
    haste: float = 0.36,
    tooling: float = 0.9,
    sickles: float = 0.72,
    planting: float = 0.0,
    building: float = 1.4,
    herding: float = 1.4,
    spare: float = 0.57,
    caution: float = 1.0,
    grudge: float = 1.0,
    reluctance: float = 0.01,
) -> float:
    """Values crops, tools and upgrades from the sheets and the turns likely left.

    `scarcity` prices a watering, `thrift` a coin spent and `haste` each level of a crop.
    `tooling`, `sickles`, `herding` and `spare` scale the worth of tools, harvests, animals and
    trips. `planting` and `building` rank crops and barn squares when coins are short.
    `caution` scales the fish at stake on another cast, and `grudge` what a discount gives a rival.
    A discount must gain `reluctance` coins to be offered.
    """
    kind = move.kind
    if move.is_pass:
        return PASSING
    if view.phase == Phase.TEND:
        return _tend(view, move, notes, spare)
    if kind == Kind.BUY_CROP or kind == Kind.BUY_BLIND:
        return _buy_crop(view, move, notes, scarcity, thrift, haste, planting)
    if kind == Kind.BUY_TOOL or kind == Kind.TAKE_TOOL:
        watering = worth.water_worth(notes, scarcity)
        gain = tooling * worth.tool_worth(view, notes, move.card, move.replaces, watering, sickles)
        return gain if kind == Kind.TAKE_TOOL else gain * notes.times_drawn - thrift * move.cost
    if kind == Kind.INVEST:
        return _invest(view, notes, building)
    if kind == Kind.PLANT:
        return _plant(view, move)
    if kind == Kind.CAST_AGAIN:
        return view.expected_cast(caution * view.at_stake) - LAST
    if kind == Kind.TAKE_UPGRADE or kind == Kind.DRAFT or kind == Kind.GIVE_UP:
        return _choose_upgrade(view, move, notes, herding, spare)
    if rarely(kind == Kind.DISCOUNT):
        return discount_gain(view, move.card, move.amount, grudge) - reluctance
    return _odd_jobs(view, move)


def _tend(view: View, move: Move, notes: Notes, spare: float) -> float:
    """Plant from the Warehouse, water, then harvest the best crops first."""
    if move.kind == Kind.UNPACK:
        return 2 * FIRST + _plant(view, move)
    rules, card = view.rules, move.card
    if move.kind == Kind.HARVEST:
        crop = view.plot(view.seat, move.plot).crop
        return _harvest(view, notes, crop, move.plot) + 1 - rules.symbols[card] * LAST
    gain, rating = notes.gains[move.plot], FIRST + notes.urgencies[move.plot]
    if not move.plays_card:
        return rating
    used = min(rules.waters[card], notes.waiting)
    # A starter card on its own is no use at the mine, so only a pair is worth keeping.
    is_worth_keeping = rules.fishing | (len(view.hand) != 1)
    fit = used + rules.harvests[card] - rules.symbols[card] / 100
    is_kept = is_worth_keeping & (gain * used < spare * notes.spare_card)
    return NEVER if is_kept else rating + fit * LAST


def _harvest(view: View, notes: Notes, crop: int, position: int) -> int:
    rules, plot = view.rules, view.plot(view.seat, position)
    printed = view.payout(crop) - rules.to_gather[crop][0]
    return printed + rules.values[plot.upgrade][rules.band[crop]] + notes.fertiliser


def _size_up_watering(
    view: View, notes: Notes, position: int, waters: int, can_harvest: bool
) -> None:
    """What each watering of a crop pays, and how much sooner that is than for others."""
    plot = view.plot(view.seat, position)
    gathering, reach = view.rules.to_gather[plot.crop], min(waters, plot.needs)
    each = (gathering[plot.watered] + _harvest(view, notes, plot.crop, position)) / plot.needs
    now = (gathering[plot.watered] - gathering[plot.watered + reach]) / reach
    ripens = can_harvest & (plot.needs <= waters)
    gain, urgency = each, each + (10 if ripens else now)
    if rarely((notes.is_last_turn | (plot.needs <= notes.sprinklers)) & (not ripens)):
        gain, urgency = now * notes.is_last_turn, now / 10
    notes.gains[position], notes.urgencies[position] = gain, urgency
    notes.waiting += plot.needs


def _buy_crop(
    view: View,
    move: Move,
    notes: Notes,
    scarcity: float,
    thrift: float,
    haste: float,
    planting: float,
) -> float:
    rules, seat = view.rules, view.seat
    if notes.would_lose_solo:
        return NEVER
    supply, waiting = notes.supply, notes.waiting
    waterings = notes.turns_left * supply - waiting
    if move.kind == Kind.BUY_BLIND:
        level = rules.mean_level
        income = (rules.mean_payout + view.strength(seat, Effect.FERTILISER)) * (waterings >= level)
    else:
        level, income = rules.level[move.card], worth.crop_income(view, notes, move.card, waterings)
    gain = income - thrift * move.cost - level * (worth.water_worth(notes, scarcity) + haste)
    if rules.stores > 1:
        # The price goes to a rival, which hurts most if they are ahead.
        ahead = view.coins_to_go(move.store) < view.coins_to_go(seat)
        gain -= move.cost * (1 + ahead) / 2 / view.players
    idle = waiting < supply
    rating = gain + (planting if idle else planting / 2)
    # With little to water, even a poor crop beats an empty plot.
    poor = 2 * LAST + LAST / (1 + abs(gain))
    rating = poor if idle & (rating < 3 * LAST) else rating
    if rarely(not view.empty_plots):
        rating = gain if idle else NEVER
    return rating if income > move.cost else NEVER


def _would_use_up_the_deck(view: View) -> bool:
    """By replacing one more crop, which loses the solo game."""
    gaps = view.rules.store_size - len(view.store(0))
    return gaps + 1 + view.rules.empty_deck_loses > view.store_deck_size(0)


def _invest(view: View, notes: Notes, building: float) -> float:
    rating = LAST if view.next_square == Square.WHITE else max(building, LAST)
    return FIRST if notes.is_last_turn | (view.coins_to_go(view.seat) <= 0) else rating


def _plant(view: View, move: Move) -> float:
    """The plot that pays most, and on a tie one whose bonus is not wasted."""
    wasted = view.rules.mean_value[view.plot(view.seat, move.plot).upgrade]
    return 1 + view.harvest_pay(move.card, move.plot) - wasted * LAST


def _choose_upgrade(view: View, move: Move, notes: Notes, herding: float, spare: float) -> float:
    a_turn = worth.upgrade_worth(view, notes, move.card, herding, spare)
    if move.kind == Kind.GIVE_UP:
        return -a_turn * notes.turns_left - move.crops_lost * view.rules.mean_payout
    if move.kind == Kind.DRAFT:
        # Keep the best card, and deny the next player the second best.
        return a_turn + worth.upgrade_worth(view, notes, move.replaces, 1.0, 1.0) / 2
    return a_turn


def _odd_jobs(view: View, move: Move) -> float:
    kind, rules = move.kind, view.rules
    if kind == Kind.PICKLE:
        return FIRST + rules.band[move.card]
    if kind == Kind.SAVE_SEED:
        return 1 + view.payout(move.card) / (rules.level[move.card] + 2)
    if kind == Kind.CLEAR:
        return 1.0 if _is_poor(view, move.card) else NEVER
    if kind == Kind.REFRESH:
        # Only with a card that the mine has no use for, to put up crops that will sell.
        for crop in view.store(view.seat):
            if _is_poor(view, crop):
                return LAST
        return NEVER
    return NEVER if kind == Kind.DISCARD or kind == Kind.STOCK else FIRST


def _is_poor(view: View, crop: int) -> bool:
    rules = view.rules
    usual = (rules.mean_payout - rules.mean_price) / rules.mean_level
    return view.payout(crop) - view.price(crop) < usual * rules.level[crop]
