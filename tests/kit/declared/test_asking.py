"""Questions, and ending a game in the middle of one."""

import shutil

import numpy as np
import pytest
from kit.declared.inline import game_of, hold, start
from numba.core.runtime import _nrt_python as counts  # noqa: TID251
from support import EXAMPLES

import balance
from balance.engine.simulator import Simulator, schedule_of
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy


@pytest.mark.parametrize(
    ("question", "moves", "points"),
    [
        ('me.choose("bid {number}", range(2, 4))', ["bid 2", "bid 3"], 3),
        (
            'me.choose("sell {card}", me.hand, may_pass=True)',
            ["pass", "sell card 7", "sell card 5"],
            5,
        ),
        ('me.choose("sell {card}", [c for c in me.hand if c > 9])', ["pass"], 0),
        ('me.choose("rob {player}", me.rivals).seat', ["rob seat 2", "rob seat 3"], 2),
        ('me.choose("rob {player}", []) is None', ["pass"], 1),
        ('me.choose("name {Suit}", Suit) == "Moon"', ["name Sun", "name Moon"], 1),
        ('me.may("use {card}", 4)', ["pass", "use card 4"], 1),
        ('me.choose("rest", "work") == "work"', ["rest", "work"], 1),
        (
            'me.choose({"rest": False, "work": True, "pay {number}": (6,)}).number',
            ["work", "pay 6"],
            6,
        ),
        (
            'sum(me.choose("{card} for {number}, {card}", [(c, 2, 9) for c in me.hand]))',
            ["card 7 for 2, card 9", "card 5 for 2, card 9"],
            16,
        ),
        ("me.choose(options(me)).player.seat", ["rest", "hit seat 2", "hit seat 3"], 2),
    ],
)
def test_a_question_offers_its_options_and_gives_back_the_choice(question, moves, points):
    options = """
    def options(me):
        yield "rest"
        yield from (("hit {player}", rival) for rival in me.rivals)
    """
    position = start(f"me.points = {question}", options)
    hold(position, 0, 7, 5, 7)
    assert position.legal_moves() == moves
    position.apply(moves[-1])
    assert position.table.players[0].points == points


def test_any_seat_can_be_asked_and_the_game_can_end_there():
    position = start("""
        if me.next.may("object"):
            table.finish()
        me.points = 9
    """)
    assert position.seat == 1
    position.apply("object")
    assert position.result.scores == (0, 0, 0) and position.result.end == "finished"


def test_nobody_learns_a_choice_made_at_once_until_all_are_in():
    position = start("""
        table.choose_all("bid {number}", lambda player: range(player.seat + 2))
        for player in table.players:
            player.points += player.answer.number
    """)
    before = position.show(1), position.story(1)
    position.apply("bid 1")
    assert (position.show(1), position.story(1)) == before and position.awaits_reveal
    position.apply("bid 2")
    position.apply("bid 3")
    assert [player.points for player in position.table.players] == [1, 2, 3]


def test_a_choice_made_at_once_outlasts_a_later_question():
    position = start("""
        table.choose_all("bid {number}", [2, 3])
        me.choose("rest", "work")
        me.points = me.answer.number
    """)
    for move in ("bid 2", "bid 3", "bid 3", "work"):
        position.apply(move)
    assert position.table.players[0].points == 2


def test_a_choice_keeps_its_kind_when_others_are_added():
    one = game_of('me.choose("rest", "work")')
    other = game_of('me.choose("act", "rest", "sleep", "work")')
    assert one.phrases.items() < other.phrases.items()


def test_a_change_to_the_table_holds_through_later_questions():
    position = start("""
        me.choose("rest", "wait")
        card = me.choose("play {card}", me.hand)
        me.points += card * me.may("cash in")
    """, players=2, parts="rounds=1")  # fmt: skip
    position.apply("rest")
    hold(position, 0, 99)
    position.apply("play card 99")
    twin = position.copy()
    position.apply("cash in")
    assert position.table.players[0].points == 99 and twin.table.players[0].points == 0


def test_a_verb_that_sets_itself_off_for_ever_caps_the_game(write, home):
    shutil.copytree(EXAMPLES, home, dirs_exist_ok=True)
    text = (home / "wharf.py").read_text().replace("me, n):", "me, n, card):", 1)
    write("wharf.py", text.replace("    me.coins += n\n", "    me.resolve(card, 'each turn')\n"))
    position = balance.start("wharf")
    while not position.is_over:
        position.apply(position.legal_moves()[-1])
    assert position.result.end == "capped" and "does not end" in position.story()[-1]


@pytest.mark.slow
def test_a_game_that_ends_while_it_holds_lists_frees_them():
    turn = """
    held = [card for card in me.hand]
    for player in [each for each in table.players]:
        close(table, [card for card in player.hand])
    me.points = len(held)
    """
    more = """
    def close(table, cards):
        if table.turns == 2:
            table.finish()
        table.first.points += len(cards)
    """
    simulator = Simulator(game := game_of(turn, more))
    player = load_strategy("random", Catalogue("pig")).player(simulator)
    rules = game.make_rules(game.make_setup(["a", "b"], {}))
    counts.memsys_enable_stats()
    before = counts.memsys_get_stats_alloc(), counts.memsys_get_stats_free()
    simulator.play([rules], [player] * 2, 0, schedule_of(np.arange(100), 1, 2))
    made, freed = np.subtract(
        (counts.memsys_get_stats_alloc(), counts.memsys_get_stats_free()), before
    )
    counts.memsys_disable_stats()
    assert made == freed > 0
