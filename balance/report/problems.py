"""A run's problems as findings: each with how sure it is, its cause, its cure and a game to see."""

from collections.abc import Iterator

from balance import shell
from balance.plurals import plural
from balance.report import wording as say
from balance.report.document import Finding
from balance.report.examples import game_showing, replay_command
from balance.report.problem_words import Telling
from balance.report.seats import handicap_cure
from balance.runs.commands import on_same_game
from balance.runs.results import Results
from balance.studies.fix_searches import search_file
from balance.studies.marks import Severity
from balance.studies.problems import Assessment, Problem
from balance.studies.standings import peers_in

_WEIGHT = 20
_SUBJECTS = {
    "seat": "the uneven seats",
    "role": "the uneven roles",
    "too easy": "the easy wins",
    "too hard": "the hopeless odds",
    "strong": "these strong cards",
    "weak": "these weak cards",
    "dead": "these dead cards",
    "long": "the long games",
    "drags": "the games that drag",
    "ties": "the ties",
    "unfinished": "the endless games",
    "runaway": "the runaway leader",
    "no choice": "the turns with no choice",
    "left behind": "the hopeless positions",
}
_ADVICE = {
    "ties": "Add a tie-break.",
    "unfinished": "Add a rule that forces an end.",
    "runaway": "Let a lead earn less, or help whoever is last.",
    "no choice": "Give those turns an option, or merge them into others.",
    "left behind": "Let more points be won late in the game.",
    "long": "Let large tables end sooner.",
    "drags": "Add a rule that hastens the end.",
    "seat": "Give everyone as many turns, or the weaker seats a head start.",
    "role": "Give the weaker roles more to start with, or the stronger less.",
    "too easy": "Make the game harder.",
    "too hard": "Make the game easier, or try a better player first.",
    "no skill": "Train a better player, to tell which.",
}


def _stronger_play(assessment: Assessment, problem: Problem) -> str:
    mark, stronger = problem.worst, problem.under_stronger
    level, subject = mark.cell.info.labels[0], _SUBJECTS.get(mark.kind)
    if not (assessment.is_review and subject):
        return ""
    if level != assessment.main:
        is_weaker = assessment.is_weaker(mark.cell.info)
        return f"Only {'weaker' if is_weaker else 'stronger'} bots ({level}) have {subject}."
    if stronger is None:
        return f"There is no bot stronger than {level} to test {subject} with."
    who = f"stronger bots ({assessment.levels[-1]})"
    if stronger.severity.is_flaw and mark.cards and not {*mark.cards[:3]} & {*stronger.cards}:
        return f"For {who} it is other cards: {say.listed(stronger.cards, 3)}."
    return {
        Severity.FINE: f"No: {who} are spared {subject}.",
        Severity.UNKNOWN: f"Too few games to tell whether {who} have {subject}.",
    }.get(stronger.severity, f"Yes: {who} also have {subject}.")


def _cure(results: Results, problem: Problem) -> tuple[str, list[tuple[str, str]]]:
    """Advice or a measured fix, and the commands that find one."""
    mark, manifest = problem.worst, results.manifest
    info, advice = mark.cell.info, _ADVICE.get(mark.kind, "")

    def offer(purpose: str, command: str, *flags: str) -> list[tuple[str, str]]:
        line = on_same_game(manifest, info, command, *flags)
        return [(purpose, line)] if line else []

    if mark.topic == "cards":
        groups = [card.group for card in info.cards if card.name in mark.cards]
        first = next(card.group for card in info.cards if card.name == mark.cards[0])
        group = max(groups, key=groups.count) if mark.kind == "dead" else first
        title = next(each.title for each in peers_in(manifest.game) if group in each.groups)
        return "", offer(
            "Write better values to a new folder",
            "rebalance",
            "--only",
            title,
            "--write",
            "rebalanced",
        )
    if mark.kind == "no skill":
        return advice, offer("Train one", "learn")
    if mark.kind == "seat":
        priced = (
            c for c in results.cells if c.info.handicap_steps and c.info.players == info.players
        )
        same = [c for c in priced if c is mark.cell or manifest.command == "review"]
        advice = (handicap_cure(results, same[0]) if same else "") or advice
    if mark.kind in manifest.findings.get("searches", ()) and results.store.folder:
        file = search_file(results.folder, mark.kind)
        return advice, [
            ("Search the settings for a cure", shell.join(["balance", "suggest", str(file)]))
        ]
    can_price = mark.kind == "seat" and info.sides.is_contest and not info.handicap_steps
    if can_price and manifest.game.handicap_unit:
        return advice, offer(
            f"Price it in {plural(manifest.game.handicap_unit)}", "sweep", "--price"
        )
    return advice, []


def problem_findings(
    results: Results, assessment: Assessment, name_games: bool = False
) -> Iterator[tuple[Problem, Finding]]:
    """A stored run names a game for each, and one in memory does so only with `name_games`."""
    for place, problem in enumerate(assessment.problems()):
        cell = problem.worst.cell
        tables = assessment.tables_of(cell.info.labels[0])
        told = Telling(results, problem, sorted(tables, key=lambda c: c.info.players)).told()
        advice, commands = _cure(results, problem)
        shows = told.shows if name_games or results.store.folder else None
        game = game_showing(results, cell, shows) if shows else None
        if game is not None and (replay := replay_command(results, cell, game)):
            commands.append(("See a game", replay))
        details = {
            "Holds?": _stronger_play(assessment, problem),
            "Why": told.cause,
            "Fix": advice,
        }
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
