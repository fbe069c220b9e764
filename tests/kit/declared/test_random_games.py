"""What must hold of any game that is made of the kit's parts, tried on games drawn by lot."""

import random
from collections import Counter

import pytest
from kit.declared.inline import game_of

import balance
from balance.engine.asking import forget_commitments
from balance.engine.simulator import Simulator
from balance.engine.stepping import Stepper
from balance.engine.verify import conformance
from balance.engine.verify.questioning import Questioner, snapshot
from balance.kit.core.records import physical_cards
from balance.kit.declared.layout import piles_by_number

ANY = ["table.deck", "table.discards", "me.hand", "me.tableau", "me.stash", "me.next.hand"]
SEEN = ["me.hand", "me.tableau", "table.discards"]
LINES = [
    "{any}.draw({other}, {count})",
    "table.deck.draw({dest}, reshuffle=table.discards)",
    "table.omens.draw(me.hand)",
    '{seen}.move(me.choose("move {{card}}", {seen}, may_pass={flag}), {other}, under={flag})',
    'me.next.hand.move(me.next.choose("give {{card}}", me.next.hand), {dest})',
    'me.hand.reveal(me.choose("show {{card}}", me.hand))',
    'if me.may("look"): me.look_at({any}, top={count})',
    'if me.may("swap"): me.hand.swap(me.next.hand)',
    'if me.choose("wait", "turn up") == "turn up": table.covered.reveal()',
    "table.covered.move_all_to({dest}); {any}.draw(table.covered)",
    "{any}.move_all_to({other})",
    "{any}.shuffle()",
    'if me.is_last and me.may("lead"): me.neighbour.go_first()',
    "if len({any}) > 1: {any}.move_at(1, {other}, under={flag})",
    "{any}.move({any}.top, {other})",
    "me.die = me.roll(6, secretly=True)",
    'face = table.roll(3); me.points += me.choose("take {{number}}", range(face))',
    'table.pass_on("hand", {flag})',
    'table.choose_all("keep {{card}}", lambda player: player.hand)\n'
    "for player in table.players: player.hand.move(player.answer.card, player.{own})",
    'if me.may("gather"): table.gather(table.deck)',
    'if me.may("quit") and me.points > 2: table.finish()',
]
SEEDS = [*range(10), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(10, 50))]


def random_game(seed):
    chance, lines = random.Random(seed), []
    for line in chance.choices(LINES, k=chance.randint(4, 7)):
        seen = chance.choice(SEEN)
        one, other = chance.sample([each for each in ANY if each != seen], 2)
        lines.append(
            line.format(
                any=one,
                other=other,
                seen=seen,
                dest=chance.choice(["me.hand", "me.tableau", "me.stash"]),
                own=chance.choice(["tableau", "stash"]),
                count=chance.randint(1, 3),
                flag=chance.random() < 0.5,
            )
        )
    lines.append('me.points += me.choose("score {number}", range(2))')
    cards = chance.choice(["range(1, 13)", "[1, 2, 3, 4] * 3"])
    return game_of("\n".join(lines), cards=cards, parts="rounds=3, give=None"), chance.randint(2, 3)


def dealt_afresh(game, position, seat, key):
    twin = position.copy()
    twin.table.chance_key = key
    forget_commitments(twin.table)
    game.redeal(twin.rules, twin.table, seat)
    return twin


def claims(game, table):
    """Each fact that the table holds, and whether it is true."""
    known = table._known
    for pile, card, at in zip(known.piles, known.cards, known.ats, strict=True):
        part, place = piles_by_number(game.table)[pile]
        cards = part.of(table, place)
        yield cards.count(card) > at if part.name == "hand" else cards[at] == card


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fresh_deal_changes_nothing_that_a_seat_knows_and_no_card_is_lost(seed):
    (game, players), chance = random_game(seed), random.Random(seed)
    position, changed = balance.start(game, players, seed=seed), 0
    cards, answers = Counter(physical_cards(position.table)), Questioner(position.rules, []).answers
    while not position.is_over:
        seat = chance.choice([position.seat, chance.randrange(players)])
        twin = dealt_afresh(game, position, seat, chance.getrandbits(60))
        changed += snapshot(twin.table.players) != snapshot(position.table.players)
        for each in (position, twin):
            assert Counter(physical_cards(each.table)) == cards and all(claims(game, each.table))
        assert answers(twin.view(seat)) == answers(position.view(seat))
        assert twin.show(seat) == position.show(seat)
        assert seat != position.seat or twin.legal_moves() == position.legal_moves()
        position.apply(chance.choice(position.legal_moves()))
    assert changed


@pytest.mark.parametrize("seed", SEEDS)
def test_replaying_to_any_choice_gives_the_position_that_play_came_to(seed, uncompiled):
    game, players = random_game(seed)
    inspection = conformance._Inspection(game, game.make_setup(["random"] * players, {}), [])
    inspection._play(inspection._plain, [seed])
    stepper = Stepper(game, inspection.rules)
    for moment in inspection._moments:
        again, _ = stepper.resume(stepper.table_at(type(moment)(b"", table=moment.start)))
        for answer in moment.answers:
            again, _ = stepper.after(again, answer)
        assert again.moves == moment.moves
        assert snapshot(stepper.table_at(again)) == snapshot(stepper.table_at(moment)) or (
            again.offered == moment.table
        )


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_seat_that_is_told_the_same_in_two_games_gets_the_same_fresh_deals(seed, uncompiled):
    game, players = random_game(seed)
    setup = game.make_setup(["random"] * players, {})
    failures, made = conformance.inspect_setup(game, setup, 1)
    assert failures == [] and conformance.SECRETS in made


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_seat_is_told_next_does_not_depend_on_what_it_cannot_see(seed):
    """Two fresh deals take the same move. If they then look alike, they were told alike."""
    (game, players), chance = random_game(seed), random.Random(seed)
    position = balance.start(game, players, seed=seed)
    while not position.is_over:
        move, seat = chance.choice(position.legal_moves()), position.seat
        pair = [dealt_afresh(game, position, seat, key) for key in (1, 2)]
        for each in pair:
            each.table.chance_key = position.table.chance_key
            each.apply(move)
        told = [each.story(seat)[len(position.story(seat)) :] for each in pair]
        if told[0] == told[1]:
            assert pair[0].show(seat) == pair[1].show(seat)
        position.apply(move)


@pytest.mark.slow
def test_every_part_compiles_and_plays_as_it_does_uncompiled():
    parts = {"any": "me.stash", "other": "table.deck", "seen": "me.hand", "dest": "me.hand"}
    lines = (line.format(**parts, own="stash", count=2, flag=True) for line in LINES)
    game = game_of("\n".join(lines), parts="rounds=3, give=None")
    assert Simulator(game).loop.refusal == ""
    failures, made = conformance.inspect_setup(game, game.make_setup(["random"] * 3, {}), 2)
    assert failures == [] and conformance.COMPILED in made
