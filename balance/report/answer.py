"""What every command and public function returns."""

import html
import itertools
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.files import REPORT, is_free, write_output
from balance.report.document import BOTS, Document
from balance.text import inert

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPORTS_FOLDER = Path("reports")


class Answer:
    """Findings, with the figures and charts behind them."""

    def __init__(
        self,
        document: Document | Callable[[], Document],
        data: Callable[[], dict[str, Any]],
        name: str,
    ) -> None:
        self._document, self._data, self._name = document, data, name
        self.report_path: Path | None = None
        self.first_warnings: list[str] = []
        """To go before the document's own, when that is first read."""
        self.games_spent = 0
        """By the call that gave this answer, as a budget counts them."""

    @cached_property
    def document(self) -> Document:
        made = self._document() if callable(self._document) else self._document
        made.warnings[:0] = self.first_warnings
        return made

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def subtitle(self) -> str:
        """What the findings rest on."""
        return self.document.subtitle

    @property
    def findings(self) -> list[str]:
        """The sentences at the top of the report."""
        return [finding.text for finding, _ in self.document.findings]

    @property
    def warnings(self) -> list[str]:
        return self.document.warnings

    @property
    def trust(self) -> list[str]:
        """How far each learned player behind it can be believed."""
        return [text for label, text in self.document.remarks if label == BOTS]

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        report = self.report_path and str(self.report_path)
        return {
            "warnings": self.warnings,
            "findings": self.findings,
            "trust": self.trust,
            "report": report,
            "games_spent": self.games_spent,
        } | self._data()

    def charts(self) -> "dict[str, Figure]":
        """The report's charts as Matplotlib figures, by title. A repeated title is numbered."""
        from balance.report.charts import draw

        drawn, uses = {}, Counter[str]()
        for chart in self.document.charts:
            uses[chart.title] += 1
            repeat = f" ({uses[chart.title]})" if uses[chart.title] > 1 else ""
            drawn[chart.title + repeat] = draw(chart)
        return drawn

    def show(self) -> None:
        """Print what the command prints: the findings, the main tables and where things are."""
        from balance.report.terminal import print_document

        print_document(self.document, self._places())

    def _places(self) -> dict[str, Path]:
        return {"Report": self.report_path} if self.report_path else {}

    def write_report(self, path: str | Path | None = None) -> Path:
        """Write the HTML report, by default under `reports/`."""
        endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        usual = (REPORTS_FOLDER / f"{self._name}{ending}.html" for ending in endings)
        place = path or next(each for each in usual if is_free(each, REPORT))
        self.report_path = write_output(Path(place), self._page)
        return self.report_path

    @cached_property
    def _page(self) -> str:
        from balance.report.page import render_page

        return render_page(self.document)

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook's.
        return (
            f'<iframe srcdoc="{html.escape(self._page)}" '
            'style="width:100%;height:40rem;border:0"></iframe>'
        )

    def __repr__(self) -> str:
        return inert("\n".join([self.title, *self.findings, *self.warnings]))
