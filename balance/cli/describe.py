"""`balance games` and `balance describe`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from balance.cli import options as flag
from balance.cli.output import print_json

if TYPE_CHECKING:
    from balance.report.document import Table


def _show(command: str, tables: "dict[str, Table]", as_json: bool) -> None:
    from balance.report.terminal import plain_console, print_table

    if as_json:
        data = {
            key: [dict(zip(map(str.lower, table.columns), row, strict=True)) for row in table.rows]
            for key, table in tables.items()
        }
        print_json(command, data)
        return
    for table in (table for table in tables.values() if table.rows):
        print_table(plain_console(), table, whole=True)


def games(as_json: flag.Json = False) -> None:
    """List the games, your own included."""
    from balance.cli.progress import working
    from balance.studies.describe.page import games_table

    with working():
        table = games_table()
    _show("games", {"games": table}, as_json)


def describe(game: Annotated[str, Argument(metavar="GAME")], as_json: flag.Json = False) -> None:
    """Show a game's settings, sheets, strategies and metrics."""
    from balance.cli.progress import working
    from balance.studies.describe.page import game_tables

    with working():
        tables = game_tables(game)
    _show("describe", tables, as_json)
