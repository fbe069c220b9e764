"""`balance play`, as a person at the keyboard meets it."""

import io
import re
import shutil
from pathlib import Path

import pytest
from support import BY_MOVES

import balance
from balance.importers.playlogs.reading import read_log

FIRST_MOVES = ["1"] * 3000


@pytest.fixture
def play(cli, monkeypatch):
    def call(answers, *flags):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in answers)))
        monkeypatch.setenv("COLUMNS", "80")
        return cli("play", *flags)

    return call


@pytest.mark.parametrize(
    "flags",
    [
        "--game pig --players 3 --seat 3",
        "--game three-seeds --strategy greedy --strategy random --seat 2",
        "--game growing-season --strategy greedy",
        "--game growing-season --players 1",
    ],
)
def test_any_game_can_be_played_to_its_end(play, flags):
    done = play(FIRST_MOVES, *flags.split())
    assert done.code == 0 and re.search(r"Seat \d \(you\) scores", done.out), done.err
    assert max(map(len, done.out.splitlines())) <= 80


def test_a_whole_game_shows_no_card_while_it_is_hidden(play):
    """The same game is stepped here, to learn which cards this seat never got to see."""
    position, answers, seen = balance.start("farmers", 3, seed=5), [], set()
    table, held = position.table, set()
    while not position.is_over:
        held |= {*table.hands[0], *table.hands[2]}
        move = position.choice("greedy")
        answers += [move] if position.seat == 1 and len(position.legal_moves()) > 1 else []
        position.apply(move)
        farms = (pile for farm in table.farms for pile in (farm.resources, farm.improvements))
        seen |= {card for pile in (*farms, table.discards, table.hands[1]) for card in pile}
    flags = "--game=farmers", "--players=3", "--seat=2", "--seed=5", "--strategy=greedy"
    done = play([word for move in answers for word in ("hint", "show", move)], *flags)
    assert f"Seat 2 (you) scores {position.result.scores[1]}" in done.out
    text = " ".join(done.out.split())
    for card in position._context.cards:  # A Market's own text names the cards that it pays.
        text = text.replace(position._context.faces[card.number].text, "")
    names = {card.number: card.name for card in position._context.cards}
    for name in sorted((names[card] for card in seen), key=len, reverse=True):
        assert name in text
    hidden = {names[card] for card in names.keys() - seen}
    hidden = {name for name in hidden if not any(name in names[card] for card in seen)}
    assert held - seen and not [name for name in hidden if name in text.partition("quit")[2]]


def test_a_wrong_move_or_key_asks_again(play):
    wrong = [
        "0",
        "3",
        "rol",
        "",
        "\x1b[A",
        "²",
        "9" * 5000,
        "card",
        "card Ace",
        "hint nobody",
        "undo",
    ]
    done = play([*wrong, "roll"], "--game=pig", "--seed=1")
    assert done.code == 0 and done.out.count("Seat 1 rolls") == 1 and "\x1b" not in done.out
    assert 'Did you mean "roll"?' in done.out and "nothing to undo" in done.out
    assert "no strategy" in done.out


def test_undo_goes_back_past_the_bots_moves_to_the_same_luck(play):
    screens = play(["hold", "undo", "hold"], "--game=pig").out.split("> ")
    assert "Turn 2, seat 2" in screens[1] and screens[2].count("Points banked: 0") == 2
    assert screens[3] == screens[1]


def test_a_hint_is_in_chances_to_win_the_best_first(play):
    """Against `hold`, seat 1 wins 53.47% if it plays on in the same way."""
    hint = play(["hint hold"], "--game=pig", "--strategy=hold").out.split("> ")[1].splitlines()
    (_, roll, first), (_, hold, second) = (line.split() for line in hint[2:4])
    games = int(re.search(r"in ([\d,]+) games", " ".join(hint))[1].replace(",", ""))
    assert hint[1] == f"Roll: your chance to win is then {roll}." and (first, second) == (
        "roll",
        "hold",
    )
    for figure, exact in ((roll, 53.47), (hold, 46.53)):
        assert abs(int(figure[:-1]) - exact) < 0.5 + 4 * 50 / games**0.5


def test_the_goal_the_cards_and_what_each_move_does_are_told(play):
    said = " ".join(play(["pass", "card Barn"], "--game=farmers", "--seed=3").out.split())
    assert "Goal: Have the most points when someone reaches 20." in said
    assert "Build an Improvement? 1 pass: Go on" in said and "2 build Barn: Costs 2." in said
    assert said.count("Improvement. Room for 1 more Animal.") == 3


def test_a_pass_is_made_by_its_own_name_or_as_a_pass(play):
    said = play(["stop tending", "pass"], "--game=growing-season").out.split("> ")
    assert "1  discard the spare cards" in said[1] and "1  end the turn" in said[2]


def test_a_finished_game_is_logged_once_and_compared(play, cli):
    position, answers = balance.start("pig", set={"target_points": 5}), ["log"]
    while not position.is_over:
        answers += ["roll"] * (position.seat == 0 and len(position.legal_moves()) > 1)
        position.apply(position.legal_moves()[-1] if position.seat == 0 else position.choice())
    said = " ".join(
        play([*answers, "log", "log"], "--game=pig", "--set=target_points=5").out.split()
    )
    assert "Only a game that is over" in said and "already in" in said
    cli("sweep", "--game=pig", "--n=200", "--out=bots", "--no-report")
    (logged,) = read_log(Path("playtests/pig.csv"), ["pig"]).plays
    assert logged.scores == [*position.result.scores] and logged.turns == position.turns
    assert [each.has_won for each in logged.players] == [*map(bool, position.result.wins)]
    assert "too short to tell" in cli("compare", "bots", "playtests/pig.csv").out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--game pig --seat 3", "give 1 to 2"),
        ("--game pig --seat 0", "give 1 to 2"),
        ("--game pig --players 2,3", "one number"),
        ("--game pig --players 4 --strategy greedy --strategy random", "one for each"),
        ("--game pig --strategy gredy", "greedy"),
        ("--seat 1", "name a game"),
    ],
)
def test_bad_flags_are_refused_before_the_game(play, flags, words):
    done = play([], *flags.split())
    assert (done.code, done.out) == (2, "") and words in done.err


def test_a_designers_game_shows_its_view_and_its_rules_faults(play, home):
    shutil.copytree(BY_MOVES, home, dirs_exist_ok=True)
    flags = "--game=bazaar", "--strategy=random"
    done = play(FIRST_MOVES, *flags)
    assert "(you) scores" in done.out and re.search(r"Hand: .*\w\nDeck size: \d+", done.out)
    assert set(re.findall(r"Seat 2 draws (.*)\.", done.out)) == {"a card"}
    rules = Path("bazaar.py")
    rules.write_text(rules.read_text().replace("table.sales[seat] += 1", "table.sales[9] += 1"))
    done = play(["2"], *flags)
    assert done.code == 4 and re.search(r"rules of Bazaar failed: .*bazaar.py, line \d+", done.err)
