"""`balance cards`: each card's worth and fair value, or the pairs that help each other."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "cards",
    Purpose.CHANGE,
    "Find what each card is worth, and what it should cost.",
    (
        flags.PRICE,
        flags.VARY,
        flags.PRECISION,
        flags.ONLY,
        flags.Switch("pairs", "", "Look for combos of two cards instead."),
        flags.Switch("ban", "", "Also find what a player loses who may not use each."),
        flags.Switch("removal", "", "Also find what the game is like without each."),
        flags.BUDGET,
        flags.MINUTES,
    ),
    reworded=(flags.N_BY_BUDGET, flags.STRONGEST),
    can_resume=True,
    catches_up="always",
)
