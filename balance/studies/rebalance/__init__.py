"""`balance rebalance`: new sheets, in which each card is worth about as much as its peers."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "rebalance",
    Purpose.FIX,
    "Even out the cards, and write new sheets.",
    (
        flags.Flag("write", "DIR", "Where the new sheets go.", is_recorded=False),
        flags.ONLY,
        flags.Repeated("column", "NAME", "What to change. Default: the price or payout."),
        flags.Repeated("lock", "NAME", "A card or group to leave."),
        flags.Assignments("bound", "COLUMN=1..5", "Limits, also for card.NAME.COLUMN."),
        flags.Whole("max_edits", "K", "The most cells to change."),
        flags.BUDGET,
        flags.MINUTES,
    ),
    reworded=(flags.N_TO_CONFIRM, flags.STRONGEST),
    takes_variants=False,
    needs="--write rebalanced",
    catches_up="always",
)
