"""Turns features into the functions that write a network's inputs.

A reading that fails, such as of a plot that is not there, adds no input.
"""

import re
from collections import defaultdict
from typing import Any

from balance.engine.loop import Entry
from balance.kit.core.primitives import attempt
from balance.kit.game import Game
from balance.kit.state import seat_after
from balance.players.learned import inputs
from balance.players.learned.choosing import make_chooser
from balance.players.learned.features import SEAT_GROUPS, Feature, Features
from balance.players.learned.history import history_for

_HELPERS = (
    *(inputs.add_number, inputs.add_choice, inputs.add_choices, inputs.add_card, inputs.add_cards),
    *(attempt, seat_after),
)
_LOOKS = ("look_around", "look_further", "look_at_move")
_STEP = "view, move, seat, i, j, row, inputs, count, scales"
_CARDS = "view.rules.card_count"
_ADDING = {
    "number": "return add_number(inputs, count, row, 1 * {0}, scales)",
    "size": "return add_number(inputs, count, row, len({0}), scales)",
    "choice": "return add_choice(inputs, count, row, int({0}), {width})",
    "choices": "return add_choices(inputs, count, row, {0}, {width})",
    "seat": "return add_choice(inputs, count, row, ({0} - view.seat) % view.players, {width})",
    "seat_or_none": (
        "found = {0}\n"
        "    later = (found - view.seat) % view.players if found >= 0 else -1\n"
        "    return add_choice(inputs, count, row, later, {width})"
    ),
    "card": f"return add_card(inputs, count, row, int({{0}}), {_CARDS}, {{size}})",
    "cards": f"return add_cards(inputs, count, row, {{0}}, {_CARDS}, {{size}})",
    "by_card": (
        f"for card in range(1, {_CARDS} + 1):\n"
        "        size = {size} * {0}\n"
        "        if size:\n"
        f"            count = add_card(inputs, count, row, card, {_CARDS}, size)\n"
        "    return count"
    ),
}
_SEATS = {
    "": ["seat = group = 0"],
    "own": ["seat, group = view.seat, 0"],
    "target": ["seat, group = move.target, 0"],
    "each": [
        "for nth in range(view.players):",
        f"seat, group = seat_after(view.rules, view.seat, nth), min(nth, {SEAT_GROUPS - 1})",
    ],
}


def in_scope(reading: str) -> str:
    """A declared feature's name must not hide a name of ours."""
    reading = re.sub(r"^(?=\w+\()", "feature_", reading)
    return re.sub(r"^history(?=\.)", "History(view._rules, view._table, view.seat)", reading)


def scope_of(game: Game) -> dict[str, Any]:
    """What readings may name, beside the view and the move."""
    declared = {f"feature_{each.__name__}": each for each in game.features}
    return declared | {"History": history_for(game)}


def _reader(number: int, feature: Feature) -> str:
    body = _ADDING[feature.form].format(
        in_scope(feature.reading), width=feature.width, size=feature.size
    )
    return f"def read_{number}({_STEP}):\n    {body}\n"


def _row(features: Features, number: int) -> str:
    feature, start = features.each[number], features.starts[number]
    if feature.is_of_cards:
        return f"{features.plain_rows} + ({start} + group) * ({_CARDS} + 1)"
    across = (*feature.ranges, 1, 1)[1]
    return f"{start} + group * {feature.rows_a_group} + (i * {across} + j) * {feature.width}"


def _batch(features: Features, numbers: list[int]) -> str:
    """One function for features that are read at the same moments."""
    first = features.each[numbers[0]]
    lines = [f"def batch_{numbers[0]}(view, move, inputs, count, scales):", "i = j = 0"]
    lines += [f"if move.kind in {first.kinds}:"] if first.kinds else []
    lines += _SEATS[first.seats]
    lines += [f"for {name} in range({end}):" for name, end in zip("ij", first.ranges, strict=False)]
    for number in numbers:
        given = _STEP.replace("row", _row(features, number))
        lines.append(f"count = attempt(read_{number}, ({given}), count)")
    text, depth = "", 0
    for line in lines:
        text += "    " * depth + line + "\n"
        depth += line.endswith(":")
    return text + "    return count\n"


def chooser_for(game: Game, features: Features) -> Entry:
    batches = defaultdict(list)
    for number, feature in enumerate(features.each):
        look = (
            "look_at_move"
            if feature.is_of_move
            else "look_further"
            if feature.for_critic
            else "look_around"
        )
        batches[look, feature.kinds, feature.seats, feature.ranges].append(number)
    parts = [_reader(number, feature) for number, feature in enumerate(features.each)]
    parts += [_batch(features, numbers) for numbers in batches.values()]
    for name in _LOOKS:
        calls = "".join(
            f"    count = batch_{numbers[0]}(view, move, inputs, count, scales)\n"
            for key, numbers in batches.items()
            if key[0] == name
        )
        parts += [
            f"def {name}(view, move, inputs, scales):\n    count = 0\n{calls}    return count"
        ]
    scope: dict[str, Any] = (
        {"__name__": __name__} | {each.__name__: each for each in _HELPERS} | scope_of(game)
    )
    exec(compile("\n".join(parts), "<features>", "exec"), scope)
    return make_chooser(game, features.kinds, *(scope[name] for name in _LOOKS))
