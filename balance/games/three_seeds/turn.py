"""A turn, step by step."""

from balance.games.three_seeds.events import play_combo, play_event
from balance.games.three_seeds.hands import draw_seeds, put_seeds_back, take_seed
from balance.games.three_seeds.knowledge import appraise
from balance.games.three_seeds.plots import add_seed, lift_seed, swap_crops, swap_harvests
from balance.games.three_seeds.scoring import resume_scoring, score_completed_crops
from balance.games.three_seeds.state import SEEDS_A_TURN, Kind, Note, Phase, Rules, Table
from balance.games.three_seeds.view import Move
from balance.kit import NO_CARD, end_turn, note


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
