"""The kinds of value that a sheet's columns hold, read from text as people type it."""

import math
import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

from balance.errors import nearest, quoted

DASHES = ("-", "--", "\u2013", "\u2014")
"""What people put in a cell to say that it is empty."""
MAX_TAGS = 120
MAX_NAME = 100
_LARGEST = 10**9
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d([T ][\d:.]+)?|\d{1,2}([/.-])\d{1,2}\2\d{2,4}( [\d:]+( ?[AP]M)?)?"
    rf"|\d{{1,2}}[-./ ]+{_MONTH}([-./ ]+\d{{2,4}})?|{_MONTH}[-/]\d{{1,4}}|\d\d?:\d\d(:\d\d)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_YES, _NO = {"yes", "y", "true", "1", "x"}, {"no", "n", "false", "0"}


def refuse_dates(text: str) -> None:
    if _DATE.fullmatch(text):
        raise ValueError(
            f"{quoted(text)} is a date. The spreadsheet probably turned what you typed into one: "
            "format the cell as text and type it again"
        )


def read_number(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    refuse_dates(value)
    if not _NUMBER.fullmatch(value):
        raise ValueError(f"{quoted(value)} is not a number")
    if _THOUSANDS.fullmatch(value):
        whole, decimal = re.sub("[.,]", "", value), float(value.replace(",", "."))
        raise ValueError(f"{quoted(value)} could be {whole} or {decimal:g}. Write one of those")
    number = float(value.replace(",", "."))
    if math.isclose(number, round(number, 6), rel_tol=1e-12, abs_tol=1e-12):
        number = round(number, 6)  # A formula may leave 3.0000000000000004.
    if abs(number) > _LARGEST:
        raise ValueError(f"{quoted(value)} is too large")
    return number


def read_whole(value: Any) -> Any:
    number = read_number(value)
    if isinstance(number, float) and not number.is_integer():
        raise ValueError(f"{quoted(value)} is not a whole number")
    return int(number) if isinstance(number, float) else number


def read_flag(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.casefold() not in _YES | _NO:
        raise ValueError(f"{quoted(value)} is neither yes nor no")
    return value.casefold() in _YES


def _read_words(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    refuse_dates(value)
    words = tuple(dict.fromkeys(word.strip() for word in re.split("[,;]", value) if word.strip()))
    if len(words) > MAX_TAGS:
        raise ValueError(f"{len(words)} items is over the limit of {MAX_TAGS} in a cell")
    return words


def _read_wholes(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    refuse_dates(value)
    if re.fullmatch(r"\d+,\d+", value):
        raise ValueError(f"{quoted(value)} could be one number or two. Put spaces between numbers")
    return tuple(read_whole(part.rstrip(",")) for part in re.split("[ ;]+", value) if part != ",")


def _read_name(value: Any) -> Any:
    refuse_dates(value)
    if len(value) > MAX_NAME:
        raise ValueError(f"a name is limited to {MAX_NAME} characters")
    if any(ord(character) < ord(" ") or "\x7f" <= character <= "\x9f" for character in value):
        raise ValueError("a name cannot hold control characters")
    return value


def _read_source(value: Any) -> Any:
    """One word is a keyword that games look up, so "Placeholder." must be "placeholder"."""
    return value.casefold().rstrip(".") if re.fullmatch(r"[A-Za-z]+\.?", value) else value


def same_word(first: str, second: str) -> bool:
    """Whether two words match, in any case, singular or plural."""
    return first.casefold() in singulars(second) or second.casefold() in singulars(first)


def singulars(word: str) -> set[str]:
    """The word, and whatever it could be the plural of."""
    word = word.casefold()
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return {word} | {word.removesuffix(old) + new for old, new in endings if word.endswith(old)}


def read_choice(known: Sequence[str], value: Any) -> str:
    exact = [choice for choice in known if choice.casefold() == str(value).casefold()]
    for choice in exact or known:
        if same_word(choice, str(value)):
            return choice
    raise ValueError(f"{quoted(value)} is not one of the choices. {nearest(value, known)}")


Whole = Annotated[int, BeforeValidator(read_whole)]
Decimal = Annotated[float, BeforeValidator(read_number)]
Flag = Annotated[bool, BeforeValidator(read_flag)]
Words = Annotated[tuple[str, ...], BeforeValidator(_read_words)]
Wholes = Annotated[tuple[int, ...], BeforeValidator(_read_wholes)]
Source = Annotated[str, BeforeValidator(_read_source)]
Name = Annotated[str, BeforeValidator(_read_name)]


def as_text(value: object) -> str:
    """A value as a cell holds it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        separator = ", " if any(isinstance(each, str) for each in value) else " "
        return separator.join(map(as_text, value))
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return text + "0" if _THOUSANDS.fullmatch(text) else text
    return "" if value is None else str(value)
