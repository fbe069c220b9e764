"""Pydantic's complaints, reworded for designers."""

from typing import Any

from balance.errors import as_sentence, nearest, quoted

_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "a table",
    "model": "a table",
}
_LIMITS = {
    "greater_than_equal": "is below the least allowed, {ge}",
    "greater_than": "must be more than {gt}",
    "less_than_equal": "is above the limit of {le}",
    "less_than": "must be less than {lt}",
    "too_long": "has more than the limit of {max_length} items",
    "too_short": "has too few items: the least is {min_length}",
}


def build_now(model: Any, what: str, kinds: str) -> None:
    """A designer's class, so that a mistake in it is found at its own line and not in use."""
    try:
        if not model.__module__.startswith("balance."):
            model.model_rebuild(force=True)
    except Exception as error:
        why = str(error).partition("\n")[0].partition(". Set")[0].rstrip(".")
        raise TypeError(
            f"a {what} of {model.__name__} has a type that cannot be read ({why}). Use {kinds}"
        ) from None


def cause(problem: Any) -> str:
    """One sentence for one of a `ValidationError`'s errors."""
    kind, given, context = problem["type"], problem["input"], problem.get("ctx", {})
    if kind == "value_error":
        text = str(context["error"])
    elif kind == "missing":
        text = "a value is needed"
    elif kind == "literal_error":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        text = f"{quoted(given)} is not one of the choices. {nearest(given, choices)}"
    elif kind in _LIMITS:
        text = f"{quoted(given)} {_LIMITS[kind].format(**context)}"
    elif expected := _EXPECTED.get(kind.partition("_")[0]):
        text = f"{quoted(given)} is not {expected}"
    else:
        text = f"{quoted(given)}: {problem['msg']}"
    return as_sentence(text)
