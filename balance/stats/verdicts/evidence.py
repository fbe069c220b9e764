"""Whether a cell's games can support a verdict at all."""

from balance.stats.estimators.intervals import Estimate
from balance.stats.estimators.sizes import Judgement, Verdict, judge
from balance.stats.metrics.results import CellResult

_TOO_UNFINISHED = 0.5


def why_uninformative(cell: CellResult) -> str:
    """Why more of these games would still say nothing about fairness, or ""."""
    if cell.repeats.is_one_game:
        return "Every deal gives the same game"
    tied = (cell["tie"].value or 0) * cell.info.sides.is_contest
    mostly = max(cell["unfinished"].value or 0, tied) > _TOO_UNFINISHED
    return "Most games are tied or unfinished" if mostly else ""


def is_uninformative(cell: CellResult) -> bool:
    return bool(why_uninformative(cell))


def judge_in(cell: CellResult, effect: Estimate, table_size: int) -> Judgement:
    """For an effect on what the cell's seats play for."""
    if is_uninformative(cell):
        return Judgement(Verdict.UNSETTLED)
    return judge(effect.over(cell.unit), table_size)
