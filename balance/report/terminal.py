"""A document in the terminal. Every string goes through `Text`, so none is read as markup."""

from collections.abc import Mapping
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from balance.report.document import Document, Entry, Table
from balance.text import inert

_ENDS_SHOWN = 6


def _text(words: str, style: str = "") -> Text:
    return Text(inert(words), style)


def plain_console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, highlight=False, markup=False, emoji=False, force_jupyter=False)


def _cell(cell: Entry | str) -> Text:
    if isinstance(cell, str):
        return _text(cell)
    return Text.assemble(inert(cell.text), (f" ({cell.detail})" if cell.detail else "", "dim"))


def print_table(console: Console, table: Table, whole: bool = False) -> None:
    shown = table.terminal_columns or range(len(table.columns))
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in shown:
        grid.add_column(_text(table.columns[column]), overflow="fold")
    first, last = (table.terminal_rows, 0) if table.terminal_rows else (_ENDS_SHOWN, _ENDS_SHOWN)
    hidden = 0 if whole else len(table.rows) - first - last
    for number, row in enumerate(table.rows):
        if hidden < 5 or not first <= number < first + hidden:
            grid.add_row(*(_cell(row[column]) for column in shown))
        elif number == first:
            grid.add_row(_text(f"... {hidden} more", "dim"))
    console.print(_text(f"\n{table.title}", "bold"))
    console.print(grid)


def _print_list(console: Console, items: list[tuple[str, str]], style: str = "") -> None:
    grid = RichTable.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for mark, text in items:
        grid.add_row(_text(mark, style), _text(text))
    if items:
        console.print()
        console.print(grid)


def print_document(document: Document, places: Mapping[str, Path]) -> None:
    console = plain_console()
    console.print(_text(document.title, "bold"))
    console.print(_text(f"{document.subtitle}. Brackets are 95% intervals.", "dim"))
    _print_list(console, [(f"{n}.", each.text) for n, (each, _) in enumerate(document.findings, 1)])
    for section in document.sections:
        for figure in section.figures:
            if isinstance(figure, Table) and figure.terminal_columns:
                print_table(console, figure)
    _print_list(console, [("Note:", warning) for warning in document.warnings], "yellow")
    # Not through Rich, which would break a long path that is to be copied.
    print(inert("".join(f"\n{name + ':':7} {path}" for name, path in places.items())))
