"""A turn declared as phases, each with the moves that it offers and what they do."""

from collections.abc import Callable, Mapping
from typing import Any

Step = Callable[[Any, Any, Any], None]
"""A function of the rules, the table and one thing more."""
Reveal = Callable[[Any, Any], None]
Phase = tuple[Step, Step] | tuple[Step, Step, Reveal]
"""With a third function, everyone chooses at once."""
Phases = Mapping[Any, Phase]


def _no_such_phase(_rules: Any, _table: Any, _more: Any) -> None:
    raise ValueError("a move is due, but table.phase is not one of the game's phases")


def _either(phase: int, own: Step, others: Step) -> Step:
    def step(rules: Any, table: Any, more: Any) -> None:
        if table.phase == phase:
            own(rules, table, more)
        else:
            others(rules, table, more)

    return step


def by_phase(steps: Mapping[int, Step]) -> Step:
    """Calls the step for `table.phase`. Those listed first are found soonest."""
    found: Step = _no_such_phase
    for phase, step in reversed([*steps.items()]):
        found = _either(int(phase), step, found)
    return found
