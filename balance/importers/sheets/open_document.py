"""The merges, formulas and hidden tabs of an .ods file, which no small library tells."""

from xml.etree.ElementTree import Element

from balance.importers.sheets.safe_xml import elements
from balance.importers.sheets.tabs import Details, check_extent

CONTENT = "content.xml"
_TABLE, _OFFICE, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("table", "office", "style")
)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _note(details: Details, cell: Element, row: int, column: int) -> None:
    text = "".join(cell.itertext()).strip()
    if cell.get(f"{_TABLE}formula") and text.startswith(("#", "Err:")):
        details.errors[row, column] = text if text.startswith("#") else "#ERROR!"
    elif cell.get(f"{_TABLE}formula") and not (len(cell) or cell.get(f"{_OFFICE}value-type")):
        details.unsaved.append((row, column))
    last = row + _count(cell, "rows-spanned") - 1, column + _count(cell, "columns-spanned") - 1
    if last != (row, column):
        details.merges.append(((row, column), last))


def _details_of(table: Element, place: str) -> Details:
    details, top, width = Details(), 0, 0
    for row in table.iter(f"{_TABLE}table-row"):
        left, below = 0, top + _count(row, "rows-repeated")
        for cell in row:
            beyond = left + _count(cell, "columns-repeated")
            if len(cell) or cell.get(f"{_TABLE}formula") or cell.get(f"{_OFFICE}value-type"):
                check_extent((below - 1, left), width := max(width, beyond), place)
                for each in range(top, below):
                    _note(details, cell, each, left)
            left = beyond
        top = below
    return details


def open_document_details(content: bytes, place: str) -> dict[str, Details]:
    found, hidden_styles = {}, set()
    for element in elements(content, place):
        if element.tag == f"{_STYLE}style":
            is_hidden = any(part.get(f"{_TABLE}display") == "false" for part in element)
            hidden_styles |= {element.get(f"{_STYLE}name")} if is_hidden else set()
        elif element.tag == f"{_TABLE}table":
            details = found[element.get(f"{_TABLE}name", "")] = _details_of(element, place)
            details.is_hidden = element.get(f"{_TABLE}style-name") in hidden_styles
    return found
