"""Ordinary ways to write a game, which must give the right answer or say why not."""

from pathlib import Path

import polars as pl
import pytest
from games.own.toy_games import DICE, HIGH_CARD, PICKING, SUITS, toy

import balance
from balance.engine.verify import conformance
from balance.studies.verify import run as verify

UNCOMPILED = {"top": "from fractions import Fraction", "turns": "Fraction(2)"}
MOST = "from balance import strategy\n@strategy\ndef most(view, move):\n    return move.amount\n"


@pytest.fixture
def sweep(write, cli):
    def call(*arguments, n=4, **parts):
        write("toy.py", toy(**parts))
        return cli("sweep", "--game=toy", "--n", n, "--jobs=1", "--no-report", "--json", *arguments)

    return call


@pytest.fixture
def verified(write, cli, request):
    def call(*, elsewhere=False, **parts):
        write("toy.py", toy(**parts))
        if not elsewhere:
            request.getfixturevalue("in_one_process")
        return {
            each["check"]: each for each in cli("verify", "--game=toy", "--json").json["checks"]
        }

    return call


def test_cards_that_are_on_no_sheet_are_shuffled(sweep):
    figures = sweep(n=20_000).json["cells"][0]["metrics"]
    for name, truth in (("seat_1_win", 0.5), ("seat_1_score", 26.5), ("seat_2_score", 26.5)):
        four_errors = figures[name]["high"] - figures[name]["low"]
        assert figures[name]["value"] == pytest.approx(truth, abs=four_errors)


@pytest.mark.parametrize("column", ["number", "place", "sheet", "labels"])
def test_a_column_with_a_name_of_the_kits_is_refused(sweep, column):
    done = sweep(top=f"class Card(kit.Card):\n    {column}: kit.Whole = kit.column(0)")
    assert done.code == 2 and column in done.json["error"]


@pytest.mark.parametrize("name", ["win", "dealt_1", "seat_1_win", "winning_margin"])
def test_a_metric_with_a_name_of_the_kits_is_refused(write, cli, name):
    write("toy.py", toy().replace("tally =", f"{name} ="))
    done = cli("sweep", "--game=toy")
    assert done.code == 2 and f"already has {name}" in done.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"apply": "table.small += 20_000"}, "small cannot hold 40,000"),
        ({"apply": "table.points[0] = (table.points[0] + 2**40) * 2**22"}, "cannot hold"),
        ({"apply": "table.points[0] = 2**31"}, "score came to 2,147,483,648"),
        ({"apply": "table.tally[0] = -3e9"}, "tally came to -3,000,000,000"),
        ({"apply": "table.tally[0] = 0.5"}, "tally came to 0.5"),
        ({"moves": "moves.add(1, amount=65_536)"}, "from 0 to 65,535"),
        ({"moves": "moves.add(1, target=table.turns - 2)"}, "from 0 to 65,535"),
    ],
)
def test_a_number_that_does_not_fit_stops_the_run(sweep, parts, cause):
    done = sweep(**parts)
    assert done.code == 4 and cause in done.json["error"]


@pytest.mark.slow
def test_verify_skips_what_it_cannot_check_and_says_why(verified):
    checks = verified(**UNCOMPILED)
    skipped = {name: each["detail"] for name, each in checks.items() if each["verdict"] != "pass"}
    assert {each["verdict"] for each in checks.values()} == {"pass", "skipped"}
    assert skipped.keys() == {
        conformance.COMPILED,
        conformance.VIEW,
        conformance.FORGETS,
        conformance.SECRETS,
        verify.DICE,
    }
    assert "does not compile" in skipped[conformance.COMPILED]
    assert "no redeal" in skipped[conformance.VIEW]


@pytest.mark.usefixtures("uncompiled")
def test_a_redeal_that_does_nothing_proves_nothing(verified):
    checks = verified(top="def redeal(rules, table, seat): pass", declared="redeal=redeal")
    assert checks[conformance.VIEW]["detail"] == "redeal never changed anything."


@pytest.mark.usefixtures("uncompiled")
def test_a_card_lost_in_a_forced_move_is_found(verified):
    assert "vanished" in verified(apply="table.deck.pop()")[conformance.CARDS]["detail"]


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize(
    ("check", "parts", "verdict"),
    [
        (verify.SHUFFLES, {}, "pass"),
        (verify.SHUFFLES, {"prepare": "rules.card_key[7] = rules.card_key[8]"}, "fail"),
        (verify.SHUFFLES, {"setup": f"table.chance_key = 1\n    {HIGH_CARD['setup']}"}, "fail"),
        (verify.DICE, DICE, "pass"),
        (verify.DICE, DICE | {"apply": f"table.draws[0] = 0\n    {DICE['apply']}"}, "fail"),
    ],
)
def test_verify_tests_shuffles_and_dice(verified, check, parts, verdict):
    assert verified(**parts)[check]["verdict"] == verdict


@pytest.mark.slow
def test_a_loop_over_a_set_is_named_and_not_blamed_on_randomness(verified):
    checks = verified(
        moves="for amount in set([8 * table.deck[i] for i in range(9)]): moves.add(1, 0, amount)"
    )
    assert checks[conformance.SEED]["verdict"] == "pass"
    assert "toy.py, line 23 makes a set" in checks[conformance.COMPILED]["detail"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({}, None),
        (SUITS, "rules.worth differs"),
        ({"top": "ORDER = tuple(map(ord, set('abcdef')))", "turns": "2 + ORDER[0] % 9"}, "ORDER"),
    ],
)
def test_verify_prepares_the_game_in_other_processes(verified, parts, cause):
    check = verified(elsewhere=True, **parts)[verify.DETERMINISTIC]
    assert check["verdict"] == ("fail" if cause else "pass")
    assert not cause or cause in check["detail"]


@pytest.mark.slow
def test_no_worker_resumption_or_replay_plays_other_rules(write, process):
    write("toy.py", toy(**SUITS))
    command = ("sweep", "--game=toy", "--no-report", "--json", "--n=4e6")
    alone = process(*command, "--jobs=1", "--out=one", PYTHONHASHSEED="1")
    # This process keeps the seed that it started with, and hands another to its workers.
    write("toy.py", toy(**SUITS, top="import os\nos.environ['PYTHONHASHSEED'] = '2'"))
    helped = process(*command, "--jobs=2", "--out=two", PYTHONHASHSEED="1")
    assert helped.json["cells"] == alone.json["cells"]
    assert any("rules.worth" in each for each in helped.json["warnings"])
    for again in (("replay", "two"), (*command, "--out=two")):
        done = process(*again, PYTHONHASHSEED="2")
        assert done.code == 2 and "rules.worth" in done.err


@pytest.mark.slow
def test_one_game_played_again_is_the_evidence_of_one(sweep, write):
    write("strategies/most.py", MOST)
    done = sweep("--strategy=most", n=500, **PICKING).json
    warning, always_ties = done["warnings"]
    assert "ends in a tie" in always_ties
    assert "same game" in warning and "most:mistakes=0.1" in warning
    assert done["cells"][0]["metrics"]["seat_1_win"] == {
        "value": 0.5,
        "low": None,
        "high": None,
        "n": 1,
    }
    assert not sweep("--strategy=most:mistakes=0.1", n=500, **PICKING).json["warnings"]


@pytest.mark.slow
def test_different_games_with_a_certain_end_are_real_evidence(sweep):
    done = sweep("--out=run", n=500, **PICKING | {"apply": "table.points[0] = 1"})
    assert not done.json["warnings"]
    assert balance.load("run").metric("seat_1_win").low > 0.99
    assert pl.read_parquet("run/paths/*.parquet")["path"].n_unique() > 100


def test_search_plays_no_game_in_which_it_could_peek(sweep, cli):
    refused = sweep("--strategy=search", "--strategy=random", **PICKING)
    assert refused.code == 2 and "peeking" in refused.json["error"]
    assert "peeking" in cli("play", "--game=toy", "--strategy=search").err
    found = cli("tournament", "--game=toy", "--n=40", "--jobs=1", "--no-report", "--json").json
    assert found["ladder"] == ["random"] and "search is left out" in found["warnings"][0]
    assert sweep("--strategy=search:budget=4", **PICKING, declared="nothing_hidden=True").code == 0


@pytest.mark.slow
def test_a_shift_past_64_bits_stops_the_run(sweep):
    done = sweep(apply="table.points[0] = (1 << 62 + kit.roll(table, 0, 6)) > 1000")
    assert done.code == 4 and "kit.wrapped" in done.json["error"]


UNEVEN_HANDS = {
    "setup": """for seat in range(2):
        for _ in range(5 * (kit.roll(table, 0, 10) == 1)):
            kit.mark_dealt(table, seat, 1 + (table.points[seat] == 4))
            table.points[seat] += 1""",
    "apply": "pass",
    "declared": "sheets=(kit.Card,), sheet_folder=Path(__file__).with_name('own'),",
}
"""One time in ten a seat is dealt five cards, of which the last is a Star, and then wins."""


@pytest.mark.slow
def test_cards_count_however_many_a_setup_deals(sweep, write):
    write("own/cards.csv", "name\nPlain\nStar\n")
    found = sweep(n=6000, **UNEVEN_HANDS).json
    lift = found["cells"][0]["metrics"]["card.Star.dealt_lift"]
    assert lift["value"] == pytest.approx(0.95 - 0.5, abs=lift["high"] - lift["low"])
    games, more = (
        pl.read_parquet(f"{found['run']}/{t}/*.parquet") for t in ("games", "more-dealt")
    )
    assert more.filter(card=2).height == games.filter(score=5).height > 0
    assert balance.load(found["run"]).metric("card.Star.dealt_lift").value == lift["value"]
    assert '"format": 4' in Path(found["run"], "manifest.json").read_text()
