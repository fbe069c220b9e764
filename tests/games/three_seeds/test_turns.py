"""Setup, the steps of a turn, scoring and the end of the game."""

import pytest
from games.three_seeds.scenes import END, LARGE, SMALL, Scene, nearly_done
from support import Position

from balance.kit import End

FINISH = ("place Time on plot 1", END)
ALL_SEEDS = ["Labor", "Labor", "Money", "Money", "Time", "Time"]


@pytest.mark.parametrize(
    ("players", "owners", "events"), [(2, [0, 0, 1, 1], 2), (3, [0, 1, 2], 1), (4, [0, 1, 2, 3], 1)]
)
def test_setup(players, owners, events):
    game = Position("three-seeds", players)
    view = game.view()
    assert [view.owner(plot) for plot in range(view.plots)] == owners
    assert view.crops_left == 15 - len(owners)
    assert len(game.table.harvest_deck) == 14 - len(owners)
    assert len(game.table.event_deck) == 17 - players * events
    for seat in range(players):
        assert sorted(game.names(game.table.areas[seat].deck)) == ALL_SEEDS
        crops = [view.crop(plot) for plot in range(view.plots) if owners[plot] == seat]
        assert list(game.table.dealt[seat]) == crops + list(game.table.events[seat])
        assert view.event_count(seat) == events
        assert not any(game.view(seat).has_seen(plot) for plot in range(view.plots))


def test_starting_points_and_events_may_differ_by_seat():
    scene = Scene(start_points=[-1, 5], start_events=[3, 0])
    assert scene.scores == [-1, 5]
    assert [scene.view().event_count(seat) for seat in (0, 1)] == [3, 0]


def test_a_turn_opens_with_one_compulsory_look_or_swap_on_any_cards():
    scene = Scene(3)
    scene.begin(events=["Wild Seed"], look=None)
    assert len(scene.view().hand) == 3
    assert set(scene.moves()) == {
        *(f"look at plot {plot}" for plot in (1, 2, 3)),
        *(f"swap Harvest cards {pair}" for pair in ("1 and 2", "1 and 3", "2 and 3")),
    }
    scene.play("swap Harvest cards 2 and 3")
    assert not scene.offered(("look", "swap"))
    assert (scene.table.swaps[0], scene.table.looks[0]) == (1, 0)


def test_up_to_two_seeds_go_on_anyones_crops():
    scene = Scene()
    scene.begin("Time", "Money", "Labor")
    scene.play("place Time on plot 1", "place Money on plot 4")
    assert set(scene.moves()) == {END}


def test_a_seed_needs_an_open_slot_of_its_type():
    scene = Scene()
    scene.begin("Time", "Time", "Money")
    scene.play("place Time on plot 1")
    assert scene.offered("place Time") == {f"place Time on plot {plot}" for plot in (2, 3, 4)}
    assert "place Money on plot 1" in scene.moves()


def test_unused_seeds_go_on_top_and_scored_seeds_underneath():
    scene = nearly_done()
    scene.play(*FINISH)
    deck = scene.names(scene.table.areas[0].deck)
    assert sorted(deck[:2]) == ["Labor", "Time"]
    assert sorted(deck[-2:]) == ["Money", "Time"]
    assert scene.names(scene.table.areas[1].deck)[:2] == ["Money", "Money"]


def test_scored_seeds_return_in_random_order():
    bottoms = set()
    for key in range(8):
        scene = nearly_done()
        scene.table.chance_key = key
        scene.play(*FINISH)
        bottoms.add(scene.names(scene.table.areas[0].deck)[0])
    assert bottoms == {"Labor", "Time"}


def test_with_few_seeds_a_player_draws_what_there_is_and_may_not_move_one():
    scene = Scene()
    scene.sow(2, 0, "Time", "Time", "Money", "Money", "Labor")
    scene.begin()
    assert scene.names(scene.view().hand) == ["Labor"]
    scene.play("place Labor on plot 3")
    assert set(scene.moves()) == {END}


def out_of_seeds(events=(), **changes):
    scene = Scene(**changes)
    scene.sow(1, 1, "Money", "Money", "Labor")
    scene.sow(2, 0, *ALL_SEEDS)
    scene.begin(events=events)
    return scene


def test_with_no_seeds_one_own_seed_may_move_and_can_complete_a_crop():
    scene = out_of_seeds()
    assert scene.offered("move") == {
        "move Time from plot 2 to plot 1",
        *(f"move {seed} from plot 2 to plot {plot}" for seed in ALL_SEEDS for plot in (3, 4)),
    }
    scene.play("move Time from plot 2 to plot 1")
    assert set(scene.moves()) == {END}
    scene.play(END)
    assert scene.points == [6, 18]
    assert scene.view().missing(1) == 2


def test_with_no_seeds_events_still_apply_and_a_completed_crop_keeps_its_seeds():
    scene = out_of_seeds(["Wild Seed"])
    scene.play("play Wild Seed as Labor on plot 2")
    assert set(scene.moves()) == {END}


def test_must_place_asks_for_one_seed_where_one_fits():
    scene = Scene(must_place=True)
    scene.begin("Time", "Money", "Labor")
    assert END not in scene.moves()
    scene.play("place Time on plot 1")
    assert END in scene.moves()
    assert END in out_of_seeds(must_place=True).moves()


def test_the_rulebooks_example_of_scoring_seeds():
    scene = Scene(3)
    scene.sow(1, 1, "Money", "Money")
    scene.sow(1, 2, "Labor")
    scene.begin("Time")
    scene.play("place Time on plot 1")
    assert scene.points == [0, 0, 0]
    scene.play(END)
    assert scene.points == [6, 12, 6]
    assert list(scene.table.own_crop_income)[:3] == [6, 0, 0]
    assert list(scene.table.other_crop_income)[:3] == [0, 12, 6]
    assert [scene.view().event_count(seat) for seat in range(3)] == [0, 1, 1]


@pytest.mark.parametrize(
    ("crops", "bonus"),
    [
        (["Crop A1", "Crop A2"], (1 + 2) * 2),
        (["Crop A1", "Charged Chilis", LARGE], 1 + 2 + 3),
        (["Crop A3", LARGE, "Crop A1", "Crop A2"], (1 + 2 + 3) * 3 + 3),
    ],
)
def test_set_bonuses_with_the_rulebooks_example(crops, bonus):
    scene = Scene()
    for name in crops:
        scene.give(1, name)
    assert scene.scores == [0, bonus]


def test_the_owner_keeps_a_completed_crop_and_both_cards_are_replaced():
    scene = nearly_done()
    crop, harvest = list(scene.table.crop_deck)[-1], list(scene.table.harvest_deck)[-1]
    scene.play(*FINISH)
    assert scene.names(scene.view().completed(0)) == [SMALL]
    assert scene.scores == [13, 12]
    assert (scene.view().crop(0), scene.table.harvests[0].card) == (crop, harvest)
    assert scene.names(scene.view().harvest_discards) == ["Harvest 6"]
    assert scene.table.seat == 1


def test_a_fourth_event_is_discarded_at_once_even_out_of_turn():
    scene = nearly_done(3)
    scene.hold(1, "Wild Seed", "Wild Seed", "Crop Swap")
    scene.fill(scene.table.event_deck, "New Harvest")
    scene.play(*FINISH)
    assert scene.table.seat == 1
    assert set(scene.moves()) == {"discard Wild Seed", "discard Crop Swap", "discard New Harvest"}
    scene.play("discard Crop Swap")
    assert scene.names(scene.table.event_discards) == ["Crop Swap"]
    assert (scene.table.seat, scene.table.in_turn) == (1, False)
    assert scene.view().missing(0) > 0


@pytest.mark.parametrize("discards", [[], ["Crop Swap"]])
def test_an_empty_event_deck_is_remade_from_the_discards_if_there_are_any(discards):
    scene = nearly_done()
    scene.table.event_deck.clear()
    scene.fill(scene.table.event_discards, *discards)
    scene.play(*FINISH)
    assert scene.names(scene.table.events[1]) == discards
    assert scene.table.events_earned[1] == len(discards)


def two_at_once(crops_left, **changes):
    """Seat 2 of 3 completes the crops of seats 1 and 3."""
    scene = Scene(3, **changes)
    scene.plant(3, "Crop C1")
    scene.sow(1, 0, "Money", "Money", "Labor")
    scene.sow(3, 2, "Money", "Labor", "Labor")
    scene.keep_crops(crops_left)
    scene.table.seat = 1
    scene.begin("Time", "Time")
    scene.play("place Time on plot 1", "place Time on plot 3")
    return scene


def test_crops_are_scored_clockwise_from_the_mover():
    scene = two_at_once(5)
    scene.play(END)
    assert scene.names(scene.table.harvest_discards) == ["Harvest 3", "Harvest 6"]
    assert scene.table.events_earned[1] == 2


@pytest.mark.parametrize(
    ("ending", "crops_left", "end"),
    [
        ("cannot_replace", 2, End.LIVE),
        ("cannot_replace", 1, End.FINISHED),
        ("cannot_replace", 0, End.FINISHED),
        ("deck_empty", 3, End.LIVE),
        ("deck_empty", 2, End.FINISHED),
        ("deck_empty", 1, End.FINISHED),
    ],
)
def test_the_game_ends_mid_round_with_every_completed_crop_scored(ending, crops_left, end):
    scene = two_at_once(crops_left, ending=ending)
    scene.play(END)
    assert scene.table.end == end
    assert scene.scores == [18 + 1, 6 + 3, 9 + 1]


def test_seeds_on_incomplete_crops_score_nothing():
    scene = nearly_done()
    scene.keep_crops(0)
    scene.play("place Money on plot 2", *FINISH)
    assert (scene.table.end, scene.points) == (End.FINISHED, [12, 12])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_two_idle_rounds_stall_the_game_and_bonuses_count(players):
    scene = nearly_done(players)
    scene.play(*FINISH)
    scene.idle(2 * players - 1)
    assert scene.table.end == End.LIVE
    scene.idle(1)
    assert scene.table.end == End.STALLED
    assert scene.scores[0] == 12 + 1


@pytest.mark.parametrize(
    ("move", "end"),
    [
        ("move Time from plot 2 to plot 3", End.LIVE),
        ("play Wild Seed as Time on plot 3", End.LIVE),
        ("play Early Harvest on plot 4", End.LIVE),
        ("play Time Bonus on plot 3", End.STALLED),
    ],
)
def test_what_puts_off_a_stall(move, end):
    scene = out_of_seeds(["Wild Seed", "Early Harvest", "Time Bonus"])
    scene.play(move, END)
    scene.idle(3)
    assert scene.table.end == end


def test_a_fourth_event_given_at_setup_forces_a_discard_before_the_first_turn():
    scene = Scene(start_events=3)
    scene.give(1, "Early Harvest")
    assert scene.table.seat == 1
    scene.play("discard Early Harvest")
    assert (scene.table.seat, scene.table.in_turn, scene.table.turns) == (0, False, 0)
