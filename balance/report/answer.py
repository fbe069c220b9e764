"""What every command and public function returns."""

import html
import itertools
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from balance.analysis.intervals import Estimate
from balance.errors import BadInput, unknown
from balance.files import FIGURES, REPORT, check_output_file, is_free, write_output
from balance.report.data import CARD_COLUMNS, FIGURE_COLUMNS, records, run_json
from balance.report.document import Document
from balance.report.fair_values import fair_values_json
from balance.report.learn import learn_document, learn_json
from balance.report.pairs import pairs_json
from balance.report.rebalance import rebalance_document, rebalance_json
from balance.report.review import review_document, review_json
from balance.report.suggest import suggest_document, suggest_json
from balance.report.sweep import sweep_document
from balance.report.tournament import tournament_document, tournament_json
from balance.report.tune import tune_document, tune_json
from balance.runs.blocks import GAMES
from balance.runs.memory_store import MemoryStore
from balance.runs.results import Results
from balance.runs.store import locked, require_no_run
from balance.sheets.rows import to_csv
from balance.text import inert

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPORTS_FOLDER = Path("reports")
_Telling = tuple[Callable[[Results], Document], Callable[[Results], dict[str, Any]]]
_SWEEP: _Telling = sweep_document, lambda _: {}
_STUDIES: dict[str, _Telling] = {
    "cards": (
        sweep_document,
        lambda run: {"fair_values": fair_values_json(run), "pairs": pairs_json(run)},
    ),
    "review": (review_document, review_json),
    "rebalance": (rebalance_document, rebalance_json),
    "tournament": (tournament_document, tournament_json),
    "tune": (tune_document, tune_json),
    "learn": (learn_document, learn_json),
    "suggest": (suggest_document, suggest_json),
}


def document_of(results: Results) -> Document:
    return _STUDIES.get(results.manifest.command, _SWEEP)[0](results)


class Answer:
    """Findings, with the figures and charts behind them."""

    def __init__(self, document: Document, data: Callable[[], dict[str, Any]], name: str) -> None:
        self._document, self._data, self._name = document, data, name
        self.report_path: Path | None = None
        self.games_spent = 0
        """By the call that gave this answer, as a budget counts them."""

    @property
    def title(self) -> str:
        return self._document.title

    @property
    def subtitle(self) -> str:
        """What the findings rest on."""
        return self._document.subtitle

    @property
    def findings(self) -> list[str]:
        """The sentences at the top of the report."""
        return [finding.text for finding, _ in self._document.findings]

    @property
    def warnings(self) -> list[str]:
        return self._document.warnings

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        report = self.report_path and str(self.report_path)
        return {
            "warnings": self.warnings,
            "findings": self.findings,
            "report": report,
            "games_spent": self.games_spent,
        } | self._data()

    def charts(self) -> "dict[str, Figure]":
        """The report's charts as Matplotlib figures, by title. A repeated title is numbered."""
        from balance.report.charts import draw

        drawn, uses = {}, Counter[str]()
        for chart in self._document.charts:
            uses[chart.title] += 1
            repeat = f" ({uses[chart.title]})" if uses[chart.title] > 1 else ""
            drawn[chart.title + repeat] = draw(chart)
        return drawn

    def show(self) -> None:
        """Print what the command prints: the findings, the main tables and where things are."""
        from balance.report.terminal import print_document

        print_document(self._document, self._places())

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

        return render_page(self._document)

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook's.
        return (
            f'<iframe srcdoc="{html.escape(self._page)}" '
            'style="width:100%;height:40rem;border:0"></iframe>'
        )

    def __repr__(self) -> str:
        return inert("\n".join([self.title, *self.findings, *self.warnings]))


class Run(Answer):
    """Games, on disk or in memory, and what they show."""

    def __init__(self, results: Results) -> None:
        _, extras = _STUDIES.get(results.manifest.command, _SWEEP)
        folder = results.store.folder
        super().__init__(
            document_of(results),
            lambda: run_json(results) | extras(results),
            folder.resolve().name if folder else results.manifest.game.name,
        )
        self._results = results
        self.path = folder
        """None for a run in memory."""

    def _places(self) -> dict[str, Path]:
        return ({"Games": self.path} if self.path else {}) | super()._places()

    def save(self, folder: str | Path) -> "Run":
        """Write a run from memory into a new folder, and return it as it is there."""
        store, folder = self._results.store, Path(folder)
        if not isinstance(store, MemoryStore):
            raise BadInput(f"This run is already in {self.path}.")
        require_no_run(folder)
        with locked(folder):
            require_no_run(folder)
            store.save(folder)
        return Run(Results.load(folder))

    @property
    def complete(self) -> bool:
        return self._results.complete

    def metric(self, name: str, cell: int = 0) -> Estimate:
        """One figure, such as `seat_1_win`, with its `value`, `low`, `high` and `n`."""
        if not 0 <= cell < len(self._results.cells):
            raise BadInput(f"This run's cells are 0 to {len(self._results.cells) - 1}.")
        if name not in (figures := self._results.cells[cell].metrics):
            raise unknown("metric", name, figures)
        return figures[name]

    def metrics(self, *, pandas: bool = False) -> Any:
        """Every figure but the cards', one a row, as a polars or pandas frame."""
        return _frame(list(records(self._results, of_cards=False)), FIGURE_COLUMNS, pandas)

    def cards(self, *, pandas: bool = False) -> Any:
        """Every card's figures, one a row."""
        return _frame(list(records(self._results, of_cards=True)), CARD_COLUMNS, pandas)

    def games(self, *, pandas: bool = False) -> Any:
        """One row for each seat of each game: a polars `LazyFrame`, or all of it for pandas."""
        if self.path:
            rows = pl.scan_parquet(sorted((self.path / GAMES).glob("*.parquet")), glob=False)
        else:
            store, cells = self._results.store, self._results.cells
            blocks = [
                block
                for cell in cells
                for block in store.begun(cell.info)
                if block.part == GAMES and block.start < cell.deals
            ]
            rows = pl.concat(store.read(block, GAMES)[GAMES] for block in blocks).lazy()
        return _as_pandas(rows.collect()) if pandas else rows

    def export(self, folder: str | Path | None = None) -> list[Path]:
        """Write `metrics.csv` and `card-figures.csv`, by default in the run's own folder."""
        tables = {"metrics": (FIGURE_COLUMNS, False), "card-figures": (CARD_COLUMNS, True)}
        files = {
            Path(folder or self._results.folder) / f"{name}.csv": inert(to_csv(columns, rows))
            for name, (columns, of_cards) in tables.items()
            if (rows := list(records(self._results, of_cards)))
        }
        for path in files:
            check_output_file(path, "export", FIGURES)
        return [
            write_output(path, text.encode("utf-8-sig"), FIGURES) for path, text in files.items()
        ]


def _frame(rows: list[dict[str, Any]], columns: tuple[str, ...], pandas: bool) -> Any:
    kinds = {"cell": pl.Int32, "n": pl.Int64} | dict.fromkeys(
        ("title", "card", "group", "figure"), pl.String
    )
    frame = pl.DataFrame(rows, schema={name: kinds.get(name, pl.Float64) for name in columns})
    return _as_pandas(frame) if pandas else frame


def _as_pandas(frame: pl.DataFrame) -> Any:
    """Through NumPy, so that every column has a type that pandas users expect."""
    import pandas

    return pandas.DataFrame({column.name: column.to_numpy() for column in frame})
