"""The tabs of an Excel or OpenDocument workbook, as rows of text."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

from balance.errors import BadInput
from balance.importers.sheets.open_document import CONTENT, open_document_details
from balance.importers.sheets.safe_xml import elements
from balance.importers.sheets.tabs import UNSAVED, Details, Tab, check_extent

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


def _excel_details(content: bytes, place: str, is_uncalculated: bool) -> dict[str, Details]:
    import openpyxl

    saved, typed = (
        openpyxl.load_workbook(
            io.BytesIO(content), read_only=True, data_only=only, keep_links=False
        )
        for only in (True, False)
    )
    found, unsaved = {}, (None, 0) if is_uncalculated else (None,)
    for values, formulas in zip(saved.worksheets, typed.worksheets, strict=True):
        details = found[values.title] = Details(is_hidden=values.sheet_state != "visible")
        width, tabs = 0, list[Any]([values, formulas])
        for tab in tabs:
            tab.reset_dimensions()  # The size that a file states may be wrong.
        for row, both in enumerate(zip(*(tab.iter_rows() for tab in tabs), strict=True)):
            for column, (value, formula) in enumerate(zip(*both, strict=True)):
                if formula.value is None and value.value is None:
                    continue
                check_extent((row, column), width := max(width, column + 1), place)
                if value.data_type == "e":
                    details.errors[row, column] = str(value.value)
                # A formula that gives empty text has the type "str".
                elif formula.data_type == "f" and value.value in unsaved and value.data_type == "n":
                    details.unsaved.append((row, column))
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
