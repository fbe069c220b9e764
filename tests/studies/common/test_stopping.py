"""A study that is stopped keeps what it has measured, and gives no verdict that it lacks."""

import json
import re
from pathlib import Path

import pytest

import balance
from balance.engine.background import cancelled_when
from balance.errors import Cancelled, Interrupted, RunFailed
from balance.runs.storage.store import Store
from balance.studies.common.progress import Progress

REBALANCE = {"only": "Stalls", "budget": 200_000, "write": "fair"}


class Meanwhile(Progress):
    """Does something once, when so many blocks have been played under a title."""

    def __init__(self, title, blocks, deed=None):
        self._wanted, self._left, self._deed, self._title = title, blocks, deed, ""
        self.is_due = False

    def begin(self, title, _games):
        self._title = title

    def advance(self, _games):
        self._left -= self._title.startswith(self._wanted)
        if self._left == 0 and not self.is_due:
            self.is_due = True
            if self._deed:
                self._deed()


def interrupt():
    raise KeyboardInterrupt


def stopped(study, title, blocks, **options):
    with pytest.raises(Interrupted) as stop:
        study(
            **options, out="run", report="page.html", progress=Meanwhile(title, blocks, interrupt)
        )
    return str(stop.value)


@pytest.mark.parametrize("blocks", [1, 3, 8])
def test_a_review_keeps_its_games_and_clears_nothing(fete, blocks):
    told = stopped(balance.review, "Reviewing", blocks, **fete)
    assert told.endswith("kept in run, as a partial run. Its report is page.html.")
    run, page = balance.load("run"), Path("page.html").read_text()
    assert not run.complete and run.games().collect().height >= 256
    assert "This run is partial" in page and "Stopped early" in page
    assert "No problem" not in page and "Nothing stands out" not in page


def test_a_cancelled_review_does_the_same(fete):
    progress = Meanwhile("Reviewing", 3)
    with pytest.raises(Cancelled, match="partial run"), cancelled_when(lambda: progress.is_due):
        balance.review(**fete, out="run", progress=progress)
    assert not balance.load("run").complete


@pytest.mark.slow
@pytest.mark.parametrize(
    ("title", "blocks", "has_edits"),
    [
        ("Weighing", 2, False),
        ("Weighing the cards, round 2", 1, True),
        ("Measuring", 1, True),
        ("Measuring", 9, True),
    ],
)
def test_a_rebalance_keeps_its_best_edits_and_gives_no_verdict(fete, title, blocks, has_edits):
    told = stopped(balance.rebalance, title, blocks, **fete, **REBALANCE)
    run = balance.load("run")
    found = run.to_dict()
    assert (found["complete"], found["improved"], found["edits"]) == (False, None, [])
    assert run.findings[0].startswith("It stopped before it could tell")
    assert bool(found["unconfirmed_edits"]) == ("not confirmed" in told) == has_edits
    assert Path("run/unconfirmed/stalls.csv").exists() == has_edits
    assert not Path("fair").exists()


@pytest.mark.slow
def test_a_rebalance_that_an_earlier_release_left_unjudged_has_no_verdict(fete):
    run = balance.rebalance(**fete, **REBALANCE, out="run")
    assert run.to_dict()["improved"]
    assert {path.name for path in Path("fair").iterdir()} == {
        "changes.md",
        "stalls.csv",
        "tickets.csv",
    }
    assert not json.loads(Path("run/manifest.json").read_text())["is_partial"]
    (store := Store(Path("run"))).manifest.findings["kept"] = False
    store.save_manifest()
    assert balance.load("run").to_dict()["improved"] is None


@pytest.mark.slow
def test_a_rebalance_whose_folder_is_filled_meanwhile_keeps_both(fete):
    sheet, name = Path("fete-cards/stalls.csv"), "[Fer](x) <b>rets"
    sheet.write_text(sheet.read_text().replace("Ferrets", name))
    progress = Meanwhile("Measuring", 1, lambda: Path("fair/stalls.csv").write_text("mine"))
    run = balance.rebalance(**fete, **REBALANCE, out="run", progress=progress)
    assert Path("fair/stalls.csv").read_text() == "mine"
    changes = Path(run.to_dict()["sheets"], "changes.md").read_text()
    assert r"\[Fer\](x) \<b\>rets" in changes


def test_the_worth_of_cards_is_kept_without_their_fair_values(fete):
    told = stopped(balance.cards, "Trying values", 1, **fete, only="Stalls", n=2000)
    assert "kept in run, with no fair values" in told
    assert not (run := balance.load("run")).complete and run.metric("card.Ferrets.pick_lift").low
    assert balance.cards(**fete, only="Stalls", n=2000, out="run").complete


def test_a_tuning_says_what_it_had_reached(home):
    options = {"game": "pig", "strategy": "hold", "budget": 40_000, "jobs": 1}
    assert re.search("--strategy .*hold", stopped(balance.tune, "Round 3", 1, **options))


@pytest.mark.parametrize(
    ("study", "options"),
    [
        (balance.review, {"n": 128}),
        pytest.param(balance.rebalance, REBALANCE, marks=pytest.mark.slow),
        (balance.cards, {"pairs": True, "n": 200}),
    ],
    ids=["review", "rebalance", "pairs"],
)
def test_a_study_holds_its_folder_from_its_first_game(fete, study, options):
    refusals = []

    def sweep_there():
        with pytest.raises(balance.BadInput) as refusal:
            balance.sweep(**fete, n=10, out="x")
        refusals.append(str(refusal.value))

    study(**fete, **options, out="x", progress=Meanwhile("", 1, sweep_there))
    assert refusals == ["Another process is writing x. Wait for it, or use another --out."]
    assert balance.load("x").complete


def test_a_folder_that_cannot_be_made_is_found_before_any_game(fete):
    Path("runs").write_text("a file is in the way")
    progress = Meanwhile("", 1)
    with pytest.raises(RunFailed, match="cannot be made"):
        balance.review(**fete, progress=progress)
    assert not progress.is_due


def test_a_file_that_appears_in_the_runs_folder_costs_no_result(fete):
    progress = Meanwhile("Trying", 1, lambda: Path("x/.DS_Store").write_text("icons"))
    assert balance.cards(**fete, pairs=True, n=200, out="x", progress=progress).complete
    assert progress.is_due
