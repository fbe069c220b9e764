"""Bad input, flags over scenarios, and starting a workspace."""

import contextlib
import shlex
import subprocess
import sys

import pytest
from studio.serving import Served
from support import ROOT

from balance import __version__
from balance.runs.commands import command_named
from balance.runs.scenario import load_scenario

FARMERS = "--game farmers --strategy greedy"
BAD_INPUT = {
    "--game farmer": 'Did you mean "farmers"?',
    "--game pig --strategy exprt": 'Did you mean "expert"?',
    "--game farmers --strategy hold": "plays pig, not farmers",
    "--game pig --strategy hold:att=3": 'Did you mean "at"?',
    "--game pig --strategy hold:at=2.5": "is not a whole number",
    "--game pig --strategy hold:mistakes=2": "from 0 to 1",
    "--game pig --set target=3": "target_points",
    "--game pig --set target_points=0": "below the least allowed, 1",
    "--game pig --set start_points=[1,2,3]": "3 values for 2 players",
    "--game pig --set target_points=9 --vary target_points=1,2": "both --set and --vary",
    "--game pig --vary target_points=[1,2": "lacks a closing ]",
    "--game pig --vary strategy=[],hold": "has an empty line-up",
    "--game pig --n 0": "is not a count",
    "--game pig --n 1e13": "over the limit",
    "--game pig --players 9": "is for 2 to 8 players",
    "--game pig --players 3 --strategy hold --strategy expert": "cannot fill 3 seats",
    "--game pig --jobs 0": "below the least allowed, 1",
    "--game pig --sead 1": "--seed",
    f"{FARMERS} --set ending=end_of_rond": 'Did you mean "end_of_round"?',
    f"{FARMERS} --set card.Mlik.points=1": 'Did you mean "Milk"?',
    f"{FARMERS} --set card.Milk.pionts=1": 'Did you mean "points"?',
    f"{FARMERS} --set start_hand=50": "The most is 41",
    f"{FARMERS} --cards nowhere": 'no sheet folder "nowhere"',
    "--game pig --out precious": "precious",
    "--game pig --report precious/notes.txt": "holds something else",
    "pig/frist-player": 'Did you mean "pig/first-player"?',
    "broken.toml": "broken.toml is not valid TOML",
    "misspelt.toml": 'Did you mean "players"?',
    "deep.toml": "limit of 8 levels",
    "wide.toml": "1,600 cells is over the limit of 1,000",
    "": "name a game",
}


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("arguments", BAD_INPUT)
def test_bad_input_is_named_and_nothing_is_written(write, cli, home, arguments):
    write("precious/notes.txt", "mine")
    write("broken.toml", "game = pig")
    write("misspelt.toml", 'game = "pig"\nplayer = 2')
    write("deep.toml", f'game = "pig"\nset{".a" * 20} = 1')
    write("wide.toml", f'game = "pig"\nvary = {{a = {[*range(40)]}, b = {[*range(40)]}}}')
    before = contents(home)
    done = cli("sweep", *shlex.split(arguments), "--json")
    assert done.code == 2 and BAD_INPUT[arguments] in done.err
    assert done.err.splitlines() == [done.json["error"]] and contents(home) == before


def test_flags_override_a_scenario(write, cli):
    scenario = """
        game = "pig"
        n = 1e6
        seed = 1
        players = [3]
        set = {max_turns = 90, start_points = 1}
        vary.target_points = [30, 40]
        variants.a = {}
        variants.b = {strategies = ["random"], set.start_points = 2}
    """
    flags = "--n 4 --seed 7 --strategy hold --strategy expert --set start_points=5 --no-report"
    arguments = (write("s.toml", scenario), *flags.split(), "--set", "target_points=20", "--json")
    answer = cli("sweep", *arguments).json
    assert answer["seed"] == 7 and [cell["variant"] for cell in answer["cells"]] == ["a", "b"]
    for cell in answer["cells"]:
        assert (cell["games"], cell["strategies"]) == (4, ["hold", "expert"])
        assert cell["set"] == {"max_turns": 90, "start_points": 5, "target_points": 20}


def test_a_scenario_reads_as_it_was_pasted(write):
    pasted = 'game =\u00a0"pig"\rcards = "../mine"\r[set.card.Milk]\rpoints = 2'.encode("utf-16")
    scenario = load_scenario(write("scenarios/s.toml", pasted), {})
    assert (scenario.cards, scenario.set) == ("mine", {"card.Milk.points": 2})


def test_the_recorded_command_asks_for_the_same_again():
    flags = {"players": [2, 3], "rotate": False, "price": True, "vary": {"a": [[1, 2], "x,y"]}}
    assert command_named("sweep").line("s.toml", flags | {"jobs": 2}) == (
        "balance sweep s.toml --players 2,3 --no-rotate --price --vary 'a=[1,2],\"x,y\"'"
    )
    flags = {"n": 1e5, "title": "Mine", "ladder": False, "search_budgets": []}
    assert command_named("tournament").line(None, flags) == (
        "balance tournament --n 100000 --no-ladder --search-budgets ''"
    )


def test_init_overwrites_nothing(write, cli, home):
    mine = write("cards/farmers/cards.csv", "mine")
    first = cli("init", ".", "--json").json
    assert first["kept"] == [str(mine)] and mine.read_text() == "mine"
    assert ".github/workflows/balance.yml" in first["written"]
    before = contents(home)
    assert cli("init", ".", "--json").json["written"] == [] and contents(home) == before


@pytest.mark.slow
def test_a_workspace_runs_from_outside_it(cli):
    assert "cd mine\n  balance sweep scenarios/farmers.toml" in cli("init", "mine").out
    lineup = ("--strategy", "herder", "--strategy", "hoarder")
    done = cli("sweep", "mine/scenarios/farmers.toml", *lineup, "--n", 10, "--no-report")
    assert done.code == 0 and "plain Python" not in done.err


def test_version(cli):
    assert cli("--version").out == f"balance {__version__}\n"


def test_completion(process):
    asked = {"_BALANCE_COMPLETE": "complete_bash", "COMP_WORDS": "balance sw", "COMP_CWORD": "1"}
    assert process(**asked).out.split() == ["sweep"]


def test_help_imports_no_numerical_library(process):
    done = process("sweep", "--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.err.splitlines()}
    assert "typer" in imported and "--strategy" in done.out
    assert not imported & {"numpy", "numba", "llvmlite", "polars", "pandas", "scipy", "matplotlib"}


def test_the_list_of_commands_imports_no_pydantic(process):
    # A command's own help cannot do without it, as Typer reads flags with it.
    done = process("--help", PYTHONPROFILEIMPORTTIME="1")
    assert "typer" in done.err and "sweep" in done.out and "pydantic" not in done.err


@pytest.mark.slow
def test_the_wheel_works_in_a_clean_environment(tmp_path):
    def run(*command, folder=tmp_path, code=0):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    uv = (sys.executable, "-m", "uv")
    run(*uv, "build", "--wheel", "--out-dir", "dist", ROOT)
    run(*uv, "venv", "--python", sys.executable, "clean")
    run(*uv, "pip", "install", "--python", "clean/bin/python", *tmp_path.glob("dist/*.whl"))
    (folder := tmp_path / "mine").mkdir()

    def balance(line, code=0):
        return run(tmp_path / "clean/bin/balance", *line.split(), folder=folder, code=code)

    balance("init .")
    balance("check scenarios --update")
    sheet = folder / "cards/farmers/cards.csv"
    sheet.write_text(sheet.read_text().replace("Crop,1,,rulebook", "Crop,9,,mine", 1))
    assert "too strong with two expert players: Migrant Workers" in " ".join(
        balance("sweep scenarios/farmers.toml --n 20000 --out first --no-report").split()
    )
    balance("report first")
    assert "Migrant Workers" in (folder / "reports/first.html").read_text()
    assert "Migrant Workers" in balance("check scenarios", code=1)
    assert "Pig" in balance("sweep pig/first-player --n 100 --no-report")
    balance("init own --name salt-road")
    review = "review", "--game=salt-road", "--minutes=0.1", "--players=2"
    assert "taught" in run(tmp_path / "clean/bin/balance", *review, folder=folder / "own")
    with contextlib.chdir(folder):
        served = Served(tmp_path / "clean/bin/python")
    try:
        assert "EventSource" in served.request(f"/?{served.query}")[1]
        status, answer = served.request(f"/do/deal?{served.query}", "{}")
        assert status == 200, answer
    finally:
        served.stop()
