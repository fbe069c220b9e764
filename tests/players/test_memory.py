"""A strategy's step before each choice, and its memory."""

import re

import pytest

import balance

COUNTING = """
from balance import kit
from balance import strategy

class Notes(kit.Record):
    choices = kit.field(int)
    seat = kit.field(int)

def count(view, memory, step=1):
    if memory.choices and memory.seat != view.seat:
        raise ValueError("this is another seat's memory")
    memory.choices, memory.seat = memory.choices + step, view.seat

@strategy(memory=Notes, before=count)
def counting(view, move, memory, step=1, period=3):
    return 1000 * memory.choices + (move.is_pass == (memory.choices % period == 0))

@strategy
def building(view, move):
    return counting(view, move)

@strategy
def twice(view, move):
    return counting(view, move, step=5) * 0 + counting(view, move)
"""


@pytest.fixture(autouse=True)
def _strategies(write):
    write("strategies/mine.py", COUNTING)


def test_the_step_runs_once_a_choice_and_not_for_a_forced_move():
    position, choices = balance.start("farmers", set={"max_turns": 12}), [0, 0]
    while not position.is_over:
        if len(position.legal_moves()) > 1:
            choices[position.seat] += 1
            # It is asked only now and then, and must catch up.
            for _ in range(2 * (sum(choices) % 3 == 0)):
                assert min(position.ratings("counting").values()) // 1000 == choices[position.seat]
        position.apply(position.choice("greedy"))
    assert min(choices) > 5


def test_it_compiles_and_each_game_starts_blank(cli, rows):
    many = rows("--game=pig", "--strategy=counting", "--players=3", n=300)
    position = balance.start("pig", 3, deal=299)
    while not position.is_over:
        position.apply(position.choice("counting"))
    assert tuple(row["score"] for row in many[-3:]) == position.result.scores
    assert "plain Python" not in cli("sweep", "--game=pig", "--strategy=counting", "--n=9").err


@pytest.mark.parametrize("caller", ["building", "twice", "in_toml"])
def test_it_remembers_when_another_strategy_calls_it(rows, write, caller):
    write("strategies/in_toml.toml", 'game = "pig"\nbase = "counting"')
    assert rows("--game=pig", f"--strategy={caller}") == rows("--game=pig", "--strategy=counting")


def test_rotation_gives_each_seat_its_own_memory(rows):
    rotated = rows("--game=pig", "--strategy=counting", "--strategy=counting:period=4")
    for first, lineup in enumerate([("", ":period=4"), (":period=4", "")]):
        flags = [f"--strategy=counting{each}" for each in lineup]
        fixed = rows("--game=pig", *flags, "--no-rotate", n=20)
        assert [r["score"] for r in rotated if r["game"] % 2 == first] == [
            r["score"] for r in fixed
        ]


def test_a_search_leaves_every_real_memory_as_it_was(rows):
    """So cautious that it never leaves its rollout's move, however much it plays out."""
    timid = "--strategy=search:rollout=counting,budget=30,caution=1e6"
    lineup = "--game=pig", "--no-rotate", "--strategy=counting:period=4"
    assert rows(*lineup, timid, n=6) == rows(*lineup, "--strategy=counting", n=6)


def test_experiments_on_cards_do_not_depend_on_what_was_played_before():
    options = {"game": "farmers", "strategies": "counting", "n": 64, "set": {"max_turns": 20}}
    alone, after_others = (
        balance.cards(**options, only=only, jobs=1).metric("card.Wheat.ban_loss")
        for only in (["Wheat"], ["Corn", "Hogs", "Wheat"])
    )
    assert alone == after_others


def test_explaining_a_game_shows_the_ratings_that_decided_it(cli):
    cli("sweep", "--game=pig", "--strategy=counting", "--n=4", "--no-report", "--out=run")
    told = cli("replay", "run", "--index=3", "--explain").out
    firsts = re.findall(r"Seat 1 \(counting\) rates:\n +(?:->)? +(\S+)", told)
    assert [round(float(each) / 1000) for each in firsts] == list(range(1, len(firsts) + 1))
    assert len(firsts) > 5 and "matches the stored game" in told


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (("return 1000", "memory.choices = 0\n    return 1000"), "may be read but not changed"),
        ((", before=count", ""), "give both memory"),
        (("move, memory, step", "move, step"), "must take (view, move, memory)"),
        (("memory, step=1):", "memory, stride=1):"), "stride, which is not a parameter"),
    ],
)
def test_a_misused_memory_is_explained(cli, write, edit, words):
    write("strategies/mine.py", COUNTING.replace(*edit))
    done = cli("sweep", "--game=pig", "--strategy=counting", "--n=2", "--no-report")
    assert done.code in (2, 4) and words in done.err and "mine.py, line" in done.err
