"""Whatever field of a manifest or a ledger is damaged, the figures are right or it exits 2."""

import json
import random
import shutil
from pathlib import Path

import pytest
from runs.harness import PIG, SEARCHES, assert_same_run
from support import TESTS

import balance
from balance.cli.main import run as run_command

SAMPLES = TESTS / "formats" / "samples" / "1"
MISSING = object()
IMPOSSIBLE = [MISSING, None, -1, 10**30, 0.5, float("nan"), "\x1b", [], [None], {}, {"a": []}, True]
STUDIES = {
    "cards": {
        "game": "farmers",
        "strategies": "greedy",
        "only": "Pigs",
        "n": 130,
        "players": [2, 3],
    },
    "sweep": {
        "game": "pig",
        "strategies": ["hold", "greedy", "random"],
        "vary": {"target_points": [20, 30]},
        "n": 400,
    },
    "tournament": {"game": "pig", "strategies": ["hold", "greedy"], "n": 60},
    **SEARCHES,
}


def places_in(value, place=()):
    """Every field, but only the first and last items of a long list."""
    yield from [place] if place else []
    keys = sorted({0, len(value) - 1}) if isinstance(value, list) and value else []
    for key in value if isinstance(value, dict) else keys:
        yield from places_in(value[key], (*place, key))


def damaged(document, place, chance, plausible):
    copy = holder = json.loads(json.dumps(document))
    for key in place[:-1]:
        holder = holder[key]
    old, choices = holder[place[-1]], list(IMPOSSIBLE)
    if plausible and type(old) in (int, float):
        choices += [old + 1, old - 1, 0, 2 * old] * 3
    if (new := chance.choice(choices)) is MISSING:
        del holder[place[-1]]
    else:
        holder[place[-1]] = new
    return copy, f"{place} = {new!r}"


def damages(folder, chance, plausible):
    """Leaves the run damaged in one field at a time."""
    manifest, ledger = folder / "manifest.json", folder / "blocks.jsonl"
    texts = {manifest: manifest.read_text(), ledger: ledger.read_text()}
    lines = [json.loads(line) for line in texts[ledger].split("\n") if line]
    for file, document in ((manifest, json.loads(texts[manifest])), (ledger, lines)):
        for place in places_in(document):
            copy, words = damaged(document, place, chance, plausible)
            parts = copy if file is ledger else [copy]
            file.write_text("\n".join(map(json.dumps, parts)))
            yield file.name, place, words
        file.write_text(texts[file])


def assert_right_or_refused(folder, capsys, seed, *, has_checksums):
    def opened():
        try:
            answer = balance.load(folder).to_dict()
        except balance.BadInput:
            return None
        return answer["complete"], [cell["metrics"] for cell in answer["cells"]]

    _, right = opened()
    chance, refused = random.Random(seed), 0
    for file, place, words in damages(folder, chance, plausible=has_checksums):
        found = opened()
        refused += found is None
        # A missing line is a block not yet played, and the run says that it is partial.
        if found and found[0] and has_checksums:
            assert found[1] == right, words
        elif found and has_checksums:
            assert (file, len(place)) == ("blocks.jsonl", 1), words
        elif found and found[0]:
            for own, theirs in zip(found[1], right, strict=False):
                assert all(own[name] == theirs[name] for name in own.keys() & theirs), words
        if found and chance.random() < 0.2:
            assert run_command(["replay", str(folder)]) in (0, 2), words
            capsys.readouterr()
    assert refused > 50


@pytest.mark.parametrize(
    ("command", "seed"),
    [("sweep", 0), *(pytest.param(c, s, marks=pytest.mark.slow) for c in STUDIES for s in (1, 2))],
)
def test_a_damaged_field_gives_the_right_figures_or_a_refusal(home, capsys, command, seed):
    getattr(balance, command)(**STUDIES[command], jobs=1, out="run")
    assert_right_or_refused(home / "run", capsys, seed, has_checksums=True)


@pytest.mark.parametrize(
    "sample", ["tournament-run", pytest.param("cards-run", marks=pytest.mark.slow)]
)
def test_so_does_an_impossible_field_in_a_run_without_checksums(home, capsys, sample):
    shutil.copytree(SAMPLES / sample, "run")
    assert_right_or_refused(home / "run", capsys, 0, has_checksums=False)


def test_a_damaged_ledger_line_is_named_and_resuming_mends_it(cli):
    for folder in ("run", "whole"):
        balance.sweep(n=300, out=folder, **PIG)
    ledger = Path("run/blocks.jsonl")
    ledger.write_text(ledger.read_text().replace('"stop": 256', '"stop": -1'))
    refused = cli("report", "run")
    assert refused.code == 2 and "blocks.jsonl, line 3 is damaged: stop" in refused.err
    assert cli(*refused.err.splitlines()[-1].split()[1:]).code == 0
    assert_same_run("run", "whole")
