"""Which two cards are worth far more, or less, together than apart."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from balance.plurals import counted
from balance.report import wording as say
from balance.report.document import Finding, Intervals, Rows, Section, Table
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import Verdict, judge
from balance.stats.metrics.card_figures import pair_figure
from balance.studies.cards.pairs import usual_loss
from balance.studies.cards.result import CardsResult
from balance.studies.common.study import Studied

COMBO, CLASH, NEITHER, UNCLEAR = "combo", "clash", "neither", "unclear"
_SIZE_THAT_MATTERS = 0.025
"""In standard deviations of the final margin: about one more win in 100 games."""
_MOST_SENTENCES = 4


class Pair(NamedTuple):
    cards: list[str]
    synergy: Estimate
    together: Estimate
    apart: Estimate
    verdict: str

    @property
    def names(self) -> str:
        return " + ".join(self.cards)


def _pairs(results: Studied[CardsResult]) -> list[Pair]:
    """Combos first, and then clashes, the largest first."""
    cell, bend = results.cells[0], results.found.saturation
    spread = cell["sd.final_margin" if cell.info.sides.have_rivals else "sd.score"].value or 0
    found = []
    for pair in cell.info.pairs:
        figures = ("synergy", "together", "apart")
        synergy, together, apart = (cell[pair_figure(cell.info, pair, f)] for f in figures)
        size = synergy.value or 0
        beyond_usual = synergy.shifted(-max(min(size, 0), usual_loss(cell, pair, bend)))
        judged = judge(beyond_usual, len(cell.info.pairs), _SIZE_THAT_MATTERS * spread or 1e-9)
        words = {Verdict.MATTERS: COMBO if size > 0 else CLASH, Verdict.NEGLIGIBLE: NEITHER}
        names = [cell.info.cards[number - 1].name for number in pair]
        found.append(Pair(names, synergy, together, apart, words.get(judged.verdict, UNCLEAR)))
    return sorted(
        found, key=lambda p: (p.verdict != COMBO, p.verdict != CLASH, -abs(p.synergy.value or 0))
    )


def _sentence(pair: Pair) -> str:
    claim = {
        COMBO: "are a combo",
        CLASH: "are worth less together than apart",
        NEITHER: "are worth about as much together as apart",
        UNCLEAR: "may or may not help each other",
    }[pair.verdict]
    return (
        f"{say.listed(pair.cards)} {claim}. Given both, a player's final margin moves by "
        f"{pair.together.value or 0:+.1f}, where one at a time they come to "
        f"{pair.apart.value or 0:+.1f}: a difference of {say.amount(pair.synergy, signed=True)}."
    )


def pair_sections(results: Studied[CardsResult]) -> Iterator[Section]:
    if not (pairs := _pairs(results)):
        return
    screened = results.found.screened or len(pairs)
    clear = [pair for pair in pairs if pair.verdict in (COMBO, CLASH)]
    section = Section("Pairs of cards")
    told = clear if screened > 1 else pairs
    section.findings = [
        Finding(_sentence(pair), (60 - place) * (place < _MOST_SENTENCES))
        for place, pair in enumerate(told)
    ]
    if not told:
        widest = max(abs(bound) for pair in pairs for bound in pair.synergy.bounds)
        bound = f" The most striking differ by at most {widest:.1f} in the final margin."
        text = (
            f"None of the {screened:,} pairs is clearly worth more, or less, together than apart."
        )
        section.findings.append(Finding(text + bound * (widest < float("inf")), 60))
    section.notes.append(
        "One player is given each card free at the start, and then both. The measure is the lead "
        "over the best opponent at the end, since a share of wins cannot rise past 100%."
    )
    if results.found.saturation:
        section.notes.append(
            "In this game any two strong cards add less together than apart, since a lead can grow "
            "only so far. A pair is called a clash only if it loses more than that explains."
        )
    if screened > len(pairs):
        section.notes.append(
            f"These are the most striking of {screened:,}, measured on fresh deals."
        )
    section.figures.append(
        Intervals(
            f"Clearly more or less than the sum of two cards: {counted(len(clear), 'pair')}",
            "Together minus apart (final margin)",
            [(pair.names, pair.synergy) for pair in pairs],
            0,
            "no combo",
            1,
            frozenset(pair.names for pair in clear),
        )
    )
    rows: Rows = [
        [
            p.names,
            say.entry(p.synergy, signed=True),
            p.verdict,
            *(say.entry(e, signed=True) for e in p[2:4]),
        ]
        for p in pairs
    ]
    columns = ["Pair", "Together minus apart", "Verdict", "Together", "Apart"]
    section.figures.append(Table("Pairs, by final margin", columns, rows, "", range(3)))
    yield section


def pairs_json(results: Studied[CardsResult]) -> list[dict[str, Any]]:
    return [
        {"cards": pair.cards, "verdict": pair.verdict}
        | {name: getattr(pair, name).as_json() for name in ("synergy", "together", "apart")}
        for pair in _pairs(results)
    ]
