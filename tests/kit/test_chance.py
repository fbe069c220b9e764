"""Shuffles, dice and seeds."""

import itertools
import random
from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy.stats import chisquare
from support import Games

from balance.engine.function_pointers import FunctionPointer
from balance.kit import CARD_ROWS, MAX_PILE, BaseRules, BaseTable, pile
from balance.kit.chance import roll, shuffle, start_streams
from balance.kit.core.primitives import address_of, call, constant_at, name_key, record_at, wipe

UNLIKELY = 1e-4


class Table(BaseTable):
    deck = pile(MAX_PILE)


RULES, TABLE = BaseRules(), Table()
for number in range(CARD_ROWS):
    RULES.card_key[number] = name_key(f"card {number}")


def shuffle_deck(rules, table, seed, deal):
    start_streams(record_at(Table, table), seed, deal)
    shuffle(constant_at(BaseRules, rules), record_at(Table, table), record_at(Table, table).deck, 0)
    return 0


@cache
def shuffler(compiled):
    return FunctionPointer(shuffle_deck, "", compiled)


def shuffled(cards, deal, seed=0, compiled=True):
    wipe(TABLE)
    for card in cards:
        TABLE.deck.add(card)
    call(shuffler(compiled).address, address_of(RULES), address_of(TABLE), seed, deal)
    return tuple(TABLE.deck)


@pytest.mark.parametrize("cards", [(1, 2, 3, 4), (1, 1, 2, 2, 3)])
def test_every_order_is_as_likely(cards):
    seen = Counter(shuffled(cards, deal) for deal in range(6000))
    assert set(seen) == set(itertools.permutations(cards))
    assert chisquare(list(seen.values())).pvalue > UNLIKELY


def test_every_card_of_a_real_deck_is_as_likely_in_each_dealt_place():
    games = Games("farmers", ["greedy"] * 2, 40_000, {"max_turns": 1}, dealt_width=3)
    for place in games.played.results[-3:].transpose(0, 2, 1).reshape(6, -1):
        assert chisquare(np.bincount(place.astype(int), minlength=84)[1:]).pvalue > UNLIKELY


@pytest.mark.parametrize("size", [0, 1, 2, 83, MAX_PILE])
def test_a_shuffle_keeps_the_cards_and_ignores_their_order_on_both_paths(size):
    cards = random.Random(size).choices(range(1, CARD_ROWS), k=size)
    order = shuffled(cards, 0)
    assert sorted(order) == sorted(cards)
    assert order == shuffled(sorted(cards), 0) == shuffled(cards[::-1], 0, compiled=False)


def test_other_cards_do_not_disturb_the_order():
    for deal in range(20):
        larger = shuffled([*range(1, 40), 50, 50], deal)
        assert tuple(c for c in larger if c not in (7, 50)) == shuffled({*range(1, 40)} - {7}, deal)


def test_neighbouring_seeds_and_deals_share_no_shuffles():
    orders = {shuffled(range(1, 21), deal, seed) for seed in range(20) for deal in range(50)}
    assert len(orders) == 1000


def test_neighbouring_seeds_and_deals_give_unrelated_games():
    first, second = (Games("pig", ["random"] * 2, 40_000, seed=seed).turns for seed in (0, 1))
    for one, other in ((first, second), (first[1:], second[:-1]), (first[1:], first[:-1])):
        assert abs(np.corrcoef(one, other)[0, 1]) < 4 / np.sqrt(len(one))


def rolls(count, between=0):
    table, faces = BaseTable(), []
    start_streams(table, 0, 0)
    for _ in range(count):
        faces.append(roll(table, 0, 6))
        for _ in range(between):
            roll(table, 1, 6)
    return faces


def test_a_die_is_fair_and_has_no_memory():
    faces = rolls(12_000)
    pairs = Counter(zip(faces[::2], faces[1::2], strict=True))
    assert set(pairs) == set(itertools.product(range(1, 7), repeat=2))
    assert chisquare(list(pairs.values())).pvalue > UNLIKELY


def test_one_source_never_shifts_another():
    assert rolls(20) == rolls(20, between=3)
