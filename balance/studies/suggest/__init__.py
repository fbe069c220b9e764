"""`balance suggest`: the smallest edits that meet a scenario's goals."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "suggest",
    Purpose.FIX,
    "Find the smallest edits that meet a scenario's goals.",
    (flags.VARY, flags.BUDGET, flags.MINUTES),
    reworded=(flags.N_TO_CONFIRM,),
    takes_variants=False,
    catches_up="always",
)
