"""`balance learn`: a strong player for any game, with no scripting."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "learn",
    Purpose.PLAYER,
    "Train a strong player, with no scripting.\n\n"
    "It starts from --strategy, or else the expert. `--strategy random` starts from nothing.",
    (
        flags.VARY,
        flags.BUDGET,
        flags.Flag("against", "NAME", "A strategy to beat. Default: it plays itself."),
        flags.Number("minutes", "M", "How long. Default: until it stops improving, up to 5."),
        flags.Flag("write", "FILE", "Default: strategies/learned.toml.", is_recorded=False),
    ),
    reworded=(flags.N_TO_CONFIRM,),
)
