"""How counts, values and lists are written on the command line and in scenarios."""

import json
import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from balance.errors import BadInput, quoted

MAX_COUNT = 10**12
MAX_NESTING = 8
_COUNT = re.compile(
    r"(\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*(?:\.\d+)?(?:e\+?\d{1,2})?)([kmb]?)", re.ASCII
)
_SUFFIXES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_RANGE_KEYS = {"min", "max", "step"}
_CLOSERS = {"[": "]", "(": ")", "{": "}"}


def read_count(value: object, what: str) -> int:
    """A positive whole number, such as 1e6, 1_000_000, 1,000,000 or 1M."""
    match = _COUNT.fullmatch(str(value).strip().lower()[:100])
    count = Decimal(match[1].replace(",", "")) * _SUFFIXES[match[2]] if match else Decimal(0)
    if count > MAX_COUNT:
        raise BadInput(f"{what}: {quoted(value)} is over the limit of {MAX_COUNT:.0e}.")
    if count < 1 or count % 1:
        raise BadInput(f"{what}: {quoted(value)} is not a count. Write 1 or more: 5000, 1e6 or 1M.")
    return int(count)


def read_value(text: str) -> object:
    """TOML if it is TOML, else the text itself."""
    text = text.strip()
    if text.count("[") + text.count("{") > 100:
        return text
    try:
        document = tomllib.loads(f"value = {text}")
    except ValueError:
        return text
    value = document["value"]
    return value if len(document) == 1 and is_plain(value) else text


def is_plain(value: object, depth: int = 0) -> bool:
    """Whether a value is a finite number, text, a truth value or a shallow list of those."""
    if isinstance(value, list | tuple):
        return depth < MAX_NESTING and all(is_plain(item, depth + 1) for item in value)
    return isinstance(value, str) or (isinstance(value, int | float) and abs(value) < 2**63)


def write_value(value: object) -> str:
    """A value as `read_value` reads it."""
    if isinstance(value, str) and read_value(value) == value and not re.search(r"[,\[\]\"]", value):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def split_list(text: str) -> list[str]:
    """Split on commas outside brackets and quotes."""
    parts, open_marks = [""], list[str]()
    for character in text:
        in_quotes = open_marks[-1:] in (['"'], ["'"])
        starts_value = not parts[-1].strip() or parts[-1].rstrip()[-1] in "[({,="
        if open_marks[-1:] == [character]:
            open_marks.pop()
        elif not in_quotes and character in _CLOSERS:
            open_marks.append(_CLOSERS[character])
        elif not in_quotes and character in "\"'" and starts_value:
            open_marks.append(character)
        elif character == "," and not open_marks:
            parts.append("")
            continue
        parts[-1] += character
    if open_marks:
        raise BadInput(f"{quoted(text)} lacks a closing {open_marks[-1]}")
    return [part.strip() for part in parts]


def split_assignment(text: str, flag: str) -> tuple[str, str]:
    """KEY=VALUE. A card's name may itself hold "=", so its key runs to the last column that is
    not inside a quoted value."""
    keys = (r"card\.(?:(?!=\s*[\"'\[]).)+\.[\w -]+", r"card\..+?\.[\w -]+")
    card = re.match(rf"\s*({'|'.join(keys)})=(.*)", text, re.DOTALL)
    key, equals, value = (card[1], "=", card[2]) if card else text.partition("=")
    if not equals or not key.strip():
        raise BadInput(f"{flag} {quoted(text)}: write it as KEY=VALUE.")
    return key.strip(), value.strip()


def flattened(table: Any, prefix: str = "", depth: int = 0) -> Any:
    """Nested and dotted keys are the same."""
    if not isinstance(table, Mapping):
        return table
    if depth > MAX_NESTING:
        raise ValueError(f"it is nested beyond the limit of {MAX_NESTING} levels")
    flat: dict[str, Any] = {}
    for key, value in table.items():
        name = f"{prefix}{key}"
        is_range = isinstance(value, Mapping) and bool(_RANGE_KEYS & set(value))
        is_table = isinstance(value, Mapping) and bool(value) and not is_range
        leaves = flattened(value, f"{name}.", depth + 1) if is_table else {name: value}
        for leaf, item in leaves.items():
            if leaf in flat:
                raise ValueError(f"{leaf} is given twice")
            if not (is_table or is_plain(list(item.values()) if is_range else item)):
                raise ValueError(f"{leaf}: {quoted(item)} is not a number, text or a list of those")
            flat[leaf] = item
    return flat


def as_list(value: Any) -> Any:
    return list(value) if isinstance(value, list | tuple | range) else [value]
