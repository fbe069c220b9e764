"""Why a function will not compile, in Python's terms, and what to write instead."""

import inspect
import re
from pathlib import Path
from types import FunctionType

from balance.compiler.constancy import depth_of
from balance.compiler.numba_adapter import OWN_WORDS
from balance.kit.core.code import outside_values
from balance.kit.core.rows import READ_ONLY, Pile

_KIT = str(Path(inspect.getfile(Pile)).parents[1])
_ROW = "keep the numbers in kit.scratch(N), or in a kit.row of the Table"
_IN_PREPARE = "work it out in prepare, and keep it in Rules"
_OF_MODULES = f"Use math, kit.roll and kit.shuffle, or else {_IN_PREPARE}"
_USE_A_LOOP = "write a for loop"
_TEXT = "Use numbers, or the words of a kit.one_of"
_BY_PATTERN = {
    r"yield|generator": (
        f"a generator compiles only inside sum, any, all, min or max. Elsewhere {_USE_A_LOOP}"
    ),
    r"Cannot unify .* for '([A-Za-z_]\w*)": (
        "{} holds different kinds of value. Give each a name of its own"
    ),
    r"Cannot unify": "this gives different kinds of value. Make each branch a number",
    r"Can't unify return type": (
        "it returns different kinds of value. Return a number on every path, and -1 for none"
    ),
    r"Unknown attribute '(\w+)' of type (?:Pile|Row|\w+Pile)": (
        "a row or pile has no {}. The manual lists what it has"
    ),
    r"Unknown attribute '(\w+)' of type Module": "{} is not compiled. " + _OF_MODULES,
    r"Unknown attribute '(\w+)' of type ([A-Z][a-z]+)$": "{1} has no {0}",
    r"Unknown attribute '(\w+)'": "the method {} is not compiled. In its place, " + _USE_A_LOOP,
    r"getitem\(Tuple": (
        "a tuple of unlike items cannot be indexed by a variable. Make one tuple for each kind"
    ),
    r"getitem\(\w*(?:Pile|Row), slice": (
        "a row or pile cannot be sliced. Loop over range(start, stop)"
    ),
    r"function (sorted|reversed)>|class '(list|tuple|set|reversed)'": (
        f"this cannot be sorted, reversed or copied. Instead {_USE_A_LOOP}, and {_ROW}"
    ),
    r"unicode_type|Literal\[str\]|FORMAT_|BUILD_STRING": (
        f"this use of text is not compiled. {_TEXT}"
    ),
    r"[Ll]ist\(|[Dd]ict\w*[\[(]|[Ss]et\(|imprecise type|MAP_ADD|SET_ADD": (
        f"this list, set or dictionary is not compiled. Instead {_ROW}"
    ),
    r"[Ee]xception|try|SETUP_|with ": "try and with are not compiled. Test with if beforehand",
    r"STORE_GLOBAL": "a global cannot be changed. Keep what changes in the Table",
    r"IMPORT_NAME": "an import belongs at the top of the file",
    r"make_function|closure": (
        "an inner function or lambda is not compiled here. Move it to the top of the file"
    ),
    r"(?:function|class) '?(\w+)'?>": "{} does not compile with these values. In its place, "
    + _USE_A_LOOP,
}
_OTHERWISE = "this is not compiled. Keep to numbers, tuples, if, for, while, math and the kit"


def _of_global(name: str, value: object) -> str:
    if depth_of(value):
        return (
            f"{name} is not a constant that compiles, as some function may change it. If none "
            f"does, make it a tuple. If one does, keep it in Rules or in the Table"
        )
    if name == "reversed":
        return "reversed is not compiled. Count down, with for i in range(len(pile) - 1, -1, -1)"
    if isinstance(value, set | frozenset):
        return f"{name} is a set. Make it a tuple"
    if isinstance(value, type):
        return (
            f"the class {name} is not compiled. Make it a kit.Record in the Table, or use plain "
            "numbers"
        )
    return f"{name} is not compiled. In its place {_USE_A_LOOP}, or {_IN_PREPARE}"


def _reason(function: FunctionType, text: str) -> str:
    if own := re.search(f"{OWN_WORDS}(.*)", text):
        return own[1]
    if READ_ONLY in text:
        return READ_ONLY
    outside = outside_values(function)
    if untyped := re.search(r"Untyped global name '(\w+)'", text):
        return _of_global(untyped[1], outside.get(untyped[1]))
    if "reflected" in text and (name := next((k for k, v in outside.items() if depth_of(v)), "")):
        return _of_global(name, outside[name])
    # The rest quotes the source, and lists what Numba does have.
    lines = [line for line in text.partition("\nFile ")[0].splitlines() if line.strip()]
    opening = "\n".join(line for line in lines[:4] if not line.startswith("Failed in"))
    for pattern, advice in _BY_PATTERN.items():
        if found := re.search(pattern, opening, re.MULTILINE):
            return advice.format(*found.groups())
    return _OTHERWISE


def explain(function: FunctionType, error: Exception) -> str:
    """The reason, at the innermost line that is not the kit's."""
    code, text = function.__code__, re.sub(r"\x1b\[[\d;]*m", "", str(error))
    from_helper = re.search(
        r"^(.+), line \d+: (.*)", text.replace("TypingError: ", ""), re.MULTILINE
    )
    if from_helper and _KIT not in from_helper[1]:
        return from_helper[0].strip()
    mention = re.search(re.escape(Path(code.co_filename).name) + r"\D{1,8}(\d+)", text)
    line = mention[1] if mention else getattr(getattr(error, "loc", 0), "line", code.co_firstlineno)
    reason = from_helper[2] if from_helper else _reason(function, text)
    return f"{code.co_filename}, line {int(line or 0) or code.co_firstlineno}: {reason}"
