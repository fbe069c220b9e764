"""Adds one game to a log, and leaves every other byte as it was."""

from collections.abc import Mapping
from pathlib import Path

from balance.errors import BadInput
from balance.files import decode, read_bytes, write_together
from balance.importers.playlogs.headings import known_headings, read_heading
from balance.importers.sheets.grid import is_workbook, text_grid
from balance.importers.sheets.rows import escaped, to_csv
from balance.importers.sheets.splicing import CsvText

_NEEDED = ("players", "winner")


def _with_row(content: bytes, path: Path, row: Mapping[str, object]) -> bytes:
    grid, decoded = text_grid(content, str(path), known_headings), decode(content, str(path))
    start = grid.header_index(known_headings)
    titles = [*grid.rows[start]]
    headings = [*map(read_heading, titles)]
    has_names = any(each.holds in ("name", "first", "scores") for each in headings)
    if has_names or not {*map(read_heading, _NEEDED)} <= {*headings}:
        raise BadInput(
            f"{path} is not a log with a row for each game, and seat numbers under players and "
            "winner. Move it away, and a new one will be begun."
        )
    text, end = CsvText(decoded.text, grid.separator), max(n for n, r in enumerate(grid.rows) if r)
    text.insert(end + 1, len(titles))
    for title, value in row.items():
        heading = read_heading(title)
        # A date and a note are both remarks, so those go by their titles.
        known = [each.casefold() for each in titles] if heading.holds == "remark" else headings
        if (key := title if heading.holds == "remark" else heading) in known:
            text.put(end + 1, known.index(key), escaped(value))  # type: ignore[arg-type]
        elif value != "":
            titles += [""] * (max(map(len, grid.rows)) - len(titles))
            text.put(start, len(titles), title)
            text.put(end + 1, len(titles), escaped(value))
            titles.append(title)
            headings = [*map(read_heading, titles)]
    if not decoded.can_hold(str(text)):
        raise BadInput(f"{path} cannot hold that text. Save it as UTF-8 first.")
    return decoded.with_text(str(text))


def append_play(path: Path, row: Mapping[str, object]) -> None:
    """`row` is by heading. A heading that the log lacks is added."""
    content = read_bytes(path) if path.exists() else b""
    if is_workbook(path, content):
        raise BadInput(f"{path} is a workbook, which is never written to. Name a .csv file.")
    if decode(content, str(path)).text.strip():
        content = _with_row(content, path, row)
    else:
        content = to_csv([*row], [row]).encode("utf-8-sig")
    write_together({path.resolve(): content})
