"""What `balance learn` says: whether it got better, and what it does differently."""

from collections.abc import Iterator
from typing import Any

from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Document, Finding, Lines, Rows, Section, Table
from balance.report.sections.run import run_document
from balance.report.stakes import WINS, Stakes, stakes_of
from balance.report.trust import trust_remarks
from balance.runs.storage.manifest import LearnedInfo
from balance.stats.estimators.intervals import Estimate, newcombe
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.stats.metrics.results import CellResult
from balance.studies.common.study import Studied
from balance.studies.learn.holes import hole_section, holes_in
from balance.studies.learn.result import AGAINST_START, Habit, Learning

_SURE = 3.0
"""Standard errors. Two figures may show a gain, and neither may do so by chance."""
_HABITS_TOLD, _HARDLY_EVER = 3, 0.02
"""The last is in times a game."""


def _habits(results: Studied[Learning]) -> list[Habit]:
    def size(habit: Habit) -> float:
        """Between the change itself and its proportion."""
        total = abs(habit.before.value or 0) + abs(habit.after.value or 0)
        return habit.change**2 / (total or 1)

    return sorted(results.found.habits, key=lambda each: (not each.is_clear, -size(each)))


def _certain(figure: Estimate, cell: CellResult) -> Estimate:
    """Where every deal gives one game, that says little of the rules, but all of its players."""
    value = figure.value
    return Estimate(value, value, value, cell.deals, 0.0) if cell.repeats.is_one_game else figure


def _share(cell: CellResult) -> Estimate:
    """Of the first in its line-up."""
    return cell[cell.info.label_figure(cell.info.labels[0])]


def _edge(cell: CellResult) -> Estimate:
    return _certain(cell.label_edge(cell.info.labels[0]), cell)


def _gain(results: Studied[Learning]) -> Estimate:
    return newcombe(*(_certain(_share(cell), cell) for cell in results.cells[:2]))


def _is_clear(effect: Estimate) -> bool:
    is_measured = effect.n >= FEWEST_DEALS and effect.error is not None
    return is_measured and (effect.value or 0) > _SURE * (effect.error or 0)


def _against_start(results: Studied[Learning]) -> CellResult | None:
    return next((c for c in results.cells if c.info.variant == AGAINST_START), None)


def _has_improved(results: Studied[Learning]) -> bool:
    cell = _against_start(results)
    beats_start = cell is not None and _is_clear(_edge(cell))
    # Alone, a player may always win, or never, and then only its score can show anything.
    learned, start = results.cells[:2]
    is_level = not learned.info.sides.have_rivals and _share(learned).value == _share(start).value
    scores = (_certain(cell["score"], cell) for cell in (learned, start))
    scores_more = is_level and _is_clear(newcombe(*scores))
    return _is_clear(_gain(results)) or beats_start or scores_more


def _info(results: Studied[Learning]) -> LearnedInfo | None:
    return results.manifest.learned.get(results.cells[0].info.lineup[0].hash)


def _mixes(results: Studied[Learning]) -> bool:
    """Such a player may gain nothing over another, and yet be far harder to beat."""
    return bool((info := _info(results)) and info.mixes)


def _how_it_ended(found: Learning, stakes: Stakes) -> str:
    games = counted(found.curve[-1].games - found.curve[-2].games, "game")
    last = f"its last {games} gained {stakes.gain(found.gains[-1])} on its earlier self"
    way_on = f"To go on, run this again with --strategy {found.strategy}."
    if found.ending == "levelled off":
        return f"It has levelled off: {last}."
    if found.ending == "still improving":
        return f"It was still improving: {last}. {way_on}"
    return f"It is too soon to say whether it has levelled off: {last}. {way_on}"


def _progress(found: Learning, stakes: Stakes) -> Lines:
    title = {
        "levelled off": "More practice no longer gains much",
        "still improving": "More practice was still gaining",
    }.get(found.ending or "", "What each stage of practice gained")
    gains = [(point.games, gain) for point, gain in zip(found.curve[1:], found.gains, strict=True)]
    series = [(found.strategy, gains)]
    return Lines(title, "Gain on its earlier self", "Games played", series, scale=stakes.scale)


def _strength(results: Studied[Learning]) -> Iterator[Finding]:
    found, (learned, start) = results.found, results.cells[:2]
    name, rival, players = found.strategy, found.opponent, learned.info.players
    sides, stakes = learned.info.sides, stakes_of(learned)
    against = f" against {rival}" if len(sides) == 2 else f" among {players - 1} of {rival}"
    text = f"On fresh deals, {name} {stakes.verb} {stakes.level(_share(learned))}"
    text += against * sides.have_rivals
    if sides.is_contest and found.start == rival:
        text += f", where a fair share is {sides.fair:.0%}."
    else:
        first = "it began with" if found.start == name else f"{found.start} {stakes.verb}"
        text += f", where {first} {stakes.level(_share(start))}."
    if cell := _against_start(results):
        whom = "its earlier self" if found.start == name else found.start
        text += f" Against {whom} it {stakes.verb} {stakes.level(_share(cell))}."
    if not sides.have_rivals and stakes is WINS:
        text += f" It scores {say.amount(learned['score'])}, from {say.amount(start['score'])}."
    yield Finding(text, 10)
    saved = f"It is saved as {found.file}"
    if _has_improved(results) or _mixes(results):
        yield Finding(f"{saved}. Play with it as --strategy {name}.", 9)
    else:
        yield Finding(
            "That is no clear gain: it has learned nothing that these games can show. "
            f"{saved} all the same. It may need longer or a view that shows more, or there may be "
            "little to learn.",
            9,
        )
    if found.ending and found.gains:
        yield Finding(_how_it_ended(found, stakes), 8.8, chart=_progress(found, stakes))
    if _mixes(results):
        yield Finding("It mixes its moves, because always making its best one gave more away.", 8.7)
    if not found.plays_itself and _is_clear(edge := _edge(learned)):
        yield Finding(
            f"{rival} can be exploited by {stakes.gain(edge, signed=False)} over a fair share. A "
            "longer search may find more.",
            8,
        )


def _learning(results: Studied[Learning]) -> Section:
    found, sides = results.found, results.cells[0].info.sides
    stakes = stakes_of(results.cells[0])
    curve = [(games, share) for games, share, _ in found.curve]
    against = f" against {found.opponent}" if sides.have_rivals else ""
    title = (
        "It got better as it played" if _has_improved(results) else "It did not clearly get better"
    )
    fair = sides.fair if sides.is_contest else None
    axis = f"Wins{against} (%)" if stakes is WINS else f"Score{against}"
    chart = Lines(title, axis, "Games played", [(found.strategy, curve)], fair, scale=stakes.scale)
    rows: Rows = [
        [
            results.title_of(cell),
            " v ".join(dict.fromkeys(cell.info.labels)),
            stakes.level_entry(_share(cell))
            if cell.info.is_mixed or not cell.info.sides.is_contest
            else "",
            say.percent_entry(cell["unfinished"]),
        ]
        for cell in results.cells
    ]
    columns = ["Setup", "Line-up", f"The first {stakes.verb}", "Unfinished"]
    table = Table("On fresh deals", columns, rows, terminal_columns=(0, 2, 3))
    notes = [
        f"It played {counted(found.games, 'game')}, and kept its checkpoint from game "
        f"{found.kept:,}. The curve helped to choose that, so only the fresh deals count.",
        f"It sees: {', '.join(found.sees)}.",
    ]
    return Section("Learning", list(_strength(results)), [chart, table], notes)


def _told(habit: Habit) -> str:
    before, after = (
        f"{each.value:.2g}" if (each.value or 0) < 10 else f"{each.value:.0f}"
        for each in (habit.before, habit.after)
    )
    name = habit.name if habit.is_card else f'"{habit.name}"'
    return f"{name} ({after} times a game, from {before})"


def _is_unused(habit: Habit) -> bool:
    return habit.after.bounds[1] < _HARDLY_EVER


def _unlike_its_start(results: Studied[Learning]) -> Iterator[Section]:
    found, habits = results.found, _habits(results)
    start = "it did at first" if found.start == found.strategy else f"{found.start} does"
    section = Section("What it does differently")
    for is_card, noun, verb in ((False, "Kinds of move", "chooses"), (True, "Cards", "takes")):
        if not (own := [each for each in habits if each.is_card == is_card]):
            continue
        for word, sign in (("more", 1), ("less", -1)):
            moved = [each for each in own if each.is_clear and sign * each.change > 0]
            if moved:
                told = say.listed(map(_told, moved[:_HABITS_TOLD]))
                section.findings.append(
                    Finding(f"It {verb} these {word} often than {start}: {told}.", 5)
                )
        unused = [each.name for each in own if each.name in found.tried and _is_unused(each)]
        if is_card and unused:
            fewest = counted(min(found.tried[name] for name in unused), "time")
            text = (
                f"It hardly ever takes {say.listed(unused)}, though it tried "
                f"{'each' if unused[1:] else 'that'} at least {fewest} in practice."
            )
            section.findings.append(Finding(text, 5))
        rows: Rows = [
            [
                each.name,
                say.entry(each.before),
                say.entry(each.after),
                "yes" if each.is_clear else "",
            ]
            for each in own
        ]
        columns = ["Card" if is_card else "Move", "At first", "Learned", "Clearly changed"]
        section.figures.append(Table(f"{noun}, times chosen a game", columns, rows))
    if habits:
        section.findings = section.findings or [
            Finding("No move or card is clearly chosen more or less often than at first.")
        ]
        section.notes.append(
            f"From {counted(habits[0].after.n, 'game')} each, at the first table. A move "
            "that was the only legal one is not counted."
        )
        yield section


def learn_document(results: Studied[Learning]) -> Document:
    sections = [_learning(results), hole_section(results), *_unlike_its_start(results)]
    document = run_document(results, sections, "learning")
    # The others are only there to be measured against.
    document.remarks = trust_remarks(results.manifest, only=results.found.strategy)
    return document


def _best_reply(results: Studied[Learning]) -> dict[str, Any] | None:
    taken = (info := _info(results)) and info.best_reply
    return taken.model_dump(include={"value", "low", "high", "games"}) if taken else None


def learn_json(results: Studied[Learning]) -> dict[str, Any]:
    found = results.found
    return found.model_dump(
        include={"strategy", "start", "opponent", "file", "sees", "ending", "tried"}
    ) | {
        "mixes": _mixes(results),
        "best_reply": _best_reply(results),
        "games_trained": found.games,
        "win": _share(results.cells[0]).as_json(),
        "gain": _gain(results).as_json(),
        "improved": _has_improved(results),
        "gains": [each.as_json() for each in found.gains],
        "curve": [
            {
                "games": games,
                "win": share.as_json(),
                "unfinished": unfinished.as_json(),
            }
            for games, share, unfinished in found.curve
        ],
        "habits": [
            {
                "card" if each.is_card else "move": each.name,
                "clear": each.is_clear,
                "before": each.before.as_json(),
                "after": each.after.as_json(),
            }
            for each in _habits(results)
        ],
        "holes": [each._asdict() for each in holes_in(results)],
    }
