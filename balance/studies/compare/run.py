"""`balance.compare`: picks the kind of comparison from what it is given."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from balance.errors import BadInput
from balance.importers.playlogs.reading import SUFFIXES as LOG_SUFFIXES
from balance.report.answer import Answer
from balance.report.sections.run import played_cells
from balance.stats.metrics.results import Results
from balance.studies.compare.history_page import history_document, history_json
from balance.studies.compare.page import comparison_document, comparison_json
from balance.studies.compare.playtests import compare_playtests
from balance.studies.compare.playtests_page import playtest_document, playtest_json
from balance.studies.compare.two_runs import compare_runs


def _history(folders: Sequence[str | Path]) -> Answer:
    runs = [Results.load(Path(folder)) for folder in folders]
    steps = [compare_runs(*pair) for pair in itertools.pairwise(runs)]
    whole, name = compare_runs(runs[0], runs[-1]), f"{runs[-1].folder.resolve().name}-history"
    return Answer(history_document(steps, whole), lambda: history_json(steps, whole), name)


def compare(
    run: str | Path, other: str | Path, *later: str | Path, logged_as: str | None = None
) -> Answer:
    """`other` minus `run`, or, if `other` is a log of real games, whether it agrees.

    With `later` runs too, all are shown as a history. `logged_as` is the log's name for the game.
    """
    is_log = not later and (Path(other).is_file() or Path(other).suffix.lower() in LOG_SUFFIXES)
    if logged_as and not is_log:
        raise BadInput("--logged-as is for a log of real games, and these are runs.")
    if later:
        return _history([run, other, *later])
    first, second = Results.load(Path(run)), Path(other)
    played_cells(first)
    name = f"{first.folder.resolve().name}-vs-{second.resolve().stem}"
    if is_log:
        playtests = compare_playtests(first, second, logged_as)
        document = playtest_document(first, second, playtests)
        return Answer(document, lambda: playtest_json(first, playtests), name)
    comparison = compare_runs(first, Results.load(second))
    return Answer(
        comparison_document(comparison),
        lambda: comparison_json(comparison),
        name,
    )
