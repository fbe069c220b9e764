"""The one loop that plays every game. It runs compiled, or as it stands."""

from collections.abc import Callable
from enum import IntEnum
from types import FunctionType
from typing import Any, NamedTuple, cast

from balance.compiler.reach import Reach
from balance.engine.memory import Memories, forget
from balance.engine.simultaneous import Make, all_at_once
from balance.kit.chance import below, choice_bits, redraw_streams, start_streams
from balance.kit.core.primitives import (
    address_of,
    call,
    constant_at,
    floats_at,
    ints_at,
    rarely,
    record_at,
    wipe,
    wrapped,
)
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.draws import (
    Journal,
    close_journal,
    disown_draws,
    ignore_draws,
    mark_drawn,
    notice_draws,
    open_journal,
)
from balance.kit.game import Game
from balance.kit.phases import Reveal, Step, by_phase
from balance.kit.state import (
    CARD_SHIFT,
    KIND_MASK,
    MAX_MOVES_A_TURN,
    MAX_SEATS,
    NO_CARD,
    PART_MASK,
    BaseTable,
    End,
    Milestone,
    Moves,
    note,
)
from balance.kit.winning import win_alone, win_in_teams, win_together

MAX_PARAMETERS = 64
MAX_METRICS = 64
NO_LEGAL_MOVE = "the game is not over, but there is no legal move"
_PATH_FACTOR, _PATHS = 1_000_003, 2**52 - 47
Entry = Callable[[int, int, int, int], int]


class Task(IntEnum):
    PLAY_SCHEDULE = 0
    REDEAL = 1
    PLAY_ON = 2


class Column(IntEnum):
    """The results of one seat. The game's metrics follow, and then the cards dealt."""

    SCORE = 0
    WIN = 1
    TURNS = 2
    END = 3
    PATH = 4
    """A hash of the moves made, which tells one game from another with the same result."""
    ROLE = 5
    ENDING = 6
    FIRST_METRIC = 7


class PlayerRecord(Record):
    """`choose` is the address of a function of (rules, table, moves, player) that picks a move."""

    choose = field(Wide)
    indifferent = field(bool)
    """Set by a chooser that ties every move, so that the loop can make its draw without a call."""
    mistakes = field(float)
    parameters = row(float, MAX_PARAMETERS)
    inner = field(Wide)
    workspace = field(Wide)


class Match(Record):
    """One table and who sits at it. Fields of type `Wide` that name things hold addresses."""

    rules = field(Wide)
    table = field(Wide)
    moves = field(Wide)
    memories = field(Wide)
    seated = row(Wide, MAX_SEATS)
    wins = stakes = row(float, MAX_SEATS)
    """`stakes` is what each seat has played for: its win, or else its score."""
    path = field(Wide)
    choosing = field(bool)
    stop = field(bool)


Decide = Callable[[Match, Any, Any], int]
"""The mover's choice, packed, given the rules and the table."""


class Schedule(Record):
    """Games to play, each a deal, a seating and the seat under experiment."""

    seed = field(Wide)
    count = field(Wide)
    done = field(Wide)
    games = field(Wide)
    players = field(int)
    seatings = field(Wide)
    """Each is the address of its rules, and then that of each seat's player."""
    log = field(Wide)
    journal = field(Wide)
    redraw = kept_sources = field(Wide)
    """With `redraw`, all luck is new but that of these sources, which are bits."""
    gifts = row(int, 2)
    move_filter = field(Wide)
    results = field(Wide)
    metric_count = field(int)
    metric_offsets = row(int, MAX_METRICS)
    dealt_width = most_dealt = field(int)
    """The room for a seat's dealt cards, and the most that any had."""


def _start_game(match: Match, schedule: Schedule, table: BaseTable, players: int) -> int:
    """Clear the table and seat the players. Returns the seat under experiment."""
    planned = ints_at(schedule.games + 24 * schedule.done, 3)
    deal, subject = planned[0], planned[2]
    seating = ints_at(schedule.seatings + 8 * (1 + players) * planned[1], 1 + players)
    match.rules, match.path = seating[0], 0
    wipe(table)
    start_streams(table, schedule.seed, deal)
    if rarely(schedule.redraw):
        redraw_streams(table, schedule.kept_sources)
    table.log, table._memories = schedule.log, match.memories
    table._journal = schedule.journal
    if schedule.journal:
        open_journal(record_at(Journal, schedule.journal), deal, players)
    forget(record_at(Memories, match.memories), players)
    note(table, Milestone.GAME, 0)
    for seat in range(players):
        match.seated[seat] = seating[1 + seat]
    if schedule.move_filter:
        record_at(PlayerRecord, schedule.move_filter).inner = match.seated[subject]
        match.seated[subject] = schedule.move_filter
    return subject


def _store_result(
    match: Match, schedule: Schedule, table: BaseTable, players: int, seat: int, score: int
) -> None:
    rows = schedule.count * players
    first_dealt = Column.FIRST_METRIC + schedule.metric_count
    results = floats_at(schedule.results, rows * (first_dealt + schedule.dealt_width))
    here = schedule.done * players + seat
    results[Column.SCORE * rows + here] = score
    results[Column.WIN * rows + here] = match.wins[seat]
    results[Column.TURNS * rows + here] = table.turns
    results[Column.END * rows + here] = table.end
    results[Column.PATH * rows + here] = match.path % _PATHS
    for index in range(schedule.metric_count):
        by_seat = floats_at(address_of(table) + schedule.metric_offsets[index], MAX_SEATS)
        results[(Column.FIRST_METRIC + index) * rows + here] = by_seat[seat]
    dealt = table.dealt[seat]
    schedule.most_dealt = max(schedule.most_dealt, len(dealt))
    for index in range(min(len(dealt), schedule.dealt_width)):
        results[(first_dealt + index) * rows + here] = dealt[index]


def _naming(game: Game) -> Callable[[Schedule, Any, Any, int], None]:
    """Stores a seat's role and the game's ending, where the game has names for them."""
    role, ending = game.role or _role_by_seat, game.ending or _no_ending
    roles, endings = len(game.roles) or MAX_SEATS, len(game.endings) or 1

    def store_names(schedule: Schedule, rules: Any, table: Any, seat: int) -> None:
        rows = schedule.count * schedule.players
        results = floats_at(schedule.results, rows * Column.FIRST_METRIC)
        here, is_finished = schedule.done * schedule.players + seat, table.end == End.FINISHED
        own, how = role(rules, table, seat), ending(rules, table) if is_finished else 0
        if rarely(not (0 <= own < roles and 0 <= how < endings)):
            raise ValueError("role and ending must give a place among their names, counted from 0")
        results[Column.ROLE * rows + here], results[Column.ENDING * rows + here] = own, how

    return store_names if game.roles or game.endings else _no_names


def _role_by_seat(_rules: Any, _table: Any, seat: int) -> int:
    return seat


def _no_ending(_rules: Any, _table: Any) -> int:
    return 0


def _no_names(_schedule: Schedule, _rules: Any, _table: Any, _seat: int) -> None:
    """The game has neither roles nor endings."""


def _asking_the_player(offer: Step) -> Decide:
    def decide(match: Match, rules: Any, table: Any) -> int:
        moves = record_at(Moves, match.moves)
        moves.count = 0
        offer(rules, table, moves)
        move = _chosen(match, table, moves)
        if rarely(table.log) and moves.count > 1:
            note(table, Milestone.CHOICE, table.seat, NO_CARD, moves.count, move & KIND_MASK)
        return move

    return decide


def _chosen(match: Match, table: BaseTable, moves: Moves) -> int:
    if moves.count <= 1:
        if rarely(moves.count == 0):
            raise ValueError(NO_LEGAL_MOVE)
        return moves.packed[0]
    player = match.seated[table.seat]
    if record_at(PlayerRecord, player).indifferent:
        return moves.packed[below(choice_bits(table), moves.count)]
    match.choosing = True
    choose = record_at(PlayerRecord, player).choose
    chosen = call(choose, match.rules, match.table, match.moves, player)
    match.choosing = False
    return moves.packed[chosen]


def _noting_plays(game: Game) -> Callable[[BaseTable, int], None]:
    """Logs which cards are played, where the game's own events do not say."""
    kinds = tuple(map(int, game.card_moves))

    def note_play(table: BaseTable, move: int) -> None:
        if rarely(table.log) and move & KIND_MASK in kinds:
            note(table, Milestone.PLAYS, table.seat, move >> CARD_SHIFT & PART_MASK)

    return note_play if kinds and not game.played_events else _note_nothing


def _note_nothing(_table: BaseTable, _move: int) -> None:
    """The game says, or has no moves that play a card."""


def _noticing_draws(game: Game) -> Callable[[BaseTable, int], None]:
    reveals = (reveal for phase in game.each_phase.values() for reveal in phase[2:])
    steps = (game.setup, game.start_turn, game.apply, *reveals)
    reached = (Reach(cast(FunctionType, step), through_classes=False).functions for step in steps)
    return ignore_draws if any(mark_drawn in each for each in reached) else notice_draws


def _leave_draws(_table: BaseTable) -> None:
    """The rules mark their own."""


class Steps(NamedTuple):
    """The parts of a game's course. The loop runs them, and a `Position` takes one at a time."""

    next_turn: Callable[[Any, Any], None]
    makes: dict[int, Make]
    """For each phase, the step that makes a packed move."""
    finish: Callable[[Match, Any, Any], None]


def steps_of(game: Game) -> Steps:
    Move, start_turn, note_play = game.move, game.start_turn, _noting_plays(game)
    score, standing, notice = game.score, game.standing or game.score, _noticing_draws(game)
    judge = (
        win_in_teams if game.teams else win_together if game.outcome == "together" else win_alone
    )
    for_payoff = game.outcome == "payoff"
    disown = disown_draws if notice is notice_draws else _leave_draws

    def note_scores(rules: Any, table: Any) -> None:
        if rarely(table.log):
            for seat in range(rules.players):
                note(table, Milestone.SCORE, seat, NO_CARD, score(rules, table, seat), table.turns)

    def next_turn(rules: Any, table: Any) -> None:
        if rarely(table.turns >= rules.max_turns):
            table.end = End.CAPPED
            return
        note_scores(rules, table)
        table.turns += 1
        table.moves_this_turn = 0
        table.in_turn = True
        note(table, Milestone.TURN, table.seat, NO_CARD, table.turns)
        if table._journal:
            for seat in range(rules.players):
                record_at(Journal, table._journal).scores[seat] = int(score(rules, table, seat))
        mover = table.seat
        start_turn(rules, table)
        notice(table, mover)

    def making(_offer: Step, apply: Step, reveal: Reveal | None = None) -> Make:
        def carry_out(rules: Any, table: Any, move: int) -> None:
            note_play(table, move)
            mover = table.seat
            apply(rules, table, Move(rules, table, move))
            notice(table, mover)

        def show_all(rules: Any, table: Any) -> None:
            revealing(rules, table)
            disown(table)

        revealing = cast(Reveal, reveal)
        act = all_at_once(carry_out, show_all) if reveal else carry_out

        def make(rules: Any, table: Any, move: int) -> None:
            table.moves_this_turn += 1
            act(rules, table, move)
            too_long = rarely(table.moves_this_turn >= MAX_MOVES_A_TURN)
            if too_long and table.in_turn and table.end == End.LIVE:
                table.end = End.CAPPED

        return make

    def finish(match: Match, rules: Any, table: Any) -> None:
        if rarely(not End.FINISHED <= table.end <= End.CAPPED):
            raise ValueError("table.end must be End.FINISHED or End.STALLED")
        note_scores(rules, table)
        for seat in range(rules.players):
            match.wins[seat] = standing(rules, table, seat)
        judge(rules, match.wins, table.end)
        for seat in range(rules.players):
            match.stakes[seat] = score(rules, table, seat) if for_payoff else match.wins[seat]

    return Steps(next_turn, {k: making(*each) for k, each in game.each_phase.items()}, finish)


def require_mover(rules: Any, table: BaseTable) -> None:
    if rarely(not 0 <= table.seat < rules.players):
        raise ValueError("the turn has passed to a seat where nobody sits. Seats count from 0")


def _one_move(decide: Decide, make: Make) -> Step:
    def one_move(rules: Any, table: Any, match: Match) -> None:
        move = decide(match, rules, table)
        match.path = wrapped(match.path * _PATH_FACTOR + move + 1)
        make(rules, table, move)

    return one_move


def make_loop(game: Game, deciding: Callable[[Step], Decide] = _asking_the_player) -> Entry:
    """The function of (task, match, schedule or seat, unused) that plays this game."""
    Rules, Table = game.rules, game.table
    setup, give, redeal, score = game.setup, game.give, game.redeal, game.score
    (next_turn, makes, finish), notice = steps_of(game), _noticing_draws(game)
    store_names = _naming(game)
    # With phases, one branch leads to both the offer and what follows from the choice.
    moves = {k: _one_move(deciding(each[0]), makes[k]) for k, each in game.each_phase.items()}
    next_move = by_phase(moves) if game.phases else moves[0]

    def play_on(match: Match) -> None:
        rules, table = constant_at(Rules, match.rules), record_at(Table, match.table)
        while table.end == End.LIVE:
            if rarely(match.stop):
                return
            if not table.in_turn:
                next_turn(rules, table)
            while table.in_turn and table.end == End.LIVE:
                require_mover(rules, table)
                next_move(rules, table, match)
        finish(match, rules, table)

    def play_schedule(match: Match, schedule: Schedule) -> None:
        table, players = record_at(Table, match.table), schedule.players
        while schedule.done < schedule.count and not match.stop:
            subject = _start_game(match, schedule, table, players)
            rules = constant_at(Rules, match.rules)
            setup(rules, table)
            for gift in schedule.gifts:
                if gift:
                    give(rules, table, subject, gift)
            notice(table, 0)  # Every shuffle is fresh, so what setup dealt is nobody's draw.
            play_on(match)
            if schedule.journal:
                close_journal(record_at(Journal, schedule.journal), match.stakes)
            for seat in range(players):
                _store_result(match, schedule, table, players, seat, score(rules, table, seat))
                store_names(schedule, rules, table, seat)
            schedule.done += 1

    def enter(task: int, match_address: int, detail: int, _unused: int) -> int:
        match = record_at(Match, match_address)
        if task == Task.PLAY_SCHEDULE:
            play_schedule(match, record_at(Schedule, detail))
        elif task == Task.REDEAL:
            redeal(constant_at(Rules, match.rules), record_at(Table, match.table), detail)
        else:
            play_on(match)
        return 0

    return enter
