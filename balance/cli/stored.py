"""The commands that read stored runs and play nothing."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from balance.cli import options as flag
from balance.cli.output import print_json, say, show
from balance.errors import BadInput
from balance.shell import expanded


def report(run: flag.RunFolder, report: flag.Report = None, as_json: flag.Json = False) -> None:
    """Rebuild a run's report from its stored games."""
    from balance.api.run import Run
    from balance.files import check_output_file

    if report:
        check_output_file(report, "--report")
    answer = Run.load(run)
    answer.write_report(report)
    show("report", answer, as_json)


def compare(
    run: flag.RunFolder,
    others: Annotated[
        list[Path] | None,
        Argument(metavar="RUN...|LOG", help="Later runs, oldest first; or a log of real games."),
    ] = None,
    logged_as: Annotated[
        str | None, Option(metavar="NAME", help="What the log calls the game.")
    ] = None,
    report: flag.Report = None,
    no_report: flag.NoReport = False,
    as_json: flag.Json = False,
) -> None:
    """Compare a run with later ones, or with real games."""
    from balance.files import check_output_file
    from balance.studies.compare.run import compare as compare_all

    if flag.report_choice(report, no_report) and report:
        check_output_file(report, "--report")
    first, *later = expanded([run, *(others or ())])
    if not later:
        raise BadInput(f"Name a later run, or a log of real games, to compare {first} with.")
    answer = compare_all(first, *later, logged_as=logged_as)
    if not no_report:
        answer.write_report(report)
    show("compare", answer, as_json)


def export(
    run: flag.RunFolder,
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: the run's folder.")] = None,
    as_json: flag.Json = False,
) -> None:
    """Write a run's figures as CSV for a spreadsheet."""
    from balance.api.run import Run

    answer = Run.load(run)
    files = [str(path) for path in answer.export(out)]
    if as_json:
        print_json(
            "export", {"complete": answer.complete, "warnings": answer.warnings, "files": files}
        )
        return
    for warning in answer.warnings:
        say(f"Note: {warning}")
    for file in files:
        say(f"Wrote {file}")
