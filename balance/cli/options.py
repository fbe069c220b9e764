"""Flags as Typer takes them."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from balance.errors import BadInput
from balance.runs import flags
from balance.runs.flags import Flag


def option(flag: Flag) -> Any:
    return Option("/".join(flag.names), metavar=flag.metavar or None, help=flag.help)


def keywords(*given: tuple[Flag, Any]) -> dict[str, Any]:
    """The flags that were given, as the keywords of the public functions."""
    found: dict[str, Any] = {}
    names: dict[str, str] = {}
    for flag, text in given:
        if text is not None and (value := flag.read(text)) is not None:
            if flag.key in found:
                raise BadInput(f"{names[flag.key]} and {flag.name} cannot go together.")
            found[flag.key], names[flag.key] = value, flag.name
    return found


Text = str | None
Texts = list[str] | None
ScenarioFile = Annotated[
    Text, Argument(metavar="[SCENARIO]", help="A TOML file. Flags override it.", show_default=False)
]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
GameName = Annotated[Text, option(flags.GAME)]
Sets = Annotated[Texts, option(flags.SET)]
Sheets = Annotated[Text, option(flags.CARDS)]
Seed = Annotated[int | None, option(flags.SEED)]
Jobs = Annotated[int | None, option(flags.JOBS)]
Report = Annotated[Text, option(flags.REPORT)]
NoReport = Annotated[bool, option(flags.NO_REPORT)]
Scheduler = Annotated[Text, option(flags.SCHEDULER)]
Budget = Annotated[Text, option(flags.BUDGET)]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]


def report_choice(report: Text, no_report: bool) -> Any:
    return keywords((flags.REPORT, report), (flags.NO_REPORT, no_report)).get("report")
