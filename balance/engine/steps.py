"""A game as steps. Between two, the table is all that there is to it; within one, it may ask."""

import math
from collections.abc import Callable
from enum import IntEnum
from types import FunctionType
from typing import Any, NamedTuple, cast

from balance.compiler.reach import Reach
from balance.engine.asking import Ask, Decide, Match, asking, asking_all, forget_commitments
from balance.kit.core.primitives import apart, rarely, record_at
from balance.kit.declared.binding import bound
from balance.kit.declared.generating import function
from balance.kit.declared.table import OrderChange
from balance.kit.draws import Journal, disown_draws, ignore_draws, mark_drawn, notice_draws
from balance.kit.game import Game, no_gift, no_step
from balance.kit.phases import Reveal, Step, by_phase
from balance.kit.state import NO_CARD, End, Milestone, note, require_mover, seat_after
from balance.kit.winning import win_alone, win_in_teams, win_together

Act = Callable[[Any, Any], None]


class Steps(NamedTuple):
    rules: Any
    table: Any
    """The classes that these functions are to be given."""
    begin: Callable[[Any, Any, int, Any], None]
    """On a blank table, given a seat and the cards that it is to have as gifts."""
    step: Act
    finish: Callable[[Match, Any, Any], None]


class Stage(IntEnum):
    SETUP = 0
    BEFORE_ROUND = 1
    TURN = 2
    AFTER_ROUND = 3


def _noting_scores(game: Game) -> Callable[[Any, Any, int, int], None]:
    score = game.score

    def note_scores(rules: Any, table: Any, event: int, when: int) -> None:
        for seat in range(rules.players):
            note(table, event, seat, NO_CARD, score(rules, table, seat), when)

    return note_scores


def _opening_turns(game: Game, note_any_round: Act = no_step) -> Act:
    score, note_scores = game.score, _noting_scores(game)

    def note_turn(rules: Any, table: Any) -> None:
        note_any_round(rules, table)
        note_scores(rules, table, Milestone.SCORE, table.turns)
        note(table, Milestone.TURN, table.seat, NO_CARD, table.turns + 1)

    def open_turn(rules: Any, table: Any) -> None:
        if rarely(table.log):
            note_turn(rules, table)
        table.turns += 1
        table.moves_this_turn, table.in_turn = 0, True
        if table._journal:
            for seat in range(rules.players):
                record_at(Journal, table._journal).scores[seat] = int(score(rules, table, seat))

    return open_turn


def _leave_draws(_table: Any) -> None:
    """The rules mark their own."""


def _noticing_draws(game: Game) -> Callable[[Any, int], None]:
    reveals = (reveal for phase in game.each_phase.values() for reveal in phase[2:])
    steps = (game.setup, game.start_turn, game.apply, *reveals)
    reached = (Reach(cast(FunctionType, step), through_classes=False).functions for step in steps)
    return ignore_draws if any(mark_drawn in each for each in reached) else notice_draws


def _public_events(game: Game) -> int:
    return sum(1 << event for event in game.public_events)


def _move_by_move(game: Game, ask: Ask) -> tuple[Any, Act]:
    """For `legal_moves` with `apply`, or `phases`: a step starts a turn, or makes one move."""
    Move, setup, start_turn, give = game.move, game.setup, game.start_turn, game.give or no_gift
    note_scores, ask_all, notice = _noting_scores(game), asking_all(ask), _noticing_draws(game)
    disown = disown_draws if notice is notice_draws else _leave_draws

    def note_any_round(rules: Any, table: Any) -> None:
        if table.turns % rules.players == 0:
            note_scores(rules, table, Milestone.ROUND_SCORE, table.turns // rules.players)

    open_turn, public_events = _opening_turns(game, note_any_round), _public_events(game)

    def begin(rules: Any, table: Any, subject: int, gifts: Any) -> None:
        table._public_events = public_events
        setup(rules, table)
        for gift in gifts:
            if gift:
                give(rules, table, subject, gift)
        notice(table, 0)  # Every shuffle is fresh, so what setup dealt is nobody's draw.

    def short_turn(offer: Step, apply: Step, reveal: Reveal | None = None) -> Step:
        def carry_out(rules: Any, table: Any, move: int) -> None:
            mover = table.seat
            apply(rules, table, Move(rules, table, move))
            notice(table, mover)

        def alone(rules: Any, table: Any, _unused: int) -> None:
            carry_out(rules, table, ask(rules, table, offer, None))

        def at_once(rules: Any, table: Any, _unused: int) -> None:
            ask_all(rules, table, offer, None, (1 << rules.players) - 1, True)
            opener = table.seat
            for steps in range(rules.players):
                table.seat = seat = seat_after(rules, opener, steps)
                carry_out(rules, table, table._commitments[seat] - 1)
            forget_commitments(table)
            table.seat = opener
            revealing(rules, table)
            disown(table)

        revealing = cast(Reveal, reveal)
        return at_once if reveal else alone

    turns = {phase: short_turn(*each) for phase, each in game.each_phase.items()}
    next_move = by_phase(turns) if game.phases else turns[0]

    def step(rules: Any, table: Any) -> None:
        if table.in_turn:
            require_mover(table, rules.players)
            next_move(rules, table, 0)
        elif rarely(table.turns >= rules.max_turns):
            table.end = End.CAPPED
        else:
            open_turn(rules, table)
            mover = table.seat
            start_turn(rules, table)
            notice(table, mover)

    return begin, step


def _find_mover(table: Any, is_long: bool) -> bool:
    """Whose turn is next, as `table.seat`. False if the round is over."""
    if table._ends_round:
        return False
    if rarely(table._has_extra_turns):
        for player in table._seats[table._cursor].and_rivals:
            if player._extra_turns:
                player._extra_turns -= 1
                table.seat = player.seat
                return True
    while is_long or table._passed < table._players:
        table._cursor = table._next - 1 if table._next else table._after(table._cursor)
        table._next, table._passed = 0, table._passed + (not is_long)
        player = table._seats[table._cursor]
        if player.is_in and not rarely(player._skipped_turns):
            table.seat = player.seat
            return True
        player._skipped_turns -= player.is_in
        if not table.still_in:
            break
    return False


def _turn_by_turn(game: Game) -> tuple[Any, Act]:
    """For a game with a `turn`: a step is its setup, a turn, or what comes between rounds."""
    assert game.course
    setup, give, whole_round = game.setup, game.give or no_gift, game.round or no_step
    before_round, after_round = game.before_round or no_step, game.after_round or no_step
    note_scores, is_long = _noting_scores(game), game.course.has_long_rounds
    is_plain, flows_on = game.course.is_plain and game.turn is not None, game.course.flows_on
    limit = f"rules.{game.rounds}" if isinstance(game.rounds, str) else game.rounds
    last_round = function("last_round(rules)", [f"return {limit}"], {})

    def round_as_turn(rules: Any, table: Any, _first: Any) -> None:
        whole_round(rules, table)
        table._ends_round = True

    turn = game.turn or round_as_turn
    public_events, remembers_choices = _public_events(game), game.remembers_choices

    def begin(rules: Any, table: Any, subject: int, gifts: Any) -> None:
        table._lay_out(rules)
        table._public_events, table._remembers_choices = public_events, remembers_choices
        table._gifted, table._gifts[0], table._gifts[1] = subject, gifts[0], gifts[1]

    def set_up(rules: Any, table: Any) -> None:
        setup(rules, table)
        for gift in table._gifts:
            if gift:
                give(rules, table, table._gifted, gift)

    def note_round(rules: Any, table: Any) -> None:
        note_scores(rules, table, Milestone.ROUND_SCORE, table.round)
        note(table, Milestone.ROUND, table._first, NO_CARD, table.round + 1)

    def note_any_round(rules: Any, table: Any) -> None:
        if table.seat == 0:
            note_round(rules, table)

    open_turn = _opening_turns(game, note_any_round if is_plain else no_step)

    def between_rounds(act: Act) -> Act:
        def call(rules: Any, table: Any) -> None:
            act(rules, table)  # A designer's may return something, and a routine may not.

        def call_apart(rules: Any, table: Any) -> None:
            apart(call, (rules, table))

        return act if act is no_step else call_apart

    before_round, after_round = between_rounds(before_round), between_rounds(after_round)

    def plain_step(rules: Any, table: Any) -> None:
        if rarely(table._stage == Stage.SETUP):
            apart(set_up, (rules, table))
            table._stage, table.seat = Stage.TURN, 0
        elif rarely(table.turns >= rules.max_turns):
            table.end = End.CAPPED
        else:
            mover = table.seat
            open_turn(rules, table)
            table.round, table._chosen = table.round + (mover == 0), NO_CARD
            turn(rules, table, table._sit(mover))
            table.seat, table.in_turn = seat_after(rules, mover), False

    def close_round(table: Any) -> None:
        table._stage = Stage.AFTER_ROUND
        for player in table._seats:
            player._extra_turns = 0
        if flows_on:
            table._next = table._next or table._after(table._cursor) + 1

    def open_round(rules: Any, table: Any) -> None:
        if flows_on and table._next:
            table._first = table._next - 1
        if rarely(table.log):
            note_round(rules, table)
        table.round += 1
        table._ends_round, table._passed, table.seat = False, 0, table._first
        before_round(rules, table)
        table._cursor, table._next = table._first, table._next or table._first + 1

    def step(rules: Any, table: Any) -> None:
        table._chosen = NO_CARD
        if table._stage == Stage.SETUP:
            apart(set_up, (rules, table))
            table._stage = Stage.BEFORE_ROUND
        elif table._stage == Stage.AFTER_ROUND:
            after_round(rules, table)
            if table._ends_game or table.round == last_round(rules) or not table._bring_back():
                table.end = table.end or End.FINISHED
            table._stage = Stage.BEFORE_ROUND
        elif rarely(max(table.turns, table.round - 1) >= rules.max_turns):
            table.end = End.CAPPED
        else:
            if table._stage == Stage.BEFORE_ROUND:
                open_round(rules, table)
            else:
                open_turn(rules, table)
                turn(rules, table, table._sit(table.seat))
                table.in_turn = False
            table._stage = Stage.TURN
            if not _find_mover(table, is_long):
                close_round(table)

    return begin, plain_step if is_plain else step


def _means_to_ask(game: Game, ask: Ask) -> dict[str, Any]:
    ask_all, as_turns = asking_all(ask), game.turn is None

    def ask_one(table: Any, offer: Any, about: Any) -> int:
        return ask(table._rules, table, offer, about)

    def ask_each(table: Any, offer: Any, about: Any) -> None:
        seats = 0
        for player in table.still_in:
            seats |= 1 << player.seat
        if seats:
            ask_all(table._rules, table, offer, about, seats, as_turns and table.in_turn)
        for player in table._seats:
            player._answer = max(table._commitments[player.seat] - 1, 0)
        table._chosen = NO_CARD
        forget_commitments(table)

    return {"_ask": ask_one, "_ask_all": ask_each}


def _finishing(game: Game) -> Callable[[Match, Any, Any], None]:
    score, standing, note_scores = game.score, game.standing or game.score, _noting_scores(game)
    judge = (
        win_in_teams if game.teams else win_together if game.outcome == "together" else win_alone
    )
    for_payoff = game.outcome == "payoff"
    is_knocked_out = _is_knocked_out if game.course else _stays_in
    rounds_begun = _own_round if game.course else _turns_each

    def finish(match: Match, rules: Any, table: Any) -> None:
        if rarely(not End.FINISHED <= table.end <= End.CAPPED):
            raise ValueError("table.end must be End.FINISHED or End.STALLED")
        if rarely(table.log):
            note_scores(rules, table, Milestone.SCORE, table.turns)
            note_scores(rules, table, Milestone.ROUND_SCORE, rounds_begun(rules, table))
        for seat in range(rules.players):
            is_beaten = is_knocked_out(table, seat)
            match.wins[seat] = -math.inf if is_beaten else standing(rules, table, seat)
        judge(rules, match.wins, table.end)
        for seat in range(rules.players):
            match.stakes[seat] = score(rules, table, seat) if for_payoff else match.wins[seat]

    return finish


def _is_knocked_out(table: Any, seat: int) -> Any:
    return table._seats[seat]._standing == OrderChange.KNOCKED_OUT


def _stays_in(_table: Any, _seat: int) -> Any:
    return False


def _own_round(_rules: Any, table: Any) -> Any:
    return table.round


def _turns_each(rules: Any, table: Any) -> Any:
    return (table.turns + rules.players - 1) // rules.players


def quiet_table(game: Game) -> Any:
    """A table with no log, trail or history, on which every `note` falls away."""
    fixed = {"log": 0, "_trail": 0, "_public_events": 0}
    if not game.course:
        return type("Table", (game.table,), {"_fixed": fixed})
    return bound(game.table, game.rules, game.move, _fixed=fixed | {"_remembers_choices": 0})


def steps_of(game: Game, decide: Decide, table: Any = None) -> Steps:
    rules, table, ask = game.rules, table or game.table, asking(game, decide)
    if not game.course:
        return Steps(rules, table, *_move_by_move(game, ask), _finishing(game))
    fixed = {"_public_events": _public_events(game), "_remembers_choices": +game.remembers_choices}
    table = bound(table, rules, game.move, _fixed=fixed | table._fixed, **_means_to_ask(game, ask))
    return Steps(rules, table, *_turn_by_turn(game), _finishing(game))
