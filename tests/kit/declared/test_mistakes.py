"""What a designer is told of a mistake in the rules."""

import re

import pytest
from kit.declared.inline import FIRST_LINE, game_of, text_of

from balance import BadInput
from balance.engine.verify import conformance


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
        ('me.points = me.hand["Sun"]', "declare kit.row(int, Suit)"),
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
