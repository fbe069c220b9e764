"""The exports of BG Stats (JSON) and of BoardGameGeek (XML)."""

from collections.abc import Iterator
from typing import Annotated, Any
from xml.etree.ElementTree import Element

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from balance.errors import BadInput
from balance.playlogs.plays import UNFINISHED, Logged, Play, read_score
from balance.sheets.safe_xml import elements
from balance.validation import cause

MAX_JSON_DEPTH = 200
"""The parser's own limit."""
Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else str(value))]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, defer_build=True)


class _Named(_Part):
    id: Text
    name: Text = ""


class _Score(_Part):
    player_ref_id: Text = ""
    score: Text = ""
    winner: bool | None = None
    start_player: bool | None = None
    seat_order: int | None = None


class _Play(_Part):
    game_ref_id: Text
    player_scores: list[_Score] | None = None
    ignored: bool | None = None


class _Export(_Part):
    games: list[_Named]
    plays: list[_Play]


def _scored(play: Play, scores: list[str]) -> Play:
    for player, text in zip(play.players, scores, strict=True):
        try:
            player.score = read_score(text)
        except ValueError as error:
            play.problem = f"{play.place}: the score {error}."
    return play


def _seats(scores: list[_Score]) -> list[int | None]:
    """`seatOrder` goes round the table from anywhere, and the start player says from where."""
    orders: list[Any] = [each.seat_order for each in scores]
    starters = [place for place, each in enumerate(scores) if each.start_player]
    if len(starters) != 1:
        return [None] * len(scores)
    if None in orders or len({*orders}) < len(orders):
        return [1 if each.start_player else None for each in scores]
    ranks = {order: rank for rank, order in enumerate(sorted(orders))}
    return [(ranks[order] - ranks[orders[starters[0]]]) % len(orders) + 1 for order in orders]


def bg_stats_plays(text: str, place: str) -> Iterator[Play]:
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
    for number, each in enumerate(export.plays, 1):
        scores = each.player_scores or []
        pairs = zip(scores, _seats(scores), strict=True)
        players = [Logged(s.player_ref_id, None, bool(s.winner), seat) for s, seat in pairs]
        game = names.get(each.game_ref_id) or f"unnamed {each.game_ref_id}?"
        play = Play(
            f"{place}, play {number}", game, players, left_out=UNFINISHED * bool(each.ignored)
        )
        yield _scored(play, [s.score for s in scores])


def _geek_play(element: Element, place: str) -> Play:
    seated = element.findall("players/player")
    players = []
    for each in seated:
        position = each.get("startposition", "").strip()
        seat = int(position) if position.isdecimal() and len(position) < 3 else None
        players.append(Logged(each.get("name", ""), None, each.get("win") == "1", seat))
    game = next((item.get("name", "") for item in element.findall("item")), "") or "unnamed?"
    is_void = "1" in (element.get("incomplete"), element.get("nowinstats"))
    play = Play(place, game, players, left_out=UNFINISHED * is_void)
    return _scored(play, [each.get("score", "") for each in seated])


def geek_plays(text: str, place: str) -> Iterator[Play]:
    number, last = 0, ""
    for element in elements(text.lstrip(), place):
        if (last := element.tag) == "play":
            number += 1
            yield _geek_play(element, f"{place}, play {number}")
            element.clear()
    if not number and last != "plays":
        raise BadInput(f"{place} is not a list of plays from BoardGameGeek: it has no <play>.")
