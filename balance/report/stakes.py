"""Words for what a cell's seats play for: wins, or a payoff."""

from dataclasses import dataclass

from balance.report import wording as say
from balance.report.document import Entry
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult


@dataclass(frozen=True)
class Stakes:
    """A level is what someone gets, and a gain is a difference between two levels."""

    scale: float = 100
    verb: str = "wins"
    noun: str = "wins"
    units: str = "wins in 100 games"
    axis: str = "Share of wins (%)"
    change_units: str = "percentage points"

    @property
    def gain_axis(self) -> str:
        return f"Extra {self.units}"

    def number(self, value: float | None, sign: str = "") -> str:
        return f"{self.scale * (value or 0):{sign}.1f}"

    def rounded(self, level: float | None, sharp: bool = False) -> str:
        return say.rounded_percent(level, sharp)

    def level(self, estimate: Estimate) -> str:
        return say.percent(estimate)

    def level_entry(self, estimate: Estimate | None) -> Entry:
        return say.percent_entry(estimate)

    def gain(self, estimate: Estimate, signed: bool = True) -> str:
        return say.quantity(estimate, self.change_units.removesuffix("s"), self.scale, signed)

    def gain_entry(self, estimate: Estimate | None) -> Entry:
        return say.entry(estimate, self.scale, signed=True)

    def more(self, gain: float | None) -> str:
        """Such as "18 more"."""
        return say.in_100(gain or 0).partition(" game")[0]

    def gets(self, gain: float | None) -> str:
        """Such as "wins 18 more games in 100"."""
        return f"wins {say.in_100(gain or 0)}"


class _Payoff(Stakes):
    def number(self, value: float | None, sign: str = "") -> str:
        size = abs(value or 0)
        return f"{value or 0:{sign},.{0 if size >= 100 else 1 if size >= 10 else 2}f}"

    def rounded(self, level: float | None, sharp: bool = False) -> str:
        return self.number(level)

    def level(self, estimate: Estimate) -> str:
        return say.amount(estimate)

    def level_entry(self, estimate: Estimate | None) -> Entry:
        return say.entry(estimate)

    def more(self, gain: float | None) -> str:
        return f"{self.number(abs(gain or 0))} {'more' if (gain or 0) >= 0 else 'less'}"

    def gets(self, gain: float | None) -> str:
        return f"scores {self.more(gain)} a game"


WINS = Stakes()
PAYOFF = _Payoff(1, "scores", "score", "points a game", "Points a game", "points")


def stakes_of(cell: CellResult) -> Stakes:
    return PAYOFF if cell.info.outcome == "payoff" else WINS
