"""Numbers and nouns as a designer reads them."""

import re

import pytest

from balance.plurals import counted


@pytest.mark.parametrize(
    ("count", "noun", "words"),
    [
        (1, "game", "1 game"),
        (0, "game", "0 games"),
        (20_000, "game", "20,000 games"),
        (2, "penny", "2 pennies"),
        (2, "day", "2 days"),
        (2, "bonus", "2 bonuses"),
    ],
)
def test_a_noun_agrees_with_its_count(count, noun, words):
    assert counted(count, noun) == words


@pytest.mark.parametrize(
    "command",
    [
        "cards --game farmers --strategy greedy --only Milk --n 1 --no-report",
        "tune --game pig --strategy hold --budget 1",
        "sweep --game pig --players 1 --strategy hold --strategy expert",
    ],
)
def test_one_of_a_thing_is_singular(cli, command):
    done = cli(*command.split())
    said = " ".join((done.out + done.err).split())
    assert re.search(r" 1 (game|seat)\b", said)
    assert not re.search(r" 1 (game|deal|card|seat|parameter)s", said)
