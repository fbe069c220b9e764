"""`balance check`."""

import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from balance.cli import options as flag
from balance.cli.output import print_json, say, wrapped
from balance.errors import BalanceError
from balance.runs import flags

_EXIT_CODES = {"pass": 0, "fail": 1, "inconclusive": 3}


def check(
    scenarios: Annotated[list[str], Argument(metavar="SCENARIO...", help="Files or folders.")],
    update: Annotated[bool, Option("--update", help="Write the baselines afresh.")] = False,
    seed: flag.Seed = None,
    sets: flag.Sets = None,
    budget: flag.Budget = None,
    jobs: flag.Jobs = None,
    scheduler: flag.Scheduler = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(metavar="FILE", help="Write Markdown.")] = None,
    report: flag.Report = None,
    no_report: flag.NoReport = False,
    as_json: flag.Json = False,
) -> None:
    """Fail if the balance has moved since the baseline.

    Exits 0 for pass, 1 for fail and 3 for inconclusive. An HTML page is written when a check
    does not pass, or with --report.
    """
    began = time.monotonic()
    from balance.api.check import check as check_all
    from balance.cli.progress import Bar, working
    from balance.files import JUNIT, MARKDOWN, check_output_file, write_output
    from balance.studies.check.for_ci import error_junit, error_markdown

    for name, path, kind in (("--junit", junit, JUNIT), ("--markdown", markdown, MARKDOWN)):
        if path:
            check_output_file(path, name, kind)
    try:
        page = flag.report_choice(report, no_report)
        if report:
            check_output_file(report, "--report")
        options = flag.keywords(
            (flags.SEED, seed),
            (flags.SET, sets),
            (flags.JOBS, jobs),
            (flags.SCHEDULER, scheduler),
            (flags.BUDGET, budget),
        )
        with working():
            checked = check_all(*scenarios, update=update, progress=Bar(), **options)
    except BalanceError as error:
        # A CI server would otherwise show nothing, or an earlier result.
        if junit:
            write_output(junit, error_junit(str(error), time.monotonic() - began), JUNIT)
        if markdown:
            write_output(markdown, error_markdown(str(error)), MARKDOWN)
        raise
    if junit:
        write_output(junit, checked.junit(), JUNIT)
    if markdown:
        write_output(markdown, checked.markdown(), MARKDOWN)
    if report or (page is None and checked.verdict != "pass"):
        checked.write_report(report)
    if as_json:
        print_json("check", checked.to_dict())
    else:
        say(wrapped(repr(checked)))
        for warning in checked.warnings:
            say(wrapped(f"Note: {warning}"))
        if checked.report_path:
            say(f"Report: {checked.report_path}")
    raise Exit(_EXIT_CODES[checked.verdict])
