"""`balance tournament`: every strategy against every other, and a ladder of rising skill."""

from balance.runs import flags
from balance.runs.commands import Command, Purpose

COMMAND = Command(
    "tournament",
    Purpose.PLAYER,
    "Play every strategy against every other.",
    (
        flags.PRECISION,
        flags.BUDGET,
        flags.OnOrOff("ladder", "", "Climb the skill ladder. Default: unless --strategy is given."),
        flags.Count("search_n", "COUNT", "Games a cell where search plays."),
        flags.Wholes("search_budgets", "20,80", "The ladder's levels of search."),
    ),
    reworded=(flags.N_BY_BUDGET,),
    can_resume=True,
    takes_variants=False,
    takes_player_counts=False,
    catches_up="always",
)
