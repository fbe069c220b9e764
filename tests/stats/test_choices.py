"""A bought card is judged against the best alternative, on figures that are made up."""

from types import SimpleNamespace

import pytest

from balance.runs.storage.manifest import CardInfo
from balance.stats.estimators.intervals import Estimate
from balance.stats.metrics.results import CellResult
from balance.stats.verdicts.marks import Marker
from balance.stats.verdicts.standings import Peers

USUAL = (-0.08, 0.01, 0.3)
"""A card's choice_lift, offer_lift and chosen_rate."""


def mark_of(figures, others=USUAL, dearest=(), chances=1.0, auctioned=()):
    cards = [CardInfo(name=n, sheet="cards", group="Card", copies=1, source="") for n in "ABCDE"]
    info = SimpleNamespace(cards=cards, valued=range(1, 6), dearest=dearest, outcome="ranked")
    info.auctioned = auctioned
    info.sides = SimpleNamespace(is_contest=True)
    cell = CellResult(info, 10_000)
    for card, own in zip(cards, [figures, *[others] * 4], strict=True):
        for name, value in zip(("choice_lift", "offer_lift", "chosen_rate"), own, strict=True):
            cell.metrics[f"card.{card.name}.{name}"] = Estimate(value, n=10_000, error=0.001)
        cell.drawn[f"chances.{card.name}"] = Estimate(chances if card.name == "A" else 1)
    marks = Marker(None, 1, only=[Peers("Cards", ("Card",), "bought")]).of_each_card(cell)
    assert all(mark.severity == "fine" for mark in marks if mark.cards != ("A",))
    mark = next(mark for mark in marks if mark.cards == ("A",))
    return "fine" if mark.severity == "fine" else f"{mark.kind} {mark.severity}"


@pytest.mark.parametrize(
    ("figures", "verdict"),
    [
        ((0.12, 0.12, 0.95), "bargain problem"),
        ((0.04, 0.12, 0.55), "bargain problem"),
        ((0.07, 0.0, 0.0), "bargain watch"),
        ((0.03, 0.04, 0.8), "fine"),
        ((-0.18, 0.02, 0.3), "fine"),
        ((-0.03, 0.0, 0.01), "fine"),
        ((-0.12, 0.0, 0.01), "overpriced watch"),
        ((-0.35, 0.0, 0.12), "overpriced problem"),
        ((-0.32, 0.0, 0.21), "overpriced problem"),
        ((-0.32, 0.02, 0.21), "fine"),
    ],
)
def test_a_fair_card_is_sometimes_the_right_buy_and_seldom_far_the_best(figures, verdict):
    assert mark_of(figures) == verdict


def test_where_every_card_beats_passing_they_are_held_against_each_other():
    good = 0.2, 0.2, 1.0
    assert mark_of(good, others=good) == "fine"
    assert mark_of((0.35, 0.35, 1.0), others=good) == "bargain problem"


def test_the_dearest_card_may_be_right_whenever_it_can_be_had():
    assert mark_of((0.1, 0.1, 0.9), dearest=[1]) == "fine"
    assert mark_of((0.25, 0.25, 0.9), dearest=[1]) == "bargain problem"


def test_an_auctioned_card_is_flawed_only_if_nobody_wants_it():
    assert mark_of((0.4, 0.4, 1.0), auctioned=[1]) == "fine"
    assert mark_of((-0.12, 0.0, 0.01), auctioned=[1]) == "overpriced watch"


def test_a_card_that_nobody_can_afford_is_a_problem():
    assert mark_of(USUAL, dearest=[1], chances=0.001) == "overpriced problem"
    assert mark_of(USUAL, chances=0.001) == "fine"
