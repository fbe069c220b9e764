"""What each card is worth, ranked among its kind."""

import re
from collections.abc import Iterator

from balance.plurals import counted, plural
from balance.report import wording as say
from balance.report.document import Entry, Finding, Intervals, Section, Table
from balance.report.seats import setting_of, why_uninformative
from balance.report.standings import UNUSED, Standing, figure_of, standing_of
from balance.runs.commands import stored_command
from balance.runs.manifest import CardInfo
from balance.runs.results import CellResult, Results

_MOST_CELLS = 3
_CHART_ENDS = 25
_MINOR = 0.5
_WHEN = {"gift_lift": "given it free at the start", "dealt_lift": "dealt it at the start"}
_CAUSAL = {
    "gift_lift": "Gift lift",
    "dealt_lift": "Dealt lift",
    "ban_loss": "Ban loss",
    "ban_loss_when_legal": "Ban loss when playable",
    "removal": "Removal: seat 1",
    "removal_tie": "Removal: ties",
}
_NOTE = (
    "Lifts, losses and removals are in percentage points of win share, and come from experiments. "
    "Dealt lift is what being dealt the card adds, next to an average card; gift lift, what a free "
    "extra copy adds; ban loss, what one player loses if only they may not use it (bots do not "
    "adapt to a ban); removal, what changes when it leaves the game."
)


def ranked(cell: CellResult, group: str) -> tuple[str, list[CardInfo]]:
    """The lead figure for a group, and the cards that have it, best first."""
    cards = [card for card in cell.info.cards if card.group == group and card.copies]
    if cell.info.studied:
        cards = [card for card in cards if cell.info.cards.index(card) + 1 in cell.info.studied]
    for figure in _WHEN:
        known = [card for card in cards if figure_of(cell, card, figure).value is not None]
        if known:
            return figure, sorted(known, key=lambda c: -(figure_of(cell, c, figure).value or 0))
    return "", cards


def _headline(cell: CellResult, kind: str, figure: str, standing: Standing) -> str:
    """For a group in which no card stands clearly apart."""
    if standing.is_even:
        return f"The {kind} are evenly matched."
    if standing.deals_needed <= standing.deals:
        return (
            f"The {kind} are close: none is more than {100 * standing.widest:.1f} percentage "
            "points from their average."
        )
    games = standing.deals_needed * cell.info.rotations
    how = " in each experiment (--n)" if figure == "gift_lift" else ""
    return (
        f"There are too few games to tell whether any of the {kind} is stronger or weaker than "
        f"the rest. About {games:,}{how} would show any that is two percentage points out of line."
    )


def _finding(results: Results, cell: CellResult, group: str, weight: float) -> Finding:
    figure, cards = ranked(cell, group)
    kind, best = results.manifest.game.groups[group], cards[0]
    if reason := why_uninformative(cell):
        return Finding(f"{reason}, so they cannot rank the {kind}.")
    standing, top = standing_of(cell, cards, figure), figure_of(cell, best, figure)
    worth = figure_of(cell, best, "points_worth")
    gain = f"a player {_WHEN[figure]} gains {say.points(top, signed=True)}"
    if worth.value is not None and (unit := results.manifest.game.handicap_unit):
        gain += f", as much as {say.quantity(worth, unit)}"
    ending = ""
    if unused := standing.named(UNUSED):
        ending = (
            f" The bots never or hardly ever took {say.listed(unused, 4)}, so these games cannot "
            f"say what {'it is' if len(unused) == 1 else 'they are'} worth to someone who would."
        )
    ending += f" {say.capitalised(setting_of(results, cell))}." if len(results.cells) > 1 else ""
    strong, weak = standing.named("strong"), standing.named("weak")
    if len(cards) - len(unused) < 2:
        only = "" if best.name in unused else f"{best.name}: {gain}."
        return Finding((only + ending).strip(), weight)
    if not strong and not weak:
        text = _headline(cell, kind, figure, standing)
        return Finding(text + ending, weight / 2 if weight > _MINOR else 0)
    last = [card for card in cards if card.name not in unused][-1]
    bottom, sentences = figure_of(cell, last, figure), []
    if strong:
        sentences.append(
            f"Clearly strong among the {kind}: {say.listed(strong, 4)}. {best.name} ranks "
            f"first: {gain}."
        )
    if weak:
        among = "" if strong else f" among the {kind}"
        sentences.append(
            f"Clearly weak{among}: {say.listed(weak[::-1], 4)}. {last.name} ranks last, at "
            f"{say.points(bottom, signed=True)}."
        )
    spread = (top.value or 0) - (bottom.value or 0)
    return Finding(" ".join(sentences) + ending, weight + min(30 * spread, 6))


def _chart(cell: CellResult, kind: str, figure: str, cards: list[CardInfo]) -> Intervals:
    standing = standing_of(cell, cards, figure)
    shown = cards if len(cards) <= 2 * _CHART_ENDS else cards[:_CHART_ENDS] + cards[-_CHART_ENDS:]
    marked = frozenset(standing.named("strong") + standing.named("weak"))
    verb = "stands" if len(marked) == 1 else "stand"
    if marked:
        title = f"{kind}: {len(marked)} of {len(cards)} {verb} clearly apart from their average"
        title += " (diamonds)"
    elif standing.is_even:
        title = f"{kind}: all are in line with their average"
    else:
        too_few = standing.named("unclear") and standing.deals_needed > standing.deals
        title = f"{kind}: too few games to rank them" if too_few else kind
    title += "; the best and worst are shown" if len(shown) < len(cards) else ""
    rows = [(card.name, figure_of(cell, card, figure)) for card in shown]
    axis = f"{_CAUSAL[figure]} (percentage points)"
    return Intervals(title, axis, rows, standing.average, "average", marked=marked)


def _table(
    results: Results, cell: CellResult, group: str, standings: dict[str, str], lead: bool
) -> Table:
    game, (figure, cards) = results.manifest.game, ranked(cell, group)
    columns: dict[str, list[Entry | str]] = {group: [card.name for card in cards]}

    def add(title: str, name: str, scale: float = 1, unit: str = "", signed: bool = False) -> None:
        found = [figure_of(cell, card, name) for card in cards]
        if any(each.value for each in found) or name == figure:
            columns[title] = [say.entry(each, scale, unit, signed) for each in found]

    if figure:
        add(_CAUSAL[figure], figure, 100, signed=True)
        columns["Among its kind"] = [standings[card.name] for card in cards]
    if game.handicap_unit:
        add(f"Worth in {plural(game.handicap_unit)}", "points_worth")
    for name, title in _CAUSAL.items():
        add(title, name, 100, signed=True)
    add("Removal: turns", "removal_turns", signed=True)
    for name, count in game.card_counts.items():
        add(f"{count.meaning}*", name, *((100, "%") if count.is_rate else (1, "")))
    add("Wins when played*", "win_rate_when_played", 100, "%")
    for fact in dict.fromkeys(name for card in cards for name in card.facts):
        values = [card.facts.get(fact) for card in cards]
        columns[say.capitalised(fact.replace("_", " "))] = [
            "" if v is None else Entry(f"{round(v, 2):g}", v) for v in values
        ]
    sample = min(cell.deals, cell.info.detail_deals) * cell.info.rotations
    note = (
        f"* Counted in the first {counted(sample, 'game')}. These show association, not "
        "cause: winners get to play more cards."
    )
    shown = (0, 1, 2) if figure and (lead or cell.info.studied) else ()
    title = f"{game.groups[group]}, best first" if figure else game.groups[group]
    return Table(title, list(columns), list(zip(*columns.values(), strict=True)), note, shown)


def _cell_section(results: Results, cell: CellResult, first: bool) -> Section:
    game = results.manifest.game
    section = Section(
        "Cards" + (f": {results.title_of(cell)}" if len(results.cells) > 1 else ""), notes=[_NOTE]
    )
    for position, (group, kind) in enumerate(game.groups.items()):
        figure, cards = ranked(cell, group)
        standings: dict[str, str] = {}
        if figure:
            standings = standing_of(cell, cards, figure).words
            weight = (7 if position == 0 else _MINOR) + 14 * bool(cell.info.studied)
            section.findings.append(_finding(results, cell, group, weight if first else 0.1))
            section.figures.append(_chart(cell, kind, figure, cards))
        if cards:
            section.figures.append(_table(results, cell, group, standings, first and position == 0))
    if results.manifest.command == "sweep" and (command := stored_command(results.manifest)):
        command = command.replace("balance sweep", "balance cards", 1)
        # Each deal is played hundreds of times there, so the sweep's size would be far too many.
        command = re.sub(r" --price(?= |$)| --(n|precision) [\d.e-]+(?= |$)", "", command)
        section.commands.append(("To give, ban and remove each card", command))
    return section


def card_sections(results: Results, cells: list[CellResult]) -> Iterator[Section]:
    shown = cells[: _MOST_CELLS if cells[0].info.studied else 1]
    for cell in (cell for cell in shown if cell.info.cards):
        section = _cell_section(results, cell, cell is cells[0])
        if cell is shown[-1] and len(shown) < len(cells):
            section.commands += results.offer("For every cell's card figures", "export")
        yield section
