"""What the searches of `balance cards` found."""

from pydantic import Field

from balance.studies.common.study import Result
from balance.studies.common.value_search import FairValue


class CardsResult(Result):
    fair: list[FairValue] = Field(default_factory=list)
    screened: int = 0
    """How many pairs were tried."""
    saturation: float = 0
    """As `pairs.saturation` gives it."""
