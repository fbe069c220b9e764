"""What each card that is out of line should cost, or pay."""

from collections.abc import Iterator
from typing import Any

from balance.report.document import Entry, Finding, Intervals, Rows, Section, Table
from balance.report.sections.questions import STUDY_WEIGHT
from balance.studies.cards.result import CardsResult
from balance.studies.common.fair_value_words import OUT_OF_REACH, Verdict
from balance.studies.common.study import CardEdit, Studied

_MOST_SENTENCES, _MOST_CHARTED = 3, 12


def fair_values(results: Studied[CardsResult]) -> list[Verdict]:
    """The furthest out of line first."""
    found = [Verdict.on(each, results.cells[0]) for each in results.found.fair]
    return sorted(found, key=lambda each: -each.size)


def fair_value_sections(results: Studied[CardsResult]) -> Iterator[Section]:
    if not (found := fair_values(results)):
        return
    section, stakes = Section("Fair values"), found[0].stakes
    stuck = [each for each in found if each.verdict == OUT_OF_REACH]
    told = {*map(id, [each for each in found if each not in stuck][:_MOST_SENTENCES] + stuck[:1])}
    section.findings = [
        Finding(
            each.sentence,
            (STUDY_WEIGHT + each.size) * (id(each) in told),
        )
        for each in found
    ]
    bars = [
        (f"{each.cards[0]}, {each.column} {value}", gap, is_new)
        for each in [each for each in found if each.value != each.today][:_MOST_CHARTED]
        for value, gap, is_new in ((each.today, each.gap, False), (each.value, each.left, True))
    ]
    if bars:
        title = "Each card today, and at its new value (diamonds)"
        marked = frozenset(label for label, _, is_new in bars if is_new)
        section.figures.append(
            Intervals(
                title,
                f"{stakes.gain_axis}, next to {found[0].yardstick}",
                [b[:2] for b in bars],
                0,
                "in line",
                stakes.scale,
                marked,
            )
        )
    rows: Rows = [
        [
            ", ".join(each.cards),
            each.column,
            Entry(str(each.today), each.today),
            "none" if each in stuck else Entry(str(each.value), each.value),
            each.how_sure,
            stakes.gain_entry(each.gap),
            stakes.gain_entry(each.left),
        ]
        for each in found
    ]
    columns = ["Card", "Column", "Today", "Fair", "How sure", "Gap today", "Gap then"]
    note = (
        f"A gap is extra {stakes.units}, next to the average of the card's peers; or, if it is "
        "bought or chosen, next to the best alternative. Each value was tried with all other cards "
        "as they are, and then measured on fresh deals. Cards move each other's worth, so use "
        "`balance rebalance` to change several."
    )
    section.figures.append(
        Table("Cards that are out of line", columns, rows, note, range(5), 12, True)
    )
    yield section


def proposals(results: Studied[CardsResult]) -> Iterator[CardEdit]:
    for each in fair_values(results):
        for card in each.cards if each.is_a_fix else ():
            yield CardEdit(card=card, column=each.column, before=each.today, after=each.value)


def fair_values_json(results: Studied[CardsResult]) -> list[dict[str, Any]]:
    return [
        {
            "card": card,
            "column": each.column,
            "figure": each.figure,
            "today": each.today,
            "value": None if each.verdict == OUT_OF_REACH else each.value,
            "plausible": None if each.verdict == OUT_OF_REACH else [*each.plausible],
            "verdict": each.verdict,
            "gap": each.gap.as_json(),
            "gap_after": each.left.as_json(),
            "sentence": each.sentence,
        }
        for each in fair_values(results)
        for card in each.cards
    ]
