"""The exports of BG Stats (JSON) and of BoardGameGeek (XML)."""

import itertools
import re
from typing import Annotated
from xml.etree.ElementTree import Element

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from balance.errors import BadInput
from balance.importers.playlogs.plays import UNFINISHED, Logged, Play, read_score
from balance.importers.sheets.safe_xml import elements
from balance.validation import cause

MAX_JSON_DEPTH = 200
"""The parser's own limit."""
_NON_PLAYER = re.compile(r'"isNpc"\s*:\s*"?(1|true)')
"""In `metaData`, which is JSON inside a string."""
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else str(value))]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class _Named(_Part):
    id: Text
    name: Text = ""
    meta_data: Text = ""


class _Score(_Part):
    player_ref_id: Text = ""
    score: Text = ""
    winner: bool | None = None
    start_player: bool | None = None
    seat_order: int | None = None
    start_position: Text = ""
    meta_data: Text = ""


class _Play(_Part):
    game_ref_id: Text
    player_scores: list[_Score] | None = None
    ignored: bool | None = None


class _Export(_Part):
    games: list[_Named]
    players: list[_Named] = []
    plays: list[_Play]


def _scored(play: Play, scores: list[str]) -> Play:
    for player, text in zip(play.players, scores, strict=True):
        try:
            player.score = read_score(text)
        except ValueError as error:
            play.problem = f"{play.place}: the score {error}."
    return play


def _position(text: str) -> int | None:
    """It is free text in both apps, and may be a colour or a faction."""
    return int(text) or None if text.strip().isdecimal() and len(text.strip()) < 3 else None


def _seats(scores: list[_Score], others: list[_Score]) -> list[int | None]:
    """`startPosition` is the seat, but for the places of `others`, who did not play. Failing that,
    `seatOrder` goes round the table from anywhere, if there is a start player to count from."""
    own, gone = ([_position(each.start_position) for each in some] for some in (scores, others))
    orders = [each.seat_order for each in scores]
    is_ordered = None not in orders and len({*orders}) == len(orders)
    if not all(own) and is_ordered and sum(bool(each.start_player) for each in scores) == 1:
        return orders
    return [seat and seat - sum(0 < (each or 0) < seat for each in {*gone}) for seat in own]


def bg_stats_plays(text: str, place: str) -> list[Play]:
    try:
        export = _Export.model_validate_json(text)
    except ValidationError as error:
        problem = error.errors()[0]
        if "recursion limit" in problem["msg"]:
            raise BadInput(
                f"{place} is nested beyond the limit of {MAX_JSON_DEPTH} levels."
            ) from None
        where = "".join(f"{part}: " for part in [".".join(map(str, problem["loc"]))] if part)
        raise BadInput(f"{place} is not an export of BG Stats: {where}{cause(problem)}") from None
    names = {game.id: game.name for game in export.games}
    non_players = {each.id for each in export.players if _NON_PLAYER.search(each.meta_data)}

    def is_player(score: _Score) -> bool:
        return score.player_ref_id not in non_players and not _NON_PLAYER.search(score.meta_data)

    plays = []
    for number, each in enumerate(export.plays, 1):
        scores = [*filter(is_player, each.player_scores or ())]
        others = [*itertools.filterfalse(is_player, each.player_scores or ())]
        pairs = zip(scores, _seats(scores, others), strict=True)
        players = [
            Logged(s.player_ref_id, None, bool(s.winner), seat, bool(s.start_player))
            for s, seat in pairs
        ]
        game = names.get(each.game_ref_id) or f"unnamed {each.game_ref_id}?"
        play = Play(
            f"{place}, play {number}", game, players, left_out=UNFINISHED * bool(each.ignored)
        )
        play.seat_from_the_starter()
        play.non_players = len(others)
        plays.append(_scored(play, [s.score for s in scores]))
    return plays


def _whole(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _geek_play(element: Element, place: str) -> Play:
    seated = element.findall("players/player")
    players = []
    for each in seated:
        seat = _position(each.get("startposition", ""))
        players.append(Logged(each.get("name", ""), None, each.get("win") == "1", seat))
    game = next((item.get("name", "") for item in element.findall("item")), "") or "unnamed?"
    is_void = "1" in (element.get("incomplete"), element.get("nowinstats"))
    play = Play(place, game, players, left_out=UNFINISHED * is_void)
    play.times = _whole(element.get("quantity", "")) or 1
    return _scored(play, [each.get("score", "") for each in seated])


def geek_plays(text: str, place: str) -> tuple[list[Play], list[str]]:
    """With a note, if the file is one page of several."""
    plays, last, total = list[Play](), "", 0
    for element in elements(text.lstrip(), place):
        if (last := element.tag) == "play":
            plays.append(_geek_play(element, f"{place}, play {len(plays) + 1}"))
            element.clear()
        elif last == "plays":
            total = max(total, _whole(element.get("total", "")))
    if not plays and last != "plays":
        raise BadInput(f"{place} is not a list of plays from BoardGameGeek: it has no <play>.")
    note = (
        f"{place} has {len(plays):,} of {total:,} entries, since BoardGameGeek gives a page at a "
        "time. To use them all, paste the other pages' plays into it."
    )
    return plays, [note] * (total > len(plays))
