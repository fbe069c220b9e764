"""The public functions, from scripts and notebooks."""

import linecache
import subprocess
import sys

import numpy as np
import pytest

import balance


def run_cell(source, scope):
    """As IPython does: the text is known only to `linecache`."""
    name = f"<ipython-input-{len(linecache.cache)}-cell>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), scope)


def scores(strategy):
    run = balance.sweep(game="pig", n=50, strategies=[strategy], jobs=1)
    return run.games().collect()["score"].to_list()


def test_a_strategy_from_a_notebook_cell_follows_its_edits(home):
    scope = {"__name__": "__main__"}
    run_cell("LIMIT = 20\ndef enough(view):\n    return view.turn_total >= LIMIT\n", scope)
    cell = "import balance\n@balance.strategy\ndef mine(view, move):\n"
    run_cell(cell + "    return move.is_pass == enough(view)\n", scope)
    assert scores(scope["mine"]) == scores("hold:at=20")
    run_cell("LIMIT = 10\n", scope)
    assert scores(scope["mine"]) == scores("hold:at=10")


def test_a_function_that_cannot_travel_is_refused(home):
    scope = {"__name__": "__main__"}
    run_cell("WORTH = {1: 2}\ndef mine(view, move):\n    return WORTH[1]\n", scope)
    with pytest.raises(balance.BadInput, match="mine uses WORTH"):
        scores(scope["mine"])
    with pytest.raises(balance.BadInput, match="Write it with def"):
        scores(lambda view, move: 0)


def test_results_come_as_frames_figures_and_a_page(home):
    targets = np.array([20, 30])
    swept = balance.sweep(game="pig", n=1e2, players=range(2, 3), vary={"target_points": targets})
    assert not (home / "reports").exists()
    run = balance.load(swept.path)
    assert run.metrics().equals(swept.metrics())
    games = run.games(pandas=True)
    first_seat = games[(games.cell == 1) & (games.seat == 1)]
    assert run.metric("seat_1_win", cell=1).value == pytest.approx(first_seat.win.mean())
    assert {type(figure).__name__ for figure in run.charts().values()} == {"Figure"}
    assert run._repr_html_().startswith("<iframe srcdoc=")
    (exported,) = run.export("tables")
    assert len(exported.read_text().splitlines()) == 1 + len(run.metrics(pandas=True))


def test_a_run_shows_what_the_command_prints(cli, capsys):
    printed = cli("sweep", "--game=pig", "--n=50", "--out=run", "--no-report").out
    balance.load("run").show()
    assert capsys.readouterr().out == printed and printed.endswith("\nGames:  run\n")


def test_charts_with_one_title_are_all_kept(home):
    run = balance.cards(
        game="farmers", strategies="greedy", only="Milk", vary={"hand_limit": [4, 5]}, n=8, jobs=1
    )
    assert sum(title.startswith("Markets") for title in run.charts()) == 2


def test_check_takes_the_keywords_that_sweep_does(write):
    scenario = write("pig.toml", 'game = "pig"\nbudget = 300')
    balance.check(scenario, update=True, strategy="hold", jobs=1)
    checked = balance.check(scenario, strategy="hold", set={"target_points": np.int64(20)}, jobs=1)
    assert checked.verdict == "fail" and "target_points was 100, now 20" in repr(checked)


def test_a_misspelt_keyword_is_named(home):
    with pytest.raises(balance.BadInput, match='Did you mean "players"'):
        balance.sweep(game="pig", player=3)


@pytest.mark.slow
def test_a_script_needs_no_main_guard(write):
    script = """
import balance
print("started")
def mine(view, move):
    return move.is_roll == (view.turn_total < 20)
print(balance.sweep(game="pig", n=2e6, strategies=[mine], jobs=2).complete)
"""
    command = [sys.executable, write("study.py", script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert (done.stdout, done.stderr) == ("started\nTrue\n", "")
