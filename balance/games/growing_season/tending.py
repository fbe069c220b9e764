"""From the start of a turn to the last harvest: animals, machines, watering and harvesting."""

from balance.games.growing_season.farm import (
    NOWHERE,
    bonus,
    discard_crop,
    discard_from_hand,
    earn,
    empty_machine,
    harvest_pay,
    plant,
    uproot,
)
from balance.games.growing_season.side_decks import send_pet
from balance.games.growing_season.state import Effect, Event, Farm, Growth, Phase, Rules, Table
from balance.kit import NO_CARD, note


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
    table.phase = Phase.TEND


def water_with(rules: Rules, table: Table, farm: Farm, tool: int, position: int) -> None:
    if table.waters_left == 0:
        _play(rules, table, tool)
    table.waters_left -= 1
    _water(rules, table, farm, position)


def harvest_with(rules: Rules, table: Table, farm: Farm, tool: int, position: int) -> None:
    if table.harvests_left == 0:
        _play(rules, table, tool)
    table.harvests_left -= 1
    _harvest(rules, table, farm, position)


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


def unpack(rules: Rules, table: Table, farm: Farm, crop: int, position: int) -> None:
    """Plant a crop from the Warehouse."""
    farm.warehouse.remove(crop)
    table.unpackable -= 1
    plant(rules, table, table.seat, crop, position)


def can_preserve(table: Table, farm: Farm) -> bool:
    return len(table.basket) > 0 and (
        empty_machine(farm, Effect.PICKLER) != NOWHERE
        or empty_machine(farm, Effect.SEED_MAKER) != NOWHERE
    )


def preserve(table: Table, farm: Farm, crop: int, effect: int) -> None:
    """Put a crop harvested this turn into the Pickler or the Seed Maker."""
    table.basket.pull(crop)
    farm.upgrades[empty_machine(farm, effect)].crop = crop
    note(table, Event.PICKLES if effect == Effect.PICKLER else Event.SAVES_SEED, table.seat, crop)


def discard_harvest(rules: Rules, table: Table) -> None:
    while len(table.basket):
        discard_crop(rules, table, table.basket.pop())
