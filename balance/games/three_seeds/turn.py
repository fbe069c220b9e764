"""A turn, step by step."""

from balance.games.three_seeds import moves
from balance.games.three_seeds.events import play_combo, play_event
from balance.games.three_seeds.plots import add_seed
from balance.games.three_seeds.scoring import resume_scoring, score_completed_crops
from balance.games.three_seeds.state import (
    SEEDS_A_TURN,
    SEEDS_DRAWN,
    Kind,
    Note,
    Phase,
    Rules,
    Table,
)
from balance.games.three_seeds.view import Move
from balance.kit import NO_CARD, end_turn, note, swap


def start_turn(_rules: Rules, table: Table) -> None:
    area = table.areas[table.seat]
    table.active, table.phase = table.seat, Phase.LOOK_OR_SWAP
    table.placements, table.has_placed = SEEDS_A_TURN, False
    table.may_move, area.put_back = len(area.deck) == 0, 0
    for _ in range(SEEDS_DRAWN):
        if len(area.deck):
            seed = area.deck.pop()
            area.hand.add(seed)
            note(table, Note.DRAWS_SEED, table.seat, seed)


def look_or_swap(_rules: Rules, table: Table, move: Move) -> None:
    harvest = table.harvests[move.plot]
    if move.kind == Kind.LOOK:
        harvest.seen_on[table.seat] = table.turns
        table.looks[table.seat] += 1
        note(table, Note.LOOKS, table.seat, harvest.card, move.target)
    else:
        # Harvest Bonuses go along, and so does what each player knows.
        swap(harvest, table.harvests[move.other_plot])
        table.swaps[table.seat] += 1
        note(table, Note.SWAPS_HARVESTS, table.seat, NO_CARD, move.target, move.amount)
    table.phase = Phase.PLAY


def play(rules: Rules, table: Table, move: Move) -> None:
    if move.kind == Kind.PLACE:
        table.placements -= 1
        place_seed(rules, table, move)
    elif move.kind == Kind.END_TURN:
        # Unused seeds go back on top, so all are drawn again and their order does not matter.
        area = table.areas[table.seat]
        area.put_back = len(area.hand)
        area.hand.move_all_to(area.deck)
        score_completed_crops(rules, table)
    elif move.kind == Kind.MOVE_SEED:
        _move_seed(rules, table, move)
    elif move.is_combo:
        play_combo(table, move)
    else:
        play_event(rules, table, move)


def place_seed(rules: Rules, table: Table, move: Move) -> None:
    table.areas[table.seat].hand.pull(move.card)
    add_seed(rules, table, move.plot, move.card)
    note(table, Note.PLACES, table.seat, move.card, move.target)
    table.phase = Phase.PLAY


def _move_seed(rules: Rules, table: Table, move: Move) -> None:
    origin = table.crops[move.other_plot]
    origin.seeds[table.seat].pull(move.card)
    origin.open_slots[move.seed_type] += 1
    add_seed(rules, table, move.plot, move.card)
    note(table, Note.MOVES_SEED, table.seat, move.card, move.target, move.amount)
    table.may_move = False


def swap_crops(_rules: Rules, table: Table, move: Move) -> None:
    """Seeds, Wild Seeds and typed bonuses go along. Harvest cards stay."""
    note(table, Note.SWAPS_CROPS, table.seat, NO_CARD, move.target, move.amount)
    swap(table.crops[move.plot], table.crops[move.other_plot])
    table.phase = Phase.PLAY


def discard(rules: Rules, table: Table, move: Move) -> None:
    table.events[table.seat].pull(move.card)
    table.event_discards.add(move.card)
    note(table, Note.DISCARDS, table.seat, move.card)
    if table.turns:
        resume_scoring(rules, table)
    else:
        # The fourth Event was given at setup, and the game has yet to begin.
        end_turn(table, 0)


PHASES = {
    Phase.PLAY: (moves.offer_play, play),
    Phase.LOOK_OR_SWAP: (moves.offer_looks_and_swaps, look_or_swap),
    Phase.EXTRA_SEED: (moves.offer_placements, place_seed),
    Phase.CROP_SWAP: (moves.offer_crop_swaps, swap_crops),
    Phase.DISCARD: (moves.offer_discards, discard),
}
