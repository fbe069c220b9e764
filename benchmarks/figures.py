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

    @property
    def is_met(self) -> bool:
        is_low = self.at_least is not None and self.value < self.at_least
        return not is_low and (self.at_most is None or self.value <= self.at_most)

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"<= {self.at_most:g}"
        return "" if self.at_least is None else f">= {self.at_least:g}"

    @property
    def measured(self) -> str:
        return f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"

    def line(self, judged: bool) -> str:
        verdict = (" ok" if self.is_met else " MISS") if self.target and judged else ""
        return _LINE.format(self.what, self.measured, self.target, verdict).rstrip()

    def row(self) -> list[str]:
        """For the page."""
        what = "… " + self.what.strip() if self.what.startswith(" ") else self.what
        return [what, self.measured if self.is_met else f"**{self.measured}**", self.target]
