"""How large a flaw really is: a long run with a player that was trained on that very game."""

from pathlib import Path
from statistics import fmean

from balance.stats.metrics.results import Results
from balance.stats.verdicts.marks import CARD_KINDS, LINES, Mark, Marker, Severity
from benchmarks.flaws.commands import Workspace
from benchmarks.flaws.planting import HEAD_START, NONE, ROLE, STALL, STRONG, Case

_MINUTES, _GAMES, _DEALS_A_CHOICE, _STALLED_GAMES = 1.5, 100_000, 8000, 100
_OTHER_SEED = 1000
_NEVER_PASSES = """\
from balance import strategy


@strategy
def stubborn(view, move):
    return not move.is_pass
"""


def _results(workspace: Workspace, case: Case, *words: object) -> Results:
    answer = workspace.run(*words, "--seed", case.seed + _OTHER_SEED, "--no-report")
    return Results.load(workspace.folder / answer["run"])


def _marks(workspace: Workspace, case: Case, players: str = "2") -> list[Mark]:
    """With one for each card, as well as those of the game."""
    usual = "game.toml", "--players", players
    judge = "--strategy", "judge"
    _results(
        workspace, case, "learn", *usual, "--minutes", _MINUTES, "--write", "strategies/judge.toml"
    )
    runs = [_results(workspace, case, "sweep", *usual, *judge, "--n", _GAMES)]
    game = runs[0].manifest.game
    if {*game.got_by.values()} - {"drawn"} and case.kind not in (HEAD_START, ROLE):
        only = [word for name in case.names for word in ("--only", name)]
        words = "cards", "game.toml", *judge, "--n", _DEALS_A_CHOICE, *only
        runs.append(_results(workspace, case, *words))
    marker = Marker(game, 1, runs[0].cells)
    of_game = [m for cell in runs[0].cells for m in marker.marks(cell) if m.kind not in CARD_KINDS]
    return of_game + [mark for cell in runs[-1].cells for mark in marker.of_each_card(cell)]


def _in_lines(kind: str, value: float) -> float:
    """0 at the line for one to watch, and 1 at the line for a problem."""
    line = LINES["weak" if kind == "dead" else kind]
    return (value - line.watch) / (line.problem - line.watch)


def card_size(workspace: Workspace, case: Case) -> float:
    """Of the planted cards, whichever way they now lie."""
    own = [m for m in _marks(workspace, case) if m.cards[:1] and m.cards[0] in case.names]
    return fmean(_in_lines(mark.kind, mark.value) for mark in own if mark.figure != "dead_rate")


def true_size(workspace: Workspace, case: Case) -> float:
    """In the units of `_in_lines`."""
    if case.kind == STALL:
        Path(workspace.folder, "strategies").mkdir(exist_ok=True)
        Path(workspace.folder, "strategies", "stubborn.py").write_text(_NEVER_PASSES)
        _results(workspace, case, "learn", "game.toml", "--minutes", _MINUTES / 3)
        lineup = "--strategy", "stubborn", "--strategy", "learned"
        run = _results(workspace, case, "sweep", "game.toml", *lineup, "--n", _STALLED_GAMES)
        return _in_lines("stall", run.cells[0]["unfinished"].value or 0)
    kinds = {HEAD_START: {"seat"}, ROLE: {"role"}, STRONG: {"strong", "bargain"}}
    wanted = kinds.get(case.kind, {"weak", "dead", "overpriced"})
    own = [m for m in _marks(workspace, case) if not m.cards or m.cards[0] in case.names]
    own = [m for m in own if m.figure != "dead_rate" and (m.cards or m.kind in wanted)]
    return fmean([_in_lines(m.kind, m.value) if m.kind in wanted else -1 for m in own] or [-1])


def true_problems(workspace: Workspace, case: Case, players: str) -> list[str]:
    """Of a game with nothing planted, at all its player counts."""
    assert case.kind == NONE
    marks = _marks(workspace, case, players)
    return [
        f"{m.kind} {' '.join(m.cards)}".strip() for m in marks if m.severity is Severity.PROBLEM
    ]
