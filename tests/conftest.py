import gc
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

# Tests run on every core already, so one that wants workers asks for them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("LOKY_MAX_CPU_COUNT", "1")

import contextlib
import threading
from pathlib import Path

import polars as pl
import pytest
from hypothesis import settings
from runs.harness import PATIENCE_SECONDS
from support import BY_MOVES, TESTS, Games

import balance
from balance.cli.main import run
from balance.engine.simulator import Simulator
from balance.games import shipped_games
from balance.players.notebook import DEFINED
from balance.runs import cell_spec, workers
from balance.studies.common import strongest
from benchmarks.exact import DESIGNS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Or else the collector would go through every test and library again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def _shipped_games_compiled(worker_id):
    """The workers share out what nearly every test needs, so that none waits for another."""
    count = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "0"))
    names = ["growing-season", "farmers", "pig", "three-seeds"]
    for name in names[int(worker_id.removeprefix("gw")) :: count] if count else ():
        Games(name, ["expert", "greedy"], 1)


@pytest.fixture(autouse=True)
def _blank_charts(request, monkeypatch):
    """Drawing is most of a report's time, so only a test that is marked `draws` pays for it."""
    if not request.node.get_closest_marker("draws"):
        monkeypatch.setattr("balance.report.page._as_svg", lambda *_: "<svg></svg>")


@pytest.fixture(autouse=True)
def _usual_judge(request, monkeypatch):
    """Teaching takes a minute, so the usual bot judges unless a test is marked `strongest`."""
    if not request.node.get_closest_marker("strongest"):
        monkeypatch.setattr(strongest, "learner_in", lambda catalogue: catalogue.default)
        monkeypatch.setattr(strongest, "_challengers", lambda *_: [])


@pytest.fixture
def uncompiled(monkeypatch):
    """For a few games of a toy, where the compiler is not what is tested."""
    start = Simulator.__init__

    def plainly(simulator, game, *, compiled=True, **options):
        start(simulator, game, compiled=compiled and game.name in shipped_games(), **options)

    monkeypatch.setattr(Simulator, "__init__", plainly)
    monkeypatch.setattr(cell_spec, "_simulators", {})
    cell_spec.load_cell.cache_clear()
    yield
    cell_spec.load_cell.cache_clear()


@pytest.fixture
def in_one_process(monkeypatch):
    """Leaves out the check of `verify` that starts six others."""
    monkeypatch.setattr("balance.studies.verify.run.what_differs_elsewhere", lambda *_: "")


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(home, capsys):
    """Runs `balance ARGUMENTS` in this process, in an empty folder."""

    def call(*arguments):
        code = run([str(each) for each in arguments])
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture
def process(home):
    """Runs `balance ARGUMENTS` as a process of its own, in an empty folder."""

    def call(*arguments, **environment):
        command = [sys.executable, "-m", "balance", *map(str, arguments)]
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | environment, timeout=240
        )
        return Outcome(done.returncode, done.stdout, done.stderr)

    return call


@pytest.fixture(scope="module")
def browser():
    found = shutil.which("chromium") or shutil.which("google-chrome")
    if not found and not os.environ.get("BALANCE_REQUIRE_BROWSER"):
        pytest.skip("Chromium is not installed, so the pages were NOT opened in a browser")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=found, args=["--disable-background-networking"]
        )


@pytest.fixture(autouse=True)
def _forget_notebook_strategies():
    yield
    DEFINED.clear()


@pytest.fixture
def write(home):
    """Writes text or bytes to a path in the working folder."""

    def call(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return call


@pytest.fixture
def rows(cli):
    """Sweeps a few games and returns the stored rows, without the strategies' labels."""

    def call(*arguments, n=40):
        done = cli("sweep", *arguments, "--n", n, "--jobs", 1, "--no-report", "--json")
        assert done.code == 0, done.err
        games = pl.read_parquet(f"{done.json['run']}/games/*.parquet")
        return games.drop("strategy").sort("cell", "game", "seat").to_dicts()

    return call


@pytest.fixture
def bazaar(home):
    """Bazaar written a move at a time, with its sheet and strategy, in the working folder."""
    shutil.copytree(BY_MOVES, home, dirs_exist_ok=True)
    return Path("bazaar.py")


@pytest.fixture
def fete(home):
    """A workspace with the toy game, and the options that play it."""
    shutil.copytree(TESTS / "studies/cards/games", home, dirs_exist_ok=True)
    return {"game": "fete", "jobs": 1}


@pytest.fixture
def own_games(home):
    """Guilds, Tricks and Heap, in the working folder."""
    shutil.copytree(TESTS / "studies/learn/games", home, dirs_exist_ok=True)


@pytest.fixture
def designs(home):
    """The benchmarks' games, in the working folder."""
    shutil.copytree(DESIGNS, home, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def _trained_once(tmp_path_factory):
    with contextlib.chdir(folder := tmp_path_factory.mktemp("trained")):
        balance.learn(game="pig", strategy="greedy", budget=4000, jobs=1)
    return folder / "strategies"


@pytest.fixture
def learned_pig(home, _trained_once):
    """The weights of a briefly trained `learned` for Pig, in the working folder."""
    shutil.copytree(_trained_once, home / "strategies")
    return Path("strategies/learned.npz")


@pytest.fixture
def parent_held(monkeypatch):
    """Starts workers at once, and holds this process's first block until the event is set."""
    release, in_background = threading.Event(), workers.in_background

    def held(work):
        def when_released():
            assert release.wait(PATIENCE_SECONDS)
            return work()

        return in_background(when_released)

    monkeypatch.setattr(workers, "_SECONDS_BEFORE_WORKERS", 0)
    monkeypatch.setattr(workers, "in_background", held)
    yield release
    release.set()
