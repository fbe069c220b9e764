"""3 Seeds: the setup, and a turn step by step."""

from balance.games.three_seeds.events import play_combo, play_event
from balance.games.three_seeds.hands import draw_seeds, put_seeds_back, take_seed
from balance.games.three_seeds.knowledge import appraise, appraise_for_all
from balance.games.three_seeds.plots import (
    add_seed,
    draw_crop,
    draw_harvest,
    lift_seed,
    swap_crops,
    swap_harvests,
    total_harvest_deck,
)
from balance.games.three_seeds.scoring import keep_crop, resume_scoring, score_completed_crops
from balance.games.three_seeds.state import (
    EVENT_LIMIT,
    SEEDS_A_TURN,
    Kind,
    Note,
    Phase,
    Rules,
    Source,
    Table,
)
from balance.games.three_seeds.view import Move
from balance.kit import (
    NO_CARD,
    Pile,
    add_copies,
    end_turn,
    mark_dealt,
    note,
    play_before_first_turn,
    shuffle,
)


def setup(rules: Rules, table: Table) -> None:
    _make_deck(rules, table, table.crop_deck, rules.crop_cards, Source.CROPS)
    _make_deck(rules, table, table.harvest_deck, rules.harvest_cards, Source.HARVESTS)
    _make_deck(rules, table, table.event_deck, rules.event_cards, Source.EVENTS)
    total_harvest_deck(rules, table)
    for plot in range(rules.plots):
        draw_crop(rules, table, plot)
        draw_harvest(rules, table, plot)
        mark_dealt(table, rules.owner[plot], table.crops[plot].card)
    appraise_for_all(rules, table)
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


def give(rules: Rules, table: Table, seat: int, card: int) -> None:
    """An extra copy: a Crop as if completed, or an Event in hand, where the limit still holds."""
    if rules.crop_cards.count(card):
        keep_crop(rules, table, seat, card)
    elif rules.event_cards.count(card):
        table.events[seat].add(card)
        if len(table.events[seat]) > EVENT_LIMIT:
            table.seat, table.phase = seat, Phase.DISCARD
            play_before_first_turn(table)


def start_turn(rules: Rules, table: Table) -> None:
    area = table.areas[table.seat]
    table.active, table.phase = table.seat, Phase.LOOK_OR_SWAP
    table.placements, table.has_placed = SEEDS_A_TURN, False
    table.may_move = len(area.deck) == 0
    draw_seeds(rules, table, area)


def apply(rules: Rules, table: Table, move: Move) -> None:
    kind = move.kind
    if kind == Kind.PLACE:
        _place_seed(rules, table, move)
    elif kind == Kind.END_TURN:
        put_seeds_back(rules, table.areas[table.seat])
        score_completed_crops(rules, table)
    elif table.phase == Phase.LOOK_OR_SWAP:
        _look_or_swap(rules, table, move)
    elif kind == Kind.MOVE_SEED:
        _move_seed(rules, table, move)
    elif kind == Kind.SWAP_CROPS:
        note(table, Note.SWAPS_CROPS, table.seat, NO_CARD, move.target, move.amount)
        swap_crops(rules, table, move.plot, move.other_plot)
        table.phase = Phase.PLAY
    elif kind == Kind.DISCARD:
        _discard(rules, table, move.card)
    elif move.is_combo:
        play_combo(table, move)
    else:
        play_event(rules, table, move)


def _look_or_swap(rules: Rules, table: Table, move: Move) -> None:
    if move.kind == Kind.LOOK:
        harvest = table.harvests[move.plot]
        is_news, harvest.seen_on[table.seat] = harvest.seen_on[table.seat] == 0, table.turns
        if is_news:
            appraise(rules, table, table.seat)
        table.looks[table.seat] += 1
        note(table, Note.LOOKS, table.seat, harvest.card, move.target)
    else:
        swap_harvests(table, move.plot, move.other_plot)
        table.swaps[table.seat] += 1
        note(table, Note.SWAPS_HARVESTS, table.seat, NO_CARD, move.target, move.amount)
    table.phase = Phase.PLAY


def _place_seed(rules: Rules, table: Table, move: Move) -> None:
    take_seed(rules, table.areas[table.seat], move.card)
    add_seed(rules, table, move.plot, move.card)
    note(table, Note.PLACES, table.seat, move.card, move.target)
    if table.phase != Phase.EXTRA_SEED:
        table.placements -= 1
    table.phase = Phase.PLAY


def _move_seed(rules: Rules, table: Table, move: Move) -> None:
    lift_seed(rules, table, move.other_plot, move.card)
    add_seed(rules, table, move.plot, move.card)
    note(table, Note.MOVES_SEED, table.seat, move.card, move.target, move.amount)
    table.may_move = False


def _discard(rules: Rules, table: Table, event: int) -> None:
    table.events[table.seat].pull(event)
    table.event_discards.add(event)
    note(table, Note.DISCARDS, table.seat, event)
    if table.turns:
        resume_scoring(rules, table)
    else:
        # The fourth Event was given at setup, and the game has yet to begin.
        end_turn(table, 0)
