"""The flags that several commands share, and how their text is read."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from balance.errors import BadInput, quoted
from balance.notation import read_count, read_value, split_assignment, split_list

Text = str | None
Texts = list[str] | None
ScenarioFile = Annotated[
    Text, Argument(metavar="[SCENARIO]", help="A TOML file. Flags override it.", show_default=False)
]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
GameName = Annotated[Text, Option("--game", metavar="NAME", help="`balance games` lists them.")]
Games = Annotated[
    Text, Option("--n", metavar="COUNT", help="Games a cell, such as 1e6. Default 100,000.")
]
Players = Annotated[Text, Option("--players", metavar="2,3,4", help="Player counts. Default 2.")]
Strategies = Annotated[
    Texts,
    Option(
        "--strategy",
        metavar="SPEC",
        help="[LABEL=]NAME[:PARAM=VALUE,...]. One fills every seat; several are the line-up.",
    ),
]
NoRotate = Annotated[bool, Option("--no-rotate", help="Keep a mixed line-up in its seats.")]
Sets = Annotated[
    Texts, Option("--set", metavar="KEY=VALUE", help="A setting, or card.NAME.COLUMN.")
]
Varies = Annotated[Texts, Option("--vary", metavar="KEY=A,B", help="Play a cell for each value.")]
Sheets = Annotated[Text, Option("--cards", metavar="DIR", help="Your own card sheets.")]
Seed = Annotated[int | None, Option("--seed", metavar="N", help="Default 0.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Processes. Default: every core.")]
Out = Annotated[
    Text,
    Option("--out", metavar="DIR", help="Where the games go. An earlier run there is continued."),
]
Report = Annotated[Text, Option("--report", metavar="FILE", help="Where the HTML report goes.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no HTML report.")]
Price = Annotated[bool, Option("--price", help="Also price the first seat in the game's handicap.")]
Precision = Annotated[
    float | None,
    Option("--precision", metavar="0.001", help="Stop a cell once its win rates are this sure."),
]
Scheduler = Annotated[
    Text, Option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster.")
]
Seconds = Annotated[
    float | None,
    Option("--seconds-per-decision", metavar="S", help="For estimates of playing time. Default 8."),
]
OnlyCards = Annotated[Texts, Option("--only", metavar="NAME", help="A card, or a group of them.")]
Budget = Annotated[Text, Option("--budget", metavar="COUNT", help="The most games to spend.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]


def read_assignments(texts: Texts, flag: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for text in texts or ():
        key, value = split_assignment(text, flag)
        if key in found:
            raise BadInput(f"{flag} names {key} twice.")
        found[key] = _read_choices(key, value) if flag == "--vary" else read_value(value)
    return found


def _read_choices(key: str, text: str) -> list[object]:
    parts = split_list(text)
    if "" in parts:
        raise BadInput(f"--vary {quoted(f'{key}={text}')} has an empty value.")
    choices = []
    for part in parts:
        value = read_value(part)
        # `--vary strategy=[a,b],[a,c]` lists line-ups, whose names need no quotes.
        if key == "strategy" and value == part and part.startswith("[") and part.endswith("]"):
            value = split_list(part[1:-1])
        choices.append(value)
    return choices


def read_numbers(text: Text, flag: str) -> list[int] | None:
    if text is None:
        return None
    parts = [part.strip() for part in text.split(",")] if text else []
    if not all(part.isascii() and part.isdigit() and len(part) < 10 for part in parts):
        raise BadInput(
            f"{flag} {quoted(text)}: give whole numbers with commas between, such as 2,3,4."
        )
    return [int(part) for part in parts]


def report_choice(report: Text, no_report: bool) -> str | bool | None:
    if report is not None and no_report:
        raise BadInput("--report and --no-report cannot go together.")
    return False if no_report else report


def read_counts(values: dict[str, Text]) -> dict[str, int | None]:
    return {
        key: None if text is None else read_count(text, f"--{key}") for key, text in values.items()
    }
