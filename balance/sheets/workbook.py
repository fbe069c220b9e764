"""The tabs of an Excel file, as rows of text."""

import datetime
import io
import re
import zipfile
import zlib

from balance.errors import BadInput

MAX_UNPACKED_BYTES = 50_000_000
MAX_TAB_CELLS = 5_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>/]{0,200}>')
_ERROR_CELL = re.compile(rb'(<(?:\w+:)?c [^>]{0,200}t=)"e"')


def read_tabs(content: bytes, place: str) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(_repacked(content, place))
        tabs = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadInput(f"{place} cannot be read as an Excel workbook: {error}.") from None
    return {name: [list(map(_as_text, row)) for row in rows] for name, rows in tabs.items()}


def _repacked(content: bytes, place: str) -> io.BytesIO:
    """The workbook with cells such as #DIV/0! made text, which would otherwise read as empty."""
    packed, repacked = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    if sum(part.file_size for part in packed.infolist()) > MAX_UNPACKED_BYTES:
        raise BadInput(f"{place} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
    with zipfile.ZipFile(repacked, "w") as archive:
        for name in dict.fromkeys(packed.namelist()):
            part = packed.read(name)
            _check_extent(part, place)
            archive.writestr(name, _ERROR_CELL.sub(rb'\1"str"', part))
    repacked.seek(0)
    return repacked


def _check_extent(tab: bytes, place: str) -> None:
    """A tab is read as a full rectangle, so one stray cell far away could take gigabytes."""
    filled = _FILLED_CELL.findall(tab)
    letters = max((column for column, _ in filled), key=lambda c: (len(c), c), default=b"")
    height = max((int(row) for _, row in filled), default=0)
    width = 0
    for letter in letters:
        width = 26 * width + letter - ord("A") + 1
    if width * height > MAX_TAB_CELLS:
        raise BadInput(
            f"{place} has a tab filled out to column {letters.decode()} and row {height}, "
            f"which is over the limit of {MAX_TAB_CELLS:,} cells."
        )


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)
