"""The `who` and `effect` columns, on constructed positions and on random sheets."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Games, Position, assert_clearly_above, game_named

import balance
from balance.engine.verify.conformance import check_setup
from balance.errors import BadInput
from balance.games.farmers.room import excess
from balance.games.farmers.state import Phase
from balance.kit import End
from balance.kit.core.records import copy_of
from balance.players.learned.card_columns import card_matrix, columns_of

GAME = game_named("farmers")


def scene(edits, hands, farms=(), discards=(), players=2, **changes):
    """Seat 1 has begun a turn, in which it drew Maintenance and cannot buy."""
    changes |= {f"card.{key}": value for key, value in edits.items()} | {"extra_card_cost": 99}
    game = Position("farmers", players, changes)
    for seat in range(players):
        game.fill(game.table.hands[seat], *(hands[seat] if hands[seat:] else ()))
        for name in farms[seat] if farms[seat:] else ():
            farm, is_building = (
                game.table.farms[seat],
                game.rules.phase[game.card(name)] == Phase.IMPROVEMENT,
            )
            (farm.improvements if is_building else farm.resources).add(game.card(name))
    game.fill(game.table.discards, *discards)
    game.fill(game.table.deck, "Frost", "Honey", "Wax", "Maintenance")
    game.start_turn()
    return game


def points(game):
    return list(game.table.points)[: game.rules.players]


def hand(game, seat=0):
    return sorted(game.names(game.table.hands[seat]))


@pytest.mark.parametrize(
    ("card", "who", "after"),
    [
        ("Milk", "", [13, 13]),
        ("Milk", "all", [13, 13]),
        ("Milk", "me", [13, 10]),
        ("Milk", "opponents", [10, 13]),
        ("Veterinarian Visit", "me", [9, 10]),
        ("Veterinarian Visit", "opponents", [10, 9]),
    ],
)
def test_who_is_paid_or_charged(card, who, after):
    game = scene({f"{card}.who": who}, [[card]], [["Cows"], ["Goats"]])
    move = game.moves()[f"play {card}"]
    assert [
        10 + move.pays_me - move.charges_me,
        10 + move.pays_others - move.charges_others,
    ] == after
    game.play(f"play {card}")
    assert points(game) == after


def test_draw_and_gain_follow_the_usual_effect_and_a_drawn_card_can_be_played_later_that_turn():
    game = scene({"Corn.effect": "draw 2; gain 3"}, [["Corn"]])
    game.play("plant Corn")
    assert (hand(game), points(game)) == (["Honey", "Maintenance", "Wax"], [12, 10])
    assert "play Wax" in game.moves()


@pytest.mark.parametrize(("ending", "end"), [("at_once", End.FINISHED), ("end_of_turn", End.LIVE)])
def test_points_gained_count_towards_the_target_at_once(ending, end):
    game = scene({"Corn.effect": "gain 11; draw 1"}, [["Corn"]], ending=ending)
    game.play("plant Corn")
    assert (game.table.end, "Wax" in hand(game)) == (end, end == End.LIVE)


def test_a_thief_chooses_among_the_matches_that_fit():
    farms = [["Wheat"], ["Corn", "Ducks", "Silo"], ["Bees"]]
    game = scene({"Milk.effect": "steal Crop or Animal"}, [["Milk"]], farms, players=3)
    game.play("play Milk")
    assert set(game.moves()) == {
        "steal Corn from seat 2",
        "steal Ducks from seat 2",
        "steal Bees from seat 3",
    }
    game.play("steal Ducks from seat 2")
    assert [game.names(game.table.farms[s].resources) for s in (0, 1)] == [
        ["Wheat", "Ducks"],
        ["Corn"],
    ]
    farms[0].append("Coop")
    full = scene({"Milk.effect": "steal Crop, Animal"}, [["Milk"]], farms, players=3, farm_size=1)
    full.play("play Milk")
    assert set(full.moves()) == {"steal Ducks from seat 2"}


@pytest.mark.parametrize("over_limit", ["discard", "keep"])
def test_the_victim_of_a_theft_discards_down_before_the_next_effect(over_limit):
    edits, farms = {"Milk.effect": "steal Improvement; gain 1"}, [[], ["Corn", "Wheat", "Silo"]]
    game = scene(edits, [["Milk"]], farms, farm_size=1, over_limit=over_limit)
    game.play("play Milk", "steal Silo from seat 2")
    if over_limit == "discard":
        assert (game.table.seat, points(game)) == (1, [10, 10])
        game.play("clear Corn off the farm")
    assert (game.table.seat, game.table.phase, points(game)) == (0, Phase.OVERHEAD, [11, 10])


def test_each_opponent_discards_cards_of_their_own_choice():
    hands = [["Milk"], ["Corn", "Cows", "Bees"], [], ["Pigs"]]
    game = scene({"Milk.effect": "discard 2"}, hands, players=4)
    game.play("play Milk")
    assert (game.table.seat, len(game.moves())) == (1, 3)
    game.play("discard Cows", "discard Bees")
    assert game.table.seat == 3
    game.play("discard Pigs")
    assert (game.table.seat, [hand(game, seat) for seat in (1, 3)]) == (0, [["Corn"], []])


def test_a_card_recovers_a_match_but_not_itself_and_everyone_remembers_it():
    game = scene({"Milk.effect": "recover Market"}, [["Milk"]], discards=["Corn", "Wool", "Juice"])
    game.play("play Milk")
    assert set(game.moves()) == {"recover Wool", "recover Juice"}
    game.play("recover Wool")
    assert sorted(game.names(game.table.discards)) == ["Corn", "Juice", "Milk"]
    hands = []
    for key in range(12):
        (fresh := copy_of(game.table)).chance_key = key
        GAME.redeal(game.rules, fresh, 1)
        hands.append(set(game.names(fresh.hands[0])))
    assert set.intersection(*hands) == {"Wool"}


def test_each_turn_happens_for_its_owner_before_the_draw_and_not_when_played():
    edits = {"Bees.effect": "each turn: gain 1", "Barn.effect": "each turn: gain 2; gain 5"}
    game = scene(edits, [["Barn"]], [["Bees"], ["Bees"]])
    assert points(game) == [11, 10]
    game.play("build Barn", "pass")
    assert points(game) == [14, 10]
    game.table.seat = 0
    game.start_turn()
    assert points(game) == [17, 10]
    thief = scene({"Dogs.effect": "each turn: steal Bird"}, [[]], [["Dogs"], ["Ducks"]])
    assert hand(thief) == []
    thief.play("steal Ducks from seat 2")
    assert hand(thief) == ["Maintenance"]


def test_protected_cards_are_safe_from_setbacks_and_theft():
    edits = {
        "Dogs.effect": "protect Bird",
        "Milk.effect": "steal Animal",
        "Bird Flu.targets": "Animal",
        "Bird Flu.count": 2,
    }
    game = scene(edits, [["Bird Flu", "Milk"]], [[], ["Ducks", "Cows", "Dogs"]])
    assert set(game.moves()) == {"pass", "play Bird Flu on Cows of seat 2"}
    game.play("play Bird Flu on Cows of seat 2", "play Milk")
    assert game.table.phase == Phase.OVERHEAD
    assert game.names(game.table.farms[1].resources) == ["Ducks"]


def test_a_card_with_an_effect_needs_no_targets_and_one_with_nothing_to_act_on_does_nothing():
    edits = {"Flood.targets": "", "Flood.effect": "steal Crop; recover Crop; discard 1; gain 1"}
    edits |= {"Milk.targets": "", "Milk.points": "", "Milk.effect": "gain 2"}
    game = scene(edits, [["Flood", "Milk"]])
    game.play("play Flood", "play Milk")
    assert points(game) == [13, 10]


def test_a_game_has_not_stalled_while_an_effect_could_still_gain_points():
    for edits, end in (({}, End.STALLED), ({"Milk.effect": "gain 1"}, End.LIVE)):
        game = scene(edits, [[]], start_points=0)
        game.play("pass")
        assert game.table.end == end


@pytest.mark.parametrize(
    ("card", "effect", "words"),
    [
        ("Milk", "drwa 2", 'there is no effect "drwa". Did you mean "draw 2"?'),
        ("Milk", "explode", "Choose from: draw N, gain N, steal TARGETS"),
        ("Milk", "draw", 'draw needs a number, as in "draw 1"'),
        ("Milk", "draw two", 'draw needs a number, as in "draw 1"'),
        ("Milk", "draw 0", "a number from 1 to 20"),
        ("Milk", "draw 1.5", "not a whole number"),
        ("Milk", "draw 2 cards", 'Did you mean "draw 2"?'),
        ("Milk", "draw 2, gain 1", 'a semicolon between effects, before "gain"'),
        ("Milk", "steal", 'needs a target, as in "steal Crop"'),
        ("Milk", "steal Crpo", '"Crpo" matches no card or tag. Did you mean "Crop"?'),
        ("Milk", "steal a crop", 'Did you mean "Crop"?'),
        ("Milk", "steal Juice", 'steal cannot take "Juice"'),
        ("Milk", "protect Crop", 'only these can have "protect"'),
        ("Milk", "each turn: gain 1", 'only these can have "each turn"'),
        ("Corn", "every turn: gain 1", 'Did you mean "each turn:"?'),
        ("Corn", "each turn gain 1", 'Did you mean "each turn: gain 1"?'),
        ("Corn", "each turn: protect Crop", "holds all the time"),
        ("Corn", "gain 1;" * 13, "limited to 12 effects"),
    ],
)
def test_a_bad_effect_is_refused_by_row_and_column(tmp_path, card, effect, words):
    header, *rows = (GAME.sheet_folder / "cards.csv").read_text().splitlines()
    number = next(n for n, row in enumerate(rows, 2) if row.startswith(f"{card},"))
    rows[number - 2] += f',"{effect}"'
    (tmp_path / "cards.csv").write_text("\n".join([f"{header},effect", *rows]))
    with pytest.raises(BadInput) as refusal:
        GAME.read_cards(tmp_path)
    assert f"row {number} ({card}), column effect: " in str(refusal.value)
    assert words in str(refusal.value)


def test_a_bad_effect_is_one_mistake_and_not_also_a_missing_target(tmp_path):
    (tmp_path / "cards.csv").write_text("name,type,effect\nRye,Crop,\nRaid,Setback,steel Crop\n")
    with pytest.raises(BadInput) as refusal:
        GAME.read_cards(tmp_path)
    assert ["steal" in line for line in str(refusal.value).splitlines()] == [True]


def test_a_card_whose_points_can_go_no_lower_is_priced_by_its_cost():
    levy = {"card.Milk.effect": "gain 5", "card.Milk.points": 1}
    run = balance.cards(game="farmers", set=levy, only="Milk", n=3000, budget=90_000, jobs=1)
    (fair,) = run.to_dict()["fair_values"]
    assert fair["column"] == "cost" and fair["value"] in (4, 5, 6)


def test_effects_are_read_as_people_type_them_and_stored_only_where_used():
    cards = GAME.read_cards()
    assert "effect" not in cards.as_csv()["cards"]
    edited = cards.edited({"card.Corn.effect": " Each Turn :  Draw 2.0 ;; STEAL birds & Pork. "})
    assert edited[edited.number_of("Corn")].effect == "each turn: draw 2; steal birds & Pork"
    assert edited.from_csv(GAME.sheets, edited.as_csv()).as_csv() == edited.as_csv()


def test_a_replay_tells_effects():
    game = balance.start(
        "farmers",
        set={"card.type:Crop.effect": "gain 1; draw 1; discard 1; steal Animal; recover Market"},
    )
    while not game.is_over:
        game.apply(game.choice("greedy"))
    story = " ".join(game.story())
    assert all(
        w in story for w in ("gains 1 point from", "draw 1", "discard 1", "steals", "back from")
    )


def test_a_learner_sees_each_verb_as_a_column():
    cards = GAME.read_cards().edited({"card.Milk.effect": "draw 1", "card.Wax.effect": "draw 3"})
    place = [column.name for column in columns_of(cards)].index("cards.effect: draw")
    seen = card_matrix(cards, columns_of(cards))[:, place]
    assert [seen[cards.number_of(name)] for name in ("Corn", "Milk", "Wax")] == [0, 1, 3]


@pytest.mark.parametrize(
    "effect", ["gain 2", "draw 2", "steal Animal", "recover Market", "discard 2"]
)
def test_the_expert_plays_a_card_for_its_effect_alone(effect):
    edits = {"Milk.targets": "", "Milk.points": "", "Milk.effect": effect}
    game = scene(edits, [["Milk"], ["Corn", "Wheat"]], [["Pigs"], ["Cows"]], ["Bacon"])
    assert game.best_moves("expert") == {"play Milk"}


def test_the_expert_steals_and_recovers_what_pays_most():
    edits = {"Milk.effect": "steal Animal or Crop; recover Market"}
    game = scene(edits, [["Milk"]], [[], ["Cotton", "Pigs"]], ["Bread", "Bacon"])
    game.play("play Milk")
    assert game.best_moves("expert") == {"steal Pigs from seat 2"}
    game.play("steal Pigs from seat 2")
    assert game.best_moves("expert") == {"recover Bacon"}


def test_the_expert_gains_by_heeding_effects():
    changes = {
        "card.Bread.effect": "steal Animal",
        "card.Wax.effect": "draw 2",
        "card.Wool.effect": "gain 2",
        "card.Silo.effect": "each turn: gain 1",
    }
    assert_clearly_above(
        Games("farmers", ["expert", "expert:effects=0"], 2000, changes).share_of(0), 0.55
    )


TARGETS = st.sampled_from(["Crop", "Animal", "Improvement", "Bird, Barn", "Fruit or Hoof"])
NUMBERED = st.builds(
    "{} {}".format, st.sampled_from(["draw", "gain", "discard"]), st.integers(1, 3) | st.just(20)
)
AT_ONCE = (
    NUMBERED
    | TARGETS.map("steal {}".format)
    | (TARGETS | st.just("Market, Setback")).map("recover {}".format)
)
IN_PLAY = AT_ONCE | AT_ONCE.map("each turn: {}".format) | TARGETS.map("protect {}".format)


def cells(effects):
    return st.lists(effects, max_size=3).map("; ".join)


SHEETS = st.fixed_dictionaries(
    {
        "max_turns": st.just(40),
        "farm_size": st.integers(0, 4),
        "target_points": st.sampled_from([20, 500]),
    },
    optional={
        f"card.type:{kind}.effect": cells(IN_PLAY) for kind in ("Crop", "Animal", "Improvement")
    }
    | {f"card.type:{kind}.effect": cells(AT_ONCE) for kind in ("Market", "Setback", "Overhead")}
    | {
        "card.type:Market.who": st.sampled_from(["me", "opponents"]),
        "card.type:Setback.count": st.integers(1, 3),
        "replace_resource": st.booleans(),
        "hand_limit": st.just(60),
    },
)


@pytest.mark.slow
def test_random_effects_lose_no_card_overfill_no_farm_and_compile_alike():
    @settings(max_examples=30)
    @given(SHEETS, st.integers(2, 4))
    def check(changes, players):
        assert not check_setup(GAME, GAME.make_setup(["random"] * players, changes), 1)
        game = balance.start("farmers", players, set=changes)
        while not game.is_over:
            is_shedding = game.table.phase == Phase.SHED
            farms = (
                game.table.farms[s] for s in range(players) if not (is_shedding and s == game.seat)
            )
            assert not any(excess(game.rules, farm) for farm in farms)
            game.apply(game.legal_moves()[-1])

    check()


@pytest.mark.slow
def test_random_effects_always_play_to_an_end():
    @settings(max_examples=60)
    @given(
        SHEETS, st.lists(st.sampled_from(["random", "greedy", "expert"]), min_size=2, max_size=8)
    )
    def check(changes, lineup):
        games = Games("farmers", lineup, 10, changes)
        assert games.win.sum(axis=1) == pytest.approx(1)
        assert (games.turns[games.end == End.CAPPED] == changes["max_turns"]).all()

    check()
