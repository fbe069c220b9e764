"""`balance sweep`: the games of a scenario, and all that they show."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "sweep",
    Purpose.FIND,
    "Play many games and report on their balance.",
    (flags.PRICE, flags.VARY, flags.PRECISION),
    can_resume=True,
    catches_up="unless named",
)
