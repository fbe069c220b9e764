"""What a study returns, and what `balance.load` opens."""

from pathlib import Path
from typing import Any

import polars as pl

from balance.errors import BadInput, unknown
from balance.files import FIGURES, check_output_file, write_output
from balance.importers.sheets.rows import to_csv
from balance.report.answer import Answer
from balance.report.data import CARD_COLUMNS, FIGURE_COLUMNS, records, run_json
from balance.runs.storage.blocks import GAMES
from balance.runs.storage.memory_store import MemoryStore
from balance.runs.storage.store import locked, require_no_run
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import Results
from balance.studies.common.study import CardEdit, Studied, study_named
from balance.text import inert


class Run(Answer):
    """Games, on disk or in memory, and what they show."""

    def __init__(self, results: Results) -> None:
        study = study_named(results.manifest.command)
        studied = Studied(results, study.result)
        folder = results.store.folder
        super().__init__(
            # A folder may be gone by the time it is asked for. Memory will not.
            study.document(studied) if folder else lambda: study.document(studied),
            lambda: run_json(results) | study.json(studied),
            folder.resolve().name if folder else results.manifest.game.name,
        )
        self._study, self._results = study, studied
        self.path = folder
        """None for a run in memory."""

    @classmethod
    def load(cls, folder: str | Path) -> "Run":
        return cls(Results.load(Path(folder)))

    def proposals(self) -> list[CardEdit]:
        """The edits to cards that its study found."""
        return [*self._study.proposals(self._results)]

    def proposed_settings(self) -> dict[str, Any]:
        """The changes that its study found, as `--set` takes them."""
        return dict(self._study.proposed_settings(self._results))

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
        return Run.load(folder)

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
