"""What each column of a log holds, from its heading: a word, or a form's question."""

import re
from functools import lru_cache
from typing import NamedTuple

_HIGHEST_PLAYER_NUMBER = 16
"""A form may have room for more players than any game seats."""

_OF_A_PLAY = {
    "players": (
        r"players|player (count|names)|(number|no|num|nr|#)( of)? players"
        r"|how many (players|people)\b.*|who played.*"
    ),
    "winner": (
        r"winners?( (seat|name)s?)?|winning (seat|player)s?|won by"
        r"|(who|which \w+) won\b.*|who was the winner.*"
    ),
    "first": (
        r"(first|start|starting|1st)( player)?|starter|went first"
        r"|who (went|goes|played|was) first.*|who started.*"
    ),
    "turns": r"(total |(number|no|num|#) (of )?)?turns( played| taken)?|how many turns\b.*",
    "scores": r"(final )?scores|what were the (final )?scores.*",
    "game": r"game( name| title)?|board ?game|(which|what) game\b.*",
    "play": r"(play|session|match)( ?(id|number|no|#|uuid))?|game (number|no|#)|uuid",
    "void": r"incomplete|ignored?|abandoned|nowinstats",
    "remark": r"(play )?date|time( ?stamp)?|id|name|location|(notes?|comments?|remarks?)\b.*|#.*",
}
_OF_A_PLAYER = {
    "name": r"(player)?|(player )?name|who",
    "score": r"(final )?(score|points|vp)",
    "won": r"win|won|wins|(is )?winner",
    "position": r"(start(ing)? ?)position|turn ?order",
    "seat": r"seat( ?order)?",
    "starts": r"start(ing)?( ?player)?|starts|first( player)?",
}
_WHOSE = re.compile(r"(.*?) ?\b(player|seat|p) ?(\d\d?)\b(?: s\b)? ?(.*)|(.*?) ?(\d\d?)")
_ASKING = re.compile(r"^(what (was|is|did)( the)?|did|was) ?| ?(of|for)$")


class Heading(NamedTuple):
    holds: str
    player: int = 0
    """Whose it is, from 1; or 0 for the whole play."""
    is_seat: bool = False
    """Whether that number is a seat, and not just a place in a list."""


def _first_match(patterns: dict[str, str], words: str) -> str:
    return next((key for key, pattern in patterns.items() if re.fullmatch(pattern, words)), "")


@lru_cache(maxsize=1024)
def read_heading(text: str) -> Heading:
    """`holds` is "" for a heading that means nothing here."""
    words = " ".join(
        re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200]).casefold())
    )
    if not words:
        return Heading("")
    if holds := _first_match(_OF_A_PLAY, words):
        return Heading(holds)
    if found := _WHOSE.fullmatch(words):
        before, noun, number, after = (
            found.groups()[:4] if found[3] else (found[5], "", found[6], "")
        )
        holds = _first_match(_OF_A_PLAYER, _ASKING.sub("", f"{before} {after}".strip()))
        if holds and (noun or before) and 1 <= int(number) <= _HIGHEST_PLAYER_NUMBER:
            return Heading(holds, int(number), noun == "seat")
    return Heading(_first_match(_OF_A_PLAYER, words))


def known_headings(cells: list[str]) -> int:
    if cells and cells[0].startswith("# "):
        return 0
    return len({each for each in map(read_heading, cells) if each.holds})
