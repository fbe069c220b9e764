"""A farm's plots, upgrades and deck: what every phase changes them with."""

from balance.games.growing_season.state import (
    STARTER_PLOTS,
    Effect,
    Event,
    Farm,
    Growth,
    Plot,
    Rules,
    Table,
)
from balance.kit import NO_CARD, Row, SmallSet, note

NOWHERE = -1


def earn(table: Table, seat: int, income: Row[float], coins: int) -> None:
    table.farms[seat].coins += coins
    income[seat] += coins


def pay(table: Table, spending: Row[float], coins: int) -> None:
    table.farms[table.seat].coins -= coins
    spending[table.seat] += coins


def plant(rules: Rules, table: Table, seat: int, crop: int, position: int) -> None:
    plots = table.farms[seat].plots
    plots[position].crop, plots[position].needs = crop, rules.level[crop]
    plots.change_kind(position, Growth.THIRSTY)
    note(table, Event.PLANTS, seat, crop, position + 1)


def uproot(farm: Farm, position: int) -> int:
    plot = farm.plots[position]
    crop = plot.crop
    plot.crop, plot.watered, plot.needs = NO_CARD, 0, 0
    farm.plots.change_kind(position, Growth.EMPTY)
    return crop


def bonus(rules: Rules, farm: Farm, effect: int) -> int:
    """What a farm's Sprinklers, Fertilisers or Fodder add up to."""
    total = 0
    for position in farm.upgrades.of_kind(effect):
        total += rules.values[farm.upgrades[position].card][0]
    return total


def printed_harvest(rules: Rules, seat: int, crop: int) -> int:
    return rules.start_wheat[seat] if crop == rules.wheat else rules.pays[crop]


def harvest_pay(rules: Rules, table: Table, seat: int, crop: int, plot: Plot) -> int:
    fertiliser = bonus(rules, table.farms[seat], Effect.FERTILISER)
    return (
        printed_harvest(rules, seat, crop)
        + rules.values[plot.upgrade][rules.band[crop]]
        + fertiliser
    )


def discard_crop(rules: Rules, table: Table, crop: int) -> None:
    """Starter wheat never joins the crop deck."""
    if crop == rules.wheat:
        table.box.add(crop)
    else:
        table.crop_discards.add(crop)


def lose_crop(rules: Rules, table: Table, crop: int) -> None:
    note(table, Event.LOSES, table.seat, crop)
    discard_crop(rules, table, crop)


def warehouse_has_room(rules: Rules, farm: Farm) -> bool:
    return farm.has(Effect.WAREHOUSE) and len(farm.warehouse) < rules.warehouse_size


def has_room(rules: Rules, farm: Farm) -> bool:
    return bool(farm.plots.of_kind(Growth.EMPTY)) or warehouse_has_room(rules, farm)


def open_plots(farm: Farm) -> SmallSet:
    """The empty starter plots are alike, so they are one move."""
    empty = farm.plots.of_kind(Growth.EMPTY)
    return empty.below(STARTER_PLOTS).only_first() | empty.above(STARTER_PLOTS - 1)


def empty_machine(farm: Farm, effect: int) -> int:
    """Where a Pickler or a Seed Maker with no crop stands among the upgrades, or `NOWHERE`."""
    for position in farm.upgrades.of_kind(effect):
        if farm.upgrades[position].crop == NO_CARD:
            return position
    return NOWHERE


def ready_seed(farm: Farm, crop: int = NO_CARD) -> int:
    """Where a Seed Maker stands that may plant this crop, or any crop; or `NOWHERE`."""
    for position in farm.upgrades.of_kind(Effect.SEED_MAKER):
        machine = farm.upgrades[position]
        if machine.ready and (crop == NO_CARD or machine.crop == crop):
            return position
    return NOWHERE


def install(rules: Rules, farm: Farm, upgrade: int) -> None:
    farm.upgrades.add(rules.effect[upgrade]).card = upgrade
    if rules.effect[upgrade] == Effect.PLOT:
        farm.plots.add(Growth.EMPTY).upgrade = upgrade


def dismantle(rules: Rules, table: Table, position: int) -> None:
    """Take an upgrade off the mover's farm, along with whatever it holds."""
    farm = table.farms[table.seat]
    upgrade, held = farm.upgrades[position].card, farm.upgrades[position].crop
    note(table, Event.LOSES, table.seat, upgrade)
    table.box.add(upgrade)
    if rules.effect[upgrade] == Effect.PLOT:
        held = uproot(farm, plot_of(farm, position))
        farm.plots.remove(plot_of(farm, position))
    farm.upgrades.remove(position)
    if held != NO_CARD:
        lose_crop(rules, table, held)
    while len(farm.warehouse) and not farm.has(Effect.WAREHOUSE):
        lose_crop(rules, table, farm.warehouse.pop())


def plot_of(farm: Farm, position: int) -> int:
    """The plot that an upgrade added. Plots stand in the order of their upgrades."""
    return STARTER_PLOTS + len(farm.upgrades.of_kind(Effect.PLOT).below(position))


def same_type(rules: Rules, tool: int, other: int) -> bool:
    """An advanced tool both waters and harvests, so it is of either type."""
    waters = min(rules.waters[tool], rules.waters[other])
    return waters + min(rules.harvests[tool], rules.harvests[other]) > 0


def replace_tool(table: Table, farm: Farm, tool: int, old: int) -> None:
    farm.discards.remove(old)
    table.box.add(old)
    farm.discards.add(tool)


def discard_from_hand(table: Table, card: int) -> None:
    table.hand.pull(card)
    table.farms[table.seat].discards.add(card)
