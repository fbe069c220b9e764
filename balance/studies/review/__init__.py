"""`balance review`: what is wrong with a game, worst first."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "review",
    Purpose.FIND,
    "Find what is wrong with a game, on one page. Start here.",
    (flags.PRICE, flags.Number("minutes", "M", "The longest that it may take. Default: 3.")),
    reworded=(
        flags.N.saying("The most games for each line-up at each player count."),
        flags.PLAYERS.saying("Player counts. Default: all that the game allows."),
        flags.STRATEGY.saying(
            "The bot for the verdicts. Several are levels, the weakest first. Default: the "
            "strongest, taught if need be."
        ),
    ),
    is_open_ended=True,
    takes_variants=False,
    catches_up="always",
)
