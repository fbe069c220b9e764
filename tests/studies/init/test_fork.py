"""`balance init --fork`."""

import pytest

import balance


@pytest.mark.parametrize(
    "game",
    [
        "pig",
        *(
            pytest.param(g, marks=pytest.mark.slow)
            for g in ("farmers", "growing-season", "three-seeds")
        ),
    ],
)
def test_a_fork_plays_the_same_games_with_every_strategy_of_its_own(cli, home, game):
    assert cli("init", ".", "--fork", game).code == 0
    assert not any("balance.games" in path.read_text() for path in (home / "games").rglob("*.py"))
    names = [each["name"] for each in cli("describe", f"my-{game}", "--json").json["strategies"]]
    lineup = [name for name in ("expert", "learned") if name in names]
    original, fork = (
        balance.sweep(game=name, strategies=lineup, n=200, jobs=1, report=False).to_dict()
        for name in (game, f"my-{game}")
    )
    assert fork["cells"] == original["cells"]
    assert fork["warnings"] == original["warnings"]


def test_a_fork_is_never_written_over(cli, home):
    cli("init", ".", "--fork", "pig", "--name", "hog")
    (rules := home / "games/hog/rules.py").write_text(edited := rules.read_text() + "# Mine\n")
    assert "Kept your games/hog/rules.py" in cli("init", ".", "--fork", "pig", "--name", "hog").out
    assert rules.read_text() == edited


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--fork", "farmer"], 'Did you mean "farmers"?'),
        (["--fork", "pig", "--name", "farmers"], "is taken"),
        (["--fork", "pig", "--name", "random"], "is taken"),
        (["--fork", "pig", "--name", "../x"], "small letters"),
        (["--name", "pig"], "is taken"),
    ],
)
def test_a_bad_fork_is_refused_and_writes_nothing(cli, home, flags, words):
    refused = cli("init", "new", *flags)
    assert (refused.code, words in " ".join(refused.err.split())) == (2, True)
    assert not (home / "new").exists()
