"""What a seat has seen of other hands."""

import random
from collections import Counter

import pytest

from balance import kit

LAMP, ROPE = 1, 2


class Table(kit.BaseTable):
    hands = kit.row(kit.pile(30), 3)
    deck = kit.pile(100)
    seen = kit.field(kit.Seen)


def table_with(*hand):
    rules, table = kit.BaseRules(), Table()
    rules.players = 3
    for card in hand:
        table.hands[1].add(card)
    for card in (LAMP, LAMP, ROPE, 3, 4, 5):
        table.deck.add(card)
    return rules, table


@pytest.mark.parametrize("by", [(0,), ()], ids=["one seat", "everyone"])
def test_a_second_look_at_a_card_adds_nothing(by):
    rules, table = table_with(LAMP)
    table.seen.add(1, LAMP, *by)
    table.seen.add(1, LAMP, *by)
    assert table.seen.count(1, LAMP, 0) == 1
    kit.redeal_piles(rules, table, table.hands, table.deck, 0, 0, table.seen)
    assert [*table.hands[1]] == [LAMP]
    table.seen.remove(1, LAMP)
    assert table.seen.count(1, LAMP, 0) == 0


def test_a_seen_card_that_left_unannounced_is_not_replaced_from_the_deck():
    rules, table = table_with(ROPE)
    table.seen.add(1, LAMP, 0)
    with pytest.raises(ValueError, match=r"call seen\.remove"):
        kit.redeal_piles(rules, table, table.hands, table.deck, 0, 0, table.seen)


@pytest.mark.parametrize("seed", range(20))
def test_each_seat_is_sure_of_just_the_copies_that_it_could_count(seed):
    chance, (_, table) = random.Random(seed), table_with(LAMP, LAMP, ROPE)
    hand, seen, sure = table.hands[1], table.seen, [Counter() for _ in range(3)]
    for _ in range(25):
        by = chance.choice([(0,), (2,), ()])
        card, step = chance.choice([*hand] or [LAMP]), chance.randrange(4) if hand else 0
        watchers = [sure[seat] for seat in by or range(3)]
        if step == 0:
            hand.add(card := chance.choice([LAMP, ROPE]))
            seen.gain(1, card, *by)
            for each in watchers:
                each[card] += 1
        elif step == 1:
            seen.add(1, card, *by)
            for each in watchers:
                each[card] = max(each[card], 1)
        elif step == 2:
            seen.add_hand(1, hand, *by)
            for each in watchers:
                each |= Counter(hand)
        else:
            hand.remove(card)
            seen.remove(1, card)
            for each in sure:
                each[card] = max(each[card] - 1, 0)
        for seat in range(3):
            assert [seen.count(1, c, seat) for c in (LAMP, ROPE)] == [sure[seat][1], sure[seat][2]]
