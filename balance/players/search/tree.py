"""Information-set Monte Carlo tree search, for any game (Cowling, Powley and Whitehouse 2012).

Three things make small budgets useful. The root's moves are tried on the same fresh deals, so
their differences are not drowned in luck. At every node the rollout strategy's own move is kept
unless another is clearly better. And only some rounds explore below the root: those feed the tree
but not the root's comparison, which a deliberate bad move further down would tilt.
"""

import math

from balance.engine.asking import PlayerRecord, awaits_reveal
from balance.engine.choosers import with_mistakes
from balance.engine.trail import Trail, given_answer, retrace
from balance.kit.chance import below, choice_bits
from balance.kit.core.primitives import call, mix, record_at
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.state import MAX_MOVES, MAX_SEATS, BaseTable, Moves
from balance.players.search.simulation import Simulation, branch, is_on_the_way, place_of, simulate
from balance.players.search.solver import Solver, worth_of

MAX_BUDGET = 1_000_000
NODES_A_SIMULATION = 2
_MAX_DEPTH = 64
NO_NODE = -1
_TRUSTED_VISITS = 48
_ROUNDS_TO_ONE_EXPLORING = 6
_EXPLORATION = 0.5
_FEWEST_ROUNDS = 8
_PATIENCE = 10
"""No move is dropped before this part of its even share of the budget is spent."""
_DROP_ERRORS = 1.5
_SMALLEST_GAIN = 0.005


class Node(Record):
    move = field(Wide)
    seat = field(int)
    first_child = field(int)
    sibling = field(int)
    visits = field(int)
    available = field(int)
    wins = field(float)


NODE_SIZE = Node._size


class Candidate(Record):
    """A move at the root, measured against the rollout strategy's own choice on the same deals."""

    move = field(Wide)
    node = field(int)
    live = wins_at_once = field(bool)
    rounds = field(int)
    gain = field(float)
    gain_squared = field(float)


class Search(Record):
    """A searcher's settings and working space."""

    budget = for_each_move = field(int)
    """It has whichever comes to more."""
    caution = field(float)
    simulation = field(Simulation)
    solver = field(Solver)
    descender = field(Wide)
    rollout = field(Wide)
    nodes = field(Wide)
    node_room = field(int)
    for_payoff = is_in_the_open = field(bool)

    allowed = field(int)
    """Simulations for this choice."""
    floor = span = field(float)
    """The range of results that counts as a loss up to a win: for a payoff, two deviations wide."""
    results = total = total_squared = field(float)
    node_count = field(int)
    exploring = field(bool)
    forced = field(int)
    key = field(Wide)
    depth = field(int)
    path = row(int, _MAX_DEPTH)
    candidates = row(Candidate, MAX_MOVES)


def _node(search: Search, index: int) -> Node:
    return record_at(Node, search.nodes + NODE_SIZE * index)


def _new_node(search: Search, move: int, seat: int, sibling: int) -> int:
    node = _node(search, search.node_count)
    node.move, node.seat, node.first_child, node.sibling = move, seat, NO_NODE, sibling
    node.visits, node.available, node.wins = 0, 0, 0.0
    search.node_count += 1
    return search.node_count - 1


def _child(search: Search, parent: Node, move: int, seat: int) -> int:
    """The node for a move, made if there is room."""
    index = parent.first_child
    while index != NO_NODE:
        node = _node(search, index)
        if node.move == move and node.seat == seat:
            return index
        index = node.sibling
    if search.node_count == search.node_room:
        return NO_NODE
    parent.first_child = _new_node(search, move, seat, parent.first_child)
    return parent.first_child


def _leave_tree(search: Search) -> None:
    for seat in range(MAX_SEATS):
        search.simulation.match.seated[seat] = search.rollout


def _habit(search: Search, rules: int, table: int, moves: int) -> int:
    """The rollout strategy's move."""
    return call(record_at(PlayerRecord, search.rollout).choose, rules, table, moves, search.rollout)


def descend(rules: int, table: int, moves_address: int, who: int) -> int:
    """Chooses for every seat while a simulation is inside the tree."""
    search = record_at(Search, record_at(PlayerRecord, who).workspace)
    if is_on_the_way(search.simulation, record_at(BaseTable, table)):
        return place_of(given_answer(record_at(BaseTable, table)), record_at(Moves, moves_address))
    if search.depth and awaits_reveal(record_at(BaseTable, table)):
        # In the tree, this seat's choice would follow from a commitment that it cannot see.
        _leave_tree(search)
        return _habit(search, rules, table, moves_address)
    if search.depth == 0:
        branch(search.simulation, record_at(BaseTable, table), search.key)
        chosen = place_of(search.candidates[search.forced].move, record_at(Moves, moves_address))
        node = search.candidates[search.forced].node
    else:
        habit = _habit(search, rules, table, moves_address)
        seat, moves = record_at(BaseTable, table).seat, record_at(Moves, moves_address)
        chosen, node = _select(
            search, _node(search, search.path[search.depth - 1]), moves, seat, habit
        )
    if node != NO_NODE:
        search.path[search.depth] = node
        search.depth += 1
    if (
        node == NO_NODE
        or search.depth == _MAX_DEPTH
        or _node(search, node).visits < _TRUSTED_VISITS
    ):
        _leave_tree(search)
    return chosen


def _select(search: Search, parent: Node, moves: Moves, seat: int, habit: int) -> tuple[int, int]:
    """Among the moves that are legal in this deal: UCB when exploring, else the safest best."""
    chosen, chosen_node, best = habit, NO_NODE, -math.inf
    for index in range(moves.count):
        child = _child(search, parent, moves.packed[index], seat)
        if child == NO_NODE:
            return habit, NO_NODE
        node = _node(search, child)
        node.available += 1
        wins = (node.wins - search.floor * node.visits) / search.span
        average, error = (wins + 0.5) / (node.visits + 1), 1 / math.sqrt(node.visits + 1)
        if search.exploring:
            promise = average + _EXPLORATION * math.sqrt(math.log(node.available)) * error
        else:
            promise = average + (error if index == habit else -error)
        if promise > best:
            chosen, chosen_node, best = index, child, promise
    return chosen, chosen_node


def play_out(search: Search, true_table: int, key: int, candidate: int) -> float:
    """What the searcher gets from one game played on from a fresh deal."""
    match, seat = search.simulation.match, record_at(BaseTable, true_table).seat
    search.forced, search.key, search.depth = candidate, key, 0
    simulate(search.simulation, true_table, search.descender)
    for step in range(search.depth):
        node = _node(search, search.path[step])
        node.visits += 1
        node.wins += match.stakes[node.seat]
    if search.for_payoff:
        _fit_range(search, match.stakes[seat])
    return match.stakes[seat]


def _fit_range(search: Search, result: float) -> None:
    search.results += 1
    search.total += result
    search.total_squared += result * result
    mean = search.total / search.results
    search.span = 2 * math.sqrt(max(search.total_squared / search.results - mean * mean, 0)) or 1.0
    search.floor = mean - search.span / 2


def _gain_bound(candidate: Candidate, errors: float, span: float) -> float:
    """Its mean gain, moved by some standard errors. A quarter of a game guards a thin sample."""
    mean = candidate.gain / candidate.rounds
    spread = candidate.gain_squared - candidate.gain * mean + 0.25 * span * span
    return (mean + errors * math.sqrt(spread) / candidate.rounds) / span


def _record(candidate: Candidate, gain: float, fewest_rounds: int, span: float) -> None:
    candidate.rounds += 1
    candidate.gain += gain
    candidate.gain_squared += gain * gain
    is_new = candidate.rounds < fewest_rounds
    candidate.live = is_new or _gain_bound(candidate, _DROP_ERRORS, span) > _SMALLEST_GAIN


def _play_round(search: Search, table: int, key: int, count: int, habit: int, room: int) -> int:
    """Try the habitual move and each live rival on one deal. Returns the simulations used."""
    usual, used = play_out(search, table, key, habit), 1
    # With more moves than budget, which are tried first must not depend on their order.
    first = below(key, count)
    for offset in range(count):
        index = (first + offset) % count
        candidate = search.candidates[index]
        if candidate.live and used < room:
            result = play_out(search, table, key, index)
            ended = record_at(BaseTable, search.simulation.match.table)
            is_at_once = ended.turns == record_at(BaseTable, table).turns
            candidate.wins_at_once &= result >= 1 and is_at_once
            used += 1
            if not search.exploring:
                fewest = max(_FEWEST_ROUNDS, search.allowed // (_PATIENCE * count))
                _record(candidate, result - usual, fewest, search.span)
    return used


def _solve(search: Search, table: int, moves: Moves, habit: int) -> bool:
    """Whether it has found a sure win, or else what every move is worth. Ratings have those."""
    solver, last = search.solver, search.simulation.count + search.allowed
    solver.attempt += 1
    for index in range(moves.count):
        moves.ratings[index] = math.nan
    for offset in range(moves.count):
        index = (habit + offset) % moves.count
        moves.ratings[index] = worth = worth_of(solver, table, moves.packed[index], last)
        if worth != worth or worth >= solver.most:
            return worth == worth
    # A rival who cannot see all may be fooled by a move that loses to one who can.
    return search.is_in_the_open


def _best_solved(moves: Moves, habit: int) -> int:
    chosen = habit
    for offset in range(moves.count):
        index = (habit + offset) % moves.count
        chosen = index if moves.ratings[index] > moves.ratings[chosen] else chosen
    return chosen


def _try_moves(search: Search, table: int, count: int, habit: int, bits: int) -> None:
    spent, used, rounds = 0, 2, 0
    while search.allowed - spent > 1 and used > 1:
        rounds += 1
        search.exploring = rounds > _TRUSTED_VISITS and rounds % _ROUNDS_TO_ONE_EXPLORING == 0
        used = _play_round(
            search, table, mix(bits, 1 + rounds), count, habit, search.allowed - spent
        )
        spent += used


def _clearly_best(search: Search, count: int, habit: int) -> int:
    # The more rivals there are, the likelier it is that one was merely lucky.
    errors = search.caution * math.sqrt(1 + math.log(max(count - 1, 1)))
    chosen, best = habit, 0.0
    for index in range(count):
        candidate = search.candidates[index]
        if candidate.rounds >= _FEWEST_ROUNDS:
            if candidate.wins_at_once and candidate.gain > 0:
                return index
            if _gain_bound(candidate, -errors, search.span) > best:
                chosen, best = index, _gain_bound(candidate, -errors, search.span)
    return chosen


def start_from(search: Search, rules: int, table: int) -> None:
    if record_at(BaseTable, table)._trail == 0:
        raise ValueError("a player that looks ahead needs a game that keeps a trail")
    retrace(search.simulation.trail, record_at(Trail, record_at(BaseTable, table)._trail))
    search.simulation.match.rules, search.node_count = rules, 0


def choose(rules: int, table: int, moves_address: int, who: int) -> int:
    player = record_at(PlayerRecord, who)
    search, moves = record_at(Search, player.workspace), record_at(Moves, moves_address)
    habit = _habit(search, rules, table, moves_address)
    seat, bits = record_at(BaseTable, table).seat, choice_bits(record_at(BaseTable, table))
    start_from(search, rules, table)
    search.allowed = min(max(search.budget, search.for_each_move * moves.count), MAX_BUDGET)
    search.floor, search.span = 0.0, 1.0
    search.results = search.total = search.total_squared = 0.0
    is_solved = _solve(search, table, moves, habit)
    first = _best_solved(moves, habit) if is_solved else habit
    for index in range(moves.count):
        candidate = search.candidates[index]
        has_room = search.node_count < search.node_room
        candidate.node = (
            _new_node(search, moves.packed[index], seat, NO_NODE) if has_room else NO_NODE
        )
        candidate.move, candidate.live, candidate.rounds = moves.packed[index], index != first, 0
        candidate.gain, candidate.gain_squared = 0.0, 0.0
        candidate.wins_at_once = not search.for_payoff
        # Among moves that are as good with best play, one may still do better against mistakes.
        if is_solved and not moves.ratings[first] == moves.ratings[index] < search.solver.most:
            candidate.live = False
    _try_moves(search, table, moves.count, first, bits)
    usual = moves.ratings[habit]
    for index in range(moves.count):
        candidate = search.candidates[index]
        gain = candidate.gain / max(candidate.rounds, 1)
        is_untried = candidate.rounds == 0 and index != habit
        unsolved = math.nan if is_untried else gain
        moves.ratings[index] = moves.ratings[index] - usual if is_solved else unsolved
    chosen = _clearly_best(search, moves.count, first)
    return with_mistakes(chosen, moves.count, bits, player.mistakes)
