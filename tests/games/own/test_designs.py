"""Whole games with turns that ask: the manual's examples, and two of other kinds.

Ferryman and Saltmarsh were written by models that had only the manual.
"""

import math
import shutil
from collections import Counter
from dataclasses import replace

import pytest
from support import EXAMPLES, TESTS

import balance
from balance import kit
from balance.games import find_game

DESIGNS = TESTS / "games" / "own" / "designs"
GAMES = sorted(path.stem for folder in (EXAMPLES, DESIGNS) for path in folder.glob("*.py"))
BY_MOVES = {"bazaar": {"seat_1_win": (0.3732, 0.0011), "seat_2_score": (31.619, 0.030)}}
"""Of the same game written with `legal_moves` and `apply`: the mean and its standard error over
200,000 games of three `random` players."""


@pytest.fixture(autouse=True)
def games(home):
    for folder in (EXAMPLES, DESIGNS):
        shutil.copytree(folder, home, dirs_exist_ok=True)


@pytest.mark.parametrize(("game", "most"), [("bazaar", 45), ("alibi", 90), ("wharf", 150)])
def test_a_game_is_short_and_does_no_bookkeeping(home, game, most):
    text = (home / f"{game}.py").read_text()
    assert len([*filter(str.strip, text.splitlines())]) <= most
    assert not [word for word in ("View", "redeal", "Seen", "phase") if word in text]


@pytest.mark.parametrize("game", GAMES)
def test_a_game_can_be_played_to_its_end_and_told(game):
    position = balance.start(game)
    while not position.is_over:
        assert position.show()
        moves = position.legal_moves()
        position.apply(moves[position.turns % len(moves)])
    assert position.result.end == "finished" and position.story(0)


@pytest.mark.slow
@pytest.mark.usefixtures("in_one_process")
@pytest.mark.parametrize("game", GAMES)
def test_it_compiles_passes_verify_and_plays_as_it_does_by_moves(cli, game):
    verified = cli("verify", "--game", game, "--n", 1)
    assert verified.code == 0 and "plain Python" not in verified.out + verified.err, verified.out
    run = balance.sweep(game=game, players=3, strategy="random", n=10_000, jobs=1, report=False)
    assert run.metric("unfinished").value == 0
    for name, (expected, its_error) in BY_MOVES.get(game, {}).items():
        found = run.metric(name)
        error = math.hypot((found.high - found.low) / 3.92, its_error)
        assert abs(found.value - expected) < 4 * error, name


@pytest.mark.slow
def test_search_beats_random_though_it_is_asked_in_the_middle_of_turns():
    lineup = ["search:budget=300", "random"]
    run = balance.sweep(game="alibi", players=2, strategies=lineup, n=100, jobs=1, report=False)
    searched = run.games().filter(strategy=lineup[0]).collect()["win"]
    assert searched.mean() - 3 * searched.std() / math.sqrt(len(searched)) > 0.5


@pytest.mark.usefixtures("uncompiled")
def test_a_report_counts_the_games_own_rounds(cli, home):
    run = cli("sweep", "--game", "saltmarsh", "--players", 2, "--n", 4, "--jobs", 1, "--json").json
    assert "That is 6 rounds" in (home / run["report"]).read_text()


@pytest.mark.parametrize("ending", [b"\r\n", b"\r"])
def test_a_game_is_found_however_its_lines_end(home, ending):
    path = home / "alibi.py"
    path.write_bytes(path.read_bytes().replace(b"\n", ending))
    assert balance.start("alibi").legal_moves()


def do_nothing(rules, table, me):
    pass


def no_score(rules, table, player):
    return 0


def groups_in(game):
    return {card.name: card.group for card in find_game(game).load().read_cards()}


def test_each_sheet_is_ranked_by_itself():
    assert Counter(groups_in("saltmarsh").values()) == {"Building": 9, "Goal": 6}


def test_the_rows_that_a_deck_picks_are_ranked_by_themselves(home):
    text = (home / "wharf.py").read_text()
    ships = {name for name, group in groups_in("wharf").items() if group == "Ship"}
    text = text.replace("def group(", "def kind(").replace('"wharf"', '"quay"')
    (home / "quay.py").write_text(text[: text.index("    groups=")] + ")\n")
    shutil.copytree(home / "wharf-cards", home / "quay-cards")
    found = groups_in("quay")
    assert ships and found == {name: "Ships card" if name in ships else "Card" for name in found}


def test_two_games_may_deal_one_sheet_differently(home):
    class Good(kit.Card):
        value: kit.Whole = kit.column()

    class Split(kit.Table):
        deck = kit.deck(Good, lambda card: card.value < 6)
        prizes = kit.deck(Good, lambda card: card.value >= 6)

    class Whole(kit.Table):
        deck = kit.deck(Good)

    parts = {"turn": do_nothing, "score": no_score, "sheet_folder": home / "bazaar-cards"}
    games = [kit.Game(name="mine", table=table, **parts) for table in (Whole, Split, Whole)]
    saffron = [game.read_cards().of(Good)[1] for game in games]
    assert [card.group for card in saffron] == ["Card", "Prizes card", "Card"]
    assert replace(games[1], table=Whole).read_cards().of(Good)[1].group == "Card"


@pytest.mark.usefixtures("uncompiled")
def test_a_strategy_may_keep_its_figures_by_word(write):
    write(
        "strategies/woodsman.py",
        'from balance import strategy\nLIKES = {"Creek": 1, "Hall": 2}\n'
        '@strategy(game="saltmarsh")\ndef woodsman(view, move):\n'
        '    return LIKES.get(move.number, 0) + 2 * (move.number == "Fair")\n',
    )
    ratings = balance.start("saltmarsh").ratings("woodsman")
    assert [ratings[f"go to {each}"] for each in ("Woods", "Creek", "Hall", "Fair")] == [0, 1, 2, 2]
