"""A study's answer to its own question, as its scenario's `[answer]` table words it."""

import re
from dataclasses import replace

from balance.errors import nearest, quoted
from balance.importers.sheets.cells import same_word
from balance.report import wording as say
from balance.report.card_words import WHO, axis_of
from balance.report.document import Document, Finding, Intervals, Section
from balance.report.sections.comparisons import UNCLEAR_WEIGHT
from balance.report.stakes import stakes_of
from balance.runs.scenario import BLANK, Question
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.estimators.moments import FigureKind
from balance.stats.estimators.sizes import FEWEST_DEALS, SIZE_THAT_MATTERS, Verdict, judge
from balance.stats.metrics.results import CellResult, Results, figure_of
from balance.stats.verdicts.marks import TOPICS
from balance.stats.verdicts.standings import STRONG, WEAK, Peers, peers_in, standing_of

STUDY_WEIGHT = 40
"""A study's own findings weigh at least this, and stay whatever the question is."""
ANSWER_WEIGHT = 100
_OTHER_TOPICS = ("luck", "skill")
_SHARE_OF_AN_AMOUNT = 0.02
_MOST_ROWS = 12


class Unanswerable(Exception):
    """The run lacks what the question names."""


def _shown(kind: FigureKind, value: float | None) -> str:
    return (
        f"{value or 0:,.1f}"
        if kind is FigureKind.AMOUNT
        else say.rounded_percent(value, sharp=True)
    )


def _by_figure(results: Results, cells: list[CellResult], question: Question) -> Finding:
    name, kind = question.figure, results.kind_of(question.figure)
    cell = next((c for c in cells if question.variant in (None, c.info.variant)), None)
    if cell is None or cell[name].value is None:
        known = {str(c.info.variant) for c in cells} if cell is None else cell.metrics
        wanted = question.variant if cell is None else name
        raise Unanswerable(f"this run has no {quoted(wanted)}. {nearest(wanted, known)}")
    if question.against is not None:
        reference, change = question.against, cell[name].shifted(-question.against)
    elif other := results.reference_of(cell):
        reference, change = (
            other[name].value or 0,
            (cell.difference or {}).get(name, Estimate(None)),
        )
    else:
        raise Unanswerable("give a later `variant`, or a number to hold the figure `against`.")
    is_amount, size = kind is FigureKind.AMOUNT, abs(change.value or 0)
    small = _SHARE_OF_AN_AMOUNT * abs(reference) if is_amount else SIZE_THAT_MATTERS
    judgement = judge(change, size=small or SIZE_THAT_MATTERS)
    if judgement.verdict is Verdict.NEGLIGIBLE:
        text = question.same
    elif size > Z * (change.error or size) and change.n >= FEWEST_DEALS:
        text = question.higher if (change.value or 0) > 0 else question.lower
    else:
        text = say.too_few("answer this study's question", [judgement], cell.info.rotations)
    blanks = {
        "value": _shown(kind, cell[name].value),
        "reference": _shown(kind, reference),
        "change": say.rounded_percent(size / (abs(reference) or 1))
        if is_amount
        else f"{100 * size:.1f}",
    }
    rows = [
        (results.title_of(c), c[name])
        for c in cells
        if c.info.players == cell.info.players and c[name].value
    ]
    scale, unit = say.scale_of(kind)
    label = "fair" if question.against is not None else "as before"
    words = name.replace("sd.", "swing of ").replace("_", " ").replace("win.", "wins of ")
    words = re.sub(r"seat (\d) win", r"wins of seat \1", words)
    marked = frozenset([results.title_of(cell)])
    chart = Intervals(
        f"The {words} in each setup",
        say.capitalised(words) + f" ({unit})" * bool(unit),
        rows[:_MOST_ROWS],
        reference,
        label,
        scale,
        marked,
    )
    if name == "seat_1_win" and len({c.info.players for c in cells} - {1}) > 1:
        edges = [(results.title_of(c), c["first_player_advantage"]) for c in cells[:_MOST_ROWS]]
        chart = Intervals("The first seat's edge", "Extra wins in 100 games", edges, marked=marked)
    return Finding(BLANK.sub(lambda blank: blanks[blank[1]], text), ANSWER_WEIGHT, chart=chart)


def _by_cards(cell: CellResult, peers: Peers) -> Finding:
    figure = peers.worth(cell)
    if not (cards := peers.measured(cell, figure)):
        raise Unanswerable(f"a sweep cannot rank the {peers.title}. Use `balance cards`.")
    standing = standing_of(cell, cards, figure)
    strong, weak = standing.named(STRONG), standing.named(WEAK)[::-1]
    if not strong and not weak:
        text = f"The {peers.title} are evenly matched."
        text = (
            text
            if standing.is_even
            else f"None of the {peers.title} stands clearly apart in these games."
        )
        return Finding(text, ANSWER_WEIGHT)
    best, worst = (figure_of(cell, card, figure).value or 0 for card in (cards[0], cards[-1]))
    stakes = stakes_of(cell)
    text = (
        f"{cards[0].name} is the best of the {peers.title}: {WHO[figure]} {stakes.gets(best)}. "
        f"Of the {len(cards)}, {len(strong)} are clearly above their average and {len(weak)} below "
        f"it, down to {stakes.more(worst)} for {cards[-1].name}."
    )
    ends = (
        cards if len(cards) <= _MOST_ROWS else cards[: _MOST_ROWS // 2] + cards[-_MOST_ROWS // 2 :]
    )
    rows = [(card.name, figure_of(cell, card, figure)) for card in ends]
    title, marked = f"The best and worst {peers.title}", frozenset(strong + weak)
    chart = Intervals(
        title, axis_of(figure, stakes), rows, standing.average, "average", stakes.scale, marked
    )
    return Finding(text, ANSWER_WEIGHT, chart=chart)


def question_of(results: Results) -> Question | None:
    asked = results.manifest.scenario.get("answer")
    return Question(**asked) if asked else None


def peers_asked_about(results: Results) -> Peers | None:
    about = question.about if (question := question_of(results)) else ""
    kinds = peers_in(results.manifest.game)
    return next((p for p in kinds if any(same_word(about, w) for w in (p.title, *p.groups))), None)


def answer_question(
    question: Question, results: Results, cells: list[CellResult], document: Document
) -> None:
    """Put the answer first, and after it only the findings that bear on it."""
    kinds, peers, answer = peers_in(results.manifest.game), peers_asked_about(results), None
    try:
        if question.about and not peers and question.about not in (*TOPICS, *_OTHER_TOPICS):
            known = [*TOPICS, *_OTHER_TOPICS, *(each.title for each in kinds)]
            raise Unanswerable(
                f"there is no topic {quoted(question.about)}. {nearest(question.about, known)}"
            )
        if question.figure:
            answer = _by_figure(results, cells, question)
        elif peers:
            answer = _by_cards(cells[0], peers)
    except Unanswerable as cause:
        document.warnings.append(f"The scenario's [answer] is not used: {cause}")
        return
    for section in document.sections if question.about else ():
        for place, each in enumerate(section.findings):
            bears = (
                each.topic == "cards" and each.severity if peers else each.topic == question.about
            )
            bears = bears and each.weight != UNCLEAR_WEIGHT
            section.findings[place] = (
                each if bears or each.weight >= STUDY_WEIGHT else replace(each, weight=0)
            )
    if answer:
        document.sections.insert(0, Section("The answer", [answer]))
