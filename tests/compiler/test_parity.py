"""A short suite for every system and every Python: the same games come out, compiled or not."""

import hashlib
import shutil

import pytest
from support import EXAMPLES

import balance

pytestmark = pytest.mark.draws


def digest_of(run):
    rows = run.games().sort("cell", "game", "seat").select("strategy", "score", "win", "turns")
    return hashlib.sha256(rows.collect().write_csv().encode()).hexdigest()[:12]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "lineup", "digest"),
    [
        ("farmers", ["learned", "greedy"], "901a79fffa15"),
        ("pig", ["search:budget=20", "hold"], "156295b7cc9e"),
    ],
)
def test_compiled_games_are_those_of_every_other_machine(home, game, lineup, digest):
    """The digests were recorded on Linux with Python 3.11."""
    run = balance.sweep(game=game, strategies=lineup, n=300, jobs=2, report="report.html")
    assert not run.warnings
    assert digest_of(run) == digest


@pytest.mark.slow
def test_a_designers_game_compiles_and_agrees_with_plain_python(cli, home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    verified = cli("verify", "--game", "lighthouse", "--n", 3)
    assert verified.code == 0
    assert "ok   Compiled and uncompiled play agree" in verified.out
