"""A designer's own strategy, game and sheet are not second-class."""

import csv
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from balance.engine.simulator import Simulator
from balance.games import find_game
from balance.resources import shipped_folder
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, in_turns, loaded, play_rate, process_seconds, schedule

_EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


def _own_strategy(bench: Bench) -> Figure:
    source = (shipped_folder("strategies") / "farmers.py").read_text()
    Path("strategies/mine.py").write_text(source.replace("def greedy(", "def mine("))
    cells = [loaded("farmers", name) for name in ("mine", "greedy")]
    own, shipped = in_turns(*(partial(play_rate, bench, cell) for cell in cells))
    return Figure("a copy of greedy, over the shipped one", own / shipped, at_least=0.9)


def _tutorial_game(bench: Bench) -> Figure:
    file = _EXAMPLES / "bazaar.py"
    cell = loaded(file.stem, "random")
    simulator = Simulator(cell.game, compiled=False)
    lineup = [strategy.player(simulator, compiled=False) for strategy in cell.cell_spec.lineup]
    interpreted = bench.rate(lambda games: simulator.play(cell.rules, lineup, 0, schedule(games)))
    ratio = play_rate(bench, cell) / interpreted
    return Figure("the tutorial game compiled, over interpreted", ratio, at_least=100)


def _large_sheet() -> Figure:
    game = find_game("farmers").load()
    assert game.sheet_folder
    with (game.sheet_folder / "cards.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    copies = [[f"{name} {number}", *rest] for number in range(2, 11) for name, *rest in rows]
    sheets = {Path("usual.csv"): rows, Path("large.csv"): rows + copies}
    for path, body in sheets.items():
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([header, *body])
    reads = (partial(process_seconds, game.read_cards, path) for path in sheets)
    usual, large = in_turns(*reads, rounds=9)
    return Figure("reading ten times the cards, over the usual sheet", large / usual, at_most=10)


def measure(bench: Bench) -> Iterator[Figure]:
    shutil.copytree(_EXAMPLES, Path(), dirs_exist_ok=True)
    Path("strategies").mkdir(exist_ok=True)
    yield _own_strategy(bench)
    yield _tutorial_game(bench)
    yield _large_sheet()
