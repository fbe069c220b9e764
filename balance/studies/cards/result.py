"""What the searches of `balance cards` found."""

from pydantic import Field

from balance.studies.common.study import Result, Stored, StoredEstimate


class FairValue(Stored):
    cards: list[str] = Field(min_length=1)
    """Twins share one."""
    column: str
    verb: str
    figure: str
    today: int
    value: int
    plausible: tuple[int, int]
    at_limit: bool
    remark: str
    gap: StoredEstimate
    left: StoredEstimate
    """The gap at `value`, on fresh deals."""


class CardsResult(Result):
    fair: list[FairValue] = Field(default_factory=list)
    screened: int = 0
    """How many pairs were tried."""
    saturation: float = 0
    """As `pairs.saturation` gives it."""
