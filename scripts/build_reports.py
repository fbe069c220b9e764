"""Builds a report for each shipped study of the games named, or of all, and an index page."""

import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import balance
from balance.api.run import Run
from balance.cli.progress import Bar
from balance.files import write_output
from balance.games import find_game, game_names
from balance.report.answer import REPORTS_FOLDER
from balance.report.page import render_index

RUNS = Path("runs/studies")
SCENARIOS = Path("scenarios")


def studies_of(game: str) -> Iterator[tuple[str, Callable[..., Run]]]:
    for path in sorted((SCENARIOS / game).glob("*.toml")):
        yield f"{game}-{path.stem}", partial(balance.sweep, path)
    for path in sorted((SCENARIOS / "fixes").glob(f"{game}-*.toml")):
        yield f"{path.stem}-fix", partial(balance.suggest, path, budget=1_000_000)
    if find_game(game).load().groups:
        yield f"{game}-cards", partial(balance.cards, game=game, n=50_000, budget=1_000_000)
    tournament = partial(balance.tournament, game=game, budget=300_000, search_budgets=[20])
    yield f"{game}-tournament", tournament


def main(games: list[str]) -> None:
    for name, study in (each for game in games for each in studies_of(game)):
        shutil.rmtree(RUNS / name, ignore_errors=True)
        print(study(out=RUNS / name, report=True, progress=Bar()).report_path, flush=True)
    pages = {f"{run.name}.html": balance.load(run) for run in sorted(RUNS.iterdir())}
    print(write_output(REPORTS_FOLDER / "index.html", render_index(pages)))


if __name__ == "__main__":
    main(sys.argv[1:] or game_names())
