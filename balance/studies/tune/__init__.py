"""`balance tune`: the best values for a strategy's parameters."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "tune",
    Purpose.PLAYER,
    "Optimise a strategy's parameters.\n\n"
    "It plays against a second --strategy, or else the expert.",
    (
        flags.Repeated("only", "NAME", "A parameter to tune. Default: all."),
        flags.Flag("write", "FILE", "Where the tuned strategy goes.", is_recorded=False),
        flags.BUDGET,
    ),
    reworded=(flags.N_TO_CONFIRM,),
    takes_variants=False,
    takes_player_counts=False,
)
