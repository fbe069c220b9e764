"""What differs on a designer's own machine, and in their CI."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import ROOT

import balance
from balance import files, shell
from balance.runs.storage.identities import portable
from balance.studies.check.run import Checker

VARIED = (
    'game = "farmers"\nstrategies = "greedy"\nbudget = 300\njobs = 1\n[vary]\ncards = '
    '["../cards/farmers", "shipped"]\n'
)


@pytest.mark.parametrize(
    "path", ["cards/farmers", "../cards/farmers", "cards\\farmers", '"C:\\\\a, b\\\\farmers"']
)
def test_a_cell_has_one_name_wherever_its_sheets_are(path):
    names = [f"players=2; expert; cards={each}; debt=true" for each in (path, "shipped")]
    assert portable(names) == [
        f"players=2; expert; cards={each}; debt=true" for each in ("farmers", "shipped")
    ]
    assert portable(["a; cards=../x/new/deck", "a; cards=../x/old/deck"]) == [
        "a; cards=new/deck",
        "a; cards=old/deck",
    ]


def test_a_baseline_holds_from_another_folder_and_with_an_older_name(cli, write, monkeypatch):
    cli("init", ".")
    write("scenarios/varied.toml", VARIED)
    assert cli("check", "scenarios/varied.toml", "--update").code == 0
    baseline = Path("scenarios/varied.baseline.json")
    baseline.write_text(baseline.read_text().replace("cards=farmers", "cards=cards\\\\farmers"))
    assert any("cards\\farmers" in name for name in json.loads(baseline.read_text())["cells"])
    monkeypatch.chdir("scenarios")
    assert cli("check", "v*.toml", "--no-report").code in (0, 3)


def test_windows_gets_its_own_quoting_and_no_command_that_quotes_cannot_hold(monkeypatch):
    monkeypatch.setattr(shell, "ON_WINDOWS", True)
    words = ["balance", "runs\\a", "card.County Fair.points=1", "1,2", "a&b", "dir\\ x\\"]
    assert (
        shell.join(words) == 'balance runs\\a "card.County Fair.points=1" "1,2" "a&b" "dir\\ x\\\\"'
    )
    assert shell.is_safe_to_paste(words)
    assert not any(shell.is_safe_to_paste([word]) for word in ('a"&b', "$(x)", "%PATH%"))


def test_a_tilde_is_the_home_folder(cli, home, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home / "me"))
    assert cli("init", "~/game").code == 0
    assert (home / "me/game/requirements.txt").is_file()


def test_a_file_that_is_in_use_is_tried_again_and_then_named_with_a_hint(home, monkeypatch):
    replace, refusals = Path.replace, [2]

    def busy(draft, target):
        if refusals[0]:
            refusals[0] -= 1
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", busy)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    assert files.write_output(Path("a.csv"), "").exists()
    refusals[0] = 99
    with pytest.raises(balance.RunFailed, match="open in Excel"):
        files.write_output(Path("a.csv"), "new")
    assert os.listdir() == ["a.csv"]  # noqa: PTH208


def test_tuning_leaves_numpys_global_generator_alone(home):
    np.random.seed(5)
    expected = np.random.RandomState(5).random()
    balance.tune(game="pig", strategies="hold", budget=8000, jobs=1, report=False)
    assert np.random.random() == expected


def test_junit_has_times_and_totals_also_when_a_check_cannot_be_made(cli, write):
    write("s.toml", 'game = "pig"\njobs = 1\nbudget = 2000\n')
    outputs = ("--junit", "j.xml", "--markdown", "m.md")
    assert cli("check", "s.toml", *outputs).code == 2
    root = ElementTree.parse("j.xml").getroot()
    assert (root.get("tests"), root.get("errors")) == ("1", "1")
    assert "There is no baseline" in root.find("*/*/error").text
    assert "There is no baseline" in Path("m.md").read_text()
    assert cli("check", "s.toml", "--update", *outputs).code == 0
    root = ElementTree.parse("j.xml").getroot()
    assert (root.get("tests"), root.get("errors")) == (str(len(root.findall("*/testcase"))), "0")
    assert all(float(part.get("time")) > 0 for part in (root, *root))


@pytest.mark.slow
def test_the_workflow_of_a_new_workspace_passes_with_nothing_but_the_workspace(cli, home):
    assert "CI installs balance from wheels/" in cli("init", "laptop").out
    runner = shutil.move("laptop", home / "runner")
    assert str(ROOT) not in (runner / "requirements.txt").read_text()
    subprocess.run(
        [sys.executable, "-m", "uv", "venv", "--python", sys.executable, "clean"], check=True
    )
    tools = str(home / "clean" / "bin")
    environment = os.environ | {
        "PATH": f"{tools}:{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": "summary.md",
    }
    environment.pop("PYTHONPATH", None)
    # uv is pip, but several times as fast.
    pip = f"{sys.executable} -m uv pip install --python {tools}/python"
    steps = re.findall(r"run: (.*)", (runner / ".github/workflows/balance.yml").read_text())
    steps += [
        "python -c 'import balance; assert \"clean\" in balance.__file__'",
        "balance sweep --game pig --n 100 --out run --no-report",
        "python -c 'import pandas; assert len(pandas.read_parquet(\"run/games\")) == 200'",
        "balance init again --fork pig",
    ]
    for step in steps:
        line = step.replace("pip install", pip)
        done = subprocess.run(
            line, shell=True, cwd=runner, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{step}\n{done.stdout}{done.stderr}"
    assert "Balance check: pass" in (runner / "summary.md").read_text()


def test_a_new_workspace_says_that_nothing_has_changed_since_its_baseline(cli):
    cli("init", ".")
    checker = Checker(Path("scenarios/farmers.toml"), {}, update=False)
    assert checker._changes() == [], "Run `make baselines`."


@pytest.mark.parametrize(
    "theirs",
    [{"requirements.txt": "numpy\n"}, {".gitignore": "build/\nwheels/\n*.whl\n"}, {}],
    ids=["requirements", "gitignore", "neither"],
)
def test_the_workflow_installs_balance_beside_a_designers_own_files(cli, write, theirs):
    for name, text in theirs.items():
        write(name, text)
    cli("init", ".")
    assert {name: Path(name).read_text() for name in theirs} == theirs
    for step in ("init", "add ."):
        subprocess.run(["git", *step.split()], check=True, capture_output=True)
    committed = subprocess.check_output(["git", "ls-files"], text=True).split()
    lists = re.findall(r"-r (\S+)", Path(".github/workflows/balance.yml").read_text())
    wanted = [line for each in lists for line in Path(each).read_text().split()]
    (wheel,) = (each for each in wanted if each.endswith(".whl"))
    assert {*lists, wheel.removeprefix("./")} <= {*committed}
    assert ("numpy" in wanted) == ("requirements.txt" in theirs)
    assert "Wrote" not in cli("init", ".").out
