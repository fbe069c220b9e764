"""What `balance tune` says."""

from typing import Any

from balance.report.document import Document, Entry, Finding, Intervals, Rows, Section, Table
from balance.report.sections.run import run_document
from balance.report.stakes import stakes_of
from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import FEWEST_DEALS
from balance.studies.common.study import Studied
from balance.studies.tune.result import Tuning, share_of_candidate


def _gain(results: Studied[Tuning]) -> Estimate:
    tuned = results.cells[1]
    return (tuned.difference or {}).get(share_of_candidate(tuned), Estimate(None))


def tune_document(results: Studied[Tuning]) -> Document:
    findings, gain = results.found, _gain(results)
    before, after = (cell[share_of_candidate(cell)] for cell in results.cells)
    against = f" against {findings.opponent}" if results.cells[0].info.is_mixed else ""
    stakes = stakes_of(results.cells[0])
    text = (
        f"On fresh deals, the tuned {findings.strategy} {stakes.verb} "
        f"{stakes.level(after)}{against}, "
        "where it began with "
        f"{stakes.level(before)}: a change of {stakes.gain(gain)}."
    )
    clear = gain.bounds[0] > 0 and gain.n >= FEWEST_DEALS
    saved = f"It is saved as {findings.file}." + (
        " That is no clear gain, so keep what you had, or try a larger --budget."
        if not clear
        else ""
    )
    rows: Rows = [
        [name, *(Entry(f"{value:g}", value) for value in pair)]
        for name, pair in findings.parameters.items()
    ]
    chart = Intervals(
        "Tuning helped" if clear else "Tuning brought no clear gain",
        stakes.axis,
        [("start", before), ("tuned", after)],
        None,
        scale=stakes.scale,
    )
    table = Table("Parameters", ["Parameter", "Start", "Tuned"], rows, terminal_columns=range(3))
    return run_document(
        results,
        [Section("Tuning", [Finding(text, 2), Finding(saved, 1)], [chart, table])],
        "tuning",
    )


def tune_json(results: Studied[Tuning]) -> dict[str, Any]:
    findings = results.found
    tuned = {name: pair[1] for name, pair in findings.parameters.items()}
    return {
        "strategy": findings.strategy,
        "parameters": tuned,
        "file": findings.file,
        "gain": _gain(results).as_json(),
    }
