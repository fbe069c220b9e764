"""What a game declares, as tables."""

import inspect
import sys
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, Literal, get_args, get_origin

from balance.engine.game import Game
from balance.engine.native.reach import members
from balance.engine.state import BaseRules
from balance.errors import BadInput
from balance.games import find_game, game_names
from balance.notation import write_value
from balance.players.entering import enter
from balance.players.entrants import MISTAKES
from balance.players.finding import Catalogue
from balance.report.document import Table
from balance.sources import read_toml

_COMMON_METRICS = {
    "seat_K_win": "Seat K's share of the wins",
    "first_player_advantage": "Seat 1's share minus a fair share",
    "turns": "Single players' turns begun",
    "tie": "Games with more than one winner",
    "unfinished": "Games that stalled or hit a cap",
    "win.LABEL": "A strategy's share in a mixed line-up",
    "card.NAME.FIGURE": (
        "dealt_lift; with `balance cards` also gift_lift, ban_loss, removal and points_worth"
    ),
    "score": "Final score. This and those below also come as seat_K_NAME, NAME.LABEL and sd.NAME",
}


def _summary(thing: Any) -> str:
    return " ".join((inspect.getdoc(thing) or "").partition("\n\n")[0].split())


def games_table() -> Table:
    rows = []
    for name in game_names():
        try:
            game = find_game(name).load()
        except BadInput as problem:
            rows.append([name, "", f"Cannot be loaded: {problem}"])
        else:
            counts = sorted({game.min_players, game.max_players})
            rows.append([name, " to ".join(map(str, counts)), f"{game.title}. {game.summary}"])
    return Table("Games", ["Name", "Players", "About"], rows)


def _settings(game: Game) -> Iterator[list[str]]:
    for name, each in game.settings.model_fields.items():
        meaning = each.description or ""
        if get_origin(each.annotation) is Literal:
            meaning += f". One of: {', '.join(map(str, get_args(each.annotation)))}"
        yield [name, "" if each.default is None else write_value(each.default), meaning]


def _strategies(game: Game) -> Iterator[list[str]]:
    catalogue = Catalogue(game.name)
    for name in sorted({listing.name for listing in catalogue.listings}):
        try:
            entrant, path = enter(name, catalogue), catalogue.find(name).path
        except BadInput as problem:
            yield [name, "", f"Cannot be loaded: {problem}"]
            continue
        defaults = [f"{k}={write_value(v)}" for k, v in entrant.defaults.items() if k != MISTAKES]
        is_python = path.suffix == ".py"
        about = _summary(entrant.function) if is_python else read_toml(path).get("description", "")
        yield [name, ", ".join(defaults), str(about)]


def _offers(owner: str, kind: type) -> Iterator[list[str]]:
    for name, member in members(kind).items():
        if name.startswith("_"):
            continue
        usage = f"{owner}.{name}"
        if not isinstance(member, property):
            usage += f"({', '.join(list(inspect.signature(member).parameters)[1:])})"
        yield [usage, _summary(member)]


def _kinds(game: Game) -> Iterator[list[str]]:
    kind = getattr(sys.modules[game.move.__module__], "Kind", None)
    if isinstance(kind, type) and issubclass(kind, IntEnum):
        yield ["Kind", f"Values of move.kind: {', '.join(kind.__members__)}"]
    if own := [name for name in game.rules._fields if name not in BaseRules._fields]:
        yield ["view.rules", f"Fields: {', '.join(own)}"]


def game_tables(name: str) -> dict[str, Table]:
    game = find_game(name).load()
    columns = [
        [f"{sheet.sheet}.csv", column, sheet.model_fields[column].description or ""]
        for sheet in game.sheets
        for column in sheet.columns()
    ]
    metrics = _COMMON_METRICS | {name: metric.meaning for name, metric in game.metrics.items()}
    offers = [*_offers("view", game.view), *_offers("move", game.move), *_kinds(game)]
    return {
        "settings": Table(
            f"{game.title}: settings, for --set and --vary",
            ["Name", "Default", "Meaning"],
            list(_settings(game)),
        ),
        "sheets": Table(
            "Sheets, for --cards and --set card.NAME.COLUMN",
            ["Sheet", "Column", "Meaning"],
            columns,
        ),
        "strategies": Table(
            "Strategies (each also takes mistakes)",
            ["Name", "Parameters", "About"],
            list(_strategies(game)),
        ),
        "metrics": Table("Metrics", ["Name", "Meaning"], list(metrics.items())),
        "view": Table("What a strategy's view and move offer", ["Name", "Meaning"], offers),
    }
