"""Grouped and matching piles, against a Python list that is searched afresh each time."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from kit.pointers import BOTH_PATHS, run

from balance import kit
from balance.kit.core.primitives import NativeError, address_of, constant_at, record_at
from balance.kit.core.records import frozen

GROUPS, CARDS = 3, 7
ADD, ADD_UNDER, POP, REMOVE, PULL, SHUFFLE, CLEAR = range(7)
STEPS = st.lists(
    st.tuples(st.sampled_from([*[ADD] * 4, *range(7)]), st.integers(1, CARDS)), max_size=30
)


class Rules(kit.BaseRules):
    group = kit.by_card(int)
    multiples = kit.by_card(kit.listing(kit.CARD_ROWS))
    """A card matches those that divide it."""


class Table(kit.BaseTable):
    hand = kit.grouped_pile(40)
    farm = kit.matching_pile(40)
    groups = kit.field(kit.SmallSet)
    different = kit.row(kit.listing(40), GROUPS)
    matches = kit.row(int, CARDS + 1)


def make_rules():
    rules = Rules()
    for card in range(1, CARDS + 1):
        rules.group[card], rules.card_key[card] = card % GROUPS, card
        for multiple in range(card, CARDS + 1, card):
            rules.multiples[card].add(multiple)
    return frozen(rules)


RULES = make_rules()


def change(rules, table, cards, step, card):
    if step == ADD:
        cards.add(card)
    elif step == ADD_UNDER:
        cards.add_under(card)
    elif step == POP and len(cards):
        cards.pop()
    elif step == REMOVE and cards.count(card):
        cards.remove(card)
    elif step == PULL and cards.count(card):
        cards.pull(card)
    elif step == SHUFFLE:
        kit.shuffle(rules, table, cards, 0)
    elif step == CLEAR:
        cards.clear()


def on_piles(address, rules_address, step, card):
    table, rules = record_at(Table, address), constant_at(Rules, rules_address)
    change(rules, table, table.hand, step, card)
    change(rules, table, table.farm, step, card)
    table.groups = table.hand.groups
    for group in range(GROUPS):
        table.different[group].clear()
        for each in table.hand.different_in(group):
            table.different[group].add(each)
    for each in range(1, CARDS + 1):
        table.matches[each] = table.farm.matches(each)
    return 0


@BOTH_PATHS
@given(steps=STEPS)
def test_the_figures_follow_every_change(compiled, steps):
    table = Table()
    table.hand.group_by(RULES.group)
    table.farm.match_by(RULES.multiples)
    for step, card in steps:
        run(on_piles, compiled, table, address_of(RULES), step, card)
        hand, farm = list(table.hand), list(table.farm)
        assert set(table.groups) == {each % GROUPS for each in hand}
        for group, found in enumerate(table.different):
            assert list(found) == [each for each in dict.fromkeys(hand) if each % GROUPS == group]
        expected = [sum(each % held == 0 for held in farm) for each in range(1, CARDS + 1)]
        assert table.matches[1:] == expected


@BOTH_PATHS
def test_a_pile_that_was_never_told_its_row_takes_no_card(compiled):
    with pytest.raises(NativeError):
        run(on_piles, compiled, Table(), address_of(RULES), ADD, 1)


def test_the_row_must_be_one_of_the_rules_and_of_the_right_shape():
    table = Table()
    for wrong in (table.matches, RULES.multiples, Rules().group):
        with pytest.raises(TypeError, match=r"declared as by_card\(int\)"):
            table.hand.group_by(wrong)
