"""Dealing afresh all that one seat has not seen."""

from balance.games.three_seeds.hands import count_hand
from balance.games.three_seeds.knowledge import appraise_for_all
from balance.games.three_seeds.plots import total_harvest_deck
from balance.games.three_seeds.state import Area, Harvest, Rules, Source, Table
from balance.kit import redeal_piles, shuffle


def redeal(rules: Rules, table: Table, seat: int) -> None:
    shuffle(rules, table, table.crop_deck, Source.CROPS)
    redeal_piles(rules, table, table.events, table.event_deck, seat, Source.EVENTS)
    _redeal_harvests(rules, table, seat)
    appraise_for_all(rules, table)
    for other in range(rules.players):
        if other == seat:
            _redeal_own_seeds(rules, table, table.areas[seat], Source.SEEDS + seat)
        else:
            _redeal_seeds(rules, table, table.areas[other], Source.SEEDS + other)


def _redeal_seeds(rules: Rules, table: Table, area: Area, source: int) -> None:
    held = len(area.hand)
    area.hand.move_all_to(area.deck)
    shuffle(rules, table, area.deck, source)
    for _ in range(held):
        area.hand.add(area.deck.pop())
    count_hand(rules, area)


def _redeal_own_seeds(rules: Rules, table: Table, area: Area, source: int) -> None:
    """The seeds that were put back stay on top."""
    for _ in range(area.put_back):
        area.hand.add(area.deck.pop())
    shuffle(rules, table, area.deck, source)
    for _ in range(area.put_back):
        area.deck.add(area.hand.pop())


def _redeal_harvests(rules: Rules, table: Table, seat: int) -> None:
    """Discards lie face up, so everyone knows which cards went into each remade deck.

    An unseen card can therefore only change places with others of its own batch.
    """
    deck = table.harvest_deck
    in_deck = len(deck)
    _redeal_batch(rules, table, seat, table.harvest_batch)
    # The deck waits on top of the discards, while its pile shuffles each older batch.
    deck.move_all_to(table.harvest_discards)
    for plot in range(rules.plots):
        if table.harvests[plot].batch != table.harvest_batch:
            _redeal_batch(rules, table, seat, table.harvests[plot].batch)
    for _ in range(in_deck):
        deck.add(table.harvest_discards.pop())
    total_harvest_deck(rules, table)


def _redeal_batch(rules: Rules, table: Table, seat: int, batch: int) -> None:
    for plot in range(rules.plots):
        if _is_unseen(table.harvests[plot], seat, batch):
            table.harvest_deck.add(table.harvests[plot].card)
    shuffle(rules, table, table.harvest_deck, Source.HARVESTS)
    for plot in range(rules.plots):
        if _is_unseen(table.harvests[plot], seat, batch):
            table.harvests[plot].card = table.harvest_deck.pop()


def _is_unseen(harvest: Harvest, seat: int, batch: int) -> bool:
    return harvest.batch == batch and harvest.seen_on[seat] == 0
