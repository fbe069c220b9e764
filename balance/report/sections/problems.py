"""A run's problems as findings: each with how sure it is, its cause, its cure and a game to see."""

from collections.abc import Callable, Iterator, Mapping

from balance.plurals import plural
from balance.report.document import Commands, Finding
from balance.report.sections.examples import game_showing, replay_command
from balance.report.sections.problem_words import Telling, Told, is_cut_short
from balance.report.sections.seats import handicap_cure
from balance.runs.storage.command_lines import on_same_game
from balance.stats.verdicts.marks import CARD_KINDS, Mark
from balance.stats.verdicts.problems import Assessment, Problem
from balance.stats.verdicts.standings import peers_of

_WEIGHT = 20
_ADVICE = {
    "ties": "Add a tie-break.",
    "unfinished": "Add a rule that forces an end.",
    "runaway": "Let a lead earn less, or help whoever is last.",
    "no choice": "Give those turns an option, or merge them into others.",
    "left behind": "Let more points be won late in the game.",
    "long": "Let large tables end sooner.",
    "drags": "Add a rule that hastens the end.",
    "stall": "Limit how often that can be done, or add a rule that forces an end.",
    "seat": "Give the weaker seats a head start.",
    "dominant line": "Weaken its cards, or give the other lines an answer to it.",
    "dead line": "Make several of its cards cheaper, or let it pay more.",
    "role": "Give the weaker roles more to start with, or the stronger less.",
    "too easy": "Make the game harder.",
    "too hard": "Make the game easier, or try a better player first.",
    "no skill": "Train a better player, to tell which.",
}


def _cure(assessment: Assessment, problem: Problem) -> tuple[str, list[tuple[str, str]]]:
    """Advice or a measured fix, and the commands that find one."""
    mark, results, manifest = problem.worst, assessment.results, assessment.results.manifest
    info, advice = mark.cell.info, _ADVICE.get(mark.kind, "")

    def offer(purpose: str, command: str, *flags: str, **how: bool) -> list[tuple[str, str]]:
        line = on_same_game(manifest, info, command, *flags, **how)
        return [(purpose, line)] if line else []

    if mark.kind in CARD_KINDS:
        return "", offer(
            "Write better values to a new folder",
            "rebalance",
            "--only",
            peers_of(manifest.game, mark.first_card).title,
            "--write",
            "rebalanced",
            same_bots=manifest.were_bots_named,
        )
    if mark.kind == "no skill":
        return advice, offer("Train one", "learn", same_bots=False)
    if mark.kind == "seat":
        priced = assessment.priced(mark.cell)
        if is_cut_short(results, mark.cell):
            advice = "Give everyone as many turns, or the weaker seats a head start."
        advice = (handicap_cure(results, priced) if priced else "") or advice
    can_price = mark.kind == "seat" and info.sides.is_contest and not info.handicap_steps
    if can_price and manifest.game.handicap_unit:
        return advice, offer(
            f"Price it in {plural(manifest.game.handicap_unit)}", "sweep", "--price"
        )
    return advice, []


def problem_findings(
    assessment: Assessment,
    name_games: bool = False,
    cures: Mapping[str, Commands] | None = None,
    tellers: Mapping[str, Callable[[Mark], Told]] | None = None,
) -> Iterator[tuple[Problem, Finding]]:
    """A stored run names a game for each, and one in memory does so only with `name_games`.

    `cures` are a study's own commands, and `tellers` its own words, by the kind of problem.
    """
    results = assessment.results
    for place, problem in enumerate(assessment.problems()):
        cell = problem.worst.cell
        beside = sorted(assessment.beside(cell), key=lambda c: c.info.players)
        teller = (tellers or {}).get(problem.worst.kind)
        told = teller(problem.worst) if teller else Telling(results, problem, beside).told()
        advice, commands = _cure(assessment, problem)
        commands = [*(cures or {}).get(problem.worst.kind, commands)]
        shows = told.shows if name_games or results.store.folder else None
        game = game_showing(results, cell, shows) if shows else None
        if game is not None and (replay := replay_command(results, cell, game)):
            commands.append(("See a game", replay))
        details = {"Why": told.cause, "Fix": advice}
        yield (
            problem,
            Finding(
                told.sentence,
                _WEIGHT - place / 10,
                problem.worst.topic,
                told.chart,
                problem.worst.severity.value,
                [(label, text) for label, text in details.items() if text],
                commands,
                None if game is None else (cell.info.cell, game),
            ),
        )
