"""Information-set Monte Carlo tree search, for any game (Cowling, Powley and Whitehouse 2012).

Each simulation has the game's own loop follow the trail back to the question, with `descend`
choosing for every seat. That first deals afresh what the searcher cannot see, with new random
streams. So this file is compiled once and knows no game.

Three things make small budgets useful. The root's moves are tried on the same fresh deals, so
their differences are not drowned in luck. At every node the rollout strategy's own move is kept
unless another is clearly better. And only some rounds explore below the root: those feed the tree
but not the root's comparison, which a deliberate bad move further down would tilt.
"""

import math

from balance.engine.asking import Match, PlayerRecord, awaits_reveal, forget_commitments
from balance.engine.choosers import with_mistakes
from balance.engine.loop import Task
from balance.engine.memory import Memories, copy_seat, forget
from balance.engine.trail import NO_ANSWER, Copier, Trail, given_answer, retrace
from balance.kit.chance import below, choice_bits
from balance.kit.core.primitives import address_of, call, mix, record_at
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.state import MAX_MOVES, MAX_SEATS, MAX_SOURCES, BaseTable, Moves, forget_secrets

MAX_BUDGET = 1_000_000
NODES_A_SIMULATION = 2
_MAX_DEPTH = 64
_NONE = -1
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
    live = field(bool)
    rounds = field(int)
    gain = field(float)
    gain_squared = field(float)


class Search(Record):
    """A searcher's settings and working space."""

    budget = field(int)
    caution = field(float)
    loop = field(Wide)
    copier = field(Copier)
    trail = field(Trail)
    descender = field(Wide)
    rollout = field(Wide)
    match = field(Match)
    nodes = field(Wide)
    node_room = field(int)
    simulations = field(Wide)
    for_payoff = field(bool)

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
    node.move, node.seat, node.first_child, node.sibling = move, seat, _NONE, sibling
    node.visits, node.available, node.wins = 0, 0, 0.0
    search.node_count += 1
    return search.node_count - 1


def _child(search: Search, parent: Node, move: int, seat: int) -> int:
    """The node for a move, made if there is room."""
    index = parent.first_child
    while index != _NONE:
        node = _node(search, index)
        if node.move == move and node.seat == seat:
            return index
        index = node.sibling
    if search.node_count == search.node_room:
        return _NONE
    parent.first_child = _new_node(search, move, seat, parent.first_child)
    return parent.first_child


def _leave_tree(search: Search) -> None:
    for seat in range(MAX_SEATS):
        search.match.seated[seat] = search.rollout


def _habit(search: Search, rules: int, table: int, moves: int) -> int:
    """The rollout strategy's move."""
    return call(record_at(PlayerRecord, search.rollout).choose, rules, table, moves, search.rollout)


def _branch(search: Search, table: BaseTable, moves: Moves) -> int:
    """At the question itself. Gives the place of the move that is being tried."""
    table.chance_key, table.choice_key, table._trail = mix(search.key, 0), mix(search.key, 1), 0
    forget_commitments(table)
    for source in range(MAX_SOURCES):
        table.draws[source] = 0
    forget_secrets(table, table.seat)
    call(search.loop, Task.REDEAL, address_of(search.match), table.seat, 0)
    return _place_of(search.candidates[search.forced].move, moves)


def _place_of(move: int, moves: Moves) -> int:
    for index in range(moves.count):
        if moves.packed[index] == move:
            return index
    raise ValueError("the same choices did not lead to the same question")


def descend(rules: int, table: int, moves_address: int, who: int) -> int:
    """Chooses for every seat while a simulation is inside the tree."""
    search = record_at(Search, record_at(PlayerRecord, who).workspace)
    if (
        record_at(BaseTable, table)._trail
        and given_answer(record_at(BaseTable, table)) != NO_ANSWER
    ):
        return _place_of(given_answer(record_at(BaseTable, table)), record_at(Moves, moves_address))
    if search.depth and awaits_reveal(record_at(BaseTable, table)):
        # In the tree, this seat's choice would follow from a commitment that it cannot see.
        _leave_tree(search)
        return _habit(search, rules, table, moves_address)
    if search.depth == 0:
        chosen = _branch(search, record_at(BaseTable, table), record_at(Moves, moves_address))
        node = search.candidates[search.forced].node
    else:
        habit = _habit(search, rules, table, moves_address)
        seat, moves = record_at(BaseTable, table).seat, record_at(Moves, moves_address)
        chosen, node = _select(
            search, _node(search, search.path[search.depth - 1]), moves, seat, habit
        )
    if node != _NONE:
        search.path[search.depth] = node
        search.depth += 1
    if node == _NONE or search.depth == _MAX_DEPTH or _node(search, node).visits < _TRUSTED_VISITS:
        _leave_tree(search)
    return chosen


def _select(search: Search, parent: Node, moves: Moves, seat: int, habit: int) -> tuple[int, int]:
    """Among the moves that are legal in this deal: UCB when exploring, else the safest best."""
    chosen, chosen_node, best = habit, _NONE, -math.inf
    for index in range(moves.count):
        child = _child(search, parent, moves.packed[index], seat)
        if child == _NONE:
            return habit, _NONE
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


def _simulate(search: Search, true_table: int, key: int, candidate: int) -> float:
    """What the searcher gets from one game played on from a fresh deal."""
    match, true = search.match, record_at(BaseTable, true_table)
    search.copier.copy(match.table, record_at(Trail, true._trail).start)
    table, seat = record_at(BaseTable, match.table), true.seat
    table.log, table._journal, table._memories = 0, 0, match.memories
    table._match, table._trail, search.trail.count = address_of(match), address_of(search.trail), 0
    # It takes its own memory along. The others start blank, as it cannot know theirs.
    memories = record_at(Memories, match.memories)
    forget(memories, MAX_SEATS)
    if true._memories:
        copy_seat(memories, record_at(Memories, true._memories), seat)
    for each in range(MAX_SEATS):
        match.seated[each] = search.descender
    search.forced, search.key, search.depth = candidate, key, 0
    call(search.loop, Task.PLAY_ON, address_of(match), 0, 0)
    for step in range(search.depth):
        node = _node(search, search.path[step])
        node.visits += 1
        node.wins += match.stakes[node.seat]
    search.simulations += 1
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
    usual, used = _simulate(search, table, key, habit), 1
    # With more moves than budget, which are tried first must not depend on their order.
    first = below(key, count)
    for offset in range(count):
        index = (first + offset) % count
        candidate = search.candidates[index]
        if candidate.live and used < room:
            gain = _simulate(search, table, key, index) - usual
            used += 1
            if not search.exploring:
                fewest = max(_FEWEST_ROUNDS, search.budget // (_PATIENCE * count))
                _record(candidate, gain, fewest, search.span)
    return used


def choose(rules: int, table: int, moves_address: int, who: int) -> int:
    player = record_at(PlayerRecord, who)
    search, moves = record_at(Search, player.workspace), record_at(Moves, moves_address)
    habit = _habit(search, rules, table, moves_address)
    seat, bits = record_at(BaseTable, table).seat, choice_bits(record_at(BaseTable, table))
    search.match.rules, search.node_count = rules, 0
    if record_at(BaseTable, table)._trail == 0:
        raise ValueError("a player that looks ahead needs a game that keeps a trail")
    retrace(search.trail, record_at(Trail, record_at(BaseTable, table)._trail))
    search.floor, search.span = 0.0, 1.0
    search.results = search.total = search.total_squared = 0.0
    for index in range(moves.count):
        candidate = search.candidates[index]
        has_room = search.node_count < search.node_room
        candidate.node = _new_node(search, moves.packed[index], seat, _NONE) if has_room else _NONE
        candidate.move, candidate.live, candidate.rounds = moves.packed[index], index != habit, 0
        candidate.gain, candidate.gain_squared = 0.0, 0.0
    spent, used, rounds = 0, 2, 0
    while search.budget - spent > 1 and used > 1:
        rounds += 1
        search.exploring = rounds > _TRUSTED_VISITS and rounds % _ROUNDS_TO_ONE_EXPLORING == 0
        key = mix(bits, 1 + rounds)
        used = _play_round(search, table, key, moves.count, habit, search.budget - spent)
        spent += used
    # The more rivals there are, the likelier it is that one was merely lucky.
    errors = search.caution * math.sqrt(1 + math.log(max(moves.count - 1, 1)))
    chosen, best = habit, 0.0
    for index in range(moves.count):
        candidate = search.candidates[index]
        is_untried = candidate.rounds == 0 and index != habit
        moves.ratings[index] = math.nan if is_untried else candidate.gain / max(candidate.rounds, 1)
        if (
            candidate.rounds >= _FEWEST_ROUNDS
            and _gain_bound(candidate, -errors, search.span) > best
        ):
            chosen, best = index, _gain_bound(candidate, -errors, search.span)
    return with_mistakes(chosen, moves.count, bits, player.mistakes)
