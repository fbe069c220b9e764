"""A turn, step by step."""

from balance.games.three_seeds import moves
from balance.games.three_seeds.events import play_combo, play_event
from balance.games.three_seeds.plots import add_seed, place_seed
from balance.games.three_seeds.scoring import score_completed_crops
from balance.games.three_seeds.state import (
    IDLE_ROUNDS,
    SEEDS_A_TURN,
    SEEDS_DRAWN,
    Kind,
    Note,
    Phase,
    Rules,
    Table,
)
from balance.games.three_seeds.view import Move
from balance.kit import NO_CARD, Player, note, swap


def turn(rules: Rules, table: Table, _me: Player) -> None:
    area = table.areas[table.seat]
    table.active, table.placements, table.has_placed = table.seat, SEEDS_A_TURN, False
    table.may_move, area.put_back = len(area.deck) == 0, 0
    for _ in range(min(SEEDS_DRAWN, len(area.deck))):
        area.hand.add(seed := area.deck.pop())
        note(table, Note.DRAWS_SEED, table.seat, seed)
    _look_or_swap(table)
    while _play(rules, table):
        pass
    # Unused seeds go back on top, so all are drawn again and their order does not matter.
    area.put_back = len(area.hand)
    area.hand.move_all_to(area.deck)
    score_completed_crops(rules, table)
    if table.is_last_turn:
        table.finish()
    if table.turns - table.last_progress >= IDLE_ROUNDS * rules.players:
        note(table, Note.STALLS, table.active)
        table.stall()


def _look_or_swap(table: Table) -> None:
    table.phase = Phase.LOOK_OR_SWAP
    move = table.ask(moves.offer_looks_and_swaps)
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


def _play(rules: Rules, table: Table) -> bool:
    """One seed or Event. False once the player ends the turn."""
    table.phase = Phase.PLAY
    move: Move = table.ask(moves.offer_play)
    if move.kind == Kind.PLACE:
        table.placements -= 1
        place_seed(rules, table, move.plot, move.card)
    elif move.is_pass:
        return False
    elif move.kind == Kind.MOVE_SEED:
        origin = table.crops[move.other_plot]
        origin.seeds[table.seat].pull(move.card)
        origin.open_slots[move.seed_type] += 1
        add_seed(rules, table, move.plot, move.card)
        note(table, Note.MOVES_SEED, table.seat, move.card, move.target, move.amount)
        table.may_move = False
    elif move.is_combo:
        play_combo(rules, table, move)
    else:
        play_event(rules, table, move)
    return True
