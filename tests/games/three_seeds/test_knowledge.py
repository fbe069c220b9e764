"""Each player knows what they have seen, and nothing else."""

import inspect
import itertools
import random

import pytest
from games.three_seeds.scenes import END, GAME, Scene, decisions, nearly_done
from support import player_for

import balance
from balance.engine.memory import Memories
from balance.engine.simulator import Simulator
from balance.engine.verify.questioning import snapshot
from balance.games.three_seeds import UNSEEN, Kind, Phase, View
from balance.games.three_seeds import moves as offers
from balance.kit import End
from balance.kit.core.primitives import address_of, call
from balance.kit.core.records import copy_of
from balance.kit.state import Moves
from balance.players.finding import Catalogue


def known(scene, seat):
    view = scene.view(seat)
    return [view.harvest(plot) for plot in range(view.plots)]


def test_a_look_is_private_but_everyone_sees_who_looked():
    scene = Scene()
    scene.begin(look=3)
    assert known(scene, 0) == [UNSEEN, UNSEEN, 3, UNSEEN]
    assert known(scene, 1) == [UNSEEN] * 4
    assert [scene.view(1).seen_on(plot, 0) for plot in range(4)] == [0, 0, 1, 0]


def test_knowledge_follows_a_card_through_a_swap_that_shows_nothing():
    scene = Scene()
    scene.idle(1)
    scene.begin(look=None)
    scene.play("swap Harvest cards 1 and 4")
    assert known(scene, 0) == [UNSEEN, UNSEEN, UNSEEN, 6]
    assert known(scene, 1) == [UNSEEN] * 4


def test_knowledge_is_dropped_when_the_card_is_replaced():
    scene = nearly_done()
    scene.play("place Time on plot 1", END)
    assert known(scene, 0) == known(scene, 1) == [UNSEEN] * 4


def test_of_their_deck_players_know_only_what_they_put_back():
    scene = Scene()
    scene.begin("Time", "Labor", "Labor")
    scene.play("place Time on plot 1", END)
    top = [scene.view(0).seed_put_back(depth) for depth in range(4)]
    assert top == [scene.card("Labor")] * 2 + [0, 0]
    assert scene.view(1).seed_put_back(0) == 0


def test_the_expected_value_leaves_out_cards_seen_and_discarded():
    scene = nearly_done()
    assert scene.view(0).expected_harvest(0) == 6
    assert scene.view(0).expected_harvest(1) == scene.view(0).expected_draw() == (56 - 6) / 13
    assert scene.view(0).expected_harvest(0, ignored=0b1) == scene.view(1).expected_harvest(0) == 4
    scene.play("place Time on plot 1", END)
    assert scene.view(1).expected_harvest(0) == (56 - 6) / 13


def after_a_reshuffle():
    """Plots 2 to 4 hold 2, 3 and 5 from the first deck. Plot 1 is from the remade one."""
    scene = nearly_done()
    scene.table.harvest_deck.move_all_to(scene.table.harvest_discards)
    scene.play("place Time on plot 1", END)
    return scene


def test_the_expected_value_tells_a_remade_deck_from_the_cards_that_stayed_in_play():
    view = after_a_reshuffle().view(0)
    assert view.expected_harvest(1) == (2 + 3 + 5) / 3
    assert view.expected_harvest(0) == view.expected_draw() == (56 - 10) / 11


def test_a_fresh_deal_moves_every_unseen_card_but_only_within_its_batch():
    scene, simulator = after_a_reshuffle(), Simulator(GAME)
    scene.begin(look=2)
    table = scene.table
    seen = [set() for _ in range(4)]
    for _ in range(100):
        simulator.redeal(scene.rules, table, 1)
        for plot, values in enumerate(seen):
            values.add(scene.rules.value[table.harvests[plot].card])
    assert seen == [set(range(1, 8)), {2}, {3, 5}, {3, 5}]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_what_is_seen_matches_a_record_kept_from_the_moves(players):
    scene, chance = Scene(players, start_events=3, must_place=True), random.Random(players)
    plots = range(scene.rules.plots)
    seen_by = [set() for _ in plots]
    while scene.table.end == End.LIVE and sum(scene.table.crops_completed) < 5:
        if not scene.table.in_turn:
            scene.start_turn()
            for plot, seat in itertools.product(plots, range(players)):
                assert scene.view(seat).has_seen(plot) == (seat in seen_by[plot])
        wording, move = chance.choice(list(scene.moves().items()))
        plot, other = move.plot, move.other_plot
        if move.kind == Kind.LOOK:
            seen_by[plot].add(scene.table.seat)
        elif move.kind == Kind.SWAP_HARVESTS:
            seen_by[plot], seen_by[other] = seen_by[other], seen_by[plot]
        elif wording.startswith("play New Harvest"):
            seen_by[plot] = set()
        elif move.is_pass:
            seen_by = [seen_by[plot] if scene.view().missing(plot) else set() for plot in plots]
        scene.play(wording)
    assert sum(scene.table.crops_completed) >= 5


def scrambled(rules, table, seat, chance):
    """A copy that differs in all that a seat has not seen. It does not use the game's `redeal`."""
    twin = copy_of(table)

    def mix(*piles, keep_top=0):
        places = [(pile, at) for pile in piles for at in range(len(pile) - keep_top)]
        cards = [pile[at] for pile, at in places]
        chance.shuffle(cards)
        for (pile, at), card in zip(places, cards, strict=True):
            pile[at] = card

    others = [other for other in range(rules.players) if other != seat]
    mix(twin.crop_deck)
    mix(twin.event_deck, *(twin.events[other] for other in others))
    mix(twin.areas[seat].deck, keep_top=twin.areas[seat].put_back)
    for other in others:
        mix(twin.areas[other].deck, twin.areas[other].hand)
    unseen = [each for each in twin.harvests if each.card and not each.seen_on[seat]]
    for batch in {twin.harvest_batch} | {each.batch for each in unseen}:
        in_play = [each for each in unseen if each.batch == batch]
        cards = [each.card for each in in_play]
        mix(cards, twin.harvest_deck if batch == twin.harvest_batch else [])
        for each, card in zip(in_play, cards, strict=True):
            each.card = card
    twin.chance_key = chance.getrandbits(60)
    return twin


def whole_view(rules, table, seat):
    view, answers = View(rules, table, seat), {}
    choices = {
        "plot": range(rules.plots),
        "seat": range(rules.players),
        "seed_type": range(3),
        "depth": range(6),
        "card": list(rules.crop_cards)[::5],
        "ignored": (0, 0b0101, 0b1111),
    }
    for name, member in vars(View).items():
        if isinstance(member, property):
            answers[name] = snapshot(getattr(view, name))
        elif inspect.isfunction(member) and not name.startswith("_"):
            parameters = list(inspect.signature(member).parameters)[1:]
            for arguments in itertools.product(*(choices[each] for each in parameters)):
                answers[name, arguments] = snapshot(member(view, *arguments))
    return answers


OFFERS = {
    Phase.LOOK_OR_SWAP: offers.offer_looks_and_swaps,
    Phase.PLAY: offers.offer_play,
    Phase.EXTRA_SEED: offers.offer_placements,
    Phase.CROP_SWAP: offers.offer_crop_swaps,
    Phase.DISCARD: offers.offer_discards,
}


def moves_and_choices(rules, table, strategies):
    moves, memories, table = Moves(), Memories(), copy_of(table)
    table._memories = address_of(memories)
    OFFERS[table.phase](rules, table, moves)
    return [moves.packed[index] for index in range(moves.count)], [
        call(each.record.choose, *map(address_of, (rules, table, moves, each.record)))
        for each in strategies
    ]


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("deals", "step"), [(2, 13), pytest.param(6, 3, marks=pytest.mark.slow)])
def test_no_leak(players, deals, step):
    names = [listing.name for listing in Catalogue(GAME.name).files]
    strategies = [player_for(GAME, name) for name in names if name != "search"]
    rules, games = decisions("expert:mistakes=0.2", players, deals)
    chance, positions, other_harvests = random.Random(0), 0, 0
    for table, _ in itertools.islice(itertools.chain(*games), 0, None, step):
        waiting = (table.seat + 1) % players
        twin = scrambled(rules, table, waiting, chance)
        assert whole_view(rules, twin, waiting) == whole_view(rules, table, waiting)
        twin = scrambled(rules, table, table.seat, chance)
        assert whole_view(rules, twin, table.seat) == whole_view(rules, table, table.seat)
        assert moves_and_choices(rules, twin, strategies) == moves_and_choices(
            rules, table, strategies
        )
        positions += 1
        other_harvests += [h.card for h in twin.harvests] != [h.card for h in table.harvests]
    assert other_harvests > positions / 3


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_leak_to_search(players):
    position, chance = balance.start(GAME.name, players), random.Random(0)
    for step in range(120):
        if step % 7 == 0:
            twin, search = position.copy(), "search:budget=40,caution=0"
            twin.table = scrambled(position.rules, position.table, position.seat, chance)
            assert twin.choice(search) == position.choice(search)
        position.apply(chance.choice(position.legal_moves()))
        if position.is_over:
            break
