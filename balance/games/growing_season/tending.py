"""From the start of a turn to the last harvest: animals, machines, watering and harvesting."""

from balance.games.growing_season.farm import (
    NOWHERE,
    bonus,
    discard_crop,
    discard_from_hand,
    earn,
    empty_machine,
    harvest_pay,
    open_plots,
    plant,
    uproot,
)
from balance.games.growing_season.side_decks import send_pet
from balance.games.growing_season.state import (
    Effect,
    Event,
    Farm,
    Growth,
    Kind,
    Phase,
    Rules,
    Table,
    ask,
)
from balance.kit import NO_CARD, Moves, note


def collect_from_upgrades(rules: Rules, table: Table, farm: Farm) -> None:
    """Animals, then the Dog/Cat, then the Pickler. A Seed Maker's crop becomes ready."""
    upgrades = farm.upgrades
    for position in upgrades.of_kind(Effect.ANIMAL):
        animal = upgrades[position]
        coins = rules.values[animal.card][animal.marker] + bonus(rules, farm, Effect.FODDER)
        earn(table, table.seat, table.animal_income, coins)
        note(table, Event.ANIMAL_PAYS, table.seat, animal.card, coins)
        animal.marker = (animal.marker + 1) % rules.track_length[animal.card]
    for _ in upgrades.of_kind(Effect.PET):
        send_pet(rules, table)
    for position in upgrades.of_kind(Effect.PICKLER):
        pickler = upgrades[position]
        if pickler.crop != NO_CARD:
            coins = rules.values[pickler.card][rules.band[pickler.crop]]
            earn(table, table.seat, table.pickler_income, coins)
            note(table, Event.PICKLER_PAYS, table.seat, pickler.card, coins, pickler.crop)
            discard_crop(rules, table, pickler.crop)
            pickler.crop = NO_CARD
    for position in upgrades.of_kind(Effect.SEED_MAKER):
        upgrades[position].ready = upgrades[position].crop != NO_CARD


def run_machines(rules: Rules, table: Table, farm: Farm) -> None:
    """Sprinklers, then the Harvester. Then the player may use their cards."""
    for _ in range(bonus(rules, farm, Effect.SPRINKLER)):
        for position in farm.plots.of_kind(Growth.THIRSTY):
            _water(rules, table, farm, position)
    for position in farm.plots.of_kind(Growth.RIPE).only_if(farm.has(Effect.HARVESTER)):
        _harvest(rules, table, farm, position)


def _offer_tending(rules: Rules, table: Table, moves: Moves) -> None:
    """A new card is played only once those before it are used up, which loses no choice."""
    farm = table.farms[table.seat]
    thirsty, ripe = farm.plots.of_kind(Growth.THIRSTY), farm.plots.of_kind(Growth.RIPE)
    moves.add(Kind.DONE)
    moves.add_each(thirsty.only_if(table.waters_left > 0), Kind.WATER, table.can)
    moves.add_each(ripe.only_if(table.harvests_left > 0), Kind.HARVEST, table.sickle)
    thirsty, ripe = thirsty.only_if(table.waters_left == 0), ripe.only_if(table.harvests_left == 0)
    if thirsty | ripe:
        for tool in table.hand.different():
            moves.add_each(thirsty.only_if(rules.waters[tool] > 0), Kind.WATER, tool)
            moves.add_each(ripe.only_if(rules.harvests[tool] > 0), Kind.HARVEST, tool)
    for position in range(table.unpackable):
        if farm.warehouse.is_first_copy(position):
            moves.add_each(open_plots(farm), Kind.UNPACK, farm.warehouse[position])


def tend(rules: Rules, table: Table, farm: Farm) -> None:
    while not (move := ask(table, Phase.TEND, _offer_tending)).is_pass:
        if move.kind == Kind.WATER:
            if table.waters_left == 0:
                _play(rules, table, move.card)
            table.waters_left -= 1
            _water(rules, table, farm, move.plot)
        elif move.kind == Kind.HARVEST:
            if table.harvests_left == 0:
                _play(rules, table, move.card)
            table.harvests_left -= 1
            _harvest(rules, table, farm, move.plot)
        else:
            farm.warehouse.remove(move.card)
            table.unpackable -= 1
            plant(rules, table, table.seat, move.card, move.plot)
    table.waters_left = table.harvests_left = 0


def _play(rules: Rules, table: Table, tool: int) -> None:
    """A card is spent with its first use. The rest of it can be split over any crops."""
    discard_from_hand(table, tool)
    table.waters_left += rules.waters[tool]
    table.harvests_left += rules.harvests[tool]
    table.can = tool if rules.waters[tool] else table.can
    table.sickle = tool if rules.harvests[tool] else table.sickle


def _water(rules: Rules, table: Table, farm: Farm, position: int) -> None:
    plot = farm.plots[position]
    plot.watered += 1
    plot.needs -= 1
    farm.plots.change_kind(position, Growth.THIRSTY if plot.needs else Growth.RIPE)
    coins = rules.gathering[plot.crop][plot.watered]
    earn(table, table.seat, table.gathering_income, coins)
    if table.log:
        event = Event.GATHERS if coins else Event.WATERS
        note(table, event, table.seat, plot.crop, coins, plot.watered)


def _harvest(rules: Rules, table: Table, farm: Farm, position: int) -> None:
    plot = farm.plots[position]
    coins = harvest_pay(rules, table, table.seat, plot.crop, plot)
    earn(table, table.seat, table.harvest_income, coins)
    note(table, Event.HARVESTS, table.seat, plot.crop, coins)
    table.basket.add(uproot(farm, position))


def _offer_preserving(_rules: Rules, table: Table, moves: Moves) -> None:
    moves.add(Kind.DONE)
    if empty_machine(table.farms[table.seat], Effect.PICKLER) != NOWHERE:
        moves.add_cards(table.basket, Kind.PICKLE)
    if empty_machine(table.farms[table.seat], Effect.SEED_MAKER) != NOWHERE:
        moves.add_cards(table.basket, Kind.SAVE_SEED)


def preserve(rules: Rules, table: Table, farm: Farm) -> None:
    """Crops harvested this turn go into the Pickler or the Seed Maker, or are discarded."""
    while len(table.basket) and (
        empty_machine(farm, Effect.PICKLER) != NOWHERE
        or empty_machine(farm, Effect.SEED_MAKER) != NOWHERE
    ):
        move = ask(table, Phase.PRESERVE, _offer_preserving)
        if move.is_pass:
            break
        pickles = move.kind == Kind.PICKLE
        table.basket.pull(move.card)
        machine = empty_machine(farm, Effect.PICKLER if pickles else Effect.SEED_MAKER)
        farm.upgrades[machine].crop = move.card
        note(table, Event.PICKLES if pickles else Event.SAVES_SEED, table.seat, move.card)
    while len(table.basket):
        discard_crop(rules, table, table.basket.pop())
