"""One line of the table."""

from dataclasses import dataclass

_LINE = "  {:<55}{:>9}  {:<8}{}"
HEADER = _LINE.format("", "measured", "target", "").rstrip()


@dataclass(frozen=True)
class Figure:
    what: str
    value: float
    at_least: float | None = None
    at_most: float | None = None

    def line(self, judged: bool) -> str:
        target, met = "", True
        if self.at_least is not None:
            target, met = f">= {self.at_least:g}", self.value >= self.at_least
        if self.at_most is not None:
            target, met = f"<= {self.at_most:g}", self.value <= self.at_most
        verdict = (" ok" if met else " MISS") if target and judged else ""
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        return _LINE.format(self.what, value, target, verdict).rstrip()
