"""Each conformance check can fail."""

import pytest
from engine import toys
from engine.toys import PLAY, toy

from balance.engine.verify import conformance
from balance.engine.verify.conformance import check_setup

_plays = []


def no_moves(rules, table, moves):
    if table.played < 2:
        toys.legal_moves(rules, table, moves)


def loses_a_card(rules, table, move):
    toys.apply(rules, table, move)
    table.discards.clear()


def offers_twice(rules, table, moves):
    toys.legal_moves(rules, table, moves)
    moves.add(PLAY, table.hands[table.seat][0])


def remembers_other_games(rules, table, move):
    _plays.append(move.card)
    table.points[table.seat] += len(_plays)
    toys.apply(rules, table, move)


def counts_on_the_order_of_a_set(_rules, table, seat):
    last = 0
    for number in set([8, 1]):  # noqa: C405  (a literal set would be a constant)
        last = number
    return table.points[seat] + last


class Peeking(toys.View):
    @property
    def deck(self):
        return self._table.deck


def shuffles_too_little(_rules, table, _seat):
    table.deck.add_under(table.deck.pop())


def rests_in_the_third_turn(rules, table, seat):
    if table.turns != 3:
        toys.redeal(rules, table, seat)


def failed(game):
    failures = check_setup(game, game.make_setup(["a", "b"], {}), 2)
    return {failure.check: failure.detail for failure in failures}


def test_the_sound_game_passes():
    assert failed(toys.GAME) == {}


BROKEN = {
    conformance.PLAYS: (toy(legal_moves=no_moves), "no legal move"),
    conformance.CARDS: (toy(apply=loses_a_card), "vanished"),
    conformance.MOVES: (toy(legal_moves=offers_twice), "one move twice"),
    conformance.SEED: (toy(apply=remembers_other_games), "differently a second time"),
    conformance.COMPILED: (toy(score=counts_on_the_order_of_a_set), "the results differ"),
    conformance.VIEW: (toy(view=Peeking), "view.deck changes"),
    conformance.FORGETS: (toy(redeal=shuffles_too_little), "table.deck depends"),
    conformance.SECRETS: (
        toy(redeal=rests_in_the_third_turn),
        "in turn 3, seat 1 has not been shown",
    ),
}


@pytest.mark.parametrize("check", conformance.CHECKS)
def test_a_broken_game_fails(check, request):
    if check != conformance.COMPILED:
        request.getfixturevalue("uncompiled")
    game, detail = BROKEN[check]
    assert detail in failed(game)[check]


class AskedInWords(toys.View):
    def size(self, which: str):
        return {"deck": len(self._table.deck), "discards": len(self._table.discards)}[which]


class PeekingInWords(AskedInWords):
    def top(self, which: str):
        return self._table.deck[0] if which == "deck" else 0


class PeekingUnannotated(AskedInWords):
    def top(self, which):
        return self._table.deck[0] if which.lower() == "deck" else 0


def test_a_method_that_takes_text_is_asked_too():
    assert failed(toy(view=AskedInWords)) == {}
    for view in (PeekingInWords, PeekingUnannotated):
        assert "view.top('deck',) changes" in failed(toy(view=view))[conformance.VIEW]


def grows_a_hand(rules, table, seat):
    toys.redeal(rules, table, seat)
    table.hands[1 - seat].add(table.deck.pop())


def loses_a_hidden_card(rules, table, seat):
    toys.redeal(rules, table, seat)
    table.deck.pop()


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize(
    ("redeal", "detail"), [(grows_a_hand, "from 3 cards to 4"), (loses_a_hidden_card, "vanished")]
)
def test_a_redeal_that_changes_the_cards_fails(redeal, detail):
    assert detail in failed(toy(redeal=redeal))[conformance.VIEW]
