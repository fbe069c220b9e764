"""Files of weights: whole, damaged, hostile and out of date."""

import io
import json
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import TESTS

import balance
from balance.errors import BadInput
from balance.players.learned.weights import MAX_WEIGHTS_BYTES, read_weights

SWEEP = ("sweep", "--game", "pig", "--strategy", "learned", "--n", 10, "--jobs", 1, "--no-report")


def rewrite(path, change_header=None, **arrays):
    with np.load(path) as archive:
        stored = dict(archive)
    header = json.loads(stored["header"].tobytes())
    if change_header:
        change_header(header)
    stored["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(path, **stored | arrays)


def reading(text):
    return lambda path: rewrite(path, lambda h: h["senses"]["each"][-1].update(reading=text))


def with_nan(path):
    rewrite(path, plain=np.full_like(np.load(path)["plain"], np.nan))


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("plain.npy", bytes(MAX_WEIGHTS_BYTES + 1))


class Trap:
    def __reduce__(self):
        return open, ("ran", "w")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "cannot be read"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-40]), "damaged"),
        (lambda path: path.write_bytes(pickle.dumps(Trap())), "damaged"),
        (lambda path: rewrite(path, plain=np.array([Trap()])), "damaged"),
        (lambda path: rewrite(path, scales=np.zeros((3, 2))), "scales does not fit"),
        (with_nan, "plain does not fit"),
        (lambda path: path.write_bytes(bytes(MAX_WEIGHTS_BYTES + 1)), "limit of 50 MB"),
        (bomb, "limit of 50 MB"),
        (lambda path: rewrite(path, lambda h: h.update(format=3, more=1)), "Upgrade balance"),
        (lambda path: rewrite(path, lambda h: h.update(game="farmers")), '"farmers", not pig'),
        (lambda path: rewrite(path, lambda h: h.update(base="hold")), "with the base"),
        (reading("view.banked"), "another view of Pig: view.banked"),
        (reading("view.turn_total(seat)"), "another view"),
        (reading("view._table.turn_total"), "reading in its header"),
        (reading("open('ran', 'w')"), "reading in its header"),
        (reading("view.turns\n"), "reading in its header"),
        (reading("exec(view)"), "another view"),
    ],
)
def test_bad_weights_are_refused_and_never_run(cli, learned_pig, spoil, cause):
    spoil(learned_pig)
    done = cli(*SWEEP)
    assert done.code == 2 and cause in done.err and "learned.npz" in done.err
    assert not Path("ran").exists()


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.floats(0, 1, exclude_max=True), flip=st.integers(1, 255))
def test_a_changed_byte_is_noticed_or_changes_nothing(learned_pig, place, flip):
    whole = learned_pig.read_bytes()
    spoilt = bytearray(whole)
    spoilt[int(place * len(whole))] ^= flip
    try:
        found = read_weights(bytes(spoilt))
    except BadInput:
        return
    assert found.digest == read_weights(whole).digest


def test_weights_open_without_balance(learned_pig):
    with np.load(io.BytesIO(learned_pig.read_bytes()), allow_pickle=False) as archive:
        assert json.loads(archive["header"].tobytes())["format"] == 2


@pytest.mark.slow
def test_the_frozen_sample_plays_the_games_that_it_always_did(home):
    """On any processor, too. Never make the sample afresh: a new format adds one."""
    shutil.copytree(TESTS / "formats/samples/weights-1", "strategies")
    run = balance.sweep(game="farmers", strategies=["frozen", "greedy"], n=200, jobs=1)
    games = run.games().collect()
    assert (games["score"].sum(), games["turns"].sum()) == (6961, 25846)


@pytest.mark.slow
def test_the_frozen_sample_that_mixes_its_moves_does_too(designs):
    shutil.copytree(TESTS / "formats/samples/weights-2", "strategies")
    run = balance.sweep(game="kuhn", strategies=["frozen", "random"], n=400, jobs=1)
    scores = run.games().collect().filter(strategy="frozen")["score"]
    assert (scores.sum(), scores.abs().sum()) == (54, 514)
