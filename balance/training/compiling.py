"""Leaves out whatever a learner cannot read in compiled code, which would slow it to a crawl."""

import re
from collections import defaultdict

from balance.engine.function_pointers import Notify, silent
from balance.kit.game import Game
from balance.players.learned.features import Feature, Features
from balance.players.learned.strategy import network_pointer


def member_of(feature: Feature) -> str:
    """The property, method or feature that it starts from."""
    return str(re.findall(r"(?:view\.rules\.|view\.|move\.)?\w+", feature.reading)[0])


def that_compile(game: Game, features: Features, notify: Notify) -> tuple[Features, dict[str, str]]:
    """The features that are left, and why each of the other members is not."""
    members = defaultdict(list)
    for feature in features.each:
        members[member_of(feature)].append(feature)

    def only(names: list[str]) -> Features:
        return Features(
            kinds=features.kinds, each=tuple(s for name in names for s in members[name])
        )

    def refusals(names: list[str]) -> dict[str, str]:
        pointer, half = network_pointer(game, only(names), True, silent), len(names) // 2
        if pointer.compiled:
            return {}
        return (
            refusals(names[:half]) | refusals(names[half:]) if half else {names[0]: pointer.refusal}
        )

    if network_pointer(game, features, True, notify).compiled:
        return features, {}
    if not network_pointer(game, only([]), True, silent).compiled:
        return features, {}
    left_out = refusals(list(members))
    return only([name for name in members if name not in left_out]), left_out
