"""Setting the table, and dealing afresh what a player cannot see."""

from balance.games.three_seeds.plots import draw_crop, draw_harvest
from balance.games.three_seeds.scoring import discard_down, keep_crop
from balance.games.three_seeds.state import (
    Area,
    Harvest,
    Note,
    Rules,
    Source,
    Table,
)
from balance.kit import (
    Pile,
    Player,
    add_copies,
    mark_dealt,
    note,
    redeal_piles,
    shuffle,
)


def setup(rules: Rules, table: Table) -> None:
    _make_deck(rules, table, table.crop_deck, rules.crop_cards, Source.CROPS)
    _make_deck(rules, table, table.harvest_deck, rules.harvest_cards, Source.HARVESTS)
    _make_deck(rules, table, table.event_deck, rules.event_cards, Source.EVENTS)
    for plot in range(rules.plots):
        draw_crop(rules, table, plot)
        draw_harvest(rules, table, plot)
        mark_dealt(table, rules.owner[plot], table.crops[plot].card)
    for seat in range(rules.players):
        table.points[seat] = rules.start_points[seat]
        _make_deck(rules, table, table.areas[seat].deck, rules.seed_cards, Source.SEEDS + seat)
        for _ in range(rules.start_events[seat]):
            event = table.event_deck.pop()
            table.events[seat].add(event)
            mark_dealt(table, seat, event)
            note(table, Note.IS_DEALT, seat, event)


def _make_deck(rules: Rules, table: Table, deck: Pile, cards: Pile, source: int) -> None:
    for card in cards:
        add_copies(rules, deck, card)
    shuffle(rules, table, deck, source)


def give(rules: Rules, table: Table, player: Player, card: int) -> None:
    """An extra copy: a Crop as if completed, or an Event in hand, where the limit still holds."""
    if rules.crop_cards.count(card):
        keep_crop(rules, table, player.seat, card)
    elif rules.event_cards.count(card):
        table.events[player.seat].add(card)
        discard_down(table, player.seat)


def redeal(rules: Rules, table: Table, player: Player) -> None:
    seat = player.seat
    shuffle(rules, table, table.crop_deck, Source.CROPS)
    redeal_piles(rules, table, table.events, table.event_deck, seat, Source.EVENTS)
    _redeal_harvests(rules, table, seat)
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
