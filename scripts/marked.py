"""Parts of a page that a command writes, between two markers."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (columns, *rows)]
    return "\n".join([lines[0], "|---" * len(columns) + "|", *lines[1:]]) + "\n"


def filled(text: str, target: str, make: Callable[[str], str | None]) -> str:
    """`make` is given what follows the colon in `<!-- made by make TARGET: ... -->`.

    Where it gives nothing, that part stays as it is.
    """
    marked = rf"(<!-- made by make {target}: (.*?) -->\n)((?s:.*?))(<!-- end -->)"
    return re.sub(marked, lambda found: found[1] + (make(found[2]) or found[3]) + found[4], text)


def fill(page: Path, target: str, make: Callable[[str], str | None]) -> None:
    page.write_text(filled(page.read_text("utf-8"), target, make), "utf-8", newline="\n")
