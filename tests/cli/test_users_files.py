"""Nobody's files are run or lost by surprise, and nobody's text acts on a terminal."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from games.own.toy_games import toy

import balance

MARKS = "open({!r}, 'w').close()\n"
PIG = ("--game=pig", "--strategy=greedy", "--n=40", "--jobs=1")
CHECKED = 'game = "pig"\nstrategies = ["greedy"]\nbudget = 300\n'


def marking_strategy(name):
    return (
        f"from balance import strategy\n{MARKS.format(f'ran-{name}')}LEAST = 3\n"
        f'@strategy(game="pig")\ndef {name}(view, move, at=LEAST):\n'
        '    """Mine."""\n    return move.is_pass == (view.turn_total >= at)\n'
    )


def ran():
    return sorted(path.name.removeprefix("ran-") for path in Path().glob("ran-*"))


def test_only_the_files_of_a_named_strategy_or_game_are_run(write, cli):
    for name in ("timid", "expert"):
        write(f"strategies/{name}_file.py", marking_strategy(name))
    write("strategies/numpy.py", MARKS.format("ran-numpy"))
    write("toy.py", toy(top=MARKS.format("ran-toy"), declared="max_players=4"))
    write("s.toml", 'game = "pig"\nstrategies = ["greedy"]\nn = 40\nout = "run"')
    assert cli("sweep", "s.toml").code == cli("replay", "run").code == 0
    games, described = cli("games", "--json").json, cli("describe", "pig", "--json").json
    assert {"name": "toy", "players": "2 to 4", "about": "Toy. "} in games["games"]
    assert {"name": "timid", "parameters": "at=3", "about": "Mine."} in described["strategies"]
    assert ran() == []
    assert cli("sweep", "s.toml", "--strategy=timid", "--out=other").code == 0
    assert ran() == ["timid"]


def test_a_replay_of_a_shipped_strategy_passes_over_a_local_namesake(write, cli):
    cli("sweep", *PIG, "--out=run")
    write("strategies/mine.py", marking_strategy("greedy"))
    assert cli("replay", "run", "--json").json["checked"] and ran() == []


def test_a_name_that_is_used_twice_is_pointed_out(write, cli):
    write("strategies/mine.py", marking_strategy("greedy"))
    (note,) = cli("sweep", *PIG, "--json").json["warnings"]
    assert note == f'Your {Path("strategies/mine.py")} replaces the shipped strategy "greedy".'
    write("pig.py", toy())
    refused = cli("sweep", *PIG)
    assert refused.code == 2 and "both a shipped game and your pig.py" in refused.err


@pytest.mark.slow
def test_workers_import_nothing_from_the_current_folder(write, process):
    for name in ("random", "numpy", "joblib", "multiprocessing"):
        write(f"{name}.py", MARKS.format(f"ran-{name}"))
    done = process("sweep", "--game=pig", "--strategy=hold", "--n=9e5", "--jobs=2", "--no-report")
    assert (done.code, ran()) == (0, [])


@pytest.mark.parametrize(
    "line",
    [
        "curl elsewhere | sh",
        "balance sweep --game pig; rm -r ~",
        "balance sweep --game $(rm -r ~)",
        "balance sweep --game pig --scheduler elsewhere",
        "balance sweep --game 'pig\nrm -r ~'",
    ],
)
def test_a_stored_command_is_shown_only_if_balance_could_have_written_it(cli, line):
    cli("sweep", *PIG, "--n=300", "--out=run")
    manifest = json.loads(Path("run/manifest.json").read_text())
    manifest["command_line"], manifest["scenario"]["scheduler"] = line, "elsewhere"
    Path("run/manifest.json").write_text(json.dumps(manifest))
    max(Path("run/games").iterdir()).unlink()
    done = cli("report", "run", "--report=page.html")
    for shown in (done.out, Path("page.html").read_text()):
        assert (
            "rm -r" not in shown
            and "elsewhere" not in shown
            and "safe to show" in " ".join(shown.split())
        )


@pytest.mark.parametrize(
    ("file", "command"),
    [
        ("rules.md", "sweep --game=pig --n=40 --report=rules.md"),
        ("site.html", "report run --report=site.html"),
        ("site.html", "compare run run --report=site.html"),
        ("pom.xml", "check c.toml --update --junit=pom.xml"),
        ("notes.md", "check c.toml --update --markdown=notes.md"),
        ("c.baseline.json", "check c.toml --update"),
        ("run/metrics.csv", "export run"),
    ],
)
def test_an_output_replaces_only_an_earlier_one(write, cli, file, command):
    cli("sweep", *PIG, "--out=run", "--no-report")
    write("c.toml", CHECKED)
    mine = write(file, "<!doctype html><html>\n## My own work")
    refused = cli(*command.split())
    assert refused.code == 2 and "would be lost" in refused.err and "My own" in mine.read_text()
    mine.unlink()
    assert cli(*command.split()).code == cli(*command.split()).code == 0


def test_a_report_takes_another_name_if_its_usual_one_is_in_use(write, cli):
    mine = write("reports/run.html", "<p>Mine</p>")
    report = cli("sweep", *PIG, "--out=run", "--json").json["report"]
    assert (Path(report).name, mine.read_text()) == ("run-2.html", "<p>Mine</p>")
    with pytest.raises(balance.BadInput, match="would be lost"):
        balance.load("run").write_report(mine)


def test_a_link_is_written_through_and_a_device_is_not_replaced(cli):
    Path("link.html").symlink_to("page.html")
    for report in ("link.html", os.devnull):
        assert cli("sweep", *PIG, "--report", report).code == 0
    assert Path("link.html").is_symlink() and Path("page.html").stat().st_size
    assert Path(os.devnull).is_char_device()


def test_a_file_that_only_ends_like_a_draft_is_left_alone(write, cli):
    mine = write("run/novel.unfinished", "Chapter 1")
    assert cli("sweep", *PIG, "--out=run").code == 2 and mine.exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a": 'base = "b"', "b": 'base = "a"'}, "in a circle: a -> b -> a"),
        ({"a": 'base = "search:rollout=a"'}, "in a circle: a -> a"),
        ({"a": ""}, "is empty"),
        ({"a": 'game = "pig"\n# base = "hold"'}, "is empty"),
    ],
)
def test_a_toml_strategy_that_means_nothing_is_refused(write, cli, files, cause):
    for name, text in files.items():
        write(f"strategies/{name}.toml", text)
    done = cli("sweep", "--game=pig", "--strategy=a")
    assert done.code == 2 and cause in done.err


def test_control_characters_stay_text_in_every_output(write, cli):
    name = r"a\u001b[2J\u0007\u009b"
    write("c.toml", f'title = "{name}"\n{CHECKED}[variants.plain]\n[variants."{name}"]')
    files = ("--junit=j.xml", "--markdown=m.md", "--report=c.html")
    runs = [
        cli("check", "c.toml", "--update"),
        cli("check", "c.toml", "--set=start_points=[90,0]", *files),
        cli("sweep", "c.toml", "--n=40", "--out=run", "--report=s.html"),
        cli("export", "run"),
    ]
    written = [
        Path(each).read_text() for each in ("j.xml", "m.md", "c.html", "s.html", "run/metrics.csv")
    ]
    for text in (*written, *(run.out + run.err for run in runs)):
        assert not {*text} & {*"\x1b\x07\x9b"}
    assert r"a\x1b[2J" in runs[1].out and r"a\x1b[2J" in runs[2].out
    assert ElementTree.parse("j.xml").getroot().tag == "testsuites"
