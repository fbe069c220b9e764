"""A learned player that meets other rules, cards or settings than those that it knows."""

import contextlib
import shutil
from pathlib import Path

import pytest

import balance
from balance.games import find_game
from balance.runs.storage.store import read_manifest
from balance.studies.common.progress import Progress
from benchmarks.exact import DESIGNS

pytestmark = pytest.mark.slow
RELICS = {"game": "relics", "jobs": 1}
POOR_RELICS = {"bonus": 2, "card.Pin.points": 1}
DICE = 4 * 3.5
"""Beside these, the best plain cards come to 14 and the Relics to 20."""


@pytest.fixture(scope="module")
def _trained(tmp_path_factory):
    shutil.copytree(DESIGNS, folder := tmp_path_factory.mktemp("relics"), dirs_exist_ok=True)
    with contextlib.chdir(folder):
        balance.learn(**RELICS, budget=100_000, n=100)
    return folder


@pytest.fixture(autouse=True)
def _workspace(home, _trained, monkeypatch):
    shutil.copytree(_trained, home, dirs_exist_ok=True)
    monkeypatch.setattr("balance.training.catching_up.cache_folder", lambda: home / "cache")


class Notes(Progress):
    def __init__(self):
        self.catching_up = 0

    def note(self, message):
        self.catching_up += "is catching up" in message


def study(**options):
    return balance.cards(**RELICS, strategy="learned", only=["Pin"], n=400, **options)


def edit(old, new):
    text = Path("relics.py").read_text()
    assert old in text
    Path("relics.py").write_text(text.replace(old, new))


def test_it_is_left_alone_where_it_knows_the_game():
    edit("def turn(", "# A comment changes no rule.\ndef turn(")
    run = study(progress=(notes := Notes()))
    assert not notes.catching_up and not (run.path / "players").exists()
    assert "rival trained only to beat it" in run.trust[0] and "out of date" not in run.trust[0]


def test_named_in_a_sweep_it_plays_as_stored_and_says_so():
    run = balance.sweep(**RELICS, strategy="learned", set=POOR_RELICS, n=400)
    assert "out of date: Pin is new or changed" in " ".join(run.warnings)
    assert not (run.path / "players").exists() and run.trust
    assert run.metric("score").high < 7 + DICE


def test_for_a_verdict_it_catches_up_once_and_the_run_keeps_that_player(cli):
    stored = Path("strategies/learned.npz").read_bytes()
    told = Notes()
    first, again = (study(set=POOR_RELICS, progress=told) for _ in range(2))
    assert first.metric("score").low > 13 + DICE and told.catching_up == 1
    assert first.metric("score") == again.metric("score")
    assert "never played with bonus=2), so it first practised" in first.trust[0]
    assert "out of date" not in " ".join(first.warnings)
    assert Path("strategies/learned.npz").read_bytes() == stored

    shutil.rmtree("cache")
    assert read_manifest(first.path).format == 6 and balance.load(first.path).trust == first.trust
    replay = cli("replay", first.path, "--index", 3)
    assert replay.code == 0 and "take Ring" in replay.out and "Edited" not in replay.out
    more = balance.cards(
        **RELICS, strategy="learned", only=["Pin"], set=POOR_RELICS, n=4000, out=first.path
    )
    assert more.metric("score").n == 4000 and not Path("cache").exists()


def test_both_sides_of_a_comparison_get_the_same_practice():
    run = study(vary={"bonus": [16, 2]})
    assert run.metric("score", 0).low > 15 + DICE and run.metric("score", 1).low > 13 + DICE
    manifest = read_manifest(run.path)
    known, new = (manifest.learned[cell.lineup[0].hash] for cell in manifest.cells)
    assert not known.changes and new.changes == ["it never played with bonus=2"]
    assert known.games_catching_up == pytest.approx(new.games_catching_up, rel=0.01)
    assert known.games_catching_up > 10_000


def test_it_goes_on_from_what_it_knows_when_the_table_itself_changes(cli):
    before = find_game("relics").rules_key
    edit("owned", "kept")
    assert find_game("relics").rules_key != before
    refused = cli("sweep", "--game", "relics", "--strategy", "learned", "--n", 10)
    assert refused.code == 2 and "view.owned has since gone" in refused.err
    run = study()
    assert "the rules have changed" in run.trust[0] and run.metric("score").low > 15 + DICE
