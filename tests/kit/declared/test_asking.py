"""Questions, the order of play, and what a seat remembers."""

import re
import shutil

import numpy as np
import pytest
from kit.declared.inline import FIRST_LINE, game_of, text_of
from numba.core.runtime import _nrt_python as counts  # noqa: TID251
from support import EXAMPLES

import balance
from balance import BadInput
from balance.engine.simulator import Simulator, schedule_of
from balance.engine.verify import conformance
from balance.players.finding import Catalogue
from balance.players.loading import load_strategy


def start(turn, *more, players=3, **named):
    return balance.start(game_of(turn, *more, **named), players)


def hold(position, seat, *cards):
    hand = position.table.players[seat].hand
    hand.clear()
    for card in cards:
        hand.add(card)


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


@pytest.mark.parametrize(
    ("turn", "order", "rounds"),
    [
        ("pass", "012012012", 3),
        ("if table.turns == 1: me.take_extra_turn()", "0012012012", 3),
        ("if table.turns == 1: me.previous.take_extra_turn()", "0212012012", 3),
        ("if table.turns == 1: me.next.skip_turn()", "02012012", 3),
        ("if table.turns == 2: me.go_first()", "012120120", 3),
        ("if table.turns == 4: table.reverse()", "012021021", 3),
        ("if table.turns == 2: table.reverse()", "010210210", 3),
        ("if table.turns == 3: table.reverse()", "012102102", 3),
        ("if table.turns == 1: me.previous.go_next()", "020120120", 3),
        ("me.next.take_extra_turn(); table.end_round()", "000", 3),
        ("if table.turns == 2: me.knock_out()", "0120202", 3),
        ("if table.turns == 2: me.leave_game()", "0120202", 3),
        ("me.leave_game()", "012", 1),
        ("if table.turns == 4: table.finish_after_round()", "012012", 2),
        ("if table.turns % 4 == 0: table.end_round()", "012001200120", 3),
        (
            "me.points += 1\nif me.points > me.seat * table.round: me.leave_round()",
            "01212201220122",
            3,
        ),
        (
            "if table.turns == 1: me.previous.go_next()\nif table.turns > 3: table.end_round()",
            "020100",
            3,
        ),
    ],
)
def test_the_order_of_play(turn, order, rounds):
    position, movers = start(f'me.choose("go")\n{turn}'), ""
    while not position.is_over:
        movers += str(position.seat)
        position.apply("go")
    assert (movers, position.table.round) == (order, rounds)


@pytest.mark.parametrize(("way", "winners"), [("knock_out", (0, 1, 0)), ("leave_game", (1, 0, 0))])
def test_a_player_who_is_knocked_out_loses_whatever_their_score(way, winners):
    position = start(f"me.points = 5 - me.seat\nif me.seat == 0: me.{way}()")
    while not position.is_over:
        position.apply(position.legal_moves()[0])
    assert position.result.wins == winners


def test_the_start_passes_to_a_neighbour_though_all_have_left_the_round():
    rotate = "def rotate(rules, table):\n    table.first.neighbour.go_first()"
    turn, parts = 'me.choose("go"); me.leave_round()', "rounds=3, after_round=rotate"
    position, movers = start(turn, rotate, parts=parts), ""
    while not position.is_over:
        movers += str(position.seat)
        position.apply("go")
    assert movers == "012120201"
    with pytest.raises(BadInput, match="Write neighbour"):
        game_of(turn, rotate.replace("neighbour", "next"), parts=parts)


@pytest.mark.parametrize(
    ("turn", "lasts"),
    [
        ("pass", "222"),
        ("if me.seat == 0: me.previous.skip_turn()", "111"),
        ("if table.turns == 1: me.previous.leave_game()", "111"),
        ("if table.turns == 1: me.previous.go_next()", "000"),
        ("if table.turns == 2: table.reverse()", "000"),
        ("if table.turns == 1: me.next.go_first()", "200"),
    ],
)
def test_each_round_has_one_last_player(turn, lasts):
    position = start(f'{turn}\nme.choose({{"last": me.is_last, "go": not me.is_last}})')
    found = ""
    while not position.is_over:
        (move,) = position.legal_moves()
        found += str(position.seat) * (move == "last")
        position.apply(move)
    assert found == lasts


def test_a_team_game_knocks_nobody_out():
    with pytest.raises(BadInput, match="Use leave_game"):
        game_of("me.knock_out()", parts="teams=((0, 2), (1, 3))")


def test_changes_to_the_order_of_play_are_told():
    turn = 'me.take_extra_turn(); me.next.skip_turn(); me.previous.knock_out(); me.choose("go")'
    assert [line.strip() for line in start(turn).story(1)[-3:]] == [
        "Seat 1 gets an extra turn.",
        "Seat 2 will miss a turn.",
        "Seat 3 is knocked out.",
    ]


def test_rounds_in_which_nobody_moves_are_capped():
    more = "def nobody(rules, table):\n    table.end_round()"
    assert start("pass", more, parts="before_round=nobody").result.end == "capped"


@pytest.mark.parametrize(
    ("turn", "known"),
    [
        ("pass", [0, 2, 0]),
        ("me.look_at(me.next.hand); me.look_at(me.next.hand)", [2, 2, 0]),
        ("me.next.hand.reveal(7)", [1, 2, 1]),
        ("me.next.hand.reveal(7); me.next.hand.move(7, table.discards)", [0, 1, 0]),
        ("me.next.hand.reveal(); me.next.hand.move(5, table.covered)", [0, 2, 0]),
        ("me.next.hand.reveal(); me.next.hand.move(5, me.hand)", [2, 2, 0]),
        ("table.discards.add(7); table.discards.move(7, me.next.hand)", [1, 3, 1]),
        ("me.hand.add(7); me.hand.swap(me.next.hand)", [1, 1, 0]),
        ("me.hand.add(7); table.pass_on('hand')", [1, 1, 0]),
        ("table.deck.add(7); me.look_at(table.deck, 1); table.deck.draw(me.next.hand)", [1, 3, 0]),
        ("table.deck.add(7); table.deck.reveal(); table.deck.shuffle()", [0, 2, 0]),
    ],
)
def test_how_many_sevens_each_seat_knows_seat_two_to_hold(turn, known):
    position = start(f'me.choose("go")\n{turn}', cards="[1] * 12")
    hold(position, 1, 7, 5, 7)
    position.apply("go")
    assert [position.view(seat).hand_known(1, 7) for seat in range(3)] == known


@pytest.mark.parametrize(
    ("turn", "left"),
    [
        ("table.deck.move(table.deck.top, me.hand)", [7, 5, 7, 6]),
        ("table.deck.move(table.deck.top, table.deck, under=True)", [7, 7, 5, 7, 6]),
        ("table.deck.move_at(0, me.hand)", [5, 7, 6, 7]),
    ],
)
def test_of_several_copies_the_one_that_is_meant_moves(turn, left):
    position = start(f'me.choose("go")\n{turn}')
    position.table.deck.clear()
    for card in (7, 5, 7, 6, 7):
        position.table.deck.add(card)
    position.apply("go")
    assert [*position.table.deck] == left


@pytest.mark.parametrize(("look", "known"), [("pass", 0), ("me.look_at(table.deck, 1)", 7)])
def test_a_lucky_guess_does_not_show_a_card(look, known):
    position = start(f"""
        me.choose("go")
        {look}
        me.choose("guess {{card}}", (7,))
        table.deck.move(table.deck.top, table.covered)
    """)
    position.table.deck.add(7)
    position.apply("go")
    position.apply("guess card 7")
    assert position.view(0).covered_known == known


def test_a_peek_outlasts_burying_the_top_card():
    position = start("""
        me.look_at(table.deck, top=2)
        me.choose("go")
        table.deck.move(table.deck.top, table.deck, under=True)
    """)
    *rest, second, top = position.table.deck
    position.apply("go")
    known = [position.view(0).deck_known(depth) for depth in range(len(rest) + 2)]
    assert known == [second, *[0] * len(rest), top]


def test_a_pile_that_is_shuffled_into_itself_keeps_its_cards():
    assert len(start('table.omens.shuffle_in(table.omens); me.choose("go")').table.omens) == 4


def test_decks_with_the_same_cards_are_not_gathered():
    with pytest.raises(ValueError, match="cannot tell whose"):
        start("table.gather(table.omens)", cards="range(15, 25)")


def test_a_loop_may_take_cards_from_a_copy_of_its_pile_and_not_from_the_pile():
    loop = 'for card in {}:\n    me.hand.move(card, me.tableau)\nme.choose("go")'
    assert not start(loop.format("[card for card in me.hand]")).table.players[0].hand
    with pytest.raises(BadInput, match=re.escape("Loop over [card for card in me.hand]")):
        game_of(loop.format("me.hand"))


def test_a_card_is_named_only_to_those_who_see_it():
    position = start("""
        me.hand.move(me.choose("hide {card}", me.hand), me.next.hand)
        me.choose("guess {card}", (3,))
        me.choose("plan {number}", (4,), secretly=True)
    """)
    hold(position, 0, 7)
    for move in ("hide card 7", "guess card 3", "plan 4"):
        position.apply(move)
    told = [" ".join(position.story(seat)[4:]) for seat in range(3)]
    assert [each.count("ard 7") for each in told] == [2, 1, 0]
    assert [("guess card 3" in each, "plan 4" in each) for each in told][::2] == [(1, 1), (1, 0)]


def test_cards_of_two_decks_never_change_places():
    game = game_of('table.omens.draw(me.hand)\nme.choose("go")')
    position, omens = balance.start(game, 3), set()
    position.apply("go")
    for key in range(20):
        position.table.chance_key = key
        game.redeal(position.rules, position.table, 1)
        (omen,) = (card for card in position.table.players[0].hand if card > 20)
        omens.add(omen)
        assert max(position.table.deck) < 20
    assert len(omens) == 3


@pytest.mark.parametrize(
    ("turn", "variable"),
    [
        (
            'top = me.next.hand[0]\nme.points += me.choose("name {card}", range(1, 13)) == top',
            "top",
        ),
        (
            'plan = me.choose("plan {number}", range(3), secretly=True)\n'
            'me.next.points += me.next.choose("guess {number}", range(3)) == plan',
            "plan",
        ),
        (
            'table.choose_all("plan {number}", range(3), secretly=True)\n'
            'me.next.points += me.next.choose("guess {number}", range(3)) == me.answer.number',
            "answer",
        ),
        (
            'die = me.next.roll(3, True)\nme.points += me.choose("say {number}", (1, 2, 3)) == die',
            "die",
        ),
        ('top = me.next.hand[0]\nme.points += me.choose("name {card}", range(1, 13)) == 3', ""),
        ('me.points += me.choose("name {card}", range(1, 13)) == me.next.hand[0]', ""),
    ],
)
def test_verify_names_a_variable_that_holds_a_secret(turn, variable, uncompiled):
    game = game_of(turn)
    failures = conformance.check_setup(game, game.make_setup(["random"] * 2, {}), 1)
    assert [each.check for each in failures] == [conformance.SECRETS] * bool(variable)
    for failure in failures:
        assert re.search(rf"mine.py, line \d+: .* the variable {variable}\b", failure.detail)


@pytest.mark.parametrize(
    ("turn", "advice"),
    [
        ('me.choose("sell", me.hand)', '"sell {card}", or {player}, or {number}'),
        ('me.choose("sell {crad}", me.hand)', 'Did you mean "card"?'),
        (
            'me.choose("sell {card}", me.hand, optional=True)',
            "It takes may_pass, secretly and aloud",
        ),
        ("me.choose(me.hand)", "start with the words"),
        ('me.choose("{number} {number} {number}", [])', "too many parts"),
        ('me.may("use {card}")', "Give one value for each"),
        ('me.choose("go {number}", range(me.roll()))', "on a line before the question"),
        ('me.choose("go {number}", range(me.may("run")))', "on a line before the question"),
        ("me.pionts += 1", 'Did you mean "points"?'),
        ("table.dek.draw(me.hand)", 'Did you mean "deck"?'),
        ("rules.players = 3", "Keep what changes in the Table"),
        ("me.points = scroe", "nothing is called scroe"),
        ('me.points = me.choose("rest", "work") == "wrok"', 'Did you mean "work"?'),
        ('me.points = table.trump == "Mon"', 'Did you mean "Moon"?'),
        ("me.points = me.answer.number", "Use what choose gives back"),
        ('me.choose("name {card}", range(rules.card_count))', "cards count from 1"),
        ('me.choose("name {card}", me.hand, aloud=me.points)', "just aloud=True"),
        ("table.deck.move(table.deck[0], me.hand)", "Use move_at(position, to)"),
        ('me.choose("flip {number}", range(4), may_pass=True)', "a pass would give 0"),
        ('me.choose("flip {number}", [n for n in range(4) if n != 2], may_pass=True)', "a pass"),
        ("me.resolve(1)", "no sheet has a column of kit.Effects"),
        ('table.tell("{player} wins.")', "values for its braces"),
    ],
)
def test_a_mistake_is_refused_at_its_line_with_what_to_write(turn, advice):
    with pytest.raises(BadInput) as refusal:
        game_of(f"if table.turns < 0: {turn}")
    assert str(refusal.value).startswith(f"mine.py, line {FIRST_LINE}: ")
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    ("turn", "advice"),
    [
        ("me.points = me.hand[0].value", "write rules.value[card]"),
        ("me.hand.append(1)", "Cards change piles with draw, deal and move"),
        ("me.points = table.covered > 2", "write slot.top"),
        ("me.points = table.covered == 2", "write slot.top"),
        ("me.points = me.next == 1", "write player.seat"),
        ("me.die.reveal()", "a field that everyone sees"),
        ("me.points = me.hand.top.top", "leave out .top"),
        ('me.choose("name {card}", ["Dog", "Ant"])', "rules.card_named"),
        ('me.points = table.choose_all("bid {number}", [1])[0]', "read each player.answer"),
        ('table.choose_all("bid {number}", [1]); me.points = me.answer == 1', "its .number"),
        ("table.gather(table.discards)", "gather is for a kit.deck"),
        ("me.look_at(table.stock)", "one pile at a time"),
        ("kit.swap(me.hand, me.stash)", "one.swap(other)"),
        ('me.choose({"bid {number}": me.points})', "write range(n + 1)"),
        ("table.trump = None", "write 0"),
        ('me.points = me.choose("rob {player}", []).points', "gives None if there is nobody"),
        ("table.deck.deal(me.hand, 5)", "table.gather"),
    ],
)
def test_a_slip_in_play_is_named_before_anything_is_compiled(turn, advice, write, cli):
    write("mine.py", text_of(turn))
    done = cli("sweep", "--game", "mine", "--n", 100)
    said = " ".join(done.err.split())
    assert said.startswith(f"The rules of Mine failed: mine.py, line {FIRST_LINE}: ")
    assert advice in said and "Compiling" not in said and done.code == 4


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
