"""What each card is worth, ranked among its kind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from balance.plurals import counted, plural
from balance.report import wording as say
from balance.report.card_words import MARGINS, TITLES, WHO, axis_of, legend
from balance.report.document import Commands, Entry, Finding, Intervals, Rows, Section, Table
from balance.report.sections.seats import setting_of
from balance.report.stakes import WINS, stakes_of
from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import Verdict
from balance.stats.metrics.results import CellResult, Results, figure_of
from balance.stats.verdicts.choices import CHOICE, CHOSEN
from balance.stats.verdicts.evidence import judge_in, why_uninformative
from balance.stats.verdicts.standings import (
    FREE_FIGURES,
    GIFT,
    IN_LINE,
    PICK,
    STRONG,
    UNCLEAR,
    UNUSED,
    WEAK,
    Peers,
    Standing,
    average_of,
    gap_between,
    left_alone,
    peers_in,
    standing_of,
)

_MOST_CELLS = 3
_CHART_ENDS = 25
_MINOR = 0.5
_ASKED_ABOUT, _BEFORE_FLAWS = 30, 21
_MOST_SIDE_BY_SIDE, _MOST_ENTRIES = 30, 5000
_NOT_TEXT = ("name", "type", "source")
_NEAR_CERTAIN = 0.8
"""Of the most that a card could add to a player's share of the wins."""
_BEYOND = "Beyond the usual"
_BEYOND_MEANS = (
    f'The verdict goes by "{_BEYOND}": how far a card is above a typical one, when chosen or when '
    "on offer, whichever is more. The dearest card is allowed more, as the reward for saving up, "
    "and an auctioned one any amount. For a card that is hardly ever taken, it is its worth."
)


@dataclass(frozen=True)
class Ranking:
    peers: Peers
    figure: str
    """Empty if nothing has measured these cards."""
    cards: list[CardInfo]
    """Those that were asked about, best first."""
    standing: Standing | None

    def named(self, word: str) -> list[str]:
        words = self.standing.words if self.standing else {}
        return [card.name for card in self.cards if words.get(card.name) == word]


def rankings(results: Results, cell: CellResult, among: Sequence[Peers] = ()) -> Iterator[Ranking]:
    for peers in among or peers_in(results.manifest.game):
        numbers = peers.numbers(cell.info)
        asked = [cell.info.cards[n - 1] for n in numbers if n in (cell.info.studied or numbers)]
        figure = peers.worth(cell)
        measured = peers.measured(cell, figure)
        if ranked := [card for card in measured if card in asked]:
            yield Ranking(peers, figure, ranked, standing_of(cell, measured, figure))
        elif asked:
            yield Ranking(peers, "", asked, None)


def _headline(cell: CellResult, kind: str, figure: str, standing: Standing) -> str:
    """For a group in which no card stands clearly apart."""
    stakes = stakes_of(cell)
    if standing.is_even and figure == CHOICE:
        return f"The {kind} are fair: none is far better than its alternatives, and none is a trap."
    if standing.is_even:
        return f"The {kind} are evenly matched."
    if figure == CHOICE:
        unsure = say.listed(standing.named(UNCLEAR), 4)
        return (
            f"None of the {kind} is clearly out of line, but these games cannot tell for {unsure}."
        )
    if standing.deals_needed <= standing.deals:
        return (
            f"The {kind} are close: none is more than {stakes.number(standing.widest)} "
            f"{stakes.change_units} from their average."
        )
    games = standing.deals_needed * cell.info.rotations
    how = " in each experiment (--n)" if figure not in FREE_FIGURES else ""
    return (
        f"There are too few games to tell whether any of the {kind} is stronger or weaker than "
        f"the rest. About {games:,}{how} would show any that is "
        f"{stakes.number(0.02 * cell.unit).removesuffix('.0')} "
        f"{stakes.change_units} out of line."
    )


def _finding(results: Results, cell: CellResult, ranking: Ranking, weight: float) -> Finding:
    kind, figure, cards, standing = (
        ranking.peers.title,
        ranking.figure,
        ranking.cards,
        ranking.standing,
    )
    if (reason := why_uninformative(cell)) or not standing:
        return Finding(f"{reason}, so they cannot rank the {kind}.")
    strongest = (card for card in cards if card.name in ranking.named(STRONG))
    best = max(strongest, key=lambda card: standing.gaps[card.name].value or 0, default=cards[0])
    top, worth = figure_of(cell, best, figure), figure_of(cell, best, "points_worth")
    gain = f"{WHO[figure]} gains {stakes_of(cell).gain(top)}"
    if figure == GIFT and worth.value is not None and (unit := results.manifest.game.handicap_unit):
        gain += f", as much as {say.quantity(worth, unit)}"
    ending = ""
    if unused := ranking.named(UNUSED):
        ending = (
            f" The bots never or hardly ever took {say.listed(unused, 4)}, so these games cannot "
            f"say what {'it is' if len(unused) == 1 else 'they are'} worth to someone who would."
        )
    elif figure in (CHOICE, PICK) and (
        shunned := sorted(left_alone(cell, cards) & {*ranking.named(WEAK)})
    ):
        ending = (
            f" The bots never or hardly ever took {say.listed(shunned, 4)} by choice. If they do "
            "not know how to use a card, it looks weaker than it is."
        )
    ending += f" That is {setting_of(results, cell)}."
    strong, weak, fair = map(ranking.named, (STRONG, WEAK, IN_LINE))
    if fair and len(cards) < len(standing.words) and cards[1:]:
        ending = f" {say.listed(fair, 4)} {'are' if fair[1:] else 'is'} fair.{ending}"
    if len(cards) - len(unused) < 2:
        word = f" That is {standing.words[best.name]} among the {kind}." * bool(
            strong or weak or fair
        )
        word = word or " These games cannot tell whether that is fair." * (len(standing.words) > 1)
        only = "" if best.name in unused else f"{best.name}: {gain}.{word}"
        return Finding((only + ending).strip(), weight)
    if not strong and not weak:
        text = _headline(cell, kind, figure, standing)
        if standing.named(STRONG) or standing.named(WEAK):
            names = say.listed((card.name for card in cards), 4)
            text = f"None of {names} stands clearly apart from the {kind}."
        return Finding(text + ending, weight / 2 if weight > _MINOR else 0)
    last = [card for card in cards if card.name in weak or not weak][-1]
    bottom, sentences = figure_of(cell, last, figure), []
    if strong:
        lead = f"is the strongest: {gain}"
        if figure == CHOICE:
            beyond = stakes_of(cell).gain(standing.gaps[best.name])
            lead = f"is furthest beyond what is usual for such a card, at {beyond}"
        sentences.append(
            f"Clearly strong among the {kind}: {say.listed(strong, 4)}. {best.name} {lead}."
        )
    if weak:
        among = "" if strong else f" among the {kind}"
        sentences.append(
            f"Clearly weak{among}: {say.listed(weak[::-1], 4)}. {last.name} is the weakest, at "
            f"{stakes_of(cell).gain(bottom)}."
        )
    spread = (top.value or 0) - (bottom.value or 0)
    return Finding(" ".join(sentences) + ending, weight + min(30 * spread / cell.unit, 5))


def _saturation(cell: CellResult, ranking: Ranking) -> Iterator[Finding]:
    """Where several cards all but win the game, only the margin tells them apart."""
    ceiling = 1 - cell.par
    for figure, margin in () if cell.info.sides.for_payoff else MARGINS.items():
        lifts = ((card, figure_of(cell, card, figure).value or 0) for card in ranking.cards)
        top = {card.name for card, lift in lifts if lift > _NEAR_CERTAIN * ceiling}
        ranked = [card for card in ranking.peers.measured(cell, margin) if card.name in top]
        if len(ranked) > 1:
            leads = (f"{c.name} {figure_of(cell, c, margin).value:+.1f}" for c in ranked)
            yield Finding(
                f"{len(ranked)} of the {ranking.peers.title} all but win the game "
                f"{TITLES[figure].lower()}. By what they add to the final margin, the order is "
                f"{say.listed(leads, 8)}.",
                4,
            )
            return


def _chart(cell: CellResult, ranking: Ranking, standing: Standing) -> Intervals:
    kind, figure, cards = ranking.peers.title, ranking.figure, ranking.cards
    shown = cards if len(cards) <= 2 * _CHART_ENDS else cards[:_CHART_ENDS] + cards[-_CHART_ENDS:]
    marked = frozenset(ranking.named(STRONG) + ranking.named(WEAK))
    verb = "stands" if len(marked) == 1 else "stand"
    if marked:
        title = f"{kind}: {len(marked)} of {len(cards)} {verb} clearly out of line (diamonds)"
    elif standing.is_even:
        title = f"{kind}: all are in line"
    else:
        too_few = standing.named(UNCLEAR) and standing.deals_needed > standing.deals
        title = f"{kind}: too few games to rank them" if too_few else kind
    title += "; the best and worst are shown" if len(shown) < len(cards) else ""
    rows = [(card.name, figure_of(cell, card, figure)) for card in shown]
    axis, scale = axis_of(figure, stakes_of(cell)), stakes_of(cell).scale
    line = "average" if figure != CHOICE else "typical" if standing.average else "the alternative"
    return Intervals(title, axis, rows, standing.average, line, scale, marked)


def sheet_texts(results: Results, cell: CellResult) -> list[str]:
    """For each card in order, what its row says."""
    return [
        "; ".join(f"{key} {text}" for key, text in row.items() if text and key not in _NOT_TEXT)
        for row in results.manifest.card_rows(cell.info)
    ]


def _table(results: Results, cell: CellResult, ranking: Ranking) -> Table:
    game, figure, cards, peers = results.manifest.game, ranking.figure, ranking.cards, ranking.peers
    columns: dict[str, list[Entry | str]] = {" or ".join(peers.groups): [c.name for c in cards]}

    def add(title: str, name: str, scale: float = 1, unit: str = "", signed: bool = False) -> None:
        found = [figure_of(cell, card, name) for card in cards]
        if any(each.value for each in found) or name == figure:
            columns[title] = [say.entry(each, scale, unit, signed) for each in found]

    stakes = stakes_of(cell)
    if ranking.standing:
        add(f"Worth {TITLES[figure].lower()}", figure, stakes.scale, signed=True)
        columns["Verdict"] = [ranking.standing.words[card.name] for card in cards]
        if figure == CHOICE:
            gaps = (ranking.standing.gaps[card.name] for card in cards)
            columns[_BEYOND] = [*map(stakes.gain_entry, gaps)]
        add("Taken, of its chances", CHOSEN, 100, "%")
    texts = dict(
        zip((card.name for card in cell.info.cards), sheet_texts(results, cell), strict=True)
    )
    columns["On the sheet"] = [texts[card.name] for card in cards]
    for name, title in TITLES.items():
        if name != figure:
            add(title, name, 100 if name == "removal_tie" else stakes.scale, signed=True)
        if name in MARGINS and stakes is WINS:
            add(f"Final margin {title.lower()}", MARGINS[name], signed=True)
        if name == GIFT and game.handicap_unit:
            add(f"Free copy, in {plural(game.handicap_unit)}", "points_worth")
    add("If removed: turns", "removal_turns", signed=True)
    for name, count in game.card_counts.items():
        add(f"{count.meaning}*", name, *((100, "%") if count.is_rate else (1, "")))
    if stakes is WINS:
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
    ) * any(title.endswith("*") for title in columns)
    note = f"{_BEYOND_MEANS * (_BEYOND in columns)} {note}".strip()
    shown = (0, 1, 2) if figure and cell.info.studied else ()
    title = f"{peers.title}, best first" if figure else peers.title
    return Table(
        title, list(columns), list(zip(*columns.values(), strict=True)), note, shown, of_cards=True
    )


def group_averages(results: Results, cell: CellResult) -> tuple[str, list[tuple[str, Estimate]]]:
    """Of the most groups that are got in one way: their figure, and their averages, best first."""
    game, by_way = results.manifest.game, dict[tuple[str, str], list[Peers]]()
    for group, title in game.groups.items():
        peers = Peers(title, (group,), game.got_by.get(group, ""))
        # The best alternative is another yardstick for each card, so its mean compares nothing.
        if (figure := peers.worth(cell)) and figure != CHOICE:
            by_way.setdefault((peers.got_by, figure), []).append(peers)
    if not by_way:
        return "", []
    (_, figure), groups = max(by_way.items(), key=lambda each: len(each[1]))
    averages = [(g.title, average_of(cell, g.measured(cell, figure), figure)) for g in groups]
    return figure, sorted(averages, key=lambda each: -(each[1].value or 0))


def _compare_groups(results: Results, cell: CellResult, section: Section, first: bool) -> None:
    figure, averages = group_averages(results, cell)
    if len(averages) < 2:
        return
    (best, top), *middle, (worst, bottom) = averages
    gap = gap_between(top, bottom)
    is_clear = judge_in(cell, gap, len(averages) ** 2).verdict is Verdict.MATTERS
    title = f"{best} are worth most, and {worst} least" if is_clear else "Each group's average"
    stakes = stakes_of(cell)
    section.figures.append(
        Intervals(title, axis_of(figure, stakes), averages, 0, "no effect", stakes.scale)
    )
    if is_clear:
        others = say.listed((f"{name} {stakes.number(e.value, '+')}" for name, e in middle), 6)
        text = (
            f"{best} are worth more than {worst}. {TITLES[figure]}, one of the {best} "
            f"{stakes.gets(top.value)} on average, and one of the {worst} "
            f"{stakes.more(bottom.value)}."
        )
        weight = (4 + min(30 * (gap.value or 0) / cell.unit, 6)) * first
        section.findings.append(
            Finding(text + f" Between them: {others}." * bool(others), weight, "groups")
        )


def _asked_about(cell: CellResult) -> set[str]:
    """The cards that `--only` picked out."""
    cards = cell.info.cards
    studied = {cards[number - 1].name for number in cell.info.studied}
    return studied if len(studied) < sum(card.copies > 0 for card in cards) else set()


def _cell_section(
    results: Results, cell: CellResult, first: bool, among: Sequence[Peers]
) -> Section:
    title = "Cards" + (f": {results.title_of(cell)}" if len(results.cells) > 1 else "")
    kinds = say.listed(each.title for each in among)
    section = Section(title if not among else kinds if kinds == "Cards" else f"Cards: {kinds}")
    known = {name.rpartition(".")[2] for name, e in cell.metrics.items() if e.value is not None}
    section.notes.append(legend([*known], stakes_of(cell)))
    _compare_groups(results, cell, section, first)
    for position, ranking in enumerate(rankings(results, cell, among)):
        if ranking.standing:
            weight = (7 if position == 0 else _MINOR) + 7 * bool(cell.info.studied)
            chart = _chart(cell, ranking, ranking.standing)
            found = _finding(results, cell, ranking, weight * first)
            if {*ranking.named(UNUSED)} & _asked_about(cell):
                found = replace(found, weight=found.weight + _ASKED_ABOUT * first)
            elif _asked_about(cell) and first:
                found = replace(found, weight=max(found.weight, _BEFORE_FLAWS))
            section.findings.append(replace(found, chart=chart))
            section.findings += _saturation(cell, ranking)
        section.figures.append(_table(results, cell, ranking))
    section.findings = [replace(each, topic=each.topic or "cards") for each in section.findings]
    if steered := cell.steered_draws:
        section.notes.append(
            f"There is no figure for drawing {say.listed(steered)}, which came up more or less "
            "often than chance would have it. Players may be able to see or choose the next card."
        )
    return section


def _side_by_side(
    results: Results, cells: list[CellResult], among: Sequence[Peers]
) -> Iterator[Table]:
    rows: Rows = []
    for peers in among or peers_in(results.manifest.game):
        figure = next((f for cell in cells if (f := peers.worth(cell))), "")
        names = dict.fromkeys(card.name for cell in cells for card in peers.measured(cell, figure))
        rows += [
            [
                name,
                TITLES[figure],
                *(stakes_of(c).gain_entry(c[f"card.{name}.{figure}"]) for c in cells),
            ]
            for name in names
        ]
    if rows:
        columns = ["Card", "Figure", *map(results.title_of, cells)]
        yield Table("Every card in each setup", columns, rows, of_cards=True)


def card_sections(
    results: Results, cells: list[CellResult], commands: Commands = (), among: Sequence[Peers] = ()
) -> Iterator[Section]:
    """In full for the first few cells, and side by side for as many as a page can take."""
    if not cells[0].info.cards:
        return
    shown = cells[: _MOST_CELLS if cells[0].info.studied else 1]
    sections = [_cell_section(results, cell, cell is cells[0], among) for cell in shown]
    sections[0].commands += commands
    most = min(_MOST_SIDE_BY_SIDE, _MOST_ENTRIES // len(cells[0].info.cards))
    if len(cells) > 1:
        sections[-1].figures += _side_by_side(results, cells[:most], among)
    if len(cells) > most:
        sections[-1].commands += results.offer("For every setup's card figures", "export")
    yield from sections
