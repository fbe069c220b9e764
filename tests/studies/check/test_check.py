import json
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

import balance
from balance.resources import shipped_folder

PIG = (
    'game = "pig"\nstrategies = ["hold"]\n[vary]\ntarget_points = [30, '
    '50]\n[tolerance]\n"seat_*_win" = 0.04\n'
)
SCENARIO, BASELINE = Path("pig.toml"), Path("pig.baseline.json")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    (folder / SCENARIO).write_text(PIG)
    balance.check(folder, update=True, jobs=1)
    return folder


@pytest.fixture
def check(cli, made):
    shutil.copytree(made, ".", dirs_exist_ok=True)
    return lambda *more: cli("check", SCENARIO, "--jobs", 1, "--no-report", *more)


def test_an_unchanged_game_passes_and_nothing_is_written(check, home):
    before = {path: path.read_bytes() for path in home.iterdir()}
    outcome = check("--json")
    assert (outcome.code, outcome.json["verdict"]) == (0, "pass")
    assert outcome.json["cells"][1]["metrics"]["seat_1_win"]["verdict"] == "pass"
    assert {path: path.read_bytes() for path in home.iterdir()} == before


def test_a_failure_explains_itself_in_every_format(check, cli):
    before = BASELINE.read_bytes()
    outcome = cli(
        "check",
        ".",
        "--set",
        "start_points=[15,0]",
        "--junit",
        "j.xml",
        "--markdown",
        "m.md",
        "--report",
        "r.html",
    )
    said = " ".join(outcome.out.split())
    assert outcome.code == 1
    for part in (
        "seat_1_win",
        "a difference of +",
        "tolerance of \u00b14 points",
        "start_points was 0, now [15,0]",
        "balance check pig.toml --update",
    ):
        assert part in said
    suite = ElementTree.parse("j.xml").getroot()[0]
    assert int(suite.get("failures")) == len(suite.findall("testcase/failure")) >= 4
    assert "seat\\_1\\_win" in Path("m.md").read_text()
    assert "before and now" in Path("r.html").read_text()
    assert BASELINE.read_bytes() == before


def test_a_small_budget_is_inconclusive(check):
    done = check("--budget", 100)
    assert done.code == 3 and "Raise `budget`" in done.out and "accept the change" not in done.out


def test_reordering_cells_changes_nothing(check):
    def figures():
        return {
            cell["set"]["target_points"]: cell["metrics"] for cell in check("--json").json["cells"]
        }

    before, stored = figures(), BASELINE.read_bytes()
    SCENARIO.write_text(PIG.replace("30, 50", "50, 30"))
    assert figures() == before
    assert check("--update").code == 0
    assert BASELINE.read_bytes() == stored


def test_update_says_what_moved(check):
    SCENARIO.write_text(PIG + "[set]\nstart_points = [15, 0]\n")
    assert "moved: seat_1_win" in check("--update").out
    assert check().code == 0


@pytest.mark.parametrize(
    ("bounds", "code"),
    [
        ("seat_1_win = [0.5, 0.7]", 0),
        ("seat_1_win = [0.3, 0.45]", 1),
        ("unfinished = [0, 0.01]", 0),
    ],
)
def test_expectations(check, bounds, code):
    SCENARIO.write_text(PIG + f"[[expect]]\nwhere = {{ target_points = 50 }}\n{bounds}\n")
    assert check().code == code


def _rewrite(change):
    stored = json.loads(BASELINE.read_text())
    BASELINE.write_text(json.dumps(stored | change))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (BASELINE.unlink, "--update"),
        (lambda: BASELINE.write_text(BASELINE.read_text()[:200]), "damaged"),
        (lambda: BASELINE.write_text("[]"), "damaged"),
        (lambda: _rewrite({"format": 2}), "newer"),
        (lambda: _rewrite({"cells": {}}), "other cells"),
        (lambda: SCENARIO.write_text(PIG.replace("30", "40")), "other cells"),
        (lambda: SCENARIO.write_text(PIG + "trns = 1\n"), 'Did you mean "turns"'),
        (lambda: SCENARIO.write_text(PIG + "decisions = 1\n"), "has no figure decisions"),
        (lambda: SCENARIO.write_text(PIG + "turns = -1\n"), "above 0"),
        (lambda: SCENARIO.write_text(PIG + "[[expect]]\nseat_3_win = [0, 1]\n"), "no metric"),
        (lambda: SCENARIO.write_text(PIG + "[[expect]]\nturns = [9, 1]\n"), "LOW below HIGH"),
        (
            lambda: SCENARIO.write_text(PIG + "[[expect]]\nwhere.players = 5\ntie = [0, 1]\n"),
            "matches no cell",
        ),
    ],
)
def test_what_cannot_be_compared_is_refused(check, spoil, words):
    spoil()
    outcome = check()
    assert outcome.code == 2
    assert words in outcome.err


def test_an_empty_folder_and_an_edit_with_update_are_refused(check, cli):
    Path("none").mkdir()
    assert cli("check", "none").code == 2
    assert check("--update", "--set", "start_points=1").code == 2


def test_the_pytest_helper(check):
    balance.assert_balanced(SCENARIO, jobs=1)
    with pytest.raises(AssertionError, match="start_points was 0"):
        balance.assert_balanced(SCENARIO, jobs=1, set={"start_points": [15, 0]})


FARMERS = shipped_folder("scenarios") / "checks" / "farmers.toml"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 21))
def test_unchanged_farmers_passes_under_other_seeds(home, seed):
    assert balance.check(FARMERS, seed=seed, jobs=1).verdict == "pass"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "figure"),
    [({"start_points": [11, 10]}, "seat_1_win"), ({"card.Milk.points": 9}, "card.Milk.dealt_lift")],
)
def test_real_edits_to_farmers_fail(home, edit, figure):
    checked = balance.check(FARMERS, set=edit, jobs=1).to_dict()
    assert checked["cells"][0]["metrics"][figure]["verdict"] == checked["verdict"] == "fail"


@pytest.mark.slow
def test_reordering_a_sheet_changes_nothing(cli):
    cli("init", ".")
    sheet = Path("cards/farmers/cards.csv")
    header, *rows = sheet.read_text().splitlines()
    before = cli("check", "scenarios", "--json").json
    random.Random(0).shuffle(rows)
    sheet.write_text("\n".join([header, *rows]))
    assert cli("check", "scenarios", "--json").json == before
    assert before["verdict"] == "pass"
