"""The nine Events and the two combos."""

import pytest
from games.three_seeds.scenes import END, LARGE, SMALL, Scene, nearly_done

from balance.games.three_seeds import UNSEEN, Seed

FINISH = ("place Time on plot 1", END)


@pytest.mark.parametrize(
    ("events", "move"),
    [
        (["Extra Seed"], "play Extra Seed"),
        (["Time Bonus", "Wild Seed"], "spend Time Bonus and Wild Seed on an extra seed"),
    ],
)
@pytest.mark.parametrize("placed_before", [0, 2])
def test_an_extra_seed_by_card_or_combo_is_a_third_placement(events, move, placed_before):
    scene = Scene()
    scene.begin("Time", "Money", "Labor", events=events)
    placings = [f"place {seed} on plot 2" for seed in ("Time", "Money", "Labor")]
    scene.play(*placings[:placed_before], move)
    assert scene.offered("place") == set(scene.moves())
    scene.play(*placings[placed_before:])
    assert scene.view().seeds(1, 0) == 3
    assert scene.names(scene.table.event_discards) == events
    assert (scene.table.events_played[0], scene.table.combos[0]) == (
        (1, 0) if len(events) == 1 else (0, 1)
    )


def test_an_extra_seed_needs_a_seed_in_hand():
    scene = Scene()
    scene.sow(2, 0, "Time", "Time", "Money", "Money", "Labor")
    scene.begin(events=["Extra Seed", "Extra Seed"])
    scene.play("place Labor on plot 3")
    assert set(scene.moves()) == {END, "spend Extra Seed and Extra Seed on a crop swap"}


@pytest.mark.parametrize("hand", ["AAA", "AAB", "ABA", "BAA", "ABB", "ABC", "CBA"])
def test_every_pair_of_events_is_offered_once(hand):
    names = [{"A": "Labor Bonus", "B": "Money Bonus", "C": "Time Bonus"}[each] for each in hand]
    scene = Scene()
    scene.begin(events=names)
    pairs = {tuple(sorted(names[:left_out] + names[left_out + 1 :])) for left_out in range(3)}
    assert scene.offered("spend") == {
        f"spend {first} and {second} on {ability}"
        for first, second in pairs
        for ability in ("an extra seed", "a crop swap")
    }


@pytest.mark.parametrize(
    ("events", "points"),
    [
        (["Harvest Bonus"], [14, 14]),
        (["Time Bonus"], [13, 12]),
        (["Money Bonus"], [12, 14]),
        (["Labor Bonus"], [13, 12]),
        (["Harvest Bonus", "Harvest Bonus", "Money Bonus"], [16, 18]),
    ],
)
def test_bonuses_stack_help_everyone_cover_later_seeds_and_pass_seven(events, points):
    scene = nearly_done(events=events)
    scene.play(*(f"play {event} on plot 1" for event in events), *FINISH)
    assert scene.points == points
    assert sorted(scene.names(scene.table.event_discards)) == events
    view = scene.view()
    assert [view.harvest_bonus(0), *(view.seed_bonus(0, seed) for seed in Seed)] == [0] * 4


def test_a_harvest_bonus_rides_on_the_harvest_card_and_the_rest_on_the_crop():
    scene = nearly_done(events=["Harvest Bonus", "Money Bonus", "Wild Seed"])
    scene.play("play Harvest Bonus on plot 2", "play Money Bonus on plot 2")
    scene.play("play Wild Seed as Time on plot 2", END)
    scene.begin(look=None)
    scene.play("swap Harvest cards 2 and 3")
    view = scene.view()
    assert (view.harvest_bonus(1), view.harvest_bonus(2)) == (0, 1)
    assert scene.names(view.harvest_events(2)) == ["Harvest Bonus"]
    assert scene.names(view.crop_events(1)) == ["Money Bonus", "Wild Seed"]


@pytest.mark.parametrize(
    ("events", "move"),
    [
        (["Crop Swap"], "play Crop Swap"),
        (["Time Bonus", "Time Bonus"], "spend Time Bonus and Time Bonus on a crop swap"),
    ],
)
def test_a_crop_swap_by_card_or_combo_moves_seeds_and_leaves_harvest_cards(events, move):
    scene = nearly_done(events=["Harvest Bonus", "Money Bonus", "Wild Seed"])
    scene.play("play Harvest Bonus on plot 1", "play Money Bonus on plot 1")
    scene.play("play Wild Seed as Labor on plot 3")
    scene.hold(0, *events)
    scene.play(move)
    assert set(scene.moves()) == {f"swap crops {a} and {b}" for a in (1, 2) for b in (3, 4)}
    scene.play("swap crops 1 and 3")
    view = scene.view()
    assert scene.names([view.crop(0), view.crop(2)]) == [LARGE, SMALL]
    assert (view.harvest(0), view.harvest_bonus(0), view.missing(0)) == (6, 1, 6)
    assert scene.names(view.crop_events(0)) == ["Wild Seed"]
    scene.play("place Time on plot 3", END)
    assert scene.points == [2 * 3, 2 * (3 + 1)]
    assert scene.names(view.completed(1)) == [SMALL]
    assert list(scene.table.events_earned)[:2] == [1, 0]


def test_a_wild_seed_fills_a_slot_but_earns_neither_points_nor_an_event():
    scene = Scene()
    scene.sow(1, 0, "Money", "Money", "Labor")
    scene.table.seat = 1
    scene.begin(events=["Wild Seed"])
    assert "play Wild Seed as Money on plot 1" not in scene.moves()
    scene.play("play Wild Seed as Time on plot 1", END)
    assert scene.points == [18, 0]
    assert scene.view().event_count(1) == 0
    assert scene.names(scene.table.event_discards) == ["Wild Seed"]


@pytest.mark.parametrize("uses_placement", [False, True])
def test_whether_a_wild_seed_uses_a_placement(uses_placement):
    scene = nearly_done(events=["Wild Seed"] * 2, wild_uses_placement=uses_placement)
    scene.play("play Wild Seed as Labor on plot 2", "place Money on plot 2")
    assert bool(scene.offered("place")) == bool(scene.offered("play")) == (not uses_placement)


def test_an_early_harvest_is_a_normal_completion_of_anyones_crop():
    scene = nearly_done(events=["Early Harvest"])
    scene.play("place Money on plot 3", "play Early Harvest on plot 3", END)
    assert scene.points == [3, 0]
    assert scene.names(scene.view().completed(1)) == [LARGE]
    assert scene.table.events_earned[0] == 1


@pytest.mark.parametrize(("least", "plots"), [(0, [1, 2, 3, 4]), (1, [1, 2]), (3, [1]), (4, [])])
def test_the_seeds_that_an_early_harvest_needs_include_wild_ones(least, plots):
    scene = nearly_done(events=["Early Harvest", "Wild Seed"], early_harvest_min_seeds=least)
    scene.play("play Wild Seed as Time on plot 2")
    assert scene.offered("play") == {f"play Early Harvest on plot {plot}" for plot in plots}


@pytest.mark.parametrize("closing", ["place Time on plot 1", "play Early Harvest on plot 1"])
def test_a_completed_crop_takes_only_bonuses_and_new_harvests(closing):
    scene = nearly_done(events=["Early Harvest"])
    scene.play(closing)
    scene.hold(0, "Early Harvest", "Wild Seed", "Crop Swap")
    assert not [wording for wording in scene.moves() if wording.endswith("plot 1")]
    scene.play("play Crop Swap")
    assert set(scene.moves()) == {"swap crops 2 and 3", "swap crops 2 and 4"}
    scene.play("swap crops 2 and 3")
    scene.hold(0, "Harvest Bonus", "Time Bonus", "New Harvest")
    assert len([wording for wording in scene.moves() if wording.endswith("plot 1")]) == 3


def test_a_crop_swap_needs_an_incomplete_crop_of_ones_own():
    scene = nearly_done(3, events=["Crop Swap", "Crop Swap"])
    scene.play("place Time on plot 1")
    assert scene.offered(("play", "spend")) == {"spend Crop Swap and Crop Swap on an extra seed"}


def test_a_new_harvest_shows_the_old_card_hides_the_new_and_keeps_the_bonus():
    scene = nearly_done(events=["Harvest Bonus", "New Harvest"])
    scene.table.harvest_deck.remove(scene.card("Harvest 1"))
    scene.table.harvest_deck.add(scene.card("Harvest 1"))
    scene.play("play Harvest Bonus on plot 1", "play New Harvest on plot 1")
    assert scene.names(scene.view(1).harvest_discards) == ["Harvest 6"]
    assert [scene.view(seat).harvest(0) for seat in (0, 1)] == [UNSEEN, UNSEEN]
    scene.play(*FINISH)
    assert scene.points == [4, 4]
