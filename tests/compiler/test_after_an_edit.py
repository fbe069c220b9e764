"""A whole game, edited between runs that are each a process of their own."""

import shutil
from pathlib import Path

import pytest

DESIGNS = Path(__file__).parents[2] / "benchmarks" / "designs"
EDITS = {
    "a turn": ("me.coins + WAGE, 1", "me.coins + WAGE + me.seat, 1"),
    "an effect": ("    me.fame += n\n\n\ndef may_craft", "    me.fame += 3 * n\n\n\ndef may_craft"),
    "the score": ("return player.fame +", "return player.goods + player.fame +"),
}


@pytest.mark.slow
def test_parts_from_earlier_edits_and_from_a_worker_play_as_a_fresh_compile_does(home, process):
    shutil.copytree(DESIGNS / "guilds-cards", home / "games/guilds-cards")
    rules, text = home / "games/guilds.py", (DESIGNS / "guilds.py").read_text()

    def sweep(cache, jobs):
        rules.write_text(text)
        flags = "--n", 300, "--jobs", jobs, "--no-report", "--json"
        done = process("sweep", "--game", "guilds", *flags, BALANCE_CACHE=str(home / cache))
        assert done.code == 0 and not done.json["warnings"], done.err
        return done.json["cells"][0]["metrics"], done.err

    def parts():
        return sum(path.suffix in ("", ".o") for path in home.glob("kept/parts/*/*"))

    figures, said = sweep("kept", 2)
    assert "Compiling Guilds" in said and "redeal" not in said
    for old, new in EDITS.values():
        assert text.count(old) == 1
        text, before, earlier = text.replace(old, new), parts(), figures
        figures, _ = sweep("kept", 1)
        assert figures != earlier and 0 < parts() - before <= 4 < before / 20
    text = f"# Every line moves down.\n{text}"
    assert "Compiling" not in sweep("kept", 1)[1]
    assert sweep("fresh", 1)[0] == figures
