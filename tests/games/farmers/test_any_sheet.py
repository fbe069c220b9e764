"""Whatever is accepted can be played."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from support import Games, Position, game_named

from balance.errors import BadInput
from balance.games.farmers.cards import TYPES
from balance.importers.sheets.cards import Cards
from balance.kit import End

GAME = game_named("farmers")
TARGETS = st.sampled_from(["Crop", "Animal", "Improvement", "Bird, Barn", "Fruit or Hoof", "Corn"])


def up_to(usual, most):
    return st.integers(0, usual) | st.just(most)


def edits(column, selectors, values):
    keys = st.sampled_from([f"card.{selector}.{column}" for selector in selectors])
    return st.dictionaries(keys, values, max_size=3)


EVERY_TYPE = [f"type:{name}" for name in TYPES]
SETTINGS = {
    "target_points": st.integers(1, 40) | st.just(100_000),
    "start_points": up_to(25, 100_000),
    "start_hand": up_to(8, 60),
    "hand_limit": up_to(8, 60),
    "farm_size": up_to(6, 500),
    "extra_card_cost": up_to(4, 100_000),
    "ending": st.sampled_from(["at_once", "end_of_turn", "end_of_round"]),
    "debt": st.booleans(),
    "over_limit": st.sampled_from(["discard", "keep"]),
    "replace_resource": st.booleans(),
}
CHANGES = st.tuples(
    st.fixed_dictionaries({"max_turns": st.integers(1, 300)}, optional=SETTINGS),
    edits("copies", [*EVERY_TYPE, "Tornado", "Corn"], up_to(3, 20)),
    edits("cost", [*EVERY_TYPE, "Corn"], up_to(3, 1000)),
    edits("points", ["type:Market", "type:Overhead"], up_to(4, 1000)),
    edits("count", ["type:Improvement", "type:Setback", "Coop"], up_to(3, 100)),
    edits("targets", [*EVERY_TYPE[2:], "Coop", "Milk"], TARGETS),
).map(lambda parts: {key: value for part in parts for key, value in part.items()})
LINEUPS = st.lists(st.sampled_from(["random", "greedy", "expert"]), min_size=2, max_size=8)


@pytest.mark.slow
def test_accepted_edits_and_settings_play_to_an_end():
    @settings(max_examples=300, deadline=None, derandomize=True, database=None)
    @given(CHANGES, LINEUPS)
    def check(changes, lineup):
        try:
            games = Games("farmers", lineup, 5, changes)
        except BadInput:
            reject()
        assert (games.end != End.LIVE).all()
        assert np.allclose(games.win.sum(axis=1), 1)
        assert changes.get("debt") or games.score.min() >= 0

    check()


def test_a_deck_of_500_cards_with_100_tags():
    rng, tags = random.Random(0), [f"Tag {number}" for number in range(100)]
    rows = ["name,type,cost,tags,targets,points,count", f'Everything,Crop,1,"{",".join(tags)}",,,']
    for number in range(499):
        kind, some = TYPES[number % len(TYPES)], '"' + ",".join(rng.sample(tags, 8)) + '"'
        effect = {"Market": "3,", "Overhead": "1,"}.get(kind, ",1")
        cells = f"{some},,," if kind in ("Crop", "Animal") else f",{some},{effect}"
        rows.append(f"Card {number},{kind},,{cells}")
    cards = Cards.from_csv(GAME.sheets, {"cards": "\n".join(rows)})
    games = Games("farmers", ["expert", "greedy", "random"], 200, cards=cards)
    assert len(cards) == 500
    assert games.unfinished.mean() < 0.1
    assert games.share_of(0).mean() > games.share_of(2).mean()


@pytest.mark.parametrize(("players", "changes"), GAME.modes)
def test_the_views_counts_agree_with_the_cards(players, changes):
    position, rng = Position("farmers", players, changes), random.Random(0)
    rules, table = position.rules, position.table
    cards = range(1, rules.card_count + 1)
    while table.end == End.LIVE and table.turns < 100:
        position.start_turn()
        while table.in_turn and table.end == End.LIVE:
            position.play(rng.choice(list(position.moves())))
        view = position.view(seat := rng.randrange(players))
        assert +Counter({card: view.discarded(card) for card in cards}) == Counter(view.discards)
        held = [*view.resources(seat), *view.improvements(seat)]
        for card in cards:
            assert view.matches(card, seat) == sum(view.targets(card, each) for each in held)
