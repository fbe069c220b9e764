"""A designer's game gets all that a shipped one does."""

import shutil
from functools import partial
from pathlib import Path

import polars as pl
import pytest

from balance.engine.verify import conformance

BAZAAR = ("--game", "bazaar", "--strategy", "trader")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def as_file(_path):
    return {}


def as_package(path):
    Path("games/bazaar").mkdir(parents=True)
    shutil.move("bazaar-cards", "games/bazaar")
    path.rename("games/bazaar/rules.py")
    Path("games/bazaar/__init__.py").write_text("from .rules import GAME\n")
    return {}


def as_entry_point(path):
    record = Path("site/stalls-1.0.dist-info")
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: stalls\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[balance.games]\nbazaar = stalls:GAME\n")
    shutil.move("bazaar-cards", "site")
    path.rename("site/stalls.py")
    return {"PYTHONPATH": str(Path("site").resolve())}


def as_plain_python(path):
    edit(path, "from pathlib", "from fractions import Fraction\nfrom pathlib")
    edit(path, "return table.points[seat]", "return int(Fraction(table.points[seat]))")
    return {}


@pytest.mark.slow
def test_every_run_of_a_slow_game_is_warned_of_that_alone(bazaar, cli):
    as_plain_python(bazaar)
    runs = [cli("sweep", *BAZAAR, "--n", 2, "--no-report", "--json") for _ in range(2)]
    assert "Compiling Bazaar" in runs[0].err
    for run in runs:
        (warning,) = run.json["warnings"]
        assert warning.startswith("Bazaar runs as plain Python")


@pytest.mark.slow
@pytest.mark.parametrize("form", [as_file, as_package, as_entry_point, as_plain_python])
def test_every_command_works(bazaar, write, process, cli, form):
    run = partial(process, **form(bazaar))

    def balance(*arguments, codes=(0,)):
        done = run(*arguments, "--json")
        assert done.code in codes, done.err
        return done.json

    # Enough games that a second process is taken on.
    n = 300 if form is as_plain_python else 600_000
    swept = balance("sweep", *BAZAAR, "--n", n, "--jobs", 2, "--out", "two", "--no-report")
    assert any("plain Python" in each for each in swept["warnings"]) == (form is as_plain_python)
    balance("sweep", *BAZAAR, "--n", n, "--jobs", 1, "--out", "one", "--no-report")
    assert pl.read_parquet("one/games").equals(pl.read_parquet("two/games"))
    assert balance("replay", "two", "--index", n - 1, "--explain")["checked"]
    if form in (as_package, as_entry_point):
        return  # Those differ only in how the game is found, and sent to workers.
    run = cli  # Each new process would try again to compile what cannot be.
    assert "Saffron" in Path(balance("report", "two")["report"]).read_text()
    studied = balance("cards", *BAZAAR, "--n", 20, "--only", "Saffron", "--no-report")
    assert "card.Saffron.gift_lift" in studied["cells"][0]["metrics"]
    searched = balance("sweep", *BAZAAR, "--strategy", "search:budget=3", "--n", 2, "--no-report")
    assert searched["complete"]
    if form is as_plain_python:  # Another test verifies it as it is.
        assert balance("verify", "--game", "bazaar", "--n", 1)["verdict"] == "pass"

    write("b.toml", 'game = "bazaar"\nstrategies = ["trader"]\nbudget = 256')
    balance("check", "b.toml", "--update", "--no-report", codes=(0, 3))
    unfair = ("--set", "start_points=[100,0]", "--no-report")
    assert balance("check", "b.toml", *unfair, codes=(1,))["verdict"] == "fail"


@pytest.mark.slow
def test_plain_python_rules_give_the_same_rows(bazaar, rows):
    compiled = rows(*BAZAAR, n=10)
    as_plain_python(bazaar)
    assert rows(*BAZAAR, n=10) == compiled


@pytest.mark.usefixtures("in_one_process")
def test_a_game_written_a_move_at_a_time_compiles_and_conforms(bazaar, cli):
    done = cli("verify", "--game", "bazaar", "--n", 1)
    assert done.code == 0 and "0 of 10 checks failed" in done.out and "plain Python" not in done.err


MISTAKES = [
    ("PLAYS", "kit.pile(20)", "kit.pile(3)", "bazaar.py, line "),
    ("PLAYS", "range(len(hand))", "range(0)", "no legal move"),
    ("CARDS", "    table.discards.add(card)\n", "", "has vanished by turn"),
    ("MOVES", "hand.index(card) == position", "True", "offers one move twice"),
    ("SEED", "= rules.start_points[seat]", "= random.randint(0, 10**6)", "a second time"),
    ("COMPILED", "= rules.start_points[seat]", "= list({8, 1})[0]", "points first"),
    ("VIEW", "hands[self.seat]", "hands[0]", "view.hand changes for seat 2"),
    (
        "FORGETS",
        "kit.redeal_piles(",
        "if len(table.deck): table.deck.add_under(table.deck.pop())  # ",
        "table.deck",
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("check", "old", "new", "explanation"), MISTAKES)
def test_verify_explains_each_failure(bazaar, cli, request, check, old, new, explanation):
    request.getfixturevalue("in_one_process")
    if check != "COMPILED":
        request.getfixturevalue("uncompiled")
    edit(bazaar, "from pathlib", "import random\nfrom pathlib")
    edit(bazaar, old, new)
    done = cli("verify", "--game", "bazaar", "--json")
    details = {each["check"]: each["detail"] for each in done.json["checks"]}
    assert done.code == 1 and explanation in details[getattr(conformance, check)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('name="bazaar"', 'name="souk"', 'is found as bazaar, but says name="souk"'),
        ("{seat} draws", "{saet} draws", 'cannot use {saet}. Did you mean "seat"?'),
        ("max_players=4", "max_players=9", "go from 1 to 8"),
        ("sales = kit.metric", "score = kit.metric", "every game already has score"),
        ('Handicap("start_points"', 'Handicap("coins"', "not one of the settings"),
        ("good.value", "good.price", "bazaar.py, line 62: AttributeError"),
        ("def score(rules, table, seat):", "def score(", "bazaar.py, line "),
        ("bazaar-cards", "elsewhere", "There is no sheet folder elsewhere"),
    ],
)
def test_a_mistake_in_the_declaration_is_named(bazaar, cli, old, new, cause):
    edit(bazaar, old, new)
    done = cli("sweep", *BAZAAR)
    assert done.code == 2 and cause in done.err


def test_listing_games_runs_no_other_script(bazaar, write, cli):
    write("study.py", 'open("ran", "w")\nGAME = "pig"\n')
    names = [game["name"] for game in cli("games", "--json").json["games"]]
    examples = ["bazaar", "lighthouse", "picnic", "tinkers"]
    assert names == sorted([*examples, "farmers", "growing-season", "pig", "three-seeds"])
    assert not Path("ran").exists()
