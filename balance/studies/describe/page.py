"""What a game declares, as tables."""

import ast
import inspect
import sys
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, Literal, get_args, get_origin

from balance import kit
from balance.compiler.reach import members
from balance.errors import BadInput, quoted
from balance.games import find_game, game_names
from balance.importers.sheets.effects import Effects, Trigger, Verb
from balance.kit.game import MAX_NAMES, Game
from balance.kit.state import BaseRules
from balance.notation import write_value
from balance.players.finding import Catalogue
from balance.players.learned.card_columns import UNREAD_COLUMNS
from balance.players.learned.features import is_readable, offers_of
from balance.players.learned.history import kinds_told
from balance.players.reading import outline
from balance.report.document import Table
from balance.sources import Bundle, constants_of, parse_source
from balance.text import listed

_COMMON_METRICS = {
    "seat_K_win": "Seat K's share of the wins",
    "first_player_advantage": "Seat 1's share minus a fair share",
    "turns": "Single players' turns begun",
    "tie": "Games with more than one winner",
    "unfinished": "Games that stalled or hit a cap",
    "decisions_a_game": "Choices between two or more moves. Also turns_without_choice",
    "halfway_leader_win": "Its share of the wins. Also decided_at and time_out_of_running",
    "win.LABEL": "A strategy's share in a mixed line-up",
    "card.NAME.FIGURE": (
        "worth, dealt_lift and drawn_lift; with `balance cards` also choice_lift, offer_lift, "
        "chosen_rate, pick_lift, pick_margin, gift_lift, gift_margin, points_worth, ban_loss and "
        "removal"
    ),
    "score": "Final score. This and those below also come as seat_K_NAME, NAME.LABEL and sd.NAME",
}


def _first_paragraph(text: str) -> str:
    return " ".join(text.partition("\n\n")[0].split())


def _declared(bundle: Bundle) -> dict[str, Any]:
    """The plain values that a designer's files give to `Game(...)`, read without running them."""
    for file in bundle.files:
        module = parse_source(file.text, file.path)
        constants = constants_of(module)
        if isinstance(call := constants.get("GAME"), ast.Call):
            given = {k.arg: constants.get(ast.unparse(k.value), k.value) for k in call.keywords}
            return {
                str(k): v.value if isinstance(v, ast.Constant) else "?" for k, v in given.items()
            }
    return {}


def _game_row(name: str) -> list[str]:
    source = find_game(name)
    given = _declared(source.bundle) if source.bundle else vars(source.load())
    counts = dict.fromkeys(str(given.get(key, 2)) for key in ("min_players", "max_players"))
    about = f"{given.get('title') or name.replace('-', ' ').title()}. {given.get('summary', '')}"
    return [name, " to ".join(counts), " ".join([about, *source.notes])]


def games_table() -> Table:
    rows = []
    for name in game_names():
        try:
            rows.append(_game_row(name))
        except BadInput as problem:
            rows.append([name, "", f"Cannot be loaded: {problem}"])
    return Table("Games", ["Name", "Players", "About"], rows)


def _settings(game: Game) -> Iterator[list[str]]:
    for name, each in game.settings.model_fields.items():
        meaning = each.description or ""
        if get_origin(each.annotation) is Literal:
            meaning += f". One of: {', '.join(map(str, get_args(each.annotation)))}"
        yield [name, "" if each.default is None else write_value(each.default), meaning]


def _strategies(game: Game) -> Iterator[list[str]]:
    catalogue = Catalogue(game.name)
    for name in sorted({found.name for found in catalogue.files}):
        try:
            about, defaults = outline(name, catalogue)
        except BadInput as problem:
            yield [name, "", f"Cannot be loaded: {problem}"]
            continue
        parameters = ", ".join(f"{key}={value}" for key, value in defaults.items())
        own_note = [note for note in catalogue.notes if note.endswith(f"{quoted(name)}.")]
        yield [name, parameters, " ".join([_first_paragraph(about), *own_note])]


def _offers(owner: str, kind: type) -> Iterator[list[str]]:
    for name, member in members(kind).items():
        if name.startswith("_"):
            continue
        usage = f"{owner}.{name}"
        if not isinstance(member, property):
            usage += f"({', '.join(list(inspect.signature(member).parameters)[1:])})"
        yield [usage, _first_paragraph(inspect.getdoc(member) or "")]


def _kinds(game: Game) -> Iterator[list[str]]:
    if issubclass(game.move, kit.Move):
        names = sorted({quoted(phrase.name) for phrase in game.phrases.values()})
        yield ["move == NAME", f"Whether it is one of: {', '.join(names)}"]
    kind = getattr(sys.modules[game.move.__module__], "Kind", None)
    if isinstance(kind, type) and issubclass(kind, IntEnum):
        yield ["Kind", f"Values of move.kind: {', '.join(kind.__members__)}"]
    if own := [
        name for name in game.rules._fields if name not in BaseRules._fields and name[0] != "_"
    ]:
        yield ["view.rules", f"Fields: {', '.join(own)}"]


def _learner_sees(game: Game) -> Iterator[list[str]]:
    offers = offers_of(game)
    read = [name for name, takes in offers.items() if is_readable(name, takes)]
    for owner, title in (("view.", "The view"), ("move.", "Each move")):
        yield [title, ", ".join(n.removeprefix(owner) for n in read if n.startswith(owner))]
    for sheet in game.sheets:
        columns = [name for name in sheet.columns() if name not in UNREAD_COLUMNS]
        yield [f"Each card in {sheet.sheet}.csv", ", ".join(["name", *columns])]
    for feature in game.features:
        yield [f"Feature {feature.__name__}", _first_paragraph(inspect.getdoc(feature) or "")]
    if kinds_told(game):
        yield ["The last few moves", "As much of each as its seat was told"]
    yield ["Not seen", ", ".join(name for name in offers if name not in read)]


def _declared_metrics(game: Game) -> Iterator[tuple[str, str]]:
    if game.outcome == "together":
        yield "win", "Games that the table wins"
    if game.outcome == "payoff":
        yield "payoff_edge", "A seat's score less the average of its table"
    if game.teams:
        yield "team_K_win", "Team K's share of the wins"
    if game.roles:
        yield (
            "role.NAME.win",
            f"Also role.NAME.score and matchup.NAME.OTHER, for {listed(game.roles, MAX_NAMES)}",
        )
    if game.endings:
        yield "ending.NAME", f"The share of games, for {listed(game.endings, MAX_NAMES)}"


def _effects(game: Game) -> Iterator[list[str]]:
    columns = ((name, each) for sheet in game.sheets for name, each in sheet.model_fields.items())
    for name, column in columns:
        for effects in (
            each for each in (column.annotation, *column.metadata) if isinstance(each, Effects)
        ):
            parts: list[Verb | Trigger] = [*effects.verbs, *effects.triggers]
            for part in parts:
                form = part.form if isinstance(part, Verb) else f"{part.words}: EFFECT"
                meaning = part.meaning or "An effect that waits for this" * isinstance(
                    part, Trigger
                )
                where = f". Only on: {', '.join(part.on)}" * bool(part.on)
                yield [name, form, meaning + where]


def game_tables(name: str) -> dict[str, Table]:
    game = find_game(name).load()
    columns = [
        [f"{sheet.sheet}.csv", column, sheet.model_fields[column].description or ""]
        for sheet in game.sheets
        for column in sheet.columns()
    ]
    metrics = (
        _COMMON_METRICS
        | dict(_declared_metrics(game))
        | {name: metric.meaning for name, metric in game.metrics.items()}
    )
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
        "effects": Table(
            "Effects, with ; between them", ["Column", "Write", "Meaning"], [*_effects(game)]
        ),
        "strategies": Table(
            "Strategies (each also takes mistakes)",
            ["Name", "Parameters", "About"],
            list(_strategies(game)),
        ),
        "metrics": Table("Metrics", ["Name", "Meaning"], list(metrics.items())),
        "view": Table("What a strategy's view and move offer", ["Name", "Meaning"], offers),
        "features": Table(
            "What `balance learn` sees", ["Source", "Features"], list(_learner_sees(game))
        ),
    }
