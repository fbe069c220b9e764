"""Leaves out whatever a learner cannot read in compiled code, which would slow it to a crawl."""

import re
from collections import defaultdict

from balance.engine.game import Game
from balance.engine.routines import Notify, silent
from balance.network.senses import Sense, Senses
from balance.players.learned import network_routine


def member_of(sense: Sense) -> str:
    """The property, method or feature that it starts from."""
    return str(re.findall(r"(?:view\.rules\.|view\.|move\.)?\w+", sense.reading)[0])


def that_compile(game: Game, senses: Senses, notify: Notify) -> tuple[Senses, dict[str, str]]:
    """The senses that are left, and why each of the other members is not."""
    members = defaultdict(list)
    for sense in senses.each:
        members[member_of(sense)].append(sense)

    def only(names: list[str]) -> Senses:
        return Senses(kinds=senses.kinds, each=tuple(s for name in names for s in members[name]))

    def refusals(names: list[str]) -> dict[str, str]:
        routine, half = network_routine(game, only(names), True, silent), len(names) // 2
        if routine.compiled:
            return {}
        return (
            refusals(names[:half]) | refusals(names[half:]) if half else {names[0]: routine.refusal}
        )

    if network_routine(game, senses, True, notify).compiled:
        return senses, {}
    if not network_routine(game, only([]), True, silent).compiled:
        return senses, {}
    left_out = refusals(list(members))
    return only([name for name in members if name not in left_out]), left_out
