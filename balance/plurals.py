"""Nouns that agree with their numbers."""


def plural(noun: str, count: float = 2) -> str:
    """The noun as it follows `count`, or, without one, its regular English plural."""
    if count == 1:
        return noun
    if noun.endswith(("s", "x", "ch", "sh")):
        return f"{noun}es"
    if noun.endswith("y") and not noun.endswith(("ay", "ey", "oy", "uy")):
        return f"{noun[:-1]}ies"
    return f"{noun}s"


def counted(count: int, noun: str) -> str:
    """Such as "1 game" or "20,000 games"."""
    return f"{count:,} {plural(noun, count)}"
