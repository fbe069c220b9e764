"""XML from a stranger: no entity is expanded, and nesting is limited."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from balance.errors import BadInput

MAX_DEPTH = 50


def elements(source: bytes | str, place: str) -> Iterator[Element]:
    """Each as it ends, so that the root comes last."""
    depth, file = 0, io.BytesIO(source) if isinstance(source, bytes) else io.StringIO(source)
    try:
        for event, element in iterparse(file, ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise BadInput(f"{place} is nested beyond the limit of {MAX_DEPTH} levels.")
            if event == "end":
                yield element
    except DefusedXmlException:
        raise BadInput(f"{place} declares XML entities, which are never expanded.") from None
    except ParseError as error:
        raise BadInput(f"{place} is not valid XML: {error}.") from None
