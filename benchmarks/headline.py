"""The ratios that say whether speed has been kept, each beside an earlier commit or a limit."""

import ast
import itertools
import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import balance
from benchmarks import commands, growth, measuring, openspiel, warm
from benchmarks.commits import ROOT, checked_out, speed_up
from benchmarks.figures import Figure
from benchmarks.measuring import Bench, Unmeasurable, fresh_folder, in_turns

RELEASE = "82fa2ea"
DESIGN = ROOT / "benchmarks" / "designs" / "guilds.py"
_GAMES = ("farmers", "growing-season", "three-seeds")


def _figure(
    bench: Bench, what: str, value: float, least: float | None = None, most: float | None = None
) -> Figure:
    """The targets are set against the release. Against another commit there are none."""
    targets = (least, most) if bench.revision == RELEASE else ()
    return Figure(f"{what} {bench.revision}'s", value, *targets)


def _experts(bench: Bench, earlier: Path) -> Iterator[Figure]:
    for game in _GAMES:
        ratio = speed_up(earlier, game, "expert", bench.count(3000), must_agree=True)
        yield _figure(bench, f"{game}, expert: rate, over", ratio, None if game == "farmers" else 1)


def _learners(bench: Bench, earlier: Path) -> Iterator[Figure]:
    Path("strategies").mkdir()
    for game in _GAMES:
        ratio = speed_up(earlier, game, "learned", bench.count(300), must_agree=False)
        yield _figure(bench, f"{game}, learned: rate, over", ratio, 1.5)
        shutil.copy(earlier / "strategies" / game / "learned.npz", "strategies")
        shutil.copy(earlier / "strategies" / game / "learned.toml", "strategies/was.toml")
        run = balance.sweep(game=game, strategies=["learned", "was"], n=bench.count(6e4))
        yield _figure(bench, "  share against", run.metric("win.learned").value or 0, 0.5)
    shutil.rmtree("strategies")


def _first_sweeps(bench: Bench, earlier: Path) -> Iterator[Figure]:
    def seconds(code: Path, flags: str) -> float:
        places = {"PYTHONPATH": str(code), "BALANCE_CACHE": fresh_folder()}
        return measuring.balance(f"sweep --game farmers {flags}", **places).seconds

    for what, flags in (("1,000 games", "--n 1000 --no-report"), ("the usual, with a report", "")):
        old, new = in_turns(*(partial(seconds, code, flags) for code in (earlier, ROOT)))
        yield Figure(f"farmers, empty cache, {what}: seconds", new)
        yield _figure(bench, "  over", new / old, most=0.6)


def _edited(text: str, number: int) -> str:
    """With one more line, which changes no game, in the longest function of the rules."""
    functions = (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    rules = (f for f in functions if [each.arg for each in f.args.args[:2]] == ["rules", "table"])
    first = max(rules, key=lambda function: len(ast.unparse(function))).body[0]
    lines = text.splitlines()
    lines.insert(first.lineno - 1, f"    table.turns += {number} * (table.turns < 0)")
    return "\n".join(lines)


def _after_a_rule_change(bench: Bench, earlier: Path) -> Iterator[Figure]:
    name, text, edits = bench.design.stem, bench.design.read_text("utf-8"), itertools.count(1)
    shutil.copytree(bench.design.with_name(f"{name}-cards"), f"games/{name}-cards")
    cache = fresh_folder()

    def seconds(code: Path) -> float:
        Path("games", bench.design.name).write_text(_edited(text, next(edits)), "utf-8")
        command = f"sweep --game {name} --n 1000 --no-report"
        return measuring.balance(command, PYTHONPATH=str(code), BALANCE_CACHE=cache).seconds

    seconds(ROOT)
    try:
        old, new = in_turns(partial(seconds, earlier), partial(seconds, ROOT))
    except Unmeasurable:
        old, (new,) = 0, in_turns(partial(seconds, ROOT))
        print(f"  {bench.revision} cannot run {name}. Name a game that it can, with --design.")
    yield Figure(f"{name}, a changed line to 1,000 games: seconds", new)
    if old:
        yield _figure(bench, "  over", new / old, most=0.5)


def measure(bench: Bench) -> Iterator[Figure]:
    earlier = checked_out(bench.revision)
    yield from commands.on_a_core_alone(bench)
    yield from openspiel.measure(bench)
    for part in (_experts, _learners, _first_sweeps, _after_a_rule_change):
        yield from part(bench, earlier)
    yield from warm.after_an_edit(bench)
    yield from growth.tenfold(bench)
