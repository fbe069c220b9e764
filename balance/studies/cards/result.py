"""What the searches of `balance cards` found."""

from pydantic import Field

from balance.studies.common.fair_values import FairValue
from balance.studies.common.study import Result


class CardsResult(Result):
    fair: list[FairValue] = Field(default_factory=list)
    screened: int = 0
    """How many pairs were tried."""
    saturation: float = 0
    """As `pairs.saturation` gives it."""
