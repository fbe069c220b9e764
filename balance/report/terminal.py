"""A document in the terminal. Every string goes through `Text`, so none is read as markup."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from balance.report.document import Document, Entry, Scorecard, Table
from balance.text import inert

_ENDS_SHOWN = 4
_SIGNS = {"problem": "X", "watch": "!", "unknown": "?"}
_STYLES = {"problem": "bold red", "watch": "yellow"}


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
        console.print(grid)


def _print_scorecard(console: Console, card: Scorecard) -> None:
    """Only what is not fine throughout, where the topics run down, so that it fits one screen."""
    rows = [row for row in card.rows if not card.corner or {s for s, _ in row[1]} - {"fine", ""}]
    if not rows:
        return
    grid = RichTable(box=None, pad_edge=False, padding=(0, 1, 0, 0), header_style="bold")
    grid.add_column(_text(card.corner), overflow="fold")
    for column in card.columns:
        grid.add_column(_text(column.partition(",")[0]), justify="right", overflow="fold")
    for heading, entries in rows:
        shown = (
            _text(f"{figure} {_SIGNS.get(severity, ' ')}", _STYLES.get(severity, ""))
            for severity, figure in entries
        )
        grid.add_row(_text(heading.partition(":")[0]), *shown)
    console.print(grid)
    console.print(_text("X a problem, ! one to watch, ? unsure", "dim"))


def print_document(document: Document, places: Mapping[str, Path]) -> None:
    console, findings = plain_console(), [each for each, _ in document.findings]
    console.print(
        Text.assemble((inert(document.title), "bold"), (f" ({inert(document.subtitle)})", "dim"))
    )
    answers = int(document.leads_with_answer)
    for answer in findings[:answers]:
        console.print(_text(f"\n{answer.text}\n", "bold"))
    if document.scorecard and not answers:
        _print_scorecard(console, document.scorecard)
    marked = [
        (_SIGNS.get(each.severity, "-"), each.text.partition(" Also ")[0])
        for each in findings[answers:]
    ]
    _print_list(console, marked)
    tables = (
        f
        for s in document.sections
        for f in s.figures
        if isinstance(f, Table) and f.terminal_columns
    )
    for table in islice(tables, document.terminal_tables):
        print_table(console, table)
        console.print()
    notes = [(f"{label}:", text) for label, text in document.remarks]
    _print_list(console, notes + [("Note:", warning) for warning in document.warnings], "yellow")
    # Not through Rich, which would break a long path that is to be copied.
    print(inert("\n".join(f"{name + ':':7} {path}" for name, path in places.items())))
