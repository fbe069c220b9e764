"""Compiles a strategy for a game and gives the loop a player that calls it."""

import traceback
from collections.abc import Sequence
from typing import Any

from balance.engine.choosers import Rater, make_chooser
from balance.engine.conformance import describe_error
from balance.engine.fusing import gains_by_fusing, make_fused_loop
from balance.engine.game import Game
from balance.engine.host import Contestant, Host
from balance.engine.loop import Entry, Player
from balance.engine.routines import Notify, Routine, silent
from balance.players.entrants import MISTAKES, Entrant, Value, declared_parameters
from balance.players.guards import Misconduct, misconduct
from balance.players.searching import seat_searcher

_RATER_FILE = "<parameters>"


def _rater(entrant: Entrant) -> tuple[Rater, list[float]]:
    """Numbers reach the strategy as data, so changing one compiles nothing."""
    values: dict[str, Value] = entrant.parameters
    numbers: list[float] = []
    arguments = ["view", "move"]
    for name, default in declared_parameters(entrant.function).items():
        if isinstance(default, str):
            arguments.append(f"{name}={values[name]!r}")
        else:
            arguments.append(f"{name}={type(default).__name__}(numbers[{len(numbers)}])")
            numbers.append(float(values[name]))
    scope: dict[str, Any] = {"__name__": __name__, "rate": entrant.function}
    source = f"def rater(view, move, numbers):\n    return 1.0 * rate({', '.join(arguments)})"
    exec(compile(source, _RATER_FILE, "exec"), scope)
    return scope["rater"], numbers


def warn_if_slow(routine: Routine, subject: str, warn: Notify) -> None:
    if routine.refusal:
        warn(
            f"{subject} runs as plain Python, with the same results but hundreds of times "
            f"slower, because this will not compile: {routine.refusal}"
        )


def _stopping(offence: Misconduct) -> Entry:
    def choose(_rules: int, _table: int, _moves: int, _player: int) -> int:
        raise offence

    return choose


def seat(
    host: Host,
    entrant: Entrant,
    *,
    compiled: bool = True,
    notify: Notify = silent,
    warn: Notify = silent,
) -> Contestant:
    """`notify` hears of a wait for the compiler, and `warn` of what will not compile."""
    if entrant.rollout:
        rollout = seat(host, entrant.rollout, compiled=compiled, notify=notify, warn=warn)
        contestant = seat_searcher(host, entrant.parameters, rollout, notify)
    else:
        contestant = _seat_rater(host.game, entrant, compiled, notify, warn)
    contestant.player.mistakes = float(entrant.parameters[MISTAKES])
    return contestant


def _seat_rater(
    game: Game, entrant: Entrant, compiled: bool, notify: Notify, warn: Notify
) -> Contestant:
    rater, numbers = _rater(entrant)
    if offence := misconduct(entrant):
        routine = Routine(_stopping(offence), "", compiled=False)
    else:
        routine = Routine(make_chooser(game, rater), f"strategy {entrant.name}", compiled, notify)
    warn_if_slow(routine, f"Strategy {entrant.name}", warn)
    player = Player()
    player.choose = routine.address
    for index, number in enumerate(numbers):
        player.parameters[index] = number
    return Contestant(player, [routine])


def fuse(host: Host, lineup: Sequence[Entrant], notify: Notify = silent) -> Routine | None:
    """A faster loop for a line-up of one short strategy, or None. It takes a while to compile."""
    first = lineup[0]
    for each in lineup:
        if each.rollout or each.parameters[MISTAKES] or each.code_key != first.code_key:
            return None
    rater, _ = _rater(first)
    if not host.loop.compiled or misconduct(first) or not gains_by_fusing(rater):
        return None
    title = f"{host.game.title} and {first.name} together, for a long run"
    routine = Routine(make_fused_loop(host.game, rater), title, True, notify)
    return routine if routine.compiled else None


def describe_failure(entrant: Entrant, error: BaseException | None) -> str:
    """Why a strategy failed, at its own line if that is known and else where it is defined."""
    if isinstance(error, Misconduct):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    if isinstance(error, TypeError) and frames[-1].filename == _RATER_FILE:
        return f"{entrant.place}: it must return a number for every move, and did not"
    cause = describe_error(error)
    return cause if ", line " in cause else f"{entrant.place}: {cause}"
