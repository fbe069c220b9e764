"""The one loop that plays every game. It runs compiled, or as it stands."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from balance.engine.asking import Decide, Match, PlayerRecord, ask_the_player
from balance.engine.memory import Memories, forget
from balance.engine.steps import steps_of
from balance.engine.trail import begin_step
from balance.kit.chance import redraw_streams, start_streams
from balance.kit.core.primitives import (
    address_of,
    apart,
    constant_at,
    float_at,
    floats_at,
    ints_at,
    rarely,
    record_at,
    until_stopped,
    wipe,
)
from balance.kit.core.records import Record, field, row
from balance.kit.core.shapes import Wide
from balance.kit.draws import Journal, close_journal, open_journal
from balance.kit.game import Game
from balance.kit.state import MAX_SEATS, BaseTable, End, Milestone, note

MAX_METRICS = 64
_PATHS = 2**52 - 47
Entry = Callable[[int, int, int, int], int]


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
    journal = trail = field(Wide)
    redraw = kept_sources = field(Wide)
    """With `redraw`, all luck is new but that of these sources, which are bits."""
    gifts = row(int, 2)
    move_filter = field(Wide)
    results = field(Wide)
    metric_count = field(int)
    metric_offsets = metric_strides = row(int, MAX_METRICS)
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
    table._journal, table._match, table._trail = schedule.journal, address_of(match), schedule.trail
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
        offset = schedule.metric_offsets[index] + seat * schedule.metric_strides[index]
        results[(Column.FIRST_METRIC + index) * rows + here] = float_at(address_of(table) + offset)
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


def make_loop(game: Game, decide: Decide = ask_the_player, table: Any = None) -> Entry:
    """The function of (match, schedule) that plays this game. With no schedule, it plays on."""
    Rules, Table, begin, step, finish = steps_of(game, decide, table)
    score, store_names = game.score, _naming(game)

    def play_steps(match: Match, rules: Any, table: Any) -> None:
        while table.end == End.LIVE and not rarely(match.stop):
            if rarely(table._trail):
                begin_step(table)
            step(rules, table)

    def play_on(match: Match) -> None:
        rules, table = constant_at(Rules, match.rules), record_at(Table, match.table)
        until_stopped(play_steps, (match, rules, table))
        if not match.stop:
            apart(finish, (match, rules, table))

    def keep_results(match: Match, schedule: Schedule, rules: Any, table: Any) -> None:
        if schedule.journal:
            close_journal(record_at(Journal, schedule.journal), match.stakes)
        players = schedule.players
        for seat in range(players):
            _store_result(match, schedule, table, players, seat, score(rules, table, seat))
            store_names(schedule, rules, table, seat)

    def play_schedule(match: Match, schedule: Schedule) -> None:
        table, players = record_at(Table, match.table), schedule.players
        while schedule.done < schedule.count and not match.stop:
            subject = _start_game(match, schedule, table, players)
            rules = constant_at(Rules, match.rules)
            apart(begin, (rules, table, subject, schedule.gifts))
            play_on(match)
            apart(keep_results, (match, schedule, rules, table))
            schedule.done += 1

    def enter(match_address: int, schedule: int, _third: int, _fourth: int) -> int:
        match = record_at(Match, match_address)
        if schedule:
            play_schedule(match, record_at(Schedule, schedule))
        else:
            play_on(match)
        return 0

    return enter


def make_redeal(game: Game) -> Entry:
    """The function of (rules, table, seat) that deals afresh what the seat cannot see."""
    Rules, Table, *_ = steps_of(game, ask_the_player)
    redeal = game.redeal

    def deal_afresh(rules: int, table: int, seat: int, _fourth: int) -> int:
        redeal(constant_at(Rules, rules), record_at(Table, table), seat)
        return 0

    return deal_afresh
