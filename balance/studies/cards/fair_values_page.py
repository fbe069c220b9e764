"""What each card that is out of line should cost, or pay."""

from collections.abc import Iterator
from typing import Any

from pydantic import InstanceOf

from balance.report import wording as say
from balance.report.card_words import TITLES
from balance.report.document import Entry, Finding, Intervals, Rows, Section, Table
from balance.report.sections.questions import STUDY_WEIGHT
from balance.report.stakes import Stakes, stakes_of
from balance.stats.estimators.sizes import SIZE_THAT_MATTERS
from balance.studies.cards.result import CardsResult, FairValue
from balance.studies.common.study import CardEdit, Studied

IN_LINE, NEAREST, OUT_OF_REACH, UNSURE = "in line", "nearest", "out of reach", "unsure"
_MOST_SENTENCES, _MOST_CHARTED = 3, 12
_SMALL_REST = 0.1
"""A value that leaves less than this share of the gap is worth naming, even at the limit."""


class _Judged(FairValue):
    """In the stakes of its run."""

    stakes: InstanceOf[Stakes]
    unit: float

    @property
    def names(self) -> str:
        return say.listed(self.cards, 3)

    @property
    def verdict(self) -> str:
        low, high = self.left.bounds
        is_still_out = (low if (self.gap.value or 0) > 0 else -high) > 0
        is_out = abs(self.left.value or 0) > SIZE_THAT_MATTERS * self.unit
        is_all_but_closed = abs(self.left.value or 0) < _SMALL_REST * abs(self.gap.value or 0)
        falls_short = (is_out and not is_all_but_closed) or self.value == self.today
        if self.at_limit and is_still_out and falls_short:
            return OUT_OF_REACH
        if self.left.value is None or (is_out and low < 0 < high):
            return UNSURE
        return NEAREST if is_out else IN_LINE

    @property
    def how_sure(self) -> str:
        low, high = self.plausible
        if self.verdict == OUT_OF_REACH:
            return OUT_OF_REACH
        if low == high:
            return "sure"
        return f"{low} {'or' if high == low + 1 else 'to'} {high}"

    def _at(self, value: int) -> str:
        return f"{self.verb} {value}" if self.verb else f"have {self.column} {value}"

    @property
    def sentence(self) -> str:
        gap, left, (low, high) = self.gap.value or 0, self.left.value or 0, self.plausible
        now = f"{TITLES[self.figure]}, {'each' if self.cards[1:] else 'it'} {self.stakes.gets(gap)}"
        if self.verdict == OUT_OF_REACH:
            why = f", since {self.remark}" if self.remark and gap < 0 else ""
            limit = f"{self.value} is as far as {self.column} goes"
            if self.value != self.today:
                limit = f"even at {self.value} it {self.stakes.gets(left).removesuffix(' in 100')}"
            return (
                f"No value of {self.column} brings {self.names} into line{why}. {now} than its "
                f"peers, and {limit}."
            )
        if self.value == self.today:
            return (
                f"No whole value of {self.column} suits {self.names} better than {self.today}: the "
                f"next one overshoots. {now} than its peers."
            )
        after = "it is in line" if self.verdict == IN_LINE else "it is as near as it can get"
        after = "it should be nearer" if self.verdict == UNSURE else after
        doubt = f" These games allow {self.how_sure}." if low < high else ""
        return (
            f"{self.names} should {self._at(self.value)}, not {self.today}. {now} than its peers; "
            f"at {self.value} {after}.{doubt}"
        )


def fair_values(results: Studied[CardsResult]) -> list[_Judged]:
    """The furthest out of line first."""
    cell = results.cells[0]
    found = [
        _Judged(**dict(each), stakes=stakes_of(cell), unit=cell.unit) for each in results.found.fair
    ]
    return sorted(found, key=lambda each: -abs(each.gap.value or 0))


def fair_value_sections(results: Studied[CardsResult]) -> Iterator[Section]:
    if not (found := fair_values(results)):
        return
    section, stakes = Section("Fair values"), found[0].stakes
    stuck = [each for each in found if each.verdict == OUT_OF_REACH]
    told = {*map(id, [each for each in found if each not in stuck][:_MOST_SENTENCES] + stuck[:1])}
    section.findings = [
        Finding(
            each.sentence,
            (STUDY_WEIGHT + abs(each.gap.value or 0) / each.unit) * (id(each) in told),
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
                f"{stakes.gain_axis}, next to its peers",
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
        f"A gap is extra {stakes.units}, next to the average of the card's peers. Each value was "
        "tried with all other cards as they are, and then measured on fresh deals. Cards move each "
        "other's worth, so use `balance rebalance` to change several."
    )
    section.figures.append(Table("Cards that are out of line", columns, rows, note, range(5), 12))
    yield section


def proposals(results: Studied[CardsResult]) -> Iterator[CardEdit]:
    for each in fair_values(results):
        for card in each.cards if each.verdict != OUT_OF_REACH else ():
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
