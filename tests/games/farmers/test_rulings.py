"""Each ruling and each setting, on a constructed position."""

import pytest
from games.farmers.scenes import ANIMALS, CROPS, Scene, plant
from support import Games, Position

from balance.kit import End

BUY = "buy an extra card"
MARKETS = ["Milk", "Wool", "Wax", "Jelly", "Bread", "Stew"]


def test_setup():
    table = Position("farmers", 3).table
    assert [len(hand) for hand in table.hands] == [3, 3, 3]
    assert (list(table.points)[:3], len(table.deck), table.seat) == ([10] * 3, 74, 0)


def test_start_hand_and_start_points_by_seat():
    table = Position("farmers", 2, {"start_hand": 5, "start_points": [9, 12]}).table
    assert (len(table.hands[1]), list(table.points)[:2]) == (5, [9, 12])


def test_a_turn_takes_one_card_a_phase_in_order():
    hand = ["Water Bill", "Milk", "Bread", "Frost", "Flood", "Cows", "Corn", "Barn", "Silo"]
    scene = Scene(hand, [[], ["Wheat", "Apples"]], deck=["Wax", "Maintenance"])
    scene.play(BUY, "build Barn", plant("Cows"), "play Frost on Wheat of seat 2")
    scene.play("play Milk", "play Water Bill", "discard Wax")
    assert scene.points == [10 - 3 - 2 - 1 + 3, 9]
    assert (scene.farm(0), scene.farm(1)) == (["Barn", "Cows"], ["Apples"])
    assert scene.hand() == ["Bread", "Corn", "Flood", "Maintenance", "Silo"]
    scene.play("discard Flood")
    assert (scene.table.in_turn, scene.table.seat) == (False, 1)
    discarded = ["Flood", "Frost", "Milk", "Water Bill", "Wax", "Wheat"]
    assert sorted(scene.names(scene.view().discards)) == discarded


def test_a_phase_that_was_passed_does_not_come_back():
    scene = Scene(["Corn", "Milk"])
    scene.play("pass")
    assert scene.offered == {"play Milk"}


def test_the_extra_card_is_bought_after_seeing_the_first_and_only_once():
    scene = Scene(deck=["Wax", "Corn", "Milk"], changes={"extra_card_cost": 4})
    assert (scene.hand(), scene.offered) == (["Milk"], {BUY})
    scene.play(BUY)
    assert (scene.hand(), scene.points[0], scene.offered) == (["Corn", "Milk"], 6, {plant("Corn")})


def test_no_extra_card_without_the_points_or_a_card_to_draw():
    assert BUY not in Scene(deck=["Wax", "Milk"], points=[2]).offered
    assert BUY in Scene(deck=["Wax", "Milk"], points=[3]).offered
    assert BUY not in Scene(deck=["Milk"]).offered
    nothing_left = Scene(["Milk"])
    assert (nothing_left.hand(), nothing_left.points) == (["Milk"], [10, 10])


def test_an_empty_deck_is_refilled_from_the_discards():
    scene = Scene(["Milk"])
    scene.play("play Milk")
    assert scene.view().discarded(scene.card("Milk")) == 1
    scene.start_turn()
    assert (scene.hand(1), len(scene.table.discards)) == (["Milk"], 0)
    assert scene.view().discarded(scene.card("Milk")) == 0


@pytest.mark.parametrize(
    ("card", "changes", "cost"),
    [("Corn", {}, 1), ("Barn", {}, 2), ("Milk", {"card.Milk.cost": 4}, 4)],
)
def test_a_cost_must_be_affordable(card, changes, cost):
    assert Scene([card], changes=changes, points=[cost - 1]).offered == set()
    scene = Scene([card], changes=changes, points=[cost])
    scene.play(*scene.offered)
    assert scene.points[0] == 0


def test_a_cost_of_nothing_is_affordable_in_debt():
    changes = {"debt": True, "extra_card_cost": 0}
    scene = Scene(["Corn"], changes=changes, points=[-4], deck=["Wax", "Milk"])
    scene.play(BUY, "pass", "play Milk")
    assert scene.points[0] == -4


def test_a_market_pays_every_farm():
    scene = Scene(["Milk"], [["Cows", "Goats"], ["Heifers"], ["Pigs"]])
    scene.play("play Milk")
    assert scene.points == [16, 13, 10]
    assert list(scene.table.own_market_income)[:2] == [6, 0]
    assert list(scene.table.other_market_income)[:2] == [0, 3]


def test_a_card_that_matches_twice_counts_once():
    scene = Scene(["Milk"], [["Cows"], []], {"card.Milk.targets": "Dairy & Cattle, Cows"})
    scene.play("play Milk")
    assert scene.points == [13, 10]


def test_markets_and_overheads_may_touch_nobody():
    scene = Scene(["Milk", "Water Bill"])
    scene.play("play Milk", "play Water Bill")
    assert (scene.points, scene.hand()) == ([10, 10], [])


@pytest.mark.parametrize(("debt", "points"), [(False, [9, 0]), (True, [9, -3])])
def test_an_overhead_charges_everyone_and_debt_sets_the_floor(debt, points):
    scene = Scene(["Water Bill"], [["Beans"], CROPS], {"debt": debt}, points=[10, 2])
    scene.play("play Water Bill")
    assert scene.points == points


def test_a_setback_needs_a_target_on_an_opponents_farm():
    assert Scene(["Frost"], [["Corn"], ["Cows"]]).offered == set()
    scene = Scene(["Frost", "Tornado"], [["Corn"], ["Wheat", "Cows", "Barn"], ["Beans"]], seat=1)
    assert scene.offered == {"play Frost on Corn of seat 1", "play Frost on Beans of seat 3"}


def test_a_setback_with_a_count_destroys_that_many_while_targets_last():
    scene = Scene(["Frost"], [[], ["Corn", "Wheat"], ["Beans"]], {"card.Frost.count": 2})
    scene.play("play Frost on Corn of seat 2")
    assert set(scene.moves()) == {"also destroy Wheat of seat 2", "also destroy Beans of seat 3"}
    scene.play("also destroy Beans of seat 3")
    assert (scene.farm(1), scene.table.in_turn) == (["Wheat"], False)
    short = Scene(["Frost"], [[], ["Corn"]], {"card.Frost.count": 2})
    short.play("play Frost on Corn of seat 2")
    assert not short.table.in_turn


@pytest.mark.parametrize(
    ("farm", "changes", "plantable"),
    [
        (CROPS[:4], {}, ["Beans", "Hogs", "Ducks"]),
        (CROPS, {}, []),
        (CROPS, {"farm_size": 6}, ["Beans", "Hogs", "Ducks"]),
        ([*CROPS, "Barn"], {}, ["Hogs", "Ducks"]),
        ([*CROPS, "Coop"], {}, ["Ducks"]),
        ([*ANIMALS[:4], "Corn", "Silo"], {}, ["Beans", "Hogs", "Ducks"]),
        ([*CROPS, "Cows", "Barn"], {}, []),
        ([*CROPS, "Cows", "Barn"], {"card.Barn.count": 2}, ["Hogs", "Ducks"]),
        ([*CROPS, "Turkeys", "Barn", "Coop"], {}, ["Hogs", "Ducks"]),
    ],
)
def test_a_resource_may_be_planted_if_the_farm_is_then_within_its_limit(farm, changes, plantable):
    scene = Scene(["Beans", "Hogs", "Ducks"], [farm, []], changes)
    assert scene.offered == set(map(plant, plantable))


def test_an_improvement_counts_at_once():
    scene = Scene(["Barn", "Cows"], [CROPS, []])
    scene.play("build Barn", plant("Cows"))
    assert len(scene.farm(0)) == 7


def test_replace_resource_swaps_only_on_a_full_farm_and_only_where_that_makes_room():
    changes = {"replace_resource": True, "farm_size": 1}
    assert Scene(["Beans"], changes=changes).offered == {plant("Beans")}
    scene = Scene(["Beans"], [["Corn", "Cows", "Barn"], []], changes)
    assert scene.offered == {plant("Beans", "Corn")}
    scene.play(plant("Beans", "Corn"))
    assert (scene.farm(0), scene.points[0]) == (["Barn", "Beans", "Cows"], 9)
    assert scene.names(scene.table.discards) == ["Corn"]


def test_after_a_tornado_the_owner_discards_a_resource_whose_loss_helps():
    victim = ["Corn", "Wheat", "Cows", "Silo", "Barn"]
    scene = Scene(["Tornado", "Milk"], [[], victim], {"farm_size": 1})
    scene.play("play Tornado on Silo of seat 2")
    assert scene.table.seat == 1
    assert set(scene.moves()) == {"clear Corn off the farm", "clear Wheat off the farm"}
    scene.play("clear Corn off the farm")
    assert (scene.table.seat, scene.offered) == (0, {"play Milk"})


def test_an_owner_discards_until_within_the_limit():
    scene = Scene(["Tornado"], [[], [*CROPS, "Cows", "Pigs", "Barn"]], {"card.Barn.count": 2})
    scene.play("play Tornado on Barn of seat 2", "clear Corn off the farm")
    scene.play("clear Pigs off the farm")
    assert (len(scene.farm(1)), scene.table.in_turn, scene.table.seat) == (5, False, 1)


def test_over_limit_keep_spares_the_excess_but_allows_no_more():
    scene = Scene(["Tornado"], [[], [*CROPS, "Cows", "Barn"]], {"over_limit": "keep"})
    scene.play("play Tornado on Barn of seat 2")
    assert (len(scene.farm(1)), scene.table.in_turn) == (6, False)
    assert not scene.view(1).has_room(scene.card("Pigs"), scene.card("Fences"))


@pytest.mark.parametrize(("changes", "kept"), [({}, 4), ({"hand_limit": 2}, 2)])
def test_discarding_is_forced_down_to_the_hand_limit_and_no_further(changes, kept):
    scene = Scene(MARKETS, changes=changes)
    scene.play("pass")
    for name in MARKETS[kept:]:
        assert "pass" not in scene.moves()
        scene.play(f"discard {name}")
    assert (scene.hand(), scene.table.in_turn) == (sorted(MARKETS[:kept]), False)


def test_copies_of_one_card_are_one_move():
    changes = {"card.Corn.copies": 4, "card.Frost.copies": 3}
    scene = Scene(["Corn"] * 2 + ["Frost"] * 3, [[], ["Corn"] * 2], changes)
    assert scene.offered == {plant("Corn")}
    scene.play("pass")
    assert scene.offered == {"play Frost on Corn of seat 2"}
    scene.play("pass")
    assert scene.offered == {"discard Corn", "discard Frost"}


def test_a_gift_is_an_extra_copy_in_hand():
    scene = Scene(["Corn"])
    scene.game.give(scene.rules, scene.table, 0, scene.card("Corn"))
    assert (scene.hand(), scene.offered) == (["Corn", "Corn"], {plant("Corn")})


@pytest.mark.parametrize(("target", "end"), [(20, End.FINISHED), (21, End.LIVE)])
def test_the_game_ends_right_after_a_market_takes_anyone_to_the_target(target, end):
    scene = Scene(["Milk", "Water Bill"], [[], ["Cows"]], {"target_points": target}, [5, 17])
    scene.play("play Milk")
    assert scene.table.end == end


@pytest.mark.parametrize(("last", "end"), [("pass", End.FINISHED), ("play Water Bill", End.LIVE)])
def test_ending_at_the_end_of_the_turn_leaves_time_for_an_overhead(last, end):
    scene = Scene(["Bread", "Water Bill"], [[], ["Wheat"]], {"ending": "end_of_turn"}, [5, 17])
    scene.play("play Bread", last)
    assert scene.table.end == end


def test_ending_at_the_end_of_the_round_waits_for_the_last_seat():
    scene = Scene(["Bread"], [["Wheat"], [], []], {"ending": "end_of_round"}, [17])
    scene.play("play Bread")
    for _ in range(2):
        assert scene.table.end == End.LIVE
        scene.start_turn()
        while scene.table.in_turn:
            scene.play("pass")
    assert scene.table.end == End.FINISHED


@pytest.mark.parametrize(
    ("farm", "points", "changes", "end"),
    [
        (["Barn"], [0, 0], {}, End.STALLED),
        (["Corn"], [0, 0], {}, End.LIVE),
        ([], [0, 1], {}, End.LIVE),
        ([], [0, 0], {"card.Corn.cost": 0}, End.LIVE),
        ([], [0, 0], {"card.Corn.cost": 0, "card.Corn.copies": 0}, End.STALLED),
        ([], [2, 2], {"card.type:Crop.cost": 3, "card.type:Animal.cost": 3}, End.STALLED),
    ],
)
def test_the_game_stalls_when_nobody_has_or_can_afford_a_resource(farm, points, changes, end):
    scene = Scene(["Milk"], [[], farm], changes, points)
    scene.play("pass")
    assert scene.table.end == end


def test_most_points_wins_and_ties_are_shared():
    games = Games("farmers", ["random"] * 3, 500, {"max_turns": 60})
    best = games.score == games.score.max(axis=1, keepdims=True)
    assert (games.win == best / best.sum(axis=1, keepdims=True)).all()
    assert (best.sum(axis=1) > 1).any()
    assert set(games.turns[games.end == End.CAPPED]) == {60}
