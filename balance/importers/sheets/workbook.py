"""The tabs of an Excel or OpenDocument workbook, as rows of text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import Any

from balance.errors import BadInput
from balance.importers.sheets.open_document import CONTENT, open_document_details
from balance.importers.sheets.safe_xml import elements
from balance.importers.sheets.tabs import UNSAVED, Cell, Details, Tab, check_extent

MAX_UNPACKED_BYTES = 50_000_000


def _is_uncalculated(archive: zipfile.ZipFile, place: str) -> bool:
    """A script that cannot work formulas out saves 0 for each, and asks the next reader to.

    openpyxl says that every workbook asks.
    """
    parts = (name for name in archive.namelist() if re.search(r"(^|/)workbook\d*\.xml$", name))
    return any(
        element.tag.endswith("}calcPr") and element.get("fullCalcOnLoad") in ("1", "true")
        for part in parts
        for element in elements(archive.read(part), place)
    )


def _filled(tab: Any, place: str) -> Iterator[tuple[Cell, Any]]:
    tab.reset_dimensions()  # The size that a file states may be wrong.
    width = 0
    for row, cells in enumerate(tab.iter_rows()):
        for column, cell in enumerate(cells):
            # A formula that gives empty text has no value, but the type "str".
            if cell.value is not None or cell.data_type == "str":
                check_extent((row, column), width := max(width, column + 1), place)
                yield (row, column), cell


def _excel_details(content: bytes, place: str, is_uncalculated: bool) -> dict[str, Details]:
    import openpyxl

    @cache
    def book(as_saved: bool) -> Any:
        file = io.BytesIO(content)
        return openpyxl.load_workbook(file, read_only=True, data_only=as_saved, keep_links=False)

    found = {}
    for tab in book(as_saved=False).worksheets:
        details = found[tab.title] = Details(is_hidden=tab.sheet_state != "visible")
        cells = {at: cell for at, cell in _filled(tab, place) if cell.data_type in ("e", "f")}
        # openpyxl gives either the formulas or their results, so only those need a second reading.
        if formulas := [at for at, cell in cells.items() if cell.data_type == "f"]:
            saved = _filled(book(as_saved=True)[tab.title], place)
            cells = {at: cell for at, cell in saved if at in cells}
        details.errors = {at: str(c.value) for at, c in cells.items() if c.data_type == "e"}
        zeros = {at for at, cell in cells.items() if (cell.data_type, cell.value) == ("n", 0)}
        details.unsaved = [
            f for f in formulas if f not in cells or (is_uncalculated and f in zeros)
        ]
    return found


def _tabs(content: bytes, place: str) -> dict[str, Tab]:
    from python_calamine import CalamineWorkbook

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise BadInput(
                f"{place} unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB."
            )
        document = archive.read(CONTENT) if CONTENT in archive.namelist() else None
        by_tab = (
            open_document_details(document, place)
            if document
            else _excel_details(content, place, _is_uncalculated(archive, place))
        )
    book, tabs = CalamineWorkbook.from_filelike(io.BytesIO(content)), {}
    for name, details in by_tab.items():
        values = book.get_sheet_by_name(name)
        rows = [[*map(_as_text, row)] for row in values.to_python(skip_empty_area=False)]
        tab = tabs[name] = Tab(rows, dict.fromkeys(details.unsaved, UNSAVED), details.is_hidden)
        for cell, text in (dict.fromkeys(details.unsaved, "") | details.errors).items():
            tab.put(cell, text)
        for first, last in details.merges or values.merged_cell_ranges or ():
            tab.merge(first, last)
    return tabs


def read_tabs(content: bytes, place: str) -> dict[str, Tab]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _tabs(content, place)
    except BadInput:
        raise
    except Exception as error:  # A broken workbook fails in a dozen ways.
        raise BadInput(
            f"{place} cannot be read as an Excel workbook or an .ods file: {error}."
        ) from None


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else str(cell)
