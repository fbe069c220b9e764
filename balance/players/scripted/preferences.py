"""Strategies without code: a TOML file that starts from another and adds ordered preferences.

Conditions are parsed into comparisons of known names with numbers. The function that is compiled
is assembled from those parts, so no text of the file is ever run.
"""

import inspect
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

from balance.compiler.reach import members
from balance.errors import BadInput, quoted, unknown
from balance.importers.sheets.grid import tidy
from balance.kit.game import Game

PREFERENCES_FORMAT = 1
MAX_PREFERENCES = 30
_KEYS = ("format", "description", "game", "base", "weights", "parameters", "rule")
_RULE_KEYS = ("prefer", "never", "when", "unless")
_COMPARISON = re.compile(
    r"([\w.]+) *(<=|>=|==|!=|<|>|=) *(-?\d{1,9}(?:\.\d{1,9})?|[\w.]+)", re.ASCII
)
_PLAIN_TYPES = (int, float, bool, "int", "float", "bool")


def check_keys(document: Mapping[str, Any], place: str, game: Game) -> None:
    version = document.get("format", PREFERENCES_FORMAT)
    if type(version) is not int:
        raise BadInput(f"{place}: write format = {PREFERENCES_FORMAT}, with no quotation marks.")
    if version != PREFERENCES_FORMAT:
        raise BadInput(
            f"{place}: format {quoted(version)} is newer than this version reads. Upgrade balance."
        )
    for key in document:
        if key not in _KEYS:
            raise unknown("key", key, _KEYS, place)
    if document.get("game", game.name) != game.name:
        raise BadInput(f"{place} is a strategy for {quoted(document['game'])}, not {game.name}.")
    for key, kind, wanted in (
        ("base", str, "text"),
        ("weights", str, "the name of a file"),
        ("parameters", dict, "a table"),
        ("rule", list, "written [[rule]]"),
    ):
        if not isinstance(document.get(key, kind()), kind):
            raise BadInput(f"{place}: {key} must be {wanted}.")
    if not any(document.get(key) for key in ("base", "weights", "parameters", "rule")):
        raise BadInput(
            f"{place} is empty as a strategy. Give it a base, [parameters] or a [[rule]]."
        )
    if len(document.get("rule", ())) > MAX_PREFERENCES:
        raise BadInput(f"{place} is over the limit of {MAX_PREFERENCES} rules.")


def quantities(game: Game) -> dict[str, str]:
    """The names that conditions may use, and the code for each."""
    found = {}
    for owner, kind in (("view", game.view), ("move", game.move)):
        for name, member in members(kind).items():
            getter = member.fget if isinstance(member, property) and name[0] != "_" else None
            if getter and inspect.signature(getter).return_annotation in _PLAIN_TYPES:
                found[name] = found[f"{owner}.{name}"] = f"{owner}.{name}"
    return found


def _term(word: str, known: Mapping[str, str], place: str) -> str:
    if re.fullmatch(r"-?\d{1,9}(\.\d{1,9})?", word, re.ASCII):
        return repr(float(word))
    if word not in known:
        raise unknown("quantity", word, (name for name in known if "." not in name), place)
    return known[word]


def _condition(text: object, known: Mapping[str, str], place: str) -> str:
    if not isinstance(text, str) or len(text) > 1000:
        raise BadInput(f'{place}: write a condition as short text, such as "turns >= 10".')
    parts = []
    for part in tidy(text).split(" and "):
        if match := _COMPARISON.fullmatch(part):
            sign = "==" if match[2] == "=" else match[2]
            parts.append(f"{_term(match[1], known, place)} {sign} {_term(match[3], known, place)}")
        elif re.fullmatch(r"(not )?[\w.]+", part):
            sign = "==" if part.startswith("not ") else "!="
            parts.append(f"{_term(part.removeprefix('not '), known, place)} {sign} 0")
        else:
            raise BadInput(
                f'{place}: {quoted(part)} is not a comparison such as "turns >= 10". '
                'Join several with "and".'
            )
    return " and ".join(parts)


def _subject(words: object, game: Game, place: str) -> str:
    """Code for whether a move is the pass, any move, or plays one of these cards."""
    listed: list[Any] = words if isinstance(words, list) else [words]
    if not 0 < len(listed) <= 100 or not all(isinstance(word, str) for word in listed):
        raise BadInput(f"{place}: name a card, group or tag, or a list of them.")
    singular = {group.plural.casefold(): group.name for group in game.groups}
    plays = f"({' or '.join(f'move.kind == {int(kind)}' for kind in game.card_moves) or 'True'})"
    special = {"pass": "move.is_pass", "any move": "True"}
    names = [singular.get(tidy(word).casefold(), tidy(word)) for word in listed]
    return " or ".join(
        special.get(n.casefold(), f"({plays} and move.card_is({n!r}))") for n in names
    )


def _rule(rule: object, game: Game, place: str) -> tuple[str, int]:
    if not isinstance(rule, dict):
        raise BadInput(f"{place}: write each rule under [[rule]].")
    for key in rule:
        if key not in _RULE_KEYS:
            raise unknown("key", key, _RULE_KEYS, place)
    if ("prefer" in rule) == ("never" in rule):
        raise BadInput(f"{place}: give one of prefer and never.")
    known = quantities(game)
    tests = [f"({_subject(rule.get('prefer', rule.get('never')), game, place)})"]
    if "when" in rule:
        tests.append(f"({_condition(rule['when'], known, place)})")
    if "unless" in rule:
        tests.append(f"not ({_condition(rule['unless'], known, place)})")
    return " and ".join(tests), 1 if "prefer" in rule else -1


def as_python(
    document: Mapping[str, Any],
    game: Game,
    place: str,
    base: tuple[str, str],
    defaults: Mapping[str, Any],
    passed_on: Iterable[str],
) -> str:
    """The source of `preferences(view, move, ...)`. `base` is a module and a function in it."""
    rules = [
        _rule(rule, game, f"{place}, rule {n}")
        for n, rule in enumerate(document.get("rule", ()), 1)
    ]
    declared = "".join(f", {name}={_literal(value)}" for name, value in defaults.items())
    passed = "".join(f", {name}={name}" for name in passed_on)
    lines = [
        "import math",
        f"base = __import__({base[0]!r}, fromlist=['']).{base[1]}",
        f"def preferences(view, move{declared}):",
        f"    rating = 1.0 * base(view, move{passed})",
    ]
    if rules:
        # Each rule outweighs all later ones, and the base rating is squeezed in below the last.
        lines.append("    rating = math.atan(rating / 100.0) / 4.0")
    for position, (test, sign) in enumerate(rules):
        lines += [f"    if {test}:", f"        rating += {sign * 2.0 ** (len(rules) - position)}"]
    return "\n".join([*lines, "    return rating", ""])


def _literal(value: object) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value)
