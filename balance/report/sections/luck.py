"""How much a game's gambles decide it, and whether a variant changes that."""

import statistics
from collections.abc import Iterator

from balance.report import wording as say
from balance.report.document import Entry, Finding, Intervals, Lines, Rows, Section, Table
from balance.report.sections.seats import setting_of
from balance.report.stakes import WINS, stakes_of
from balance.stats.estimators.intervals import Estimate, normal_quantile
from balance.stats.estimators.sizes import FEWEST_DEALS, Verdict, judge
from balance.stats.metrics.figures import LUCK_BINS
from balance.stats.metrics.results import CellResult, Results

_MOST_LINES = 5
_WIDEST_POINT = 0.12


def _gambles(results: Results, cells: list[CellResult]) -> list[tuple[CellResult, str]]:
    luck = results.manifest.game.luck
    return [(cell, name) for cell in cells for name in luck if cell[luck[name].trips].value]


def _direction(effect: Estimate | None, centre: float, count: int) -> int:
    """-1 or 1 if a figure is clearly below or above `centre`, among `count` like it; else 0."""
    if effect is None or effect.value is None or not effect.error or effect.n < FEWEST_DEALS:
        return 0
    gap = effect.value - centre
    return (1 if gap > 0 else -1) * (abs(gap) > normal_quantile(count) * effect.error)


def _claim(ways: set[int], variants: int) -> str:
    """Words for the directions in which the variants clearly move a figure."""
    clear = ways - {0}
    if len(clear) != 1:
        return "depends on the variant" if clear else "hardly differs"
    moves = "is higher" if clear == {1} else "is lower"
    if 0 in ways:
        return f"{moves} under some variants, but not clearly under all"
    return f"{moves} under every variant" if variants > 1 else moves


def _change(size: float, is_ratio: bool, is_amount: bool) -> str:
    if is_ratio:
        return f"{size:+.0%}"
    return f"{size:+.2f} a game" if is_amount else f"{100 * size:+.1f} in 100"


def _conclusions(results: Results, others: list[CellResult], name: str) -> Iterator[Finding]:
    """For each measure of luck: whether it moves the same way under every variant."""
    gamble, reference = results.manifest.game.luck[name], results.reference_of(others[0])
    assert reference is not None
    measures = {
        f"the swing of {name} luck": (f"sd.{gamble.luck}", 1),
        f"the swing of {name} income": (f"sd.{gamble.income}", 1),
        "the swing of the final margin": ("sd.final_margin", 1),
        "luck's share of the outcome": (f"luck.{name}.share", 0),
    }
    if len(labels := set(reference.info.labels)) > 1:
        own = reference.info.label_figure
        best = max(sorted(labels), key=lambda label: reference[own(label)].value or 0)
        noun = "win share" if stakes_of(reference) is WINS else "score"
        measures[f"the {noun} of the stronger player, {best},"] = (own(best), 0)
    count = len(others) * len(measures)
    for position, (words, (figure, centre)) in enumerate(measures.items()):
        effects = [
            ((cell.ratio if centre else cell.difference) or {}).get(figure) for cell in others
        ]
        if any(effect is None or effect.value is None for effect in effects):
            continue
        ways = {_direction(effect, centre, count) for effect in effects}
        claim, is_amount = _claim(ways, len(others)), figure.startswith("score.")
        unit = reference.unit if is_amount else 1
        sizes = [
            f"{_change((e.value or 0) - centre, bool(centre), is_amount)} with "
            f"{results.title_of(cell)}"
            for cell, e in zip(others, effects, strict=True)
            if e
        ]
        judged = [judge(e.shifted(-centre).over(unit), count) for e in effects if e]
        small = all(each.verdict is Verdict.NEGLIGIBLE for each in judged)
        ending = " That is too small to matter." if small and 0 not in ways else ""
        if ways == {0} and not small:
            claim = "may or may not differ"
            ending = f" {say.too_few('tell', judged, reference.info.rotations)}"
        text = f"Next to {results.title_of(reference)}, {words} {claim}: {say.listed(sizes, 4)}."
        rows = [
            (results.title_of(c), e.shifted(-centre))
            for c, e in zip(others, effects, strict=True)
            if e
        ]
        axis = "Change (%)" if centre else f"Change ({'a game' if is_amount else 'in 100 games'})"
        title = say.capitalised(words.rstrip(","))
        chart = Intervals(title, axis, rows, 0, "no change", 1 if is_amount else 100)
        # The swing of income follows how much a deck pays, and says least about luck.
        weight = (30 - position) * (figure != f"sd.{gamble.income}")
        yield Finding(text + ending, weight, "luck", chart)


def _table(results: Results, gambles: list[tuple[CellResult, str]]) -> Table:
    rows: Rows = []
    stakes = stakes_of(gambles[0][0])
    for cell, name in gambles:
        gamble, deck = results.manifest.game.luck[name], cell.info.payouts.get(name)
        exact = [statistics.fmean(deck), statistics.pstdev(deck)] if deck else []
        ratio = cell.ratio or {}
        rows.append(
            [
                results.title_of(cell),
                name,
                *([Entry(f"{value:.2f}", value) for value in exact] or [Entry(say.UNKNOWN)] * 2),
                say.entry(cell[f"luck.{name}.payout"]),
                say.entry(cell[gamble.trips]),
                say.entry(cell[f"sd.{gamble.luck}"]),
                say.entry(ratio.get(f"sd.{gamble.luck}")),
                say.entry(cell[f"sd.{gamble.income}"]),
                say.entry(ratio.get(f"sd.{gamble.income}")),
                say.entry(cell["sd.final_margin"]),
                say.entry(ratio.get("sd.final_margin")),
                stakes.gain_entry(cell[f"luck.{name}.slope"]),
                say.percent_entry(cell[f"luck.{name}.share"]),
            ]
        )
    columns = [
        "Setup",
        "Gamble",
        "Deck: mean",
        "Deck: swing",
        "Paid a trip",
        "Trips a player",
        "Swing of luck",
        "Ratio",
        "Swing of income",
        "Ratio",
        "Swing of margin",
        "Ratio",
        f"{'Wins in 100' if stakes is WINS else 'Score'} for a lucky point",
        "Share of outcome",
    ]
    note = (
        "Deck figures are exact. A swing is a standard deviation; a ratio is to the first "
        "setup, on the same deals."
    )
    return Table("Luck", columns, rows, note)


def luck_sections(results: Results, cells: list[CellResult]) -> Iterator[Section]:
    gambles = _gambles(results, cells)
    if not gambles:
        return
    section, luck = Section("Luck"), results.manifest.game.luck
    stakes = stakes_of(cells[0])
    section.notes.append(
        "Luck is what a player's trips paid, minus what the cards then left would have paid on "
        "average. Its straight-line effect on the result is causal. The far ends of the chart "
        "hold only players who made many trips."
    )
    for name in dict.fromkeys(name for _, name in gambles):
        using = [cell for cell, each in gambles if each == name]
        cell, share = using[0], using[0][f"luck.{name}.share"]
        if share.value is not None and share.n >= FEWEST_DEALS:
            text = (
                f"{say.capitalised(name)} luck decides at least {say.rounded_percent(share.value)} "
                f"of the outcome {setting_of(results, cell)}. Each lucky point "
                f"{stakes.gets(cell[f'luck.{name}.slope'].value)}."
            )
            section.findings.append(Finding(text, 13, "luck"))
        others = [each for each in using if each.info.reference_cell == cell.info.cell]
        if others:
            found = list(_conclusions(results, others, name))
            changed = any(
                each.info.payouts.get(name) != cell.info.payouts.get(name) for each in others
            )
            section.findings += (
                found if changed else [Finding(each.text, 0, "luck") for each in found[:1]]
            )
    series, spreads = [], []
    for cell, name in gambles:
        title = (f"{results.title_of(cell)}: " if len(cells) > 1 else "") + name
        points = [(float(x), cell.drawn.get(f"luck.{name}.{x}")) for x in LUCK_BINS]
        most = _WIDEST_POINT * cell.unit
        series.append(
            (title, [(x, e) for x, e in points if e and e.bounds[1] - e.bounds[0] < most])
        )
        spreads.append((title, cell[f"sd.{luck[name].luck}"]))
    if series := [each for each in series[:_MOST_LINES] if each[1]]:
        fair = (
            cells[0].par
            if len({cell.info.players for cell in cells}) == 1 < cells[0].info.players
            else None
        )
        section.figures.append(
            Lines(
                f"How a player's {'chance' if stakes is WINS else 'score'} follows their luck",
                stakes.axis,
                "Luck over the game",
                series,
                fair,
                scale=stakes.scale,
            )
        )
    if len(spreads) > 1 and "answer" not in results.manifest.scenario:
        (calmest, least), (_, next_least) = sorted(spreads, key=lambda row: row[1].value or 0)[:2]
        is_clear = least.bounds[1] < next_least.bounds[0]
        section.figures.append(
            Intervals(
                f"Luck swings least in {calmest}" if is_clear else "How far luck swings",
                "Standard deviation of luck",
                spreads[:40],
                None,
                scale=1,
            )
        )
    section.figures.append(_table(results, gambles))
    yield section
