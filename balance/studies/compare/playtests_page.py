"""What `balance compare` says of a log of real games."""

from pathlib import Path
from typing import Any

from balance.plurals import counted
from balance.report import wording as say
from balance.report.data import run_json
from balance.report.document import Document, Finding, Intervals, Rows, Section, Table
from balance.report.sections.run import warnings_for
from balance.report.trust import trust_remarks
from balance.stats.metrics.results import Results
from balance.studies.compare.playtests import Agreement, Playtests

CANNOT_SHOW = "cannot show"
"""Where all that a log has is near the simulation, but it does not say which seat won."""


def overall_agreement(agreements: list[Agreement]) -> str:
    verdicts = {each.verdict for each in agreements}
    sides = agreements[0].cell.info.sides
    if (
        verdicts == {"agrees"}
        and sides.is_contest
        and not any(e.cell.kinds[e.figure].is_share for e in agreements)
    ):
        return CANNOT_SHOW
    return next(word for word in ("disagrees", "too short to tell", "agrees") if word in verdicts)


def playtest_document(results: Results, path: Path, playtests: Playtests) -> Document:
    agreements = playtests.agreements
    verdict = overall_agreement(agreements)
    named = say.listed(
        f"{each.figure} with {counted(each.cell.info.players, 'player')}"
        for each in agreements
        if each.verdict == verdict
    )
    needed = max(each.games_needed for each in agreements)
    text = {
        "agrees": (
            f"The log agrees with the simulation on {named}: shares are within ten percentage "
            "points, and averages within a tenth. It shows nothing else."
        ),
        "disagrees": (
            f"The log disagrees with the simulation on {named}, by more than chance explains."
        ),
        CANNOT_SHOW: (
            f"The log cannot show who wins from which seat. It is near the simulation on "
            f"{say.listed(dict.fromkeys(each.figure for each in agreements))}."
        ),
        "too short to tell": (
            f"The log is too short to tell for {named}. Nothing in it contradicts the "
            f"simulation, but it takes about {needed:,} games for each player count to confirm "
            "it."
        ),
    }[verdict]
    rows: Rows = []
    shares = []
    for each in agreements:
        show = say.percent_entry if each.cell.kinds[each.figure].is_share else say.entry
        title = counted(each.cell.info.players, "player")
        rows.append(
            [
                title,
                each.figure,
                show(each.logged),
                show(each.cell[each.figure]),
                each.verdict,
                str(each.logged.n),
            ]
        )
        if each.cell.kinds[each.figure].is_share:
            shares += [
                (f"{title}, {each.figure.removesuffix('_win').replace('_', ' ')}, {side}", e)
                for side, e in (("log", each.logged), ("bots", each.cell[each.figure]))
            ]
    chart = Intervals(
        "Win shares in the log (diamonds) and in the simulation",
        "Share of wins (%)",
        shares,
        None,
        marked=frozenset(name for name, _ in shares[::2]),
    )
    table = Table(
        "Log and simulation",
        ["Setup", "Figure", "Log", "Simulation", "Verdict", "Games logged"],
        rows,
        terminal_columns=range(5),
    )
    section = Section("Playtests", [Finding(text, 1)], [chart, table] if shares else [table])
    return Document(
        f"{results.manifest.game.title}: playtests",
        f"{path} against {results.folder}",
        [section],
        playtests.notes + warnings_for(results),
        remarks=trust_remarks(results.manifest),
    )


def playtest_json(results: Results, playtests: Playtests) -> dict[str, Any]:
    agreements = playtests.agreements
    figures = [
        {
            "cell": e.cell.info.cell,
            "figure": e.figure,
            "log": e.logged.as_json(),
            "simulation": e.cell[e.figure].as_json(),
            "verdict": e.verdict,
        }
        for e in agreements
    ]
    return run_json(results) | {
        "verdict": overall_agreement(agreements),
        "playtests": figures,
        "games_used": playtests.used,
        "left_out": dict(playtests.left_out),
    }
