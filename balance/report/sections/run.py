"""What every run's report has: its method, its scorecard and its warnings."""

from collections.abc import Iterable, Iterator

from balance import shell
from balance.errors import BadInput
from balance.notation import write_value
from balance.plurals import counted
from balance.report import wording as say
from balance.report.card_words import card_labels
from balance.report.document import Document, Entry, Rows, Section, Table
from balance.report.scorecard import MOST_COLUMNS, scorecard_of
from balance.report.sections.questions import answer_question
from balance.report.trust import trust_remarks
from balance.runs.commands import command_named
from balance.runs.scenario import Question
from balance.runs.storage.command_lines import how_to_resume, stored_command
from balance.runs.storage.manifest import Manifest
from balance.stats.metrics.results import CellResult, Results
from balance.stats.verdicts.problems import Assessment

UNFINISHED_WARNING = 0.01
ONE_ORDER = (
    "This run kept one order round the table, so a strategy may have gained or lost by who sat "
    "beside it. A new run, in another folder, plays every order."
)
_ENOUGH_TIES, _MOST_FAILURES = 10, 3


def unverified_rows(manifest: Manifest) -> dict[str, list[str]]:
    """By source, the rows in play that nobody has checked against the printed game."""
    found = {
        source: list(
            dict.fromkeys(
                card.name
                for cell in manifest.cells
                for card in cell.cards_by_source.get(source, ())
            )
        )
        for source in manifest.game.unverified
    }
    return {source: names for source, names in found.items() if names}


def assumptions(manifest: Manifest) -> Iterator[str]:
    for source, names in unverified_rows(manifest).items():
        meaning = manifest.game.unverified[source].rstrip(".")
        yield (
            f"These results rest on {counted(len(names), 'unverified row')} marked "
            f'"{source}" ({meaning}): {say.listed(names, 3)}.'
        )
    yield from (caveat for caveat, card in _caveats(manifest).items() if not card)


def _caveats(manifest: Manifest) -> dict[str, str]:
    """Each with the card that it is about, if it starts with the name of one."""
    names = sorted(
        {card.name for cell in manifest.cells for card in cell.cards}, key=len, reverse=True
    )
    return {
        caveat: next((name for name in names if caveat.startswith(f"{name} ")), "")
        for caveat in dict.fromkeys(each for cell in manifest.cells for each in cell.caveats)
    }


def _place_card_notes(results: Results, document: Document) -> None:
    """A note on one card is a warning only where the findings, or the designer, speak of it."""
    scenario = results.manifest.scenario
    said = [finding.text for finding, _ in document.findings]
    said += [
        *scenario.get("only", ()),
        *(key for cell in results.manifest.cells for key in cell.set),
    ]
    for caveat, card in _caveats(results.manifest).items():
        if card and any(card in str(text) for text in said):
            document.warnings.append(caveat)
        elif card:
            document.sections[-1].notes.append(caveat)


def _way_on(results: Results, purpose: str) -> str:
    folder = results.store.folder
    way = how_to_resume(results.manifest, folder) if folder and results.is_final else ""
    return f" {purpose}: {way}" if way else ""


def _weak_evidence(results: Results, judged: Iterable[CellResult]) -> Iterator[str]:
    manifest = results.manifest
    if repeating := [cell for cell in judged if cell.repeats.is_one_game]:
        cell = repeating[0]
        where = say.listed(map(results.title_of, repeating), 3)
        yield (
            f"Every deal gives the same game with {where}, so {counted(cell.games, 'game')} are "
            "no more evidence than one. Nothing in them is left to chance. To vary them, let the "
            f"players make mistakes, as in --strategy {_with_mistakes(cell)}."
        )
    if all(_always_ties(cell) for cell in results.cells if cell.games):
        yield (
            f"Every game of {manifest.game.title} ends in a tie. If its players win or lose as "
            "one, declare "
            'outcome="together" in its Game. If they play in teams, give teams=((0, 2), (1, 3)). '
            'If each plays for their own score, declare outcome="payoff".'
        )
    if any(cell.kept_one_order for cell in manifest.cells):
        yield ONE_ORDER
    if manifest.command_line and not stored_command(manifest):
        yield "The command in this run's manifest.json is not one that is safe to show."


def _failed_experiments(results: Results) -> Iterator[str]:
    failed = {
        (cell.info.cards[card - 1].name, experiment): message
        for cell in results.cells
        for (card, experiment), message in cell.failures.items()
        if 0 < card <= len(cell.info.cards)
    }
    for (name, experiment), message in [*failed.items()][:_MOST_FAILURES]:
        yield f"With {name} {experiment}, a game failed, so that figure is missing. {message}"
    if rest := [f"{name} {experiment}" for name, experiment in [*failed][_MOST_FAILURES:]]:
        yield f"So it was with {say.listed(rest, 12)}."


def _always_ties(cell: CellResult) -> bool:
    is_plain = cell.info.sides.is_contest and not cell.info.teams
    has_finished = (cell["unfinished"].value or 0) < 1
    return is_plain and has_finished and cell["tie"].value == 1 and cell.games >= _ENOUGH_TIES


def _with_mistakes(cell: CellResult) -> str:
    spec = cell.info.lineup[0].spec
    return shell.join([f"{spec}{',' if ':' in spec else ':'}mistakes=0.1"])


def warnings_for(
    results: Results, judged: Iterable[CellResult] | None = None, *, tells_unfinished: bool = True
) -> list[str]:
    """`judged` are the cells that the findings rest on, if not all."""
    manifest, found = results.manifest, list(results.damage[:3])
    if not results.complete:
        planned = sum(cell.deals * cell.rotations for cell in manifest.cells)
        played = sum(cell.games for cell in results.cells)
        lacks = "it was stopped early" if manifest.is_partial else "some experiments are missing"
        if played < planned and not command_named(manifest.command).is_open_ended:
            lacks = f"it has {played:,} of {planned:,} games"
        found.append(f"This run is partial: {lacks}.{_way_on(results, 'To finish it')}")
    stuck = [cell for cell in results.cells if (cell["unfinished"].value or 0) > UNFINISHED_WARNING]
    if stuck and tells_unfinished:
        worst = max(stuck, key=lambda cell: cell["unfinished"].value or 0)
        where = f" in {results.title_of(worst)}" if len(results.cells) > 1 else ""
        others = (
            f" Over 1% are unfinished in {counted(len(stuck) - 1, 'other setup')} too."
            if len(stuck) > 1
            else ""
        )
        found.append(
            f"{say.percent(worst['unfinished'])} of games{where} stalled or hit the turn cap, "
            f"and are scored as they stood.{others}"
        )
    if short := [
        results.title_of(cell) for cell in results.cells if results.is_precise(cell) is False
    ]:
        found.append(
            f"These setups did not reach a precision of {manifest.precision:g} within --n games: "
            f"{say.listed(short)}."
        )
    return [
        *found,
        *_failed_experiments(results),
        *_weak_evidence(results, results.cells if judged is None else judged),
        *assumptions(manifest),
    ]


def method_section(results: Results) -> Section:
    manifest = results.manifest
    section = Section("What was played")
    section.notes = [
        "These results hold for these strategies. People, or other bots, may play differently.",
        "A setup is one player count, line-up and set of changes. `--cell` picks one by its "
        "number.",
        "Brackets, small print and bars are 95% intervals: the range in which the true figure "
        "very likely lies. A mark or a verdict needs the whole of a wider range on one side of "
        "its line. Tied winners split the win.",
        f"Seed {manifest.seed}; balance {manifest.versions.package}; rules version "
        f"{manifest.versions.rules}.",
    ]
    rows: Rows = [
        [
            Entry(str(cell.info.cell), cell.info.cell),
            results.title_of(cell),
            ", ".join(each.spec for each in cell.info.lineup),
            ", ".join(f"{key}={write_value(value)}" for key, value in cell.info.set.items())
            or "none",
            Entry(f"{cell.games:,}", cell.games),
        ]
        for cell in results.cells
    ]
    section.figures.append(
        Table("Setups", ["Number", "Setup", "Line-up", "Changes", "Games"], rows)
    )
    if unverified := unverified_rows(manifest):
        sources = [
            [source, manifest.game.unverified[source], ", ".join(names)]
            for source, names in unverified.items()
        ]
        section.figures.append(
            Table("What was assumed", ["Source", "Meaning", "Rows in play"], sources)
        )
    if command := stored_command(manifest):
        needs = command_named(manifest.command).needs
        section.commands.append(("To reproduce this report", f"{command} {needs}".rstrip()))
    return section


def played_cells(results: Results) -> list[CellResult]:
    if cells := [cell for cell in results.cells if cell.games]:
        return cells
    cause = " ".join(results.damage[:3]) or "It stopped before any block was finished."
    raise BadInput(
        f"{results.folder} has no games to report on. {cause}{_way_on(results, 'To play them')}"
    )


def _add_scorecard(results: Results, assessment: Assessment, document: Document) -> None:
    columns = [(results.title_of(c), c, assessment.column(c)) for c in assessment.shown]
    document.scorecard = scorecard_of(columns[:MOST_COLUMNS])
    if len(columns) > MOST_COLUMNS:
        document.sections.insert(
            -1, Section("The scorecard for every setup", scorecard=scorecard_of(columns))
        )


def run_document(
    results: Results,
    sections: Iterable[Section],
    kind: str = "balance report",
    assessment: Assessment | None = None,
    *,
    question: Question | None = None,
    warnings: list[str] | None = None,
) -> Document:
    manifest, cells = results.manifest, played_cells(results)
    games = counted(sum(cell.games for cell in cells), "game")
    lineups = say.listed(dict.fromkeys(label for cell in cells for label in cell.info.labels))
    title = f"{manifest.game.title}: {manifest.scenario.get('title') or kind}"
    document = Document(
        title,
        f"{games}, played by bots: {lineups}",
        [*sections, method_section(results)],
        warnings_for(results) if warnings is None else warnings,
        manifest.scenario.get("description", ""),
        remarks=trust_remarks(manifest),
        card_labels=card_labels(manifest),
    )
    mirrors = [cell for cell in cells if not cell.info.is_mixed]
    _add_scorecard(results, assessment or Assessment(results, mirrors or cells[:1]), document)
    if question:
        answer_question(question, results, cells, document)
    _place_card_notes(results, document)
    return document
