"""What `balance tune` found. Its run has two cells: the start, and the tuned strategy."""

from collections.abc import Sequence

from balance.runs.storage.manifest import CellInfo
from balance.stats.metrics.results import CellResult
from balance.studies.common.study import Result

LABEL = "candidate"


def share_of_candidate(cell: CellResult) -> str:
    return cell.info.label_figure(LABEL)


class Tuning(Result):
    strategy: str
    opponent: str
    parameters: dict[str, tuple[int | float, int | float]]
    """Before and after."""
    file: str

    def fits(self, cells: Sequence[CellInfo]) -> bool:
        return len(cells) == 2
