"""What `balance rebalance` says."""

import math
from collections.abc import Iterator
from typing import Any

from balance import shell
from balance.plurals import counted
from balance.report import wording as say
from balance.report.card_words import TITLES, axis_of
from balance.report.document import Document, Entry, Finding, Rows, Section, Shifts, Table
from balance.report.sections.card_changes import card_moves, moves_table, spreads
from balance.report.sections.comparisons import lead_figure
from balance.report.sections.run import played_cells, run_document
from balance.report.stakes import stakes_of
from balance.stats.estimators.drift import Outcome, rule_on
from balance.stats.estimators.intervals import Estimate, Z
from balance.stats.metrics.results import CellResult, figure_of
from balance.stats.verdicts.choices import CHOICE
from balance.stats.verdicts.standings import (
    DEALT,
    DRAWN,
    STRONG,
    WEAK,
    Peers,
    standing_of,
)
from balance.studies.common.goals import Goal
from balance.studies.common.study import CardEdit, Studied
from balance.studies.rebalance.judging import (
    AFTER,
    UNCONFIRMED,
    before_and_after,
    evened,
    evenness_gained,
    far_astray,
    has_verdict,
    held_near,
    moved,
    new_traps,
)
from balance.studies.rebalance.result import Rebalanced, edit_sentences

_MOST_CHARTED, _MOST_TOLD = 50, 6
_FIGURE_WORDS = {
    "win": "the win rate",
    "turns": "the length",
    "tie": "ties",
    "unfinished": "unfinished games",
}


def _leads(results: Studied[Rebalanced]) -> dict[Peers, str]:
    """The figure that is the worth of each set of peers."""
    leads: dict[Peers, str] = {}
    for peers, figure in evened(results):
        leads[peers] = figure if figure == DRAWN else leads.get(peers, figure)
    return leads


def _typical_gaps(
    results: Studied[Rebalanced], *cells: CellResult, with_range: bool = False
) -> str:
    def sizes(peers: Peers, figure: str) -> str:
        return " to ".join(
            say.amount(each, scale=stakes.scale) if with_range else stakes.number(each.value)
            for each in spreads(peers, figure, *cells)
        )

    stakes, parts = stakes_of(cells[0]), []
    for peers, figure in _leads(results).items():
        if figure != CHOICE and all(peers.measured(cell, figure) for cell in cells):
            parts.append(f"{sizes(peers, figure)} for the {peers.title}")
            if figure == DRAWN and DEALT in results.found.figures[peers.title] and not with_range:
                parts[-1] += f" ({sizes(peers, DEALT)} when dealt)"
    return say.listed(parts, 8)


def _out_of_line(cell: CellResult, peers: Peers, figure: str) -> dict[str, float | None]:
    """Each with its gap, if it has one."""
    found = dict[str, float | None].fromkeys(card.name for card in peers.out_of_reach(cell))
    if cards := peers.measured(cell, figure):
        standing = standing_of(cell, cards, figure)
        names = standing.named(STRONG) + standing.named(WEAK)
        found = {name: standing.gaps[name].value for name in names} | found
    return found


def _worst_first(cell: CellResult, gaps: dict[str, float | None], units: str = "") -> Iterator[str]:
    stakes = stakes_of(cell)
    for name in sorted(gaps, key=lambda name: -abs(gaps[name] or math.inf)):
        gap = gaps[name]
        yield f"{name} ({'out of reach' if gap is None else stakes.number(gap, '+') + units})"


def _how_fair(results: Studied[Rebalanced], *cells: CellResult) -> str:
    """Of one deck, or of the old and the new."""
    verb, sentences = "goes from" if cells[1:] else "is", []
    if gaps := _typical_gaps(results, *cells):
        units = stakes_of(cells[0]).units
        sentences.append(
            f"a typical card's distance from its peers' average, in {units}, {verb} {gaps}"
        )
    for peers in (peers for peers, figure in _leads(results).items() if figure == CHOICE):
        units = f" {stakes_of(cells[0]).units}"
        *old, new = (
            next(_worst_first(c, _out_of_line(c, peers, CHOICE), units), "") for c in cells
        )
        now = f"the worst is {new}" if new else "none is clearly out of line"
        was = (f"the worst was {each}" if each else "none was clearly out of line" for each in old)
        sentences.append(f"among the {peers.title} {', and now '.join([*was, now])}")
    return f"With {say.players_in(cells[0].info)}, {'; '.join(sentences)}." * bool(sentences)


def _why_not_kept(results: Studied[Rebalanced]) -> str:
    best = f"The best {counted(len(results.found.edits), 'edit')} that the search found"
    if not results.found.edits:
        return "No edits within the limits would make it clearly fairer."
    if traps := new_traps(results):
        return f"{best} left {say.listed(traps)} not worth taking."
    for name, *cells in far_astray(results):
        change = " to ".join(_shown(results, name, cell[name]) for cell in cells)
        return (
            f"{best} changed the game too much, taking {name} from {change}. To allow that, give "
            f"an [[expect]] goal for {name}."
        )
    if evenness_gained(results) < -Z:
        return f"{best} left the cards as a whole less even, on fresh deals."
    return f"{best} did not clearly help on fresh deals. A larger --budget may do better."


def _headline(results: Studied[Rebalanced]) -> Finding:
    found, pairs = results.found, before_and_after(results)
    if not (found.kept and pairs):
        return Finding(
            f"This deck could not be improved, so the sheets in {found.folder} are unchanged. "
            f"{_why_not_kept(results)} {_how_fair(results, played_cells(results)[0])}",
            100,
        )
    count = len(found.edits)
    claim = "make the cards fairer" if evenness_gained(results) > Z else "were made"
    claim = claim.replace("make", "makes").replace("were", "was") if count == 1 else claim
    return Finding(
        f"{counted(count, 'edit')} {claim}. {_how_fair(results, *pairs[0])} The new sheets are in "
        f"the folder {found.folder}.",
        100,
    )


def _shown(results: Studied[Rebalanced], name: str, figure: Estimate) -> str:
    scale, unit = say.scale_of(results.kind_of(name))
    return f"{scale * (figure.value or 0):.1f}{unit}"


def _side_effects(results: Studied[Rebalanced], before: CellResult, after: CellResult) -> Finding:
    def change(name: str, words: str, unit: str = "") -> str:
        was, now = (_shown(results, name, cell[name]) for cell in (before, after))
        return f"{words} {f'stays at {now}' if was == now else f'goes from {was} to {now}'}{unit}"

    lead, lead_words = lead_figure([after], by_strategy=False)
    parts = {"turns": change("turns", "the length", " turns"), lead: change(lead, lead_words)}
    parts |= {"tie": change("tie", "the share of ties")} if after.info.sides.is_contest else {}
    asked = {(cell, name) for cell, name, *_ in results.found.goals}
    strayed = [goal for goal in held_near(before) if goal.miss(after[goal.figure])]
    unasked = [each.figure for each in strayed if (each.cell, each.figure) not in asked]
    verdict = (
        "The game has changed as your goals allow" if strayed else "The game plays much as it did"
    )
    if not strayed and moved(before, after, z=0):
        verdict = "These games show no clear change in how it plays"
    if not strayed and (better := moved(before, after)):
        topics = dict.fromkeys(_FIGURE_WORDS.get(each, "the seats") for each in better)
        verdict = f"It also changes {say.listed(topics)}"
    if unasked:
        moved_most = dict.fromkeys(_FIGURE_WORDS.get(each, "the seats") for each in unasked)
        verdict = f"Watch {say.listed(moved_most)}, which moved more than was meant"
    where = f" with {counted(after.info.players, 'player')}" * (len(before_and_after(results)) > 1)
    first = unasked or moved(before, after)
    told = (parts[name] for name in sorted(parts, key=lambda name: name not in first))
    return Finding(f"{verdict}{where}: {say.listed(told)}.", 80)


def _goals(results: Studied[Rebalanced]) -> Iterator[tuple[Goal, Estimate, Outcome]]:
    found = results.found
    cells = [after for _, after in before_and_after(results)] if found.kept else results.cells
    for goal in (each for each in found.goals if each.cell < len(cells)):
        figure = cells[goal.cell][goal.figure]
        yield goal, figure, rule_on(goal.gate(results.kind_of(goal.figure)), figure, Z).outcome


def _goal_findings(results: Studied[Rebalanced]) -> Iterator[Finding]:
    goals = [*_goals(results)]
    unmet = [each for each in goals if each[2] is not Outcome.PASS]
    for goal, figure, outcome in unmet[:3]:
        scale, unit = say.scale_of(results.kind_of(goal.figure))
        word = "is not met" if outcome is Outcome.FAIL else "is too close to call"
        yield Finding(
            f"Your goal for {goal.figure} {word}: it is {say.amount(figure, unit, scale)}, for a "
            f"goal of {goal.low * scale:g} to {goal.high * scale:g}{unit}.",
            85,
        )
    if goals and not unmet:
        yield Finding("Your goals are met.", 85)


def _second_opinion(results: Studied[Rebalanced]) -> Iterator[Finding]:
    """It holds only if it does for every set of peers that was edited."""
    edited = {edit.card for edit in results.found.edits}
    for before, after in before_and_after(results, second=True)[:1]:
        gains = {
            peers.title: evenness_gained(results, True, peers)
            for peers in _leads(results)
            if edited & {before.info.cards[n - 1].name for n in peers.numbers(before.info)}
            or abs(evenness_gained(results, True, peers)) > Z
        }
        worse = [title for title, gain in gains.items() if gain < -Z]
        unsure = [title for title, gain in gains.items() if abs(gain) <= Z]
        who = f"{after.info.labels[0]} players"
        verdict = f"This holds with {who}"
        if worse:
            verdict = f"This does not hold with {who}, for whom the {say.listed(worse)} get worse"
        elif unsure:
            verdict = f"With {who}, these games cannot tell for the {say.listed(unsure)}"
        yield Finding(f"{verdict}. {_how_fair(results, before, after)}", 70)


def _still_out(results: Studied[Rebalanced], cell: CellResult) -> Iterator[Finding]:
    def out_in(deck: CellResult) -> dict[str, float | None]:
        return {k: v for peers, f in leads.items() for k, v in _out_of_line(deck, peers, f).items()}

    leads = _leads(results)
    gaps, before = out_in(cell), out_in(results.reference_of(cell) or cell)
    advice = (
        "A step of one may be too coarse for a card, or its fix may change the length too much. "
        "Try another --column, or allow another length with an [[expect]] goal for turns."
    )
    edited = {edit.card for edit in results.found.edits}
    if results.found.has_outliers and results.found.kept and gaps.keys() - edited:
        advice = "Lesser gaps wait until the worst are mended. Run it again on the new sheets."
    if {*leads.values()} == {CHOICE}:
        advice = (
            "Cards that are only unpopular wait until the worst are mended. "
            * any((gap or 0) < 0 for gap in gaps.values())
            + "Run it again on the new sheets, name a card with --only, or try another --column."
            if results.found.kept
            else "Name a card with --only to try other values for it, or try another --column."
        )
    is_told = results.found.edits and not results.found.kept  # The headline says why.
    if gaps:
        when = "Still" if gaps.keys() <= before.keys() else "Now"
        cards = say.listed(_worst_first(cell, gaps))
        text = f"{when} out of line, in {stakes_of(cell).units}: {cards}."
        yield Finding(text + f" {advice}" * (not is_told), 60)


def _charts(
    results: Studied[Rebalanced], before: CellResult, after: CellResult
) -> Iterator[Shifts]:
    for peers, figure in _leads(results).items():
        cards = peers.measured(before, figure)
        ends = _MOST_CHARTED // 2
        cards = cards if len(cards) <= _MOST_CHARTED else cards[:ends] + cards[-ends:]
        rows = [(c.name, figure_of(before, c, figure), figure_of(after, c, figure)) for c in cards]
        yield Shifts(
            f"The {peers.title}, before and after",
            axis_of(figure, stakes_of(after)),
            rows,
            stakes_of(after).scale,
        )


def _spread_table(results: Studied[Rebalanced]) -> Table:
    rows: Rows = [
        [
            peers.title,
            TITLES[figure],
            say.players_in(after.info),
            *(
                say.entry(each, stakes_of(after).scale)
                for each in spreads(peers, figure, before, after)
            ),
        ]
        for second in (False, True)
        for before, after in before_and_after(results, second)
        for peers, figure in evened(results)
        if figure != CHOICE
    ]
    note = (
        f"The standard deviation of the cards' worth, in {stakes_of(results.cells[0]).units}, less "
        "sampling noise."
    )
    return Table(
        "How far cards lie from their peers",
        ["Cards", "Figure", "Played by", "Before", "After"],
        rows,
        note,
    )


def _unfinished(results: Studied[Rebalanced]) -> Section:
    edits, first = results.found.edits, played_cells(results)[0]
    text = "It stopped before it could tell whether this deck can be improved."
    if first.info.variant != AFTER and (gaps := _typical_gaps(results, first, with_range=True)):
        units = stakes_of(first).units
        text += (
            f" As it is, a typical card's distance from its peers' average, in {units}, is {gaps}."
        )
    section = Section("So far", [Finding(text, 100)])
    if edits:
        count = f"Its best {counted(len(edits), 'edit')} so far may or may not help."
        section.findings.append(Finding(f"{count} {_told(edits)}", 90))
        section.figures.append(_edits_table("Edits, not confirmed", edits))
    if (sheets := results.folder / UNCONFIRMED).is_dir():
        section.commands += _how_to_play(results, "To try those edits", str(sheets))
    return section


def _told(edits: list[CardEdit]) -> str:
    sentences = [*edit_sentences(edits)]
    more = [f"The table has {counted(len(sentences) - _MOST_TOLD, 'more change')}."]
    return " ".join(sentences[:_MOST_TOLD] + more * (len(sentences) > _MOST_TOLD))


def _edits_table(title: str, edits: list[CardEdit]) -> Table:
    rows: Rows = [
        [e.card, e.column, *(Entry(str(value), value) for value in (e.before, e.after))]
        for e in sorted(edits, key=lambda e: -abs(e.after - e.before))
    ]
    return Table(title, ["Card", "Column", "Before", "After"], rows, "", range(4), 12)


def _how_to_play(results: Studied[Rebalanced], purpose: str, folder: str) -> list[tuple[str, str]]:
    command = ["balance", "sweep", "--game", results.manifest.game.name, "--cards", folder]
    # No flag can say what `[columns]` does.
    return [] if results.manifest.scenario.get("columns") else [(purpose, shell.join(command))]


def rebalance_document(results: Studied[Rebalanced]) -> Document:
    if not has_verdict(results):
        return run_document(results, [_unfinished(results)], "a partial rebalance")
    found, pairs = results.found, before_and_after(results)
    section = Section("The new deck", [_headline(results), *_goal_findings(results)])
    section.notes.append(
        "Every figure here was measured after the search, on deals that it had not seen."
    )
    sections = [section]
    if found.kept and pairs:
        section.findings.append(Finding(_told(found.edits), 90))
        section.findings += [_side_effects(results, *pair) for pair in pairs]
        section.findings += [*_second_opinion(results), *_still_out(results, pairs[0][1])]
        section.figures += [*_charts(results, *pairs[0]), _edits_table("Edits", found.edits)]
        section.commands += _how_to_play(results, "To play the new sheets", found.folder)
    else:
        section.findings += _still_out(results, played_cells(results)[0])
    if pairs:
        moves = card_moves(results.manifest.game, *pairs[0], pairs[0][1].difference or {})
        tables = [
            _spread_table(results),
            moves_table("Every card, biggest moves first", moves, False),
        ]
        title = "Before and after" if found.kept else "The edits that were tried"
        sections.append(Section(title, figures=[each for each in tables if each.rows]))
    return run_document(results, sections, "rebalanced")


def proposals(results: Studied[Rebalanced]) -> list[CardEdit]:
    return results.found.edits if results.found.kept or not has_verdict(results) else []


def rebalance_json(results: Studied[Rebalanced]) -> dict[str, Any]:
    found, pairs = results.found, before_and_after(results)
    cells = pairs[0] if found.kept and pairs else (played_cells(results)[0],) * 2
    edits = [edit.model_dump() for edit in found.edits]
    return {
        "improved": found.kept if has_verdict(results) else None,
        "unconfirmed_edits": [] if has_verdict(results) else edits,
        "edits": edits if found.kept else [],
        "sheets": found.folder if has_verdict(results) else None,
        "spreads": [
            {"cards": peers.title, "figure": figure}
            | {
                key: e.as_json()
                for key, e in zip(("before", "after"), spreads(peers, figure, *cells), strict=True)
            }
            for peers, figure in evened(results)
        ],
        "goals": [
            {"cell": g.cell, "figure": g.figure, "verdict": o} for g, _, o in _goals(results)
        ],
    }
