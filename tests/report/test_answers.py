"""A study answers its own question first, and a note appears only where it bears."""

import pytest

import balance

pytestmark = pytest.mark.usefixtures("home")
WORDS = {"higher": "Up {change}: {reference} to {value}.", "lower": "Down.", "same": "Level."}
PIG = {"game": "pig", "n": 20_000, "jobs": 1}


@pytest.mark.parametrize(("start", "answer"), [([30, 0], "Up "), ([0, 30], "Down."), (0, "Level.")])
def test_the_answer_follows_the_figures(start, answer):
    variants = {"a": {}, "b": {"set": {"start_points": start}}}
    question = WORDS | {"figure": "seat_1_win", "variant": "b"}
    run = balance.sweep(**PIG, variants=variants, answer=question)
    assert run.findings[0].startswith(answer)
    if answer == "Up ":
        before, after = (100 * run.metric("seat_1_win", cell).value for cell in (0, 1))
        told = f"Up {after - before:.1f}: {before:.1f}% to {after:.1f}%."
        assert run.findings[0] == told.replace(".0%", "%")


def test_too_few_games_give_no_answer():
    run = balance.sweep(**PIG | {"n": 40}, answer=WORDS | {"figure": "seat_1_win", "against": 0.53})
    assert run.findings[0].startswith("There are too few games to answer")


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"abuot": "seats"}, 'Did you mean "about"'),
        ({"figure": "tie"}, "all of `figure`"),
        (WORDS | {"figure": "tie", "same": "{valu}"}, 'Did you mean "value"'),
    ],
)
def test_a_question_that_is_misspelt_is_refused(question, cause):
    with pytest.raises(balance.BadInput, match=cause):
        balance.sweep(**PIG, answer=question)


def test_a_question_that_the_run_cannot_answer_is_said_to_be_unused():
    run = balance.sweep(**PIG | {"n": 40}, answer=WORDS | {"figure": "seat_1_wn", "against": 0.5})
    assert any('Did you mean "seat_1_win"' in warning for warning in run.warnings)


def test_the_note_on_milk_is_a_warning_only_where_milk_matters():
    options = {"game": "farmers", "strategies": "greedy", "n": 100, "jobs": 1}
    assert not balance.sweep(**options).warnings
    assert balance.sweep(**options, set={"card.Milk.cost": 1}).warnings[0].startswith("Milk pays 3")


@pytest.mark.slow
def test_the_terminal_fits_one_screen(process):
    done = process(
        "sweep", "--game", "farmers", "--players", "2,6", "--n", 5000, "--no-report", COLUMNS="80"
    )
    lines = done.out.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert "Animals are too strong" in done.out and "often tied" in done.out
