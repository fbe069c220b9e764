"""How each named role fares, against whom, and how games end."""

from collections.abc import Iterator

from balance.report import wording as say
from balance.report.document import Finding, Intervals, Rows, Section, Table
from balance.report.sections.seats import setting_of
from balance.report.stakes import stakes_of
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult, Results
from balance.stats.metrics.role_figures import matchup_figure, role_figure

_MOST_MATCHUP_TABLES = 4


def role_results(results: Results, cell: CellResult) -> list[tuple[str, Estimate]]:
    """Of those that were played, best first."""
    found = ((role, cell[role_figure(cell.info, role)]) for role in results.manifest.game.roles)
    return sorted(
        (each for each in found if each[1].value is not None),
        key=lambda each: -(each[1].value or 0),
    )


def role_chart(results: Results, cell: CellResult) -> Intervals:
    stakes = stakes_of(cell)
    title = f"What each role {stakes.verb} {setting_of(results, cell)}"
    return Intervals(
        title, stakes.axis, role_results(results, cell), cell.par, "even", stakes.scale
    )


def _matchups(results: Results, cell: CellResult, is_alone: bool) -> Table:
    roles, stakes = [role for role, _ in role_results(results, cell)], stakes_of(cell)
    rows: Rows = []
    for role in roles:
        figures = (cell[matchup_figure(role, other)] for other in roles)
        rows.append([role, *("" if e.value is None else stakes.level_entry(e) for e in figures)])
    word = "against" if cell.info.sides.have_rivals else "with"
    title = "Match-ups" + ("" if is_alone else f" ({results.title_of(cell)})")
    note = f"What the role on the left {stakes.verb} in games {word} the role above."
    return Table(title, ["Role", *(f"{word} {role}" for role in roles)], rows, note)


def _roles(results: Results, cells: list[CellResult]) -> Section:
    first, stakes = cells[0], stakes_of(cells[0])
    ranked, section = role_results(results, first), Section("Roles")
    if ranked[1:] and not results.manifest.game.roles_by_seat:
        (best, most), (worst, least) = ranked[0], ranked[-1]
        text = (
            f"Of the roles, {best} {stakes.verb} most, at {stakes.level(most)}, and {worst} "
            f"least, at {stakes.level(least)}."
        )
        section.findings.append(Finding(text, 9, "seats", role_chart(results, first)))
    rows: Rows = [
        [results.title_of(cell), role, stakes.level_entry(result)]
        for cell in cells
        for role, result in role_results(results, cell)
    ]
    section.figures.append(
        Table("Each role", ["Setup", "Role", say.capitalised(stakes.noun)], rows)
    )
    shared = [cell for cell in cells if cell.info.players > 1][:_MOST_MATCHUP_TABLES]
    section.figures += [_matchups(results, cell, len(cells) == 1) for cell in shared]
    return section


def _endings(results: Results, cells: list[CellResult]) -> Section:
    names, first = results.manifest.game.endings, cells[0]
    shares = sorted(((n, first[f"ending.{n}"]) for n in names), key=lambda e: -(e[1].value or 0))
    told = say.listed(f"{name} {say.rounded_percent(share.value)}" for name, share in shares)
    chart = Intervals("How games end", "Share of games (%)", shares, None)
    rows: Rows = [
        [results.title_of(cell), *(say.percent_entry(cell[f"ending.{n}"]) for n in names)]
        for cell in cells
    ]
    found = Finding(f"The endings {setting_of(results, first)} are: {told}.", 8, "endings", chart)
    return Section("Endings", [found], [Table("Each ending", ["Setup", *names], rows)])


def role_sections(results: Results, cells: list[CellResult]) -> Iterator[Section]:
    if results.manifest.game.roles:
        yield _roles(results, cells)
    if results.manifest.game.endings:
        yield _endings(results, cells)
