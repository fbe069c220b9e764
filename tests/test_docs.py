"""Runs the manual's commands and examples, each page in a fresh workspace, on few games.

A block after `<!-- file: PATH -->` is written there, and one after `<!-- append: PATH -->` is
added to it. One after `<!-- edit: PATH -->` adds lines to it, under its first. Lines that install
things or need a cluster are left to other tests.
"""

import contextlib
import io
import linecache
import os
import re
import shlex
import shutil
from itertools import takewhile
from pathlib import Path

import pytest
from support import ROOT

from balance.api import call
from balance.runs.scenario import load_scenario
from balance.studies.check import run as check
from scripts import build_reference, marked

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^(?:<!-- (file|append|edit): (\S+) -->\s*)?```(\w*)\n(.*?)^```$", re.M | re.S)
MOST_GAMES, MOST_BUDGET = 200, 20_000
VERDICTS = (0, 1, 3)


def has_examples(page):
    return re.search(
        r"^balance |```python", re.sub(r"(?s)```text.*?```", "", page.read_text()), re.M
    )


def copy_shipped_scenarios(text):
    """Only folders that a command names, since `balance check scenarios` plays all it finds."""
    commands = " ".join(re.findall(r"^balance .*", text, re.M))
    for folder in ROOT.glob("scenarios/*/"):
        if re.search(rf"scenarios/{folder.name}(/|\s|$)", commands):
            shutil.copytree(folder, Path("scenarios", folder.name))


def cut_counts(monkeypatch, text):
    most = max([MOST_GAMES, *(int(index) + 1 for index in re.findall(r"--index (\d+)", text))])

    def load_smaller(file, flags):
        scenario = load_scenario(file, flags)
        n, budget = scenario.n or most, scenario.budget or MOST_BUDGET
        return scenario.with_changes(n=min(n, most), budget=min(budget, MOST_BUDGET), jobs=1)

    for module in (call, check):
        monkeypatch.setattr(module, "load_scenario", load_smaller)


def run_commands(cli, block):
    for line in block.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True) if line.startswith(("balance ", "cd ")) else []
        match list(takewhile(lambda word: word not in ("|", ">"), words)):
            case ["cd", folder] if Path(folder).is_dir():
                os.chdir(folder)
            case ["balance", *arguments] if "--scheduler" not in arguments:
                if arguments[0] == "tournament":
                    arguments += ["--search-n", "2"]
                done = cli(*arguments)
                # On so few games a check may reach any verdict.
                allowed = VERDICTS if arguments[0] == "check" else (0,)
                assert done.code in allowed, f"{line}\n{done.err}"


def run_python(block, scope, name):
    linecache.cache[name] = (len(block), None, block.splitlines(keepends=True), name)
    exec(compile(block, name, "exec"), scope)
    for test in [key for key in scope if key.startswith("test_")]:
        verdicts = [AssertionError] * ("assert_balanced" in block)  # Again, any will do.
        with contextlib.suppress(*verdicts):
            scope.pop(test)()


@pytest.mark.slow
@pytest.mark.strongest
@pytest.mark.parametrize(
    "page", [each for each in PAGES if has_examples(each)], ids=lambda page: page.stem
)
def test_the_examples_run(page, cli, monkeypatch):
    assert cli("init", ".").code == 0
    text, scope = page.read_text(), {"__name__": "__main__"}
    copy_shipped_scenarios(text)
    cut_counts(monkeypatch, text)
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\n1\nundo\n"))
    for number, (action, path, language, block) in enumerate(BLOCK.findall(text)):
        if action == "edit":
            above, *added = (line[1:] for line in block.splitlines(keepends=True))
            before = Path(path).read_text()
            assert before.count(above) == 1
            Path(path).write_text(before.replace(above, above + "".join(added)))
        elif path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            with Path(path).open("a" if action == "append" else "w") as file:
                file.write(block)
            scope["__file__"] = path
        if language in ("sh", "") and not path:
            run_commands(cli, block)
        elif language == "python":
            run_python(block, scope, f"<{page.name}, block {number}>")


def test_the_tutorial_builds_the_example_files():
    built = {}
    for _, path, _, block in BLOCK.findall((ROOT / "docs/write-a-game.md").read_text()):
        if path:
            built[path] = built.get(path, []) + block.split()
    assert len(built) == 3
    assert built == {path: (ROOT / "docs/examples" / path).read_text().split() for path in built}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_is_up_to_date_with_the_code_and_its_links_lead_somewhere(page):
    text = page.read_text()
    assert marked.filled(text, "reference", build_reference.part) == text, "Run `make reference`."
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
