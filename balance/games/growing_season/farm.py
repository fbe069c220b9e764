"""A farm's plots, upgrades and deck: what every phase changes them with."""

from balance.games.growing_season.state import (
    STARTER_PLOTS,
    Effect,
    Event,
    Farm,
    Plot,
    Rules,
    Table,
)
from balance.kit import NO_CARD, Row, note

NOWHERE = -1


def earn(table: Table, seat: int, income: Row[float], coins: int) -> None:
    table.farms[seat].coins += coins
    income[seat] += coins


def pay(table: Table, spending: Row[float], coins: int) -> None:
    table.farms[table.seat].coins -= coins
    spending[table.seat] += coins


def plant(rules: Rules, table: Table, seat: int, crop: int, position: int) -> None:
    farm = table.farms[seat]
    plot = farm.plots[position]
    plot.crop, plot.needs = crop, rules.level[crop]
    farm.planted += 1
    farm.sown |= 1 << position
    farm.thirsty |= 1 << position
    note(table, Event.PLANTS, seat, crop, position + 1)


def uproot(farm: Farm, position: int) -> int:
    plot = farm.plots[position]
    crop = plot.crop
    plot.crop, plot.watered, plot.needs = NO_CARD, 0, 0
    farm.planted -= 1
    farm.sown &= ~(1 << position)
    farm.thirsty &= ~(1 << position)
    return crop


def ripe_plots(farm: Farm) -> int:
    return farm.sown & ~farm.thirsty


def empty_plots(farm: Farm) -> int:
    return (1 << farm.plot_count) - 1 & ~farm.sown


def _closing_up(members: int, gone: int) -> int:
    """A set of positions, once one has gone and those after it have moved down."""
    return members & (1 << gone) - 1 | members >> gone + 1 << gone


def printed_harvest(rules: Rules, seat: int, crop: int) -> int:
    return rules.start_wheat[seat] if crop == rules.wheat else rules.pays[crop]


def harvest_pay(rules: Rules, table: Table, seat: int, crop: int, plot: Plot) -> int:
    bonus = rules.values[plot.upgrade][rules.band[crop]]
    fertiliser = int(table.farms[seat].strength[Effect.FERTILISER])
    return printed_harvest(rules, seat, crop) + bonus + fertiliser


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
    return farm.owned[Effect.WAREHOUSE] > 0 and len(farm.warehouse) < rules.warehouse_size


def has_room(rules: Rules, farm: Farm) -> bool:
    return farm.planted < farm.plot_count or warehouse_has_room(rules, farm)


def empty_machine(rules: Rules, farm: Farm, effect: int) -> int:
    """Where a Pickler or a Seed Maker with no crop stands among the upgrades, or `NOWHERE`."""
    if farm.owned[effect]:
        for position in range(farm.upgrade_count):
            machine = farm.upgrades[position]
            if rules.effect[machine.card] == effect and machine.crop == NO_CARD:
                return position
    return NOWHERE


def ready_seed(farm: Farm, crop: int = NO_CARD) -> int:
    """Where a Seed Maker stands that may plant this crop, or any crop; or `NOWHERE`."""
    if farm.owned[Effect.SEED_MAKER]:
        for position in range(farm.upgrade_count):
            machine = farm.upgrades[position]
            if machine.ready and (crop == NO_CARD or machine.crop == crop):
                return position
    return NOWHERE


def install(rules: Rules, farm: Farm, upgrade: int) -> None:
    added = farm.upgrades[farm.upgrade_count]
    added.card, added.marker = upgrade, 0
    farm.animals |= (rules.effect[upgrade] == Effect.ANIMAL) << farm.upgrade_count
    farm.upgrade_count += 1
    _recount_upgrade(rules, farm, upgrade, 1)
    if rules.effect[upgrade] == Effect.PLOT:
        farm.plots[farm.plot_count].upgrade = upgrade
        farm.plot_count += 1


def dismantle(rules: Rules, table: Table, position: int) -> None:
    """Take an upgrade off the mover's farm, along with whatever it holds."""
    farm = table.farms[table.seat]
    upgrade, held = farm.upgrades[position].card, farm.upgrades[position].crop
    note(table, Event.LOSES, table.seat, upgrade)
    table.box.add(upgrade)
    _recount_upgrade(rules, farm, upgrade, -1)
    if held != NO_CARD:
        lose_crop(rules, table, held)
    if rules.effect[upgrade] == Effect.PLOT:
        _remove_plot(rules, table, farm, plot_of(rules, farm, position))
    while len(farm.warehouse) and not farm.owned[Effect.WAREHOUSE]:
        lose_crop(rules, table, farm.warehouse.pop())
    farm.upgrade_count -= 1
    farm.animals = _closing_up(farm.animals, position)
    for later in range(position, farm.upgrade_count):
        here, above = farm.upgrades[later], farm.upgrades[later + 1]
        here.card, here.crop = above.card, above.crop
        here.marker, here.ready = above.marker, above.ready
    last = farm.upgrades[farm.upgrade_count]
    last.card, last.crop, last.ready = NO_CARD, NO_CARD, False


def plot_of(rules: Rules, farm: Farm, position: int) -> int:
    """The plot that an upgrade added. Plots stand in the order of their upgrades."""
    plot = STARTER_PLOTS
    for earlier in range(position):
        plot += rules.effect[farm.upgrades[earlier].card] == Effect.PLOT
    return plot


def _remove_plot(rules: Rules, table: Table, farm: Farm, position: int) -> None:
    if farm.plots[position].crop != NO_CARD:
        lose_crop(rules, table, uproot(farm, position))
    farm.plot_count -= 1
    farm.sown, farm.thirsty = _closing_up(farm.sown, position), _closing_up(farm.thirsty, position)
    for later in range(position, farm.plot_count):
        here, above = farm.plots[later], farm.plots[later + 1]
        here.crop, here.upgrade = above.crop, above.upgrade
        here.watered, here.needs = above.watered, above.needs
    last = farm.plots[farm.plot_count]
    last.crop, last.upgrade, last.watered, last.needs = NO_CARD, NO_CARD, 0, 0


def _recount_upgrade(rules: Rules, farm: Farm, upgrade: int, change: int) -> None:
    farm.owned[rules.effect[upgrade]] += change
    farm.strength[rules.effect[upgrade]] += change * rules.mean_value[upgrade]


def same_type(rules: Rules, tool: int, other: int) -> bool:
    """An advanced tool both waters and harvests, so it is of either type."""
    return rules.jobs[tool] & rules.jobs[other] != 0


def add_tool(rules: Rules, farm: Farm, tool: int) -> None:
    farm.discards.add(tool)
    farm.deck_waters += rules.waters[tool]
    farm.deck_harvests += rules.harvests[tool]


def replace_tool(rules: Rules, table: Table, farm: Farm, tool: int, old: int) -> None:
    farm.discards.remove(old)
    table.box.add(old)
    farm.deck_waters -= rules.waters[old]
    farm.deck_harvests -= rules.harvests[old]
    add_tool(rules, farm, tool)


def discard_from_hand(table: Table, card: int) -> None:
    table.hand.pull(card)
    table.farms[table.seat].discards.add(card)
