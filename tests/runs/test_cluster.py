"""A real Dask scheduler and workers, on loopback, each in a folder of its own."""

import contextlib
import json
import shlex
import shutil
from pathlib import Path

import pytest
from distributed import Client
from runs.harness import (
    PATIENCE_SECONDS,
    PIG,
    SEARCHES,
    AfterBlocks,
    assert_same_run,
    interrupt,
    shards,
    started,
    wait_for,
)
from support import EXAMPLES

import balance

pytestmark = pytest.mark.usefixtures("home")
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
QUIET = {"DASK_LOGGING__DISTRIBUTED": "critical"}


class Cluster:
    def __init__(self, folders, stack):
        self._folders, self._stack, self.workers = folders, stack, []
        file = folders.mktemp("address") / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port=0", f"--scheduler-file={file}")
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def _start(self, role, *arguments):
        folder = self._folders.mktemp(role)
        process = started("dask", role, *arguments, *LOOPBACK, folder=folder, **QUIET)
        return self._stack.enter_context(process)

    def staff(self, count, *options):
        """Start workers until there are this many."""
        for _ in range(count - len(self.workers)):
            arguments = [self.address, "--no-nanny", "--nthreads=2", *options]
            self.workers.append(self._start("worker", *arguments))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=PATIENCE_SECONDS)

    def lose_a_worker(self):
        self.workers.pop().kill()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory, stack)


@pytest.fixture
def own_cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory, stack)


def assert_as_if_local(cluster, command, progress=None, **options):
    cluster.staff(2)
    command(out="far", scheduler=cluster.address, progress=progress, **options)
    command(out="near", **options | {"jobs": 1})
    assert_same_run("far", "near")


@pytest.mark.slow
def test_a_designers_game_sheets_and_strategy_travel(cluster, home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    shutil.copytree("bazaar-cards", "edited")
    header, _dropped, *rows = Path("edited/cards.csv").read_text().splitlines()
    Path("edited/cards.csv").write_text("\n".join([header, *rows]))
    options = {"game": "bazaar", "strategies": ["trader", "random"], "cards": "edited"}
    assert_as_if_local(cluster, balance.cards, n=600, **options)


@pytest.mark.slow
def test_searchers_on_one_workers_threads_do_not_disturb_each_other(cluster):
    lineup = ["search:budget=8,caution=0", "greedy"]
    assert_as_if_local(cluster, balance.sweep, n=2000, **PIG | {"strategies": lineup})


@pytest.mark.slow
def test_learned_weights_travel(cluster):
    balance.learn(**PIG, budget=1000)
    assert_as_if_local(cluster, balance.sweep, n=6000, **PIG | {"strategies": ["learned"]})


@pytest.mark.slow
def test_precision_stops_at_the_same_deal(cluster):
    assert_as_if_local(cluster, balance.sweep, n=1e6, precision=0.03, **PIG)


@pytest.mark.slow
def test_a_check_writes_the_same_baseline(cluster):
    cluster.staff(2)
    for name, place in {"far": {"scheduler": cluster.address}, "near": {"jobs": 1}}.items():
        Path(f"{name}.toml").write_text('game = "pig"\nstrategies = ["greedy"]\nbudget = 2000\n')
        balance.check(f"{name}.toml", update=True, **place)
    assert Path("far.baseline.json").read_text() == Path("near.baseline.json").read_text()


@pytest.mark.slow
def test_tune_finds_the_same_strategy(cluster):
    assert_as_if_local(cluster, balance.tune, **SEARCHES["tune"])
    far, near = sorted(Path("strategies").glob("*.toml"))
    assert far.read_text() == near.read_text()


def test_suggest_writes_the_same_scenarios(cluster):
    assert_as_if_local(cluster, balance.suggest, **SEARCHES["suggest"])
    far, near = (Path(run, "suggestion-1.toml").read_text() for run in ("far", "near"))
    assert far == near


def test_the_printed_command_resumes_on_the_cluster(cluster, cli):
    cluster.staff(2)
    stop_early = AfterBlocks(1, interrupt)
    with pytest.raises(KeyboardInterrupt) as stop:
        balance.sweep(n=600, out="run", scheduler=cluster.address, progress=stop_early, **PIG)
    _, *words = shlex.split(str(stop.value).splitlines()[-1])
    assert words[words.index("--scheduler") + 1] == cluster.address
    assert cli(*words, "--no-report", "--json").json["complete"]


def test_a_strategys_error_comes_back_with_its_line(cluster, cli):
    cluster.staff(2)
    Path("strategies").mkdir()
    Path("strategies/rash.py").write_text(
        "from balance import strategy\n@strategy\ndef rash(view, move):\n"
        "    return 1 / (view.turn_total - 17)\n"
    )
    outcome = cli("sweep", "--game=pig", "--strategy=rash", "--scheduler", cluster.address)
    assert outcome.code == 4
    assert "rash.py, line 4" in outcome.err and "balance replay" in outcome.err


def test_a_lost_workers_blocks_are_played_again(cluster):
    loss = AfterBlocks(2, cluster.lose_a_worker)
    assert_as_if_local(cluster, balance.sweep, loss, n=20_000, **PIG)
    assert len(cluster.workers) == 1


def test_another_version_is_refused(cluster, cli, monkeypatch):
    cluster.staff(1)
    monkeypatch.setattr("balance.runs.cluster.__version__", "99.0")
    outcome = cli("sweep", "--game=pig", "--scheduler", cluster.address, "--out=run")
    assert outcome.code == 2 and not Path("run").exists()
    assert f"has balance {balance.__version__}" in outcome.err and "this is 99.0" in outcome.err


@pytest.mark.slow
def test_a_scheduler_without_workers_is_given_up(own_cluster, monkeypatch):
    monkeypatch.setattr("balance.runs.cluster._SECONDS_WITHOUT_WORKERS", 0)
    with pytest.raises(balance.RunFailed, match="has no workers"):
        balance.sweep(scheduler=own_cluster.address, **PIG)


@pytest.mark.slow
def test_a_scheduler_that_stops_ends_the_run_and_its_address_is_refused(own_cluster, cli):
    own_cluster.staff(1)
    address = own_cluster.address
    flags = ["--game=pig", "--strategy=greedy", "--n=1e9", "--out=run", "--scheduler", address]
    with started("balance", "sweep", *flags) as sweep:
        wait_for(lambda: len(shards("run")) > 2)
        own_cluster.scheduler.terminate()
        _, told = sweep.communicate(timeout=PATIENCE_SECONDS)
    assert sweep.returncode == 4 and "--out run" in told and "Traceback" not in told
    assert balance.load("run").metric("turns").n >= 256
    own_cluster.scheduler.wait(PATIENCE_SECONDS)
    outcome = cli("sweep", "--game=pig", "--scheduler", address)
    assert outcome.code == 2 and f"No Dask scheduler answers at {address}" in outcome.err
