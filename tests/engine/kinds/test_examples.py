"""The examples that are written a move at a time compile, pass every check, and play."""

import json
from pathlib import Path

import pytest

import balance


@pytest.mark.slow
@pytest.mark.parametrize("game", ["picnic", "lighthouse", "tinkers"])
def test_an_example_compiles_and_passes_verify(cli, game):
    verified = cli("verify", "--game", game, "--n", 2)
    assert verified.code == 0, verified.out
    assert "compile" not in verified.out.replace("Compiled and uncompiled", "")
    run = balance.sweep(game=game, n=300, jobs=1, report=False)
    assert run.metric("unfinished").value == 0
    assert not run.to_dict()["warnings"]


@pytest.mark.usefixtures("in_one_process")
@pytest.mark.usefixtures("uncompiled")
@pytest.mark.slow
def test_a_supply_that_is_not_counted_down_fails_verify(cli):
    rules = Path("tinkers.py")
    rules.write_text(rules.read_text().replace("table.supply[move.card] -= 1", "pass"))
    assert "has appeared" in " ".join(cli("verify", "--game", "tinkers", "--n", 1).out.split())


@pytest.mark.slow
def test_a_chain_of_effects_that_never_ends_is_capped_and_counted(cli):
    rules = Path("tinkers.py")
    again = "table.fame[table.seat] += 0; table.pending.add(rules.effects, effect.card, table.seat)"
    rules.write_text(rules.read_text().replace("table.fame[table.seat] += effect.amount", again))
    for effect in ("fame 1", "fame 1; coins 1"):
        edit = f"card.Scrap.effect={json.dumps(effect)}"
        run = cli(
            "sweep", "--game", "tinkers", "--n", 50, "--jobs", 1, "--set", edit, "--json"
        ).json
        assert run["cells"][0]["metrics"]["capped"]["value"] == 1
        assert "from Scrap does not end" in cli("replay", run["run"]).out


def test_describe_lists_a_games_own_verbs(cli):
    forms = [each["write"] for each in cli("describe", "tinkers", "--json").json["effects"]]
    assert forms == ["coins N", "draw N", "fame N", "melt TARGETS", "when bought: EFFECT"]


@pytest.mark.slow
def test_a_replay_says_when_an_event_has_no_sentence(cli):
    rules = Path("picnic.py")
    run = balance.sweep(game="picnic", n=2, jobs=1, report=False).path
    assert not cli("replay", run, "--json").json["warnings"]
    rules.write_text(rules.read_text().replace("story={KEEPS:", "story={KEEPS + 1:"))
    assert "no sentence for event" in " ".join(cli("replay", run, "--json").json["warnings"])


@pytest.mark.parametrize("game", ["farmers", "growing-season", "three-seeds", "pig"])
def test_a_shipped_game_has_a_sentence_for_every_event(cli, game):
    run = balance.sweep(game=game, n=3, jobs=1, report=False).path
    assert "no sentence" not in " ".join(cli("replay", run, "--json").json["warnings"])
